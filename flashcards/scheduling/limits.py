"""Daily limits, and spreading a backlog."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import NamedTuple

from flashcards.cards import deck_and_parents
from flashcards.text import folded_deck

UNLIMITED = 1 << 40
USUAL_SPREAD_DAYS, MOST_SPREAD_DAYS = 7, 365


class Limit(NamedTuple):
    """How many cards of one kind a day may hold. Deck names are as `folded_deck` gives them."""

    whole: int | None  # as set for the whole collection
    by_deck: Mapping[str, int]
    default: int = UNLIMITED  # shared by the decks that no set limit covers

    @property
    def is_set(self) -> bool:
        return self.whole is not None or bool(self.by_deck) or self.default < UNLIMITED


class Allowance:
    """What is left of a limit today. A card counts against every limit that covers its deck."""

    _WHOLE, _DEFAULT = "", "/"  # names that no deck has

    def __init__(self, limit: Limit, extra: int = 0) -> None:
        limits = {**limit.by_deck, self._DEFAULT: limit.default}
        if limit.whole is not None:
            limits[self._WHOLE] = limit.whole
        self._left = {name: count + extra for name, count in limits.items()}

    def copy(self) -> "Allowance":
        twin = Allowance(Limit(None, {}))
        twin._left = self._left.copy()
        return twin

    def take(self, deck: str, wanted: int = 1) -> int:
        """Use up to `wanted` places for cards of a deck, and say how many there were."""
        granted = max(0, min(wanted, *(self._left[name] for name in self._covering(deck))))
        self.spend(deck, granted)
        return granted

    @property
    def is_spent(self) -> bool:
        """Whether no deck at all has room."""
        return self._left.get(self._WHOLE, 1) <= 0 or max(self._left.values()) <= 0

    def spend(self, deck: str, count: int) -> None:
        for name in self._covering(deck):
            self._left[name] -= count

    def _covering(self, deck: str) -> list[str]:
        names = (self._WHOLE, *deck_and_parents(folded_deck(deck)))
        return [name for name in names if name in self._left] or [self._DEFAULT]


def spread_over(count: int, days: int, today: date) -> list[date]:
    """A due date for each of `count` cards: the first ones today, the same number each day."""
    return [today + timedelta(position * days // count) for position in range(count)]
