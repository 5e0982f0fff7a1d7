"""Reviews packed as numbers, so that a million of them can be tallied in a moment."""

from array import array
from collections import Counter
from collections.abc import Iterable, Set
from datetime import date
from enum import IntEnum
from typing import TYPE_CHECKING

from flashcards.cards import Grade, ReviewKind

if TYPE_CHECKING:
    from flashcards.storage.journal.replay import Log

_LONGEST_REVIEW_MS = 3_600_000


class Outcome(IntEnum):
    """What a review says about memory. Only a day's first grade of a known card tests it."""

    PRACTICE = 0
    FIRST_SIGHT = 1
    RECALLED = 2
    FORGOTTEN = 3


_OUTCOMES = tuple(map(int, Outcome))
_PRACTICE_KINDS = frozenset((ReviewKind.CRAM, ReviewKind.REPEAT))
_AGAIN = Grade.AGAIN


def pack(log: "Log", first_sights: Set[int]) -> bytes:
    """Two numbers for each review: a code that holds its day and outcome, then its duration."""
    numbers: list[int] = []
    last_day = None
    # Looking up an enum's member costs more than the rest of the loop.
    practice, first_sight, recalled, forgotten = _OUTCOMES
    for at_ms, day, grade, duration_ms, kind in zip(*log, strict=True):
        if at_ms in first_sights:
            outcome, last_day = first_sight, day
        elif day == last_day or kind in _PRACTICE_KINDS:
            outcome = practice
        else:
            outcome = forgotten if grade is _AGAIN else recalled
            last_day = day
        is_plausible = 0 <= duration_ms <= _LONGEST_REVIEW_MS
        numbers += day << 2 | outcome, duration_ms if is_plausible else 0
    return array("I", numbers).tobytes()


def first_code_of(day: date) -> int:
    return day.toordinal() << 2


def unpack(code: int) -> tuple[int, Outcome]:
    """A code's day, as an ordinal, and its outcome."""
    return code >> 2, Outcome(code & 3)


def tally(packed: Iterable[bytes]) -> list[tuple[int, int, int]]:
    """Each code, with the number of reviews that have it and their total duration."""
    numbers = array("I", b"".join(packed))
    codes = numbers[::2]
    counts = Counter(codes)
    durations_ms = dict.fromkeys(counts, 0)
    for code, duration_ms in zip(codes, numbers[1::2], strict=True):
        durations_ms[code] += duration_ms
    return [(code, count, durations_ms[code]) for code, count in counts.items()]
