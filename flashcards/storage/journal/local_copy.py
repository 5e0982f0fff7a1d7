"""This machine's own copy of a journal, which git, a move or a sync tool cannot take away.

The copy's folder holds each journal file as it was last seen. When a file is deleted or rewritten,
the events that are then in no file of the journal go to the subfolder `missing`. They are read
with the journal from there, until they are written back to it or turn up again.
"""

import os
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from flashcards.problems import FlashcardsError
from flashcards.storage.files.location import COPY_LABEL, copy_folder_of
from flashcards.storage.journal.files import (
    JournalFile,
    file_at,
    files_in,
    journal_files,
    journal_folders,
    write_again,
)
from flashcards.text import counted
from flashcards.user_dirs import state_folder

_MISSING, _NOTICE = "missing", "to-tell.txt"
_PIECE_BYTES = 1 << 16


class CopiedFile(NamedTuple):
    """A file whose events count."""

    file: JournalFile
    root: str
    copy: Path  # where this machine keeps the same bytes


class LocalCopy:
    """Trouble with the copy never stops the work: the journal itself is still there."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folder = copy_folder_of(root)

    def files(self) -> list[JournalFile]:
        return _listed(self.folder)

    def missing_files(self) -> list[JournalFile]:
        return _listed(self.folder / _MISSING)

    def path_for(self, journal_file: Path) -> Path:
        return self.folder / self._name_for(journal_file)

    def is_behind(self, journal: list[JournalFile]) -> bool:
        """Whether a file of the journal has come, gone or changed in size."""
        kept = {file.path.name: file.size for file in self.files()}
        return kept != {self._name_for(file.path): file.size for file in journal if file.size}

    def update(self, known_stamps: Container[int]) -> None:
        """Make the copy equal to the journal, setting aside what the journal has lost."""
        # The copy is listed and read first, so that another process's grade cannot look lost.
        kept = {file.path.name: file for file in self.files()}
        journal = {self._name_for(file.path): file for file in journal_files(self.root)}
        rewritten = [file for name, file in kept.items() if name not in journal]
        for name, file in journal.items():
            old = kept.get(name)
            is_current = old and old.size == file.size and file.stamp in known_stamps
            with suppress(OSError):
                if not (is_current or self._extend(old, file)) and old:
                    rewritten.append(old)
        if rewritten or self.missing_files():
            with suppress(OSError, FlashcardsError):
                self._replace(rewritten, journal)

    def append(self, journal_file: Path, lines: bytes) -> None:
        """Copy what was just appended. If this is cut short, the next update mends it."""
        with suppress(OSError):
            self._create()
            with self.path_for(journal_file).open("ab") as file:
                file.write(lines)

    def restore(self) -> bool:
        """Write missing events back, and say if there were any. The next update finds them."""
        missing = self.missing_files()
        for file in missing:
            write_again(file, self.root)
        return bool(missing)

    def leave_notice(self, text: str) -> None:
        with suppress(OSError):
            (self.folder / _NOTICE).write_text(text, encoding="utf-8")

    def take_notice(self) -> str:
        """What the user has yet to be told, if anything. It is given only once."""
        with suppress(OSError, ValueError):
            text = (self.folder / _NOTICE).read_text(encoding="utf-8")
            (self.folder / _NOTICE).unlink()
            return text
        return ""

    def is_part_of(self, other: "LocalCopy") -> bool:
        """Whether the other has all of these files, as it does once a folder has been renamed."""
        theirs = {file.path.name: file for file in other.files()}
        return (
            bool(self.files())
            and not self.missing_files()
            and all(
                file.path.name in theirs and theirs[file.path.name].read().startswith(file.read())
                for file in self.files()
            )
        )

    def retire(self) -> None:
        """Treat this as the copy of a deleted subfolder, whose cards may yet turn up somewhere."""
        former_root = self.root / f".earlier-notes-{os.urandom(4).hex()}"
        with suppress(OSError):
            # The label first: if the rest is cut short, the copy is still found by its root.
            (self.folder / COPY_LABEL).write_bytes(os.fsencode(former_root))
            self.folder.rename(copy_folder_of(former_root))

    def delete(self) -> None:
        from shutil import rmtree  # slow to import, and every command loads this module

        rmtree(self.folder, ignore_errors=True)

    def remember_erased(self, event_ids: Iterable[str]) -> None:
        """A collection that the cards came from may still hold these events, and offer them."""
        names = sorted({*self.erased_ids(), *event_ids})
        self._erased_file.parent.mkdir(parents=True, exist_ok=True)
        self._erased_file.write_text("\n".join(names), encoding="utf-8")

    def erased_ids(self) -> list[str]:
        with suppress(OSError, ValueError):
            return self._erased_file.read_text(encoding="utf-8").splitlines()
        return []

    @property
    def _erased_file(self) -> Path:
        return state_folder() / "erased" / self.folder.name

    @cached_property
    def _kinds(self) -> dict[Path, str]:
        return {folder: kind for kind, folder in journal_folders(self.root).items()}

    def _name_for(self, journal_file: Path) -> str:
        return f"{self._kinds[journal_file.parent]}-{journal_file.name}"

    def _create(self) -> None:
        label = self.folder / COPY_LABEL
        if not (label.exists() and label.stat().st_size):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            label.write_bytes(os.fsencode(os.path.realpath(self.root)))

    def _extend(self, old: JournalFile | None, file: JournalFile) -> bool:
        """Copy what a file has gained. Returns False if it no longer begins as it did."""
        with file.path.open("rb") as journal, old.path.open("rb") if old else BytesIO() as kept:
            while piece := kept.read(_PIECE_BYTES):
                if journal.read(len(piece)) != piece:
                    return False
            if gained := journal.read():
                self.append(file.path, gained)
        return True

    def _replace(self, rewritten: list[JournalFile], journal: dict[str, JournalFile]) -> None:
        """Copy these files afresh. A line is let go only if it will then be in the copy.

        Finding it in the journal is not enough: in a rebase it may be gone again the next moment.
        """
        names = {old.path.name for old in rewritten}
        fresh = {file.path: file.read() for name, file in journal.items() if name in names}
        others = (self._copy_if_whole(file) for name, file in journal.items() if name not in names)
        self._set_aside(rewritten, chain(fresh.values(), map(JournalFile.read, others)))
        for old in rewritten:
            old.path.unlink(missing_ok=True)
        for path, lines in fresh.items():
            if lines:
                self.append(path, lines)

    def _copy_if_whole(self, file: JournalFile) -> JournalFile:
        """Or else the file itself, so that a full disk does not make its lines look lost."""
        with suppress(OSError):
            if (copy := file_at(self.path_for(file.path))).size >= file.size:
                return copy
        return file

    def _set_aside(self, rewritten: list[JournalFile], present: Iterable[bytes]) -> None:
        from flashcards.storage.journal.missing_events import set_aside

        if count := set_aside(rewritten, present, self.folder / _MISSING):
            self.leave_notice(
                f"Part of the review history in {self.root} has gone missing "
                f"({counted(count, 'line')}). It still counts, since this machine keeps a copy, "
                "and will be restored when you next study. To start afresh instead, "
                "use `flashcards review-log --erase`."
            )


def _listed(folder: Path) -> list[JournalFile]:
    with suppress(FlashcardsError):
        return files_in(folder)
    return []
