"""Bringing a card's history along when it moves here from another collection on this machine."""

import json
from contextlib import closing, suppress
from pathlib import Path

from flashcards.places import state_folder
from flashcards.problems import FlashcardsError
from flashcards.storage.index import AMONG, listed
from flashcards.storage.location import Location, home, stand_in_for
from flashcards.storage.schema import POSITION_BITS
from flashcards.storage.store import Store
from flashcards.storage.survey import journal_stamps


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
    with closing(other.index):
        other.sync()
        pasts = other.index.read(
            """SELECT question_hash, answer_hash, id, card IS NULL FROM histories
            WHERE changed_at IS NOT NULL"""
        )
        here = {
            (question, answer): (card_id, path, has_history)
            for question, answer, card_id, path, has_history in store.index.read(
                f"""SELECT question_hash, answer_hash, cards.id, path,
                    EXISTS (SELECT 1 FROM histories WHERE card = row)
                FROM cards CROSS JOIN files ON files.id = row >> {POSITION_BITS}
                WHERE question_hash {AMONG}""",
                listed({past[0] for past in pasts}),
            )
        }
        is_final, lines_by_root = True, dict[str, bytes]()
        for question, answer, history_id, has_left in pasts:
            if (question, answer) not in here:
                continue
            card_id, name, has_history = here[question, answer]
            if not has_left:
                is_final &= bool(has_history)
            elif card_id == history_id or not _lines(store, history_id):
                root = store.survey.root_of(name)
                missing = _lines(other, history_id).keys() - _lines(store, history_id).keys()
                lines_by_root[root] = lines_by_root.get(root, b"") + b"".join(sorted(missing))
    if any(lines_by_root.values()):
        store.append({root: lines for root, lines in lines_by_root.items() if lines})
    return is_final


def _lines(store: Store, history_id: str) -> dict[bytes, None]:
    lines = store.index.value("SELECT lines FROM events WHERE history = ?", history_id)
    return dict.fromkeys(line + b"\n" for line in lines.split(b"\n")) if lines else {}


def _other_collections(location: Location) -> dict[str, list[int]]:
    """Each with the stamps of its journal."""
    others = {}
    for name in _registered():
        top = Path(name)
        if top == location.top or (top.is_relative_to(location.top) and not location.is_shallow):
            continue
        with suppress(OSError):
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
