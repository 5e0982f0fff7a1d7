"""The user's own programs: their editor, and the system's viewer."""

import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import click
from textual.app import App, SuspendNotSupported

from flashcards.collection.editor import editor_command
from flashcards.collection.media import Media
from flashcards.problems import FlashcardsError


def run_editor(app: App[Any], file: Path, line: int) -> None:
    command = editor_command(file, line)
    try:
        with app.suspend():
            # Raising in here would leave the terminal suspended.
            failure = _run(command)
    except SuspendNotSupported:
        failure = _run(command)
    if failure:
        raise FlashcardsError(f"the editor did not start: {failure.strerror}.")


def _run(command: list[str] | str) -> OSError | None:
    # While an editor such as `code --wait` has the terminal, ctrl+c is meant for it alone.
    usual_handler = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return error
    finally:
        signal.signal(signal.SIGINT, usual_handler)
    return None


def open_in_viewer(media: Media) -> None:
    if media.file is None:
        raise FlashcardsError(
            f"There is no {media.name} in this collection, and nothing is fetched."
        )
    if not _launch(media.file):
        raise FlashcardsError(f"No viewer was found for {media.file}")


def _launch(file: Path) -> bool:
    if sys.platform in ("darwin", "win32"):
        return click.launch(str(file)) == 0
    # click would let the viewer print its warnings over the card, and take the keys.
    nowhere = subprocess.DEVNULL
    try:
        subprocess.Popen(
            ["xdg-open", file],
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
        )
    except OSError:
        return False
    return True
