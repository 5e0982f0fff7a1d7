"""Telling apart histories that took the same id in folders that knew nothing of each other.

A history belongs to the folder where it began. When its card moves, later events are written
elsewhere, but each names the one before it, so they still lead back there.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple

from flashcards.storage import events
from flashcards.storage.identity import digest
from flashcards.storage.index import DamagedError


class _Line(NamedTuple):
    text: bytes
    root: str
    event: events.Event


class Recorded(NamedTuple):
    root: str
    lines: list[bytes]


def tell_apart(card_id: str, lines_by_root: Mapping[str, Iterable[bytes]]) -> dict[str, Recorded]:
    """The histories recorded under one id, by their names in the index. The oldest keeps the id."""
    roots = {text: root for root in sorted(lines_by_root) for text in lines_by_root[root]}
    try:
        lines = [_Line(text, roots[text], events.decode(text)) for text in sorted(roots)]
    except (ValueError, events.NewerFormatError) as error:  # sound when the index took them in
        raise DamagedError from error
    origins = _origins({line.event.id: line for line in lines})
    by_origin = defaultdict(list)
    for line in lines:
        by_origin[origins[line.event.id]].append(line)

    oldest, *others = sorted(by_origin.values(), key=_beginning)
    histories = {card_id: oldest}
    for other in others:
        if _can_find_its_card(other) and _can_find_its_card(oldest):
            histories[digest(card_id, _beginning(other)[1])] = other
        else:
            oldest += other
    return {
        name: Recorded(max(line.root for line in own), [line.text for line in own])
        for name, own in histories.items()
    }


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


def _beginning(lines: list[_Line]) -> tuple[datetime, str]:
    return min((line.event.at, line.event.id) for line in lines)


def _can_find_its_card(lines: list[_Line]) -> bool:
    """Without a fingerprint, as when a line is torn, the id is all that there is to go by."""
    return any(isinstance(line.event, events.Reads) for line in lines)
