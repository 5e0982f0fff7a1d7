"""Making events: each gets an id and a time, and follows its card's previous one."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from flashcards.cards import Entry, Review, Schedule
from flashcards.problems import FlashcardsError
from flashcards.storage.identity.candidates import (
    NEIGHBOURS_EACH_WAY,
    Candidates,
)
from flashcards.storage.index.stored_events import stored_events, stored_history
from flashcards.storage.journal import events
from flashcards.storage.journal.events import FORMAT_VERSION, Event, Fingerprint, scheduled
from flashcards.storage.journal.fingerprint import (
    card_key,
    digest,
    heading_hash,
    label_hash,
    recognised_sides,
    side_hash,
)
from flashcards.storage.journal.replay import History, in_order, replay
from flashcards.storage.store import Store


class Receipt(NamedTuple):
    """Enough to undo an event."""

    event_id: str
    history_id: str
    root: str


class Recorder:
    """Collects events, then saves them in one write."""

    def __init__(self, store: Store, now: datetime) -> None:
        self._store = store
        self.set_time(now)
        self._candidates = Candidates(store.index, store.scan)
        self._histories: dict[str, History] = {}
        self._pending: defaultdict[str, list[Event]] = defaultdict(list)

    def set_time(self, now: datetime) -> None:
        self._now = now.astimezone(UTC).replace(microsecond=now.microsecond // 1000 * 1000)

    def history(self, history_id: str) -> History:
        if history_id not in self._histories:
            self._histories[history_id] = stored_history(self._store.index, history_id)
        return self._histories[history_id]

    def add(
        self, event: type[Event], history_id: str = "", root: str = "", /, **fields: Any
    ) -> Receipt:
        history = self.history(history_id)
        event_id = os.urandom(8).hex()
        card = history.card or history_id
        envelope = {"v": FORMAT_VERSION, "id": event_id, "at": self._now, "card": card}
        self._pending[root].append(event(**envelope, after=history.head, **fields))  # type: ignore[arg-type]
        history.head = event_id
        return Receipt(event_id, history_id, root)

    def add_for_card(
        self, event: type[Event], history_id: str, row: int, /, **fields: Any
    ) -> Receipt:
        self.begin_card(history_id, row)
        return self.add(event, history_id, self.root(row), **fields)

    def begin_card(self, history_id: str, row: int) -> None:
        """What has to come before any event of a card."""
        text = self._candidates.texts([row]).get(row)
        if text is None or text.card.id != history_id:
            raise FlashcardsError("Not saved: this card's note has just changed. Try again.")
        self.note_reading(history_id, row)

    def note_reading(self, history_id: str, row: int) -> None:
        """Say that a history belongs to the card in a row as it now reads, if that is news."""
        history = self.history(history_id)
        known = history.fingerprints[-1] if history.fingerprints else None
        current = self._candidates.fingerprint(row, known)
        if not known or _is_outdated(known, current):
            edited = self._candidates.texts([row])[row].needs_asking(history)
            root = self.root(row)
            self.add(
                events.FingerprintRecorded, history_id, root, fingerprint=current, edited=edited
            )
            history.fingerprints.append(current)

    def root(self, row: int) -> str:
        return self._store.scan.root_of(self._candidates.texts([row])[row].card.path)

    def undo(self, receipt: Receipt) -> None:
        self.add(events.Undone, receipt.history_id, receipt.root, target=receipt.event_id)

    def save(self, *, in_haste: bool = False) -> None:
        if self._pending:
            lines = {root: events.encode_lines(batch) for root, batch in self._pending.items()}
            self._store.append(lines, in_haste=in_haste)
            self._pending.clear()


def _is_outdated(known: Fingerprint, current: Fingerprint) -> bool:
    # A card shifts whenever a line is added above it, and a little of that is not worth an event.
    unshifted = msgspec.structs.replace(
        current, position=known.position, lookalikes=known.lookalikes
    )
    has_drifted = abs(current.position - known.position) > NEIGHBOURS_EACH_WAY
    return has_drifted or unshifted != known or not set(current.lookalikes) <= set(known.lookalikes)


class ImportedCard(NamedTuple):
    """A card from another program, with its past, and where it is being written."""

    entry: Entry
    path: str  # relative to the top of the collection
    sibling: int
    schedule: Schedule | None
    suspended: bool
    reviews: tuple[Review, ...]
    history_id: str = ""  # if it is here already under another id than its key
    is_reworded: bool = False  # by its source, in a way that is no reason to ask it again


def import_lines(store: Store, cards: Iterable[ImportedCard]) -> Iterator[bytes]:
    """Journal lines for the pasts that are news. Any machine makes the same lines from a source."""
    known = set(store.index.column("SELECT history FROM events"))
    for card in cards:
        sides = recognised_sides(card.entry, card.sibling)
        key = card_key(card.entry, card.sibling, sides)
        history_id = card.history_id or key
        earlier = stored_events(store.index, history_id) if history_id in known else []
        new: list[Event] = list(_past(card, earlier[0].card if earlier else history_id, earlier))
        if (new and not earlier) or (earlier and card.is_reworded):
            fingerprint = _fingerprint(store, card, key, sides)
            last = in_order(earlier)[-1] if earlier else new[0]
            after = last.id if earlier else ""
            event_id = digest(last.id, fingerprint.text if earlier else "reads")
            new.append(
                events.FingerprintRecorded(
                    fingerprint,
                    v=FORMAT_VERSION,
                    id=event_id,
                    at=last.at,
                    card=last.card,
                    after=after,
                )
            )
        if new:
            yield events.encode_lines(new)


def _past(card: ImportedCard, history_id: str, earlier: list[Event]) -> Iterator[Event]:
    if not (card.schedule or card.suspended or card.reviews):
        return
    past = scheduled(card.schedule), card.suspended, card.reviews
    event_id = digest(history_id, msgspec.json.encode(past).decode())
    if any(event.id == event_id for event in earlier):
        return
    at = datetime.fromtimestamp(max(card.reviews).at_ms / 1000 if card.reviews else 0, UTC)
    if card.schedule and not card.reviews:
        at = datetime.combine(card.schedule.reviewed_on, datetime.min.time(), UTC)
    # It follows only earlier imports, so that a later review made here stays the latest.
    imports = [event for event in earlier if isinstance(event, events.Imported)]
    after = replay(imports).head if imports else ""
    yield events.Imported(*past, v=FORMAT_VERSION, id=event_id, at=at, card=history_id, after=after)


def _fingerprint(store: Store, card: ImportedCard, key: str, sides: tuple[str, str]) -> Fingerprint:
    question, answer = sides
    return Fingerprint(
        key,
        side_hash(question),
        side_hash(answer),
        store.scan.path_hash(card.path),
        heading_hash(card.entry),
        position=0,
        text=digest(*sides) if card.entry.label else "",
        label=label_hash(card.entry, card.sibling),
    )
