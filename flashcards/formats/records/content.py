"""What a field holds, judged by its values: words, numbers, a few labels or questions."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from statistics import median, mode
from typing import TypeVar

from flashcards.formats.records.record import FieldValue, as_text

_Item = TypeVar("_Item")

ENOUGH_TO_JUDGE = 8  # values; fewer may be alike, or unlike, by chance
NEARLY_ALL = 0.9  # as a share
NO_SCRIPT = ""
SAMPLE_SIZE = 200
_TIMES_AS_LONG = 2
_ASKING = re.compile(
    r"[?？¿]|^\W*(?:what|why|how|when|where|which|who|explain|describe|define|name|list|compare"
    r"|state|give|differences? between)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[-+\d.,:/% ]+(?:[ET][-+\d.:Z]+)?", re.IGNORECASE)
_RANDOM_ID = re.compile(r"(?=.*\d)[a-z\d-]{16,}", re.IGNORECASE)
# Switches, addresses, media files and ids.
_FOR_PROGRAMS = re.compile(
    r"true|false|https?://\S+|\[sound:.*\]|\S+\.(?:mp3|ogg|wav|png|jpe?g|gif|svg|webp)"
    f"|{_RANDOM_ID.pattern}",
    re.IGNORECASE,
)
_ANKI_TAGS = re.compile(r"(?:[\w-]+ )*+[\w-]+::[\w: -]+")
_DIGITS = re.compile(r"\d+")
# How a column of ids opens: `es-101`, `Card 21` or `Poem 1`. Not `HTTP 404`, a sum or a picture.
_SERIAL_NAME = re.compile(
    r"[^\W\d][\w.:#-]*|(?:card|question|item)\W+\d+|[^\d?<\[]+(?:0*[01](?!\d)[^\d?]*)+",
    re.IGNORECASE,
)


def asks(text: str) -> bool:
    """Whether a text reads as a question or a task."""
    return bool(_ASKING.search(text))


def ends_as_question(text: str) -> bool:
    return text.endswith(("?", "？"))


def has_words(text: str) -> bool:
    return bool(text) and not (_NUMBER.fullmatch(text) or _FOR_PROGRAMS.fullmatch(text))


def without_digits(text: str) -> str:
    return _DIGITS.sub("", text)


def script_of(text: str) -> str:
    """`LATIN`, `CYRILLIC` and so on, by the first letter. A number has none."""
    letter = "" if _NUMBER.fullmatch(text) else next(filter(str.isalpha, text), "")
    return unicodedata.name(letter, "?").split()[0] if letter else NO_SCRIPT


class FieldSample:
    """A field's name, and its text in some of the records."""

    def __init__(self, name: str, cells: Sequence[str]) -> None:
        self.name, self.cells = name, cells
        self.filled = list(filter(None, cells))

    @property
    def is_mostly_filled(self) -> bool:
        return 2 * len(self.filled) > len(self.cells)

    @cached_property
    def is_worded(self) -> bool:
        return 2 * sum(map(has_words, self.filled)) > len(self.filled)

    @property
    def is_numeric(self) -> bool:
        return bool(self.filled) and all(map(_NUMBER.fullmatch, self.filled))

    @cached_property
    def is_labels(self) -> bool:
        """Whether it holds tags, a few values over and over, or names such as `card 7`."""
        distinct = set(self.filled)
        if len(distinct) < len(self.filled) and all(map(_ANKI_TAGS.fullmatch, distinct)):
            return True
        is_serial = self.is_worded and _SERIAL_NAME.fullmatch(self.filled[0][:80])
        stems = set(map(without_digits, distinct)) if is_serial else distinct
        if len(self.filled) < ENOUGH_TO_JUDGE:
            return len(stems) == 1 < len(distinct)
        return 2 * len(stems) <= len(self.filled)

    @property
    def is_ids(self) -> bool:
        return all(map(_RANDOM_ID.fullmatch, self.cells))

    @property
    def counts_rows(self) -> bool:
        try:
            numbers = [float(cell.replace(",", ".")) for cell in self.cells]
        except ValueError:
            return False
        return numbers[0] <= 1 and numbers == sorted(set(numbers))

    @property
    def is_readable(self) -> bool:
        """Whether it holds words or figures, and not links, switches or the rows' numbers."""
        return self.is_worded or (self.is_numeric and not self.counts_rows)

    @property
    def is_questions(self) -> bool:
        return 2 * sum(map(asks, self.cells)) > len(self.cells)

    @property
    def has_question_marks(self) -> bool:
        """Surer than `is_questions`, since a definition may open with "when" or "how" too."""
        marked = sum("?" in cell or "？" in cell for cell in self.cells)
        return self.is_questions and 4 * marked > len(self.cells)

    @property
    def is_bare_answers(self) -> bool:
        """Whether it holds `true` and `false`, or figures such as years."""
        if self.is_numeric:
            return not (self.is_labels or self.counts_rows)
        return set(map(str.lower, self.filled)) in ({"true", "false"}, {"yes", "no"})

    @property
    def share_of_clozes(self) -> float:
        return sum("{{c" in cell for cell in self.filled) / len(self.filled)

    @cached_property
    def script(self) -> str:
        return mode(map(script_of, self.filled or [""]))

    @cached_property
    def length(self) -> float:
        return median(map(len, self.filled or [""]))

    def could_explain(self, other: "FieldSample") -> bool:
        """Whether it is in another script, as a translation is, or much longer, as a meaning is."""
        return self.script != other.script or self.length >= _TIMES_AS_LONG * other.length


def sample_of(items: Sequence[_Item]) -> Sequence[_Item]:
    """Enough rows or cards to judge by, spread evenly over all of them."""
    return items[:: max(1, len(items) // SAMPLE_SIZE)]


def sample_fields(names: Sequence[str], rows: Sequence[Sequence[FieldValue]]) -> list[FieldSample]:
    """A sample of each column. A row may run short."""
    texts = [[*map(as_text, row), *[""] * len(names)] for row in sample_of(rows)]
    return [FieldSample(name, [row[place] for row in texts]) for place, name in enumerate(names)]
