"""Probabilities that can all be true together."""

import itertools
from collections.abc import Mapping
from fractions import Fraction
from random import Random

from flashcards.formulas.algebra.expression import Apply, Expression, Name, apply, rewrite
from flashcards.formulas.algebra.instance import ROWS, Instance
from flashcards.formulas.algebra.kinds import NO_HINTS, RELATIONS, kinds_in
from flashcards.formulas.algebra.printing import to_text

_MOST_EVENTS = 3


def distribution(size: int, parts: int, rng: Random) -> list[Fraction]:
    """So many shares that add up to 1, each a whole number of `parts` and none of them 0."""
    cuts = [0, *sorted(rng.sample(range(1, parts), size - 1)), parts]
    return [Fraction(end - start, parts) for start, end in itertools.pairwise(cuts)]


def coherent_probabilities(calls: Mapping[str, Apply], rng: Random) -> dict[str, Fraction]:
    """A value for each name such as `P(A∩B)`, from its call. Empty for too many events."""
    if len(cases := _cases(calls)) > 1:
        return dict(zip(cases, distribution(len(cases), 10, rng), strict=True))
    plain = apply("tuple", *(rewrite(each, _as_event) for each in calls.values()))
    table = Instance(kinds_in(plain, plain, NO_HINTS), lambda _: Fraction(1), rng)
    try:
        table.value(plain)  # so that it meets each event
        if len(table.events) > _MOST_EVENTS:
            return {}
        table.events.update(zip(table.events, _columns(len(table.events), rng), strict=True))
        values = dict(zip(calls, map(table.value, plain.operands), strict=True))
    except (ArithmeticError, ValueError):
        return {}
    return {name: value for name, value in values.items() if isinstance(value, Fraction)}


def _cases(calls: Mapping[str, Apply]) -> list[str]:
    """Those that leave nothing out: the cases in the law of total probability, or hypotheses."""
    conditional = [name[:-1].partition("(")[2].split("|") for name in calls if "|" in name]
    priors = [name for name in calls if any(name.endswith(f"({c[-1]})") for c in conditional)]
    is_total = len(priors) > 1 and len({each[0] for each in conditional}) == 1
    return priors if is_total else [name for name in calls if name in ("P(H_0)", "P(H_1)")]


def _as_event(part: Expression) -> Expression:
    return Name(to_text(part)) if isinstance(part, Apply) and part.operator in RELATIONS else part


def _columns(count: int, rng: Random) -> list[int]:
    """A truth table in which each combination of the events has some twentieths of the rows."""
    shares = enumerate(distribution(2**count, 20, rng))
    rows = [combination for combination, share in shares for _ in range(int(share * ROWS))]
    return [sum((each >> n & 1) << row for row, each in enumerate(rows)) for n in range(count)]
