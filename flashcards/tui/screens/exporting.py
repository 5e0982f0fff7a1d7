"""Asking where to export a deck, and saying what was written."""

import os
from pathlib import Path

from flashcards.collection import Collection, Selection
from flashcards.collection.transfer import export_file
from flashcards.interchange.exporter import Exported
from flashcards.problems import FlashcardsError
from flashcards.text import counted
from flashcards.tui.screens.page import Page
from flashcards.tui.screens.prompt import Prompt
from flashcards.tui.screens.working import Working

_FORMATS = "End it with .apkg for Anki, history included, or .csv, .tsv, .md or .yaml."
_READING_SECONDS = 10


def ask_to_export(page: Page, selection: Selection) -> None:
    def echo(typed: str) -> str:
        _file_named(typed)
        return _FORMATS

    def accept(typed: str) -> None:
        file = _file_named(typed)

        def work(own: Collection) -> Exported:
            return export_file(own, file, selection, progress=own.store.progress)

        def done(written: Exported) -> None:
            lines = f"Wrote {counted(written.cards, 'card')} to {file}", *written.losses
            page.notify("\n".join(lines), timeout=_READING_SECONDS)

        page.open(Working(page.collection, work, done))

    question = f"Export {selection.deck or 'all decks'} to which file?"
    page.app.push_screen(Prompt(question, echo=echo, accept=accept, value="~/flashcards.apkg"))


def _file_named(typed: str) -> Path:
    try:
        file = Path(typed.strip()).expanduser().absolute()
    except RuntimeError as error:
        raise FlashcardsError("Put a / after the ~ for your home folder.") from error
    if not typed.strip():
        raise FlashcardsError(_FORMATS)
    if os.path.lexists(file):
        raise FlashcardsError(f"{file} is there already. Choose another name.")
    return file
