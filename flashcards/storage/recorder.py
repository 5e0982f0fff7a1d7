"""Making events: each gets an id and a time, and follows its card's previous one."""

import os
from collections import defaultdict
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec

from flashcards.problems import FlashcardsError
from flashcards.storage import events
from flashcards.storage.candidates import NEIGHBOURS_EACH_WAY, Candidates
from flashcards.storage.events import FORMAT_VERSION, Event, Fingerprint
from flashcards.storage.history import History
from flashcards.storage.store import Store
from flashcards.storage.stored_events import stored_history


class Receipt(NamedTuple):
    """Enough to undo an event."""

    event_id: str
    history_id: str
    root: str


class Recorder:
    """Collects events, then saves them in one write."""

    def __init__(self, store: Store, now: datetime) -> None:
        self._store = store
        self._now = now.astimezone(UTC).replace(microsecond=now.microsecond // 1000 * 1000)
        self._candidates = Candidates(store.index, store.survey)
        self._histories: dict[str, History] = {}
        self._pending: defaultdict[str, list[Event]] = defaultdict(list)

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
        if self._candidates.card_id(row) != history_id:
            raise FlashcardsError("Not saved: this card's note has just changed. Try again.")
        self.note_reading(history_id, row)
        return self.add(event, history_id, self.root(row), **fields)

    def note_reading(self, history_id: str, row: int) -> None:
        """Say that a history belongs to the card in a row as it now reads, if that is news."""
        current = self._candidates.fingerprint(row)
        known = self.history(history_id).fingerprints
        if not known or _is_outdated(known[-1], current):
            self.add(events.Reads, history_id, self.root(row), fingerprint=current)
            known.append(current)

    def root(self, row: int) -> str:
        return self._candidates.root(row)

    def undo(self, receipt: Receipt) -> None:
        self.add(events.Undone, receipt.history_id, receipt.root, target=receipt.event_id)

    def save(self) -> None:
        if self._pending:
            lines = {root: events.encode_lines(batch) for root, batch in self._pending.items()}
            self._store.append(lines)
            self._pending.clear()


def _is_outdated(known: Fingerprint, current: Fingerprint) -> bool:
    # A card shifts whenever a line is added above it, and a little of that is not worth an event.
    unshifted = msgspec.structs.replace(
        current, position=known.position, lookalikes=known.lookalikes
    )
    has_drifted = abs(current.position - known.position) > NEIGHBOURS_EACH_WAY // 2
    return has_drifted or unshifted != known or not set(current.lookalikes) <= set(known.lookalikes)
