"""A question whose answer is yes or no."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from flashcards.problems import FlashcardsError


class Confirm(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,y", "accept"),
        Binding("escape,n,q", "dismiss"),
    ]

    def __init__(self, question: str, consequence: str, accept: Callable[[], object]) -> None:
        super().__init__(classes="dialog")
        self._question, self._consequence, self._accept = question, consequence, accept

    def compose(self) -> ComposeResult:
        box = Static(Content(self._consequence), classes="box")
        box.border_title = Content(self._question)
        box.border_subtitle = "enter accepts · esc cancels"
        yield box

    def action_accept(self) -> None:
        self.dismiss()
        self.app.call_later(self._carry_out)

    def _carry_out(self) -> None:
        try:
            self._accept()
        except FlashcardsError as error:
            self.app.notify(str(error), severity="error")
