"""`?`: the keys of the screen underneath."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Static

from flashcards.tui.keys import all_bindings_of
from flashcards.tui.screens.dialog import Dialog


class HelpScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q,question_mark,f1", "dismiss")]

    def __init__(self, beneath: Screen[Any]) -> None:
        super().__init__()
        self._listed = [each for each in all_bindings_of(beneath) if each.action != "help"]

    def compose(self) -> ComposeResult:
        names = [self.app.get_key_display(binding) for binding in self._listed]
        width = max(map(len, names))
        lines = (
            Content.assemble((f"{name:>{width}}  ", "bold $text-primary"), binding.tooltip)
            for name, binding in zip(names, self._listed, strict=True)
        )
        with VerticalScroll(classes="box") as box:
            box.border_title, box.border_subtitle = "Keys", "esc closes"
            yield Static(Content("\n").join(lines))

    def on_click(self) -> None:
        if self.is_active:  # a double click asks twice
            self.dismiss()
