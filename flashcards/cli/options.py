"""The arguments and options that several commands share."""

import os
from pathlib import Path

import click

path_argument = click.argument(
    "path", required=False, type=click.Path(path_type=Path, readable=False)
)
file_argument = click.argument(
    "file",
    type=click.Path(readable=False),
    # Windows shells leave the ~ to the program.
    callback=lambda _context, _parameter, name: Path(os.path.expanduser(name)),  # noqa: PTH111
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for scripts.")
deck_option = click.option(
    "--deck", default="", metavar="NAME", help="Only this deck and the decks inside it."
)
search_option = click.option(
    "--search",
    default="",
    metavar="QUERY",
    help='Only the cards that match: words, "a phrase", deck:, tag:, is:due, is:new, '
    "is:suspended, is:leech. A leading - excludes.",
)
