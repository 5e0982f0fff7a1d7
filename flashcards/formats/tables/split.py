"""From a table's bytes to its rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from flashcards.formats.read_options import Hint, UnclearError

DELIMITERS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "colon": ":", "space": " "}
_CANDIDATES = ("\t", ";", ",", "|", " - ", " – ", " — ", " = ", ": ", " => ", " -> ", " → ", " :: ")
# A separator that someone made up, such as ";;" or ";TAB;".
MADE_UP_MARK = re.compile(r"([;|#@~%^=])[A-Z]*\1+|<[A-Z]{3,}>")
_MARKDOWN_RULE = re.compile(r"[|: ]*+---[-|:\s]*+")
# The lines that open Anki's text export, and the one that tells Excel the delimiter.
_DIRECTIVE = re.compile(
    r"(?:#(separator|html|tags|columns|deck|notetype|if matches|\w+ column):(.*)|(sep)=(.)[ \t]*)"
    r"(?:\n|\Z)",
    re.IGNORECASE,
)
_SAMPLE_ROWS = 500
_SPLITS_MOST = 0.7  # as a mark's score
_FEWEST_FOR_ANY_MARK = 8  # lines
# What spreadsheets save as. A short table is easily mistaken for a rarer one, such as Mac Roman.
_ENCODINGS = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "cp932", "cp949",
    "gb18030", "big5",
)  # fmt: skip
_MAC_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "mac-roman")

csv.field_size_limit(2**24)  # the default is less than one embedded picture


class TableRow(NamedTuple):
    line: int
    cells: list[str]  # stripped, and without the empty ones at the end
    source: str = ""  # the row's first line, as it was typed


def decode(name: str, data: bytes, encoding: str = "") -> tuple[str, str]:
    """A table's text, with Unix line ends, and the encoding that it was read in."""
    if not encoding:
        import chardet

        # Only Excel's "CSV (Macintosh)" still ends lines with a bare carriage return.
        likely = _ENCODINGS if b"\n" in data or b"\r" not in data else _MAC_ENCODINGS
        guess = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=likely)
        encoding = guess["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError) as error:
        hint = Hint("Save it as CSV UTF-8, or name its encoding", "encoding")
        raise UnclearError(f"{name} is not text in {encoding}.", hint) from error
    text = text.removeprefix("\ufeff").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


class TextTable:
    """Delimited text. Only its first rows are read until `rows` is asked for more.

    A first row that `is_header` accepts settles the delimiter, whatever marks the others hold.
    """

    def __init__(
        self,
        name: str,
        text: str,
        delimiter: str = "",
        is_header: Callable[[list[str]], bool] = lambda cells: False,
    ) -> None:
        self.name, self.text = name, text
        self.directives: dict[str, str] = {}
        self.start = 0  # of the first row in `text`
        while found := _DIRECTIVE.match(text, self.start):
            value = found[2] or found[4] or ""
            # A spreadsheet that saves the file again pads these lines with delimiters.
            value = value.strip().rstrip(",;") or value[:1]
            self.directives[(found[1] or found[3]).lower()] = value
            self.start = found.end()
        named = delimiter or self.directives.get("separator") or self.directives.get("sep") or ""
        self.delimiter = (
            DELIMITERS.get(named.lower().replace("\\t", "tab"), named)
            or self._header_delimiter(is_header)
            or self._likeliest_delimiter()
        )

    def rows(self) -> Iterator[TableRow]:
        """Each row that is not empty."""
        return split_rows(self.text, self.delimiter, self.start)

    def _sample(self, mark: str, count: int = _SAMPLE_ROWS) -> list[TableRow]:
        return list(islice(split_rows(self.text, mark, self.start), count))

    def _header_delimiter(self, is_header: Callable[[list[str]], bool]) -> str:
        heads = ((mark, row) for mark in ",;\t" for row in self._sample(mark, 1))
        return next((mark for mark, row in heads if is_header(row.cells)), "")

    def _likeliest_delimiter(self) -> str:
        """The mark that splits the most rows in two or more, and looks least like punctuation."""
        scores = {mark: _score(self._sample(mark), mark) for mark in _CANDIDATES}
        for row in self._sample("\n", 1):
            found = MADE_UP_MARK.search(row.source)
            # In a;b;;c the doubled mark is only an empty cell, and in a heading it is no mark.
            is_alone = (
                found
                and found.start()
                and found[0][0] not in MADE_UP_MARK.sub("", row.source).replace("; ", "")
            )
            if found and is_alone and "\t" not in row.source:
                scores[found[0]] = _score(self._sample(found[0]), found[0])
        best = max(scores, key=scores.__getitem__)
        if best in (";", ",") and scores[";"] == scores[","] > 0:
            line = self._sample(best, 1)[0].line
            raise UnclearError(
                f"{self.name}:{line}: both commas and semicolons could separate the columns.",
                Hint("Choose comma or semicolon", "delimiter"),
            )
        lone = self._lone_mark() if scores[best] < _SPLITS_MOST else ""
        return lone or (best if scores[best] else ",")

    def _lone_mark(self) -> str:
        """Any mark that nearly every line has once, as in `gato=cat`, if there are many lines."""
        lines = [row.source for row in self._sample("\n") if not row.source.startswith("# ")]
        uses = ((mark, [line[1:-1].count(mark) for line in lines]) for mark in ":=~/-*>")
        once = (mark for mark, counts in uses if counts.count(1) > 0.9 * len(lines))
        return next(once, "") if len(lines) >= _FEWEST_FOR_ANY_MARK else ""


def split_rows(text: str, delimiter: str, position: int = 0) -> Iterator[TableRow]:
    """Each row that is not empty. Quotes that do not wrap a whole cell are part of its text."""
    number = text.count("\n", 0, position) + 1
    while position < len(text):
        end = text.find("\n", position)
        end = len(text) if end < 0 else end
        line, used = text[position:end], 1
        cells = line.split(delimiter)
        if '"' in line and len(delimiter) == 1 and delimiter not in '"\n':
            cells, used = _quoted_row(text, position, delimiter) or (list(map(_bare, cells)), 1)
        cells = list(map(str.strip, cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells and not (delimiter == "|" and _MARKDOWN_RULE.fullmatch(line)):
            yield TableRow(number, cells, line)
        number += used
        position = end + 1
        if used > 1:
            position += sum(map(len, islice(_lines(text, position), used - 1)))


def _lines(text: str, position: int) -> Iterator[str]:
    while position < len(text):
        start, position = position, text.find("\n", position) + 1 or len(text)
        yield text[start:position]


def _quoted_row(text: str, position: int, delimiter: str) -> tuple[list[str], int] | None:
    """The cells of the row that starts here and how many lines it takes, if it is valid CSV."""
    reader = csv.reader(
        _lines(text, position), delimiter=delimiter, strict=True, skipinitialspace=delimiter != " "
    )
    try:
        return next(reader), reader.line_num
    except csv.Error:
        return None


def _bare(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1] if re.fullmatch('"[^"]*"', cell) else cell


def _score(rows: list[TableRow], mark: str) -> float:
    split = [row for row in rows if len(row.cells) > 1]
    if not split:
        return 0
    if mark == "\t":  # which nobody types inside a sentence, so a few rows are enough
        return 3 * len(split) / len(rows)
    if len(mark) > 1:
        share = len(split) / len(rows)
        return 0.9 * share**2 if mark in _CANDIDATES else 2.1 * (1 if mark.isupper() else share)
    # "a, b" is prose, "1,5" a number and "P(A|B)" a formula.
    tight = re.compile(r"(?<!\d),(?! )|,(?![\d ])" if mark == "," else rf"[{mark}](?! )| [{mark}] ")
    unbracketed = (re.sub(r'\([^()]*\)|"[^"]*"', "", row.source) for row in split)
    convincing = sum(bool(tight.search(line)) for line in unbracketed)
    commonest_width = max(Counter(len(row.cells) for row in split).values())
    weight = 0.9 * bool(convincing) if mark == "|" else 1
    return weight * (len(split) + commonest_width / 2 + convincing / 2) / len(rows)
