"""Cards into a file, in the format that its ending names."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from flashcards.cards import Card, Review
from flashcards.formats.kinds import MARKDOWN_ENDINGS, YAML_ENDINGS
from flashcards.formats.writer import write_markdown, write_yaml
from flashcards.interchange.media import MediaBeside, MediaFinder, OutgoingMedia
from flashcards.interchange.merge import by_entry
from flashcards.interchange.model import EntryWithHistory, SourceHistory
from flashcards.interchange.rewording import relinked, reworded, visible_entry
from flashcards.interchange.tables import writer as tables
from flashcards.progress import Progress
from flashcards.storage.files.atomic import replacing
from flashcards.text import counted

PACKAGE_ENDING = ".apkg"
TABLE_DELIMITERS = {".csv": ",", ".tsv": "\t"}
ENDINGS = (PACKAGE_ENDING, *TABLE_DELIMITERS, *MARKDOWN_ENDINGS, *YAML_ENDINGS)


class Exported(NamedTuple):
    cards: int
    reviews: int
    media: int = 0
    losses: Sequence[str] = ()


class Exporter:
    """`cards` are in file order, with paths relative to the top of the finder's collection."""

    def __init__(
        self,
        cards: Sequence[Card],
        reviews_of: Callable[[Card], Sequence[Review]],
        finder: MediaFinder,
        progress: Progress,
    ) -> None:
        self._cards = cards
        self._entries = by_entry(cards)
        self._reviews_of = reviews_of
        self._finder = finder
        self._progress = progress

    def write_table(self, file: Path) -> Exported:
        items = map(self._exported, self._entries)
        self._write(file, tables.write_cards(items, TABLE_DELIMITERS[file.suffix.lower()]))
        return Exported(len(self._cards), 0)

    def write_deck(self, file: Path, *, force: bool) -> Exported:
        media = MediaBeside(self._finder, file.parent, force=force)
        entries = []
        for cards in self._entries:
            relink = partial(relinked, new_link=partial(media.link, cards[0].path))
            entries.append(reworded(self._exported(cards).entry, relink))
        write = write_yaml if file.suffix.lower() in YAML_ENDINGS else write_markdown
        data = write(entries).encode()
        copied = media.copy()  # first, so that no deck is left without its pictures
        self._write(file, data)
        return Exported(len(self._cards), 0, copied, self._finder.losses())

    def write_review_log(self, file: Path) -> Exported:
        items = [self._exported(cards, with_reviews=True) for cards in self._entries]
        self._write(file, tables.write_reviews(items))
        return Exported(len(self._cards), self._review_count())

    def write_package(
        self, file: Path, now: datetime, is_from_anki: Callable[[Card], bool]
    ) -> Exported:
        from flashcards.interchange.anki.outgoing import as_notes, with_repeated_guids
        from flashcards.interchange.anki.writer import write_package

        media = OutgoingMedia(self._finder)
        entries = with_repeated_guids(self._entries)
        notes = as_notes(entries, is_from_anki, partial(self._exported, with_reviews=True))
        write_package(
            notes,
            len(self._cards),
            media,
            lambda: self._replacing(file, *media.files.values()),
            now,
            self._progress,
        )
        losses = self._finder.losses()
        if returning := sum(len(cards) for cards in entries if is_from_anki(cards[0])):
            losses.append(
                f"{counted(returning, 'card')} came from Anki. A collection that still has them "
                "gains no copies, but keeps its own progress on them and ignores yours. To carry "
                "yours over, import the file into a new profile, or first delete those notes in "
                'Anki, which gives up their note types. Leave "Merge note types" unticked: it '
                "would add cards to those notes and change their templates."
            )
        return Exported(len(self._cards), self._review_count(), len(media.files), losses)

    def _write(self, file: Path, data: bytes) -> None:
        with self._replacing(file) as stream:
            stream.write(data)

    def _replacing(self, file: Path, *packed: Path) -> AbstractContextManager[BinaryIO]:
        """What is made of several files is as private as the most private of them."""
        notes = (self._finder.top / path for path in {card.path for card in self._cards})
        most_private = min((*notes, *packed), key=lambda source: source.stat().st_mode & 0o077)
        return replacing(file, like=most_private)

    def _review_count(self) -> int:
        return sum(card.reviews for card in self._cards)

    def _exported(self, cards: Sequence[Card], *, with_reviews: bool = False) -> EntryWithHistory:
        """An entry without its comments, and with only those of its cards that were chosen."""
        entry = visible_entry(cards[0].shown)
        if len(cards) < entry.card_count and entry.clozes:
            entry = entry._replace(clozes=tuple(entry.clozes[card.sibling] for card in cards))
        elif len(cards) < entry.card_count:
            front, back = entry.sides(cards[0].sibling)
            entry = entry._replace(front=front, back=back, both_ways=False)
        histories = (
            SourceHistory(
                c.schedule, c.suspended, self._reviews_of(c) if with_reviews else (), c.id
            )
            for c in cards
        )
        return EntryWithHistory(entry, tuple(histories))
