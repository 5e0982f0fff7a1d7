"""Copying the histories of cards that have left another collection into this one's journal."""

from collections import defaultdict
from collections.abc import Mapping

from flashcards.cards import Card
from flashcards.progress import Progress
from flashcards.storage.index.rows import load_cards
from flashcards.storage.index.stored_events import stored_events, stored_history, stored_lines
from flashcards.storage.journal.events import Event, decode
from flashcards.storage.journal.fingerprint import alias, card_text_hash
from flashcards.storage.journal.missing_events import without_events
from flashcards.storage.journal.replay import replay
from flashcards.storage.store import Store

_ABOUT_THE_COLLECTION = ""  # the history of exam plans and dismissed warnings


def copy_histories(
    other: Store, store: Store, departed: Mapping[str, list[int]], progress: Progress
) -> None:
    """`departed` gives each history that has no card there, with the rows here that may be its."""
    erased = {name for root in store.scan.roots for name in store.copy_of(root).erased_ids()}
    lines_by_root = defaultdict[str, list[bytes]](list)  # history by history, so each is read once
    new_roots: dict[str, str] = {}
    for done, (history_id, rows) in enumerate(departed.items()):
        progress("Bringing histories along", done, len(departed))
        lines = stored_lines(other.index, history_id)
        if lines == stored_lines(store.index, history_id):
            continue
        events = list(map(decode, sorted(lines)))
        text_hash = replay(events).fingerprints[-1].text_hash
        twins = (card for _, card in load_cards(store.index, rows))
        same = [card for card in twins if card_text_hash(card) == text_hash]
        if same:
            heir, new_lines = _heir_and_new_lines(lines, events, store, same)
            if wanted := without_events(sorted(new_lines), erased):
                new_roots[history_id] = store.scan.root_of(heir.path)
                lines_by_root[new_roots[history_id]] += wanted
    for history_id, root in _companions(other, store, new_roots).items() if new_roots else ():
        lines, here = stored_lines(other.index, history_id), stored_lines(store.index, history_id)
        is_same_history = not here or lines & here or history_id == _ABOUT_THE_COLLECTION
        if is_same_history and history_id not in departed:
            lines_by_root[root] += without_events(sorted(lines - here), erased)
    for root, gathered in lines_by_root.items():
        store.append({root: b"".join(gathered)})
        if not other.location.top.exists():
            store.copy_of(root).leave_notice(
                f"Some of these cards were studied in {other.location.top}, which is gone. "
                "Their history has been restored from this machine's copy."
            )


def _companions(other: Store, store: Store, new_roots: Mapping[str, str]) -> dict[str, str]:
    """The histories that go along with those that moved, each with the root that it goes to.

    When a file is gone and half of its cards are here, the rest were probably edited on the way.
    When all files are gone, the same goes for those whose names are here, taken together,
    and half of all the cards bring the exam plans.
    """
    files_left = {other.scan.path_hash(name) for name in other.scan.notes}
    by_file = defaultdict(list)
    for path, name in other.index.read("SELECT path_hash, id FROM histories WHERE card IS NULL"):
        if path not in files_left:
            by_file[path].append(name)
    groups = [(names, names) for names in by_file.values()]
    if not other.index.value("SELECT 1 FROM cards LIMIT 1"):
        files_here = by_file.keys() & map(store.scan.path_hash, store.scan.notes)
        names = [name for path in files_here for name in by_file[path]]
        everything = other.index.column("SELECT id FROM histories")
        groups += [(names, names), (everything, [_ABOUT_THE_COLLECTION])]
    found: dict[str, str] = {}
    for members, companions in reversed(groups):  # so that a file's own root has the last word
        roots = [new_roots[name] for name in members if name in new_roots]
        if roots and 2 * len(roots) >= len(members):
            found |= {name: roots[0] for name in companions if name not in new_roots}
    return found


def _heir_and_new_lines(
    lines: set[bytes], events: list[Event], store: Store, same: list[Card]
) -> tuple[Card, set[bytes]]:
    """Which of some identical cards a history goes to, and the lines of it that are not here.

    If another history has its id here, the lines are given an alias.
    """
    old_id = events[0].card
    new_id = alias(old_id, card_text_hash(same[0]))
    old, new = (f'"card":"{name}"'.encode() for name in (old_id, new_id))
    renamed = {line.replace(old, new) for line in lines}

    free = [card for card in same if not _was_studied_alongside(store, card, events)]
    heir = min(free or same, key=lambda card: card.reviews)
    for name in dict.fromkeys((old_id, new_id, *(card.id for card in same))):
        here = stored_lines(store.index, name)
        for spelling in (lines, renamed):
            if spelling & here:  # it came before, and at most its latest events are missing
                return next((card for card in same if card.id == name), heir), spelling - here
    if not free:
        return heir, set()
    is_taken = stored_lines(store.index, old_id) and not (
        heir.id == old_id and _is_as_recorded(store, heir)
    )
    return heir, renamed if is_taken else lines


def _is_as_recorded(store: Store, card: Card) -> bool:
    """Whether a card's text is the one last recorded under its id. A YAML id can be reused."""
    fingerprints = stored_history(store.index, card.id).fingerprints
    return bool(fingerprints) and fingerprints[-1].text_hash == card_text_hash(card)


def _was_studied_alongside(store: Store, card: Card, events: list[Event]) -> bool:
    """Whether a card was being studied here while those events were made, and so is only a twin."""
    own = stored_events(store.index, card.id) if card.reviews else []
    return (
        bool(own)
        and _is_as_recorded(store, card)
        and min(event.at for event in own) <= max(event.at for event in events)
        and {event.id for event in own}.isdisjoint(event.id for event in events)
    )
