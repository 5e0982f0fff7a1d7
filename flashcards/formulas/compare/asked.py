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
_LOOKS_MUCH_ALIKE = 0.75  # as the sample's variance does to the population's


class Match(NamedTuple):
    claim: Statement  # as it was typed
    statement: Statement  # the card's
    verdict: Verdict


def likeness(first: str, second: str) -> float:
    """From 0 to 1, by how two formulas are spelled."""
    return SequenceMatcher(None, _bare(first).casefold(), _bare(second).casefold()).ratio()


def _bare(text: str) -> str:
    return re.sub(r"[*·(){}\[\]]", "", spelling(text))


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
    if not any(_is_an_answer(each, answer) for each in matches) or not all(map(is_covered, rivals)):
        return "That is on the card, which has more than one formula."
    # Equations say what they are about. For all else, only order and words tell.
    has_cases = any(each.role == "case" for each in statements)
    places = [
        statements.index(statement)
        for claim, statement, _ in matches
        if has_cases or claim.role == "condition" or not _tells_its_place(claim, statement, found)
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
    could_be_hit = has_same_subject(own, other) or not match.claim.relations
    if could_be_hit and _could_be_mistaken(own, other, answer):
        return True
    is_next = answer.formulas.index(later) - answer.formulas.index(earlier) == 1
    is_listed = is_next and {*re.findall(r"\w+", later.lead_in.lower())} <= {"and", "und", "or"}
    is_proviso = later.relations and not earlier.relations  # a/(1 − r), |r| < 1
    if not is_listed or is_proviso or earlier.is_equation != later.is_equation:
        return False
    if has_same_subject(own, other) and len(earlier.words) < 2:
        return True  # x = 2 or x = 3
    is_step = any(
        first.relations and text_of(first.sides[0]) in second.text
        for first, second in ((earlier, later), (later, earlier))
    )
    return not is_step and later.role != "alternative"


def has_same_subject(first: Statement, second: Statement) -> bool:
    """Two bare formulas have the same subject: whatever the question asks for."""
    own, other = (
        _bare(text_of(each.sides[0])) if each.relations else "" for each in (first, second)
    )
    return own == other


def _is_an_answer(match: Match, answer: Answer) -> bool:
    """A bare formula does not say what it is, so it must be the card's main one and not a step."""
    claim, own, formulas = match.claim, match.statement, answer.formulas
    if own not in formulas:
        return False
    is_largest = own.size == max(each.size for each in formulas)
    is_announced = own.role == "alternative" or re.search(r"(?::|\bis)\W*$", own.lead_in)
    return bool(
        claim.relations or is_largest or is_announced or own in (answer.opening, formulas[-1])
    )


def _tells_its_place(claim: Statement, own: Statement, found: Sequence[Statement]) -> bool:
    """Whether it may be typed in any order: as the only one with its subject, or as a root."""
    kin = [each for each in found if has_same_subject(own, each)]
    is_root = own.is_equation and len(own.words) < 2 and len(kin) == len(found)  # x = 2 or x = 3
    return is_root or (claim.is_equation and len(kin) == 1)


def _could_be_mistaken(own: Statement, other: Statement, answer: Answer) -> bool:
    """Whether a slip in one might give the other: two numbers, or two formulas that look alike.

    A card that opens with a formula answers with it. Any other may work its way to its last one,
    by steps that look a little like it.
    """
    first, second = (text_of(each.sides[-1]) for each in (own, other))
    is_a_part = not other.relations and second in first  # "… where TP + FN counts the positives"
    if own == answer.opening or is_a_part:
        return False
    is_last = own == answer.formulas[-1] and own.role != "condition"
    is_result = not answer.opening and (is_last or own.role == "alternative")
    are_numbers = not re.search(r"[^\W\d]", first + second)
    if is_result:
        return likeness(first, second) >= _LOOKS_MUCH_ALIKE and not are_numbers
    return are_numbers or likeness(first, second) >= _LOOKS_ALIKE


def _has_anothers_words(match: Match, answer: Answer) -> bool:
    """As "put: a + b" has, where the card says "call: a + b, put: a − b"."""
    own = stems_in(match.statement.lead_in)
    words = stems_in(match.claim.lead_in) - own
    return bool(own) and any(words & stems_in(other.lead_in) for other in answer.formulas)
