"""Both sides of a card in a small space, under a rule that says where the card is."""

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content

from flashcards.cards import Card
from flashcards.formulas.macros import Macros
from flashcards.text import one_line
from flashcards.tui.widgets.card_text import CardText


class CardPreview(VerticalScroll):
    DEFAULT_CSS = """
    CardPreview {
        padding: 0 2;
        border-top: solid $foreground 20%;
        border-title-color: $text-muted;
        &:focus { border-top: heavy $primary; }
        & > .answer { border-top: solid $foreground 10%; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self._sides = CardText(), CardText(classes="answer")

    def compose(self) -> ComposeResult:
        yield from self._sides

    def show(self, card: Card | None, macros: Macros) -> None:
        faces = card.entry.faces(card.sibling, revealed=True) if card else ("", "")
        for side, face in zip(self._sides, faces, strict=True):
            side.show(face, macros)
            side.display = bool(face)
        self.border_title = Content(f" {_place(card)} " if card else "")
        if self.scroll_y:
            self.scroll_home(animate=False)


def _place(card: Card) -> str:
    place = f"{card.path}:{card.entry.line}"
    is_named_after_file = card.path.rpartition(".")[0].endswith(card.entry.deck)
    return one_line(place if is_named_after_file else f"{card.entry.deck} · {place}")
