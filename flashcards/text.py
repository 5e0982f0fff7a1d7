"""Small rules about text that every interface shares."""

import re

# Control characters but tab and newline, direction overrides, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400


def printable(text: str) -> str:
    """Text that cannot command a terminal: each control character becomes a visible stand-in."""
    return _UNPRINTABLE.sub(_stand_in, text)


def _stand_in(control: re.Match[str]) -> str:
    code = ord(control[0])
    return chr(_CONTROL_PICTURES + code) if code < ord(" ") else "\ufffd"


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 card`, `1,200 cards`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
