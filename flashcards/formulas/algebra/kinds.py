"""What kind of thing each name stands for, as told by how two formulas use it."""

import re
from typing import NamedTuple

from flashcards.formulas.algebra.expression import (
    Apply,
    Expression,
    Name,
    applications,
    apply,
    factors_of,
    names_in,
    walk,
    whole,
)
from flashcards.formulas.algebra.names import HAT, parts_of
from flashcards.formulas.algebra.series import SERIES

PIECEWISE = ("abs", "max", "min", "floor", "ceil", "sign")
LOGIC = ("∪", "∩", "∨", "∧", "¬", "⊕", "→", "↔", "∖")
RELATIONS = tuple("=≠<>≤≥∼∝∈∉⊂⊆⊃⊇≅≪≫")
MOMENTS = ("E", "Var", "SD", "Cov", "Corr")
_STATISTIC_NAMED = {
    **{name.lower(): name for name in MOMENTS[1:]},
    **dict.fromkeys(("pr", "prob", "p"), "P"),
    "std": "SD",
    "cor": "Corr",
}
MINUS_ONE = apply("neg", whole(1))
ALWAYS_NUMBERS = frozenset("αγηλσnkN")
GROWTH = (Name("O"), Name("Θ"), Name("Ω"))  # whose capitals are sizes


class Hints(NamedTuple):
    """What a card's lettering and words say, and its expressions do not."""

    vectors: frozenset[str] = frozenset()  # under an arrow, or small and bold
    units: frozenset[str] = frozenset()  # the m and s of v = 2t m/s
    has_matrices: bool = False
    are_numbers: bool = False  # so that the order of factors does not matter
    may_cross: bool = False  # a × stands between letters that may be vectors
    is_boolean: bool = False  # + is or, × is and, and a bar is not
    has_assumption: bool = False  # such as independence, which random values do not keep to


NO_HINTS = Hints()


class Kinds(NamedTuple):
    vectors: frozenset[str]
    matrices: frozenset[str]
    # With more rows than columns, so that (XᵀX)⁻¹Xᵀ does not pass for X⁻¹.
    tall: frozenset[str]
    random: frozenset[str]
    sets: frozenset[str]
    counts: frozenset[str]
    lower_limits: frozenset[str]
    upper_limits: frozenset[str]
    is_boolean: bool


def kinds_in(card: Expression, typed: Expression, hints: Hints) -> Kinds:
    both = apply("tuple", card, typed)
    matrices = _matrices(card, both, hints)
    vectors = hints.vectors | frozenset(_vectors(both, matrices))
    inverted = [each.operands[0] for each in inverses_in(card)]
    series = applications(both, *SERIES)
    operands = [operand for each in applications(both, *LOGIC) for operand in each.operands]
    return Kinds(
        vectors,
        matrices - vectors,
        frozenset(name for each in inverted for name in _gram_of(each)),
        _random_names(both),
        frozenset(each.text for each in operands if isinstance(each, Name)),
        counting_names(both),
        frozenset(names_in(*(each.operands[2] for each in series))),
        frozenset(names_in(*(each.operands[3] for each in series))),
        hints.is_boolean,
    )


def statistic_of(call: Expression) -> str:
    """`P`, or one of MOMENTS, if that is what is called. `E_in(h)` and `V(s)` are none."""
    if not (isinstance(call, Apply) and call.operator == "call"):
        return ""
    head, first, *_ = call.operands
    parts = parts_of(head.text) if isinstance(head, Name) else None
    if not parts or parts.accents or parts.labels:
        return ""
    if parts.stem == "E":
        return "" if re.fullmatch("[a-z]{2,}", parts.script) else "E"
    if parts.stem == "V" and not {*"XYZ"}.isdisjoint(names_in(first)):
        return "Var"
    return _STATISTIC_NAMED.get(parts.stem.lower(), "")


def counting_names(*expressions: Expression) -> frozenset[str]:
    """The names that only make sense as whole numbers."""
    parts: list[Expression] = []
    for expression in expressions:
        parts += applications(expression, "!", "binom")
        for power in applications(expression, "^"):
            base, exponent = power.operands
            if isinstance(base, Apply) and base.operator == "neg":
                parts.append(exponent)
    return frozenset(names_in(*parts))


def is_probability(name: str) -> bool:
    return bool(re.fullmatch(r"[pq]\W?(_\w+|[0-9])?|Pr?\(.*", name))


def has_matrices(card: Expression) -> bool:
    """Whether it has a transpose, a determinant, a trace, or the inverse of a capital."""
    inverted = [names_in(factors_of(each.operands[0])[-1]) for each in inverses_in(card)]
    inverts_capitals = any(names and all(map(_is_capital, names)) for names in inverted)
    return inverts_capitals or bool(applications(card, "transpose", "det", "tr"))


def inverses_in(expression: Expression) -> list[Apply]:
    return [each for each in applications(expression, "^") if each.operands[1] == MINUS_ONE]


def _is_capital(name: str) -> bool:
    stem = parts_of(name).stem
    return len(stem) == 1 and stem.isupper()


def _gram_of(expression: Expression) -> list[str]:
    """The X of XᵀX."""
    match factors_of(expression):
        case [Apply("transpose", (Name(name),)), *_, Name(last)] if name == last:
            return [name]
    return []


def _matrices(card: Expression, both: Expression, hints: Hints) -> frozenset[str]:
    """Where there are matrices, every capital is one, unless the card uses it as a number."""
    if not (hints.has_matrices or has_matrices(card) or applications(both, "transpose")):
        return frozenset()
    below = [
        factor for each in applications(card, "/", "^") for factor in factors_of(each.operands[1])
    ]
    numbers: list[Expression] = [each for each in below if not applications(each, "transpose", "*")]
    numbers += [call.operands[0] for call in applications(both, "call")]
    numbers += [each.operands[3] for each in applications(both, *SERIES)]
    numbers += [call for call in applications(both, "call") if call.operands[0] in GROWTH]
    certain = [each.operands[0] for each in applications(both, "transpose", "det", "tr")]
    certain = [factors_of(each)[0] for each in certain]
    doubtful = {*names_in(*numbers), *ALWAYS_NUMBERS} - {*names_in(*certain)}
    return frozenset(name for name in names_in(both) if _is_capital(name)) - doubtful


def _vectors(both: Expression, matrices: frozenset[str]) -> set[str]:
    """A small letter is a vector under a transpose or a norm, or straight after a matrix."""
    operands = [each.operands[0] for each in applications(both, "transpose", "norm", "norm_")]
    for product in applications(both, "*"):
        left, right = factors_of(product.operands[0])[-1], factors_of(product.operands[1])[0]
        is_number = isinstance(left, Apply) and left.operator in ("call", "norm", "det", "tr")
        if not is_number and (applications(left, "transpose") or matrices & {*names_in(left)}):
            operands.append(right)
    factors = [factor for each in applications(both, "dot", "cross") for factor in each.operands]
    small = {name for each in operands for name in _last_factors(each)} - matrices
    return small | {name for each in factors for name in _last_factors(each)}


def _last_factors(expression: Expression) -> list[str]:
    """The last factor of each term: y and β in y − Xβ."""
    match expression:
        case Name(name):
            return [] if name in ALWAYS_NUMBERS else [name]
        case Apply("+" | "-" | "neg", terms):
            return [name for term in terms for name in _last_factors(term)]
        case Apply("*", (_, last)) | Apply("/" | "call", (last, *_)):
            return _last_factors(last)
    return []


def _random_names(both: Expression) -> frozenset[str]:
    """Within E, Var and their kin: the capitals and estimates, or else what occurs only there."""
    moments = [call for call in applications(both, "call") if statistic_of(call) in MOMENTS]
    heads = {*names_in(*(call.operands[0] for call in applications(both, "call")))}
    inside = [part for call in moments for part in walk(call)]
    outside = {
        p.text for p in walk(both) if isinstance(p, Name) and all(p is not q for q in inside)
    }
    random: set[str] = set()
    for call in moments:
        names = {*names_in(*call.operands[1:])} - heads
        likely = {name for name in names if name[0].isupper() or HAT in name}
        random |= likely or names - outside or names
    return frozenset(random)
