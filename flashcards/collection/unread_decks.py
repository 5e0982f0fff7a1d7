"""Decks in a collection that are in a shape it does not read, and studying them where they are."""

import json
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from posixpath import commonpath, dirname
from typing import Any, NamedTuple

import tomlkit

from flashcards.collection.collection import Collection
from flashcards.collection.edit_settings import editing_settings, settings_root
from flashcards.collection.recording import recording
from flashcards.formats.kinds import MARKDOWN_ENDINGS, MAX_FILE_BYTES, NOTE_ENDINGS
from flashcards.formats.read_options import AS_NOTES, ReadOptions, UnclearError
from flashcards.formats.shapes.fit import TriedFile, try_shapes
from flashcards.formats.shapes.guess import ShapeGuess, find_decks, is_about_repository
from flashcards.formats.shapes.shape import DECK_NAME, DeckFile
from flashcards.markup.drawings import DRAWING_ENDING
from flashcards.problems import FlashcardsError, Problem
from flashcards.progress import Progress, silently
from flashcards.storage.files.location import SETTINGS_FILE, is_under
from flashcards.storage.files.scan import stamp_of
from flashcards.storage.index import queries
from flashcards.storage.journal.events import Dismissed
from flashcards.storage.journal.fingerprint import digest
from flashcards.text import counted, natural_order

_LARGEST_UNASKED_BYTES = 32 * 2**20
_MOST_BYTES_A_CARD = 400  # a file with its cards this close together has been read
_LAST_SEARCH = "unread decks"  # remembered, so that only a change costs a search
_TIMES_THE_CARDS = 3


class UnreadDeck(NamedTuple):
    path: str  # of its file or folder, from the top of the collection
    cards: int  # 0 if it only says that it is a deck, and no shape reads it
    description: str  # "a heading each"
    samples: list[tuple[str, str]]
    rules: dict[str, ReadOptions]  # that would have it read, by path; none if its shape is unclear
    dismissals: list[str]  # the names under which the user can say that it is no deck

    @property
    def summary(self) -> str:
        return f"This looks like {counted(self.cards, 'card')}, {self.description}"


def tried_files(
    collection: Collection,
    names: Sequence[str],
    options: ReadOptions,
    progress: Progress,
    rename: Callable[[str], str] = str,
    from_html: Callable[[str], str] | None = None,
) -> list[TriedFile]:
    """Files of the collection, each read in every shape that might suit it."""
    tried = []
    for done, name in enumerate(names):
        progress("Looking for cards", done, len(names))
        vault = collection.store.vault_of(name)._replace(options=ReadOptions())
        file = collection.location.top / name
        with suppress(OSError):  # reported with the collection's other problems
            data = file.read_bytes() if file.stat().st_size <= MAX_FILE_BYTES else b""
            tried.append(try_shapes(DeckFile(rename(name), data, options, vault), from_html))
    return tried


def files_under(collection: Collection, scope: str) -> list[str]:
    names = {*collection.store.scan.notes, *collection.store.scan.data_files}
    return sorted((name for name in names if is_under(name, scope)), key=natural_order)


def unread_decks(collection: Collection, progress: Progress = silently) -> list[UnreadDeck]:
    """The largest first, and without those that the user has dismissed."""
    stamps = _unread_files(collection)
    if not stamps:
        return []
    state = digest(repr((collection.scope, stamps, not collection.count())))
    searched, rows = json.loads(collection.index.get_meta(_LAST_SEARCH) or "[null, []]")
    if searched == state:
        decks = list(map(_remembered, rows))
    else:
        decks = sorted(_search(collection, list(stamps), progress), key=lambda deck: -deck.cards)
        collection.index.commit_meta(_LAST_SEARCH, json.dumps([state, decks]))
    return [d for d in decks if not queries.is_dismissed(collection.index, d.dismissals[0])]


def _remembered(row: list[Any]) -> UnreadDeck:
    """JSON gives tuples back as lists."""
    deck = UnreadDeck(*row)
    return deck._replace(
        samples=[(question, answer) for question, answer in deck.samples],
        rules={path: ReadOptions(*options) for path, options in deck.rules.items()},
    )


def _search(collection: Collection, names: list[str], progress: Progress) -> Iterator[UnreadDeck]:
    files = tried_files(collection, names, ReadOptions(), progress)
    top = "" if collection.location.is_file else f"{collection.scope}/".lstrip("/")
    files = [each for each in files if collection.location.is_file or not is_about_repository(each)]
    decks = list(find_decks(files, top, is_all=not collection.count()))
    for path, guess in decks:
        inside = [each for each in files if each.file.path.startswith(path)]
        place = collection.scope if collection.location.is_file else path.rstrip("/")
        rules = {} if guess.rival else rules_for(guess, inside, ReadOptions())
        description = guess.shape.description
        dismissal = digest("unread deck", place, description)
        yield UnreadDeck(place, guess.cards, description, guess.samples, rules, [dismissal])
    read = {path for _, guess in decks for path in guess.fits}
    rest = [each for each in files if not (each.usual or each.file.path in read)]
    for place in _unclear_places(collection, rest, is_all=not (decks or collection.count())):
        yield UnreadDeck(place, 0, "", [], {}, [digest("unclear deck", place)])


def _unclear_places(collection: Collection, files: list[TriedFile], *, is_all: bool) -> list[str]:
    """Where files that no shape reads seem meant as a deck: by their names, or as unclear tables.

    Notes have data sets and a page about Anki among them, so one sign is enough only if most
    files show it and they are all that there is to study.
    """
    named, unclear = set(), set()
    for each in files:
        with suppress(FlashcardsError):  # text that cannot be decoded is reported as such
            if each.file.is_named_as_deck and each.file.data.strip():
                named.add(each.file.path)
        if isinstance(each.error, UnclearError) and not each.file.ends_with(MARKDOWN_ENDINGS):
            unclear.add(each.file.path)
    is_named = DECK_NAME.search(collection.location.opened.name)
    if is_all and (is_named or 2 * len(named | unclear) > len(files)):
        return [collection.scope]
    return [commonpath(list(named & unclear))] if named & unclear else []


def _unread_files(collection: Collection) -> dict[str, tuple[int, int]]:
    """The stamp and the number of cards of each file that has few cards for its size, or none."""
    counts, stamps = queries.cards_by_file(collection.index), {}
    for name in files_under(collection, collection.scope):
        with suppress(OSError):
            status, cards = (collection.location.top / name).stat(), counts.get(name, 0)
            vault = collection.store.vault_of(name)
            has_shape = vault.options.shape not in ("", AS_NOTES)
            is_read = cards and (has_shape or status.st_size < cards * _MOST_BYTES_A_CARD)
            is_no_deck = name.endswith(DRAWING_ENDING) or vault.why_ignored(name)
            if not (is_read or is_no_deck) and status.st_size <= _LARGEST_UNASKED_BYTES:
                stamps[name] = stamp_of(status), cards
    return stamps


def deck_to_offer(collection: Collection, progress: Progress) -> UnreadDeck | None:
    """The largest unread deck, with any others of its shape, if it dwarfs the cards there are."""
    decks = [deck for deck in unread_decks(collection, progress) if deck.rules]
    alike = [deck for deck in decks if deck.description == decks[0].description]
    cards = sum(deck.cards for deck in alike)
    if cards <= _TIMES_THE_CARDS * collection.count():
        return None
    return alike[0]._replace(
        path=commonpath([deck.path for deck in alike]),
        cards=cards,
        rules={path: rule for deck in alike for path, rule in deck.rules.items()},
        dismissals=[name for deck in alike for name in deck.dismissals],
    )


def dismiss_deck(collection: Collection, deck: UnreadDeck) -> None:
    with recording(collection) as recorder:
        for name in deck.dismissals:
            recorder.add(Dismissed, finding=name)


def as_problem(collection: Collection, deck: UnreadDeck) -> Problem:
    place = collection.location.top / deck.path
    command = shlex.join(["flashcards", "import", "--in-place", str(place), str(collection.folder)])
    path = "." if place == collection.folder else collection.relative(deck.path)
    message = f"this looks like {counted(deck.cards, 'card')}, {deck.description}, and is not read"
    remedy = f"To study it, run: {command}"
    if not deck.cards:
        message = "this seems meant as a deck, but its cards are not clear and it is not read"
        remedy = f"To see why, and any ways to read it, run: {command}"
    return Problem(path, 1, "warning", "unread-deck", message, remedy)


def rules_for(
    guess: ShapeGuess, files: Sequence[TriedFile], options: ReadOptions
) -> dict[str, ReadOptions]:
    """One rule for the folder that holds the deck, and one for each exception inside it."""
    main = [path for path, fit in guess.fits.items() if fit.shaped.shape is guess.shape]
    is_one_file = len(main) == 1 and (len(files) == 1 or guess.cards > 1)
    folder = main[0] if is_one_file else commonpath(list(map(dirname, main)))
    rules = {folder: options._replace(shape=guess.shape.name)}
    used = {str(parent) for path in guess.fits for parent in PurePosixPath(path).parents}
    for each in files:
        path, fit = each.file.path, guess.fits.get(each.file.path)
        has_error = each.error and not each.file.ends_with(NOTE_ENDINGS)
        if fit and fit.shaped.shape is not guess.shape:
            rules[path] = options._replace(shape=fit.shaped.shape.name)
        elif not fit and is_under(path, folder) and (guess.shape.name in each.fits or has_error):
            places = [*map(str, reversed(PurePosixPath(path).parents)), path]
            rules[next(place for place in places if place not in used)] = ReadOptions(AS_NOTES)
    return rules


def study_in_place(
    collection: Collection,
    rules: Mapping[str, ReadOptions],
    scope: str | None = None,
    *,
    dry_run: bool = False,
) -> str:
    """Keep rules in the settings that are in force, in place of any under the path `scope`.

    Returns the name of the settings' file in the collection.
    """
    root = settings_root(collection, f"{commonpath(list(rules))}/")
    with editing_settings(collection, root, dry_run=dry_run) as document:
        shapes = document.setdefault("shapes", tomlkit.table(is_super_table=True))
        for key in list(shapes):
            if scope is not None and is_under(root + key.removeprefix("."), scope):
                del shapes[key]
        for path, options in rules.items():
            shapes[f"{path}/".removeprefix(root).strip("/") or "."] = dict(_settings_of(options))
    return root + SETTINGS_FILE


def _settings_of(options: ReadOptions) -> Iterator[tuple[str, object]]:
    for name, value in options._asdict().items():
        if value != ReadOptions._field_defaults[name]:
            yield "as" if name == "shape" else name, value
