"""A cloze's fences, moved so that they break none of the Markdown around them."""

import re

from flashcards.cards import FOCUS_END, FOCUS_START
from flashcards.markup.focus import FENCE, fence_positions, is_open_after, unfenced
from flashcards.markup.syntax import BULLET_MARK, FENCE_MARK

_BLOCK_MARKS = re.compile(rf"(?:[ \t>|]|(?:{BULLET_MARK}|#{{1,6}})[ \t]|\[[ xX]\] )*+")
_ONLY_STRUCTURE = re.compile(rf"[ \t>]*+(?:{FENCE_MARK}[^`]*|[-:| \t]*-[-:| \t]*\|[-:| \t]*|)")


def fenced_by_line(text: str) -> str:
    """The same focus, closed on each line and clear of the marks that give a line its shape."""
    lines = text.split("\n")
    is_open = False
    for number, line in enumerate(lines):
        was_open, is_open = is_open, is_open_after(line, is_open)
        if was_open or FENCE.search(line):
            lines[number] = _fenced_line(line, was_open, is_open)
    return "\n".join(lines)


def _fenced_line(line: str, was_open: bool, is_open: bool) -> str:
    plain = unfenced(line)
    if _ONLY_STRUCTURE.fullmatch(plain):
        return plain
    marks = _BLOCK_MARKS.match(plain)
    first = marks.end() if marks else 0
    last = max(first, len(plain.rstrip("| \t")))
    edges = [0] * was_open + fence_positions(line) + [len(plain)] * is_open
    pieces: list[str] = []
    position = 0
    for start, end in zip(edges[::2], edges[1::2], strict=False):
        if min(end, last) > max(start, first):
            start, end = max(start, first), min(end, last)
        pieces += plain[position:start], FOCUS_START, plain[start:end], FOCUS_END
        position = end
    return "".join(pieces) + plain[position:]
