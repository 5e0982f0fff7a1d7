"""Rectangles of text that line up on a baseline."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from flashcards.cards import FOCUS_END, FOCUS_START

# The top, filling, middle and bottom of each bracket that can grow.
_BRACKET_PIECES = {
    "(": "⎛⎜⎜⎝",
    ")": "⎞⎟⎟⎠",
    "[": "⎡⎢⎢⎣",
    "]": "⎤⎥⎥⎦",
    "{": "⎧⎪⎨⎩",
    "}": "⎫⎪⎬⎭",
    "⌊": "⎢⎢⎢⎣",
    "⌋": "⎥⎥⎥⎦",
    "⌈": "⎡⎢⎢⎢",
    "⌉": "⎤⎥⎥⎥",
    "|": "││││",
    "‖": "║║║║",
    "∫": "⌠⎮⎮⌡",
}


class Box(NamedTuple):
    lines: tuple[str, ...]  # all of the same width
    width: int
    baseline: int = 0
    is_tall: bool = False  # brackets grow around it; a raised script alone does not count

    @property
    def height(self) -> int:
        return len(self.lines)


def without_focus(text: str) -> str:
    return text.replace(FOCUS_START, "").replace(FOCUS_END, "")


def width_of(text: str) -> int:
    return cell_len(without_focus(text))


def text_box(text: str) -> Box:
    return Box((text,), width_of(text))


def blank(width: int, height: int = 1) -> Box:
    return Box((" " * width,) * height, width)


def beside(boxes: Sequence[Box]) -> Box:
    above = max((box.baseline for box in boxes), default=0)
    height = above + max((box.height - box.baseline for box in boxes), default=1)
    columns = []
    for box in boxes:
        filler = (" " * box.width,)
        top = above - box.baseline
        columns.append(filler * top + box.lines + filler * (height - top - box.height))
    lines = tuple(map("".join, zip(*columns, strict=True))) or ("",)
    return Box(lines, sum(box.width for box in boxes), above, any(box.is_tall for box in boxes))


def padded(box: Box, width: int, alignment: str = "center") -> Box:
    spare = width - box.width
    left = {"left": 0, "right": spare}.get(alignment, spare // 2)
    lines = tuple(" " * left + line + " " * (spare - left) for line in box.lines)
    return box._replace(lines=lines, width=width)


def pile(boxes: Sequence[Box], anchor: int, alignment: str = "center") -> Box:
    """Boxes from top to bottom, on the baseline of the one at `anchor`."""
    width = max(box.width for box in boxes)
    lines = tuple(line for box in boxes for line in padded(box, width, alignment).lines)
    baseline = sum(box.height for box in boxes[:anchor]) + boxes[anchor].baseline
    return Box(lines, width, baseline, any(box.is_tall for box in boxes))


def tall_bracket(symbol: str, height: int, baseline: int) -> Box:
    if symbol not in _BRACKET_PIECES or height == 1:
        return text_box(symbol)
    top, filling, middle, bottom = tuple(_BRACKET_PIECES[symbol])
    inner = (middle if row == baseline else filling for row in range(1, height - 1))
    return Box((top, *inner, bottom), 1, baseline, is_tall=True)
