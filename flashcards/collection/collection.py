"""Reading a collection: its cards, its settings and what day it is there."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from flashcards.cards import Card, Review
from flashcards.formats.kinds import YAML_ENDINGS
from flashcards.markup.signs import may_embed
from flashcards.problems import FlashcardsError, Problem
from flashcards.progress import Progress, silently
from flashcards.scheduling.study_day import study_day
from flashcards.settings import Settings, read_settings
from flashcards.storage import moved_between_collections
from flashcards.storage.files.location import SETTINGS_FILE, Location
from flashcards.storage.files.scan import read_ordinary_file, unreadable
from flashcards.storage.index import exam_cards, queries, queues, search
from flashcards.storage.index.queues import Order
from flashcards.storage.index.rows import load_cards, row_of, searched_text
from flashcards.storage.index.search import Where
from flashcards.storage.journal.files import folder_in_use, writable_folder
from flashcards.storage.store import Store
from flashcards.text import as_unicode

if TYPE_CHECKING:
    from flashcards.formats.embeds import Embeds
    from flashcards.formats.linked_files import LinkedFiles
    from flashcards.formulas.latex.macros import Macros

__all__ = ["Collection", "Order", "Selection"]

MACROS_FILE = "macros.tex"


class Selection(NamedTuple):
    """Some of the cards under the path that was opened. By default, all of them."""

    deck: str = ""
    search: str = ""

    def narrowed(self, term: str) -> "Selection":
        """With one more term, which an `or` in the search does not get around."""
        return self._replace(search=f"({self.search}) {term}" if self.search.strip() else term)


ALL = Selection()


class Collection:
    """Use it from one thread; `reopen` gives another thread its own."""

    def __init__(self, location: Location, clock: Callable[[], datetime]) -> None:
        self.location = location
        self.now = clock
        self.store = Store(location)
        self.index = self.store.index
        self.scope = location.name_of(location.opened)
        self._prefix = f"{location.name_of(location.folder)}/".lstrip("/")
        self._index_version: int | None = None
        self.was_refreshed = False
        self.settings = Settings()
        self.settings_problems: list[Problem] = []
        self._read_settings()

    def reopen(self, progress: Progress = silently) -> "Collection":
        twin = Collection(self.location, self.now)
        twin.refresh(progress)
        return twin

    def close(self) -> None:
        self.index.close()

    def refresh(self, progress: Progress = silently) -> None:
        """Take in whatever has changed on the disk."""
        self._read_settings()
        vars(self).pop("macros_and_problems", None)
        self.forget_linked_files()
        changed_keys = self.store.sync(progress)
        moved_between_collections.adopt_histories(self.store, changed_keys, progress)
        self.was_changed_elsewhere()
        self.was_refreshed = True

    def is_slow_to_refresh(self) -> bool:
        return self.store.is_slow_to_walk()

    def can_show_before_refresh(self, card: Card) -> bool:
        """Whether the card's own note and the history are as they were last read."""
        return self.store.can_wait_for_sync(self._prefix + card.path)

    def refresh_history(self) -> None:
        """Take in the journal alone, which is quicker when no note has changed."""
        self.store.sync_journal()

    def finish_saving(self) -> None:
        """Let the index take in a grade that is so far only in the journal, and unlock it."""
        self.index.catch_up()

    def was_changed_elsewhere(self) -> bool:
        """Whether another process or thread has written to the index since this was last asked."""
        before, self._index_version = self._index_version, self.index.data_version()
        if before != self._index_version:
            self.forget_linked_files()
        return before != self._index_version

    @property
    def folder(self) -> Path:
        """The folder that cards' and problems' paths are relative to."""
        return self.location.folder

    @property
    def today(self) -> date:
        return study_day(self.now(), self.settings.zone, self.settings.day_starts_at_hour)

    @property
    def history_kept_elsewhere(self) -> Path | None:
        """Where the history goes, if it cannot go beside the notes."""
        root = self.location.top / self.store.scan.root_of(self._prefix)
        folder = writable_folder(root)
        return None if folder == folder_in_use(root) else folder

    def take_notices(self) -> list[str]:
        """What the user has yet to be told about their history. Each notice is given once."""
        notices = (self.store.copy_of(root).take_notice() for root in sorted(self.store.scan.roots))
        return list(filter(None, notices))

    @property
    def macros(self) -> "Macros":
        return self.macros_and_problems[0]

    @cached_property
    def macros_and_problems(self) -> tuple["Macros", list[Problem]]:
        file = self._nearest(MACROS_FILE)
        if file is None:
            return {}, []
        from flashcards.formulas.latex.macros import read_macros

        try:
            text = read_ordinary_file(file).decode("utf-8-sig", errors="replace")
            return read_macros("\n".join(text.splitlines()), self._shown(file))
        except OSError as error:
            return {}, [unreadable(self._shown(file), error)]

    def where(self, selection: Selection = ALL) -> Where:
        """Raises FlashcardsError if the query is malformed."""
        where = search.under_path(self.scope) & search.in_deck(selection.deck)
        return where & self._matching(selection.search) if selection.search else where

    def _matching(self, query: str) -> Where:
        from flashcards.storage.index.query import QueryReader

        today = self.today
        due = partial(exam_cards.due_today, self.index, today)
        planned = partial(exam_cards.planned_days, self.index, today)
        leech_lapses = self.settings.leech_lapses
        reader = QueryReader(today, leech_lapses, due, lambda: self._embedded_text, planned)
        return reader.matching(query)

    def count(self, selection: Selection = ALL) -> int:
        return queues.count(self.index, self.where(selection))

    def rows(
        self, selection: Selection = ALL, order: Order = Order.FILE, limit: int = -1
    ) -> list[int]:
        """Cheap handles on cards, for `cards_at`. They hold until the collection changes."""
        where, today = self.where(selection), self.today
        rows = queues.rows(self.index, where, order, limit, today)
        return (
            exam_cards.soonest_first(self.index, today, where, rows) if order is Order.DUE else rows
        )

    def cards_at(self, rows: Sequence[int]) -> Iterator[Card]:
        for card in self._load(rows):
            yield card._replace(path=self.relative(card.path)) if self._prefix else card

    def _load(self, rows: Sequence[int]) -> Iterator[Card]:
        return self._filled_in(self._brought_forward(rows))

    def _brought_forward(self, rows: Sequence[int]) -> Iterator[Card]:
        """The cards, due today if edited or graded by a wrong clock. The index knows no today."""
        today = self.today
        misdated = queues.misdated_rows(self.index, today)
        for row, card in load_cards(self.index, rows):
            if card.schedule and (card.edited or row in misdated):
                yield card._replace(schedule=card.schedule._replace(due=today))
            else:
                yield card

    def _filled_in(self, cards: Iterator[Card]) -> Iterator[Card]:
        """Each card with what it embeds from other notes."""
        entry = filled_in = None
        for card in cards:
            if card.entry is not entry:  # siblings share theirs
                entry, filled_in = card.entry, None
                if may_embed("\n".join((entry.front, entry.back, *entry.headings))):
                    filled_in = self.embeds.filled_in(entry, self.location.top / card.path)
            yield card._replace(filled_in=filled_in) if filled_in else card

    def cards(self, selection: Selection = ALL, order: Order = Order.FILE) -> Iterator[Card]:
        return self.cards_at(self.rows(selection, order))

    def cards_from_top(self, selection: Selection = ALL) -> list[Card]:
        """With paths from the top of the collection, where links to media are resolved."""
        return list(self._load(self.rows(selection)))

    @cached_property
    def linked_files(self) -> "LinkedFiles":
        from flashcards.formats.linked_files import LinkedFiles

        return LinkedFiles(self.location.top)

    @cached_property
    def embeds(self) -> "Embeds":
        from flashcards.formats.embeds import Embeds

        return Embeds(self.linked_files)

    @cached_property
    def _embedded_text(self) -> dict[int, str]:
        """By entry, the text as it is shown. The index holds only what each note itself says."""
        rows = queries.embedding_rows(self.index)
        cards = zip(rows, self._load(rows), strict=False)
        return {row: searched_text(card.shown) for row, card in cards}

    def forget_linked_files(self) -> None:
        for name in ("linked_files", "embeds", "_embedded_text"):
            vars(self).pop(name, None)

    def find_row(self, card_id: str) -> int | None:
        return row_of(self.index, card_id)

    def find(self, card_id: str) -> Card | None:
        row = self.find_row(card_id)
        return next(self.cards_at([row]), None) if row else None

    def card(self, card_id: str) -> Card:
        return next(self.cards_at([self.row(card_id)]))

    def row(self, card_id: str) -> int:
        row = self.find_row(as_unicode(card_id).lower())
        if not (row and queues.count(self.index, search.among([row]) & self.where())):
            raise FlashcardsError(
                f"no card in {self.location.opened} has the id {card_id}. Its note may have "
                "changed or gone; `flashcards cards` lists the ids."
            )
        return row

    def reviews(self, card: Card) -> list[Review]:
        """Every grade that the card was given, oldest first."""
        from flashcards.storage.index.stored_events import stored_history

        row = self.find_row(card.id) if card.reviews else None
        histories = queries.of_card(self.index, row) if row else []
        pasts = (stored_history(self.index, name).reviews.values() for name in histories)
        return sorted(review for past in pasts for review in past)

    def error_count(self) -> int:
        """How many errors keep cards or files out; cheap, unlike the full list of findings."""
        return queries.error_count(self.index, self.scope)

    def is_leech(self, card: Card) -> bool:
        return bool(card.schedule and card.schedule.lapses >= self.settings.leech_lapses)

    def deck_names(self) -> list[str]:
        return queues.deck_names(self.index, self.where())

    def require_deck(self, deck: str) -> None:
        if deck and not self.count(Selection(deck)):
            from difflib import get_close_matches

            nearest = get_close_matches(deck, self.deck_names(), n=5, cutoff=0)
            others = f" The nearest are: {', '.join(nearest)}." if nearest else ""
            raise FlashcardsError(f'there is no deck called "{deck}" here.{others}')

    def formula_cards(self, deck: str = "") -> Iterator[Card]:
        """The cards whose answer may hold a formula."""
        where = self.where(Selection(deck)) & search.MAY_HOLD_FORMULA
        return self.cards_at(queues.rows(self.index, where))

    def is_barely_begun(self) -> bool:
        return queries.is_barely_begun(self.index)

    def cards_saying(self, word: str, deck: str) -> Iterator[Card]:
        """The cards that have this word, which is letters and digits only, on either side."""
        return self.cards(Selection(deck, word[:100]))

    def mentions_images(self) -> bool:
        return queries.mentions_images(self.index)

    def deckless_yaml(self) -> Iterator[tuple[str, str]]:
        """The path and text of each YAML file that holds no cards, where examples may be."""
        for name in queries.paths_without_cards(self.index):
            if name.lower().endswith(YAML_ENDINGS):
                with suppress(OSError, UnicodeDecodeError):  # already reported as a problem
                    yield self.relative(name), (self.location.top / name).read_text("utf-8-sig")

    def relative(self, name: str) -> str:
        """From the index's name for a file to the user's."""
        if name.startswith(self._prefix):
            return name.removeprefix(self._prefix)
        return Path(os.path.relpath(self.location.top / name, self.folder)).as_posix()

    def _read_settings(self) -> None:
        """After a mistake, the last sound settings stay in force."""
        settings, self.settings_problems = Settings(), []
        if file := self._nearest(SETTINGS_FILE):
            try:
                settings, self.settings_problems = read_settings(
                    read_ordinary_file(file), self._shown(file)
                )
            except OSError as error:
                self.settings_problems = [unreadable(self._shown(file), error)]
        if not self.settings_problems:
            self.settings, self.store.zone = settings, settings.zone_name

    def _nearest(self, name: str) -> Path | None:
        """The nearest file of this name at or above the opened folder."""
        folders = (self.folder, *self.folder.parents)
        files = (folder / name for folder in folders if folder.is_relative_to(self.location.top))
        return next(filter(os.path.exists, files), None)

    def _shown(self, file: Path) -> str:
        return self.relative(self.location.name_of(file))
