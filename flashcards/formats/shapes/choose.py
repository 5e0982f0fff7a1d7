"""The shape in which to read a source that the user has named, or why there is none."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from flashcards.formats.kinds import JSON_ENDINGS, MARKDOWN_ENDINGS, NOTE_ENDINGS, YAML_ENDINGS
from flashcards.formats.read_options import AS_NOTES, Hint, ReadOptions, UnclearError
from flashcards.formats.records.entries import MOST_UNCLEAR
from flashcards.formats.shapes.fit import TriedFile
from flashcards.formats.shapes.guess import ShapeGuess, guess_shape, is_about_repository
from flashcards.formats.shapes.reader import SHAPES, shape_named
from flashcards.formats.shapes.shape import Evidence
from flashcards.problems import FlashcardsError
from flashcards.text import counted

_CHOICES_NAMED = 4
_MOST_BROKEN = 0.5  # of what is read; no option would help with a file that has no answers


def choose_shape(name: str, files: Sequence[TriedFile], options: ReadOptions) -> ShapeGuess | None:
    """None if the source is to be read as notes. Raises FlashcardsError if that is unclear."""
    if options.shape == AS_NOTES:
        return None
    if options.shape:
        return _as_told(name, files, options.shape)
    guess = guess_shape(files) or (_alone(files[0]) if len(files) == 1 else None)
    if guess and guess.rival:
        raise _unclear(f"{name} can be cut into cards in more than one way.", files)
    if guess:
        _refuse_lesser_part(name, files, guess)
    if guess or any(each.usual for each in files):
        return guess
    if error := _first_error(files):
        raise error
    if any(each.fits for each in files):
        raise _unclear(f"{name} holds no cards that can be told from ordinary notes.", files)
    if len(files) == 1 and not files[0].file.ends_with(MARKDOWN_ENDINGS + YAML_ENDINGS):
        hint = Hint("If something unusual separates the two, name it", "delimiter")
        hints = [] if files[0].file.ends_with(JSON_ENDINGS) else [hint]
        raise UnclearError(f"{name} has no question with an answer.", *hints)
    return None


def _refuse_lesser_part(name: str, files: Sequence[TriedFile], guess: ShapeGuess) -> None:
    """Raises FlashcardsError if the guess leaves out much of a deck, which would look whole."""
    unread = [each for each in files if each.file.path not in guess.fits and not each.usual]
    unread = [each for each in unread if not is_about_repository(each)]
    kinds = set(map(_folder_and_ending, guess.fits))
    failed = [
        (len(each.file.data), each.error)
        for each in unread
        if each.error and _folder_and_ending(each.file.path) in kinds
        if not each.file.ends_with(MARKDOWN_ENDINGS)
    ]
    read = sum(len(each.file.data) for each in files if each.file.path in guess.fits)
    unclear = [(size, error) for size, error in failed if isinstance(error, UnclearError)]
    for lost, most in ((unclear, MOST_UNCLEAR), (failed, _MOST_BROKEN)):
        if sum(size for size, _ in lost) > most * read:
            raise lost[0][1]
    missed = (
        max((fit.cards for fit in each.fits.values() if fit.is_convincing), default=0)
        for each in unread
    )
    if sum(missed) > guess.cards:
        raise _unclear(f"{name} has cards in more than one shape.", files)


def _folder_and_ending(path: str) -> tuple[PurePath, str]:
    return PurePath(path).parent, PurePath(path).suffix.lower()


def _as_told(name: str, files: Sequence[TriedFile], shape_name: str) -> ShapeGuess:
    shape = shape_named(shape_name)
    fitting = [each for each in files if each.fits]
    if not fitting:
        errors = (each.error for each in files if each.error)
        cause = f"{name} has no cards in the shape {shape.name} ({shape.description})."
        raise next(
            errors, UnclearError(cause, Hint(f"Choose another of {', '.join(SHAPES)}", "as"))
        )
    decks = [each for each in fitting if not is_about_repository(each)] or fitting
    return ShapeGuess(shape, {each.file.path: each.fits[shape.name] for each in decks})


def _alone(tried: TriedFile) -> ShapeGuess | None:
    """A table or a list that is named by itself is meant as a deck, however short it is."""
    fit = tried.fits.get("table") or tried.fits.get("data")
    if not fit or tried.file.ends_with(MARKDOWN_ENDINGS):
        return None
    is_misread = fit.cards <= len(fit.shaped.mapped.problems)  # prose, or wrongly split
    is_misread |= 2 * len({entry.front for entry in fit.entries}) < fit.cards  # `Ann: Hello`
    is_settings = fit.shaped.shape.name == "data" and not fit.is_plausible
    if fit.evidence < Evidence.DECLARED and (is_misread or is_settings):
        return None
    return ShapeGuess(fit.shaped.shape, {tried.file.path: fit})


def _first_error(files: Sequence[TriedFile]) -> FlashcardsError | None:
    """That a note, or a data set among notes, is no clear table is no news, unless it is alone."""
    notes = [each for each in files if each.fits and each.file.ends_with(MARKDOWN_ENDINGS)]
    if len(files) < 2 * sum(not is_about_repository(each) for each in notes):
        return None
    for each in files:
        is_note = each.file.ends_with(NOTE_ENDINGS if each.fits else MARKDOWN_ENDINGS)
        is_note |= is_about_repository(each)
        if each.error and (not is_note or (len(files) == 1 and not each.fits)):
            return each.error
    return None


def _unclear(cause: str, files: Sequence[TriedFile]) -> UnclearError:
    cards: Counter[str] = Counter()
    for each in files:
        cards.update({name: fit.cards for name, fit in each.fits.items()})
    choices = cards.most_common(_CHOICES_NAMED)
    listed = "".join(
        f"\n  {name}: {counted(count, 'card')}, {SHAPES[name].description}"
        for name, count in choices
    )
    return UnclearError(f"{cause} It could be read as:{listed}", Hint("Choose one", "as"))
