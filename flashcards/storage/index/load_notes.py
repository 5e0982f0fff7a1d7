"""Putting the notes that changed into the index, inside a transaction."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from flashcards.formats.markdown.obsidian_settings import Vault
from flashcards.problems import Problem
from flashcards.progress import Progress
from flashcards.storage.changes import Changes
from flashcards.storage.files.scan import UNSETTLED
from flashcards.storage.index.database import IN_JSON_LIST, Index, json_list
from flashcards.storage.index.note_rows import Contents, NoteFile
from flashcards.storage.index.schema import LINKING_INDEXES, SCHEDULE_COLUMNS, rows_of
from flashcards.text import natural_order

_LARGE_LOAD_CARDS = 10_000
_INSERT_PROBLEM = "INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?, ?, '')"
_INSERT_CARD = f"""
    INSERT INTO cards (key, id, row, entry, deck, siblings, question_hash, answer_hash,
        text, label, {SCHEDULE_COLUMNS})
    VALUES (?1, ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
"""


class NoteLoader:
    def __init__(self, index: Index, changes: Changes, progress: Progress) -> None:
        self._index = index
        self._changes = changes
        self._progress = progress

    def enrol(self, names: list[str], top: str, vault_of: Callable[[str], Vault]) -> list[NoteFile]:
        """Give each file an id, if it has none yet."""
        select = f"SELECT path, id, digest FROM files WHERE path {IN_JSON_LIST}"
        known = {name for name, _, _ in self._index.read(select, json_list(names))}
        self._index.write_many(
            "INSERT INTO files (path, sort_key) VALUES (?, ?)",
            [(name, natural_order(name)) for name in names if name not in known],
        )
        return [
            NoteFile(file_id, name, f"{top}/{name}", vault_of(name), digest)
            for name, file_id, digest in self._index.read(f"{select} ORDER BY id", json_list(names))
        ]

    def remove(self, names: list[str]) -> None:
        for file_id in self._index.column(
            f"SELECT id FROM files WHERE path {IN_JSON_LIST}", json_list(names)
        ):
            self._clear(file_id)
            self._index.write("DELETE FROM files WHERE id = ?", file_id)
        self._changes.files.update(names)

    def withhold(self, problem: Problem) -> None:
        """Take out the cards of the file that has this problem."""
        file_id = self._index.value("SELECT id FROM files WHERE path = ?", problem.path)
        self._clear(file_id)
        self._index.write(_INSERT_PROBLEM, file_id, *problem)
        self._changes.files.add(problem.path)

    def load(
        self, notes: Sequence[NoteFile], contents: Iterable[Contents], stamps: Mapping[str, int]
    ) -> None:
        index, files = self._index, []
        cards_until_large = max(_LARGE_LOAD_CARDS, index.value("SELECT count(*) FROM cards"))
        for done, (note, read) in enumerate(zip(notes, contents, strict=True)):
            self._progress("Reading notes", done, len(notes))
            if 0 < cards_until_large <= len(read.cards):
                index.drop_card_indexes()
            cards_until_large -= len(read.cards)
            if read.is_changed:
                self._replace(note, read)
            stamp = stamps[note.name] if read.digest else UNSETTLED
            files.append((stamp, read.digest, int(not read.is_changed), note.file_id))
        index.write_many(
            "UPDATE files SET stamp = ?, digest = ?, audited = audited AND ? WHERE id = ?", files
        )
        index.build_card_indexes(LINKING_INDEXES)  # the rest once the cards have their schedules

    def _replace(self, note: NoteFile, read: Contents) -> None:
        self._changes.files.add(note.name)
        if note.known_digest is not None:
            self._clear(note.file_id)
        write = self._index.write_many
        if read.has_images or note.known_digest:
            self._index.write(
                "UPDATE files SET has_images = ? WHERE id = ?", read.has_images, note.file_id
            )
        if read.problems:
            problems = [(note.file_id, *problem) for problem in read.problems]
            write(_INSERT_PROBLEM, problems)
        if read.embedding_entries:
            write("INSERT INTO embedding_entries VALUES (?)", zip(read.embedding_entries))
        if read.cards:
            write("INSERT OR IGNORE INTO decks VALUES (?, ?, ?)", read.decks)
            write("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", read.entries)
            write(_INSERT_CARD, read.cards)
            self._changes.keys.update([card[0] for card in read.cards])
            self._changes.cards_changed = True

    def _clear(self, file_id: int) -> None:
        index, rows = self._index, rows_of(file_id)
        index.write("DELETE FROM problems WHERE file = ?", file_id)
        known_by = """SELECT key, question_hash, answer_hash, label FROM cards
            WHERE row BETWEEN ? AND ?"""
        if gone := index.read(known_by, *rows):
            keys, questions, answers, labels = zip(*gone, strict=True)
            self._changes.keys.update(keys)
            self._changes.sides.update(questions, answers, filter(None, labels))
            self._changes.cards_changed = True
            for table in ("cards", "entries", "embedding_entries", "note_schedules"):
                index.write(f"DELETE FROM {table} WHERE rowid BETWEEN ? AND ?", *rows)
            index.write("UPDATE histories SET card = NULL WHERE card BETWEEN ? AND ?", *rows)
