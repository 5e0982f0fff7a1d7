"""What every full screen shares: going back, help, and staying up to date."""

import time
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, cast

from textual.binding import BindingType
from textual.screen import Screen

from flashcards.cards import Card
from flashcards.collection import Collection, Selection
from flashcards.problems import FlashcardsError
from flashcards.tui.keys import all_bindings_of, key

if TYPE_CHECKING:
    from flashcards.collection.exams import Exam


def let_the_frame_out() -> None:
    """Textual writes frames from a thread, which would wait for Python's lock as we work."""
    time.sleep(0.001)


class Host(Protocol):
    """What a page may ask of the app. Pages open each other through it, and so import no page."""

    collection: Collection
    problem_count: int
    shows_images: bool

    def report(self, error: FlashcardsError) -> None: ...
    def take_in_changes(self) -> None: ...
    def finish_saving(self) -> None: ...
    def expect_edit(self, card: Card) -> None: ...
    def count_problems(self, count: int) -> None: ...
    def open_folder(self, folder: Path) -> None: ...
    def open_tour(self) -> None: ...
    def open_study(self, selection: Selection, *, cram: bool = False) -> None: ...
    def open_weak_spot(self, topic: Selection) -> None: ...
    def open_mock_test(self, selection: Selection, exam: "Exam | None" = None) -> None: ...
    def open_browser(self, selection: Selection) -> None: ...
    def open_adding(self, file: str = "") -> None: ...
    def open_history(self, card: Card) -> None: ...


class Page(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        key("question_mark,f1", "help", "help", "List the keys."),
        key("q,escape", "back", "back", "Go back, or leave. Nothing is unsaved."),
    ]
    # Actions that the help lists only while they work, so that it fits on one screen.
    OCCASIONAL: ClassVar[frozenset[str]] = frozenset()
    _is_stale = False

    @property
    def flashcards(self) -> Host:
        return cast(Host, self.app)

    @property
    def collection(self) -> Collection:
        return self.flashcards.collection

    def reload(self) -> None:
        """Show the collection as it is now. Called when files change, and on coming back."""

    def show_problem_count(self, count: int) -> None:
        """For the screens that mention it."""

    def is_worth_a_hint(self, action: str) -> bool:
        """Whether a key that works now also suits what is in view."""
        return True

    def may_repeat(self, key: str) -> bool:
        """Whether a key that is held down should go on acting."""
        return True

    def mark_stale(self) -> None:
        self._is_stale = not self.is_active
        if self.is_active:
            self.reload()

    def open(self, screen: Screen[None]) -> None:
        """Go to another screen, which may change the collection."""
        if self.is_active:  # a double click asks twice
            self._is_stale = True
            self.app.clear_notifications()
            self.app.push_screen(screen)

    def on_screen_resume(self) -> None:
        if self._is_stale:
            self.mark_stale()

    def edit(self, path: str, line: int) -> None:
        """Hand the terminal to the user's editor, then go on with whatever was saved."""
        from flashcards.tui.external import run_editor

        run_editor(self.app, self.collection.folder / path, line)
        self.flashcards.take_in_changes()

    def edit_card(self, card: Card) -> None:
        self.flashcards.expect_edit(card)
        self.edit(card.path, card.entry.line)

    def action_help(self) -> None:
        from flashcards.tui.dialogs import HelpScreen

        self.app.clear_notifications()
        self.app.push_screen(HelpScreen(all_bindings_of(self, self.OCCASIONAL)))

    def action_back(self) -> None:
        if len(self.app.screen_stack) > 1:
            self.app.clear_notifications()  # "u undoes it" would no longer be true
            self.dismiss()
        else:
            self.app.exit()
