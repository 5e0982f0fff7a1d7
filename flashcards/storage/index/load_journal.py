"""Finding the lines that are new in the journal's files, and those that are damaged."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from flashcards.problems import FlashcardsError
from flashcards.progress import Progress
from flashcards.storage.changes import Changes
from flashcards.storage.index.database import Index
from flashcards.storage.index.load_histories import HistoryLoader
from flashcards.storage.index.parallel import Map
from flashcards.storage.journal.events import NewerFormatError
from flashcards.storage.journal.extents import survey
from flashcards.storage.journal.files import RewrittenError
from flashcards.storage.journal.local_copy import CopiedFile


class _Bookmark(NamedTuple):
    """How far a file has been read."""

    id: int
    stamp: int = 0
    bytes_read: int = 0
    lines_read: int = 0
    checksum: int = 0  # of the bytes read
    is_torn: bool = False


class _News(NamedTuple):
    """What a file has gained."""

    bookmark: _Bookmark
    extents: dict[str, bytes]
    bad_lines: list[int]


_BOOKMARK_COLUMNS = ", ".join(_Bookmark._fields)


class JournalLoader:
    """One pass over changed journal files, inside a transaction."""

    def __init__(self, index: Index, changes: Changes, progress: Progress) -> None:
        self._index = index
        self._progress = progress
        self._histories = HistoryLoader(index, changes, progress)

    def load(self, journals: Sequence[CopiedFile], shared_map: Map) -> None:
        """Make the index hold exactly the events of these files."""
        try:
            self._read_changed_files(journals, shared_map)
        except RewrittenError:
            self.forget_everything()
            self._read_changed_files(journals, shared_map)
        self._histories.replay_new_lines(shared_map)

    def forget_everything(self) -> None:
        self._index.empty("journals", "bad_lines")
        self._histories.forget_everything()

    def take_appended(self, journal: CopiedFile, lines: bytes) -> None:
        """Take in what this process has just written, without reading the file again."""
        self._take(journal, _news_in(lines, journal, self._bookmark(journal)))
        self._histories.replay_new_lines()

    def _read_changed_files(self, journals: Sequence[CopiedFile], shared_map: Map) -> None:
        stamps: dict[str, int] = dict(self._index.read("SELECT path, stamp FROM journals"))
        if stamps.keys() - {str(each.file.path) for each in journals}:
            raise RewrittenError
        changed = [each for each in journals if each.file.stamp != stamps.get(str(each.file.path))]
        readings = shared_map(_read_on, [(each, self._bookmark(each)) for each in changed])
        for done, (journal, news) in enumerate(zip(changed, readings, strict=True)):
            self._progress("Reading the journal", done, len(changed))
            self._take(journal, news)

    def _bookmark(self, journal: CopiedFile) -> _Bookmark:
        path = str(journal.file.path)
        select = f"SELECT {_BOOKMARK_COLUMNS} FROM journals WHERE path = ?"
        if found := self._index.read(select, path):
            return _Bookmark(*found[0])
        insert = "INSERT INTO journals (path, copy) VALUES (?, ?)"
        return _Bookmark(self._index.write(insert, path, str(journal.copy)))

    def _take(self, journal: CopiedFile, news: _News) -> None:
        self._histories.add(journal.root, news.extents)
        path = str(journal.file.path)
        bad_lines = [(path, number) for number in news.bad_lines]
        self._index.write_many("INSERT INTO bad_lines VALUES (?, ?)", bad_lines)
        self._index.write(
            f"UPDATE journals SET ({_BOOKMARK_COLUMNS}) = (?1, ?, ?, ?, ?, ?) WHERE id = ?1",
            *news.bookmark,
        )


def _read_on(reading: tuple[CopiedFile, _Bookmark]) -> _News:
    """No database is used, so any process can do this."""
    journal, bookmark = reading
    data = journal.file.read()
    if crc32(memoryview(data)[: bookmark.bytes_read]) != bookmark.checksum:
        raise RewrittenError
    return _news_in(data[bookmark.bytes_read :], journal, bookmark)


def _news_in(data: bytes, journal: CopiedFile, old: _Bookmark) -> _News:
    try:
        found = survey(data, old.id, old.bytes_read)
    except NewerFormatError as error:
        raise _too_new(journal.file.path, error) from None
    # The rest of a last line may be on its way, so the bookmark stays before it.
    whole_lines, count = memoryview(data)[: data.rfind(b"\n") + 1], found.line_ends
    bookmark = _Bookmark(
        old.id,
        journal.file.stamp,
        old.bytes_read + len(whole_lines),
        old.lines_read + count,
        crc32(whole_lines, old.checksum),
        is_torn=count in found.bad_lines,
    )
    bad_lines = [old.lines_read + 1 + number for number in found.bad_lines if number < count]
    return _News(bookmark, found.extents, bad_lines)


def _too_new(path: Path, version: NewerFormatError) -> FlashcardsError:
    return FlashcardsError(
        f"{path} was written by a newer flashcards (journal format {version}), and has been "
        "left untouched. Upgrade flashcards to open this collection."
    )
