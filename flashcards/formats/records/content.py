"""What a field holds, judged by its values: words, numbers, a few labels or questions."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from statistics import median, mode

from flashcards.formats.records.record import Record, as_text

ENOUGH_TO_JUDGE = 8  # values; fewer may be alike, or unlike, by chance
NO_SCRIPT = ""
_SAMPLE_RECORDS = 200
_TIMES_AS_LONG = 2
_ASKING = re.compile(
    r"[?？¿]|^\W*(?:what|why|how|when|where|which|who|explain|describe|define|name|list|compare"
    r"|state|give|differences? between)\b",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[-+\d.,:/% ]+(?:[ET][-+\d.:Z]+)?", re.IGNORECASE)
# Switches, addresses, media files and random ids.
_FOR_PROGRAMS = re.compile(
    r"true|false|https?://\S+|\[sound:.*\]|\S+\.(?:mp3|ogg|wav|png|jpe?g|gif|svg|webp)"
    r"|(?=.*\d)[a-z\d-]{16,}",
    re.IGNORECASE,
)
_ANKI_TAGS = re.compile(r"(?:[\w-]+ )*+[\w-]+::[\w: -]+")
_DIGITS = re.compile(r"\d+")


def asks(text: str) -> bool:
    """Whether a text reads as a question or a task."""
    return bool(_ASKING.search(text))


def has_words(text: str) -> bool:
    return bool(text) and not (_NUMBER.fullmatch(text) or _FOR_PROGRAMS.fullmatch(text))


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
        if all(map(_ANKI_TAGS.fullmatch, self.filled)):
            return True
        distinct = set(self.filled)
        stems = {_DIGITS.sub("", cell) for cell in distinct} if self.is_worded else distinct
        if len(self.filled) < ENOUGH_TO_JUDGE:
            return len(stems) == 1 < len(distinct)
        return 2 * len(stems) <= len(self.filled)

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


def sample_fields(records: Sequence[Record]) -> list[FieldSample]:
    """The fields of records that share their names."""
    names = records[0].names
    step = max(1, len(records) // _SAMPLE_RECORDS)
    rows = [[*map(as_text, record.values), *[""] * len(names)] for record in records[::step]]
    return [FieldSample(name, [row[place] for row in rows]) for place, name in enumerate(names)]
