"""A line of marks such as `---`, `===` or `?` divides a card: one a file, or several."""

import re
from bisect import bisect
from collections import Counter
from itertools import pairwise, permutations
from typing import NamedTuple

from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.content import asks, ends_as_question
from flashcards.formats.records.record import Record
from flashcards.formats.shapes.layout import NoteLayout, plain_title
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape

_DIVIDER = re.compile(r"(?:[?%]|[-=*_.~+%#<>^]( ?[-=*_.~+%#<>^]){2,})[ \t]*")
_TERM = re.compile(r"[^\n#:\[]+")  # and no title, tag, property or link at the top of a note
_PROSE_THEN_QUESTION = re.compile(r"^\w.*[^?:\n]\n\n+[\w#].*\Z", re.MULTILINE)
_MARKS = "*-=%?"  # an answer may hold an earlier one of these, as a rule
_LEAST_SHARE_CUT = 0.8  # of the parts of a file, which must make cards
_LONGEST_QUESTION = 600  # characters of prose


class _Card(NamedTuple):
    start: int
    divider: int
    end: int


def find(file: DeckFile) -> FoundRecords:
    layout = file.layout
    dividers = {n: row[0] for n, row in enumerate(layout.rows) if _DIVIDER.fullmatch(row)}
    if not dividers:  # among such files, one with clozes is one passage
        end = len(layout.rows)
        passage = layout.text(0, end) if "{{c" in file.text else ""
        return FoundRecords([layout.record(0, end, passage, "")] if passage else ())
    cards = _in_turn(layout, dividers) or _asked_in_turn(layout, dividers) or _one(layout, dividers)
    if not cards:
        return NO_RECORDS
    records = [_record(layout, *card) for card in cards]
    first = cards[0].divider
    # Directly under a line of text, === makes that line a heading.
    if dividers[first] in "?%" or (dividers[first] == "=" and not layout.rows[first - 1].strip()):
        return FoundRecords(records, Evidence.LABELLED)
    above = layout.text(0, first)
    is_alone = len(dividers) == 1 and (asks(above) or _TERM.fullmatch(above))
    return FoundRecords(records, Evidence.REGULAR if is_alone or cards[1:] else Evidence.COMMON)


def _one(layout: NoteLayout, dividers: dict[int, str]) -> list[_Card]:
    """The whole file as a card, unless it shows signs of being a note with several."""
    row, mark = max(dividers.items(), key=lambda divider: _MARKS.find(divider[1]))
    above = "\n".join(layout.rows[:row])
    has_more = mark in "?%=" and [*dividers.values()].count(mark) > 1
    # Obsidian's plugin asks only the paragraph above a `?`, and allows many cards to a note.
    is_for_plugin = mark == "?" and (
        _PROSE_THEN_QUESTION.search(above) or "?::" in layout.mask or " :: " in layout.mask
    )
    is_long = sum(map(str.isalpha, above)) > _LONGEST_QUESTION
    return [] if has_more or is_for_plugin or is_long else [_Card(0, row, len(layout.rows))]


def _in_turn(layout: NoteLayout, dividers: dict[int, str]) -> list[_Card]:
    """The cards, if one mark separates them and another divides each."""
    marks = [mark for mark, _ in Counter(dividers.values()).most_common(2)]
    readings = []
    for outer, inner in permutations(marks, 2):
        parts = _parts(layout, [row for row in dividers if dividers[row] == outer])
        inside = [*(row for row in dividers if dividers[row] == inner), len(layout.rows)]
        cut = (_Card(start, inside[bisect(inside, start)], end) for start, end in parts)
        cards = [c for c in cut if c.divider < c.end and not layout.is_empty(c.divider + 1, c.end)]
        if len(cards) >= max(2, _LEAST_SHARE_CUT * max(len(parts), len(inside) - 1)):
            asking = sum(asks(layout.text(card.start, card.divider)) for card in cards)
            readings.append((asking, len(cards), cards))
    return max(readings)[2] if readings else []


def _asked_in_turn(layout: NoteLayout, dividers: dict[int, str]) -> list[_Card]:
    """Likewise where one mark does both jobs, as shown by every other part being a question."""
    parts = _parts(layout, list(dividers))
    asking = {part for part in parts if ends_as_question(layout.text(*part))}
    cards = [_Card(*a, b[1]) for a, b in pairwise(parts) if a in asking and b not in asking]
    return cards if 2 * len(cards) >= max(4, _LEAST_SHARE_CUT * len(parts)) else []


def _parts(layout: NoteLayout, dividers: list[int]) -> list[tuple[int, int]]:
    """The start and end of each stretch of text between these rows."""
    edges = pairwise([-1, *dividers, len(layout.rows)])
    return [(above + 1, end) for above, end in edges if not layout.is_empty(above + 1, end)]


def _record(layout: NoteLayout, start: int, divider: int, end: int) -> Record:
    """A title above the question only names the card, unless it is the title that asks."""
    while start < divider and not layout.rows[start].strip():
        start += 1
    question = layout.text(start, divider)
    titles = layout.headings_over(start + 1)
    if titles and titles[-1].row == start:
        title, question = plain_title(titles[-1].title), layout.text(start + 1, divider)
        if question and (asks(question) or not asks(title)):
            start += 1
        else:
            question = f"{title}\n\n{question}".strip()
    return layout.record(start, end, question, layout.text(divider + 1, end))


SHAPE = Shape("divided", "divided by a line", NOTE_ENDINGS, find)
