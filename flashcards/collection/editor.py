"""The command that opens a note, at a line, in the user's own editor."""

import os
import shlex
import shutil
from pathlib import Path

from flashcards.problems import FlashcardsError

_USUAL_ARGUMENTS = ("+{line}", "{file}")  # vi, nano, emacs and most others
_EDITOR_ARGUMENTS = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor"), ("--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "zed", "hx", "helix"), ("{file}:{line}",)),
    **dict.fromkeys(("notepad", "open", "xdg-open"), ("{file}",)),
    **dict.fromkeys(("kate", "mate", "idea", "pycharm"), ("--line", "{line}", "{file}")),
    "notepad++": ("-n{line}", "{file}"),
}


def editor_command(file: Path, line: int) -> list[str] | str:
    """What to run to edit a file at a line: $VISUAL, else $EDITOR, else a plain editor."""
    is_windows = os.name == "nt"
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    plain = "notepad" if is_windows else shutil.which("nano") or "vi"
    typed = chosen.strip() or plain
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
