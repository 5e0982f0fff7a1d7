"""Each side has a label, such as `## Front`, `**Question:**` or `=== Answer ===`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.content import NEARLY_ALL
from flashcards.formats.records.names import FieldRole, role_named
from flashcards.formats.records.record import Record
from flashcards.formats.shapes.layout import NoteLayout, plain_title
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape
from flashcards.markup.syntax import HEADING

_LABEL = re.compile(
    r"""(?P<opening>[ \t\#*_=<\[\u2190-\u2bff\ufe0f\U0001f000-\U0001faff-]*+(?:\d+[.)][ ]+[*_]*+)?)
    (?P<word>[^\W\d_]++)(?:[ ]?\d++)?[*_]*+
    (?:(?P<mark>[ ]*+[:：]|(?<=[\dQA])[.)\]]|(?<=[QA])[ ]-[ ])[*_]*+[ ]*+|[ *_=>\]-]*+$)""",
    re.VERBOSE,
)
_UNDERLINE = re.compile(r"(?:-{3,}|={3,})\s*$")
_SECOND_OPTION = re.compile(r"\W*B[.):]")
_INLINE_ANSWER = re.compile(r"[ |;]+[*_]*(?:A|Answer|Back)[*_]*:[*_]* ")
_IN_FULL = {"q": "question", "a": "answer"}  # one file may use both spellings
_QUESTIONS_TO_A_STRAY_PAIR = 4  # with more for each labelled answer, answers go unlabelled
_FEWEST_OWN_LABELS = 5
_SIDES = (FieldRole.QUESTION, FieldRole.ANSWER)
_LABELLED_ROLES = (*_SIDES, FieldRole.TAGS, FieldRole.ID)


class _Label(NamedTuple):
    row: int
    length: int
    word: str
    role: FieldRole


def find(file: DeckFile) -> FoundRecords:
    layout = file.layout
    labels = _without_titles(layout, list(_labels(layout, role_named)))
    own = {} if _questions(labels) or _pairs(labels) else _own_roles(layout)
    if own:
        labels = list(_labels(layout, lambda word: own.get(word.casefold())))
    pairs = _pairs(labels)
    if _QUESTIONS_TO_A_STRAY_PAIR * pairs.total() < max(1, len(_questions(labels))):
        return _with_one_label(layout, labels)
    question, answer = pairs.most_common(1)[0][0]
    cards: list[list[_Label]] = []
    for label in labels:
        if label.word == question:
            cards.append([label])
        elif cards and all(label.role != earlier.role for earlier in cards[-1]):
            is_text = label.role in _SIDES and label.word != answer
            if not is_text:
                cards[-1].append(label)
    ends = [card[0].row for card in cards[1:]] + [len(layout.rows)]
    level = _section_level(layout, cards[0][0])
    records = [_record(layout, card, end, level) for card, end in zip(cards, ends, strict=True)]
    tags = next((label for label in labels if label.role is FieldRole.TAGS), None)
    if len(cards) == 1 and tags and tags.row < cards[0][0].row:  # above a file's only card
        text = _side(layout, tags, cards[0][0].row)
        records = [_with_tags(records[0], text)._replace(headings=())]
    # A question directly above the next is a line of a table of contents.
    records = [r for r in records if r.values[1] or r.last_line > r.line]
    if own:  # `DE:` or `Wort:` labels a side, but `Ann:` and `Theorem:` recur in notes
        is_side = len(question) <= 2 or role_named(question) or role_named(answer)
        return FoundRecords(records, Evidence.REGULAR if is_side else Evidence.COMMON)
    return FoundRecords(records, Evidence.DECLARED if question == "front" else Evidence.LABELLED)


def _pairs(labels: list[_Label]) -> Counter[tuple[str, str]]:
    """How often each two words label a question and then its answer.

    The commonest pair marks the cards. "Answer: 3" under a Back label is text.
    """
    sides = pairwise(each for each in labels if each.role in _SIDES)
    return Counter((a.word, b.word) for a, b in sides if (a.role, b.role) == _SIDES)


def _own_roles(layout: NoteLayout) -> dict[str, FieldRole]:
    """The sides' labels in any language, such as `F:` and `A:`: the first two that recur most."""
    marked = (row for row in layout.rows if ":" in row or "：" in row)
    found = filter(None, map(_LABEL.match, marked))
    uses = Counter(label["word"].casefold() for label in found if label["mark"])
    enough = max(_FEWEST_OWN_LABELS, NEARLY_ALL * max(uses.values(), default=0))
    words = [w for w, n in uses.items() if n >= enough and role_named(w) in (None, *_SIDES)]
    return dict(zip(words, _SIDES, strict=False)) if len(words) > 1 else {}


def _without_titles(layout: NoteLayout, labels: list[_Label]) -> list[_Label]:
    """`## Question 1: Means` only names its card, if a bare `### Question` follows under it."""
    titles = {
        first
        for first, second in pairwise(each for each in labels if each.role in _SIDES)
        if first.word == second.word == "question"
        if layout.rows[second.row].strip(" #*:").casefold() == "question"
        if first.row in (heading.row for heading in layout.headings_over(second.row))
    }
    return [label for label in labels if label not in titles]


def _questions(labels: list[_Label]) -> list[_Label]:
    return [label for label in labels if label.word in ("question", "front")]


def _with_one_label(layout: NoteLayout, labels: list[_Label]) -> FoundRecords:
    """Only questions open a line with a label. Each answer is marked in another way, or not at all.

    For example `Q: Why? A: Because.`, or `Question 1.` above a folded `<details>`.
    """
    questions = _questions(labels)
    ends = [label.row for label in questions[1:]] + [len(layout.rows)]
    marked, unmarked = [], []
    for label, limit in zip(questions, ends, strict=False):
        row, text = label.row, layout.row_text(label.row)
        end = _end_of_card(layout, [label], limit, _section_level(layout, questions[0]))
        title = plain_title(_side(layout, label, row + 1))
        if mark := _INLINE_ANSWER.search(layout.rows[row], label.length):
            question = text[label.length : mark.start()]
            marked.append(layout.record(row, row + 1, question, text[mark.end() :]))
        elif layout.answer_rows(row + 1, end):
            marked.append(layout.titled_record(row, end, title))
        elif title:
            unmarked.append(layout.titled_record(row, end, title))
    records = sorted(marked + unmarked, key=lambda record: record.line)
    if len(marked) >= len(unmarked):
        return FoundRecords(records, Evidence.LABELLED)
    first = layout.rows[questions[0].row].strip()
    are_titles = HEADING.match(first) or first.endswith("**")  # and so another shape's
    return NO_RECORDS if are_titles else FoundRecords(records, Evidence.REGULAR)


def _side(layout: NoteLayout, label: _Label, end: int) -> str:
    """What follows a label, less the label's underline."""
    below = label.row + 1
    is_alone = not layout.row_text(label.row)[label.length :]
    if is_alone and below < end and _UNDERLINE.match(layout.rows[below]):
        return layout.text(below + 1, end)
    return layout.text(label.row, end, label.length)


def _labels(layout: NoteLayout, role_of: Callable[[str], FieldRole | None]) -> Iterator[_Label]:
    for index, row in enumerate(layout.rows):
        if (found := _LABEL.match(row)) and (role := role_of(found["word"])) in _LABELLED_ROLES:
            is_marked = found["opening"].strip() or found["mark"] or len(found["word"]) > 1
            is_option = found["word"] == "A" and _SECOND_OPTION.match(layout.row_below(index))
            if role and is_marked and not is_option:
                word = found["word"].casefold()
                yield _Label(index, found.end(), _IN_FULL.get(word, word), role)


def _record(layout: NoteLayout, labels: list[_Label], end: int, level: int) -> Record:
    start = labels[0].row
    end = _end_of_card(layout, labels, end, level)
    labels = [label for label in labels if label.row < end and not _is_text(layout, label, end)]
    ends = [label.row for label in labels[1:]] + [end]
    texts = {each.role: _side(layout, each, stop) for each, stop in zip(labels, ends, strict=True)}
    title = plain_title(_side(layout, labels[0], start + 1))
    if len(labels) == 1 and title and HEADING.match(layout.rows[start]):  # its answer has no label
        return layout.titled_record(start, end, title)
    question = texts[FieldRole.QUESTION]
    if "\n" not in question:
        question = plain_title(question)
    if heading := HEADING.match(question):
        question = question[heading.end() :]
    record = layout.record(start, end, question, texts.get(FieldRole.ANSWER, ""))
    return _with_tags(record, texts.get(FieldRole.TAGS, ""))


def _is_text(layout: NoteLayout, label: _Label, end: int) -> bool:
    """Answers use words such as "Subject" too, so one labels tags only as a heading, or last."""
    is_everyday_word = label.role is FieldRole.TAGS and not label.word.startswith("tag")
    is_heading = HEADING.match(layout.rows[label.row])
    return is_everyday_word and not is_heading and not layout.is_empty(label.row + 1, end)


def _section_level(layout: NoteLayout, first: _Label) -> int:
    """That of the heading over the first card. One over a later card may be in an answer."""
    return max((heading.level for heading in layout.headings_over(first.row)), default=0)


def _end_of_card(layout: NoteLayout, labels: list[_Label], end: int, section_level: int) -> int:
    """An answer stops at a heading as high as its card's, or at one that leads into the next."""
    sides = [label.row for label in labels if label.role in _SIDES]
    levels = [len(mark[1]) for row in sides if (mark := HEADING.match(layout.rows[row]))]
    # Under `## Back`, an answer's own headings may be of that level too.
    level = levels[0] - (len(levels) > 1) if levels else section_level
    labelled = {label.row for label in labels}
    for row in range(sides[-1] + 1, end):
        heading = HEADING.match(layout.rows[row])
        if heading and row not in labelled:
            is_lead_in = end < len(layout.rows) and layout.is_empty(row + 1, end)
            if len(heading[1]) <= level or is_lead_in:
                return row
    return end


def _with_tags(record: Record, text: str) -> Record:
    first_line, _, _ = text.replace("`", "").strip().partition("\n")
    return record.with_field("tags", first_line) if first_line else record


SHAPE = Shape("labels", "with labelled sides", NOTE_ENDINGS, find)
