"""One file, as read in each shape that might suit it."""

from collections.abc import Callable
from typing import NamedTuple

from flashcards.cards import Entry
from flashcards.formats.kinds import DECK_ENDINGS, MARKDOWN_ENDINGS
from flashcards.formats.markdown.note import why_ignored
from flashcards.formats.reader import read_deck
from flashcards.formats.records.content import SAMPLE_SIZE
from flashcards.formats.shapes.likeness import CONVINCING, PLAUSIBLE, likeness, share_asking
from flashcards.formats.shapes.reader import (
    SHAPES,
    ShapedFile,
    read_shaped,
    reads_as_usual,
    text_size,
)
from flashcards.formats.shapes.shape import DeckFile, Evidence, Shape
from flashcards.problems import FlashcardsError


class ShapeFit(NamedTuple):
    shaped: ShapedFile
    likeness: float
    asking: float  # the share of its questions that read as questions

    @property
    def entries(self) -> list[Entry]:
        return self.shaped.mapped.entries

    @property
    def cards(self) -> int:
        return len(self.entries)

    @property
    def evidence(self) -> Evidence:
        return self.shaped.found.evidence

    @property
    def is_plausible(self) -> bool:
        return self.likeness >= PLAUSIBLE

    @property
    def is_convincing(self) -> bool:
        return self.likeness >= CONVINCING

    @property
    def is_marked(self) -> bool:
        """Whether the file is a deck that marks its two sides."""
        return self.evidence >= Evidence.LABELLED and self.is_convincing


class TriedFile(NamedTuple):
    file: DeckFile
    usual: list[Entry]  # the cards that it has with no shape
    fits: dict[str, ShapeFit]  # by shape; each has cards
    error: FlashcardsError | None = None  # why a shape that would have suited it could not read it

    @property
    def best_fit(self) -> ShapeFit | None:
        return max(self.fits.values(), key=lambda fit: fit.likeness, default=None)


def try_shapes(file: DeckFile, from_html: Callable[[str], str] | None = None) -> TriedFile:
    """The file as read in every shape that suits its ending, or in the one that was asked for."""
    usual = (
        read_deck(file.path, file.data, file.vault).entries if file.ends_with(DECK_ENDINGS) else []
    )
    is_binary = file.ends_with(MARKDOWN_ENDINGS) and b"\0" in file.data
    if is_binary or why_ignored(file.path, file.vault):
        return TriedFile(file, usual, {})
    fits, first_error = {}, None
    is_plain_deck = len(usual) > SAMPLE_SIZE and 4 * text_size(usual) > len(file.data)
    for name, shape in SHAPES.items():
        if file.options.shape in ("", name) and file.ends_with(shape.endings) and not is_plain_deck:
            try:
                fit = _fit(file, shape, from_html, has_cards=bool(usual))
            except FlashcardsError as error:
                first_error = first_error or error
                continue
            if fit.entries and (file.options.shape or not reads_as_usual(usual, fit.entries)):
                fits[name] = fit
    return TriedFile(file, usual, fits, first_error)


def _fit(
    file: DeckFile, shape: Shape, from_html: Callable[[str], str] | None, *, has_cards: bool
) -> ShapeFit:
    shaped = read_shaped(file, shape, from_html)
    entries = shaped.mapped.entries
    if not entries:
        errors = [problem for problem in shaped.mapped.problems if problem.severity == "error"]
        if errors and shaped.found.evidence is Evidence.DECLARED:
            raise FlashcardsError(f"{errors[0].path}:{errors[0].line}: {errors[0].message}.")
        return ShapeFit(shaped, 0, 0)
    asking = share_asking(file, entries)
    return ShapeFit(shaped, likeness(file, shaped, asking, has_cards=has_cards), asking)
