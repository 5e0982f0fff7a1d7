"""What a command prints when it has changed one card."""

from flashcards.cli.output import card_json, print_json, print_text
from flashcards.collection import Collection
from flashcards.collection.exams import with_planned_day


def report_change(collection: Collection, card_id: str, news: str, as_json: bool) -> None:
    """The news in words, or for a script the card as `cards` now lists it."""
    if as_json:
        print_json(card_json(with_planned_day(collection, collection.card(card_id))))
    else:
        print_text(news)
