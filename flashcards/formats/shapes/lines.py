"""A plain line asks, ends in `#flashcard` or opens a pair, and the lines below it answer."""

import re

from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.content import ENOUGH_TO_JUDGE, NEARLY_ALL, ends_as_question
from flashcards.formats.records.record import Record
from flashcards.formats.shapes.layout import NoteLayout, plain_title
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape
from flashcards.markup.syntax import HEADING, RULE, opener_length

_CARD_TAG = re.compile(r"(?<=\S) #(?:card|flashcard)(?P<reverse>[-/]reverse)?\s*$")
_FEWEST_QUESTIONS = 3
_LONGEST_ANSWER = 500  # on average; a rhetorical question in a note is followed by more


def find(file: DeckFile) -> FoundRecords:
    layout = file.layout
    plain = [(n, row) for n, row in enumerate(layout.rows) if row and not opener_length(row)]
    if tagged := [(n, tag) for n, row in plain if "#" in row and (tag := _CARD_TAG.search(row))]:
        records = []
        for start, tag in tagged:
            end = _end(layout, start, len(layout.rows), stops_at_gap=True)
            question, answer = layout.row_text(start)[: tag.start()], layout.text(start + 1, end)
            record = layout.record(start, end, question, answer)
            records.append(record.with_field("reverse", str(bool(tag["reverse"]))))
        return FoundRecords(records, Evidence.LABELLED)
    paragraphs = _groups(layout, least_gap=1)
    if groups := _pairs(layout, paragraphs) or _set_apart(layout) or _in_turn(layout, paragraphs):
        extents = [(rows[0], rows[-1] + 1) for rows in groups]
        return FoundRecords(_titled(layout, extents), Evidence.REGULAR)
    starts = [n for n, row in plain if len(row) > 1 and ends_as_question(row.rstrip())]
    if len(starts) < _FEWEST_QUESTIONS:
        return NO_RECORDS
    limits = zip(starts, [*starts[1:], len(layout.rows)], strict=True)
    extents = [(start, _end(layout, start, limit, stops_at_gap=False)) for start, limit in limits]
    if sum(layout.size(*extent) for extent in extents) > _LONGEST_ANSWER * len(extents):
        return NO_RECORDS
    return FoundRecords(_titled(layout, extents))


def _titled(layout: NoteLayout, extents: list[tuple[int, int]]) -> list[Record]:
    return [layout.titled_record(a, b, plain_title(layout.row_text(a))) for a, b in extents]


def _pairs(layout: NoteLayout, paragraphs: list[list[int]]) -> list[list[int]]:
    """The paragraphs, if nearly all are two plain lines, as a phrase and its meaning."""
    pairs = [
        rows
        for rows in paragraphs
        if len(rows) == 2 and not opener_length(layout.rows[rows[1]])
        if not HEADING.match(layout.rows[rows[0]])
    ]
    return pairs if len(pairs) >= max(_FEWEST_QUESTIONS, NEARLY_ALL * len(paragraphs)) else []


def _set_apart(layout: NoteLayout) -> list[list[int]]:
    """The groups of lines, if wider gaps divide the cards than their two sides."""
    groups = [] if layout.headings else _groups(layout, least_gap=2)
    cards = [rows for rows in groups if len(rows) > 1 and not opener_length(layout.rows[rows[0]])]
    return cards if len(cards) >= max(_FEWEST_QUESTIONS, NEARLY_ALL * len(groups)) else []


def _in_turn(layout: NoteLayout, paragraphs: list[list[int]]) -> list[list[int]]:
    """Each two lines of one unbroken run, if the second is nearly always longer, as a meaning is.

    A line too many or too few would turn the pairs below it round, and so shows.
    """
    run = paragraphs[0] if len(paragraphs) == 1 else []
    if not run or len(run) % 2 or any(opener_length(layout.rows[n]) for n in run):
        return []
    pairs = [[row, row + 1] for row in run[::2]]
    longer = [layout.size(a, b) < layout.size(b, b + 1) for a, b in pairs]
    is_turned = any(not any(longer[n : n + _FEWEST_QUESTIONS]) for n in range(len(pairs) - 2))
    is_regular = sum(longer) >= max(ENOUGH_TO_JUDGE, NEARLY_ALL * len(pairs))
    return pairs if is_regular and not is_turned else []


def _groups(layout: NoteLayout, least_gap: int) -> list[list[int]]:
    """The rows that have text, divided wherever so many in a row have none."""
    groups: list[list[int]] = []
    for row in range(len(layout.rows)):
        if not layout.is_empty(row, row + 1):
            if not groups or row - groups[-1][-1] > least_gap:
                groups.append([])
            groups[-1].append(row)
    return groups


def _end(layout: NoteLayout, start: int, limit: int, *, stops_at_gap: bool) -> int:
    for index in range(start + 2, limit):
        row = layout.rows[index]
        is_gap = stops_at_gap and (not row.strip() or _CARD_TAG.search(row))
        if is_gap or HEADING.match(row) or RULE.match(row):
            return index
    return limit


SHAPE = Shape("lines", "a line and its answer each", NOTE_ENDINGS, find)
