"""Lines of text whose parts have roles, and how to set them side by side."""

import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from itertools import zip_longest


class Role(Enum):
    """What a stretch of text stands for. No picture needs colour to be read."""

    PLAIN = auto()
    STRONG = auto()
    MUTED = auto()
    FAINT = auto()
    DONE = auto()
    AHEAD = auto()
    MEMORY = auto()
    TIME = auto()
    TROUBLE = auto()


Span = tuple[str, Role]
Line = list[Span]


def cells(text: str) -> int:
    """How wide a terminal draws the text."""
    return len(text) if text.isascii() else sum(map(_cells_of, text))


def _cells_of(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def width_of(line: Line) -> int:
    return sum(cells(text) for text, _ in line)


def shortened(text: str, width: int) -> str:
    if cells(text) <= width:
        return text
    kept = text[:width]
    while kept and cells(kept) >= width:
        kept = kept[:-1]
    return f"{kept}…"


def gap(width: int) -> Span:
    return " " * width, Role.PLAIN


def heading(title: str, remarks: Sequence[str], width: int) -> Line:
    """A title, and as many of the remarks as fit after it."""
    shown = list(remarks)
    while shown and len(title) + 2 + len(" · ".join(shown)) > width:
        shown.pop()
    return [(title, Role.STRONG), (f"  {' · '.join(shown)}", Role.MUTED)]


def beside(left: list[Line], right: list[Line], right_starts_at: int) -> list[Line]:
    return [
        [*first, gap(right_starts_at - width_of(first)), *second] if second else first
        for first, second in zip_longest(left, right, fillvalue=Line())
    ]
