"""What the index says of notes: their names, their decks and their problems.

A `scope` is the name of a file or a folder, or empty for the whole collection.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flashcards.problems import Problem
from flashcards.storage.index import Index
from flashcards.storage.schema import IN_FILE
from flashcards.storage.search import files_under


class NoteVersion(NamedTuple):
    file_id: int
    name: str
    digest: str


def paths(index: Index) -> list[str]:
    return index.column("SELECT path FROM files")


def paths_without_cards(index: Index) -> list[str]:
    return index.column(
        f"SELECT path FROM files WHERE NOT EXISTS (SELECT 1 FROM cards WHERE {IN_FILE})"
    )


def decks_ever_seen(index: Index) -> list[str]:
    """Quick, since no card is looked at; so some of these may now be empty."""
    return [deck for names in index.column("SELECT names FROM decks") for deck in names.split("\n")]


def mentions_images(index: Index) -> bool:
    return bool(index.value("SELECT 1 FROM files WHERE has_images LIMIT 1"))


def error_count(index: Index, scope: str) -> int:
    within = files_under(scope)
    select = f"""SELECT count(*) FROM problems JOIN files ON files.id = file
        WHERE severity = 'error' AND {within.sql}"""
    return int(index.value(select, *within.parameters))


def problems(index: Index, scope: str) -> list[tuple[Problem, str]]:
    """Those that were not dismissed, each with the name under which it can be, if it can."""
    within = files_under(scope)
    found = index.read(
        f"""SELECT problems.path, line, severity, kind, message, remedy, finding
        FROM problems JOIN files ON files.id = file
        WHERE {within.sql} AND finding NOT IN (SELECT finding FROM dismissals)""",
        *within.parameters,
    )
    return [(Problem(*fields), dismissal) for *fields, dismissal in found]


def unaudited(index: Index, scope: str) -> list[NoteVersion]:
    """The notes whose formulas have not been checked since they last changed."""
    within = files_under(scope)
    select = f"SELECT id, path, digest FROM files WHERE NOT audited AND {within.sql}"
    return list(map(NoteVersion._make, index.read(select, *within.parameters)))


def save_audits(index: Index, audits: Mapping[NoteVersion, Sequence[tuple[Problem, str]]]) -> None:
    """A note that has changed in the meantime stays unaudited."""
    is_as_audited = "SELECT 1 FROM files WHERE id = ? AND digest = ? AND NOT audited"

    def save() -> None:
        with index.transaction():
            for note, found in audits.items():
                if index.value(is_as_audited, note.file_id, note.digest):
                    rows = [(note.file_id, *problem, dismissal) for problem, dismissal in found]
                    index.write_many("INSERT INTO problems VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)
                    index.write("UPDATE files SET audited = 1 WHERE id = ?", note.file_id)

    if audits:
        index.attempt(save)
