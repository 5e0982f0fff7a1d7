"""Writing cards: appending one, or handing a note to the user's own editor."""

import os
import shlex
import shutil
from pathlib import Path

from flashcards.cards import Card
from flashcards.collection.core import Collection
from flashcards.formats.writer import append_card
from flashcards.problems import FlashcardsError
from flashcards.storage import queues, search
from flashcards.storage.durable import append_durably
from flashcards.storage.location import is_skipped, real_path
from flashcards.text import as_unicode, folded

INBOX = "inbox.md"

_USUAL_ARGUMENTS = ("+{line}", "{file}")  # vi, nano, emacs and most others
_EDITOR_ARGUMENTS = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "zed", "hx", "helix"), ("{file}:{line}",)),
    **dict.fromkeys(("notepad", "open", "xdg-open"), ("{file}",)),
    **dict.fromkeys(("kate", "mate", "idea", "pycharm"), ("--line", "{line}", "{file}")),
    "notepad++": ("-n{line}", "{file}"),
}


def default_file(collection: Collection) -> str:
    """Where a new card goes, relative to the opened folder."""
    return collection.location.opened.name if collection.location.is_file else INBOX


def same_question(collection: Collection, question: str) -> Card | None:
    """A card anywhere in the collection that already asks this."""
    alike = queues.rows(collection.index, search.asking_like(question))
    wanted = folded(question).split()
    return next(
        (card for card in collection.cards_at(alike) if folded(card.question).split() == wanted),
        None,
    )


def add_card(collection: Collection, question: str, answer: str, file: str = "") -> Card:
    """Append a card to a file under the opened folder, leaving every byte before it alone."""
    if question + answer != as_unicode(question + answer):
        raise FlashcardsError("this card's text is not valid Unicode. Use a UTF-8 locale.")
    path = real_path(collection.folder / (file or default_file(collection)))
    if not path.is_relative_to(collection.location.top):
        path = collection.folder / (file or default_file(collection))  # behind a followed link
    if ".." in path.parts or not path.is_relative_to(collection.location.top):
        raise FlashcardsError(f"{file} lies outside {collection.folder}. Choose a file inside it.")
    name = collection.location.name_of(path)
    if any(map(is_skipped, name.split("/"))):
        raise FlashcardsError(f"{file} is hidden, so its cards would not be read. Choose another.")

    def rows_in_file() -> list[int]:
        return queues.rows(collection.index, search.under_path(name))

    collection.refresh()
    count_before = len(rows_in_file())
    try:
        data = path.read_bytes() if path.exists() else b""
        addition = append_card(name, data, question, answer, collection.store.vault_of(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        append_durably(path, addition)
    except OSError as error:
        raise FlashcardsError(f"{path}: the card was not added: {error.strerror}.") from error
    collection.refresh()
    for card in collection.cards_at(rows_in_file()[count_before:]):
        return card
    raise FlashcardsError(f"The card is in {path}, which is not among the files being studied.")


def editor_command(file: Path, line: int) -> list[str] | str:
    """What to run to edit a file at a line: $VISUAL, else $EDITOR, else a plain editor."""
    is_windows = os.name == "nt"
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    typed = chosen.strip() or ("notepad" if is_windows else "nano")
    try:
        # A bare path may hold spaces. Windows paths keep their backslashes.
        words = [typed] if shutil.which(typed) else shlex.split(typed, posix=not is_windows)
    except ValueError:
        words = [typed]
    name, *options = (word.strip('"') for word in words)
    program = shutil.which(name)
    if not program:
        trouble = f'The editor "{chosen}" was not found.' if chosen else "No editor is set."
        raise FlashcardsError(f"{trouble} Set VISUAL or EDITOR to yours, then start again.")
    if not file.is_file():
        raise FlashcardsError(f"{file.name} is no longer there.")
    arguments = _EDITOR_ARGUMENTS.get(Path(program).stem.lower(), _USUAL_ARGUMENTS)
    command = [program, *options, *(each.format(file=file, line=line) for each in arguments)]
    if program.lower().endswith((".bat", ".cmd")):
        # Windows hands these to its shell, which would run the end of an unquoted `Q&A.md`.
        return " ".join(f'"{word}"' for word in command)
    return command
