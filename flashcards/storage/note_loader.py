"""Reading the notes that changed into the index."""

from hashlib import blake2b
from pathlib import Path

from flashcards.cards import Entry
from flashcards.formats.kinds import MAX_FILE_BYTES
from flashcards.formats.reader import read_deck
from flashcards.formats.vault import Vault
from flashcards.problems import Problem
from flashcards.storage.changes import Changes
from flashcards.storage.identity import card_key, recognised_sides, side_hash
from flashcards.storage.index import Index, Row
from flashcards.storage.rows import entry_columns, schedule_columns, searched_names
from flashcards.storage.schema import SCHEDULE_COLUMNS, first_row, rows_of
from flashcards.storage.survey import UNSETTLED, unreadable
from flashcards.text import natural_order

_LARGE_LOAD_CARDS = 10_000
_KEY_COLUMN = 4
_INSERT_CARD = f"""
    INSERT INTO cards (row, entry, deck, siblings, key, id, question_hash, answer_hash,
        {SCHEDULE_COLUMNS})
    VALUES (?, ?, ?, ?, ?5, ?5, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
"""


class NoteLoader:
    """One pass over changed notes, inside a transaction. `finish` ends it."""

    def __init__(self, index: Index, top: Path, changes: Changes) -> None:
        self._index = index
        self._top = top
        self._changes = changes
        self._deck_ids: dict[tuple[str, tuple[str, ...]], int] = {}
        self._cards_until_large = max(_LARGE_LOAD_CARDS, index.value("SELECT count(*) FROM cards"))

    def load(self, name: str, stamp: int, vault: Vault) -> None:
        file_id, known_digest = self._file(name)
        try:
            with (self._top / name).open("rb") as file:
                # One byte past the limit is enough for the reader to refuse the file.
                is_huge = file.seek(0, 2) > MAX_FILE_BYTES
                file.seek(0)
                data = file.read(MAX_FILE_BYTES + 1 if is_huge else -1)
        except OSError as error:
            self._replace(file_id, [], [unreadable(name, error)])
            self._changes.files.add(name)
            digest, stamp = "", UNSETTLED
        else:
            digest = blake2b(repr(vault).encode() + data, digest_size=16).hexdigest()
            if digest != known_digest:
                self._changes.files.add(name)
                self._replace(file_id, *read_deck(name, data, vault), is_new=known_digest is None)
        self._index.write(
            """UPDATE files SET stamp = ?1, digest = ?2, audited = audited AND digest IS ?2
            WHERE id = ?3""",
            *(stamp, digest, file_id),
        )

    def remove(self, name: str) -> None:
        file_id, _digest = self._file(name)
        self._clear(file_id)
        self._index.write("DELETE FROM files WHERE id = ?", file_id)

    def finish(self) -> None:
        self._index.build_card_indexes()

    def _file(self, name: str) -> tuple[int, str | None]:
        for file_id, digest in self._index.read(
            "SELECT id, digest FROM files WHERE path = ?", name
        ):
            return file_id, digest
        insert = "INSERT INTO files (path, sort_key) VALUES (?, ?)"
        return self._index.write(insert, name, natural_order(name)), None

    def _replace(
        self, file_id: int, entries: list[Entry], problems: list[Problem], *, is_new: bool = False
    ) -> None:
        if not is_new:
            self._clear(file_id)
        if problems:
            found = [(file_id, *problem) for problem in problems]
            self._index.write_many("INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?, ?, '')", found)
        if not entries:
            return
        entry_rows, card_rows = self._rows(entries, first_row(file_id))
        if 0 < self._cards_until_large <= len(card_rows):
            self._index.drop_card_indexes()
        self._cards_until_large -= len(card_rows)
        self._index.write_many("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", entry_rows)
        self._index.write_many(_INSERT_CARD, card_rows)
        self._changes.keys.update([row[_KEY_COLUMN] for row in card_rows])
        self._changes.cards_changed = True

    def _clear(self, file_id: int) -> None:
        index, rows = self._index, rows_of(file_id)
        index.write("DELETE FROM problems WHERE file = ?", file_id)
        known_by = "SELECT key, question_hash, answer_hash FROM cards WHERE row BETWEEN ? AND ?"
        if gone := index.read(known_by, *rows):
            keys, questions, answers = zip(*gone, strict=True)
            self._changes.keys.update(keys)
            self._changes.sides.update(questions, answers)
            self._changes.cards_changed = True
            for table in ("cards", "entries", "noted"):
                index.write(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", *rows)
            index.write("UPDATE histories SET card = NULL WHERE card BETWEEN ? AND ?", *rows)

    def _rows(self, entries: list[Entry], row: int) -> tuple[list[Row], list[Row]]:
        entry_rows: list[Row] = []
        card_rows: list[Row] = []
        for entry in entries:
            entry_rows.append((row, *entry_columns(entry)))
            count, schedules = entry.card_count, entry.schedules
            decks = entry.deck, entry.other_decks
            shared = row, self._deck_ids.get(decks) or self._add_deck(*decks), row * (count > 1)
            for sibling in range(count):
                question, answer = sides = recognised_sides(entry, sibling)
                identity = card_key(entry, sibling, sides), side_hash(question), side_hash(answer)
                schedule = schedules[sibling] if sibling < len(schedules) else None
                card_rows.append((row + sibling, *shared, *identity, *schedule_columns(schedule)))
            row += count
        return entry_rows, card_rows

    def _add_deck(self, deck: str, other_decks: tuple[str, ...]) -> int:
        names = tuple(name.replace("\n", " ") for name in (deck, *other_decks))
        joined = "\n".join(names)
        deck_id: int = self._index.value("SELECT id FROM decks WHERE names = ?", joined)
        deck_id = self._deck_ids[deck, other_decks] = deck_id or self._index.write(
            "INSERT INTO decks (names, searched) VALUES (?, ?)", joined, searched_names(names)
        )
        return deck_id
