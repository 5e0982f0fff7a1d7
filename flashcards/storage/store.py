"""A collection's notes and journal, and the index that is kept equal to them."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from io import BytesIO
from pathlib import Path

from flashcards.formats.markdown.obsidian_settings import Vault, load_vault
from flashcards.formats.read_options import ReadOptions
from flashcards.problems import FlashcardsError, Problem
from flashcards.progress import Progress, silently
from flashcards.storage.changes import Changes
from flashcards.storage.files.location import Location
from flashcards.storage.files.scan import UNSETTLED, FolderScan, read_ordinary_file, stamp_of
from flashcards.storage.files.shape_rules import options_for, take_in_shapes
from flashcards.storage.index.database import Index
from flashcards.storage.index.parallel import Map, sharing_work
from flashcards.storage.journal import files
from flashcards.storage.journal.local_copy import CopiedFile, LocalCopy

_NO_VAULT = Vault()
_NOTES_WALKED_IN_A_MOMENT = 500
_WORTH_SHARING_NOTE_BYTES, _WORTH_SHARING_JOURNAL_BYTES = 2_000_000, 20_000_000


class Store:
    """The loaders and the linker are imported only once something has changed."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.index = Index(location.index_file, self._sync, self._reread_journal)
        self.zone: str = ""  # in which the notes' times of day are read
        self._vaults: dict[str, Vault] = {}
        self._shapes: dict[str, ReadOptions] = {}
        self._copies: dict[str, LocalCopy] = {}
        self._real_paths: dict[str, Path] = {}

    @cached_property
    def scan(self) -> FolderScan:
        return FolderScan(self.location)

    def is_slow_to_walk(self) -> bool:
        return bool(self.index.value("SELECT count(*) FROM files") >= _NOTES_WALKED_IN_A_MOMENT)

    def can_wait_for_sync(self, name: str) -> bool:
        """Whether this note and the journal are as last read."""
        index = self.index
        with suppress(OSError):
            stamp = stamp_of((self.location.top / name).stat())
            if stamp == index.value("SELECT stamp FROM files WHERE path = ?", name):
                return not self._stale_journal((index.get_meta("roots") or "").split("\n"))
        return False

    def sync(self, progress: Progress = silently) -> set[str]:
        """Bring the index up to date. Returns the keys touched, if any card came or changed."""
        return self.index.with_recovery(lambda: self._sync(progress))

    def sync_journal(self) -> None:
        """The part of `sync` that needs no walk over the notes."""
        self.index.with_recovery(
            lambda: self._update(self._stale_journal(self.scan.roots), silently, notes_too=False)
        )

    def append(self, lines_by_root: Mapping[str, bytes], *, in_haste: bool = False) -> None:
        """Put events on the disk, then in the index. Raises NotSavedError if the disk refuses.

        With `in_haste`, the index takes them in at its `catch_up`, and stays locked until then.
        """

        def write() -> None:
            steps = self._append(unsaved)
            next(steps)
            self.index.put_off(steps)

        self.tidy_journals(lines_by_root)
        unsaved = [
            (root, piece)
            for root, lines in lines_by_root.items()
            for piece in files.in_pieces(BytesIO(lines))
        ]
        # If the index fails part way, its rebuilding finds what was saved; the rest goes on.
        self.index.with_recovery(write)
        if not in_haste:
            self.index.catch_up()

    def tidy_journals(self, roots: Iterable[str]) -> None:
        """Write back the events that went missing, and move hidden files to a visible folder."""
        has_written = False
        for copy in map(self.copy_of, roots):
            with suppress(OSError, FlashcardsError):  # it can wait, since nothing is lost
                has_written |= copy.restore()
                has_written |= files.move_to_visible(copy.root)
        if has_written:
            self.sync_journal()

    def copy_of(self, root: str) -> LocalCopy:
        if root not in self._copies:
            self._copies[root] = LocalCopy(self.location.top / root)
        return self._copies[root]

    def real_path(self, name: str) -> Path:
        """Where a note or a folder is, with links followed."""
        if name not in self._real_paths:
            self._real_paths[name] = Path(os.path.realpath(self.location.top / name))
        return self._real_paths[name]

    def vault_of(self, name: str) -> Vault:
        folders = [folder for folder in self._vaults if name.startswith(folder)]
        vault = self._vaults[max(folders, key=len)] if folders else _NO_VAULT
        vault = vault._replace(zone=self.zone) if self.zone else vault
        options = options_for(self._shapes, name) if self._shapes else None
        return vault._replace(options=options) if options else vault

    def _sync(self, progress: Progress = silently) -> set[str]:
        self.scan = FolderScan(self.location)
        self._copies, self._real_paths = {}, {}
        if self.scan.stages:
            from flashcards.storage.files.staging import finish_interrupted

            for stage in self.scan.stages:
                finish_interrupted(stage)
            self.scan = FolderScan(self.location)
        self._read_vaults()
        self._shapes = take_in_shapes(self.location.top, self.scan)
        stale, gone = self._stale_notes()
        notes_too = bool(stale or gone) or self._roots_have_changed()
        journal_too = self._stale_journal(self.scan.roots)
        return self._update(journal_too, progress, notes_too=notes_too, stale=stale)

    def _roots_have_changed(self) -> bool:
        return bool((self.index.get_meta("roots") or "") != "\n".join(sorted(self.scan.roots)))

    def _read_vaults(self) -> None:
        self._vaults = {}
        for folder in self.scan.vaults:
            vault, problems = load_vault(self.location.top, folder.rstrip("/"), read_ordinary_file)
            self._vaults[folder] = vault
            self.scan.problems += problems

    def _reading_rules(self) -> str:
        """When these change, every note is read again. Empty while all are the defaults."""
        rules = self._vaults, self._shapes, self.zone
        return repr(rules) if any(rules) else ""

    def _stale_notes(self) -> tuple[list[str], list[str]]:
        known: dict[str, int] = dict(self.index.read("SELECT path, stamp FROM files"))
        notes = self.scan.notes
        gone = [name for name in known if name not in notes]
        if (self.index.get_meta("vaults") or "") != self._reading_rules():
            return list(notes), gone
        return [
            name for name, stamp in notes.items() if stamp == UNSETTLED or known.get(name) != stamp
        ], gone

    def _stale_journal(self, roots: Iterable[str]) -> bool:
        """Whether the index, or this machine's copy, differs from the journal."""
        stamps: dict[str, int] = {}
        for copy in map(self.copy_of, roots):
            journal = files.journal_files(copy.root)
            if copy.is_behind(journal):
                return True
            stamps |= {str(file.path): file.stamp for file in journal + copy.missing_files()}
        return stamps != dict(self.index.read("SELECT path, stamp FROM journals"))

    def _copied_journals(self) -> list[CopiedFile]:
        """Update the copies. Returns every file whose events count."""
        known_stamps = set(self.index.column("SELECT stamp FROM journals"))
        found: list[CopiedFile] = []
        for root in self.scan.roots:
            copy = self.copy_of(root)
            copy.update(known_stamps)
            journal = files.journal_files(copy.root)
            found += (CopiedFile(file, root, copy.path_for(file.path)) for file in journal)
            found += (CopiedFile(file, root, file.path) for file in copy.missing_files())
        return found

    def _update(
        self, journal_too: bool, progress: Progress, *, notes_too: bool, stale: Sequence[str] = ()
    ) -> set[str]:
        if not (journal_too or notes_too):
            return set()
        changes = Changes()
        with self.index.transaction():
            journals = self._copied_journals() if journal_too else []
            with sharing_work(is_large=self._is_large(stale, journals)) as shared_map:
                if notes_too:
                    self._load_notes(changes, progress, shared_map)
                if journal_too:
                    from flashcards.storage.index.load_journal import JournalLoader

                    JournalLoader(self.index, changes, progress).load(journals, shared_map)
            self._relink(changes)
            self.index.build_card_indexes()
        return changes.keys if changes.cards_changed else set()

    def _reread_journal(self) -> None:
        from flashcards.storage.index.load_journal import JournalLoader

        changes = Changes()
        with self.index.transaction():
            journals = self._copied_journals()
            loader = JournalLoader(self.index, changes, silently)
            loader.forget_everything()
            loader.load(journals, map)
            self._relink(changes)

    def _is_large(self, notes: Sequence[str], journals: Iterable[CopiedFile]) -> bool:
        """Whether there is enough to read for other processes to save more than they cost."""
        read = self.index.value("SELECT total(bytes_read) FROM journals")
        if sum(each.file.size for each in journals) - read > _WORTH_SHARING_JOURNAL_BYTES:
            return True
        size = 0
        for name in notes if len(notes) > 1 else ():
            with suppress(OSError):
                size += (self.location.top / name).stat().st_size
            if size > _WORTH_SHARING_NOTE_BYTES:
                return True
        return False

    def _load_notes(self, changes: Changes, progress: Progress, shared_map: Map) -> None:
        from flashcards.storage.index.conflict_copies import copies_to_reread, find_copies
        from flashcards.storage.index.load_notes import NoteLoader
        from flashcards.storage.index.note_rows import read_notes

        # Asked again under the lock, since another process may have just done the work.
        stale, gone = self._stale_notes()
        loader = NoteLoader(self.index, changes, progress)
        loader.remove(gone)
        stale += copies_to_reread(self.index, stale + gone)
        notes = loader.enrol(list(dict.fromkeys(stale)), str(self.location.top), self.vault_of)
        loader.load(notes, read_notes(notes, shared_map), self.scan.notes)
        for problem in find_copies(self.index, self.scan.notes.keys(), changes.files):
            loader.withhold(problem)
        self.index.set_meta("vaults", self._reading_rules())
        if self._roots_have_changed():  # and with them the hashes of paths
            changes.keys.update(self.index.column("SELECT key FROM histories"))
            self.index.set_meta("roots", "\n".join(sorted(self.scan.roots)))

    def _relink(self, changes: Changes) -> None:
        if changes.keys or changes.files:
            from flashcards.storage.identity.link import relink

            relink(self.index, self.scan, changes)
        if changes.rows:
            from flashcards.storage.index.merge_histories import merge_schedules

            merge_schedules(self.index, changes.rows)

    def _append(self, unsaved: list[tuple[str, bytes]]) -> Iterator[None]:
        """Yields once, when the events are on the disk."""
        from flashcards.storage.index.load_journal import JournalLoader

        with self.index.transaction():
            saved = []
            for root, lines in unsaved.copy():
                current = self._own_file(root, room_for=len(lines))
                path = files.append(lines, self.location.top / root, current)
                del unsaved[0]
                saved.append((root, lines, files.just_written(path)))
            yield
            changes = Changes()
            # A progress callback may stop the work, which must not happen now.
            loader = JournalLoader(self.index, changes, silently)
            for root, lines, file in saved:
                copy = self.copy_of(root)
                copy.append(file.path, lines)
                self.index.set_meta(f"journal of {root}", f"{file.stamp} {file.path}")
                loader.take_appended(CopiedFile(file, root, copy.path_for(file.path)), lines)
            self._relink(changes)

    def _own_file(self, root: str, room_for: int) -> Path | None:
        """The file to go on with: ours, not full, and exactly as we left it."""
        stamp, _, path = (self.index.get_meta(f"journal of {root}") or "").partition(" ")
        is_read = self.index.value("SELECT 1 FROM journals WHERE path = ?", path)
        with suppress(OSError):
            status = Path(path).stat()
            is_as_left = is_read and str(stamp_of(status)) == stamp
            if is_as_left and status.st_size + room_for <= files.FILE_LIMIT_BYTES:
                return Path(path)
        return None

    def journal_problems(self) -> list[Problem]:
        damaged = self.index.read(
            """SELECT path, line FROM bad_lines
            UNION ALL SELECT path, lines_read + 1 FROM journals WHERE is_torn"""
        )
        message = "this line of the journal is torn or garbled; every other line still counts"
        remedy = "If a sync is under way, let it finish. Otherwise delete the line."
        top = f"{self.location.top}{os.sep}"
        problems = [
            Problem(
                Path(path.removeprefix(top)).as_posix(), line, "warning", "journal", message, remedy
            )
            for path, line in damaged
        ]
        message = "part of this history has gone missing; this machine's copy of it still counts"
        remedy = "There is nothing to do: it is restored when you next study."
        for copy in filter(LocalCopy.missing_files, map(self.copy_of, self.scan.roots)):
            name = self.location.name_of(files.folder_in_use(copy.root))
            problems.append(Problem(name, 1, "warning", "history-missing", message, remedy))
        return problems
