"""How like a deck a file is when it is read in some shape: one number, which is 1 for a sure one.

It is the share of the file that the cards explain, times the share of them that are well formed,
times the signs that they were meant as cards: the layout, questions that ask, and the file's name.
"""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean, median

from flashcards.cards import Entry
from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.content import (
    ENOUGH_TO_JUDGE,
    asks,
    has_words,
    sample_of,
    without_digits,
)
from flashcards.formats.shapes.reader import ShapedFile, text_size
from flashcards.formats.shapes.shape import DECK_NAME, DeckFile, Evidence

PLAUSIBLE = 0.5  # a deck, if the files around it are
CONVINCING = 1.0  # a deck, whatever is around it

_FOR_LAYOUT = {
    Evidence.COMMON: 0.2,
    Evidence.OUTLINE: 0.3,
    Evidence.REGULAR: 0.35,
    Evidence.LABELLED: 2,
    Evidence.DECLARED: 2,
}
_FOR_SHORT_ANSWERS = {Evidence.COMMON: 0.15, Evidence.OUTLINE: 0.35, Evidence.REGULAR: 0.55}
_FOR_QUESTIONS = 1.5  # times the square of their share, since any note asks now and then
_FOR_NAME = 0.5
_LONGEST_SHORT_ANSWER = 300
_LEFT_BY_A_FAULT = 0.4
# `max_depth`, `app.title`, `fontSize` and `^1.0.4` are a program's settings. `$x_1$` is not.
_CODE = re.compile(r"(?![$`!<])[!-~]*?(?:[_@^]|\w[./:]\w|[a-z][A-Z])[!-~]*")
_TELLING_SHARE = 0.3  # of cards; so many with a fault show that the others are no better
# A line that opens another card, or a side that was not cut at its label.
_LEFT_OVER = re.compile(
    r"^(?:[ #*>-]*+(?:Q|Question|Front|Back) ?\d*+\**+[:.]|#++ .*\?$|\?$)", re.MULTILINE
)
_LIST = re.compile(r"\n[-*+] ")
_OWN_LABEL = re.compile(r"\W*\w{1,12}[*_]*[:：\]]")
# `**Created:** May` and links to other notes open a note, and no question.
_TOP_OF_NOTE = re.compile(r"^\*\*[\w ]+:\*\*|\]\([^()]*\.md\)", re.MULTILINE)


def likeness(file: DeckFile, shaped: ShapedFile, asking: float, *, has_cards: bool) -> float:
    """If a file `has_cards` with no shape, those explain its name."""
    evidence, sample = shaped.found.evidence, sample_of(shaped.mapped.entries)
    signs = _FOR_LAYOUT[evidence] + _FOR_QUESTIONS * asking**2
    if evidence is Evidence.DECLARED:
        return signs
    if _has_short_answers(sample, evidence):
        signs += _FOR_SHORT_ANSWERS.get(evidence, 0)
    asks_its_name = len(sample) == 1 and DECK_NAME.search(sample[0].front)
    if file.is_named_as_deck and not (has_cards or asks_its_name):
        signs += _FOR_NAME
    well_formed = _share_well_cut(sample)
    first = shaped.found.records[0]
    if first.last_line <= first.line:  # rows, objects or `key::value`, and not a note's prose
        well_formed *= _share_spoken(sample)
    if first.last_line and evidence < Evidence.LABELLED and _are_titled_alike(sample):
        well_formed *= _LEFT_BY_A_FAULT
    return _share_explained(file, shaped) * well_formed * signs


def share_asking(file: DeckFile, entries: Sequence[Entry]) -> float:
    """A question counts once: "What is the answer?" over and over is a label."""
    sample = sample_of(entries)
    # A note's clozes are cards already, so they do not speak for any shape.
    is_note = file.ends_with(NOTE_ENDINGS)
    questions = {e.front for e in sample if (not is_note if e.clozes else asks(e.front))}
    return len(questions) / len(sample)


def _has_short_answers(sample: Sequence[Entry], evidence: Evidence) -> bool:
    """A short note is often a few titles too, and a lecture's outline has lists under them."""
    if evidence <= Evidence.OUTLINE:
        lists = sum(bool(_LIST.search(entry.back)) for entry in sample)
        if len(sample) < ENOUGH_TO_JUDGE or 2 * lists > len(sample):
            return False
    return median(len(entry.back) for entry in sample) <= _LONGEST_SHORT_ANSWER


def _share_explained(file: DeckFile, shaped: ShapedFile) -> float:
    """Of a table's rows, or of a note's text."""
    entries, records = shaped.mapped.entries, shaped.found.records
    if not (records[0].last_line and file.ends_with(NOTE_ENDINGS)):
        return len(entries) / (len(entries) + len(shaped.mapped.problems))
    starts = {entry.line for entry in entries}
    sizes = file.line_sizes
    covered = sum(sum(sizes[r.line - 1 : r.last_line]) for r in records if r.line in starts)
    body = sum(sizes[file.layout.front_matter.count("\n") :])
    return min(1, max(text_size(entries), covered) / max(1, body))


def _share_well_cut(sample: Sequence[Entry]) -> float:
    """Lower if questions repeat, or cards have further cards in them."""
    distinct = len({entry.front for entry in sample}) / len(sample)
    return distinct * fmean(_LEFT_BY_A_FAULT if _is_cut_wrongly(entry) else 1 for entry in sample)


def _are_titled_alike(sample: Sequence[Entry]) -> bool:
    """Whether most questions open with one label, or are titles that differ only in a number."""
    labels = Counter(label[0] for entry in sample if (label := _OWN_LABEL.match(entry.front)))
    titles = Counter(without_digits(entry.front) for entry in sample if not asks(entry.front))
    return 2 * max((labels | titles).values(), default=0) > max(len(sample), 2)


def _share_spoken(sample: Sequence[Entry]) -> float:
    """Lower if either side is often a number or code, as in measurements and settings."""
    share = 1.0
    terms = [entry for entry in sample if not (entry.clozes or asks(entry.front))]
    for sides in ([entry.front for entry in terms], [entry.back for entry in terms]):
        unspoken = sum(not has_words(side) or bool(_CODE.fullmatch(side[:80])) for side in sides)
        share *= _LEFT_BY_A_FAULT ** min(1, unspoken / len(sample) / _TELLING_SHARE)
        if sum(side[:1].isdigit() and not has_words(side) for side in sides) == len(sample):
            share *= _LEFT_BY_A_FAULT  # a data set
    return share


def _is_cut_wrongly(entry: Entry) -> bool:
    left_over = _LEFT_OVER.findall(f"{entry.front}\n{entry.back}")
    return len(left_over) + len(_TOP_OF_NOTE.findall(entry.front)) > 1
