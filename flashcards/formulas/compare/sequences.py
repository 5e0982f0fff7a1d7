"""An endless series, compared by its first terms."""

from typing import NamedTuple

from flashcards.formulas.algebra.expression import (
    Apply,
    Expression,
    Number,
    apply,
    names_in,
    plus,
    terms_of,
    whole,
)
from flashcards.formulas.algebra.names import parts_of
from flashcards.formulas.algebra.series import DOTS, INFINITY, UNSTATED, at_index

_FEWEST_TERMS = 3  # x − x³/6 and x − x³/3! start many series


class _Series(NamedTuple):
    first: list[Expression]  # the terms before the dots
    general: list[Expression]  # those after them


def first_terms(card: Expression, typed: Expression) -> list[tuple[Expression, Expression]]:
    """Both cut to as many terms, if both are endless and either is written with dots.

    There are two pairs for a Σ with no limits, which may start at 0 or 1.
    """
    own, given = _with_dots(card), _with_dots(typed)
    if own and given and (own.general or not given.general):
        count = len(given.first)
        if not min(_FEWEST_TERMS, len(own.first)) <= count <= len(own.first):
            return []  # too few to tell, or more than the card can vouch for
        own_general = own.general if given.general else []
        return [
            (plus(*own.first[:count], *own_general), plus(*given.first[:count], *given.general))
        ]
    if own and not given:
        return [(plus(*own.first), each) for each in _written_out(typed, len(own.first), card)]
    if given and not (own or given.general) and len(given.first) >= _FEWEST_TERMS:
        return [(each, plus(*given.first)) for each in _written_out(card, len(given.first), typed)]
    return []


def _with_dots(expression: Expression) -> _Series | None:
    """None unless it is a sum that ends in dots."""
    terms = terms_of(expression)
    dots = [n for n, term in enumerate(terms) if term in (DOTS, apply("neg", DOTS))]
    if not dots or dots[0] < 2 or dots[-1] != len(terms) - 1:
        return None
    later = [term for term in terms[dots[0] :] if DOTS.text not in names_in(term)]
    return _Series(terms[: dots[0]], later)


def _written_out(total: Expression, count: int, other: Expression) -> list[Expression]:
    """The first terms of an endless Σ, for each place that it may start at."""
    match total:
        case Apply("sum", (body, index, lower, upper)) if upper in (INFINITY, UNSTATED):
            in_body = {c for name in names_in(body) for c in (name, *parts_of(name).indices)}
            free = [c for c in "nkijr" if c in in_body and c not in names_in(other)]
            starts = [int(lower.value)] if isinstance(lower, Number) else [0, 1]
            return [
                plus(*(at_index(body, letter, whole(start + n)) for n in range(count)))
                for letter in (names_in(index) or free)[:1]
                for start in starts
            ]
    return []
