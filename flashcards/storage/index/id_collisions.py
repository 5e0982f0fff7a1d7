"""Telling apart histories that took the same id in folders that knew nothing of each other.

A history belongs to the folder where it began. When its card moves, later events are written
elsewhere, but each names the one before it, so they still lead back there.

One journal cannot hold two histories under one id. So when a history is copied to a collection
where its id is taken, the copy bears an alias, and stands for it wherever both are seen.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from flashcards.storage.journal import events
from flashcards.storage.journal.fingerprint import alias, digest
from flashcards.storage.journal.replay import History, replay

EventsOf = Callable[[str], Iterable[events.Event]]


class _Line(NamedTuple):
    text: bytes
    root: str
    event: events.Event


class Recorded(NamedTuple):
    root: str  # that holds its latest event, and so is where its card was last seen
    lines: list[bytes]


def tell_apart(
    card_id: str, lines_by_root: Mapping[str, Iterable[bytes]], events_of: EventsOf
) -> dict[str, Recorded]:
    """The histories recorded under one id, by their names in the index. The oldest keeps the id."""
    uncopied = (_without_copy(card_id, own, events_of) for own in _by_origin(lines_by_root))
    if not (found := sorted(filter(None, uncopied), key=_beginning)):
        return {}
    oldest, *others = found
    histories = {card_id: oldest}
    for other in others:
        if _can_find_its_card(other) and _can_find_its_card(oldest):
            histories[digest(card_id, _beginning(other)[1])] = other
        else:
            oldest += other
    return {
        name: Recorded(max(own, key=_when).root, [line.text for line in own])
        for name, own in histories.items()
    }


def possible_names(card_id: str, lines: Iterable[bytes]) -> set[str]:
    """Every name that `tell_apart` could have given to a history among these lines."""
    return {card_id, *(digest(card_id, events.decode(line).id) for line in lines)}


def copied_from(history: History) -> str | None:
    """The id that a history bore before it took an alias, if it did."""
    if not history.fingerprints or history.card == history.fingerprints[0].key:
        return None
    first_id = history.fingerprints[0].key
    is_alias = any(history.card == alias(first_id, past.text_hash) for past in history.fingerprints)
    return first_id if is_alias else None


def _by_origin(lines_by_root: Mapping[str, Iterable[bytes]]) -> Iterable[list[_Line]]:
    # A copied folder repeats lines. They count for the shortest name, the likeliest original.
    shortest_last = sorted(lines_by_root, key=lambda root: (len(root), root), reverse=True)
    roots = {text: root for root in shortest_last for text in lines_by_root[root]}
    lines = [_Line(text, roots[text], events.decode(text)) for text in sorted(roots)]
    origins = _origins({line.event.id: line for line in lines})
    by_origin = defaultdict(list)
    for line in lines:
        by_origin[origins[line.event.id]].append(line)
    return by_origin.values()


def _origins(lines: Mapping[str, _Line]) -> dict[str, str]:
    """For each event's id, the root that holds the first of the events that lead to it."""
    origins: dict[str, str] = {}
    for name in sorted(lines):
        trail: dict[str, str] = {}
        while name in lines and name not in origins and name not in trail:
            trail[name] = root = lines[name].root
            name = lines[name].event.after
        if trail:
            origins |= dict.fromkeys(trail, origins.get(name, root))
    return origins


def _when(line: _Line) -> tuple[datetime, str]:
    return line.event.at, line.event.id


def _beginning(lines: list[_Line]) -> tuple[datetime, str]:
    return min(map(_when, lines))


def _can_find_its_card(lines: list[_Line]) -> bool:
    """Without a fingerprint, as when a line is torn, the id is all that there is to go by."""
    return any(isinstance(line.event, events.FingerprintRecorded) for line in lines)


def _without_copy(card_id: str, lines: list[_Line], events_of: EventsOf) -> list[_Line]:
    """Less the lines that are also recorded under an alias, unless that history went on here."""
    text_hashes = {
        line.event.fingerprint.text_hash
        for line in lines
        if isinstance(line.event, events.FingerprintRecorded)
    }
    copies = (list(events_of(alias(card_id, text_hash))) for text_hash in text_hashes)
    copied = {event.id for copy in copies if copied_from(replay(copy)) == card_id for event in copy}
    rest = [line for line in lines if line.event.id not in copied]
    return lines if any(line.event.after in copied for line in rest) else rest
