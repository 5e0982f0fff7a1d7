"""Cards as an .apkg, with their schedules, review logs and media."""

import json
import sqlite3
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing
from datetime import UTC, date, datetime, time
from importlib.resources import files
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import msgspec

from flashcards.cards import Grade, Review, ReviewKind, split_deck
from flashcards.interchange.anki import note_types
from flashcards.interchange.anki.catalogue import NoteType, anki_deck_name
from flashcards.interchange.anki.outgoing import OutgoingNote, note_fields
from flashcards.interchange.anki.reviews import NEW, REVIEW, SUSPENDED_QUEUE
from flashcards.interchange.media import OutgoingMedia
from flashcards.interchange.model import SourceHistory, tracked
from flashcards.progress import Progress

# Anki counts due dates in days from the day on which the collection was created.
_FIRST_DAY = date(2000, 1, 1)
_CREATED_AT_S = int(datetime.combine(_FIRST_DAY, time(12), UTC).timestamp())
_CONFIG = json.dumps({"schedVer": 2, "sched2021": True, "creationOffset": 0})
# The log is keyed by time but written card by card, so all of it must fit in the cache.
_SCRATCH_SETTINGS = (
    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -131072"
)
_ROWS_AT_ONCE = 2_500  # of up to 13 values; a statement takes 32,766
_MOST_BATCHES_WAITING = 8
_LEGACY_2 = b"\x08\x02"
_LEARN_LOG, _REVIEW_LOG, _RELEARN_LOG, _CRAM_LOG = range(4)


def write_package(
    notes: Iterable[OutgoingNote],
    card_count: int,
    media: OutgoingMedia,
    open_target: Callable[[], AbstractContextManager[IO[bytes]]],
    now: datetime,
    progress: Progress,
) -> None:
    """The target is opened last, once `media` knows every file that goes into it."""
    with TemporaryDirectory(prefix="flashcards-") as folder:
        path = Path(folder, "collection")
        with (
            closing(sqlite3.connect(path, check_same_thread=False)) as database,
            ThreadPoolExecutor(max_workers=1) as thread,
        ):
            database.executescript(_SCRATCH_SETTINGS)
            database.executescript(files(__package__).joinpath("schema.sql").read_text("utf-8"))
            filling = _Filling(database, thread, media, now, card_count)
            for note in tracked(notes, card_count, "Writing cards", progress):
                filling.add(note)
            filling.finish()
        with (
            open_target() as target,
            ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as package,
        ):
            package.writestr("meta", _LEGACY_2)
            package.write(path, "collection.anki21")
            package.writestr("media", json.dumps(dict(enumerate(media.files))))
            sources = enumerate(media.files.values())
            for member, source in tracked(sources, len(media.files), "Packing media", progress):
                package.write(source, str(member), ZIP_STORED)


class _Table:
    """Inserts many rows with each statement, on another thread, while the next are being made.

    SQLite lets go of Python's lock as it works. Taking it back is slow, so batches are large.
    """

    def __init__(self, database: sqlite3.Connection, thread: Executor, name: str, row: str) -> None:
        self._database, self._thread, self._name, self._row = database, thread, name, row
        self._width = row.count("?")
        self._values: list[object] = []
        self._under_way: deque[Future[object]] = deque()

    def add(self, values: Sequence[object]) -> None:
        """The values of any number of rows, one row after another."""
        self._values += values
        while len(self._values) >= _ROWS_AT_ONCE * self._width:
            self._insert_batch()

    def finish(self) -> None:
        if self._values:
            self._insert_batch()
        self._wait(until_left=0)

    def _insert_batch(self) -> None:
        size = _ROWS_AT_ONCE * self._width
        batch, self._values = self._values[:size], self._values[size:]
        rows = ",".join([self._row] * (len(batch) // self._width))
        insert = f"INSERT INTO {self._name} VALUES {rows}"
        self._under_way.append(self._thread.submit(self._database.execute, insert, batch))
        self._wait(until_left=_MOST_BATCHES_WAITING)

    def _wait(self, until_left: int) -> None:
        """Raises what a batch raised, as when the disk is full."""
        while len(self._under_way) > until_left:
            self._under_way.popleft().result()


class _Filling:
    """A collection's database, while its rows are written."""

    def __init__(
        self,
        database: sqlite3.Connection,
        thread: Executor,
        media: OutgoingMedia,
        now: datetime,
        cards: int,
    ) -> None:
        self._database = database
        self._notes = _Table(database, thread, "notes", "(?, ?, ?, ?, -1, ?, ?, '', 0, 0, ?)")
        self._cards = _Table(
            database, thread, "cards", "(?, ?, ?, ?, ?, -1, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0, 0, ?)"
        )
        self._log = _Table(database, thread, "revlog", "(?, ?, -1, ?, ?, ?, ?, ?, ?)")
        self._media = media
        self._now_s = int(now.timestamp())
        self._ids = count(self._now_s * 1000 - 2 * cards)  # an id is a time, never a future one
        self._positions = count(1)
        self._decks = {"Default": 1}
        self._note_types: dict[int, NoteType] = {}
        self._log_ids: set[int] = set()

    def add(self, note: OutgoingNote) -> None:
        type_id, note_type, fields, record = note_fields(note, self._media)
        self._note_types[type_id] = note_type
        tags = dict.fromkeys(tag for part in note.parts for tag in part.entry.tags)
        listed = "".join(f" {'_'.join(tag.split()).replace('/', '::')}" for tag in tags)
        joined = "\x1f".join([field.replace("\x1f", " ") for field in fields])
        note_id, position = next(self._ids), next(self._positions)
        # Anki works out the sort field and its checksum as it imports.
        self._notes.add(
            (note_id, note.guid, type_id, self._now_s, listed and f"{listed} ", joined, record)
        )
        for part in note.parts:
            deck_id = self._deck_id(part.entry.deck)
            for ordinal, history in zip(part.ordinals, part.histories, strict=True):
                self._add_card((next(self._ids), note_id, deck_id, ordinal), position, history)

    def finish(self) -> None:
        for table in (self._notes, self._cards, self._log):
            table.finish()
        self._database.execute(
            "INSERT INTO col VALUES (1, ?, ?, ?, 11, 0, 0, 0, ?, ?, ?, ?, '{}')",
            (
                _CREATED_AT_S,
                self._now_s * 1000,
                self._now_s * 1000,
                _CONFIG,
                note_types.as_json(self._note_types),
                note_types.decks_json(self._decks),
                note_types.deck_options_json(),
            ),
        )
        self._database.commit()

    def _deck_id(self, deck: str) -> int:
        name = anki_deck_name(deck)
        if name not in self._decks:
            if "/" in deck:
                self._deck_id(split_deck(deck)[0])
            self._decks[name] = _CREATED_AT_S * 1000 + len(self._decks)
        return self._decks[name]

    def _add_card(
        self, ids: tuple[int, int, int, int], position: int, history: SourceHistory
    ) -> None:
        last_ms = self._add_log(ids[0], history.reviews)
        kind, due, interval, factor, lapses = NEW, position, 0, 0, 0
        data: dict[str, float] = {}
        if schedule := history.schedule:
            kind, due = REVIEW, (schedule.due - _FIRST_DAY).days
            interval, factor = max(schedule.interval_days, 1), schedule.ease_hundredths * 10
            lapses = schedule.lapses
            if schedule.stability_days and schedule.difficulty:
                data |= {"s": schedule.stability_days, "d": schedule.difficulty}
        if last_ms:  # which Check Database expects
            data["lrt"] = last_ms // 1000
        queue = SUSPENDED_QUEUE if history.suspended else kind
        state = kind, queue, due, interval, factor, len(history.reviews), lapses
        self._cards.add((*ids, self._now_s, *state, msgspec.json.encode(data).decode()))

    def _add_log(self, card_id: int, reviews: Sequence[Review]) -> int:
        """Returns the time of the last review that moved the schedule, or 0."""
        kind, last_days, last_ms = _LEARN_LOG, 0, 0
        taken = self._log_ids
        rows: list[int] = []
        cram, again = ReviewKind.CRAM, Grade.AGAIN
        for log_id, _, grade, duration_ms, our_kind, days, ease in reviews:
            while log_id in taken:  # the time is the key, and two cards may share a millisecond
                log_id += 1
            taken.add(log_id)
            if our_kind is cram:
                rows += log_id, card_id, +grade, days, last_days, 0, duration_ms, _CRAM_LOG
                continue
            rows += log_id, card_id, +grade, days, last_days, ease * 10, duration_ms, kind
            if grade is not again and days:
                kind = _REVIEW_LOG
            elif kind == _REVIEW_LOG:
                kind = _RELEARN_LOG
            last_days, last_ms = days, log_id
        self._log.add(rows)
        return last_ms
