"""What a shape is: one way in which people lay out the records of a deck in a file."""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from flashcards.formats.kinds import MARKDOWN_ENDINGS, NOTE_ENDINGS
from flashcards.formats.markdown.obsidian_settings import NO_SETTINGS, Vault
from flashcards.formats.read_options import Hint, ReadOptions
from flashcards.formats.records.record import Record
from flashcards.formats.shapes.layout import NoteLayout
from flashcards.formats.tables.split import decode
from flashcards.problems import Problem

DECK_NAME = re.compile(
    r"flash.?card|karteikarte|fiszki|(?<![a-z])anki(?![a-z])|^(?:cards|decks)$", re.IGNORECASE
)
_NOTES_NAME = re.compile("note|vault|^docs?$", re.IGNORECASE)
# What a plugin writes into the notes that it sends to Anki.
_SENT_TO_ANKI = re.compile(r"TARGET DECK[:\n]|cards-deck:|<!-- ?\w*I[Dd]: ?\d{13}")


class Evidence(IntEnum):
    """How strongly a layout says that it holds cards."""

    COMMON = 0  # ordinary notes have it too, so its questions must read as questions
    OUTLINE = 1  # titles over text: a deck if they ask, or if many have short answers
    REGULAR = 2  # pairs of things: a deck if they ask, or have short answers
    LABELLED = 3  # it marks its two sides, as a worked example in a note may
    DECLARED = 4  # nothing but a deck is written so


class FoundRecords(NamedTuple):
    records: Sequence[Record]
    evidence: Evidence = Evidence.COMMON
    problems: Sequence[Problem] = ()
    details: str = ""  # choices made in reading the file, for the report
    hints: Sequence[Hint] = ()
    has_header: bool = False
    is_html: bool = False


NO_RECORDS = FoundRecords(())


class DeckFile:
    """A file that several shapes may try, and that is decoded and masked only once."""

    def __init__(
        self, path: str, data: bytes, options: ReadOptions, vault: Vault = NO_SETTINGS
    ) -> None:
        self.path, self.data, self.options, self.vault = path, data, options, vault

    def ends_with(self, endings: tuple[str, ...]) -> bool:
        return self.path.lower().endswith(endings)

    @cached_property
    def text_and_encoding(self) -> tuple[str, str]:
        usual = "utf-8" if self.ends_with(MARKDOWN_ENDINGS) else ""
        return decode(self.path, self.data, self.options.encoding or usual)

    @property
    def text(self) -> str:
        return self.text_and_encoding[0]

    @cached_property
    def layout(self) -> NoteLayout:
        return NoteLayout(self.text)

    @cached_property
    def line_sizes(self) -> list[int]:
        """How much text each line has for cards to explain. A heading may stand between them."""
        return [0 if line.startswith("#") else len(line) for line in self.text.split("\n")]

    @cached_property
    def is_named_as_deck(self) -> bool:
        """By its name, a folder's or its title, as in `cards/verbs.md` or "# Verb flashcards".

        The nearest name that says either decides, so `flashcards/docs/setup.md` is no deck.
        """
        names = self.path.rpartition(".")[0].split("/")
        if self.ends_with(NOTE_ENDINGS):
            if _SENT_TO_ANKI.search(self.text):
                return True
            names += [h.title for h in self.layout.headings[:1] if "card" in h.title.lower()]
        telling = [name for name in names if DECK_NAME.search(name) or _NOTES_NAME.search(name)]
        return bool(telling) and not _NOTES_NAME.search(telling[-1])


class Shape(NamedTuple):
    name: str  # as `--as` and config.toml spell it
    description: str  # ends "This looks like 531 cards, …"
    endings: tuple[str, ...]
    find: Callable[[DeckFile], FoundRecords]
