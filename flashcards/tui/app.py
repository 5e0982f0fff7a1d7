"""The app: a stack of screens over one collection, which it keeps up to date."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.actions import SkipAction
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.events import Event, Key, Paste
from textual.notifications import SeverityLevel
from textual.reactive import Reactive
from textual.screen import Screen
from textual.theme import Theme

from flashcards.cards import Card
from flashcards.collection import Collection, Selection
from flashcards.collection.opening import open_collection, stocked_library
from flashcards.problems import FlashcardsError
from flashcards.text import printable
from flashcards.tui import themes
from flashcards.tui.card.images import prepare_for_images
from flashcards.tui.keys import keys_of
from flashcards.tui.page import Page, let_the_frame_out
from flashcards.tui.type_ahead import HeldKey, TypeAhead

if TYPE_CHECKING:
    from flashcards.collection.editing import CardInEditor
    from flashcards.collection.exams import Exam
    from flashcards.tui.watcher import Watcher

_ERROR_SECONDS = 8
_LET_THE_SCREEN_PAINT_SECONDS = 0.05
_VI_KEYS = {
    "j": "down",
    "k": "up",
    "g": "home",
    "G": "end",
    "ctrl+d": "pagedown",
    "ctrl+u": "pageup",
}


class FlashcardsApp(App[None]):
    TITLE = "flashcards"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "ctrl+p",
            "command_palette",
            "commands",
            show=False,
            priority=True,
            tooltip="Find any command by name, or change the theme.",
        ),
        Binding(
            "ctrl+c",
            "quit_unless_copying",
            "quit",
            show=False,
            priority=True,
            tooltip="Quit from any screen; so does ctrl+q.",
        ),
        Binding("ctrl+q", "quit", show=False, priority=True),
        Binding("ctrl+z", "suspend_process", show=False),
    ]

    # The app starts in this theme, since assigning one would style the screen a second time.
    theme: Reactive[str] = Reactive(themes.remembered_theme)
    shows_images = False
    _has_painted = False

    def __init__(
        self, first_screen: Callable[[], Screen[Any]], collection: Collection, *, watch: bool = True
    ) -> None:
        super().__init__()
        self.collection = collection
        self.problem_count = 0
        self._first_screen = first_screen
        self._keeps_watching = watch
        self._watcher: Watcher | None = None
        self.type_ahead = TypeAhead(self, self._deliver)
        self._held_key = HeldKey()
        self._last_message = ""
        self._in_editor: CardInEditor | None = None

    @property
    def available_themes(self) -> dict[str, Theme]:
        return themes.THEMES

    def get_default_screen(self) -> Screen[Any]:
        return self._first_screen()

    def on_load(self) -> None:
        if sys.platform != "win32" and not self.is_headless:
            # Dying on the spot would leave the terminal without its echo or its cursor.
            loop = asyncio.get_running_loop()
            loop.add_signal_handler(signal.SIGTERM, self.exit, None, 128 + signal.SIGTERM)

    def post_display_hook(self) -> None:
        if not self._has_painted:  # Textual goes straight on to lay the screen out again
            self._has_painted = True
            let_the_frame_out()

    def on_ready(self) -> None:
        self.theme_changed_signal.subscribe(self, lambda theme: themes.remember_theme(theme.name))
        # After ctrl+z and `fg`, Textual would leave the screen blank until something changed.
        self.app_resume_signal.subscribe(self, lambda _: self.screen.refresh(layout=True))
        if self.collection.was_refreshed:
            self._start_watching()
        else:
            self.set_timer(_LET_THE_SCREEN_PAINT_SECONDS, self._refresh_late)

    def _refresh_late(self) -> None:
        """For a large collection, whose first card was shown before the notes were looked at."""
        self.take_in_changes()
        self._start_watching()

    def _start_watching(self) -> None:
        self.set_timer(_LET_THE_SCREEN_PAINT_SECONDS, self._watch)
        if folder := self.collection.history_kept_elsewhere:
            self.notify(f"This folder cannot be written, so your history is kept in {folder}")
        self._tell_notices()

    def _watch(self) -> None:
        from flashcards.tui.watcher import Watcher

        self._stop_watching()  # a key typed ahead may have opened another folder, and asked again
        self._watcher = Watcher(
            self,
            self.collection,
            changed=self._files_changed,
            counted=self.count_problems,
            failed=self.report,
            keep_watching=self._keeps_watching,
        )

    def _stop_watching(self) -> None:
        watcher, self._watcher = self._watcher, None
        if watcher:
            watcher.stop()

    def _tell_notices(self) -> None:
        for notice in self.collection.take_notices():
            self.notify(notice, severity="warning")

    def on_unmount(self) -> None:
        self._stop_watching()

    async def on_event(self, event: Event) -> None:
        if isinstance(event, Key | Paste) and not event.is_forwarded:
            await self.type_ahead.take(event)
        else:
            await super().on_event(event)

    async def _deliver(self, event: Event) -> None:
        self.finish_saving()  # the key may suspend the app, or start a job that needs the index
        if isinstance(event, Key) and self._held_key.is_held(event.key, event.time):
            screen = self.screen
            if isinstance(screen, Page) and not screen.may_repeat(event.key):
                return
        if isinstance(event, Key) and event.key in _VI_KEYS and not self._is_typing:
            event = Key(_VI_KEYS[event.key], None)
        if isinstance(event, Paste):
            # A field would pass control characters on to the terminal, or to a file's name.
            event.text = printable(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        await super().on_event(event)

    @property
    def _is_typing(self) -> bool:
        return self.focused is not None and self.focused.check_consume_key("j", "j")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        # A dialog closes the top screen, so it has to stay on top.
        return action != "command_palette" or not self.screen.is_modal

    def action_quit_unless_copying(self) -> None:
        # A field that selects its own text on getting the focus is no sign of a wish to copy.
        selects_itself: bool = getattr(self.focused, "select_on_focus", False)
        in_field: str = getattr(self.focused, "selected_text", "")
        if (in_field and not selects_itself) or self.screen.get_selected_text():
            raise SkipAction
        self.exit()

    def open_folder(self, folder: Path) -> None:
        """Go on in another collection."""
        left, self.collection = self.collection, open_collection(folder, clock=self.collection.now)
        self._stop_watching()
        left.close()
        self.problem_count, self._in_editor = 0, None
        self._start_watching()

    def open_tour(self) -> None:
        """The tour is in the library, so that it leaves no trace among the user's notes."""
        from flashcards.collection.session import Study
        from flashcards.collection.today import TOUR_DECK
        from flashcards.tui.study.screen import StudyScreen

        def come_back(_: None) -> None:
            try:
                self.open_folder(own_folder)
            except FlashcardsError as error:
                self.report(error)
            self.take_in_changes()

        own_folder = self.collection.location.opened
        self.open_folder(stocked_library())
        study = Study(self.collection, Selection(TOUR_DECK))
        if not study.left.new:  # taken before: give all of it, not only the cards that are due
            study = Study(self.collection, Selection(TOUR_DECK), cram=True)
        self.push_screen(StudyScreen(study), come_back)

    def open_study(self, selection: Selection, *, cram: bool = False) -> None:
        from flashcards.collection.session import Study
        from flashcards.tui.study.screen import StudyScreen

        self._open(StudyScreen(Study(self.collection, selection, cram=cram)))

    def open_weak_spot(self, topic: Selection) -> None:
        from flashcards.collection.session import study_weak_spot
        from flashcards.tui.study.screen import StudyScreen

        self._open(StudyScreen(study_weak_spot(self.collection, topic)))

    def open_mock_test(self, selection: Selection, exam: "Exam | None" = None) -> None:
        from flashcards.tui.study.mock_test import mock_test_screen

        self._open(mock_test_screen(self.collection, selection, exam=exam))

    def open_browser(self, selection: Selection) -> None:
        from flashcards.tui.browser.screen import BrowseScreen

        self._open(BrowseScreen(selection))

    def open_adding(self, file: str = "") -> None:
        from flashcards.tui.add_card import AddScreen

        self._open(AddScreen(file))

    def open_history(self, card: Card) -> None:
        from flashcards.tui.browser.history import HistoryScreen

        self._open(HistoryScreen(card))

    def action_problems(self) -> None:
        from flashcards.tui.problems import ProblemsScreen

        self._open(ProblemsScreen())

    def _open(self, page: Page) -> None:
        is_asked_twice = type(self.screen) is type(page)  # by a double click
        if isinstance(self.screen, Page) and not is_asked_twice:
            self.screen.open(page)

    def get_key_display(self, binding: Binding) -> str:
        """`ctrl+p` in full, since a newcomer may not know `^p`."""
        first_key = binding.with_key(binding.key.partition(",")[0], binding.key_display)
        return super().get_key_display(first_key).replace("^", "ctrl+").replace("⏎", "enter")

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for key in keys_of(screen):
            if key.owner is not self:
                title = key.binding.description.capitalize()
                yield SystemCommand(title, f"{key.binding.tooltip} ({key.name})", key.press)
        yield SystemCommand("Theme", "Choose other colours.", self.action_change_theme)
        yield SystemCommand("Quit", "Every grade is saved already.", self.action_quit)

    async def run_action(self, *args: Any, **kwargs: Any) -> bool:
        """Whatever a key asked for, a failure is one message and the app goes on."""
        try:
            return await super().run_action(*args, **kwargs)
        except FlashcardsError as error:
            self.report(error)
            return True

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Messages quote the user's text, so they are never markup."""
        if message == self._last_message:
            self.clear_notifications()  # or a key pressed again would pile them over the card
        self._last_message = message
        if severity == "error":
            starts_with_a_word = message.partition(" ")[0].isalpha()  # and not a file's name
            message = message[:1].upper() + message[1:] if starts_with_a_word else message
            timeout = _ERROR_SECONDS
        super().notify(
            printable(message), title=title, severity=severity, timeout=timeout, markup=markup
        )

    def clear_notifications(self) -> None:
        super().clear_notifications()
        # Textual leaves a blank line for each, which would push later messages down.
        for screen in self.screen_stack:
            screen.query("ToastHolder").remove()

    def report(self, error: FlashcardsError) -> None:
        self.notify(str(error), severity="error")

    def expect_edit(self, card: Card) -> None:
        """Kept until the card changes, since an editor with its own window returns at once."""
        from flashcards.collection.editing import CardInEditor

        self._in_editor = CardInEditor(self.collection, card)

    def finish_saving(self) -> None:
        try:
            self.collection.finish_saving()
        except FlashcardsError as error:
            self.report(error)  # the grade is in the journal, where the next refresh finds it

    def take_in_changes(self) -> None:
        """Read the disk again, and let the screen in view show what it now holds."""
        try:
            self.collection.refresh()
            if self._in_editor and self._in_editor.follow():
                self._in_editor = None
        except FlashcardsError as error:
            self.report(error)
        for screen in self.screen_stack:
            if isinstance(screen, Page):
                screen.mark_stale()

    def _files_changed(self, notes_too: bool) -> None:
        self._tell_notices()
        if notes_too or self.collection.was_changed_elsewhere():
            self.take_in_changes()
            for problem in self.collection.settings_problems:
                self.report(FlashcardsError(problem))

    def count_problems(self, count: int) -> None:
        self.problem_count = count
        for screen in self.screen_stack:
            if isinstance(screen, Page):
                screen.show_problem_count(count)


def run_app(first_screen: Callable[[], Screen[Any]], collection: Collection) -> None:
    shows_images = prepare_for_images(collection)
    app = FlashcardsApp(first_screen, collection)
    app.shows_images = shows_images
    gc.freeze()  # what is loaded stays, so no collection need stop a key to look through it
    app.run()
    app.collection.close()  # which may be another by now
    if app.return_code:
        raise SystemExit(app.return_code)
