"""JSON as the tree that YAML is read into, since Python's parser keeps no line numbers."""

import json
import re

from flashcards.formats.yaml.tree import DEEPEST_NESTING, Container, too_deep
from flashcards.text import as_unicode

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}\n]|[^\s,:\[\]{}"]++')
_BETWEEN_LINES = re.compile(r"(?<=[\]}])(?=[ \t]*+\n\s*+\S)")  # of JSON Lines


def parse_json(text: str, *, has_lines: bool) -> Container:
    """The file's documents, as a list. Raises JSONDecodeError or PastLimitError."""
    try:
        json.loads(f"[{_BETWEEN_LINES.sub(',', text)}]" if has_lines else text, strict=False)
    except RecursionError:
        raise too_deep(1) from None
    opened, line = [Container(False, False, 1, 0)], 1
    for token in _TOKEN.findall(text):
        if token == "\n":
            line += 1
        elif token in "]}":
            opened.pop()
        else:
            opened[-1].lines.append(line)
            if token in "[{":
                opened.append(Container(token == "{", False, line, 0))
                opened[-2].items.append(opened[-1])
                if len(opened) > DEEPEST_NESTING:
                    raise too_deep(line)
            else:
                opened[-1].items.append(_scalar(token))
    return opened[0]


def _scalar(token: str) -> str:
    if token[0] != '"':
        return "" if token == "null" else token
    return as_unicode(json.loads(token, strict=False)) if "\\" in token else token[1:-1]
