"""A card's images, side by side under its text, where the terminal can show them."""

from pathlib import Path

from textual.containers import Horizontal

from flashcards.tui.card.images import image_widget


class Pictures(Horizontal):
    DEFAULT_CSS = """
    Pictures {
        height: 1fr; align-horizontal: center; padding-bottom: 1;
        .picture { width: auto; height: 100%; }
    }
    """
    _files: tuple[Path, ...] = ()

    def show(self, files: tuple[Path, ...]) -> None:
        if files != self._files:
            self._files = files
            self.remove_children()
            pictures = [picture for picture in map(image_widget, files) if picture]
            self.mount_all(pictures)
            self.display = bool(pictures)
