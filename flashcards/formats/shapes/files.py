"""A whole note is one card: its title, name or first line asks, and its text answers."""

import re
from pathlib import PurePosixPath

from flashcards.formats.kinds import NOTE_ENDINGS, TEXT_ENDINGS
from flashcards.formats.records.content import asks
from flashcards.formats.shapes.layout import plain_title
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, FoundRecords, Shape

_TITLE = re.compile(r"""^title: *(["']?)(.+)\1 *$""", re.MULTILINE)


def find(file: DeckFile) -> FoundRecords:
    layout, name = file.layout, plain_title(PurePosixPath(file.path).stem)
    if "{{c" in file.text or ("||" in layout.mask and not asks(name)):  # it has cards of its own
        return NO_RECORDS
    if in_front_matter := _TITLE.search(layout.front_matter):
        name = in_front_matter[2]
    start, question = 0, name
    if not asks(name) and layout.rows[0].endswith("?") and layout.mask.count("?") == 1:
        start, question = 1, layout.row_text(0)
    for heading in layout.headings[:1]:
        title = plain_title(heading.title)
        # A small heading such as "Definition" opens the answer, and names nothing.
        if not layout.text(0, heading.row) and (heading.level < 3 or asks(title)):
            start, question = heading.row + 1, name if asks(name) and not asks(title) else title
    if file.ends_with(TEXT_ENDINGS) and not (start or asks(question)):  # it may be anything
        return NO_RECORDS
    end = len(layout.rows)
    record = layout.record(0, end, question, layout.text(start, end))
    return FoundRecords([record._replace(headings=())])


SHAPE = Shape("files", "a note each, with its title as the question", NOTE_ENDINGS, find)
