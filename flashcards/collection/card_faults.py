"""Cards that are read but will not study well: twins, missing media or embeds, and broken LaTeX."""

import json
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from flashcards.collection.collection import Collection
from flashcards.formulas.latex.faults import fault_in, outline_of
from flashcards.markup.maths import find_maths
from flashcards.markup.media import find_media, is_address
from flashcards.markup.signs import may_embed
from flashcards.markup.spans import without_comments
from flashcards.problems import Problem
from flashcards.progress import Progress
from flashcards.storage.index import queries, queues, search
from flashcards.storage.index.parallel import in_shares, sharing_work

_Fault = tuple[str, str, str]  # its kind, its message and its remedy
_SOUND = "sound formulas"
_WORTH_SHARING_FORMULAS = 2_000


class _Formula(NamedTuple):
    path: str
    line: int
    tex: str
    outline: str


def card_faults(collection: Collection, progress: Progress) -> list[Problem]:
    """Each fault once in a note, however many of its cards have it."""
    rows = queues.rows(collection.index, collection.where() & search.MAY_HOLD_MATHS_OR_MEDIA)
    problems: list[Problem] = []
    formulas: list[_Formula] = []
    outline = cache(outline_of)
    for done, card in enumerate(collection.cards_at(rows)):
        progress("Checking cards", done, len(rows))
        note, place = collection.folder / card.path, (card.path, card.entry.line)
        for side in (card.entry.front, card.entry.back):
            for fault in (
                *_missing_media(collection, note, side),
                *_missing_embeds(collection, note, side),
            ):
                problems.append(Problem(*place, "warning", *fault))
            for maths in find_maths(without_comments(side)):
                formulas.append(_Formula(*place, maths.tex, outline(maths.tex)))
    found: dict[tuple[str, str], Problem] = {}
    for problem in (*problems, *_bad_latex(collection, formulas, progress)):
        found.setdefault((problem.path, problem.message), problem)
    return [*_duplicates(collection), *found.values()]


def _duplicates(collection: Collection) -> Iterator[Problem]:
    rows = queries.with_twins(collection.index, collection.where())
    places: dict[tuple[object, ...], tuple[str, int]] = {}
    for card in collection.cards_at(rows):
        entry = card.entry
        path, line = places.setdefault(
            (entry.front, entry.back, entry.clozes), (card.path, entry.line)
        )
        if (path, line) != (card.path, entry.line):
            message = f"this card is also at {path}:{line}, so it is asked twice"
            yield Problem(card.path, entry.line, "warning", "duplicate", message, "Delete one.")


def _missing_media(collection: Collection, note: Path, side: str) -> Iterator[_Fault]:
    for name in find_media(side):
        if not is_address(name) and not collection.linked_files.media(name, note):
            remedy = "Put the file beside the note, or correct the link."
            yield "missing-media", f"there is no {name} in this collection", remedy


def _missing_embeds(collection: Collection, note: Path, side: str) -> Iterator[_Fault]:
    for link in collection.embeds.broken(side, note) if may_embed(side) else ():
        remedy = "Correct the link: its note, heading or block may have been renamed or deleted."
        yield "missing-embed", f"{link} names nothing in this collection", remedy


def _bad_latex(
    collection: Collection, formulas: list[_Formula], progress: Progress
) -> Iterator[Problem]:
    sound = _sound_outlines(collection, formulas, progress)
    for path, line, tex, outline in formulas:
        if outline not in sound and (fault := fault_in(tex, collection.macros)):
            message = f"a formula cannot be drawn in full: {fault.what}"
            yield Problem(path, line, "warning", "broken-latex", message, fault.remedy)


def _sound_outlines(
    collection: Collection, formulas: list[_Formula], progress: Progress
) -> set[str]:
    """One formula of each outline is parsed, and the index remembers the result."""
    macros = dict(collection.macros)
    tried_with, outlines = json.loads(collection.index.get_meta(_SOUND) or '["", []]')
    known = set(outlines if tried_with == repr(macros) else ())
    untried = {each.outline: each.tex for each in formulas if each.outline not in known}
    sound = known.intersection(each.outline for each in formulas)
    with sharing_work(is_large=len(untried) > _WORTH_SHARING_FORMULAS) as shared_map:
        faults = in_shares(shared_map, partial(fault_in, macros=macros), list(untried.values()))
        for done, (outline, fault) in enumerate(zip(untried, faults, strict=True)):
            progress("Checking cards' formulas", done, len(untried))
            if not fault:
                sound.add(outline)
    if sound - known:
        collection.index.commit_meta(_SOUND, json.dumps([repr(macros), list(sound)]))
    return sound
