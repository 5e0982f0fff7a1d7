"""A question whose answer is yes or no."""

from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Static

from flashcards.tui.screens.dialog import Dialog


class Confirm(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,y", "accept"),
        Binding("escape,n,q", "dismiss"),
    ]

    def __init__(self, question: str, consequence: str, accept: Callable[[], object]) -> None:
        super().__init__()
        self._question, self._consequence, self._accept = question, consequence, accept

    def compose(self) -> ComposeResult:
        box = Static(Content(self._consequence), classes="box")
        box.border_title = Content(self._question)
        box.border_subtitle = "enter accepts · esc cancels"
        yield box

    def action_accept(self) -> None:
        self.close_then(self._accept)
