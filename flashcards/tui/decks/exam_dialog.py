"""Planning an exam: when it is, what it covers, and how long there is each day."""

from datetime import date
from functools import partial
from itertools import islice
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid, Vertical
from textual.widgets import Input, Label

from flashcards.collection import Selection, exams
from flashcards.problems import FlashcardsError
from flashcards.scheduling.date_input import read_date
from flashcards.scheduling.study_day import date_in_words
from flashcards.text import counted, one_line
from flashcards.tui.dialogs import Confirm, Echo, Form
from flashcards.tui.page import Page
from flashcards.tui.styled import MUTED


class _Answers(NamedTuple):
    day: date
    decks: list[str]
    tag: str
    minutes: int | None


class ExamDialog(Form):
    """Opens on the deck's plan if it has one, and then changes or clears that plan."""

    DEFAULT_CSS = """
    ExamDialog {
        Grid { grid-size: 2; grid-columns: 15 1fr; grid-rows: 1; grid-gutter: 1 0; height: 7; }
        Label { color: $text-muted; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]

    def __init__(self, page: Page, deck: str, chosen: exams.Exam | None = None) -> None:
        super().__init__()
        self._page, self._collection = page, page.collection
        self._planned = exams.exams_within(page.collection, [deck])
        # On "All decks", only a plan that names no deck is this row's own.
        own = (exam for exam in self._planned if deck or not exam.syllabus.decks)
        self._own = [chosen] if chosen else list(islice(own, 1))
        decks, tag, minutes = deck, "", ""
        for exam in self._own:
            decks, tag = ", ".join(exam.syllabus.decks), exam.syllabus.tag
            minutes = str(exam.recorded.minutes or "")
        field = partial(Input, compact=True)
        self._fields = {
            "When": field(placeholder="1 Feb, friday, in 3 weeks"),
            "Decks": field(one_line(decks), placeholder="all, or some with commas between"),
            "Only the tag": field(one_line(tag), placeholder="any"),
            "Minutes a day": field(minutes, placeholder="enough for about three looks a card"),
        }
        self._as_opened = [field.value.strip() for field in self._fields.values()]

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = "Plan toward an exam"
            box.border_subtitle = "tab moves on · enter accepts · esc cancels"
            with Grid():
                for name, field in self._fields.items():
                    yield from (Label(name), field)
            yield self._remark

    def read_fields(self) -> Echo:
        today = self._collection.today
        if answers := self._read():
            when = date_in_words(answers.day, today)
            return Echo(when, "$text-success", partial(self._plan, answers))
        if self._own:
            now = date_in_words(self._own[0].day, today)
            remark = f"Now: {now}. Enter with no change clears it."
        else:
            subjects = "; ".join(str(exam.syllabus) for exam in self._planned)
            remark = f"Planned already: {subjects}. Enter with no date clears every plan."
        return Echo(remark, MUTED, self._ask_to_clear)

    def say(self, remark: str, style: str) -> None:
        super().say(remark[:1].upper() + remark[1:], style)

    def _read(self) -> _Answers | None:
        """None asks for the plan to be cleared. Raises FlashcardsError for what cannot be used."""
        when, names, tag, minutes = (field.value.strip() for field in self._fields.values())
        if self._planned and [when, names, tag, minutes] == self._as_opened:
            return None
        if not when and not self._own:
            raise FlashcardsError("Give the date. Every card is covered, the weakest most often.")
        day = read_date(when, self._collection.today) if when else self._own[0].day
        is_one_deck = "," not in names or self._collection.count(Selection(names))
        decks = [names] if is_one_deck else [name.strip() for name in names.split(",")]
        if minutes and not (
            minutes.isdecimal() and len(minutes) < 9 and 1 <= int(minutes) <= exams.MOST_MINUTES
        ):
            raise FlashcardsError(f"Give a number of minutes from 1 to {exams.MOST_MINUTES:,}.")
        exams.syllabus_for(self._collection, decks, tag)
        return _Answers(day, decks, tag, int(minutes) if minutes else None)

    def _plan(self, answers: _Answers) -> None:
        planned = exams.plan_exam(self._collection, *answers)
        self._clear([exam for exam in self._own if exam.syllabus != planned.syllabus])

    def _ask_to_clear(self) -> None:
        """Enter may have been pressed only to close the dialog."""
        plans = self._own or self._planned
        subjects = one_line("; ".join(str(exam.syllabus) for exam in plans))
        question = f"Clear {counted(len(plans), 'exam plan')}?"
        consequence = f"Back to ordinary scheduling: {subjects}."
        self._page.app.push_screen(Confirm(question, consequence, partial(self._clear, plans)))

    def _clear(self, plans: list[exams.Exam]) -> None:
        exams.clear_exams(self._collection, plans)
        self._page.mark_stale()
