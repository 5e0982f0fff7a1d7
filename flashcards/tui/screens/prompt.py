"""A question with a one-line answer, which is echoed in words as it is typed."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input, Static

from flashcards.problems import FlashcardsError
from flashcards.text import one_line, printable
from flashcards.tui.screens.dialog import Dialog
from flashcards.tui.widgets.pieces import MUTED


class Prompt(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(
        self,
        question: str,
        *,
        echo: Callable[[str], str],
        accept: Callable[[str], object],
        example: str = "",
        value: str = "",
    ) -> None:
        """`echo` says what an answer would do and `accept` does it. Both refuse by raising."""
        super().__init__()
        self._question = question
        self._echo, self._accept = echo, accept
        self._field = Input(value, placeholder=example, compact=True)
        self._remark = Static(classes="remark")

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = Content(one_line(self._question))
            box.border_subtitle = "enter accepts · esc cancels"
            yield self._field
            yield self._remark

    def on_mount(self) -> None:
        self._show_echo()

    @on(Input.Changed)
    def _show_echo(self) -> None:
        try:
            self._say(
                self._echo(self._field.value), "$text-success" if self._field.value else MUTED
            )
        except FlashcardsError as error:
            self._say(str(error), MUTED)  # it may only be unfinished

    @on(Input.Submitted)
    def _submit(self, submitted: Input.Submitted) -> None:
        submitted.stop()
        try:
            self._echo(self._field.value)
        except FlashcardsError as error:
            self._say(str(error), "bold $text-error")
        else:
            self.close_then(partial(self._accept, self._field.value))

    def _say(self, remark: str, style: str) -> None:
        self._remark.update(Content.styled(printable(remark), style))
