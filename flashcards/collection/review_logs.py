"""The reviews of many cards, read in one pass."""

from collections import defaultdict
from functools import cached_property

from flashcards.cards import Card, Review
from flashcards.storage.history import fold
from flashcards.storage.index import Index
from flashcards.storage.journal_loader import decode_lines

_LINES_BY_CARD = """
    SELECT cards.id, lines
    FROM histories JOIN cards ON cards.row = histories.card JOIN events ON history = histories.id
"""


class ReviewLogs:
    """Gives what `Collection.reviews` does, without its three queries for each card."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def of(self, card: Card) -> list[Review]:
        reviews: list[Review] = []
        for lines in self._lines[card.id] if card.reviews else ():
            reviews += fold(decode_lines(lines)).reviews.values()
        return sorted(reviews)

    @cached_property
    def _lines(self) -> defaultdict[str, list[bytes]]:
        by_card = defaultdict(list)
        for card_id, lines in self._index.read(_LINES_BY_CARD):
            by_card[card_id].append(lines)
        return by_card
