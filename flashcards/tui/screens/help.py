"""`?`: the keys of the screen underneath."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen, Screen
from textual.widgets import Static

from flashcards.tui.keys import keys_of


class HelpScreen(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,f1", "dismiss")]

    def __init__(self, beneath: Screen[Any]) -> None:
        super().__init__(classes="dialog")
        self._keys = list(keys_of(beneath))

    def compose(self) -> ComposeResult:
        width = max(len(key.name) for key in self._keys)
        lines = (
            Content.assemble((f"{key.name:>{width}}  ", "bold $text-primary"), key.binding.tooltip)
            for key in self._keys
        )
        with VerticalScroll(classes="box") as box:
            box.border_title, box.border_subtitle = "Keys", "esc closes"
            yield Static(Content("\n").join(lines))

    def on_click(self) -> None:
        self.dismiss()
