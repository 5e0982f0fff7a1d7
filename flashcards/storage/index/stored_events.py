"""Reading events back. The index knows where each history's lines are in the journal."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from flashcards.cards import Card, Review
from flashcards.storage.index.database import IN_JSON_LIST, Index, json_list
from flashcards.storage.journal import events
from flashcards.storage.journal.extents import Places, files_of, line_by_line, read_histories
from flashcards.storage.journal.replay import History, replay


def places_of(index: Index, histories: Iterable[bytes]) -> Places:
    """This machine's copy comes first, since it changes only when flashcards updates it."""
    select = f"SELECT id, copy, path FROM journals WHERE id {IN_JSON_LIST}"
    files = json_list(files_of(histories))
    return {file_id: paths for file_id, *paths in index.read(select, files)}


def lines_at(index: Index, histories: Sequence[bytes]) -> list[bytes]:
    """The lines of each history, from its extents."""
    return read_histories(places_of(index, histories), histories)


def lines_apart(index: Index, extents: bytes) -> dict[bytes, bytes]:
    """Each line of a history, with an extent of its own."""
    return line_by_line(places_of(index, [extents]), extents)


def _text_of(index: Index, history_id: str) -> bytes:
    def read() -> bytes:
        extents = index.value("SELECT extents FROM events WHERE history = ?", history_id)
        return lines_at(index, [extents])[0] if extents else b""

    return index.with_recovery(read)


def stored_lines(index: Index, history_id: str) -> set[bytes]:
    """Each with its line end."""
    return {line + b"\n" for line in _text_of(index, history_id).split(b"\n") if line}


def stored_events(index: Index, history_id: str) -> list[events.Event]:
    return events.decode_lines(_text_of(index, history_id))


def stored_history(index: Index, history_id: str) -> History:
    return replay(stored_events(index, history_id))


class ReviewLogs:
    """The reviews of many cards, for one pass over the journal in all."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def of(self, card: Card) -> list[Review]:
        reviews: list[Review] = []
        for lines in self._lines[card.id] if card.reviews else ():
            reviews += replay(events.decode_lines(lines)).reviews.values()
        return sorted(reviews)

    @cached_property
    def _lines(self) -> defaultdict[str, list[bytes]]:
        return self._index.with_recovery(self._read_lines)

    def _read_lines(self) -> defaultdict[str, list[bytes]]:
        linked = self._index.read(
            """SELECT cards.id, extents FROM histories
            JOIN cards ON cards.row = histories.card JOIN events ON history = histories.id"""
        )
        texts = lines_at(self._index, [extents for _, extents in linked])
        by_card = defaultdict(list)
        for (card_id, _), lines in zip(linked, texts, strict=True):
            by_card[card_id].append(lines)
        return by_card
