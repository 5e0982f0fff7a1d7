"""Histories, as matching sees them."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from flashcards.storage.identity.card_text import ComparedCard
from flashcards.storage.index.database import IN_JSON_LIST, Index, json_list
from flashcards.storage.index.stored_events import lines_at
from flashcards.storage.journal.events import Fingerprint, decode_lines
from flashcards.storage.journal.fingerprint import mark
from flashcards.storage.journal.replay import History, replay


class KnownHistory(NamedTuple):
    id: str
    root: str
    history: History

    @property
    def latest(self) -> Fingerprint:
        return self.history.fingerprints[-1]

    def stood_beside(self, other: ComparedCard | Fingerprint) -> bool:
        """Whether a card was there at the same time as this one, and so is not an edit of it."""
        old = self.latest
        if mark(other.text_hash) in old.lookalikes or other.text_hash in self.history.strangers:
            return True
        # Neighbours are known only by their questions, which an edit can happen to repeat.
        has_own_side = other.question == old.question or (
            other.answer == old.answer and not old.shared_answer
        )
        return not has_own_side and other.question in chain(*old.neighbours or ())


def known_histories(index: Index, ids: Iterable[str]) -> list[KnownHistory]:
    names = json_list(ids)

    def read() -> Iterator[KnownHistory]:
        select = f"SELECT * FROM events WHERE history {IN_JSON_LIST} ORDER BY history"
        rows = index.read(select, names)
        texts = lines_at(index, [extents for _, _, extents in rows])
        for (name, root, _), lines in zip(rows, texts, strict=True):
            yield KnownHistory(name, root, replay(decode_lines(lines)))

    return index.with_recovery(lambda: list(read()))
