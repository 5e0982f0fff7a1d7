"""The SQLite connection of the index, which mends itself: nothing in it is the only copy."""

import json
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from flashcards import __version__
from flashcards.problems import FlashcardsError
from flashcards.storage.index.schema import CARD_INDEXES, TABLES
from flashcards.storage.journal.files import RewrittenError

Row = tuple[Any, ...]
_Result = TypeVar("_Result")

# Another version may read the same notes differently, so each builds its own index.
_VERSION = zlib.crc32(f"{__version__}{TABLES}{CARD_INDEXES}".encode()) >> 1
_PATIENCE_SECONDS = 120
_MOST_REREADINGS = 10
_READING_CACHE_KB, _WRITING_CACHE_KB = 2_000, 16_000  # more is slower: new memory is dear
_IN_MEMORY = ":memory:"
# This mode writes every page twice, so a new index takes its first load without it.
_READ_WHILE_WRITING = "PRAGMA journal_mode = WAL"
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
_DISK_FAULTS = ("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY")

# SQL for "one of these", however many there are. Its parameter comes from `json_list`.
IN_JSON_LIST = "IN (SELECT value FROM json_each(?))"


def json_list(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


class DamagedError(sqlite3.DatabaseError):
    """A value that SQLite finds sound and that is not what was stored."""


class Index:
    """One thread at a time may use an index."""

    def __init__(
        self, file: Path, refill: Callable[[], object], reread_journal: Callable[[], object]
    ) -> None:
        """`refill` brings an empty index up to date."""
        self._file = file
        self._refill = refill
        self._reread_journal = reread_journal
        self._connection: sqlite3.Connection | None = None
        self._is_attempting = False
        self._has_failed = False
        self._is_in_memory = False
        self._put_off: Iterator[None] | None = None

    def read(self, sql: str, *parameters: object) -> list[Row]:
        return self.with_recovery(
            lambda: _execute_patiently(self._database, sql, parameters).fetchall()
        )

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.read(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.read(sql, *parameters)
        return rows[0][0] if rows else None

    def write(self, sql: str, *parameters: object) -> int:
        """Returns the id of an inserted row."""
        return self._database.execute(sql, parameters).lastrowid or 0

    def write_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._database.executemany(sql, rows)

    def empty(self, *tables: str) -> None:
        for table in tables:
            self.write(f"DELETE FROM {table}")

    def data_version(self) -> int:
        """A number that changes when another connection writes."""
        return int(self.value("PRAGMA data_version"))

    def get_meta(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def set_meta(self, name: str, value: object) -> None:
        self.write("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    def commit_meta(self, name: str, value: object) -> None:
        """The same, in a transaction of its own."""

        def save() -> None:
            with self.transaction():
                self.set_meta(name, value)

        self.with_recovery(save)

    def drop_card_indexes(self) -> None:
        for name in CARD_INDEXES:
            self.write(f"DROP INDEX IF EXISTS {name}")

    def build_card_indexes(self, indexes: Mapping[str, str] = CARD_INDEXES) -> None:
        for name, columns in indexes.items():
            self.write(f"CREATE INDEX IF NOT EXISTS {name} ON cards {columns}")

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and the lock that lets several processes share a collection."""
        database = self._database
        database.execute(f"PRAGMA cache_size = -{_WRITING_CACHE_KB}")
        with database:
            _execute_patiently(database, "BEGIN IMMEDIATE")
            yield
        database.execute(f"PRAGMA cache_size = -{_READING_CACHE_KB}")
        _execute_patiently(database, _READ_WHILE_WRITING)

    def put_off(self, rest: Iterator[None]) -> None:
        """Leave the rest of a transaction until `catch_up`, or the next use of the index."""
        self._put_off = rest

    def catch_up(self) -> None:
        if rest := self._put_off:
            self._put_off = None
            self.with_recovery(lambda: next(rest, None))

    def with_recovery(self, work: Callable[[], _Result]) -> _Result:
        """Do the work. If the index turns out to be damaged, rebuild it and do the work again."""
        self.catch_up()
        if self._is_attempting:
            return work()
        self._is_attempting = True
        try:
            while True:
                try:
                    if self._connection is None and self._has_failed:
                        self._following_journal(self._refill)
                    result = self._following_journal(work)
                except (sqlite3.DatabaseError, _OutdatedError) as error:
                    if self._is_in_memory or not _is_damage(error):
                        raise
                    self._abandon(error)
                else:
                    self._has_failed = False
                    return result
        finally:
            self._is_attempting = False

    def _following_journal(self, work: Callable[[], _Result]) -> _Result:
        """Do the work. If the journal is rewritten meanwhile, read it again and do the work again.

        A new index would do too, but callers hold rows of this one, and other processes its file.
        """
        with suppress(RewrittenError):
            return work()
        for _ in range(_MOST_REREADINGS):
            with suppress(RewrittenError):
                self._reread_journal()
                return work()
        raise RewrittenError

    def close(self) -> None:
        self.catch_up()
        if self._connection:
            self._connection.close()
            self._connection = None

    def delete(self) -> None:
        self.close()
        for ending in ("-journal", "-wal", "-shm", ""):
            with suppress(OSError):
                Path(f"{self._file}{ending}").unlink()

    def _abandon(self, error: Exception) -> None:
        """First try a new file. If the disk is the trouble, or that fails too, do without one."""
        self.close()
        is_disk_fault = _code_of(error).startswith(_DISK_FAULTS)
        self._is_in_memory = is_disk_fault or self._has_failed
        self._has_failed = True
        if not self._is_in_memory:
            self.delete()

    @property
    def _database(self) -> sqlite3.Connection:
        if self._connection is None:
            if sqlite3.sqlite_version_info < (3, 34):
                raise FlashcardsError(
                    f"this Python has SQLite {sqlite3.sqlite_version}, and 3.34 is needed. "
                    "Install flashcards with a newer Python."
                )
            with suppress(OSError):  # SQLite then says that it cannot open the file
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._connection = sqlite3.connect(
                _IN_MEMORY if self._is_in_memory else self._file,
                timeout=1,
                isolation_level=None,
                check_same_thread=False,
            )
            self._prepare(self._connection)
        return self._connection

    def _prepare(self, database: sqlite3.Connection) -> None:
        def version() -> int:
            return int(_execute_patiently(database, "PRAGMA user_version").fetchone()[0])

        is_new = version() == 0
        _execute_patiently(database, "PRAGMA synchronous = NORMAL")
        database.execute("PRAGMA temp_store = MEMORY")
        if is_new:
            database.execute("PRAGMA page_size = 16384")
            with database:
                _execute_patiently(database, "BEGIN IMMEDIATE")
                if version() == 0:  # unless another process got there first
                    for statement in TABLES.split(";\n"):
                        database.execute(statement)
                    self.build_card_indexes()
                    database.execute(f"PRAGMA user_version = {_VERSION}")
        if version() != _VERSION:
            raise _OutdatedError
        if not is_new:
            _execute_patiently(database, _READ_WHILE_WRITING)


class _OutdatedError(Exception):
    """The file was made by another version of the program."""


def _is_damage(error: Exception) -> bool:
    """Whether a new index would help. A mistake in a query would only fail again."""
    return (
        isinstance(error, DamagedError | _OutdatedError)
        or _code_of(error).startswith(_DAMAGE + _DISK_FAULTS)
        # Neither has a code of its own: a table is gone, or a text is no longer UTF-8.
        or str(error).startswith(("no such table", "Could not decode"))
    )


def _code_of(error: Exception) -> str:
    return getattr(error, "sqlite_errorname", "")


def _execute_patiently(
    database: sqlite3.Connection, sql: str, parameters: Sequence[object] = ()
) -> sqlite3.Cursor:
    """Wait for another process in short spells, between which Ctrl-C is heard."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            return database.execute(sql, parameters)
        except sqlite3.OperationalError as error:
            if not _code_of(error).startswith("SQLITE_BUSY"):
                raise
            time.sleep(0.01)
    raise FlashcardsError("another flashcards has kept this collection busy. Close it and retry.")
