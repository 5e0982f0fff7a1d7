"""A scrolling widget that is drawn a line at a time, so that new text needs no new layout."""

from rich.segment import Segment
from textual.content import Content
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style


class Lines(ScrollView, can_focus=True):
    ALLOW_SELECT = False

    def strip_of(self, line: Content, style: Style) -> Strip:
        """One line across the widget, over a style."""
        pieces = line.render(style, end="", parse_style=self._get_style) if line else ()
        segments = [Segment(text, each.rich_style) for text, each in pieces]
        return Strip(segments).adjust_cell_length(self.size.width, style.rich_style)
