"""Whether two expressions agree, found by working both out in seeded random instances."""

import cmath
import math
import random
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import chain, count
from typing import NamedTuple

from flashcards.formulas.algebra.expression import (
    SIGN,
    Apply,
    Expression,
    applications,
    apply,
    names_in,
    numbers_in,
)
from flashcards.formulas.algebra.instance import Instance, Quantity, TooMuchWorkError
from flashcards.formulas.algebra.kinds import (
    LOGIC,
    NO_HINTS,
    PIECEWISE,
    RELATIONS,
    Hints,
    Kinds,
    is_probability,
    kinds_in,
)
from flashcards.formulas.algebra.matrices import Grid
from flashcards.formulas.algebra.names import parts_of
from flashcards.formulas.numbers import Value, same_value

_ENOUGH_AGREEMENTS = 8
_ENOUGH_FOR_PIECEWISE = 40
_FEWEST_AGREEMENTS = 4
_MOST_INSTANCES = 100
_READABLE_INSTANCES = 5


class Difference(NamedTuple):
    """A counter-example."""

    point: Mapping[str, Value | bool]
    expected: Quantity | bool
    found: Quantity | bool | None  # None where the second expression has no value
    is_all_shown: bool = True  # no vector or matrix had a part


class Agreement(NamedTuple):
    same: bool = False
    difference: Difference | None = None  # with neither, too few instances gave a value


def agreement(
    expected: Expression,
    found: Expression,
    hints: Hints = NO_HINTS,
    signed: frozenset[str] = frozenset(),
) -> Agreement:
    """Numbers are positive, except for names whose stem is in `signed`."""
    both = apply("tuple", expected, found)
    instances = _instances(both, kinds_in(expected, found, hints), signed)
    try:
        if hints.is_boolean or _is_statement(expected) or _is_statement(found):
            return _by_truth_table(expected, found, instances)
        is_piecewise = signed or applications(both, *PIECEWISE)
        enough = _ENOUGH_FOR_PIECEWISE if is_piecewise else _ENOUGH_AGREEMENTS
        return _by_value(expected, found, instances, enough if names_in(both) else 1)
    except TooMuchWorkError:
        return Agreement()


def _is_statement(expression: Expression) -> bool:
    return isinstance(expression, Apply) and expression.operator in (*LOGIC, *RELATIONS)


def _by_value(
    expected: Expression, found: Expression, instances: Iterator[Instance], enough: int
) -> Agreement:
    agreed, undefined = 0, []
    for instance in instances:
        wanted = None
        try:
            wanted = instance.value(expected)
            got = instance.value(found)
        except (ValueError, ZeroDivisionError):
            undefined += [] if wanted is None else [Difference(instance.numbers, wanted, None)]
            continue
        except ArithmeticError:  # too large or too inexact to judge by
            continue
        if not _are_equal(wanted, got):
            return Agreement(
                difference=Difference(instance.numbers, wanted, got, instance.is_all_shown)
            )
        agreed += 1
        if agreed == enough:
            break
    if not agreed and len(undefined) >= _FEWEST_AGREEMENTS:
        return Agreement(difference=undefined[0])
    # ln(a) − ln(b) will do for ln(a/b), but not a formula that seldom has a value at all.
    return Agreement(same=len(undefined) <= 2 * agreed >= 2 * min(enough, _FEWEST_AGREEMENTS))


def _by_truth_table(
    expected: Expression, found: Expression, instances: Iterator[Instance]
) -> Agreement:
    agreed = 0
    for instance in instances:
        try:
            wanted, got = instance.truth(expected), instance.truth(found)
        except (ArithmeticError, ValueError):
            continue
        if differing := wanted ^ got:
            row = differing & -differing
            point = {name: bool(rows & row) for name, rows in instance.events.items()}
            return Agreement(difference=Difference(point, bool(wanted & row), bool(got & row)))
        agreed += 1
        if agreed == _ENOUGH_AGREEMENTS:
            return Agreement(same=True)
    return Agreement()


def _are_equal(first: Quantity, second: Quantity) -> bool:
    if isinstance(first, Grid) and isinstance(second, Grid):
        return first.shape == second.shape and all(map(same_value, first.entries, second.entries))
    if isinstance(first, Grid) or isinstance(second, Grid):
        return first != second and _is_zero(first) and _is_zero(second)  # 0 is any zero vector
    if isinstance(first, complex) or isinstance(second, complex):
        return cmath.isclose(first, second, abs_tol=1e-12)
    return same_value(first, second)


def _is_zero(value: Quantity) -> bool:
    return not any(value.entries) if isinstance(value, Grid) else not value


def _instances(both: Expression, kinds: Kinds, signed: frozenset[str]) -> Iterator[Instance]:
    """Small whole numbers come first, so that a counter-example is easy to follow."""
    # An inverse sine undoes a sine only for small angles.
    only_small = bool(applications(both, "arcsin", "arccos", "arctan"))
    scales = [Fraction(1), Fraction(10)]
    if applications(both, *PIECEWISE):  # it must be tried on both sides of its thresholds
        scales += [Fraction(1000), *(2 * n for n in sorted(numbers_in(both)) if n)]
    rng = random.Random(0)

    def instance(attempt: int) -> Instance:
        wholes = chain(rng.sample(range(2, 11), 9), count(11))
        is_readable = attempt < _READABLE_INSTANCES

        def draw(name: str) -> Value:
            small = next(wholes)
            if name == SIGN.text:
                return Fraction((-1) ** attempt)
            if name in kinds.lower_limits:
                return Fraction(2)
            if name in kinds.upper_limits:  # 3 or 4, and not always the same as another
                return Fraction(3 + (attempt >> sorted(kinds.upper_limits).index(name)) % 2)
            if name in kinds.counts:
                value = Fraction(small if is_readable else rng.randint(1, 12))
            elif only_small or (is_probability(name) and attempt < _MOST_INSTANCES / 2):
                share = Fraction(rng.randint(1, 99), 100)
                value = Fraction(small - 1, 10) if is_readable and small <= 10 else share
            elif is_readable:
                value = Fraction(small)
            else:
                value = Fraction(rng.randint(1, 99), 100) * rng.choice(scales)
            is_signed = parts_of(name).stem in signed
            return -value if is_signed and attempt > 1 and rng.random() < 0.5 else value

        # Late on, for the formulas that have had no value so far, as √(log N(s)) has none below 1.
        return Instance(kinds, draw, rng, scale=1 if attempt < _MOST_INSTANCES / 2 else 10)

    return map(instance, range(_MOST_INSTANCES))


def describe(difference: Difference) -> tuple[str, str, str]:
    """The point, the value found and the value expected, with digits enough to tell them apart."""
    point = ", ".join(
        f"{name}={_shown(value, 3, padded=False)}"
        for name, value in difference.point.items()
        if name != SIGN.text
    )
    for digits in range(2, 16):
        found, expected = _shown(difference.found, digits), _shown(difference.expected, digits)
        if found != expected:
            break
    return point, found, expected


def _shown(value: Quantity | bool | None, digits: int, *, padded: bool = True) -> str:
    if value is None or isinstance(value, bool):
        return "no value" if value is None else str(value).lower()
    if isinstance(value, Grid):
        rows = (", ".join(_shown(entry, digits) for entry in row) for row in value.rows)
        return f"({'; '.join(rows)})"
    if isinstance(value, complex):
        return f"{value:.{digits + 1}g}".replace("j", "i")
    if value == int(value) and math.fabs(value) < 10**9:
        return str(int(value))
    if padded and 0.1 <= math.fabs(value) < 10**6:
        return f"{float(value):.{digits}f}"
    return f"{float(value):.{digits}g}"
