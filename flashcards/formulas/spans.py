"""Where the maths is in a piece of Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_SPAN = re.compile(
    r"""
      (?<!`)(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`)   # code hides maths
    | \$\$(?P<display_dollars>.+?)\$\$
    | \\\[(?P<display_brackets>.+?)\\\]
    | \[\$\$\](?P<display_anki>.+?)\[/\$\$\]
    | \\\((?P<inline_brackets>.+?)\\\)
    | \[\$\](?P<inline_anki>.+?)\[/\$\]
    | \$(?!\s)(?P<inline_dollars>(?:\\.|[^$\\\n])+?)(?<!\s)\$(?!\d)   # "$4 or $8" is money
    | \\.
    """,
    re.VERBOSE | re.DOTALL,
)


class Maths(NamedTuple):
    start: int  # of the opening delimiter
    end: int  # just past the closing delimiter
    tex: str
    display: bool


def find_maths(text: str) -> Iterator[Maths]:
    """Each formula outside code, in order."""
    for found in _SPAN.finditer(text):
        kind = found.lastgroup
        if kind and kind != "ticks":
            yield Maths(found.start(), found.end(), found[kind].strip(), kind.startswith("display"))
