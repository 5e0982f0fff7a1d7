"""`flashcards study`."""

from functools import partial
from pathlib import Path

import click

from flashcards.cli.options import deck_option, opened, path_argument, search_option
from flashcards.cli.output import require_terminal
from flashcards.cli.progress_line import showing_progress
from flashcards.collection import Selection
from flashcards.collection.session import Study


@click.command()
@path_argument
@deck_option
@search_option
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Stop after N cards.")
@click.option("--type", "typing", is_flag=True, help="Type every answer, and have it judged.")
@click.option("--cram", is_flag=True, help="Every card, weakest first; no schedule changes.")
@click.option(
    "--test",
    is_flag=True,
    help="A mock test: 20 shuffled cards and drills, or --limit; no schedule changes.",
)
def command(
    path: Path | None,
    deck: str,
    search: str,
    limit: int | None,
    typing: bool,
    cram: bool,
    test: bool,
) -> None:
    """Study today's cards.

    \b
    Examples:
      flashcards study ~/notes --deck statistics --type
      flashcards study ~/notes --test --limit 30
    """
    if test and cram:
        raise click.UsageError("--test and --cram are two ways to study. Choose one.")
    selection = Selection(deck, search)
    with opened(path, for_app=True, refreshed=False) as collection:
        start = partial(Study, collection, selection, limit=limit, cram=cram)
        # In a large collection, the first card need not wait until every note is looked at.
        study = start() if collection.is_slow_to_refresh() and not test else None
        if not (study and study.current and collection.can_show_before_refresh(study.current)):
            with showing_progress() as progress:
                collection.refresh(progress)
            collection.require_deck(deck)
            study = start()
        require_terminal(instead="flashcards cards --today")
    from flashcards.tui.app import run_app

    if test:
        from flashcards.tui.study.mock_test import mock_test_screen

        run_app(lambda: mock_test_screen(collection, selection, limit, typing=typing), collection)
    else:
        from flashcards.tui.study.screen import StudyScreen

        run_app(lambda: StudyScreen(study, typing=typing), collection)
