"""How studying is going."""

from flashcards.cards import Card
from flashcards.collection.core import ALL, Collection, Order, Selection
from flashcards.storage import queues
from flashcards.storage.search import Where
from flashcards.storage.stats import Stats, read_stats


def stats(collection: Collection, selection: Selection = ALL) -> Stats:
    return read_stats(collection.index, collection.where(selection), collection.today)


def hardest_cards(collection: Collection, selection: Selection = ALL, count: int = 5) -> list[Card]:
    """Those forgotten most often."""
    forgotten = Where("lapses > 0") & collection.where(selection)
    return list(collection.cards_at(queues.rows(collection.index, forgotten, Order.LAPSES, count)))
