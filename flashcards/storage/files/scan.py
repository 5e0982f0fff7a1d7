"""One walk over a collection: which notes and journals there are, and whether they changed."""

import errno
import os
import stat
import time
from functools import cache
from io import StringIO
from operator import attrgetter
from pathlib import Path
from unicodedata import normalize
from zlib import crc32

from flashcards.formats.kinds import DATA_ENDINGS, DECK_ENDINGS, MAX_FILE_BYTES
from flashcards.problems import Problem
from flashcards.storage.files.location import (
    MARKERS,
    OWN_FOLDER,
    REPOSITORY,
    STAGE_PREFIX,
    VAULT_FOLDER,
    Location,
    copied_roots,
    home,
    is_skipped,
    stand_in_for,
)
from flashcards.text import as_unicode

# The stamp of a file so fresh that it could be saved again within the same tick of its clock.
UNSETTLED = 0
_COARSEST_TICK_NS = 2_000_000_000  # FAT's


def stamp_of(status: os.stat_result) -> int:
    """A number that changes when a file does, even if an editor restores its size and time."""
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))


class FolderScan:
    """Notes and folders are named relative to the top; a folder's name ends with a slash."""

    def __init__(self, location: Location) -> None:
        self.notes: dict[str, int] = {}  # name to stamp
        self.data_files: list[str] = []  # tables and JSON, which are notes only if given a shape
        self.roots = {""}  # folders that keep their own journal
        self.vaults: list[str] = []
        self.stages: list[Path] = []
        self.problems: list[Problem] = []
        self.copied_roots = copied_roots()
        self._top = location.top
        self._now_ns = time.time_ns()
        self._followed = {str(location.top)}
        self._real_places = cache(_real_places)

        pending = self._read_folder("")
        if location.is_shallow:
            return
        if location.top == home():  # which never keeps the history of its subfolders
            self.roots.update(pending)
        below = (root for root in self.copied_roots if root.is_relative_to(location.top))
        copied = {f"{location.name_of(root)}/" for root in below}
        while pending:
            folder = pending.pop()
            pending += self._read_folder(folder)
            if folder in copied:
                self.roots.add(folder)
        self._add_roots_with_stand_ins()

    def root_of(self, name: str) -> str:
        """The folder that keeps a note's history: the one found when the note is opened alone."""
        folder = name[: name.rfind("/") + 1]
        while folder not in self.roots:
            folder = folder[: folder.rfind("/", 0, -1) + 1]
        return folder

    def path_hash(self, name: str) -> int:
        """Relative to the journal that records it, so that it is the same on every machine."""
        return crc32(normalize("NFC", name.removeprefix(self.root_of(name))).encode())

    def _read_folder(self, folder: str) -> list[str]:
        try:
            with os.scandir(self._top / folder) as listing:
                entries = sorted(listing, key=attrgetter("name"))
        except OSError as error:
            self._report(folder or ".", error)
            return []
        subfolders = []
        for entry in entries:
            name = entry.name
            try:
                if is_skipped(name):
                    self._note_marker(folder, name)
                elif not name.isascii() and name != as_unicode(name):
                    self._report_name(folder, entry)
                elif entry.is_symlink() and not self._should_follow(folder, entry):
                    continue
                elif entry.is_dir():
                    subfolders.append(f"{folder}{name}/")
                    self._note_marker(folder, name)
                elif name.lower().endswith(DECK_ENDINGS) and entry.is_file():
                    self.add_note(folder + name, entry.stat())
                elif name.lower().endswith(DATA_ENDINGS) and entry.is_file():
                    self.data_files.append(folder + name)
            except OSError as error:
                self._report(folder + name, error)
        return subfolders

    def _report_name(self, folder: str, entry: os.DirEntry[str]) -> None:
        if entry.name.lower().endswith(DECK_ENDINGS) or entry.is_dir():
            name, message = as_unicode(folder + entry.name), "this name is not valid Unicode"
            self.problems.append(Problem(name, 1, "error", "unreadable", message, "Rename it."))

    def add_note(self, name: str, status: os.stat_result) -> None:
        if abs(self._now_ns - max(status.st_mtime_ns, status.st_ctime_ns)) < _COARSEST_TICK_NS:
            self.notes[name] = UNSETTLED
        else:
            self.notes[name] = stamp_of(status)

    def _note_marker(self, folder: str, name: str) -> None:
        if name in MARKERS or name == REPOSITORY:
            self.roots.add(folder)
        if name == VAULT_FOLDER:
            self.vaults.append(folder)
        if name.startswith(STAGE_PREFIX):
            self.stages.append(self._top / folder / name)

    def _should_follow(self, folder: str, link: os.DirEntry[str]) -> bool:
        """A link is followed only to a place that is not read already, so loops end."""
        if not (link.is_dir() or link.name.lower().endswith(DECK_ENDINGS)):
            return False
        link.stat()  # fails if it leads nowhere, or round in a circle
        name = folder + link.name
        places = self._real_places(link.path) if link.is_dir() else self._note_behind(link.path)
        if link.is_dir() and places[0] in self._real_places(str(self._top / folder)):
            message = "this link leads back to a folder that holds it, so it is not followed"
            self.problems.append(
                Problem(name, 1, "warning", "link-loop", message, "Remove the link.")
            )
            return False
        if not self._followed.isdisjoint(places):
            return False
        self._followed.add(places[0])
        if link.is_dir():
            self.roots.add(f"{name}/")
        return True

    def _note_behind(self, link: str) -> list[str]:
        """The file that a link really leads to, and then each folder above it.

        A vault may have thousands of links into a few folders, so each folder is resolved once.
        """
        folder, name = os.path.split(link)
        if not os.path.islink(link):  # noqa: PTH114 (Path is too slow for this)
            folders = self._real_places(folder)
            return [os.path.join(folders[0], name), *folders]  # noqa: PTH118
        if os.path.isabs(target := os.readlink(link)):  # noqa: PTH115, PTH117
            return self._real_places(link)
        return self._note_behind(os.path.join(folder, target))  # noqa: PTH118

    def _add_roots_with_stand_ins(self) -> None:
        stand_in = stand_in_for(self._top)
        for folder, subfolders, _files in os.walk(stand_in):
            if OWN_FOLDER in subfolders:
                parts = Path(folder).relative_to(stand_in).parts
                self.roots.add("".join(f"{part}/" for part in parts))

    def _report(self, name: str, error: OSError) -> None:
        self.problems.append(unreadable(as_unicode(name), error))


def _real_places(path: str) -> list[str]:
    """The path with its links followed, and then each folder above it."""
    real = Path(os.path.realpath(path))
    return list(map(str, (real, *real.parents)))


def read_ordinary_file(path: Path) -> bytes:
    """Raises OSError for a device, a pipe or a huge file, whose reading might never end."""
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "it is not an ordinary file")
    if status.st_size > MAX_FILE_BYTES:
        raise OSError(errno.EFBIG, f"it is over {MAX_FILE_BYTES >> 20} MB")
    return path.read_bytes()


def text_or_nothing(path: Path) -> str:
    """A note's text with plain line ends, for a second look. The first reports what is wrong."""
    try:
        return StringIO(read_ordinary_file(path).decode("utf-8-sig"), newline=None).read()
    except (OSError, UnicodeDecodeError):
        return ""


def unreadable(name: str, error: OSError) -> Problem:
    message = f"this cannot be read: {error.strerror}"
    remedy = "Check its permissions and, if it is a link, where it leads."
    return Problem(name, 1, "error", "unreadable", message, remedy)
