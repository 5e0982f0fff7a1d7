"""`flashcards join`."""

from pathlib import Path

import click

from flashcards.cli.card_report import report_change
from flashcards.cli.options import json_option, opened, path_argument
from flashcards.cli.output import card_json, print_json, print_text
from flashcards.collection.joining import LostHistory, join, lost_histories
from flashcards.text import counted, one_line


@click.command()
@click.argument("card_id", metavar="ID", required=False)
@path_argument
@click.option("--was", default="", metavar="ID", help="The id that the card had before the edit.")
@click.option("--list", "listing", is_flag=True, help="List the histories that have no card.")
@json_option
def command(card_id: str | None, path: Path | None, was: str, listing: bool, as_json: bool) -> None:
    """Give an edited card the history that it lost.

    \b
    Examples:
      flashcards join --list ~/notes
      flashcards join 5d41402abc4b2a76 ~/notes --was 264b8425b9f8dc46
    """
    if listing:
        if path or was:
            raise click.UsageError("--list takes only a PATH.")
        _list(Path(card_id) if card_id else None, as_json=as_json)
        return
    if not card_id:
        raise click.UsageError("Give the ID of a card, or --list.")
    with opened(path) as collection:
        card = join(collection, card_id, was)
    news = f"Joined. The card is now {card.id}, with {counted(card.reviews, 'review')}."
    report_change(collection, card.id, news, as_json)


def _list(path: Path | None, *, as_json: bool) -> None:
    with opened(path) as collection:
        histories = lost_histories(collection)
    if as_json:
        print_json([_as_json(lost) for lost in histories])
    else:
        print_text("\n".join(map(_as_line, histories)) or "Every history has its card.")


def _as_json(lost: LostHistory) -> dict[str, object]:
    return {
        "id": lost.id,
        "reviews": lost.reviews,
        "changed_on": lost.changed_on.isoformat(),
        "near": card_json(lost.near) if lost.near else None,
    }


def _as_line(lost: LostHistory) -> str:
    near, place = lost.near, "its file is gone or empty"
    if near:
        place = one_line(f"{near.path}:{near.entry.line}  near: {near.question}")
    return f"{lost.id}  {lost.changed_on}  {counted(lost.reviews, 'review'):>11}  {place}"
