"""Each history as the memory model reads it, and what the model makes of it.

The result is kept beside each card, so that the index can sort by it.
"""

import json
import marshal
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING

from flashcards.cards import ReviewKind, Schedule
from flashcards.progress import Progress
from flashcards.scheduling.foreign import memory_for
from flashcards.scheduling.fsrs import DEFAULT_PARAMETERS, Memory, MemoryModel, Trace
from flashcards.storage.index.database import DamagedError, Index, Row
from flashcards.storage.index.schema import MEMORY_COLUMNS

if TYPE_CHECKING:
    from flashcards.storage.journal.replay import History, Log

_PARAMETERS = "memory parameters"
_MARSHAL_VERSION = 2  # the last that writes equal values as equal bytes
_LONGEST_FIRST_INTERVAL_DAYS = 30
_IMPORTED = ReviewKind.IMPORTED


def stored_model(index: Index) -> MemoryModel:
    """The model that the stored memories come from."""
    stored = index.get_meta(_PARAMETERS)
    return MemoryModel(json.loads(stored) if stored else DEFAULT_PARAMETERS)


def summarise(model: MemoryModel, history: "History", log: "Log") -> Row:
    """The history's `MEMORY_COLUMNS`, and then its packed trace."""
    start, days, grades = trace = _trace(history, log)
    packed = marshal.dumps((start and (*start,), list(days), bytes(grades)), _MARSHAL_VERSION)
    return *_memory_columns(model, trace), packed


def trace_of(index: Index, history_id: str) -> Trace | None:
    return next(iter(_traces(index, "FROM histories WHERE id = ?", history_id)), None)


def all_traces(index: Index) -> list[Trace]:
    """With those of deleted cards."""
    return _traces(index, "FROM histories")


def latest_traces(index: Index, count: int) -> list[Trace]:
    """Those of the cards that were graded last."""
    latest = "SELECT id FROM cards WHERE graded_on > 0 ORDER BY graded_on DESC, id LIMIT ?"
    return _traces(index, f"FROM histories WHERE id IN ({latest})", count)


def replay_all(index: Index, parameters: Sequence[float], progress: Progress) -> None:
    """Work out every memory again, with other parameters."""
    model = MemoryModel(parameters)

    @cache
    def columns(packed: bytes) -> Row:
        return _memory_columns(model, _unpack(packed))

    def replay() -> None:
        # The slow part fills the cache before the lock is taken, so that no grade waits for it.
        traces = index.column("SELECT trace FROM histories")
        for done, packed in enumerate(traces):
            progress("Replaying reviews", done, len(traces))
            columns(packed)
        with index.transaction():
            histories = index.read("SELECT trace, rowid FROM histories")
            index.write_many(
                f"UPDATE histories SET ({MEMORY_COLUMNS}) = (?, ?) WHERE rowid = ?",
                [(*columns(packed), rowid) for packed, rowid in histories],
            )
            index.write(
                f"""UPDATE cards SET ({MEMORY_COLUMNS}) =
                (SELECT {MEMORY_COLUMNS} FROM histories WHERE id = cards.id) WHERE seen_on > 0"""
            )
            index.set_meta(_PARAMETERS, json.dumps(model.parameters))

    index.with_recovery(replay)


def _trace(history: "History", log: "Log") -> Trace:
    """The reviews since the card was last new or, if it came here known, since it came."""
    start = bisect_left(log.times_ms, max(history.first_sights, default=0))
    days, grades = log.days[start:], log.grades[start:]
    if not (known := _known_on_arrival(history)):
        return Trace(None, days, grades)
    known_on = known.reviewed_on.toordinal()
    is_later = [day > known_on for day in days]
    return Trace(memory_for(known), [*compress(days, is_later)], [*compress(grades, is_later)])


def _known_on_arrival(history: "History") -> Schedule | None:
    if not history.first_sights:
        return history.first_result.as_schedule() if history.first_result else None
    first = history.reviews.get(max(history.first_sights))
    # Anki's log may lack the card's beginning: no new card gets so long an interval.
    if first and first.kind is _IMPORTED and first.interval_days > _LONGEST_FIRST_INTERVAL_DAYS:
        return Schedule(first.day, first.interval_days, first.day, first.ease_hundredths)
    return None


def _memory_columns(model: MemoryModel, trace: Trace) -> Row:
    memory = model.replay(trace)
    return (memory.stability_days, memory.seen_on) if memory else (0, 0)


def _traces(index: Index, source: str, *parameters: object) -> list[Trace]:
    select = f"SELECT trace {source}"
    return index.with_recovery(lambda: list(map(_unpack, index.column(select, *parameters))))


def _unpack(packed: bytes) -> Trace:
    try:
        start, days, grades = marshal.loads(packed)
        return Trace(start and Memory(*start), days, grades)
    except (ValueError, TypeError, EOFError) as error:
        raise DamagedError from error
