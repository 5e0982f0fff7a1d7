"""The deck list: what is waiting today, and the way to everything else."""

from datetime import date
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from flashcards.collection import Collection, Selection, exams
from flashcards.collection.agenda import Agenda
from flashcards.collection.readiness import readiness
from flashcards.collection.today import today_in
from flashcards.progress import Progress
from flashcards.tui import styled
from flashcards.tui.decks.exam_list import ExamList
from flashcards.tui.decks.finder import DeckFinder
from flashcards.tui.decks.headline import NO_DECKS, headline, title_line
from flashcards.tui.decks.notices import Notices
from flashcards.tui.decks.tree import DeckTree
from flashcards.tui.hint_line import HintLine
from flashcards.tui.jobs import Jobs
from flashcards.tui.keys import PROBLEMS_KEY, key
from flashcards.tui.page import Page

if TYPE_CHECKING:
    from flashcards.collection.unread_decks import UnreadDeck

_NEEDING_CARDS = (
    "study",
    "find",
    "cram",
    "mock_test",
    "browse",
    "progress",
    "exam",
    "more",
    "spread",
    "export",
)
_DAY_CHECK_SECONDS = 60


class DeckScreen(Page):
    DEFAULT_CSS = """
    DeckScreen {
        #headline { height: auto; padding: 1 1 1 2; text-wrap: nowrap; text-overflow: ellipsis; }
        #empty { height: 1fr; padding: 2 4; }
        #notices { padding: 1 2; }
    }
    """
    AUTO_FOCUS = "DeckTree"
    OCCASIONAL = frozenset({"study", "weak_spot", "other_list", "stop_finding"})
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "study", "study", "Study the deck, with the decks inside it."),
        key(
            "enter", "weak_spot", "study the weak spot", "Study the topic, the weakest cards first."
        ),
        key("tab", "other_list", "decks/exams", "Go between the decks and the exams under them."),
        key("slash", "browse", "browse", "Browse and search the cards."),
        key("a", "add", "add", "Add a card."),
        key("x", "exam", "exam", "Plan toward an exam on the deck."),
        key("p", "progress", "progress", "Show your progress in the deck."),
        key("f", "find", "find deck", "Find a deck by typing part of its name."),
        key("o", "open_folder", "open folder", "Open another folder of notes, or your library."),
        key("i", "import", "import", "Import from Anki, a spreadsheet or other notes."),
        key("n", "suggest", "from notes", "Make cards from a note's formulas and definitions."),
        key("c", "calculator", "calculator", "Open the calculator."),
        key("r", "cram", "cram", "Cram the deck, weakest first, with no schedule changed."),
        key("m", "mock_test", "mock test", "Take a mock test, with no schedule changed."),
        key("e", "export", "export", "Export the deck for Anki or a spreadsheet.", show=False),
        key("t", "tour", "tour", "Take the tour.", show=False),
        key("plus", "more", "ten more", "Raise today's limits by ten cards.", show=False),
        key("z", "spread", "spread", "Spread the deck's backlog over some days.", show=False),
        PROBLEMS_KEY,
        key("escape", "stop_finding", "all decks", "List every deck again."),
        key("q,escape", "back", "quit", "Leave. Every grade is saved already."),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._tree = DeckTree()
        self._finder = DeckFinder(self._tree)
        self._headline = styled.WidthAwareText(lambda _: Content(), id="headline")
        self._folder: Path | None = None  # whose decks are listed
        self._columns = styled.WidthAwareText(self._tree.draw_column_names, id="columns")
        self._empty = Static(NO_DECKS, id="empty")
        self._notices = Notices(id="notices")
        self._exams = ExamList()
        self._lost_exams: list[date] = []
        self._day = date.min
        self._search: Jobs | None = None  # for a deck to offer to import

    def compose(self) -> ComposeResult:
        with Vertical(classes="sheet"):
            yield styled.WidthAwareText(self._draw_header, id="header")
            yield from (self._headline, self._finder, self._columns, self._tree)
            yield from (self._empty, self._exams, self._notices)
        yield HintLine()

    def on_mount(self) -> None:
        self.reload()
        # A scroll bar narrows the rows, and the names must stay over their figures.
        self.watch(self._tree, "show_vertical_scrollbar", self._redraw_columns, init=False)
        self.set_interval(_DAY_CHECK_SECONDS, self._notice_new_day)

    def on_unmount(self) -> None:
        if self._search:
            self._search.close()

    def _look_for_a_deck(self) -> None:
        if self._search:
            self._search.close()  # it belongs to the folder that was open before
        self._search = Jobs(self, self.collection, failed=lambda _: None)  # `check` says why
        self._search.start(_deck_to_offer, self._offer)

    def _offer(self, deck: "UnreadDeck | None") -> None:
        if deck:
            from flashcards.tui.importer.offer import OfferScreen

            self.open(OfferScreen(deck))

    def reload(self) -> None:
        collection, folder = self.collection, self.collection.location.opened
        self._day, today, coming = collection.today, today_in(collection), readiness(collection)
        decks, is_done = today.decks, today.decks and not today.waiting.total
        next_up = styled.next_up(Agenda(collection), self._day) if is_done else ""
        self._headline.show(partial(headline, today, coming, next_up))
        if folder != self._folder:
            self._folder, self._finder.value, self._finder.display = folder, "", False
            self._tree.show_decks(decks, cursor_on=today.tour.name if today.tour else "")
            self.query_one("#header").refresh()
            if not decks or collection.is_barely_begun():
                self.call_after_refresh(self._look_for_a_deck)
        else:
            self._tree.show_decks(decks)
        self._headline.display = self._tree.display = self._columns.display = bool(decks)
        self._empty.display = not decks
        self._exams.show_exams(coming)
        if decks and not (self.focused and self.focused.display):
            self._tree.focus()
        self._lost_exams = list(exams.dates_without_a_deck(collection))
        self.show_problem_count(self.flashcards.problem_count)
        self.refresh_bindings()

    def show_problem_count(self, count: int) -> None:
        self._notices.show(self._lost_exams, self._day, count)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in ("study", "weak_spot") and self._exams.has_focus != (action == "weak_spot"):
            return False
        if action == "other_list":
            return self._exams.display
        if action == "stop_finding":
            return self._finder.display
        if action == "browse" and self._finder.has_focus:
            return False
        return action not in _NEEDING_CARDS or self._tree.length > 0

    @property
    def _selection(self) -> Selection:
        if exam := self._exams.chosen_exam:
            decks = exam.syllabus.decks
            return Selection(decks[0] if len(decks) == 1 else "")
        return Selection(self._tree.current_deck)

    @on(DeckTree.Chosen)
    def action_study(self) -> None:
        self.flashcards.open_study(self._selection)

    @on(ExamList.Clicked)
    def action_weak_spot(self) -> None:
        self.flashcards.open_weak_spot(self._exams.weak_spot)

    def action_find(self) -> None:
        self._finder.display = True
        self._finder.focus()

    def action_stop_finding(self) -> None:
        self._finder.value, self._finder.display = "", False
        self._tree.focus()
        self.refresh_bindings()

    def action_open_folder(self) -> None:
        from flashcards.tui.decks.folder_prompt import ask_for_folder

        ask_for_folder(self)

    def action_tour(self) -> None:
        self.flashcards.open_tour()

    def action_other_list(self) -> None:
        self.focus_next("RowList")

    def action_mock_test(self) -> None:
        self.flashcards.open_mock_test(self._selection, self._exams.chosen_exam)

    def action_cram(self) -> None:
        self.flashcards.open_study(self._selection, cram=True)

    def action_browse(self) -> None:
        self.flashcards.open_browser(self._selection)

    def action_progress(self) -> None:
        from flashcards.tui.progress import ProgressScreen

        self.open(ProgressScreen(self._selection))

    def action_add(self) -> None:
        self.flashcards.open_adding()

    def action_suggest(self) -> None:
        from flashcards.tui.suggest.picker import NotePicker

        self.open(NotePicker())

    def action_import(self) -> None:
        from flashcards.tui.importer.picker import ImportScreen

        self.open(ImportScreen())

    def action_export(self) -> None:
        from flashcards.tui.decks.export_prompt import ask_to_export

        ask_to_export(self, self._selection)

    def action_calculator(self) -> None:
        from flashcards.tui.calculator.screen import CalculatorScreen

        self.open(CalculatorScreen.for_collection(self.collection))

    def action_exam(self) -> None:
        from flashcards.tui.decks.exam_dialog import ExamDialog

        self.app.push_screen(ExamDialog(self, self._selection.deck, self._exams.chosen_exam))

    def action_spread(self) -> None:
        from flashcards.tui.decks.spread_prompt import ask_to_spread

        ask_to_spread(self, self._selection)

    def action_more(self) -> None:
        from flashcards.collection.changes import allow_more_today

        if not Agenda(self.collection).held_back_by_limits():
            self.notify("No card is held back by a daily limit.")
            return
        allow_more_today(self.collection)
        self.reload()

    @on(DeckTree.Moved)
    def _redraw_columns(self) -> None:
        self._columns.refresh()

    def _notice_new_day(self) -> None:
        if self.collection.today != self._day:
            self.mark_stale()

    def _draw_header(self, width: int) -> Content:
        return title_line(self.collection.location.opened, width)


def _deck_to_offer(collection: Collection, progress: Progress) -> "UnreadDeck | None":
    """The shapes are loaded here, off the screen's thread."""
    from flashcards.collection.unread_decks import deck_to_offer

    return deck_to_offer(collection, progress)
