"""Bringing a card's history along when it moves here from another collection on this machine."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from flashcards.cards import Card
from flashcards.places import state_folder
from flashcards.problems import FlashcardsError
from flashcards.storage.identity import card_reading, digest
from flashcards.storage.index import AMONG, listed
from flashcards.storage.location import Location, home, stand_in_for
from flashcards.storage.rows import load_cards, row_of
from flashcards.storage.schema import POSITION_BITS
from flashcards.storage.store import Store
from flashcards.storage.survey import journal_stamps

_MOST_COPIES = 32  # that are looked at, of cards that differ at most in case or punctuation


def register(store: Store) -> None:
    """List a collection that has a journal, so that others can look for their cards' pasts."""
    name = str(store.location.top)
    if name not in _registered() and store.index.value("SELECT 1 FROM journals"):
        with suppress(OSError):
            state_folder().mkdir(parents=True, exist_ok=True)
            with _registry().open("a", encoding="ascii") as file:
                file.write(f"{json.dumps(name)}\n")


def adopt_arrivals(store: Store, *, cards_changed: bool) -> None:
    """Copy the events of each card that is here, unchanged, and is no longer where it was."""
    others = _other_collections(store.location)
    evidence = repr(others)
    index = store.index
    if not others or not (cards_changed or index.remembered("arrivals checked") != evidence):
        return
    is_final = True
    for name in others:
        with suppress(FlashcardsError):  # another collection's trouble is not this one's
            is_final &= _adopt_from(Path(name), store)

    def remember() -> None:
        with index.transaction():
            index.remember("arrivals checked", evidence if is_final else "")

    index.attempt(remember)


def _adopt_from(top: Path, store: Store) -> bool:
    """False if some card is in both places, and so may yet leave the other."""
    other = Store(Location(top, top, is_shallow=top == home()))
    is_final, lines_by_root = True, dict[str, bytes]()
    with closing(other.index):
        other.sync()
        for history_id, file_there, card in _pasts_of_cards_here(other, store):
            # A nested repository or a link puts one file in two collections.
            file_here = os.path.realpath(store.location.top / card.path)
            if file_there and os.path.realpath(top / file_there) != file_here:
                is_final &= card.reviews > 0
            elif missing := _missing_lines(other, store, history_id, card):
                root = store.survey.root_of(card.path)
                lines_by_root[root] = lines_by_root.get(root, b"") + missing
    if lines_by_root:
        store.append(lines_by_root)
    return is_final


def _pasts_of_cards_here(other: Store, store: Store) -> Iterator[tuple[str, str | None, Card]]:
    """Each history there whose card reads exactly as one here, and the file that holds it there."""
    pasts = other.index.read(
        f"""SELECT question_hash, answer_hash, histories.id, path
        FROM histories LEFT JOIN files ON files.id = card >> {POSITION_BITS}
        WHERE changed_at IS NOT NULL"""
    )
    here = defaultdict(list)
    for question, answer, row in store.index.read(
        f"SELECT question_hash, answer_hash, row FROM cards WHERE question_hash {AMONG}",
        listed({past[0] for past in pasts}),
    ):
        here[question, answer].append(row)
    for question, answer, history_id, file_there in pasts:
        if rows := here.get((question, answer)):
            from flashcards.storage.matching import remembered

            [past] = remembered(other.index, [history_id])
            for _, card in load_cards(store.index, rows[:_MOST_COPIES]):
                if card_reading(card) == past.latest.reading:
                    yield history_id, file_there, card
                    break


def _missing_lines(other: Store, store: Store, history_id: str, card: Card) -> bytes:
    lines = _lines(other, history_id)
    if _lines(store, history_id) and row_of(store.index, history_id) != row_of(
        store.index, card.id
    ):
        # Another card here has the same YAML id, so this history takes a new name.
        name = digest(history_id, card_reading(card))
        old, new = (f'"card":"{each}"'.encode() for each in (history_id, name))
        lines, history_id = {line.replace(old, new) for line in lines}, name
    return b"".join(sorted(lines - _lines(store, history_id)))


def _lines(store: Store, history_id: str) -> set[bytes]:
    lines = store.index.value("SELECT lines FROM events WHERE history = ?", history_id)
    return {line + b"\n" for line in lines.split(b"\n")} if lines else set()


def _other_collections(location: Location) -> dict[str, list[int]]:
    """Each with the stamps of its journal."""
    others = {}
    for name in _registered():
        top = Path(name)
        if top == location.top or (top.is_relative_to(location.top) and not location.is_shallow):
            continue
        with suppress(FlashcardsError):
            if stamps := journal_stamps(top) | journal_stamps(stand_in_for(top)):
                others[name] = sorted(stamps.values())
    return others


def _registered() -> list[str]:
    names = []
    with suppress(OSError):
        for line in _registry().read_bytes().splitlines():
            with suppress(ValueError):
                names.append(str(json.loads(line)))
    return names


def _registry() -> Path:
    return state_folder() / "collections.jsonl"
