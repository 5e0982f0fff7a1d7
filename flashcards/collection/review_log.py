"""Where a collection's history is kept, moving it into view, and erasing it."""

import os
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from flashcards.collection.collection import Collection
from flashcards.problems import FlashcardsError, explaining_failure
from flashcards.storage.files.location import VISIBLE_FOLDER
from flashcards.storage.journal import files
from flashcards.storage.journal.local_copy import LocalCopy
from flashcards.storage.journal.missing_events import events_in, last_written, remove_events


class Machine(NamedTuple):
    id: str
    is_this_one: bool
    last_wrote: datetime


class ReviewLog(NamedTuple):
    """The history of the notes in and under one folder."""

    folder: Path
    is_visible: bool
    local_copy: Path
    machines: list[Machine]  # the latest first


def review_logs(collection: Collection) -> list[ReviewLog]:
    """The log that the opened path writes to, then those of subfolders that have their own."""
    return [_describe(collection.store.copy_of(root)) for root in _roots(collection)]


def make_visible(collection: Collection) -> None:
    """From now on every machine that gets the new folder writes its history there."""
    roots = _roots(collection)
    for root in roots:
        folder = collection.location.top / root / VISIBLE_FOLDER
        with explaining_failure(folder):
            folder.mkdir(exist_ok=True)
    collection.store.tidy_journals(roots)


def erasable_logs(collection: Collection) -> list[ReviewLog]:
    """Raises FlashcardsError if the opened path shares its log with other notes."""
    return [_describe(copy) for copy in _erasable_copies(collection)]


def erase(collection: Collection) -> None:
    """Delete the history, and every copy of it that this machine has made."""
    store = collection.store
    # A folder that the cards have left, and that is gone, has nothing but its copy.
    former = [LocalCopy(root) for root in store.scan.copied_roots if not os.path.lexists(root)]
    # Without the lock, another process could take the journal for lost, and restore it.
    with store.index.transaction():
        for copy in _erasable_copies(collection):
            with explaining_failure(copy.root):
                _erase_journal(copy, former)
    store.sync_journal()  # for an app that has the index open, and would go on reading it
    store.index.delete()


def _erase_journal(copy: LocalCopy, former: list[LocalCopy]) -> None:
    journal = list(filter(files.holds_events, files.journal_files(copy.root)))
    ids = {event.id for file in journal + copy.missing_files() for event in events_in(file)}
    copy.remember_erased(ids)
    for old in former:
        if old.root.is_relative_to(copy.root):
            old.delete()
        for file in old.files() + old.missing_files():
            remove_events(file, ids)
    for file in journal:
        file.path.unlink(missing_ok=True)
    copy.delete()


def _roots(collection: Collection) -> list[str]:
    store, prefix = collection.store, f"{collection.scope}/".lstrip("/")
    own = store.scan.root_of(prefix)
    below = (root for root in sorted(store.scan.roots - {own}) if root.startswith(prefix))
    # A link leads to another collection, whose history is not this one's to move or erase.
    inside = (root for root in below if store.real_path(root) == store.location.top / root)
    return [own, *(root for root in inside if _has_history(store.copy_of(root)))]


def _has_history(copy: LocalCopy) -> bool:
    return copy.folder.exists() or bool(files.journal_files(copy.root))


def _erasable_copies(collection: Collection) -> list[LocalCopy]:
    copies = list(map(collection.store.copy_of, _roots(collection)))
    if copies[0].root != collection.location.opened:
        raise FlashcardsError(
            f"{collection.location.opened} shares its history with all of {copies[0].root}. "
            "Name that folder to erase it all, or use Forget in the browser for some cards."
        )
    return copies


def _describe(copy: LocalCopy) -> ReviewLog:
    journal = files.journal_files(copy.root)
    latest: dict[str, datetime] = {}
    for file in journal + copy.missing_files():
        machine = files.machine_of(file)
        if machine and (at := last_written(file)):
            latest[machine] = max(at, latest.get(machine, at))
    machines = [Machine(name, name == files.this_machine(), at) for name, at in latest.items()]
    machines.sort(key=lambda machine: machine.last_wrote, reverse=True)
    folder = files.writable_folder(copy.root)
    return ReviewLog(folder, folder.name == VISIBLE_FOLDER, copy.folder, machines)
