"""Cards that an ordinary note nearly has already: its named formulas and its definitions.

Each pattern finds a subject and the lines that explain it. One test then keeps the few that would
make sense away from the note.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from flashcards.formats.markdown.front_matter import read_front_matter
from flashcards.formats.markdown.lines import Line, opening_text, split_lines, unquoted
from flashcards.formats.markdown.outline import Outline
from flashcards.formats.markdown.subjects import (
    defines,
    is_subject,
    is_under_example,
    is_worked_out,
    named_quantity,
    reads_as_definition,
    stands_alone,
    subject_in,
    topic_of,
)
from flashcards.markup import spans
from flashcards.markup.syntax import BULLET, CALLOUT, HEADING, RULE, TERM, opener_length

# Kinds of callout that hold something other than what their title names.
_ASIDES = ("example", "exercise", "problem", "solution", "proof", "question", "todo", "quote")
_LONGEST_ANSWER_LINES = 8


class Suggestion(NamedTuple):
    question: str
    answer: str
    path: str
    line: int
    subject: str  # what it asks about, in plain text
    is_formula: bool


class _Found(NamedTuple):
    label: str  # the subject as the note has it
    answer: str
    is_labelled: bool = True  # as a definition; a mere heading may stand over any text


def suggest_cards(path: str, text: str) -> list[Suggestion]:
    front = read_front_matter(text)
    body = text[front.end :]
    lines, _ = split_lines(body, spans.mask(body), text.count("\n", 0, front.end) + 1)
    title = re.sub(r"(?<=\w)[-_](?=\w)", " ", PurePosixPath(path).stem)
    found = list(_candidates(path, title, lines))
    # A label that comes back, such as "Input" under each algorithm, is the note's form.
    uses = Counter((each.subject.casefold(), each.is_formula) for each in found)
    return [each for each in found if uses[each.subject.casefold(), each.is_formula] == 1]


def _candidates(path: str, title: str, lines: Sequence[Line]) -> Iterator[Suggestion]:
    taken_until = 0
    for at, found, headings in _explanations(title, lines):
        subject, answer = subject_in(found.label), found.answer
        if at < taken_until or not is_subject(subject) or not stands_alone(answer):
            continue
        is_formula = not spans.mask(answer).strip(f"{spans.MATHS} .,")
        topic = topic_of(subject, headings)
        # A lone word such as "Balance" could be about anything.
        is_placed = bool(topic) or " " in subject or subject.casefold() in answer.casefold()
        if is_formula:
            fits = not is_worked_out(answer)
        else:
            fits = defines(subject, answer) or (found.is_labelled and reads_as_definition(answer))
        if not (fits and is_placed) or is_under_example(headings):
            continue
        quantity = subject.removesuffix(" formula").removesuffix(" Formula")
        question = f"Formula for {quantity}?" if is_formula else f"What is meant by {subject}?"
        question += f" ({topic})" if topic else ""
        yield Suggestion(question, answer, path, lines[at].number, subject, is_formula)
        taken_until = at + answer.count("\n") + 1


def _explanations(title: str, lines: Sequence[Line]) -> Iterator[tuple[int, _Found, list[str]]]:
    """What each pattern finds, the position of its first line, and the headings above it."""
    first = _next_text(lines, 0)
    yield first, _Found(title, _paragraph(lines, first), is_labelled=False), []
    outline = Outline()
    for at, line in enumerate(lines):
        if heading := HEADING.match(line.mask):
            level, label = len(heading[1]), line.text[heading.end() :]
            outline.leave(level)
            below = _next_text(lines, at + 1)
            found = _Found(label, _paragraph(lines, below), is_labelled=False)
            yield below, found, [title, *outline.titles]
            outline.enter(level, label)
        for pattern in (_titled_callout, _term_and_definition, _named_formula):
            if line.mask and (found_here := pattern(lines, at)):
                yield at, found_here, [title, *outline.titles]


def _titled_callout(lines: Sequence[Line], at: int) -> _Found | None:
    """`> [!theorem] Bayes' rule`, with the rule quoted below it."""
    callout = CALLOUT.match(lines[at].mask)
    if not callout or callout["kind"].lower() in _ASIDES:
        return None
    end = at + 1
    while end < len(lines) and lines[end].mask.lstrip().startswith(">"):
        end += 1
    title, kind = lines[at].text[callout.end() :], callout["kind"].lower()
    is_statement = kind.startswith(("def", "theorem", "thm", "lemma", "formula", "prop", "corol"))
    return _Found(title, opening_text(lines[at + 1 : end]), is_statement)


def _term_and_definition(lines: Sequence[Line], at: int) -> _Found | None:
    """`**Bias**: the error that remains`, or a bullet `Bias – the error that remains`."""
    line = lines[at]
    start = opener_length(line.mask)
    term = TERM.match(line.mask, start)
    is_bullet = BULLET.match(line.mask)
    if not term or not (term["bold"] or is_bullet) or line.mask[:start].strip()[:1].isdigit():
        return None  # a numbered item is a step of something, and no definition
    rest = Line(line.number, line.text[term.end() :], line.mask[term.end() :])
    answer = _paragraph([rest, *lines[at + 1 : at + _LONGEST_ANSWER_LINES]], 0, line.indent)
    return _Found(line.text[start : term.end()], answer)


def _named_formula(lines: Sequence[Line], at: int) -> _Found | None:
    r"""A line that is one equation with a word on its left: `$Recall = \frac{TP}{TP+FN}$`."""
    line = lines[at]
    start = opener_length(line.mask)
    if line.mask[start:].rstrip(" .,").strip(spans.MATHS):
        return None
    formula = unquoted(line.text[start:].rstrip(" .,"))
    return _Found(named_quantity(formula), formula)


def _next_text(lines: Sequence[Line], start: int) -> int:
    texts = (at for at in range(start, len(lines)) if lines[at].mask and not _is_frame(lines[at]))
    return next(texts, len(lines))


def _is_frame(line: Line) -> bool:
    """A rule or a line of tags."""
    return bool(RULE.match(line.mask)) or all(word[0] == "#" for word in line.mask.split())


def _paragraph(lines: Sequence[Line], start: int, indent: int = -1) -> str:
    """A paragraph, with the formula or the list that it leads up to."""
    taken = list(lines[start : start + 1])
    if not taken or HEADING.match(taken[0].mask):
        return ""
    for line in lines[start + 1 : start + _LONGEST_ANSWER_LINES]:
        if not _continues(taken, line, indent):
            break
        taken.append(line)
    return opening_text(taken)


def _continues(taken: Sequence[Line], line: Line, indent: int) -> bool:
    last = next((each for each in reversed(taken) if each.mask), taken[0]).mask
    text = line.mask.lstrip()
    if not (text.startswith(spans.MATHS) or taken[-1].mask or last.endswith(":")):
        return False
    if BULLET.match(text):
        return taken[0].mask.endswith(":") and line.indent > indent
    if not text or text[0] == spans.MATHS:  # as after "there is an n such that"
        return not last.endswith((".", spans.MATHS))
    # People end a thought with the line, unless an editor wrapped it or it explains a formula.
    return text[0].islower() or (last.endswith(spans.MATHS) and text.startswith("Where"))
