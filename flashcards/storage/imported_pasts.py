"""The events that carry a card's past in from another program."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from flashcards.cards import Card, Entry, Review, Schedule
from flashcards.storage import events
from flashcards.storage.candidates import heading_hash, path_hash
from flashcards.storage.events import FORMAT_VERSION, Event, Fingerprint, scheduled
from flashcards.storage.history import fold
from flashcards.storage.identity import card_key, digest, recognised_sides, side_hash
from flashcards.storage.store import Store
from flashcards.storage.stored_events import stored_events


class ImportedCard(NamedTuple):
    """A card from another program, with its past, and where it is being written."""

    entry: Entry
    path: str  # relative to the top of the collection
    sibling: int
    schedule: Schedule | None
    suspended: bool
    reviews: tuple[Review, ...]
    history_id: str = ""  # if it is here already under another id than its key


def import_lines(store: Store, cards: Iterable[ImportedCard]) -> bytes:
    """Journal lines for the pasts that are news. Any machine makes the same lines from a source."""
    known = set(store.index.column("SELECT history FROM events"))
    lines = bytearray()
    for card in cards:
        if card.schedule or card.suspended or card.reviews:
            lines += events.encode_lines(_import_events(store, card, known))
    return bytes(lines)


def _import_events(store: Store, card: ImportedCard, known: set[str]) -> list[Event]:
    question, answer = sides = recognised_sides(card.entry, card.sibling)
    key = card_key(card.entry, card.sibling, sides)
    history_id = card.history_id or key
    earlier = stored_events(store.index, history_id) if history_id in known else []
    history_id = earlier[0].card if earlier else history_id
    past = scheduled(card.schedule), card.suspended, card.reviews
    event_id = digest(history_id, msgspec.json.encode(past).decode())
    if any(event.id == event_id for event in earlier):
        return []

    at = datetime.fromtimestamp(max(card.reviews).at_ms / 1000 if card.reviews else 0, UTC)
    if card.schedule and not card.reviews:
        at = datetime.combine(card.schedule.reviewed_on, datetime.min.time(), UTC)
    # It follows only earlier imports, so that a later review made here stays the latest.
    imports = [event for event in earlier if isinstance(event, events.Imported)]
    after = fold(imports).head if imports else ""
    new: list[Event] = [
        events.Imported(*past, v=FORMAT_VERSION, id=event_id, at=at, card=history_id, after=after)
    ]
    if not earlier:
        fingerprint = Fingerprint(
            key,
            side_hash(question),
            side_hash(answer),
            path_hash(store.survey, card.path),
            heading_hash(Card(key, "", card.entry)),
            position=0,
            text=digest(*sides) if card.entry.label else "",
        )
        reads_id = digest(event_id, "reads")
        new.append(events.Reads(fingerprint, v=FORMAT_VERSION, id=reads_id, at=at, card=history_id))
    return new
