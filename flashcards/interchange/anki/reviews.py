"""A card's schedule and review log, from Anki's terms into ours."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta
from functools import cache
from sqlite3 import Connection
from typing import NamedTuple

import msgspec

from flashcards.cards import (
    LONGEST_INTERVAL_DAYS,
    STARTING_EASE_HUNDREDTHS,
    Grade,
    Review,
    ReviewKind,
    Schedule,
    as_review,
)
from flashcards.interchange.anki.catalogue import Catalogue
from flashcards.interchange.model import Reset, SourceHistory
from flashcards.scheduling.foreign import repetitions_for

# The study day that a moment counts toward.
DayOf = Callable[[datetime], date]

NEW, LEARNING, REVIEW = range(3)  # the types of card; a relearning one is read as a review
SUSPENDED_QUEUE = -1
_FIRST_TIMESTAMP = 1_000_000_000  # a smaller `due` counts days, a larger one seconds
_LAST_TIMESTAMP = 10_000_000_000
_LOWEST_FACTOR = 1300  # below it, FSRS has put a difficulty in the column
_QUARTER_HOUR_S = 900  # every time zone's days turn on one

# A row without a button is a manual change of date. The first scheduler had three buttons
# while learning, of which the second meant Good.
_GRADE_COLUMNS = (
    "cid",
    "id",
    f"id / {_QUARTER_HOUR_S * 1000}",
    "ease + (:first_scheduler AND type IN (0, 2) AND ease IN (2, 3))",
    "max(CAST(time AS INTEGER), 0)",
    "type IS 3 AND factor IS 0",
    "CAST(iif(ivl < 0, -ivl / 86400, ivl) AS INTEGER)",
    f"CAST(iif(factor < {_LOWEST_FACTOR}, {STARTING_EASE_HUNDREDTHS}, factor / 10) AS INTEGER)",
)
# A column at a time, as JSON, which takes a third less time than a row at a time.
_GRADES = f"""
    SELECT {", ".join(f"json_group_array({column})" for column in _GRADE_COLUMNS)} FROM (
        SELECT * FROM revlog WHERE ease IN (1, 2, 3, 4)
        AND id > :after AND id <= {_LAST_TIMESTAMP * 1000} ORDER BY id LIMIT 100000)
"""
_decode_numbers = msgspec.json.Decoder(list[int]).decode
_LATEST_RESETS = f"""
    SELECT cid, max(id) FROM revlog
    WHERE ease = 0 AND type = 4 AND factor = 0 AND id BETWEEN 0 AND {_LAST_TIMESTAMP * 1000}
    GROUP BY cid
"""


class CardRow(NamedTuple):
    note_id: int
    ordinal: int
    id: int
    deck_id: int
    type: int
    queue: int
    due: int
    interval: int
    factor: int
    lapses: int
    data: str
    flag: int
    our_id: str  # if we exported the card


# A card in a filtered deck remembers its own deck and date.
CARD_ROWS = """
    SELECT nid, ord, id, iif(odid, odid, did), type, queue,
           CAST(iif(odid AND odue, odue, due) AS INTEGER), CAST(ivl AS INTEGER),
           CAST(factor AS INTEGER), CAST(lapses AS INTEGER), data, flags & 7, ''
    FROM cards
"""


class Histories:
    """The history of every card in a collection."""

    def __init__(self, database: Connection, catalogue: Catalogue, day_of: DayOf) -> None:
        self._day_of_quarter = cache(
            lambda quarter: day_of(datetime.fromtimestamp(quarter * _QUARTER_HOUR_S, UTC))
        )
        created = datetime.fromtimestamp(catalogue.created_at_s, UTC)
        if catalogue.creation_minutes_west is None:
            self._first_day = created.astimezone().date()
        else:
            self._first_day = (created - timedelta(minutes=catalogue.creation_minutes_west)).date()
        self._reviews = self._read_reviews(database, catalogue.scheduler_version)
        self._resets_at_ms: dict[int, int] = dict(database.execute(_LATEST_RESETS))

    def of(self, card: CardRow) -> SourceHistory:
        reviews = self._reviews.get(card.id, ())
        suspended = card.queue == SUSPENDED_QUEUE
        if card.type == NEW:
            return SourceHistory(None, suspended, reviews, card.our_id, self._reset(card))
        return SourceHistory(self._schedule(card, reviews), suspended, reviews, card.our_id)

    def _reset(self, card: CardRow) -> Reset | None:
        if (at_ms := self._resets_at_ms.get(card.id)) is None:
            return None
        day = self._day_of_quarter(at_ms // 1000 // _QUARTER_HOUR_S)
        return Reset(datetime.fromtimestamp(at_ms / 1000, UTC), day)

    def _read_reviews(self, database: Connection, version: int) -> dict[int, list[Review]]:
        reviews = defaultdict(list)
        grades, kinds = {int(g): g for g in Grade}, (ReviewKind.IMPORTED, ReviewKind.CRAM)
        for columns in _log_in_batches(database, is_first_scheduler=version == 1):
            card_ids, at_ms, quarters, buttons, taken_ms, crammed, *results = columns
            days, given = map(self._day_of_quarter, quarters), map(grades.get, buttons)
            kind = [kinds[is_cram] for is_cram in crammed]
            rows = zip(at_ms, days, given, taken_ms, kind, *results, strict=True)
            for card_id, review in zip(card_ids, map(as_review, rows), strict=True):
                reviews[card_id].append(review)
        return reviews

    def _schedule(self, card: CardRow, reviews: Sequence[Review]) -> Schedule:
        if card.due >= _FIRST_TIMESTAMP:
            due = self._day_of_quarter(min(card.due, _LAST_TIMESTAMP) // _QUARTER_HOUR_S)
        else:
            days = max(-LONGEST_INTERVAL_DAYS, min(card.due, 2 * LONGEST_INTERVAL_DAYS))
            due = self._first_day + timedelta(days)
        interval = max(1, min(card.interval, LONGEST_INTERVAL_DAYS))
        learning = card.type == LEARNING
        return Schedule(
            due,
            interval,
            reviews[-1].day if reviews else due - timedelta(interval),
            card.factor // 10 if card.factor >= _LOWEST_FACTOR else STARTING_EASE_HUNDREDTHS,
            0 if learning else repetitions_for(interval),
            max(card.lapses, 0),
            *_memory_state(card.data),
        )


def _log_in_batches(database: Connection, *, is_first_scheduler: bool) -> Iterator[list[list[int]]]:
    """The `_GRADE_COLUMNS`. SQLite reads each batch on a thread while the one before is in use."""

    def read(after_ms: int) -> list[list[int]]:
        parameters = {"first_scheduler": is_first_scheduler, "after": after_ms}
        return list(map(_decode_numbers, database.execute(_GRADES, parameters).fetchone()))

    with ThreadPoolExecutor(max_workers=1) as thread:
        coming = thread.submit(read, -1)
        while times_ms := (columns := coming.result())[1]:
            coming = thread.submit(read, times_ms[-1])
            yield columns


def _memory_state(data: object) -> tuple[float, float] | tuple[None, None]:
    """FSRS's stability and difficulty. Add-ons have kept other things in the same column."""
    if isinstance(data, str) and '"s"' in data:
        try:
            state = json.loads(data)
            return float(state["s"]), float(state["d"])
        except (ValueError, KeyError, TypeError):
            pass
    return None, None
