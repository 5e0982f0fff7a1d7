"""`flashcards separate`."""

from pathlib import Path

import click

from flashcards.cli.card_report import report_change
from flashcards.cli.options import card_argument, json_option, opened, path_argument
from flashcards.collection.joining import separate
from flashcards.text import counted


@click.command()
@card_argument
@path_argument
@json_option
def command(card_id: str, path: Path | None, as_json: bool) -> None:
    """Part a card from a history that is not its own.

    \b
    Example:
      flashcards separate 5d41402abc4b2a76 ~/notes
    """
    with opened(path) as collection:
        card, _ = separate(collection, card_id)
    news = f"Separated. The card is now {card.id}, with {counted(card.reviews, 'review')}."
    report_change(collection, card.id, news, as_json)
