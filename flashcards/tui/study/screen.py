"""Studying: one card at a time, with the calculator beside it on request."""

from random import Random
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content

from flashcards.cards import Card, Grade
from flashcards.collection.session import Study
from flashcards.problems import FlashcardsError
from flashcards.tui import styled
from flashcards.tui.hint_line import HintLine
from flashcards.tui.keys import PROBLEMS_KEY, key
from flashcards.tui.page import Page, let_the_frame_out
from flashcards.tui.study.calculator import SideCalculator
from flashcards.tui.study.card_view import WIDEST_HEADER, CardView, Faces
from flashcards.tui.study.grade_bar import GradeBar
from flashcards.tui.study.header import study_header
from flashcards.tui.study.media import CardMedia
from flashcards.tui.study.summary import closing_summary

if TYPE_CHECKING:
    from textual.widgets import Input

    from flashcards.tui.study.typed_answer import TypedAnswer

_NEEDING_A_CARD = ("edit", "suspend", "bury", "history", "drill", "note", "flag", "grade_too_soon")
_GRADES = "Say how it went: Again (forgot), Hard, Good or Easy."
_MOVING_ON = ("space", "enter", "b", "s", "u", "x", "m", "n", "r")


class StudyScreen(Page):
    AUTO_FOCUS = "CardView"
    OCCASIONAL = frozenset({"separate", "more", "focus_card", "replay", "open_media"})
    BINDINGS: ClassVar[list[BindingType]] = [
        key("space,enter", "reveal", "reveal", "Reveal, read on, then give the marked grade."),
        Binding("space,enter", "accept", show=False),
        key("1", "grade(1)", "again", _GRADES, show=False),
        key("2", "grade(2)", "hard", _GRADES, show=False),
        key("3", "grade(3)", "good", _GRADES, show=False),
        key("4", "grade(4)", "easy", _GRADES, show=False),
        Binding("1,2,3,4", "grade_too_soon", show=False),
        key("x", "separate", "different card", "Part an edited card from the history it took."),
        key("n", "step", "next item", "Show a list or a derivation one item or row at a time."),
        key("r,p", "replay", "replay", "Play the card's sounds again."),
        key("t", "type", "type", "Type the answer, and have it judged by meaning."),
        key("o", "open_media", "open", "Open the card's image or sound; again, the next one."),
        key("plus", "more", "ten more", "Raise today's limits by ten cards."),
        key("d", "drill", "drill", "Practise the card's formula with fresh numbers."),
        key("u", "undo", "undo", "Undo the last grade or change, as far back as you like."),
        key("v", "note", "note", "View the note that the card stands in."),
        key("e", "edit", "edit", "Edit the card in your own editor."),
        key("m", "flag", "flag", "Flag the card to fix later, or take its flag off."),
        key("c", "calculator", "calculator", "Open or close the calculator."),
        key("a", "add", "add", "Add a card."),
        key("s", "suspend", "suspend", "Suspend the card until you bring it back.", show=False),
        key("b", "bury", "bury", "Bury the card until tomorrow.", show=False),
        key("i", "history", "history", "Show the card's history.", show=False),
        key("slash", "browse", "browse", "Browse and search these cards.", show=False),
        PROBLEMS_KEY,
        key("escape", "focus_card", "back to card", "Leave the calculator's fields for the card."),
        Binding("escape", "close_calculator", show=False),
        *Page.BINDINGS,
    ]

    def __init__(self, study: Study, *, typing: bool = False) -> None:
        super().__init__()
        self.study = study
        self._always_typing = typing
        self._header = styled.WidthAwareText(self._draw_header, id="header")
        self._card_view = CardView()
        self._media = CardMedia(self, study)
        self._steps_shown = 0  # of an answer that is not yet revealed
        self._card_with_drill: Card | None = None
        self._grade_bar = GradeBar()
        self._typed: TypedAnswer | None = None
        self._calculator = SideCalculator(self, study)

    def compose(self) -> ComposeResult:
        with Vertical(id="desk"):
            yield from (self._header, self._card_view, self._grade_bar)
        yield HintLine()

    async def on_mount(self) -> None:
        await self._media.mount_pictures(after=self._card_view)
        if self._asks_for_typing:
            await self._typed_answer()
        self.watch(self._card_view, "scroll_y", self._mark_grade, init=False)
        self._show_next()

    def on_screen_suspend(self) -> None:
        self._media.stop()

    def on_unmount(self) -> None:
        self._media.stop()

    def reload(self) -> None:
        self._go_on(is_same_card=self.study.reload())

    def _go_on(self, *, is_same_card: bool) -> None:
        if is_same_card:
            self._show()
            self._header.refresh()
            self._offer_drill()
        else:
            self._show_next()

    def show_problem_count(self, count: int) -> None:
        self._header.refresh()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        study = self.study
        if action in _NEEDING_A_CARD:
            return study.current is not None
        if action in ("reveal", "type", "step"):
            return study.current is not None and not study.is_revealed
        return {
            "accept": study.is_revealed,
            "grade": study.is_revealed,
            "separate": study.current is not None and study.current.edited,
            "undo": study.can_undo,
            "more": study.current is None and study.held_back > 0,
            "open_media": bool(self._media.to_open),
            "replay": self._media.has_sound,
            "focus_card": self._calculator.has_focus,
            "close_calculator": self._calculator.is_open,
        }.get(action, True)

    def is_worth_a_hint(self, action: str) -> bool:
        card = self.study.current
        if action == "drill" or (action == "calculator" and not self._calculator.is_open):
            return card is not None and card == self._card_with_drill
        return action != "step" or self._card_view.count_steps(self.study.card_in_view) > 1

    def may_repeat(self, key: str) -> bool:
        """A key that is held down must not run through cards that nobody has read."""
        return key not in _MOVING_ON or self.focused is not self._card_view

    def action_reveal(self) -> None:
        if self._typed and self._typed.display and self._typed.field.value.strip():
            self.study.answer(self._typed.field.value)
        else:
            self.study.reveal()
        self._show()
        self.action_focus_card()
        self._card_view.scroll_to_start()
        self._media.play_what_appeared()
        self.call_after_refresh(self._after_answer)

    def action_step(self) -> None:
        self._steps_shown += 1
        if self._steps_shown >= self._card_view.count_steps(self.study.card_in_view):
            self.action_reveal()
        else:
            self._show()
            self._card_view.scroll_to_start()

    async def on_input_submitted(self, submitted: "Input.Submitted") -> None:
        if self._typed and submitted.input is self._typed.field:
            await self.run_action("reveal")

    def action_accept(self) -> None:
        if self._card_view.has_unread:
            self._card_view.read_on()
        elif grade := self.study.suggested_grade:
            self.action_grade(grade)
        else:
            self.notify("This one is yours to judge: press a button's number.", timeout=2)

    def action_grade_too_soon(self) -> None:
        self._grade_bar.offer_reveal("Show the answer first", "space")

    def action_grade(self, grade: int) -> None:
        self.study.grade(Grade(grade))
        self._show_next()

    def action_undo(self) -> None:
        self._go_on(is_same_card=self.study.undo())
        self.app.clear_notifications()  # which may tell of what was just undone

    def action_suspend(self) -> None:
        self.study.suspend()
        self.notify("Suspended. u undoes it; later, search for is:suspended.")
        self._show_next()

    def action_bury(self) -> None:
        self.study.bury()
        self.notify("Buried until tomorrow. u undoes it.")
        self._show_next()

    def action_flag(self) -> None:
        self.study.toggle_flag()
        self._header.refresh()

    def action_note(self) -> None:
        from flashcards.tui.study.note import NoteScreen

        self.open(NoteScreen(self.study.card_in_view))

    def action_more(self) -> None:
        from flashcards.collection.changes import allow_more_today

        allow_more_today(self.collection)
        self.reload()

    async def action_type(self) -> None:
        typed = await self._typed_answer()
        typed.ask()
        self._show()

    def action_stop_typing(self) -> None:
        if self._typed:
            self._typed.display = False
        self.action_focus_card()
        self._show()

    async def action_calculator(self) -> None:
        if self._calculator.is_open:
            self._calculator.close()
            self.action_focus_card()
        else:
            await self._calculator.open()

    async def action_close_calculator(self) -> None:
        await self.action_calculator()

    def action_focus_card(self) -> None:
        is_asking = self._typed and self._typed.display and not self.study.is_revealed
        self.set_focus(self._typed.field if self._typed and is_asking else self._card_view)

    def action_drill(self) -> None:
        from flashcards.practice.drills import drill_for
        from flashcards.tui.calculator.drill import DrillScreen

        drill = drill_for(self.study.card_in_view, self.collection.macros)
        if drill is None:
            raise FlashcardsError("This card has no formula that can be drilled with numbers.")
        self.app.push_screen(DrillScreen(drill, Random()))

    def action_edit(self) -> None:
        self.edit_card(self.study.card_in_view)

    def edit_card(self, card: Card) -> None:
        self._media.stop()
        super().edit_card(card)

    def action_separate(self) -> None:
        self.study.separate()
        self.notify("Separated: it starts afresh, as a new card. u undoes it.")
        self._show_next()

    def action_history(self) -> None:
        self.flashcards.open_history(self.study.card_in_view)

    def action_browse(self) -> None:
        self.flashcards.open_browser(self.study.selection)

    def action_add(self) -> None:
        self.flashcards.open_adding(self.study.current.path if self.study.current else "")

    def action_open_media(self) -> None:
        self._media.open_next()

    def action_replay(self) -> None:
        self._media.replay()

    async def _typed_answer(self) -> "TypedAnswer":
        if self._typed is None:
            from flashcards.tui.study.typed_answer import TypedAnswer

            self._typed = TypedAnswer(self.study)
            await self.mount(self._typed, before=self._grade_bar)
        return self._typed

    @property
    def _asks_for_typing(self) -> bool:
        study = self.study
        return study.current is not None and (self._always_typing or study.asks_for_typing)

    def _after_question(self) -> None:
        """Whatever need not come before the paint is done while the question is being read."""
        let_the_frame_out()
        self.flashcards.finish_saving()
        self._header.refresh()
        self._offer_drill()

    def _after_answer(self) -> None:
        """While the answer is being read, the grade and the next card are made ready."""
        let_the_frame_out()
        if self.study.is_revealed and (card := self.study.prepare_to_grade()):
            self._card_view.prepare(Faces.of(card, revealed=False))

    def _offer_drill(self) -> None:
        from flashcards.practice.drillable import has_drill

        card = self.study.current
        if card and card != self._card_with_drill and has_drill(card, self.collection.macros):
            self._card_with_drill = card
            self.refresh_bindings()

    def _show_next(self) -> None:
        self._steps_shown = 0
        if self._typed:
            self._typed.display = self._asks_for_typing
            if self._typed.display:
                self._typed.ask()
            else:
                self.action_focus_card()
        elif self._asks_for_typing:
            self.call_next(self.action_type)
        self._show()
        self._card_view.scroll_to_start()
        self._media.play_what_appeared()
        self.call_after_refresh(self._after_question)

    def _show(self) -> None:
        card = self.study.current
        self._media.follow()
        self._grade_bar.display = card is not None
        if card:
            self._show_card(card)
        else:
            self._card_view.show(Faces(), self.collection.macros, self._draw_ending())
        self._calculator.follow()
        self.refresh_bindings()

    def _show_card(self, card: Card) -> None:
        study, typed = self.study, self._typed
        remark = typed.judged(min(self.size.width, WIDEST_HEADER) - 4) if typed else Content()
        faces = Faces.of(card, revealed=study.is_revealed or self._steps_shown > 0)
        self._card_view.show(
            faces, self.collection.macros, remark, self._steps_shown, whole=study.is_revealed
        )
        if study.is_revealed:
            self._mark_grade()
        elif typed and typed.display:
            self._grade_bar.offer_reveal("Check", "enter")
        else:
            self._grade_bar.offer_reveal("Show answer", "space")
        if typed and study.is_revealed:
            typed.display = False

    def _mark_grade(self) -> None:
        """The mark says what space would do, so there is none while space reads on."""
        if self.study.is_revealed:
            self._offer_grades(None if self._card_view.has_unread else self.study.suggested_grade)

    def _offer_grades(self, marked: Grade | None) -> None:
        self._grade_bar.offer_grades(self.study.outcomes(), marked)

    def _draw_ending(self) -> Content:
        return closing_summary(self.study)

    def _draw_status(self) -> Content:
        left = self.study.left
        if self.study.cram:
            return Content.styled(f"cram · {left.total:,} left", "$text-accent")
        return styled.workload_in_brief(left)

    def _draw_header(self, width: int) -> Content:
        return study_header(self.study, self._draw_status(), self.flashcards.problem_count, width)
