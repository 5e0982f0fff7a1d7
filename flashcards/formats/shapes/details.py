"""A `<details>` element: its summary is the question, and what unfolds is the answer."""

import re
from textwrap import dedent

from flashcards.formats.kinds import MARKDOWN_ENDINGS
from flashcards.formats.records.content import asks
from flashcards.formats.records.names import FieldRole, role_named
from flashcards.formats.shapes.layout import plain_title, without_answer_mark
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape

_TAG = re.compile(r"<(/?)details\b[^<>]*>")
_PARTS = re.compile(r"<summary[^<>]*>(.*?)</summary>(?:\s*<br ?/?>)*(.*)</details>", re.DOTALL)
_ALL_BOLD = re.compile(r"\s*<b>((?:(?!<b>).)*)</b>\s*", re.DOTALL)
_STYLING = re.compile(r"</?(?:b|strong|h\d|p|br ?/?)>")


def find(file: DeckFile) -> FoundRecords:
    if "<summary" not in file.text:
        return NO_RECORDS
    layout, records, start, depth = file.layout, [], 0, 0
    for tag in _TAG.finditer(layout.mask):
        start = start if depth else tag.start()
        is_closed = depth == 1 and tag[1]
        depth = max(0, depth + (-1 if tag[1] else 1))
        if is_closed and (parts := _PARTS.search(layout.body, start, tag.end())):
            question = plain_title(_STYLING.sub("", parts[1]))
            # A summary that says only "Answer" belongs to the heading or item above it.
            if asks(question) or role_named(question.split(" ")[-1]) is not FieldRole.ANSWER:
                rows = layout.row_at(start), layout.row_at(tag.start()) + 1
                bold = _ALL_BOLD.fullmatch(parts[2])
                answer = without_answer_mark(dedent(bold[1] if bold else parts[2]).strip())
                records.append(layout.record(*rows, question, answer))
    return FoundRecords(records, Evidence.REGULAR)


SHAPE = Shape("details", "a <details> element each", MARKDOWN_ENDINGS, find)
