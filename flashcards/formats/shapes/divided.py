"""A line of marks such as `---`, `===` or `?` divides a card: one a file, or several."""

import re
from bisect import bisect
from collections import Counter
from itertools import pairwise, permutations

from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.content import asks
from flashcards.formats.records.record import Record
from flashcards.formats.shapes.layout import NoteLayout, plain_title
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape

_DIVIDER = re.compile(r"(?:[?%]|[-=*_.~+%#<>^]( ?[-=*_.~+%#<>^]){2,})[ \t]*")
_TERM = re.compile(r"[^\n#:\[]+")  # and no title, tag, property or link at the top of a note
_PROSE_THEN_QUESTION = re.compile(r"^\w.*[^?:\n]\n\n+[\w#].*\Z", re.MULTILINE)
_MARKS = "*-=%?"  # an answer may hold an earlier one of these, as a rule
_NEARLY_ALL = 0.8
_LONGEST_QUESTION = 600  # characters of prose


def find(file: DeckFile) -> FoundRecords:
    layout = file.layout
    dividers = [(n, row[0]) for n, row in enumerate(layout.rows) if _DIVIDER.fullmatch(row)]
    end = len(layout.rows)
    if not dividers:  # among such files, one with clozes is one passage
        passage = layout.text(0, end) if "{{c" in file.text else ""
        return FoundRecords([layout.record(0, end, passage, "")] if passage else ())
    if places := _in_turn(layout, dividers) or _asked_in_turn(layout, dividers):
        mark = layout.rows[places[0][1]][0]
    else:
        row, mark = min(dividers, key=lambda divider: -_MARKS.find(divider[1]))
        places = [(0, row, end)]
        # Obsidian's plugin asks only the paragraph above a `?`, and allows many cards to a note.
        has_prose = _PROSE_THEN_QUESTION.search("\n".join(layout.rows[:row]))
        has_more = sum(mark == other for _, other in dividers) > 1
        has_more |= mark == "?" and ("?::" in layout.mask or " :: " in layout.mask)
        is_long = sum(map(str.isalpha, "".join(layout.rows[:row]))) > _LONGEST_QUESTION
        if is_long or (mark == "?" and has_prose) or (mark in "?%=" and has_more):
            return NO_RECORDS
    # Directly under a line of text, === makes that line a heading.
    is_for_cards = mark in "?%" or (mark == "=" and not layout.rows[places[0][1] - 1].strip())
    above = layout.text(0, places[0][1])
    is_alone = len(dividers) == 1 and (asks(above) or _TERM.fullmatch(above))
    plain = Evidence.REGULAR if is_alone or len(places) > 1 else Evidence.COMMON
    records = [_record(layout, *place) for place in places]
    return FoundRecords(records, Evidence.LABELLED if is_for_cards else plain)


def _in_turn(layout: NoteLayout, dividers: list[tuple[int, str]]) -> list[tuple[int, int, int]]:
    """Each card's start, divider and end, if one mark separates cards that another divides."""
    marks = [mark for mark, _ in Counter(mark for _, mark in dividers).most_common(2)]
    readings = []
    for outer, inner in permutations(marks, 2):
        edges = [-1, *(row for row, mark in dividers if mark == outer), len(layout.rows)]
        inside = [*(row for row, mark in dividers if mark == inner), len(layout.rows)]
        parts = [(a + 1, b) for a, b in pairwise(edges) if not layout.is_empty(a + 1, b)]
        firsts = ((start, inside[bisect(inside, start)], end) for start, end in parts)
        cards = [(a, row, b) for a, row, b in firsts if row < b and not layout.is_empty(row + 1, b)]
        if len(cards) >= max(2, _NEARLY_ALL * max(len(parts), len(inside) - 1)):
            asking = sum(asks(layout.text(start, row)) for start, row, _ in cards)
            readings.append((asking, len(cards), cards))
    return max(readings)[2] if readings else []


def _asked_in_turn(
    layout: NoteLayout, dividers: list[tuple[int, str]]
) -> list[tuple[int, int, int]]:
    """Likewise where one mark does both jobs, as shown by every other part being a question."""
    edges = pairwise([-1, *(row for row, _ in dividers), len(layout.rows)])
    parts = [(a + 1, b) for a, b in edges if not layout.is_empty(a + 1, b)]
    asking = [layout.text(*part).endswith(("?", "？")) for part in parts]
    cards = [
        (start, row, end)
        for ((start, row), (_, end)), pair in zip(pairwise(parts), pairwise(asking), strict=True)
        if pair == (True, False)
    ]
    return cards if 2 * len(cards) >= max(4, _NEARLY_ALL * len(parts)) else []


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
