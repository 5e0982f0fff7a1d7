"""From a history's lines to its row for the index. No database is used, so any process can."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from flashcards.cards import Grade
from flashcards.scheduling.fsrs import MemoryModel
from flashcards.storage.index import memories, packed_reviews
from flashcards.storage.index.database import Row
from flashcards.storage.index.id_collisions import copied_from
from flashcards.storage.index.rows import ordinal, schedule_columns
from flashcards.storage.index.schema import (
    FOREVER,
    LAST_RATED_COLUMNS,
    PROGRESS_COLUMNS,
    SCHEDULE_COLUMNS,
)
from flashcards.storage.journal.events import Fingerprint, decode_lines
from flashcards.storage.journal.extents import Places, read_histories
from flashcards.storage.journal.fingerprint import mark
from flashcards.storage.journal.replay import History, replay

SUMMARY_COLUMNS = (
    "key, question_hash, answer_hash, path_hash, position, has_copies, former_keys, "
    "text, label, neighbours, edited_if_exact, changed_at, decided_on, reviews, packed_reviews, "
    f"{LAST_RATED_COLUMNS}, {SCHEDULE_COLUMNS}, {PROGRESS_COLUMNS}, trace"
).split(", ")
_NEVER_RATED = dict.fromkeys(Grade, 0)


class Batch(NamedTuple):
    places: Places
    extents: dict[str, bytes]  # of each history


class Summaries(NamedTuple):
    rows: list[Row]  # each history's name, and then its `SUMMARY_COLUMNS`
    activity: list[tuple[int, int, int]]
    aliased_ids: set[str]  # the ids that some of these bore before they took an alias


def summarise_batch(parameters: Sequence[float], batch: Batch) -> Summaries:
    model, aliased_ids = MemoryModel(parameters), set()
    rows: list[Row] = []
    texts = read_histories(batch.places, list(batch.extents.values()))
    for name, lines in zip(batch.extents, texts, strict=True):
        history = replay(decode_lines(lines))
        rows.append((name, *_known_by(name, history.fingerprints), *_outcome(history, model)))
        if first_id := copied_from(history):
            aliased_ids.add(first_id)
    column = 1 + SUMMARY_COLUMNS.index("packed_reviews")
    return Summaries(rows, packed_reviews.tally(row[column] for row in rows), aliased_ids)


def _known_by(name: str, fingerprints: Sequence[Fingerprint]) -> Row:
    if not fingerprints:
        return name, None, None, 0, 0, 0, None, None, 0, None
    *earlier, latest = fingerprints
    former_keys = earlier and sorted({past.key for past in earlier} - {latest.key})
    before, after = latest.neighbours or ((), ())
    return (
        latest.key,
        latest.question,
        latest.answer,
        latest.path,
        latest.position,
        int(mark(latest.text_hash) in latest.lookalikes),
        msgspec.json.encode(former_keys).decode() if former_keys else None,
        latest.text,
        latest.label,
        msgspec.json.encode(before + after).decode(),
    )


def _outcome(history: History, model: MemoryModel) -> Row:
    log, booking = history.log(), history.booking
    last_rated = _NEVER_RATED | dict(zip(log.grades, log.days, strict=True))
    return (
        int(history.edited),
        history.changed_at,
        ordinal(history.decided_on),
        len(history.reviews),
        packed_reviews.pack(log, history.first_sights),
        *last_rated.values(),
        *schedule_columns(history.schedule),
        ordinal(history.introduced_on),
        ordinal(history.graded_on),
        int(history.needs_repeat),
        FOREVER if history.suspended else ordinal(history.buried_until),
        int(history.flagged),
        booking.exam_on.toordinal() if booking else 0,
        booking.due.toordinal() if booking else 0,
        *memories.summarise(model, history, log),
    )
