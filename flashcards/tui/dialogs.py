"""What every dialog shares: a box over the page, and acting once it has closed."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from flashcards.problems import FlashcardsError
from flashcards.text import one_line, printable
from flashcards.tui.styled import MUTED


class Dialog(ModalScreen[None]):
    def __init__(self) -> None:
        super().__init__(classes="dialog")

    def close_then(self, act: Callable[[], object]) -> None:
        """In that order, since acting may open or close another screen."""
        app = self.app

        def act_or_say_why_not() -> None:
            try:
                act()
            except FlashcardsError as error:
                app.notify(str(error), severity="error")

        self.dismiss()
        app.call_later(act_or_say_why_not)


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


class Echo(NamedTuple):
    """What enter would do: in words, and as the act itself."""

    remark: str
    style: str
    act: Callable[[], object]


class Form(Dialog):
    """Fields over a remark, which says what enter would do, or why it would not."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self) -> None:
        super().__init__()
        self._remark = Static(classes="remark")

    def read_fields(self) -> Echo:
        """Raises FlashcardsError for what cannot be used."""
        raise NotImplementedError

    def say(self, remark: str, style: str) -> None:
        self._remark.update(Content.styled(printable(remark), style))

    def on_mount(self) -> None:
        self._show_echo()

    @on(Input.Changed)
    def _show_echo(self) -> None:
        try:
            echo = self.read_fields()
        except FlashcardsError as error:
            self.say(str(error), MUTED)  # it may only be unfinished
        else:
            self.say(echo.remark, echo.style)

    @on(Input.Submitted)
    def _submit(self, submitted: Input.Submitted) -> None:
        submitted.stop()
        try:
            echo = self.read_fields()
        except FlashcardsError as error:
            self.say(str(error), "bold $text-error")
        else:
            self.close_then(echo.act)


class Prompt(Form):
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

    def compose(self) -> ComposeResult:
        with Vertical(classes="box") as box:
            box.border_title = Content(one_line(self._question))
            box.border_subtitle = "enter accepts · esc cancels"
            yield self._field
            yield self._remark

    def read_fields(self) -> Echo:
        typed = self._field.value
        style = "$text-success" if typed else MUTED
        return Echo(self._echo(typed), style, partial(self._accept, typed))


class HelpScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,f1", "dismiss")]

    def __init__(self, bindings: list[Binding]) -> None:
        super().__init__()
        self._listed = [each for each in bindings if each.action != "help"]

    def compose(self) -> ComposeResult:
        # Keys with one explanation, such as the four grades, share a line.
        names = {
            explanation: " ".join(map(self.app.get_key_display, bindings))
            for explanation, bindings in groupby(self._listed, key=lambda each: each.tooltip)
        }
        width = max(map(len, names.values()))
        lines = (
            Content.assemble((f"{name:>{width}}  ", "bold $text-primary"), explanation)
            for explanation, name in names.items()
        )
        with VerticalScroll(classes="box") as box:
            box.border_title = "Keys"
            box.border_subtitle = "j k g G ctrl+d ctrl+u move, as in vi · esc closes"
            yield Static(Content("\n").join(lines))

    def on_click(self) -> None:
        if self.is_active:  # a double click asks twice
            self.dismiss()
