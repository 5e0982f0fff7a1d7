"""A list item is the question, and what is indented under it or follows a mark the answer."""

import re
from itertools import pairwise

from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.content import NEARLY_ALL, asks
from flashcards.formats.records.record import Record
from flashcards.formats.shapes.layout import NoteLayout, plain_title, without_answer_mark
from flashcards.formats.shapes.shape import DeckFile, Evidence, FoundRecords, Shape
from flashcards.markup.syntax import BULLET, HEADING, RULE

# Notes use the later ones too, so those make a deck only with some other sign.
_MARKS = (
    (re.compile(r" (?:→|⇒|-{1,2}>|=>|=|>>) "), Evidence.OUTLINE),
    (re.compile(r"(?:(?<=\?)|(?<=\?\*\*))(?: ?[;:] ?| [–—-] | )(?=\S)"), Evidence.COMMON),
    (re.compile(r" [–—-] "), Evidence.COMMON),
    (re.compile(r"(?:(?<=:\*\*)|:) "), Evidence.COMMON),
)
_FEWEST_TOGGLES = 3


def find(file: DeckFile) -> FoundRecords:
    layout = file.layout
    if toggles := _toggles(layout):
        return FoundRecords(toggles, Evidence.LABELLED)
    nested, items = _nested(layout), _items(layout)
    is_flat = not any(record.values[1] for record in nested)
    for mark, evidence in _MARKS:
        if (is_flat or evidence is Evidence.OUTLINE) and (pairs := _divided(items, mark, layout)):
            return FoundRecords(pairs, evidence)
    return FoundRecords(nested)


def _outermost(layout: NoteLayout) -> list[tuple[int, int]]:
    """Each row that is not indented, and the end of what is indented under it."""
    starts = [index for index, row in enumerate(layout.rows) if row[:1].strip()]
    return list(pairwise([*starts, len(layout.rows)]))


def _toggles(layout: NoteLayout) -> list[Record]:
    """An item that is blank or says only "Answer" hides the answer to the text above it.

    Notion exports its toggles so. None unless nearly all items are such.
    """
    records, items, top = [], 0, 0
    for start, end in _outermost(layout):
        row = layout.rows[start]
        if bullet := BULLET.match(row):
            items += 1
            title = row[bullet.end() :].strip()
            if not (title and without_answer_mark(title)):
                if question := layout.text(top, start):
                    records.append(layout.record(top, end, question, layout.text(start + 1, end)))
                top = end
        elif HEADING.match(row) or RULE.match(row):
            top = end
    return records if len(records) >= max(_FEWEST_TOGGLES, NEARLY_ALL * items) else []


def _nested(layout: NoteLayout) -> list[Record]:
    rows, records = layout.rows, []
    for start, end in _outermost(layout):
        bullet = BULLET.match(rows[start])
        if bullet and not HEADING.match(rows[start], bullet.end()):
            title = plain_title(layout.row_text(start)[bullet.end() :])
            record = layout.titled_record(start, end, title)
            if title and (record.values[1] or asks(title)):
                records.append(record)
    return records


def _items(layout: NoteLayout) -> list[tuple[int, int]]:
    """The row and place where each list item's text starts, or each line's if there is no list."""
    rows = list(enumerate(layout.rows))
    listed = [(n, bullet.end()) for n, row in rows if (bullet := BULLET.match(row))]
    return listed or [(n, 0) for n, row in rows if row[:1].strip("# ") and not RULE.match(row)]


def _divided(
    items: list[tuple[int, int]], mark: re.Pattern[str], layout: NoteLayout
) -> list[Record]:
    """Items such as `- gato → cat`, if nearly all are so. Notes use an arrow now and then."""
    marks = [mark.search(layout.rows[row], start) for row, start in items]
    if sum(map(bool, marks)) < NEARLY_ALL * len(items):
        return []
    records, limits = [], [*(row for row, _ in items[1:]), len(layout.rows)]
    for (row, start), found, limit in zip(items, marks, limits, strict=False):
        if found:
            end = row + 1
            while end < limit and layout.rows[end].startswith((" ", "\t")):
                end += 1
            question = plain_title(layout.row_text(row)[start : found.start()]).removesuffix(":")
            records.append(layout.record(row, end, question, layout.text(row, end, found.end())))
    return records


SHAPE = Shape("list", "a list item each", NOTE_ENDINGS, find)
