"""Why formulas that agree as numbers may differ: a card seldom says what its letters are."""

from itertools import product

from flashcards.formulas.algebra.expression import (
    PI,
    Apply,
    Expression,
    Name,
    applications,
    apply,
    head_of,
    names_in,
    walk,
)
from flashcards.formulas.algebra.kinds import ALWAYS_NUMBERS, GROWTH, MINUS_ONE, Hints
from flashcards.formulas.algebra.names import parts_of
from flashcards.formulas.algebra.series import BINDERS, SERIES


def other_reading(card: Expression, typed: Expression, hints: Hints) -> str:
    """A plausible reading under which they differ, as a sentence, or ""."""
    if _needs_a_constant(card, typed):
        return "It matches only if what stands under the sign is constant."
    if _lacks_transpose(card, typed):
        return "It matches if that is a dot product. The card has a transpose."
    if _lacks_bars(card, typed):
        return "It lacks the card's bars, which matter unless all is real and positive."
    if hints.may_cross and _nested_products(card) != _nested_products(typed):
        return "It is bracketed in another way, which matters in a cross product."
    return swap_that_may_matter(card, typed, hints)


def swap_that_may_matter(card: Expression, typed: Expression, hints: Hints) -> str:
    """Names two letters that are multiplied in one order and also in the other, or ""."""
    own = _orders(card)
    every = own | _orders(typed)  # a card that has both AB and BA tells them apart
    for first, second in sorted(own):
        is_swapped = first != second and (second, first) in every
        may_act = not hints.are_numbers and _may_act(first, second, card)
        if is_swapped and (hints.may_cross or may_act):
            return f"That depends on whether the order of {first} and {second} matters."
    return ""


def _may_act(first: str, second: str, card: Expression) -> bool:
    """Whether one may act on the other: A or g⁻¹ may be a matrix, and d a differential.

    As a matrix, I commutes with all. A small Greek letter is a number, except for the π of πP.
    """
    stems = [parts_of(name).stem for name in (first, second)]
    commutes = "I" in stems or any(s.islower() and not s.isascii() and s != "π" for s in stems)
    is_acting = any(map(str.isupper, stems)) or apply("^", Name(first), MINUS_ONE) in walk(card)
    return first == "d" or (is_acting and not commutes and not _is_of_numbers(card))


def _is_of_numbers(card: Expression) -> bool:
    """Whether it does what is not done to matrices, such as dividing by a letter.

    Dividing by a root says nothing: that is how the matrices of QK/√d are scaled.
    """
    divisors = [each.operands[1] for each in applications(card, "/")]
    roots = applications(card, "sqrt")
    return bool(
        names_in(*(each for each in divisors if each not in roots))
        or any(each not in divisors for each in roots)
        or applications(card, "sin", "cos", "ln", "log")
    )


def _nested_products(expression: Expression) -> int:
    """How many times signs have another in brackets after them: one in a × (b × c)."""
    signed = [each for each in applications(expression, "*") if not each.implied]
    return sum(each.operands[1] in signed for each in signed)


def _orders(expression: Expression) -> set[tuple[str, str]]:
    products = applications(expression, "*")
    return {(a, b) for each in products for a, b in product(*map(_letters, each.operands))}


def _letters(factor: Expression) -> list[str]:
    """Those that are multiplied if this is: A and x for A²(x + 1), but none for sin x."""
    match factor:
        case Name(name) if len(parts_of(name).stem) == 1 and name not in ALWAYS_NUMBERS:
            return [name]
        case Apply("+" | "-" | "neg" | "*", operands):
            return [letter for operand in operands for letter in _letters(operand)]
        case Apply("^", (base, power)):  # a vector has no powers
            return [each for each in _letters(base) if each[0].isupper() or power == MINUS_ONE]
        case Apply("/" | "sum", (first, *_)):
            return _letters(first)
    return ["π"] if factor == PI else []


def _needs_a_constant(card: Expression, typed: Expression) -> bool:
    """`|∫v dt|` or `∫v dx` for `∫|v| dt`: v depends on t, but is worked out as a constant."""
    signs = {*BINDERS} - {*SERIES}
    for own, given in zip(applications(card, *signs), applications(typed, *signs), strict=False):
        body, index, start, _ = own.operands
        other_body, other_index, other_start, _ = given.operands
        if index not in walk(body) and (
            (index != other_index and Name("i") not in (index, other_index))  # i stands for none
            or len(applications(body, "abs")) != len(applications(other_body, "abs"))
            or (own.operator == "lim" and start != other_start)
        ):
            return True
    return False


def _lacks_bars(card: Expression, typed: Expression) -> bool:
    """`z²` for `|z|²`. The bars of a size, as in O(|V|), may go."""
    own = applications(card, "abs", "norm")
    given = applications(typed, "abs", "norm", "sqrt", "transpose", "dot", "det", "max")
    return len(own) > len(given) and head_of(card) not in GROWTH


def _lacks_transpose(card: Expression, typed: Expression) -> bool:
    """`w x` for `wᵀx`. Two vectors side by side are worked out as a dot product."""
    own, given = (applications(each, "transpose") for each in (card, typed))
    is_short = len(own) > len(given) and not {*names_in(*own)} <= {*names_in(*given)}
    signs = [each.implied for each in applications(typed, "*", "norm", "dot", "′", "^", "sum")]
    return bool(is_short and signs and all(signs))
