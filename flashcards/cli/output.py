"""How commands print: results to standard output, messages to standard error."""

import json
import sys

import click

from flashcards.problems import FlashcardsError
from flashcards.text import printable


def print_text(text: str) -> None:
    click.echo(printable(text))


def print_json(value: object) -> None:
    # Escaped to ASCII, so that it reads the same under any console encoding.
    click.echo(json.dumps(value))


def tell(message: str) -> None:
    click.echo(printable(message), err=True)


def require_terminal(instead: str) -> None:
    """Stop a command that would open the app where nobody can use it."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise FlashcardsError(f"the app needs a terminal, and none is attached. Try `{instead}`.")
