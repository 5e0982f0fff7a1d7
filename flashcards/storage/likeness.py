"""Is this card an edit of the one that a history remembers? Pure rules; docs state them."""

from enum import IntEnum
from typing import NamedTuple

from flashcards.storage.events import Fingerprint
from flashcards.storage.sketch import Change, Sketch, sketch_of

# Answers that say nothing about which question was asked.
_STOCK_ANSWERS = frozenset(("yes", "no", "true", "false", "none", "both", "neither"))
_SHORTEST_TELLING_ANSWER = 4
_LONG_ANSWER_WORDS = 4
_LONG_QUESTION_WORDS = 10
_SPECIFIC_QUESTION_WORDS = 3
_UNCHANGED = 1.5  # the closeness of a side; an edited one is at most 1.25
_LONG_SIDE_CHARACTERS = 30
_SHORT_SIDE_CHARACTERS = 12


class Verdict(IntEnum):
    DIFFERENT = 0
    DOUBTFUL = 1
    SAME = 2


class Candidate(NamedTuple):
    """A card as it is now."""

    row: int
    key: str
    question_hash: int
    answer_hash: int
    question: str
    answer: str
    heading_hash: int
    is_two_way: bool


class Setting(NamedTuple):
    """Where a candidate stands, beside the place that the history remembers."""

    in_same_file: bool
    old_file_is_gone: bool
    answer_is_common: bool


class Likeness(NamedTuple):
    """Ordered so that the greater is the better match."""

    verdict: Verdict
    closeness: float = 0
    in_same_file: bool = False
    under_same_heading: bool = False


def compare(old: Fingerprint, card: Candidate, setting: Setting) -> Likeness:
    same_question, same_answer = old.question == card.question_hash, old.answer == card.answer_hash
    place = setting.in_same_file, old.heading == card.heading_hash
    old_question, old_answer = map(Sketch.decode, old.sketches) if old.sketches else (None, None)
    if not (old_question and old_answer):
        # An imported card has no sketch until its first review here; its YAML id follows edits.
        verdict = Verdict(same_question + (same_question and same_answer))
        return Likeness(verdict, _UNCHANGED * (same_question + same_answer), *place)

    question = Change(old_question, sketch_of(card.question))
    answer = Change(old_answer, sketch_of(card.answer))
    same_question = (same_question or question.keeps_wording) and question.keeps_symbols
    same_answer = (same_answer or answer.keeps_wording) and answer.keeps_symbols
    if same_question and same_answer:
        verdict = Verdict.SAME
    elif same_question:
        verdict = _with_new_answer(question.new, answer, setting, under_same_heading=place[1])
    elif same_answer and card.is_two_way and all(place) and not setting.answer_is_common:
        verdict = Verdict.SAME  # seen from its other side, the answer was corrected
    elif same_answer:
        verdict = _with_new_question(question, card.answer, setting)
    else:
        verdict = _with_both_sides_new(question, answer)
    closeness = _closeness(question, same_question) + _closeness(answer, same_answer)
    return Likeness(verdict, closeness, *place)


def _closeness(change: Change, is_same: bool) -> float:
    if is_same:
        return _UNCHANGED
    return 1 + change.similarity / 4 if change.is_slip else change.similarity


def _with_new_answer(
    question: Sketch, answer: Change, setting: Setting, *, under_same_heading: bool
) -> Verdict:
    """`Mean?` has another answer under every heading, so a short question needs its place."""
    is_specific = question.word_count >= _SPECIFIC_QUESTION_WORDS
    is_small_edit = answer.is_slip or answer.similarity >= 0.5
    evidence = (
        setting.in_same_file and (under_same_heading or is_specific),
        setting.old_file_is_gone and under_same_heading and is_specific,
        is_small_edit and (is_specific or answer.old.length >= _SHORT_SIDE_CHARACTERS),
    )
    return Verdict.SAME if any(evidence) else Verdict.DOUBTFUL


def _with_new_question(question: Change, answer_text: str, setting: Setting) -> Verdict:
    """The less an answer says about its question, the less that question may have changed."""
    answer = sketch_of(answer_text)
    is_telling = (
        not setting.answer_is_common
        and answer.length >= _SHORTEST_TELLING_ANSWER
        and answer_text.lower().strip("*_.! ") not in _STOCK_ANSWERS
    )
    if is_telling and answer.word_count >= _LONG_ANSWER_WORDS:
        is_same = setting.in_same_file or question.is_slip or question.similarity >= 0.25
    elif question.old.word_count >= _LONG_QUESTION_WORDS and question.similarity >= 0.75:
        is_same = is_telling or question.keeps_symbols or question.similarity >= 0.9
    elif question.is_slip and question.keeps_symbols:
        # `Hund` and `Mund` are both `der`.
        is_same = not setting.answer_is_common or question.old.length >= _SHORT_SIDE_CHARACTERS
    elif question.is_slip:
        is_same = is_telling and question.old.length >= _LONG_SIDE_CHARACTERS
    else:
        is_same = question.keeps_symbols and _is_rewording(question, is_telling=is_telling)
    if is_same:
        return Verdict.SAME
    is_near = question.is_slip or question.similarity >= (0.25 if is_telling else 0.5)
    return (
        Verdict.DOUBTFUL if is_near or (is_telling and setting.in_same_file) else Verdict.DIFFERENT
    )


def _is_rewording(question: Change, *, is_telling: bool) -> bool:
    if question.only_adds_or_only_drops:
        return is_telling or question.similarity >= 0.5
    # One word swapped for another is how a neighbour on the same pattern is made.
    is_swap = question.words_lost <= 1 and question.old.word_count == question.new.word_count
    keeps_most = question.words_kept >= max(3, 2 * question.words_lost)
    return is_telling and keeps_most and not is_swap


def _with_both_sides_new(question: Change, answer: Change) -> Verdict:
    changes = question, answer
    if all(
        change.is_slip and change.keeps_symbols and change.old.length >= _SHORT_SIDE_CHARACTERS
        for change in changes
    ):
        return Verdict.SAME
    is_near = all(change.is_slip or change.similarity >= 0.5 for change in changes)
    return Verdict.DOUBTFUL if is_near else Verdict.DIFFERENT
