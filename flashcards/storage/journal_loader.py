"""Reading what is new in the journal's files into the index."""

import zlib
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from flashcards.problems import FlashcardsError
from flashcards.storage import events, marks
from flashcards.storage.changes import Changes, Progress
from flashcards.storage.history import History, fold, in_order, standing
from flashcards.storage.identity import mark
from flashcards.storage.index import AMONG, DamagedError, Index, Row, listed
from flashcards.storage.namesakes import tell_apart
from flashcards.storage.rows import ordinal, schedule_columns
from flashcards.storage.schema import FOREVER, PROGRESS_COLUMNS, SCHEDULE_COLUMNS
from flashcards.storage.survey import unreadable_history

_COLLECTION = ""  # the history of the events that name no card
_BATCH = 2000
_SUMMARY_COLUMNS = (
    "key, question_hash, answer_hash, path_hash, position, has_copies, former_keys, "
    "changed_at, decided_on, reviews, marks, "
    f"{SCHEDULE_COLUMNS}, {PROGRESS_COLUMNS}"
).split(", ")
_SAVE_HISTORY = f"""
    INSERT INTO histories (id, {", ".join(_SUMMARY_COLUMNS)})
    VALUES (?{", ?" * len(_SUMMARY_COLUMNS)})
    ON CONFLICT (id) DO UPDATE
    SET {", ".join(f"{column} = excluded.{column}" for column in _SUMMARY_COLUMNS)}
"""


class _Bookmark(NamedTuple):
    """How far a file has been read."""

    stamp: int = 0
    bytes_read: int = 0
    lines_read: int = 0
    checksum: int = 0  # of the bytes read


class _RewrittenError(Exception):
    """Lines that the index has taken in are no longer there."""


def decode_lines(lines: bytes) -> list[events.Event]:
    """Lines from the index, which were sound when it took them in."""
    try:
        return list(map(events.decode, lines.split(b"\n")))
    except (ValueError, events.NewerFormatError) as error:
        raise DamagedError from error


class JournalLoader:
    """One pass over changed journal files, inside a transaction."""

    def __init__(self, index: Index, changes: Changes, progress: Progress) -> None:
        self._index = index
        self._changes = changes
        self._progress = progress
        # New lines by the id that they name: from the top's own journal, and from each root below.
        self._lines: defaultdict[str, list[bytes]] = defaultdict(list)
        self._lines_below: defaultdict[str, dict[str, list[bytes]]] = defaultdict(dict)

    def load(self, journals: Mapping[str, tuple[str, int]]) -> None:
        """Make the index hold exactly the events of these files, given with root and stamp."""
        try:
            self._read_changed_files(journals)
        except _RewrittenError:
            self._forget_everything()
            self._read_changed_files(journals)
        self.fold_new_lines()

    def take_appended(self, path: str, root: str, stamp: int, lines: bytes) -> None:
        """Take in what this process has just written, without reading the file again."""
        self._take(path, root, stamp, lines, self._bookmarks(path).get(path, _Bookmark()))

    def _bookmarks(self, only: str = "") -> dict[str, _Bookmark]:
        rows = self._index.read("SELECT * FROM journals WHERE ?1 IN ('', path)", only)
        return {path: _Bookmark(*columns) for path, *columns, _is_torn in rows}

    def _read_changed_files(self, journals: Mapping[str, tuple[str, int]]) -> None:
        bookmarks = self._bookmarks()
        if bookmarks.keys() - journals.keys():
            raise _RewrittenError
        for done, (path, (root, stamp)) in enumerate(journals.items()):
            bookmark = bookmarks.get(path, _Bookmark())
            if stamp != bookmark.stamp:
                self._progress("Reading the journal", done, len(journals))
                data = _contents(path)
                if zlib.crc32(memoryview(data)[: bookmark.bytes_read]) != bookmark.checksum:
                    raise _RewrittenError
                self._take(path, root, stamp, data[bookmark.bytes_read :], bookmark)

    def _take(self, path: str, root: str, stamp: int, data: bytes, bookmark: _Bookmark) -> None:
        *lines, unfinished = data.split(b"\n")
        for number, line in enumerate(lines, bookmark.lines_read + 1):
            if not self._take_line(line, path, root):
                self._index.write("INSERT INTO bad_lines VALUES (?, ?)", path, number)
        # The rest of a last line may be on its way, so the bookmark stays before it.
        is_torn = not self._take_line(unfinished, path, root)
        whole_lines = memoryview(data)[: len(data) - len(unfinished)]
        self._index.write(
            "INSERT OR REPLACE INTO journals VALUES (?, ?, ?, ?, ?, ?)",
            path,
            stamp,
            bookmark.bytes_read + len(whole_lines),
            bookmark.lines_read + len(lines),
            zlib.crc32(whole_lines, bookmark.checksum),
            is_torn,
        )

    def _take_line(self, line: bytes, path: str, root: str) -> bool:
        """Whether the line was sound."""
        try:
            event = events.decode(line)
            events.check(event)
        except events.NewerFormatError as error:
            raise FlashcardsError(
                f"{path} was written by a newer flashcards (journal format {error}), and has been "
                "left untouched. Upgrade flashcards to open this collection."
            ) from None
        except (ValueError, RecursionError):
            # Events glued to each other, to the stump of a torn one, or to a byte-order mark.
            stump, *glued = line.removeprefix(BOM_UTF8).split(events.LINE_START)
            pieces = [events.LINE_START + rest for rest in glued]
            taken = [self._take_line(piece, path, root) for piece in pieces if piece != line]
            return not stump.strip() and pieces != [line] and all(taken)
        if root:
            self._lines_below[event.card].setdefault(root, []).append(line)
        else:
            self._lines[event.card].append(line)
        return True

    def fold_new_lines(self) -> None:
        names = sorted({*self._lines, *self._lines_below})
        for start in range(0, len(names), _BATCH):
            self._progress("Reading histories", start, len(names))
            self._fold(names[start : start + _BATCH])

    def _fold(self, ids: list[str]) -> None:
        merged, dissolved = self._merge_lines(ids)
        self._index.write_many("INSERT OR REPLACE INTO events VALUES (?, ?, ?)", merged)
        names = [name for name, _, _ in merged] + dissolved
        before = self._index.read(
            f"SELECT key, path_hash, marks FROM histories WHERE id {AMONG}", listed(names)
        )
        if dissolved:
            self._remove_histories(dissolved)
        summaries: list[Row] = []
        for name, _, lines in merged:
            if name == _COLLECTION:
                self._fold_collection(decode_lines(lines))
            else:
                summaries.append((name, *_summary(name, fold(decode_lines(lines)))))
        self._index.write_many(_SAVE_HISTORY, summaries)

        marks_column = 1 + _SUMMARY_COLUMNS.index("marks")
        self._add_activity([packed for *_, packed in before], sign=-1)
        self._add_activity([summary[marks_column] for summary in summaries], sign=1)
        self._changes.histories.update(summary[0] for summary in summaries)
        self._changes.keys.update(summary[1] for summary in summaries)
        self._changes.keys.update(key for key, *_ in before)
        self._changes.paths.update(path for _, path, _ in before)

    def _merge_lines(self, ids: list[str]) -> tuple[list[Row], list[str]]:
        """Each history's name, root and lines, old and new; and the names that are now no one's."""
        stored = self._stored_lines(ids)
        merged: list[Row] = []
        dissolved: list[str] = []
        for name in ids:
            old, by_root = stored.get(name, {}), self._lines_below.pop(name, {})
            if name in self._lines:
                by_root[""] = self._lines.pop(name)
            for root, lines in old.items():
                by_root[root] = lines + by_root.get(root, [])
            if len(by_root) == 1:
                [(root, lines)] = by_root.items()
                merged.append((name, root, _joined(lines)))
            else:
                self._index.write_many(
                    "INSERT OR REPLACE INTO namesakes VALUES (?, ?, ?)",
                    [(name, root, _joined(lines)) for root, lines in by_root.items()],
                )
                apart = tell_apart(name, by_root)
                merged += [(each, root, _joined(lines)) for each, (root, lines) in apart.items()]
                dissolved += tell_apart(name, old).keys() - apart.keys() if old else ()
        return merged, dissolved

    def _stored_lines(self, ids: list[str]) -> dict[str, dict[str, list[bytes]]]:
        stored: defaultdict[str, dict[str, list[bytes]]] = defaultdict(dict)
        for name, root, lines in self._index.read(
            f"""SELECT * FROM namesakes WHERE id {AMONG} UNION ALL
            SELECT * FROM events WHERE history {AMONG}
                AND NOT EXISTS (SELECT 1 FROM namesakes WHERE id = history)""",
            listed(ids),
            listed(ids),
        ):
            stored[name][root] = lines.split(b"\n")
        return stored

    def _remove_histories(self, names: list[str]) -> None:
        index, among = self._index, listed(names)
        rows = f"SELECT card FROM histories WHERE id {AMONG} AND card IS NOT NULL"
        self._changes.rows.update(index.column(rows, among))
        self._changes.histories.update(names)
        index.write(f"DELETE FROM histories WHERE id {AMONG}", among)
        for table in ("events", "offers", "doubts"):
            index.write(f"DELETE FROM {table} WHERE history {AMONG}", among)

    def _add_activity(self, packed: list[bytes], sign: int) -> None:
        self._index.write_many(
            """INSERT INTO activity VALUES (?, ?, ?) ON CONFLICT (mark) DO UPDATE
            SET reviews = reviews + excluded.reviews,
                duration_ms = duration_ms + excluded.duration_ms""",
            [(mark, sign * count, sign * spent) for mark, count, spent in marks.tally(packed)],
        )

    def _fold_collection(self, unordered: list[events.Event]) -> None:
        self._empty("plans", "extras", "dismissals")
        write = self._index.write
        for _, event in standing(in_order(unordered)):
            match event:
                case events.ExamPlanned(scope=scope, day=day, exam_on=exam_on):
                    days = ordinal(day), ordinal(exam_on)
                    write("INSERT OR REPLACE INTO plans VALUES (?, ?, ?)", scope, *days)
                case events.LimitsRaised():
                    write("INSERT INTO extras VALUES (?, ?)", ordinal(event.day), event.count)
                case events.Dismissed():
                    write("INSERT INTO dismissals VALUES (?)", event.finding)

    def _forget_everything(self) -> None:
        self._lines.clear()
        self._lines_below.clear()
        linked = "SELECT cards.key FROM histories JOIN cards ON row = card"
        self._changes.keys.update(self._index.column(f"{linked} UNION SELECT id FROM histories"))
        self._changes.keys.update(self._index.column("SELECT key FROM cards WHERE id <> key"))
        self._changes.rows.update(self._index.column("SELECT row FROM noted"))
        self._empty("journals", "bad_lines", "events", "namesakes")
        self._empty("histories", "offers", "doubts", "activity")
        self._fold_collection([])

    def _empty(self, *tables: str) -> None:
        for table in tables:
            self._index.write(f"DELETE FROM {table}")


def _joined(lines: list[bytes]) -> bytes:
    # Sorted, so that of two lines with one id the same one wins on every machine.
    return b"\n".join(sorted(set(lines)))


def _contents(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise unreadable_history(path, error) from error


def _summary(name: str, history: History) -> Row:
    known_by: Row = (name, None, None, 0, 0, False, None)
    if history.fingerprints:
        latest = history.fingerprints[-1]
        former_keys = sorted({past.key for past in history.fingerprints} - {latest.key})
        known_by = (
            latest.key,
            latest.question,
            latest.answer,
            latest.path,
            latest.position,
            mark(latest.reading) in latest.lookalikes,
            listed(former_keys) if former_keys else None,
        )
    return (
        *known_by,
        history.changed_at,
        ordinal(history.decided_on),
        len(history.reviews),
        marks.pack(history.reviews.values(), history.first_sights),
        *schedule_columns(history.schedule),
        ordinal(history.introduced_on),
        ordinal(history.graded_on),
        int(history.needs_repeat),
        FOREVER if history.suspended else ordinal(history.buried_until),
    )
