"""The files behind a card's images and sounds."""

from pathlib import Path
from typing import NamedTuple

from flashcards.cards import Card
from flashcards.collection.core import Collection
from flashcards.formats.media import find_media, media_kind, resolve_media


class Media(NamedTuple):
    name: str
    file: Path | None  # None if it is missing, or anywhere but inside the collection

    @property
    def is_image(self) -> bool:
        return media_kind(self.name) == "image"


def media_in(collection: Collection, card: Card, markdown: str) -> list[Media]:
    """What one face of a card refers to."""
    note, top = collection.folder / card.path, collection.location.top
    return [Media(name, resolve_media(name, note, top)) for name in find_media(markdown)]
