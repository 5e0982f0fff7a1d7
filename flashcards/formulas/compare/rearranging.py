"""Whether a typed equation is the card's, rearranged."""

from collections.abc import Collection, Sequence

from flashcards.formulas.algebra.evaluate import OPERATIONS
from flashcards.formulas.algebra.expression import (
    Apply,
    Expression,
    Name,
    applications,
    apply,
    minus,
    names_in,
    substitute,
    whole,
)
from flashcards.formulas.algebra.kinds import has_matrices
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.algebra.solving import solve
from flashcards.formulas.compare.values import Comparer, Pair
from flashcards.formulas.compare.verdict import Verdict, nearly, right, unsure, wrong

NO_MATCH = unsure("That could not be matched with the card's formula.")
_REARRANGED = right("It is the card's formula, rearranged.")


def rearranged(card: Pair, typed: Pair, comparer: Comparer, *, is_equation: bool) -> Verdict:
    """Terms may change sides in any relation. An equation of numbers is also solved for a name."""
    # The subject is the unknown, whatever the glossary knows of it.
    hidden = {card[0].text: Name("?")} if isinstance(card[0], Name) else {}
    expanded = (comparer.expand(substitute(side, hidden)) for side in (*card, *typed))
    sides = [substitute(side, {"?": card[0]}) for side in expanded]
    plain = Comparer(comparer.hints)
    gaps = [minus(*sides[2:]), *[minus(sides[3], sides[2])] * is_equation]
    if not plain.same(*sides[:2]) and any(plain.same(minus(*sides[:2]), gap) for gap in gaps):
        return _REARRANGED
    both = apply("tuple", *sides)
    is_linear = comparer.hints.has_matrices or has_matrices(both) or applications(both, "cross")
    if not is_equation or is_linear:
        return NO_MATCH
    return _by_solving(_as_quantities(sides, plain), plain)


def _by_solving(sides: Sequence[Expression], plain: Comparer) -> Verdict:
    """Solves the card's two sides for one name, and sees whether the typed two are then equal."""
    subject, body, left, other = sides
    solved = None if plain.same(subject, body) else solve(subject, body)
    if not solved or {*names_in(left, other)} - {*names_in(subject, body)}:
        return NO_MATCH
    name, solution = solved
    left, other = _balanced(left, other)
    first, second = (substitute(each, {name: solution}) for each in (left, other))
    lacks_a_name = bool({*names_in(subject, body)} - {*names_in(left, other)})
    if not plain.same(first, second, positive=True):
        if lacks_a_name:
            return NO_MATCH
        verdict = plain.by_value(first, second)
        if verdict.outcome != "wrong":
            return NO_MATCH if verdict.outcome == "right" else verdict
        return wrong(f"Your two sides differ where the card's are equal. {verdict.explanation}")
    if plain.same(left, other) or lacks_a_name:
        return nearly("That is true, but it says less than the card does.")
    opposite = {name: apply("neg", solution)}
    is_even = plain.same(substitute(left, opposite), substitute(other, opposite))
    if is_even and not plain.same(solution, apply("abs", solution), positive=True):
        return nearly(f"It follows from the card, but leaves the sign of {name} open.")
    return _REARRANGED


def _as_quantities(sides: Sequence[Expression], comparer: Comparer) -> list[Expression]:
    """With one name for each P(A), sum or other part that is not arithmetic."""
    known: list[Expression] = []
    names: dict[Expression, str] = {}

    def named(part: Expression) -> Expression:
        if not isinstance(part, Apply):
            return part
        if part.operator in OPERATIONS or part.operator == "log":
            return part._replace(operands=tuple(map(named, part.operands)))
        known.append(part)
        first = next(each for each in known if each == part or comparer.same(each, part))
        return Name(names.setdefault(first, _unused(to_text(first), names.values())))

    return list(map(named, sides))


def _unused(name: str, taken: Collection[str]) -> str:
    """Two sums that differ only in their limits are printed alike."""
    return _unused(f"{name}′", taken) if name in taken else name


def _balanced(left: Expression, other: Expression) -> Pair:
    """`a − b = 0` as `a = b`, which floating point can check."""
    if other == whole(0) and isinstance(left, Apply) and applications(left, "+", "-")[:1] == [left]:
        first, second = left.operands
        return first, second if left.operator == "-" else apply("neg", second)
    return left, other
