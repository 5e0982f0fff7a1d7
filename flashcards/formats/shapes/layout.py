"""A note as the rows that shapes cut cards from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from textwrap import dedent
from typing import NamedTuple

from flashcards.formats.markdown.front_matter import read_front_matter
from flashcards.formats.markdown.lines import unquoted
from flashcards.formats.records.content import asks
from flashcards.formats.records.record import SIDES, FieldValue, Record
from flashcards.markup import spans
from flashcards.markup.syntax import BULLET, BULLET_MARK, HEADING, RULE

_NUMBERING = re.compile(
    r"(\*\*|)(?:(?:Q|Question) ?\d*\\?[.:)]|(?:Q|Question) ?\d+ [-–]|\d+\\?[.)])\1\s+"
)
_CLOSING_HASHES = re.compile(r" #+ *$")
_WHOLLY_BOLD = re.compile(r"(\*\*|__)((?:(?!\1).)+)\1")
_LINK_OR_ID = re.compile(r"[\s*_]*\[[^\[\]]*\]\(#[^()]*\)[\s*_]*|\^[\w-]+\s*")
_TAGS = re.compile(r"\s*tags: *(.*)", re.IGNORECASE)
# Where the answer starts, in a section that opens with more of the question.
_ANSWER_MARK = re.compile(
    r"""\s*(?:<details[^<>]*>\s*)?(?:
      <summary>(?:<\w+>|\W)*+(?:(?:show|view|see|the)\ )*(?:answer|solution|click|reveal|back)\b
      .{0,30}?</summary>
    | (?:\#+\ *)?[*_]*(?:(?:answer|ans)[*_]*(?::|$)|(?-i:A):)[*_]*
    | %$
    )\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKS_TRIED = 3  # "A:" may be the first of some options
_SPACING = re.compile(r"(?:<br ?/?>\s*)+|<!--SR:[^<>]*-->")
_ONLY_A_NUMBER = re.compile(r"(?:card|flashcard|question|q)\W*\d+\W*", re.IGNORECASE)
# An option is a task, or has a letter. The right one is ticked, in its box or after its text.
_OPTION = re.compile(
    rf"\s*(?:{BULLET_MARK} \[(?P<box>[ xX])\]|(?:{BULLET_MARK} )?\(?[A-Ha-h][.)] )"
)
_TICK = re.compile(r" ?[✓✔✅]\ufe0f?")
_DETAILS_TAG = re.compile(r"^[ \t]*(?:</?(?:details|p)>[ \t]*)+$\n?|</details>\Z", re.MULTILINE)


class NoteHeading(NamedTuple):
    row: int
    level: int
    title: str


def plain_title(title: str) -> str:
    """`**3. Why?**` as `Why?`, so that a card is the same wherever in a list it stands."""
    for _ in ("outside the bold marks", "inside them"):
        title = _CLOSING_HASHES.sub("", title).strip()
        if bold := _WHOLLY_BOLD.fullmatch(title):
            title = bold[2]
        if number := _NUMBERING.match(title):
            title = title[number.end() :]
    return title


def without_answer_mark(text: str) -> str:
    """`**A:** Because.` as `Because.`"""
    mark = _ANSWER_MARK.match(text)
    return text[mark.end() :] if mark and mark[0].count("**") != 1 else text


class NoteLayout:
    """`rows` are masked, so no mark is seen in code, maths or a comment. A block is one row."""

    def __init__(self, text: str) -> None:
        front_matter = read_front_matter(text)
        self.front_matter, self.tags = text[: front_matter.end], front_matter.tags
        self.body = text[front_matter.end :]
        self.mask = spans.mask(self.body)
        self.rows = self.mask.split("\n")
        self._starts = [0, *accumulate(len(row) + 1 for row in self.rows)]

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.body)]

    @cached_property
    def headings(self) -> list[NoteHeading]:
        marks = ((n, HEADING.match(row)) for n, row in enumerate(self.rows) if "#" in row)
        return [
            NoteHeading(row, len(mark[1]), self.row_text(row)[mark.end() :].strip())
            for row, mark in marks
            if mark
        ]

    @cached_property
    def _trails(self) -> list[tuple[NoteHeading, ...]]:
        trails: list[tuple[NoteHeading, ...]] = [()]
        for heading in self.headings:
            trails.append((*(each for each in trails[-1] if each.level < heading.level), heading))
        return trails

    def headings_over(self, row: int) -> tuple[NoteHeading, ...]:
        """The headings whose sections hold a row, outermost first. A heading is not its own."""
        trail = self._trails[bisect_right(self.headings, row, key=lambda each: each.row)]
        return trail[:-1] if trail and trail[-1].row == row else trail

    def line(self, row: int) -> int:
        return self.front_matter.count("\n") + bisect_left(self._line_ends, self._starts[row]) + 1

    def row_at(self, position: int) -> int:
        return bisect_right(self._starts, position) - 1

    def size(self, start: int, end: int) -> int:
        return self._starts[end] - self._starts[start]

    def row_text(self, row: int) -> str:
        return self.body[self._starts[row] : self._starts[row + 1] - 1]

    def row_below(self, row: int) -> str:
        """The next row that is not empty, of the nearest few."""
        return next(filter(str.strip, self.rows[row + 1 : row + 4]), "")

    def cells(self, row: int) -> list[str]:
        """The cells of a table's row. A bar in code or maths divides none."""
        text, bars = self.row_text(row), re.finditer(rf"(?<!\\){spans.TABLE}", self.rows[row])
        edges = [-1, *(bar.start() for bar in bars), len(text)]
        cells = [
            text[left + 1 : right].strip().replace("\\|", "|") for left, right in pairwise(edges)
        ]
        if not cells[-1]:
            cells.pop()
        return cells if cells[0].strip("> ") else cells[1:]

    def text(self, start: int, end: int, skip: int = 0) -> str:
        """Some rows without their shared indent, the first less a label of `skip` characters."""
        end = self._without_trailer(start + bool(skip), end)
        text = self.body[self._starts[start] + skip : max(0, self._starts[end] - 1)]
        if not skip:
            return dedent(text).strip()
        if self.rows[start][:skip].count("**") == 1 and text.count("**") % 2:  # `**Answer: B**`
            text = text.replace("**", "", 1)
        first, _, rest = text.partition("\n")
        return f"{first.strip()}\n{dedent(rest)}".strip()

    def is_empty(self, start: int, end: int) -> bool:
        return self._without_trailer(start, end) == start

    def _without_trailer(self, start: int, end: int) -> int:
        """Rules, spacing, comments, block ids and links back to the top belong to no card."""
        while end > start:
            row = self.rows[end - 1].strip(f" \t{spans.COMMENT}")
            is_spacing = not row or RULE.match(row) or _SPACING.fullmatch(row)
            if not (is_spacing or _LINK_OR_ID.fullmatch(self.row_text(end - 1))):
                break
            end -= 1
        return end

    def record(self, start: int, end: int, question: str, answer: str) -> Record:
        """The record that some rows make, less a `<details>` that only hides the answer.

        A last line such as `Tags: a b` is its tags.
        """
        if question.endswith("</summary>") and (fold := question.rfind("<details")) > 0:
            question, answer = question[:fold].rstrip(), _DETAILS_TAG.sub("", answer).strip()
        above, _, last = answer.rpartition("\n")
        tags = _TAGS.fullmatch(last) if above else None
        values = (question, above.strip(), tags[1]) if tags else (question, answer, "")
        titles = tuple(heading.title for heading in self.headings_over(start))
        first_line, last_line = self.line(start), self.line(end) - (end < len(self.rows))
        return Record(first_line, (*SIDES, "tags"), values, "", self.tags, titles, last_line)

    def answer_rows(self, start: int, end: int) -> list[tuple[int, int]]:
        """The rows that open with a mark such as "Answer:", each with the length of its mark."""
        marks = ((row, _ANSWER_MARK.match(self.rows[row])) for row in range(start, end))
        return [(row, mark.end()) for row, mark in marks if mark]

    def marks_answers(self, records: Sequence[Record]) -> bool:
        """Whether there are several records, and about one such mark to each."""
        marks = len(self.answer_rows(0, len(self.rows)))
        return len(records) > 1 and 2 / 3 < marks / len(records) <= 2

    def _own_answer_rows(self, start: int, end: int) -> list[tuple[int, int]]:
        """None if one mark comes back: then these rows hold several cards, under a topic."""
        marks = self.answer_rows(start, end)
        return (
            marks if len({self.rows[row][:length] for row, length in marks}) == len(marks) else []
        )

    def titled_record(self, start: int, end: int, title: str) -> Record:
        """A title and the rows under it. Those above an "Answer" mark are part of the question."""
        options = self._option_rows(start + 1, end)
        if len(options) > 1 and asks(self.text(start, options[0])):
            return self._choice_record(start, end, title, options)
        for row, mark_length in self._own_answer_rows(start + 1, end)[:_MARKS_TRIED]:
            more = _DETAILS_TAG.sub("", self.text(start + 1, row))
            answer = _DETAILS_TAG.sub("", self.text(row, end, mark_length)).strip()
            if answer and "\nB:" not in answer:
                title = "" if more and _ONLY_A_NUMBER.fullmatch(title) else title
                return self.record(start, end, f"{title}\n\n{more}".strip(), answer)
        is_underlined = end > start + 1 and RULE.match(self.rows[start + 1])
        answer = unquoted(self.text(start + 1 + bool(is_underlined), end))
        if (bullet := BULLET.match(answer)) and "\n" not in answer:  # one item is no list
            answer = answer[bullet.end() :]
        return self.record(start, end, title, answer)

    def _option_rows(self, start: int, end: int) -> list[int]:
        """Lettered rows count only if they are one series, of which some are ticked but not all."""
        marks = [
            (row, mark) for row in range(start, end) if (mark := _OPTION.match(self.rows[row]))
        ]
        if boxes := [row for row, mark in marks if mark["box"]]:
            return boxes
        ticks = sum(bool(_TICK.search(self.rows[row])) for row, _ in marks)
        is_one_series = len({mark[0].strip() for _, mark in marks}) == len(marks)
        return [row for row, _ in marks] if is_one_series and 0 < ticks < len(marks) else []

    def _choice_record(self, start: int, end: int, title: str, rows: list[int]) -> Record:
        """The options open these rows, and one may go on as code."""
        last = rows[-1] + 1
        while last < end and not self.rows[last].strip(f" \t{spans.CODE_BLOCK}"):
            last += 1
        options: list[FieldValue] = []
        for row, stop in pairwise([*rows, last]):
            if mark := _OPTION.match(self.rows[row]):
                text, ticks = _TICK.subn("", self.text(row, stop, mark.end()))
                options.append({"text": text, "correct": mark["box"] or str(ticks > 0)})
        question = f"{title}\n\n{self.text(start + 1, rows[0])}"
        return self.record(start, end, "", "")._replace(
            names=("question", "options", "extra"), values=(question, options, self.text(last, end))
        )
