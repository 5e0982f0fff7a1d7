"""Which shape a file or folder has: the one in which the most of its text is like a deck."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from flashcards.cards import Entry
from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.content import NEARLY_ALL, sample_of
from flashcards.formats.shapes.fit import ShapeFit, TriedFile
from flashcards.formats.shapes.likeness import PLAUSIBLE
from flashcards.formats.shapes.reader import SHAPES
from flashcards.formats.shapes.shape import Evidence, Shape

# Files that describe a repository or build its code. One counts only if it is itself a deck.
_ABOUT = re.compile(
    r"(?:^|/)(?:(?:readme|licen[cs]e|changelog|contributing|code_of_conduct)\b[^/]*"
    r"|(?:claude|agents|todo|requirements(?:-dev|-test)?)\.[^/]*"
    r"|(?:[\w.-]*[.-])?(?:package|lock|[tj]?s?config|schema|manifests?)"
    r"(?:\.\w+)?\.(?:json|ya?ml))$",
    re.IGNORECASE,
)
_FEWEST_IN_README = 20
_MOST_AS_EXAMPLES = 4  # cards that a README shows to explain its deck
_MOST_FOR_OTHER_FILES = 2_000  # a lock file or a data set is not text that a deck must explain
_CLEARLY_MORE = 1.15
_FAVOUR_FOR_SEVERAL = 1.2  # cards in a file, over one that takes the rest as its answer
_FAVOUR_FOR_MAIN_SHAPE = 1.5
_FEWEST_DISTINCT = 0.2
_LIKE_THE_REST = 0.15  # the likeness that is enough in a deck's main shape
_FEWEST_AMONG_NOTES = 8  # cards; a note may well have a few questions


class ShapeGuess(NamedTuple):
    shape: Shape
    fits: dict[str, ShapeFit]  # by path, for each file that is read; a few may be of other shapes
    rival: Shape | None = None  # explains as much, with other cards

    @property
    def cards(self) -> int:
        return sum(fit.cards for fit in self.fits.values())

    @property
    def entries(self) -> list[Entry]:
        return [entry for fit in self.fits.values() for entry in fit.entries]

    @property
    def samples(self) -> list[tuple[str, str]]:
        """The sides of three cards, from the start, the middle and near the end."""
        entries = self.entries
        return [entry.sides(0) for entry in entries[:: max(1, len(entries) // 3)][:3]]


def guess_shape(files: Sequence[TriedFile]) -> ShapeGuess | None:
    """None if the files are ordinary notes, or the cards that they have already are the deck.

    Unless most of the text could be cards, only a file that declares itself a deck is one.
    """
    readmes = [each for each in files if is_about_repository(each)]
    files = [each for each in files if not is_about_repository(each)] or files
    # Notes that follow one template look like cards one by one, but all have the same titles.
    templates = {name for name in SHAPES if _distinct_share(files, name) < _FEWEST_DISTINCT}
    files = [each._replace(fits=_without_shapes(each.fits, templates)) for each in files]
    if not _is_mostly_cards(files):
        files = [each._replace(fits=_declared(each.fits)) for each in files]
    scores = {name: _score(files, name) for name in SHAPES}
    top = max(scores.values())
    if not top:
        return None
    # Of shapes that do about as well, the earliest says most about the layout.
    best, *others = (name for name in SHAPES if _CLEARLY_MORE * scores[name] > top)
    fits = _without_copies(_chosen_fits(files, best), best)
    for each in readmes:  # a deck may have one for each topic
        if (fit := each.fits.get(best)) and fit.is_convincing and fit.cards > _MOST_AS_EXAMPLES:
            fits.setdefault(each.file.path, fit)
    is_marked = any(each.fits[best].is_marked for each in files if best in each.fits)
    rivals = (name for name in others if not is_marked and _disagree(files, best, name))
    rival = next(map(SHAPES.__getitem__, rivals), None)
    return ShapeGuess(SHAPES[best], fits, rival) if fits else None


def find_decks(
    files: Sequence[TriedFile], folder: str, *, is_all: bool = False
) -> Iterator[tuple[str, ShapeGuess]]:
    """The largest folders, or else the single files, that hold a deck in some shape.

    A small or plain deck is enough if the folder `is_all` that there is to study.
    """
    guess = guess_shape(files)
    if guess and (is_all or _stands_out(guess, files)):
        yield folder, guess
        files = [each for each in files if each.file.path not in guess.fits]
    subfolders = defaultdict(list)
    for each in files:
        name, slash, _ = each.file.path.removeprefix(folder).partition("/")
        if slash:
            subfolders[f"{folder}{name}/"].append(each)
        elif any(fit.is_convincing for fit in each.fits.values()):
            alone = guess_shape([each])
            if alone and _stands_out(alone, [each]):
                yield each.file.path, alone
    for subfolder, inside in subfolders.items():
        yield from find_decks(inside, subfolder)


def is_about_repository(tried: TriedFile) -> bool:
    return bool(_ABOUT.search(tried.file.path)) and not any(
        fit.cards >= _FEWEST_IN_README and (fit.asking >= 0.5 or fit.is_marked)
        for fit in tried.fits.values()
    )


def _stands_out(guess: ShapeGuess, files: Sequence[TriedFile]) -> bool:
    """Whether a part of a collection is a deck, though the rest is not."""
    # "Question:" may open a worked example, but a line with only a `?` is written for cards.
    marked = (each for each in files if "separators" in each.fits or b"\n?\n" in each.file.data)
    for_plugin = (guess.fits.get(each.file.path) for each in marked)
    if _declared(guess.fits) or any(fit and fit.is_marked for fit in for_plugin):
        return True
    return sum(fit.cards for fit in guess.fits.values() if fit.is_convincing) >= _FEWEST_AMONG_NOTES


def _is_mostly_cards(files: Sequence[TriedFile]) -> bool:
    """Whether over half of the text is like a deck, whose cards dwarf the files' usual ones.

    A few `||` in a large deck are code. More show notes that have cards of their own.
    """
    like, whole, surplus = 0.0, 0, 0
    for each in files:
        size, best = len(each.file.data), each.best_fit
        if best and best.is_plausible:
            like += size * min(1, best.likeness)
            surplus += best.cards - 5 * (0 if best.is_marked else len(each.usual))
        elif not (each.usual or each.file.ends_with(NOTE_ENDINGS)):
            size = min(size, _MOST_FOR_OTHER_FILES)
        whole += size
    return surplus > 0 and like > PLAUSIBLE * whole


def _declared(fits: dict[str, ShapeFit]) -> dict[str, ShapeFit]:
    return {name: fit for name, fit in fits.items() if fit.evidence is Evidence.DECLARED}


def _without_shapes(fits: dict[str, ShapeFit], names: set[str]) -> dict[str, ShapeFit]:
    return {name: fit for name, fit in fits.items() if name not in names or fit.is_marked}


def _distinct_share(files: Sequence[TriedFile], name: str) -> float:
    """The share of a shape's questions that no other card asks."""
    fits = (fit for each in files if (fit := each.fits.get(name)) and fit.is_plausible)
    questions = [entry.front for fit in fits for entry in sample_of(fit.entries)]
    return len(set(questions)) / len(questions) if questions else 1


def _score(files: Sequence[TriedFile], name: str) -> float:
    """How much text is like a deck in a shape."""
    fitting = [each for each in files if name in each.fits and each.fits[name].is_plausible]
    size = sum(len(each.file.data) * _merit(each.fits[name]) for each in fitting)
    return size * _distinct_share(fitting, name)


def _merit(fit: ShapeFit) -> float:
    is_several = fit.asking * fit.cards >= 2 or fit.cards >= _FEWEST_AMONG_NOTES
    return fit.likeness * (_FAVOUR_FOR_SEVERAL if is_several else 1)


def _disagree(files: Sequence[TriedFile], one: str, other: str) -> bool:
    """Whether two shapes cut mostly different questions from the same files."""
    shared = [each.fits for each in files if one in each.fits and other in each.fits]
    ours, theirs = (
        {entry.front.partition("\n")[0] for fits in shared for entry in fits[name].entries}
        for name in (one, other)
    )
    return 2 * len(ours & theirs) < min(len(ours), len(theirs))


def _chosen_fits(files: Sequence[TriedFile], name: str) -> dict[str, ShapeFit]:
    """Each file in the main shape if it is like the rest, unless another explains it much better.

    A file that declares its shape has that one.
    """
    main = [f for each in files if (f := each.fits.get(name)) and f.is_plausible]
    is_quiz = 2 * sum(fit.asking * fit.cards for fit in main) >= sum(fit.cards for fit in main)
    marked = sum(fit.cards for fit in main if fit.evidence >= Evidence.LABELLED)
    are_marked = marked > max(2 * len(main), NEARLY_ALL * sum(fit.cards for fit in main))
    chosen = {}
    for each in files:
        merits = {}
        for shape, fit in (_declared(each.fits) or each.fits).items():
            # Beside files that mark card after card, an essay called "Why I read" is none.
            is_slight = fit.cards == 1 or not fit.is_convincing
            if are_marked and is_slight and fit.evidence <= Evidence.OUTLINE:
                continue
            # Beside files of questions, one whose many titles seldom ask is an ordinary note.
            could_be_note = is_quiz and shape == "headings" and fit.cards > 1
            if shape == name and fit.likeness >= (PLAUSIBLE if could_be_note else _LIKE_THE_REST):
                merits[shape] = _merit(fit) * _FAVOUR_FOR_MAIN_SHAPE
            elif fit.is_convincing:
                merits[shape] = _merit(fit)
        if merits:
            chosen[each.file.path] = each.fits[max(merits, key=merits.__getitem__)]
    return chosen


def _without_copies(fits: dict[str, ShapeFit], name: str) -> dict[str, ShapeFit]:
    """A repository often has its deck twice: as it is written, and as a table built from that."""
    others = {path: fit for path, fit in fits.items() if fit.shaped.shape.name != name}
    main = (fit for path, fit in fits.items() if others and path not in others)
    asked = {entry.front for fit in main for entry in fit.entries}
    copies = {
        path
        for path, fit in others.items()
        if 2 * sum(entry.front in asked for entry in fit.entries) > fit.cards
    }
    return {path: fit for path, fit in fits.items() if path not in copies}
