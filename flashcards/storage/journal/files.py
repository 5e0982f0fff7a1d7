"""The files of a journal: finding them, and appending to them durably.

A root is a folder that keeps the history of the notes in and under it.
"""

import errno
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from flashcards.problems import FlashcardsError, explained
from flashcards.storage.files.atomic import append_durably, sync_folder
from flashcards.storage.files.location import JOURNAL_FOLDER, VISIBLE_FOLDER, stand_in_for
from flashcards.storage.files.scan import stamp_of
from flashcards.user_dirs import state_folder

FILE_LIMIT_BYTES = 4_000_000  # Obsidian Sync's standard plan carries no file over 5 MB
# Git then keeps both sides' lines in a merge, and leaves line ends alone on Windows.
GIT_ATTRIBUTES = "*.jsonl merge=union -text\n"
_NOT_WRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR, errno.EEXIST)
_EVENT = re.compile(rb'"v": ?1, ?"id"')
_MACHINE = re.compile(r"[0-9a-f]{8}(?=-)")


class NotSavedError(FlashcardsError):
    """Nothing was recorded."""

    def __init__(self, error: OSError) -> None:
        where = f"{error.filename}: " if error.filename else ""
        super().__init__(f"Not saved: {where}{explained(error)}")


class RewrittenError(FlashcardsError):
    """Lines that were read before are no longer where they were, so all must be read again."""

    def __str__(self) -> str:
        return "the journal keeps changing. Try again when git or your sync tool has finished."


class JournalFile(NamedTuple):
    path: Path
    size: int
    stamp: int

    def read(self) -> bytes:
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise _unreadable(self.path, error) from error


def file_at(path: Path) -> JournalFile:
    status = path.stat()
    return JournalFile(path, status.st_size, stamp_of(status))


def just_written(path: Path) -> JournalFile:
    """The file or, if git has already taken it away, a stamp that no file has."""
    with suppress(FileNotFoundError):
        return file_at(path)
    return JournalFile(path, 0, 0)


def journal_folders(root: Path) -> dict[str, Path]:
    """Every folder from which a root's history is read, by its kind."""
    return {
        "hidden": root / JOURNAL_FOLDER,
        "visible": root / VISIBLE_FOLDER,
        "elsewhere": stand_in_for(root) / JOURNAL_FOLDER,
    }


def folder_in_use(root: Path) -> Path:
    """Where a root's new events go, if it can be written."""
    visible = root / VISIBLE_FOLDER
    return visible if os.path.isdir(visible) else root / JOURNAL_FOLDER  # noqa: PTH112


def writable_folder(root: Path) -> Path:
    """Where a root's new events will go: the folder in use, or else one in the data folder."""
    folder = folder_in_use(root)
    nearest = next(filter(os.path.exists, (folder, *folder.parents)))
    is_writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    return folder if is_writable else journal_folders(root)["elsewhere"]


def journal_files(root: Path) -> list[JournalFile]:
    return [file for folder in journal_folders(root).values() for file in files_in(folder)]


def files_in(folder: Path) -> list[JournalFile]:
    """Sync tools put their mark before or after the ending, so any name that holds it counts."""
    try:
        with os.scandir(folder) as listing:
            entries = [entry for entry in listing if ".jsonl" in entry.name and entry.is_file()]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise _unreadable(folder, error) from error
    files = []
    for entry in entries:
        if not entry.name.startswith((".", "~")):  # a sync tool's or an editor's work in progress
            with suppress(FileNotFoundError):
                files.append(file_at(folder / entry.name))
    return files


def append(lines: bytes, root: Path, current: Path | None = None, machine: str = "") -> Path:
    """Put lines on the disk, at the end of `current` or in a new file, and say which file."""
    ways = [
        *([partial(_continue_file, current)] if current else []),
        partial(_start_file, folder_in_use(root), machine),
        partial(_start_file, journal_folders(root)["elsewhere"], machine),
    ]
    refusals = []
    for write in ways:
        try:
            return write(lines)
        except OSError as error:
            if error.errno not in _NOT_WRITABLE:
                raise NotSavedError(error) from error
            refusals.append(error)
    raise NotSavedError(refusals[0])


def as_new_files(lines: Iterable[bytes], root: Path) -> Iterator[tuple[str, bytes]]:
    """The files, by their names under a root, that add these lines to its journal."""
    folder = folder_in_use(root)
    for number, piece in enumerate(in_pieces(lines)):
        yield (folder / _new_file_name()).relative_to(root).as_posix(), piece
        if number == 0 and not os.path.lexists(attributes := _attributes_of(folder)):
            yield attributes.relative_to(root).as_posix(), GIT_ATTRIBUTES.encode()


def in_pieces(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Whole lines, a file's worth at a time."""
    piece = bytearray()
    for line in lines:
        piece += line
        if len(piece) > FILE_LIMIT_BYTES:
            yield bytes(piece)
            piece.clear()
    if piece:
        yield bytes(piece)


def write_again(file: JournalFile, root: Path) -> None:
    """Put a file's lines in a root's journal, under the name of the machine that wrote them."""
    for piece in in_pieces(BytesIO(file.read())):
        append(piece, root, machine=machine_of(file))


def move_to_visible(root: Path) -> bool:
    """Empty the hidden folder into the visible one, if that exists. Says whether a file moved."""
    hidden = root / JOURNAL_FOLDER
    files = list(filter(holds_events, files_in(hidden))) if folder_in_use(root) != hidden else []
    if not (files and all(os.access(folder, os.W_OK) for folder in (hidden, folder_in_use(root)))):
        return False
    for file in files:
        write_again(file, root)
        file.path.unlink(missing_ok=True)
    return True


def holds_events(file: JournalFile) -> bool:
    """Asked before a file is deleted, since a folder can be a link to one with other data."""
    return bool(_EVENT.search(file.read()))


def machine_of(file: JournalFile) -> str:
    """The label of the machine that wrote a file, or nothing if the file was renamed."""
    return found[0] if (found := _MACHINE.search(file.path.name)) else ""


def this_machine() -> str:
    """Only a label for this machine's files, so a state folder that fails costs nothing."""
    file = state_folder() / "machine-id"
    with suppress(OSError, ValueError):
        return f"{int(file.read_text(encoding='ascii'), 16):08x}"
    machine = os.urandom(4).hex()
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(machine, encoding="ascii")
    return machine


def _continue_file(file: Path, lines: bytes) -> Path:
    append_durably(file, lines)
    return file


def _start_file(folder: Path, machine: str, lines: bytes) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    if not os.path.lexists(attributes := _attributes_of(folder)):
        append_durably(attributes, GIT_ATTRIBUTES.encode())
    file = folder / _new_file_name(machine)
    append_durably(file, lines)
    for above in file.parents[:3]:
        sync_folder(above)
    return file


def _new_file_name(machine: str = "") -> str:
    """The random part keeps two machines apart even if one was cloned from the other."""
    return f"{machine or this_machine()}-{os.urandom(4).hex()}.jsonl"


def _attributes_of(folder: Path) -> Path:
    return (folder if folder.name == VISIBLE_FOLDER else folder.parent) / ".gitattributes"


def _unreadable(path: Path, error: OSError) -> FlashcardsError:
    """Going on without it would show reviewed cards as new."""
    return FlashcardsError(
        f"{path}: this part of the history cannot be read: {error.strerror}. "
        "Check its permissions, or wait for your sync tool to fetch it."
    )
