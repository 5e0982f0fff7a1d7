"""A card as it is studied: its headings, its question and, once revealed, its answer."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from flashcards.cards import Card
from flashcards.collection import Collection
from flashcards.tui.rendering import summary_line
from flashcards.tui.widgets.card_text import CardText

_MEDIA_SIGNS = ("![", "[sound:", "<img")


class CardView(Vertical):
    def __init__(self, collection: Collection) -> None:
        super().__init__()
        self._collection = collection
        self._headings = Static(id="context")
        self._question = CardText(id="question")
        self.answer = CardText(id="answer")
        self._pictures: list[Widget] = []
        self.faces = "", ""

    def compose(self) -> ComposeResult:
        yield from (self._headings, self._question, self.answer)

    def show(self, card: Card, *, revealed: bool) -> None:
        macros = self._collection.macros
        self.faces = question, answer = card.entry.faces(card.sibling, revealed=revealed)
        context = " › ".join(summary_line(heading, macros) for heading in card.entry.headings)
        if context != self._headings.content:
            self._headings.update(Content(context))
        self._headings.display = bool(context)
        self._question.show(question, macros)
        self.answer.show(answer, macros)
        self.answer.display = bool(answer)
        if self._pictures or self.has_media:
            self.call_later(self._show_pictures, card)

    @property
    def has_media(self) -> bool:
        return any(sign in face for face in self.faces for sign in _MEDIA_SIGNS)

    def _show_pictures(self, card: Card) -> None:
        from flashcards.collection.media import media_in
        from flashcards.tui.images import can_show_images, image_widget

        self.remove_children(self._pictures)
        self._pictures = []
        for face, text in zip((self._question, self.answer), self.faces, strict=True):
            for media in reversed(
                media_in(self._collection, card, text) if can_show_images() else []
            ):
                if media.file and media.is_image and (picture := image_widget(media.file)):
                    self._pictures.append(picture)
                    self.mount(picture, after=face)
