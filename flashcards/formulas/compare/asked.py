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
_LOOKS_MUCH_ALIKE = 0.75  # as a sample's variance does to the population's
_OFFERS_A_CHOICE = re.compile(r"\b(?:or|either|(?:one|any) of)\b", re.IGNORECASE)
# Words that work on a formula: "the square root of …", and "…, then negate it".
_WORKS_ON_NEXT = re.compile(r"\b(?:of|over|twice|minus)\s*$", re.IGNORECASE)
_WORKS_ON_LAST = re.compile(
    r"\b(?:negated?|(?:take|flip|change) (?:its|the)|(?:invert|square|halve|double) it)\b",
    re.IGNORECASE,
)


class Match(NamedTuple):
    claim: Statement  # as it was typed
    statement: Statement  # the card's
    verdict: Verdict


def is_slip(miss: Match, matches: Sequence[Match], answer: Answer) -> bool:
    """Whether a formula that differs from one of the card's can only have been meant for it.

    An equation says what it is about. A bare formula does not, and the card's words may change it.
    """
    claim, own = miss.claim, miss.statement
    is_aside = claim.role == "condition" or (claim.role == "definition" and claim.is_equation)
    if is_aside or any(m.statement == own and m.verdict.outcome == "right" for m in matches):
        return False
    if claim.relations and own.relations:
        return own in answer.formulas or len(claim.words) > 1
    is_piece = claim.is_mention and len(matches) > len(answer.formulas)  # the 1 of "1 in 2"
    first = answer.formulas[0]  # of which later prose may quote a part
    is_piece |= first.is_equation and not own.relations and own.text in first.text
    return own in answer.formulas and not (is_piece or _is_worked_on(own, answer))


def doubt_about(
    matches: Sequence[Match], answer: Answer, is_covered: Callable[[Statement], bool]
) -> str:
    """Why formulas that are all on the card may still not answer it, or "".

    `is_covered` tells whether something typed is a form of this statement too.
    """
    found = [each.statement for each in matches]
    left_out = [each for each in answer.statements if each not in found]
    needed = [other for other in left_out if any(_is_needed(other, m, answer) for m in matches)]
    if not any(_is_an_answer(each, answer) for each in matches) or not all(map(is_covered, needed)):
        return "That is on the card, but may not be all that it asks for."
    places = [answer.statements.index(m.statement) for m in matches if _has_a_place(m, found)]
    is_misplaced = places != sorted(places) or any(_is_misplaced(m, answer) for m in matches)
    if is_misplaced or _is_joined_otherwise(matches):
        return "The formulas are on the card, but put together in another way."
    return ""


def _is_an_answer(match: Match, answer: Answer) -> bool:
    """One side of an equation does not say what it is, so that must be no mere step on the way."""
    own, formulas = match.statement, answer.formulas
    if own not in formulas or match.claim.relations:
        return own in formulas
    if _is_worked_on(own, answer):
        return False
    if not own.relations:
        return True
    is_largest = own.size == max(each.size for each in formulas)
    has_result = any(map(_is_announced, formulas[formulas.index(own) + 1 :]))
    is_at_an_end = own in (answer.opening, formulas[-1])
    return _is_announced(own) or is_at_an_end or (is_largest and not has_result)


def _is_announced(own: Statement) -> bool:
    return own.role == "alternative" or bool(re.search(r"(?::|\bis)\W*$", own.lead_in))


def _is_worked_on(own: Statement, answer: Answer) -> bool:
    is_object = not own.relations and _WORKS_ON_NEXT.search(own.lead_in)
    return bool(is_object or _WORKS_ON_LAST.search(answer.ending))


def _is_needed(other: Statement, match: Match, answer: Answer) -> bool:
    """Whether `other` may be asked for, as well as what was matched or in its place."""
    own, formulas = match.statement, answer.formulas
    if "case" in (own.role, other.role):
        return other.role in ("case", "main")
    if own.role == "condition" and other.lead_in.strip() == "and":
        return True  # "if A and B" is not "if A"
    if other not in formulas or own not in formulas:
        return False
    could_be_meant = has_same_subject(own, other) or not match.claim.relations
    first, last = sorted(map(formulas.index, (own, other)))
    is_listed = last == first + 1 and _is_list(formulas[first], formulas[last])
    return is_listed or (could_be_meant and _could_be_mistaken(own, other, answer))


def _is_list(earlier: Statement, later: Statement) -> bool:
    """Whether two formulas are items of a list, rather than a step and its result."""
    is_proviso = later.relations and not earlier.relations  # a/(1 − r), |r| < 1
    has_words = {*re.findall(r"\w+", later.lead_in.lower())} - {"and", "und", "or"}
    if has_words or is_proviso or earlier.is_equation != later.is_equation:
        return False
    is_step = any(
        first.relations and text_of(first.sides[0]) in second.text
        for first, second in ((earlier, later), (later, earlier))
    )
    are_roots = has_same_subject(earlier, later) and len(earlier.words) < 2  # x = 2 or x = 3
    return are_roots or not (is_step or later.role == "alternative")


def _could_be_mistaken(own: Statement, other: Statement, answer: Answer) -> bool:
    """Whether a slip in one might give the other: two numbers, or two formulas that look alike.

    A card that opens with a formula answers with it. Any other may work its way to a result, by
    steps that look a little like it.
    """
    first, second = (text_of(each.sides[-1]) for each in (own, other))
    are_numbers = not re.search(r"[^\W\d]", first + second)
    is_a_part = not other.relations and second in first  # "… where TP + FN counts the positives"
    if own == answer.opening or is_a_part:
        return are_numbers and other.role == "alternative"
    is_result = own.role == "alternative" or (own == answer.formulas[-1] and own.role == "main")
    if is_result and not answer.opening:
        return likeness(first, second) >= _LOOKS_MUCH_ALIKE and not are_numbers
    alike = _LOOKS_MUCH_ALIKE if own.size > other.size else _LOOKS_ALIKE
    return are_numbers or likeness(first, second) >= alike


def _has_a_place(match: Match, found: Sequence[Statement]) -> bool:
    """Whether its place among the others matters. That of a root, or of `E[X] = …`, does not."""
    claim, own = match.claim, match.statement
    follows = any(s.role == "case" or re.search(r"⇒|\b(?:then|implies)", s.lead_in) for s in found)
    kin = [each for each in found if has_same_subject(own, each)]
    is_root = own.is_equation and len(own.words) < 2 and len(kin) == len(found)
    is_named = claim.is_equation and len(kin) == 1
    return follows or claim.role == "condition" or not (is_root or is_named)


def _is_joined_otherwise(matches: Sequence[Match]) -> bool:
    """Whether it has "and" for a choice, or "or" for a list. Both will do for x = 2 and x = 3."""
    found = [each.statement for each in matches]
    are_roots = all(s.is_equation and has_same_subject(s, found[0]) for s in found)
    if are_roots and all(len(each.words) < 2 for each in found):
        return False
    typed = {word for each in matches[1:] for word in each.claim.lead_in.split()}
    is_choice = any(_OFFERS_A_CHOICE.search(each.lead_in) for each in found)
    is_list = not (is_choice or are_roots or any(each.role == "alternative" for each in found))
    return ("and" in typed and is_choice) or ("or" in typed and is_list)


def _is_misplaced(match: Match, answer: Answer) -> bool:
    """Whether it has ⇒ for ⇔, or the words of another: "put:" for "call:"."""
    typed, own = match.claim.lead_in, match.statement.lead_in
    if {*typed.split(), *own.split()} >= {"⇒", "↔"} or _opens_otherwise(match):
        return True
    words = stems_in(typed) - stems_in(own) if stems_in(own) else set()
    return any(words & stems_in(other.lead_in) for other in answer.formulas)


def _opens_otherwise(match: Match) -> bool:
    """Whether it has "≥ b" for "≤ b" or for "a ≤ b". A bare b will do for either."""
    typed, own = ({s.opener, *s.relations} - {""} for s in (match.claim, match.statement))
    has_opener = match.claim.opener or match.statement.opener
    return bool(has_opener and typed) and typed - {"="} != own - {"="}


def has_same_subject(first: Statement, second: Statement) -> bool:
    """Two bare formulas have the same subject: whatever the question asks for."""
    own, other = (text_of(each.sides[0]) if each.relations else "" for each in (first, second))
    return _spelled(own) == _spelled(other)


def likeness(first: str, second: str) -> float:
    """From 0 to 1, by how two formulas are spelled."""
    return SequenceMatcher(None, _spelled(first).casefold(), _spelled(second).casefold()).ratio()


def _spelled(text: str) -> str:
    return re.sub(r"[*·(){}\[\]]", "", spelling(text))


def stems_in(text: str) -> set[str]:
    """The first letters of each word that says something, so that "converges" is "converge"."""
    return {word[:4] for word in re.findall(r"\w+", text.casefold()) if word not in FILLERS}
