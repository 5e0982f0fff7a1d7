"""Probabilities of events that can all be true together, read off one drawn population."""

import itertools
import re
from collections.abc import Sequence
from fractions import Fraction
from random import Random

_MOST_EVENTS = 3
_EVENT = r"[¬~]?[A-Z](?:[′\u0304]|\^[cC])?"
_EVENTS = rf"{_EVENT}(?:(?:[∩,]{_EVENT})*|(?:∪{_EVENT})*)"
_PROBABILITY = re.compile(rf"Pr?\(({_EVENTS})(?:\|({_EVENTS}))?\)")


def coherent_probabilities(names: Sequence[str], rng: Random) -> dict[str, Fraction]:
    """A value for each name such as `P(A)`, `P(A∩B)` or `P(B|A′)`. Other names are left out."""
    read = {name: found for name in names if (found := _PROBABILITY.fullmatch(name))}
    written = [text for found in read.values() for text in found.groups("")]
    letters = sorted({_letter(event) for text in written for event in re.findall(_EVENT, text)})
    if not 0 < len(letters) <= _MOST_EVENTS:
        return {}
    # Each kind of case is the set of the events that happen in it. None is left empty.
    kinds = [set(each) for each in _subsets(letters)]
    cuts = [0, *sorted(rng.sample(range(1, 20), len(kinds) - 1)), 20]
    sizes = [end - start for start, end in itertools.pairwise(cuts)]

    def cases(*conditions: str) -> int:
        return sum(
            size
            for kind, size in zip(kinds, sizes, strict=True)
            if all(_happens(each, kind) for each in conditions)
        )

    return {
        name: Fraction(cases(*found.groups("")), cases(found[2] or "") or 1)
        for name, found in read.items()
    }


def _subsets(letters: Sequence[str]) -> list[tuple[str, ...]]:
    return [each for n in range(len(letters) + 1) for each in itertools.combinations(letters, n)]


def _letter(event: str) -> str:
    return event.lstrip("¬~")[0]


def _happens(events: str, kind: set[str]) -> bool:
    """An event that is written with more than its letter is a complement."""
    truths = [(_letter(each) in kind) == (len(each) == 1) for each in re.findall(_EVENT, events)]
    return any(truths) if "∪" in events else all(truths)
