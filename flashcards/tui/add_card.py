"""Adding cards, with a live preview."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Input, Label, Static, TextArea

from flashcards.cards import Card, NewCard
from flashcards.collection.add_card import add_card, default_file, same_question
from flashcards.problems import FlashcardsError
from flashcards.text import one_line
from flashcards.tui.card.widgets import CardText
from flashcards.tui.dialogs import Confirm
from flashcards.tui.hint_line import HintLine
from flashcards.tui.keys import key
from flashcards.tui.page import Page
from flashcards.tui.styled import title_line


class AddScreen(Page):
    DEFAULT_CSS = """
    AddScreen {
        #form {
            layout: grid; grid-size: 2; grid-columns: 10 1fr; grid-rows: 3 3 1; grid-gutter: 1;
            height: 10; padding: 1 1 0 1;
        }
        #form > Label { color: $text-muted; }
        #form > Input { padding-left: 1; }
        #warning { height: auto; min-height: 2; padding: 1 1 0 12; color: $text-warning; }
        #previews { padding: 0 1 0 12; }
    }
    """
    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+s", "save", "add the card", "Append the card to the file."),
        key("tab", "app.focus_next", "next field", "Go to the next field."),
    ]

    def __init__(self, file: str = "", question: str = "", answer: str = "") -> None:
        super().__init__()
        self._sides = (
            _side(question, "A question, or a passage with {{c1::hidden words}}"),
            _side(answer, r"Markdown, with maths as $\frac{a}{b}$"),
        )
        self.file_field = Input(file, compact=True, select_on_focus=False)
        self._previews = CardText(id="question"), CardText(id="answer")
        self._warning = Static(id="warning")
        self._news = Content()

    def compose(self) -> ComposeResult:
        self.file_field.value = default_file(self.collection, self.file_field.value)
        with Vertical(classes="sheet"):
            yield title_line("Add a card")
            with Vertical(id="form"):
                for name, field in zip(
                    ("Question", "Answer", "File"), (*self._sides, self.file_field), strict=True
                ):
                    yield Label(name)
                    yield field
            yield self._warning
            with VerticalScroll(id="previews", can_focus=False):
                yield from self._previews
        yield HintLine()

    def on_mount(self) -> None:
        self._preview_draft()

    @on(TextArea.Changed)
    def _preview_draft(self) -> None:
        for side, preview in zip(self._sides, self._previews, strict=True):
            preview.show(side.text, self.collection.macros)
            preview.display = bool(side.text)
        twin = same_question(self.collection, self._sides[0].text)
        warning = f"Already asked at {twin.path}:{twin.entry.line}" if twin else ""
        if self._has_draft:
            self._news = Content()
        self._warning.update(self._news or Content(one_line(warning)))

    @property
    def _has_draft(self) -> bool:
        return any(side.text.strip() for side in self._sides)

    def action_back(self) -> None:
        leave = super().action_back
        if self._has_draft:
            remark = "It has not been added. To keep it, cancel and press ctrl+s."
            self.app.push_screen(Confirm("Throw this card away?", remark, leave))
        else:
            leave()

    def add(self, question: str, answer: str) -> Card:
        return add_card(self.collection, NewCard(question, answer), self.file_field.value.strip())

    @on(Input.Submitted)
    def action_save(self) -> None:
        question, answer = self._sides
        try:
            card = self.add(question.text, answer.text)
        except FlashcardsError as error:
            self._warning.update(Content.styled(one_line(str(error)), "$text-error"))
            return
        added = f"✓ Added to {card.path}, line {card.entry.line}."
        self._news = Content.styled(one_line(added), "$text-success")
        question.clear()
        answer.clear()
        question.focus()


def _side(text: str, placeholder: str) -> TextArea:
    return TextArea(
        text, compact=True, placeholder=Content(placeholder), highlight_cursor_line=False
    )
