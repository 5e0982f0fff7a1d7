"""`flashcards suspend`, `unsuspend`, `flag` and `undo`."""

from pathlib import Path

import click

from flashcards.cli.card_report import report_change
from flashcards.cli.options import card_argument, json_option, opened, path_argument
from flashcards.collection import changes


@click.command()
@card_argument
@path_argument
@json_option
def suspend(card_id: str, path: Path | None, as_json: bool) -> None:
    """Keep a card from coming up until it is unsuspended.

    \b
    Example:
      flashcards suspend 5d41402abc4b2a76 ~/notes
    """
    with opened(path) as collection:
        changes.suspend(collection, [collection.row(card_id)])
    report_change(collection, card_id, "Suspended.", as_json)


@click.command()
@card_argument
@path_argument
@json_option
def unsuspend(card_id: str, path: Path | None, as_json: bool) -> None:
    """Let a suspended card come up again.

    \b
    Example:
      flashcards unsuspend 5d41402abc4b2a76 ~/notes
    """
    with opened(path) as collection:
        changes.suspend(collection, [collection.row(card_id)], suspended=False)
    report_change(collection, card_id, "Unsuspended.", as_json)


@click.command()
@card_argument
@path_argument
@click.option("--clear", is_flag=True, help="Take the flag off.")
@json_option
def flag(card_id: str, path: Path | None, clear: bool, as_json: bool) -> None:
    """Mark a card to fix later. A search for is:flagged finds it.

    \b
    Example:
      flashcards flag 5d41402abc4b2a76 ~/notes
    """
    with opened(path) as collection:
        changes.flag(collection, [collection.row(card_id)], flagged=not clear)
    report_change(collection, card_id, "The flag is off." if clear else "Flagged.", as_json)


@click.command()
@card_argument
@path_argument
@json_option
def undo(card_id: str, path: Path | None, as_json: bool) -> None:
    """Take back a card's last change. Run it again for the one before.

    \b
    Example:
      flashcards undo 5d41402abc4b2a76 ~/notes
    """
    with opened(path) as collection:
        undone = changes.undo_last(collection, collection.row(card_id))
    report_change(collection, card_id, f"Took back the last {undone}.", as_json)
