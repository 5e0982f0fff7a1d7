"""Reasons why two expressions that differ in value may still be meant the same.

Each takes the card's expression, the typed one, and a test of whether two expressions agree.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from flashcards.formulas.algebra.evaluate import OPERATIONS, evaluate, is_arithmetic
from flashcards.formulas.algebra.expression import (
    PI,
    SIGN,
    Apply,
    Expression,
    Name,
    Number,
    applications,
    apply,
    head_of,
    names_in,
    numbers_in,
    rewrite,
    substitute,
    terms_of,
    walk,
    whole,
)
from flashcards.formulas.algebra.kinds import (
    GROWTH,
    LOGIC,
    MOMENTS,
    RELATIONS,
    inverses_in,
    is_probability,
    statistic_of,
)
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.algebra.sampling import Difference
from flashcards.formulas.algebra.series import BINDERS, DOTS, INFINITY
from flashcards.formulas.compare.conventions import with_log
from flashcards.formulas.compare.verdict import Verdict, nearly, right, unsure
from flashcards.formulas.numbers import Value, rounds_sensibly
from flashcards.formulas.parsing.notation import TRIGONOMETRY

Same = Callable[[Expression, Expression], bool]
Parts = Callable[[Expression], list[Apply]]

_ROUNDING = 0.01
_OPTIMA = ("argmax", "argmin")  # that of log L is that of L
_UNDERSTOOD = {*OPERATIONS, "log", "i", "transpose", "norm", "dot", "given", "mean"}
# One of a family for another is a slip. One from another family may be an identity.
_FAMILIES = {
    **dict.fromkeys((*LOGIC, *RELATIONS), "logic"),
    **dict.fromkeys(MOMENTS, "moment"),
    "prod": "sum",
    "argmin": "argmax",
    "minimum": "maximum",
    "⋂": "⋃",
    "tr": "det",
}


def near_miss(card: Expression, typed: Expression, same: Same, seen: Difference) -> Verdict | None:
    for reason in (_percentage, _other_antiderivative, _same_growth, _degrees):
        if verdict := reason(card, typed, same):
            return verdict
    return _rounding(card, typed, seen) or _other_notation(card, typed, same)


def rests_on_assumption(card: Expression, typed: Expression, same: Same) -> bool:
    """Whether the typed one has a part that independence or symmetry could turn into the card's.

    `Cov(X, Y)` may be 0, and `Q⁻¹` may be `Qᵀ`, but no assumption turns a sum into a product.
    """

    def parts(whole: Expression) -> list[Apply]:
        statistics = filter(statistic_of, applications(whole, "call"))
        return [*statistics, *inverses_in(whole), *applications(whole, "transpose")]

    return _has_new(parts, card, typed, same)


def _has_new(parts: Parts, card: Expression, typed: Expression, same: Same) -> bool:
    """Whether one of these parts of the typed formula equals none of the card's."""
    return not all(any(same(own, part) for own in parts(card)) for part in parts(typed))


def _other_antiderivative(card: Expression, typed: Expression, same: Same) -> Verdict | None:
    """`−cos(2x)/4 + C` for `sin²(x)/2 + C`: the gap between them is the same everywhere."""
    gap, names = apply("-", card, typed), names_in(card, typed)
    constants = {"C", "c"}.intersection(names_in(card), names_in(typed))
    is_added = (
        isinstance(card, Apply) and card.operator == "+" and to_text(card.operands[1]) in constants
    )
    elsewhere = substitute(
        gap, {name: apply("/", Name(name), whole(n)) for n, name in enumerate(names, 2)}
    )
    if is_added and same(gap, elsewhere):
        return nearly("They differ by a constant, which does not matter in an integral.")
    return None


def _same_growth(card: Expression, typed: Expression, _: Same) -> Verdict | None:
    """`O(n(n − 1)/2)` for `O(n²)`: their ratio settles as n grows."""
    match card, typed:
        case Apply("call", (head, own)), Apply("call", (other, given)) if head in GROWTH:
            ratio = with_log(apply("/", own, given), "ln")
            names = list(enumerate(names_in(ratio), start=1))  # each grows at its own pace
            points = [{name: Fraction(size**n) for n, name in names} for size in (10**4, 10**8)]
            if head == other and is_arithmetic(ratio):
                near, far = (evaluate(ratio, point) for point in points)
                if near and far and math.isclose(near, far, rel_tol=_ROUNDING):
                    return nearly("It grows as fast as the card's.")
    return None


def _percentage(card: Expression, typed: Expression, same: Same) -> Verdict | None:
    """`s/m` for `s/m × 100%`."""
    is_marked = applications(card, "%") or applications(typed, "%")
    if not is_marked and (100 in numbers_in(card)) == (100 in numbers_in(typed)):
        return None
    if not any(same(card, apply(operator, typed, whole(100))) for operator in "*/"):
        return None
    if is_marked and names_in(card):
        return right()
    return nearly("One is 100 times the other: the same only if it is a percentage.")


def _degrees(card: Expression, typed: Expression, same: Same) -> Verdict | None:
    """`sin(90 − x)` for `sin(π/2 − x)`, and `π/6` for `30°`."""
    has_angles = PI in [*walk(card), *walk(typed)] or applications(card, *TRIGONOMETRY)
    degree = apply("/", PI, whole(180))
    if has_angles and (
        {90, 180, 360} & (numbers_in(typed) ^ numbers_in(card))
        or any(same(apply(sign, card, degree), typed) for sign in "*/")
    ):
        return unsure("They differ, unless the angle is in degrees.")
    return None


def _rounding(card: Expression, typed: Expression, seen: Difference) -> Verdict | None:
    """`0.866` for `√3/2`, `0.693/λ` for `ln 2/λ`, and `9.81 m` for `g m`."""
    expected, found = seen.expected, seen.found
    if not (isinstance(expected, Fraction | float) and isinstance(found, Fraction | float)):
        return None
    if not names_in(card, typed):
        if not (_is_rounded(typed, expected) or _is_rounded(card, found)):
            return None
        verdict = nearly if isinstance(card, Number) and isinstance(typed, Number) else right
        return verdict("It is the card's number, rounded differently.")
    decimals = {n for n in numbers_in(card) ^ numbers_in(typed) if n.denominator > 2}
    if decimals and math.fabs(found - expected) <= _ROUNDING * math.fabs(expected):
        return nearly("It is close, as if a constant were rounded.")
    return None


def _is_rounded(printed: Expression, exact: Value) -> bool:
    match printed:
        case Apply("neg", (number,)):
            return _is_rounded(number, -exact)
        case Apply("%", (number,)):
            return _is_rounded(number, exact * 100)
        case Apply(
            "*", (number, Apply("^", (Number(), Number() | Apply("neg", (Number(),)))) as power)
        ):
            return _is_rounded(number, exact / (evaluate(power, {}) or 1))  # 6.02 × 10²³
    return (
        isinstance(printed, Number) and "." in printed.text and rounds_sensibly(printed.text, exact)
    )


def _other_notation(card: Expression, typed: Expression, same: Same) -> Verdict | None:
    """A counter-example takes what is not understood as random, so it may miss an identity.

    It stands if both use the same notation, and unknown functions differ only in their arguments
    or only outside them. `1 − Φ(z)` for `Φ(−z)` differs in both.
    """
    has_new = partial(_has_new, card=card, typed=typed, same=same)
    summed = names_in(*applications(card, "sum"))
    has_weights = any(is_probability(name) or name[0] in "wP" for name in summed)
    has_new_sum = has_weights and has_new(lambda whole: applications(whole, "sum"))
    # In a limit, an integral or an endless sum, other arguments may be a change of variable.
    is_open = applications(card, "lim", "integral") or INFINITY in walk(card)
    is_alike_outside = not is_open and same(rewrite(card, _as_head), rewrite(typed, _as_head))
    hides_terms = has_new_sum or DOTS.text in names_in(card)  # weights add up to 1
    if (
        _families(card) != _families(typed)
        or SIGN.text in {*names_in(typed)} - {*names_in(card)}  # it may give two of the card's
        or (has_new(_unknown_calls) and not is_alike_outside)
        or any(applications(card, sign) and applications(typed, sign) for sign in _OPTIMA)
        or any(applications(a.operands[0], "/") for a in applications(card, "→"))  # x/n tends to 0
        or _is_doubled(card) != _is_doubled(typed)  # one Σ may stand for several
        or (hides_terms and len(terms_of(card)) != len(terms_of(typed)))
    ):
        return unsure("They are put in different ways, and could not be matched.")
    return None


def _families(expression: Expression) -> set[str]:
    parts = [part for part in walk(expression) if isinstance(part, Apply)]
    statistics = set(map(statistic_of, parts)) - {""}
    used = {part.operator for part in parts if not statistic_of(part)} - _UNDERSTOOD
    used |= {"statement"} if parts and parts[0].operator in (*LOGIC, *RELATIONS) else set()
    used -= {*LOGIC, *RELATIONS} if statistics else set()
    return {_FAMILIES.get(operator, operator) for operator in used | statistics}


def _unknown_calls(expression: Expression) -> list[Apply]:
    return [call for call in applications(expression, "call") if not statistic_of(call)]


def _as_head(part: Expression) -> Expression:
    return part if statistic_of(part) else head_of(part)


def _is_doubled(expression: Expression) -> bool:
    """Whether a Σ, a min or their kin runs over two indices."""
    pairs = ((each.operator, each.operands[0]) for each in applications(expression, *BINDERS))
    return any(isinstance(body, Apply) and body.operator == sign for sign, body in pairs)
