"""An .apkg or .colpkg, of any generation, as cards."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from flashcards.cards import Card
from flashcards.interchange.anki.archive import Archive, damaged
from flashcards.interchange.anki.catalogue import read_catalogue
from flashcards.interchange.anki.deck_options import read_fsrs_options
from flashcards.interchange.anki.notes import NoteReader, NoteRow
from flashcards.interchange.anki.reviews import CARD_ROWS, NEW, CardRow, DayOf, Histories
from flashcards.interchange.html.to_markdown import MediaLink
from flashcards.interchange.model import SourceDeck, tracked
from flashcards.progress import Progress
from flashcards.text import counted

_LONGEST_NOTE_BYTES = 50 * 2**20
_NOTE_ROWS = """
    SELECT id, CAST(guid AS TEXT), mid, CAST(tags AS TEXT), CAST(flds AS TEXT), CAST(data AS TEXT)
    FROM notes
"""
# What a database of the wrong shape, or with the wrong things in its columns, leads to.
_MALFORMED = (sqlite3.Error, ValueError, KeyError, TypeError, AttributeError, OverflowError)


def read_package(
    file: Path,
    archive: Archive,
    media_link: MediaLink,
    day_of: DayOf,
    present: Iterable[Card],
    progress: Progress,
) -> SourceDeck:
    """`present` are the cards of the collection that takes the package in."""
    labelled = {card.entry.label: card for card in present if card.sibling == 0}
    progress("Unpacking", 0, 1)
    # After an error a cursor may still hold the file, which Windows then refuses to delete.
    with TemporaryDirectory(prefix="flashcards-", ignore_cleanup_errors=True) as folder:
        path = Path(folder, "collection")
        archive.unpack_database(path)
        try:
            with closing(_open(path)) as database:
                catalogue = read_catalogue(database)
                progress("Reading the review log", 0, 1)
                histories = Histories(database, catalogue, day_of)
                notes = NoteReader(catalogue, histories, media_link, archive.stylesheet, labelled)
                source = _read(database, notes, progress)
                return source._replace(fsrs_options=read_fsrs_options(database))
        except _MALFORMED as error:
            raise damaged(file, f"its collection is damaged ({error})") from error


def _open(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True, check_same_thread=False)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_NOTE_BYTES)
    database.create_collation("unicase", _compare_caseless)
    return database


def _compare_caseless(left: str, right: str) -> int:
    return (left.casefold() > right.casefold()) - (left.casefold() < right.casefold())


def _read(database: sqlite3.Connection, reader: NoteReader, progress: Progress) -> SourceDeck:
    cards = defaultdict(list)
    for card in map(CardRow._make, database.execute(CARD_ROWS)):
        cards[card.note_id].append(card)
    placed = []
    notes = map(NoteRow._make, database.execute(_NOTE_ROWS))
    for note in tracked(notes, len(cards), "Reading cards", progress):
        if siblings := sorted(cards.pop(note.id, ())):
            # New cards are studied in file order, so that must be the order of Anki's queue.
            position = min((card.due for card in siblings if card.type == NEW), default=-1)
            placed.append((position, note.id, reader.entries(note, siblings)))
    placed.sort(key=lambda note: note[:2])
    losses = reader.losses()
    if orphans := sum(map(len, cards.values())):
        losses.append(f"{counted(orphans, 'card')} left out: the package lacks the note.")
    (manual,) = database.execute("SELECT count() FROM revlog WHERE ease = 0").fetchone()
    if manual:
        losses.append(
            f"{counted(manual, 'manual change')} of date left out of the review log; "
            "the dates themselves are kept."
        )
    return SourceDeck([item for *_, items in placed for item in items], "Anki package", losses)
