"""Fences: the two characters around the part of a cloze passage that a card asks for."""

import re
from itertools import accumulate

from flashcards.cards import FOCUS_END, FOCUS_START

FENCES = FOCUS_START + FOCUS_END
FENCE = re.compile(f"([{FENCES}])")


def unfenced(text: str) -> str:
    return text.replace(FOCUS_START, "").replace(FOCUS_END, "")


def with_fences_joined(text: str) -> str:
    """Fenced stretches with only spaces between them, as one."""
    return re.sub(f"{FOCUS_END}( *){FOCUS_START}", r"\1", text)


def fence_positions(text: str) -> list[int]:
    """Where each fence stands in the text without them."""
    return list(accumulate(map(len, FENCE.split(text)[:-1:2])))


def is_open_after(text: str, was_open: bool) -> bool:
    start, end = text.rfind(FOCUS_START), text.rfind(FOCUS_END)
    return was_open if start == end else start > end
