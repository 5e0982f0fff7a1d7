"""Whether a typed formula was compared with the part of the card that the question asks for."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from flashcards.formulas.algebra.names import spelling
from flashcards.formulas.compare.verdict import Verdict
from flashcards.formulas.parsing.find_formulas import Answer
from flashcards.formulas.parsing.notation import FILLERS
from flashcards.formulas.parsing.statements import Statement
from flashcards.formulas.parsing.tokens import text_of

_LOOKS_ALIKE = 0.5  # as np does to np(1 − p), so that a slip in one may give the other


class Match(NamedTuple):
    claim: Statement  # as it was typed
    statement: Statement  # the card's
    verdict: Verdict


def likeness(first: str, second: str) -> float:
    """From 0 to 1, by how two formulas are spelled."""
    spelled = (re.sub(r"[*·(){}\[\]]", "", spelling(each)).casefold() for each in (first, second))
    return SequenceMatcher(None, next(spelled), next(spelled)).ratio()


def stems_in(text: str) -> set[str]:
    """The first letters of each word that says something, so that "sums" is "sum"."""
    return {word[:4] for word in re.findall(r"\w+", text.casefold()) if word not in FILLERS}


def is_slip(miss: Match, matches: Sequence[Match], answer: Answer) -> bool:
    """Whether a formula that differs from one of the card's can only have been meant for it.

    An equation says what it is about. A bare formula does not, and words that follow it on the
    card may change it: "… and negate it."
    """
    claim, statement = miss.claim, miss.statement
    is_aside = claim.role == "condition" or (claim.role == "definition" and claim.is_equation)
    is_second_try = any(m.statement == statement and m.verdict.outcome == "right" for m in matches)
    if is_aside or is_second_try:
        return False
    if claim.relations and statement.relations:
        return statement in answer.formulas or len(claim.words) > 1
    is_piece = claim.is_mention and len(matches) > len(answer.formulas)  # the 1 of "1 in 2"
    is_settled = statement.relations or not answer.ends_in_words
    return statement in answer.formulas and bool(is_settled) and not is_piece


def doubt_about(
    matches: Sequence[Match], answer: Answer, is_covered: Callable[[Statement], bool]
) -> str:
    """Why formulas that are all on the card may still not answer it, or "".

    `is_covered` tells whether something typed is a form of this statement too.
    """
    statements, found = answer.statements, [each.statement for each in matches]
    rivals = [
        other
        for other in statements
        if other not in found and any(_is_needed(other, each, answer) for each in matches)
    ]
    if not any(each in answer.formulas for each in found) or not all(map(is_covered, rivals)):
        return "That is on the card, which has more than one formula."
    # Equations say what they are about. For all else, only order and words tell.
    has_cases = any(each.role == "case" for each in statements)
    are_roots = len({_subject(each) for each in found}) == 1 and not has_cases  # x = 2 or x = 3
    places = [
        statements.index(statement)
        for claim, statement, _ in matches
        if not (are_roots and statement.is_equation)
        and (has_cases or not claim.is_equation or claim.role == "condition")
    ]
    if places != sorted(places) or any(_has_anothers_words(each, answer) for each in matches):
        return "The formulas are on the card, but in another order."
    return ""


def _is_needed(other: Statement, match: Match, answer: Answer) -> bool:
    """Whether `other` may be asked for, as well as what was matched or in its place."""
    own = match.statement
    if other.role == "case" or own.role == "case":
        return other.role in ("case", "main")
    if own.role == "condition" and other.lead_in.strip() == "and":
        return True  # "if A and B" is not "if A"
    if other not in answer.formulas or own not in answer.formulas:
        return False
    earlier, later = sorted((own, other), key=answer.statements.index)
    has_same_subject = _subject(own) == _subject(other)
    # A card that opens with a formula answers with it, and "so" brings in a conclusion.
    stands_out = own == answer.opening or (own == later and own.role == "alternative")
    could_be_hit = has_same_subject or not match.claim.relations
    if could_be_hit and not stands_out and _could_be_mistaken(own, other):
        return True
    is_next = answer.formulas.index(later) - answer.formulas.index(earlier) == 1
    is_listed = is_next and {*re.findall(r"\w+", later.lead_in.lower())} <= {"and", "und", "or"}
    is_proviso = later.relations and not earlier.relations  # a/(1 − r), |r| < 1
    if not is_listed or is_proviso or earlier.is_equation != later.is_equation:
        return False
    if has_same_subject and len(earlier.words) < 2:
        return True  # x = 2 or x = 3
    is_step = any(
        first.relations and text_of(first.sides[0]) in second.text
        for first, second in ((earlier, later), (later, earlier))
    )
    return not is_step and later.role != "alternative"


def _subject(statement: Statement) -> str:
    return text_of(statement.sides[0]) if statement.relations else ""


def _could_be_mistaken(own: Statement, other: Statement) -> bool:
    """Whether a slip in one might give the other: two numbers, or two formulas that look alike."""
    first, second = (text_of(each.sides[-1]) for each in (own, other))
    is_a_part = not other.relations and second in first  # "… where TP + FN counts the positives"
    are_numbers = not re.search(r"[^\W\d]", first + second)
    return not is_a_part and (are_numbers or likeness(first, second) >= _LOOKS_ALIKE)


def _has_anothers_words(match: Match, answer: Answer) -> bool:
    """As "put: a + b" has, where the card says "call: a + b, put: a − b"."""
    own = stems_in(match.statement.lead_in)
    words = stems_in(match.claim.lead_in) - own
    return bool(own) and any(words & stems_in(other.lead_in) for other in answer.formulas)
