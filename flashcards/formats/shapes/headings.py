"""A heading is the question, and its section the answer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.content import ENOUGH_TO_JUDGE, NEARLY_ALL, asks, ends_as_question
from flashcards.formats.shapes.layout import NoteLayout, plain_title
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape
from flashcards.markup import spans
from flashcards.markup.syntax import BULLET, HEADING

_BELOW_HEADINGS = 7
_BOLD_LINE = re.compile(r"(?:Q?\d+[.)] +)?\*\*[^*]+\*\*\s*")
_NUMBERED_QUESTION = re.compile(r"Q?\d+\\?[.):] .*[?？]\s*")
_NEXT_NUMBER = re.compile(r"Q?(?!1\D)\d+\\?[.):] ")
# A list of terms has such a title only by chance.
_TERMS_FOR_ONE_PART = 50
_PART_OF_ESSAY = re.compile(
    r"\W*(?:introduction|overview|goal|intuition|summary|conclusion|reference|see also|tag"
    r"|example|key (?:insight|takeaway|idea|point|concept))s?\W*",
    re.IGNORECASE,
)
_ABOUT_THE_DECK = re.compile(
    r"\W*(?:licen[cs]e|contribut(?:e|ing|ions?|ors)|acknowledge?ments|credits|disclaimer"
    r"|(?:table of )?contents)\W*",
    re.IGNORECASE,
)
_CARD_ID = re.compile(r"<!-- ?\w*I[Dd]: ?\d+")
_LINKS = re.compile(f"{spans.LINK}+")
_NEARLY_AS_MUCH = 0.7
_FEWEST_TO_LEVEL = 3
_LONGEST_MEANING = 300  # on average


class _Title(NamedTuple):
    row: int
    level: int
    style: str  # titles of one level and style are one series
    text: str


class _Section(NamedTuple):
    title: _Title
    end: int
    size: int


def find(file: DeckFile) -> FoundRecords:
    layout = file.layout
    series = _series(layout, _levelled(layout, _without_prompts(list(_titles(layout)))))
    if not series:
        return NO_RECORDS
    # An editor's plugin gives each card an id, most often right under its title.
    ids = [layout.row_at(found.start()) for found in _CARD_ID.finditer(layout.body)]
    numbered = [each for each in series if len(each) == len(ids)]
    declared = [each for each in numbered if 0 < ids[0] - each[0].title.row <= 2]
    sections = _as_one_card(_likeliest(declared or numbered or series, len(layout.mask)))
    titles = [section.title.text for section in sections]
    is_quiz = 2 * sum(map(asks, titles)) >= len(titles)  # in a list of terms, "License" is one
    records = [
        layout.titled_record(title.row, end, title.text)
        for title, end, _ in sections
        if not _is_contents(layout, title.row, end)
        if not (is_quiz and _ABOUT_THE_DECK.fullmatch(title.text))
    ]
    records = [record for record in records if record.values[1] or asks(str(record.values[0]))]
    if numbered or layout.marks_answers(records):
        return FoundRecords(records, Evidence.DECLARED if declared else Evidence.LABELLED)
    parts = sum(bool(_PART_OF_ESSAY.fullmatch(title)) for title in titles)
    is_essay = not is_quiz and len(titles) < _TERMS_FOR_ONE_PART * parts
    return FoundRecords(records, Evidence.COMMON if is_essay else Evidence.OUTLINE)


def _titles(layout: NoteLayout) -> Iterator[_Title]:
    """Headings, also as in `1. ### Why?`, and questions that are set in bold or numbered."""
    for index, row in enumerate(layout.rows):
        if "#" in row:
            bullet = BULLET.match(row)
            start = bullet.end() if bullet else len(row) - len(row.lstrip())
            if heading := HEADING.match(row, start):
                style = "listed" if bullet else "nested" if start > 1 else "plain"
                text = plain_title(layout.row_text(index)[heading.end() :])
                if not layout.answer_rows(index, index + 1):  # "Answer" belongs to the title above
                    yield _Title(index, len(heading[1]), style, text)
                continue
        if (is_bold := _BOLD_LINE.fullmatch(row)) or _NUMBERED_QUESTION.fullmatch(row):
            text = plain_title(layout.row_text(index))
            is_unanswered = not is_bold and _NEXT_NUMBER.match(layout.row_below(index))
            if asks(text) and not is_unanswered:
                yield _Title(index, _BELOW_HEADINGS, "bold" if is_bold else "numbered", text)


def _without_prompts(titles: list[_Title]) -> list[_Title]:
    """One bold question under heading after heading, such as "Who is this?", is about each."""
    below = [b for a, b in pairwise(titles) if a.level < b.level and b.row - a.row <= 2]
    uses = Counter(title.text for title in below if title.style == "bold")
    return [title for title in titles if title.style != "bold" or uses[title.text] < 2]


def _levelled(layout: NoteLayout, titles: list[_Title]) -> list[_Title]:
    """The titles with every card at one level, where cards stand at several.

    If nearly all headings over text are questions, their levels are slips. An answer with real
    parts has titles such as "Example" too.
    """
    plain = [each for each in titles if each.style == "plain"]
    over_text = [each for each in plain if not HEADING.match(layout.row_below(each.row))]
    cards = {each for each in over_text if ends_as_question(each.text)}
    if len(cards) < max(_FEWEST_TO_LEVEL, NEARLY_ALL * len(over_text)):
        if not _is_glossary(layout, over_text):
            return titles
        cards = set(over_text)
    level = mode(sorted(each.level for each in cards))
    return [each._replace(level=level) if each in cards else each for each in titles]


def _is_glossary(layout: NoteLayout, titles: list[_Title]) -> bool:
    """Whether these are terms with short meanings, of which a few have narrower terms below them.

    The parts of an answer would stand under a question, or have titles that recur.
    """
    if len(titles) < ENOUGH_TO_JUDGE:
        return False
    levels, texts = [each.level for each in titles], [each.text for each in titles]
    return (
        2 * levels.count(min(levels)) > len(levels)
        and len(set(texts)) == len(texts)
        and not any(map(_PART_OF_ESSAY.fullmatch, texts))
        and not any(asks(a.text) and a.level < b.level for a, b in pairwise(titles))
        and len(layout.mask) < _LONGEST_MEANING * len(titles)
    )


def _series(layout: NoteLayout, titles: list[_Title]) -> list[list[_Section]]:
    """The sections of each kind of title. One ends at its like, or at a heading as high."""
    series = defaultdict(list)
    unended: dict[tuple[int, str], _Title] = {}
    for title in [*titles, _Title(len(layout.rows), 0, "plain", "")]:
        for kind, opened in list(unended.items()):
            is_as_high = title.style == "plain" and title.level <= opened.level
            if is_as_high or kind == (title.level, title.style):
                size = layout.size(opened.row, title.row)
                series[kind].append(_Section(unended.pop(kind), title.row, size))
        if title.style != "nested":
            unended[title.level, title.style] = title
    return list(series.values())


def _likeliest(series: list[list[_Section]], note_size: int) -> list[_Section]:
    """The finest series that still explains most of the note, questions before other titles."""
    asking = [[each for each in sections if asks(each.title.text)] for sections in series]
    has_questions = 3 * max(map(_size, asking)) > note_size
    counted = asking if has_questions else series
    enough = _NEARLY_AS_MUCH * max(map(_size, counted))
    candidates = [index for index, sections in enumerate(counted) if _size(sections) >= enough]
    return series[max(candidates, key=lambda index: len(counted[index]))]


def _size(sections: list[_Section]) -> int:
    return sum(section.size for section in sections)


def _as_one_card(sections: list[_Section]) -> list[_Section]:
    """In "Why?", "Example", "Summary" the later titles are parts of the one answer."""
    first, *others = sections
    is_one = "?" in first.title.text and not any("?" in each.title.text for each in others)
    is_long = _size(sections) > 400 * len(sections)
    return [first._replace(end=sections[-1].end)] if is_one and is_long else sections


def _is_contents(layout: NoteLayout, start: int, end: int) -> bool:
    body = "".join(layout.rows[start + 1 : end])
    links = _LINKS.findall(body)
    return len(links) > 3 and 2 * sum(map(len, links)) > len("".join(body.split()))


SHAPE = Shape("headings", "a heading each", NOTE_ENDINGS, find)
