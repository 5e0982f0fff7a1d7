"""The verdict on one typed expression against one of the card's, by their values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import permutations, starmap

from flashcards.formulas.algebra.expression import (
    SIGN,
    Apply,
    Expression,
    Name,
    Number,
    applications,
    apply,
    head_of,
    names_in,
    substitute,
    walk,
)
from flashcards.formulas.algebra.kinds import LOGIC, NO_HINTS, PIECEWISE, Hints, statistic_of
from flashcards.formulas.algebra.names import parts_of
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.algebra.sampling import Agreement, Difference, agreement, describe
from flashcards.formulas.algebra.series import INFINITY, completed, free_names
from flashcards.formulas.compare.conventions import (
    bare_calls,
    conventions,
    log_bases,
    with_log,
    with_values_as_events,
)
from flashcards.formulas.compare.dropped import is_dropped
from flashcards.formulas.compare.kinds_of_letters import other_reading, swap_that_may_matter
from flashcards.formulas.compare.near_misses import near_miss, rests_on_assumption
from flashcards.formulas.compare.sequences import first_terms
from flashcards.formulas.compare.verdict import Verdict, best, nearly, right, unsure, wrong
from flashcards.formulas.parsing.glossary import NO_GLOSSARY, Glossary

Pair = tuple[Expression, Expression]

_MOST_UNUSED_NAMES = 4  # among which a renaming is looked for
_MOST_SHOWN_NUMBERS = 8
_MISREAD = "They differ, but a letter may be either a function or a factor."


@dataclass(frozen=True)
class Comparer:
    hints: Hints = NO_HINTS
    glossary: Glossary = NO_GLOSSARY
    definitions: Mapping[str, Expression] = field(default_factory=dict)
    other_names: frozenset[str] = frozenset()  # that the card has elsewhere

    def compare(self, card: Expression, typed: Expression) -> Verdict:
        if cut := first_terms(card, typed):
            return best(list(starmap(self.compare, cut)))
        card, typed = self._in_basic_terms(card, typed)
        verdict = self.by_value(card, typed)
        if verdict.outcome != "right":
            verdict = self._on_other_names(card, typed, verdict)
        name = self.glossary.identify(typed) if verdict.outcome != "right" else ""
        if name and name == self.glossary.identify(card):
            return right()  # one of them is a percentage
        if name and verdict.outcome == "wrong":
            return Verdict("wrong", f"That is {name}. {verdict.explanation}", identified=name)
        return verdict

    def same(self, card: Expression, typed: Expression, *, positive: bool = False) -> bool:
        """With `positive`, for positive numbers only, so that |x| is x."""
        pair = self._in_basic_terms(card, typed)
        return self._agree(*pair) and (
            positive or not (self._difference_in_sign(*pair) or other_reading(*pair, self.hints))
        )

    def expand(self, expression: Expression) -> Expression:
        return self.glossary.expand(substitute(expression, self.definitions))

    def _in_basic_terms(self, card: Expression, typed: Expression) -> Pair:
        """With definitions and conventions put in, which never makes equal things differ."""
        typed = substitute(typed, bare_calls(card, typed))
        card, typed = (with_values_as_events(each, card, typed) for each in (card, typed))
        card, typed = completed(self.expand(card), self.expand(typed))
        meanings = conventions(card, typed)
        return substitute(card, meanings), substitute(typed, meanings)

    def _agree(self, card: Expression, typed: Expression) -> bool:
        return all(result.same for result in self._agreements(card, typed))

    def _agreements(self, card: Expression, typed: Expression) -> Iterator[Agreement]:
        """One for each base that `log` may have, the likeliest first."""
        has_log = applications(card, "log") or applications(typed, "log")
        for base in log_bases(card) if has_log else ("ln",):
            yield agreement(with_log(card, base), with_log(typed, base), self.hints)

    def by_value(self, card: Expression, typed: Expression) -> Verdict:
        """With every name taken as it stands."""
        results = list(self._agreements(card, typed))
        if results[0].same:
            verdict = self._unless_signs_differ(card, typed)
            doubt = verdict.outcome == "right" and other_reading(card, typed, self.hints)
            return nearly(doubt) if doubt else verdict
        if self.hints.may_cross and (doubt := swap_that_may_matter(card, typed, self.hints)):
            return nearly(doubt)  # −(p × r) may be r × p
        if any(result.same for result in results):
            return nearly("That depends on the base of log. Write ln, log2 or log10.")
        seen = results[0].difference
        if not seen:
            return unsure("The formulas could not be worked out often enough to compare them.")
        if (self.hints.has_matrices or self.hints.vectors) and Comparer()._agree(card, typed):
            return nearly("They agree for numbers, but may differ for vectors and matrices.")
        if self.hints.has_assumption and rests_on_assumption(card, typed, self._agree):
            return unsure("They differ in general, but may agree under what the card assumes.")
        flipped = substitute(typed, {SIGN.text: apply("neg", SIGN)})
        if SIGN.text not in self.other_names and self._agree(card, flipped):
            return right()  # ∓ gives the same pair as ±, unless a ± on the left ties them down
        return near_miss(card, typed, self._agree, seen) or self._wrong(card, typed, seen)

    def _wrong(self, card: Expression, typed: Expression, seen: Difference) -> Verdict:
        """Of two calls that differ in an argument, the counter-example is for that argument."""
        match card, typed:
            case Apply("call", (head, *own)), Apply("call", (other, *given)) if head == other:
                for pair in zip(own, given, strict=False) if not statistic_of(card) else ():
                    if inner := next(self._agreements(*pair)).difference:
                        return wrong(f"{to_text(pair[1])} differs. {_gives(inner)}")
        return wrong(_gives(seen))

    def _difference_in_sign(self, card: Expression, typed: Expression) -> Difference | None:
        """For two that agree on positive numbers, if either is about negative ones too."""
        signed = _signed_stems(card)
        signed |= _signed_stems(typed) if applications(typed, *PIECEWISE) else set()
        pair = with_log(card, "ln"), with_log(typed, "ln")
        return agreement(*pair, self.hints, frozenset(signed)).difference if signed else None

    def _unless_signs_differ(self, card: Expression, typed: Expression) -> Verdict:
        seen = self._difference_in_sign(card, typed)
        if not seen:
            return right()
        own, given = _signed_stems(card), _signed_stems(typed)
        is_about_sign = own and (applications(card, "max", "min") or given in (own, set()))
        if is_about_sign:
            return wrong(_gives(seen))
        return nearly(f"They agree for positive numbers only. {_gives(seen)}")

    def _on_other_names(self, card: Expression, typed: Expression, verdict: Verdict) -> Verdict:
        """The verdict stands if both have the same names, or if a quantity was plainly dropped.

        A name that the card lacks may be another word for one that it has, so a counter-example
        proves nothing. Nor is a renaming right: it is as often a slip.
        """
        own, given = _quantities(card), _quantities(typed)
        foreign, unused = sorted(given - own), sorted(own - given)
        is_basic = self.glossary.is_basic  # FP is known to be no other word for FN
        if own == given or (any(map(is_basic, own)) and all(map(is_basic, own ^ given))):
            return unsure(_MISREAD) if _has_two_roles(apply("tuple", card, typed)) else verdict
        if not foreign:
            lacks = f"It lacks the card's {unused[0]}."
            if verdict.outcome == "wrong" and is_dropped(unused, card, typed, self.hints):
                return wrong(f"{lacks} {verdict.explanation}")
            return verdict if verdict.nearly_right else unsure(lacks)
        orders = permutations(unused, len(foreign)) if len(unused) <= _MOST_UNUSED_NAMES else ()
        for order in orders:
            pairs = list(zip(foreign, order, strict=True))
            if self._agree(card, substitute(typed, {name: Name(meant) for name, meant in pairs})):
                guess = " and ".join(f"{name} stood for {meant}" for name, meant in pairs)
                return nearly(f"It would match the card if {guess}.")
        return unsure(f"The card has no {' or '.join(foreign[:3])}, so they cannot be compared.")


def _gives(difference: Difference) -> str:
    point, found, expected = describe(difference)
    if ";" in found + expected or not difference.is_all_shown:
        return "With random vectors and matrices, the two differ."
    point = "random values" if len(difference.point) > _MOST_SHOWN_NUMBERS else point
    return f"{f'With {point} it' if point else 'It'} gives {found}, not {expected}."


def _quantities(expression: Expression) -> set[str]:
    statistics = [head_of(call) for call in applications(expression, "call") if statistic_of(call)]
    complements = [Name("c")] if statistics or applications(expression, *LOGIC) else []  # of Aᶜ
    known = names_in(*statistics, *complements, SIGN, INFINITY)
    return free_names(expression) - {name for name in known if "_" not in name}  # P_y is not P


def _has_two_roles(both: Expression) -> bool:
    """Whether a name is called in one place and multiplied in another, as if misread."""
    heads = [head_of(call) for call in applications(both, "call")]
    uses, calls = ([part for each in parts for part in walk(each)] for parts in ([both], heads))
    return any(uses.count(head) > calls.count(head) for head in heads if isinstance(head, Name))


def _signed_stems(expression: Expression) -> set[str]:
    """Of the names whose sign it is about: under bars, a max, or the root of a square."""
    parts: list[Expression] = []
    for part in applications(expression, *PIECEWISE, "norm", "sqrt"):
        match part:
            case Apply("abs", (Name(name),)) if name.isupper() and name not in "XYZ":
                continue  # |V| is the size of a set
            case Apply("sqrt", (Apply("^", (_, Number(value))),)) if value == 2:
                parts.append(part)
            case Apply(operator) if operator != "sqrt":
                parts.append(part)
    return {parts_of(name).stem for name in names_in(*parts)}
