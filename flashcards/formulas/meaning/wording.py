"""The verdict on an answer that is words, or a number."""

import re
import unicodedata
from difflib import SequenceMatcher
from typing import Literal

from flashcards.formulas.meaning.answers import without_emphasis
from flashcards.formulas.meaning.verdict import Diff, Outcome, Verdict, right, unsure, wrong
from flashcards.formulas.numbers import PrintedNumber, read_number, rounds_sensibly

_MOST_WORDS_TO_CALL_WRONG = 3  # a longer answer can be put in other words
_ROUGHLY = re.compile(r"(?:about|around|approx(?:imately|\.)?|roughly|[~≈])\s*", re.IGNORECASE)
_NEAR_MISS = 0.75
_LONGEST_LETTER_DIFF = 120
_MOST_DIFFED_WORDS = 400
_QUANTITY = re.compile(r"([-−+]?[\d.,/ ]*\d(?:\s*[x×*]\s*10\^-?\d+|e-?\d+)?)\s+([^\W\d]\S*|°\w?)")


def plain_words(markdown: str) -> str:
    """The text as it reads on the screen."""
    text = re.sub(r"\[\[(?:[^][|]*\|)?([^][|]*)\]\]", r"\1", markdown)
    text = re.sub(r"\$([^\s$])\$", r"\1", text)  # a lone letter, as in "the $x$ axis"
    text = re.sub(r"!?\[([^][]*)\]\([^()]*\)", r"\1", text)
    text = re.sub(r"(?<!\w)_([^_\n]+)_(?!\w)", r"\1", without_emphasis(text).replace("`", ""))
    return " ".join(unicodedata.normalize("NFC", text).split())


def _key(text: str) -> str:
    """Without case, spacing, and the punctuation of sentences."""
    text = re.sub(r"(?<=\w)[.,;:!?]+(?=\s|$)|[\"“”¿¡]|(?<=[^\W\d])[-‐](?=[^\W\d])", " ", text)
    text = re.sub(r"(?<=\d)\s+(?=\d)", "\0", text.replace("’", "'"))
    return "".join(text.casefold().split())


def _same_words(answer: str, typed: str) -> bool:
    return _key(plain_words(answer)) == _key(plain_words(typed)) != ""


def judge_words(answer: str, typed: str) -> Verdict:
    answer, typed = plain_words(answer), plain_words(typed)
    if _same_words(answer, typed):
        return Verdict("right", "The words match.", (("same", answer),))
    outcome, explanation = _difference(answer, typed)
    return Verdict(outcome, explanation, _diff(answer, typed))


def _difference(answer: str, typed: str) -> tuple[Outcome, str]:
    wanted, given = (re.findall(r"\w+", text.casefold()) for text in (answer, typed))
    if _unaccented(_key(answer)) == _unaccented(_key(typed)):
        return "unsure", "Only the accents differ."
    if wanted and given and (set(wanted) <= set(given) or set(given) <= set(wanted)):
        return "unsure", "It matches in part."
    is_short = max(len(answer), len(typed)) <= _LONGEST_LETTER_DIFF
    if is_short and SequenceMatcher(None, _key(answer), _key(typed)).ratio() >= _NEAR_MISS:
        return "unsure", "It is close, but spelled differently."
    is_a_term = is_short and wanted and max(len(wanted), len(given)) <= _MOST_WORDS_TO_CALL_WRONG
    has_notation = re.search(r"[\d$\\/+*^=]", answer + typed)
    if is_a_term and not has_notation and not _is_abbreviation(wanted, given):
        return "wrong", "The card has other words."
    return "unsure", "The words differ. Is the meaning the same?"


def _is_abbreviation(*phrases: list[str]) -> bool:
    shorter, longer = sorted(phrases, key=len)
    return "".join(word[0] for word in longer) == "".join(shorter)


def _unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def _diff(answer: str, typed: str) -> Diff:
    """By letter where both are short; by word otherwise, which is easier to read."""
    by_letter = max(len(answer), len(typed)) <= _LONGEST_LETTER_DIFF
    wanted, given = (re.findall(r"." if by_letter else r"\S+ ?", text) for text in (answer, typed))
    first, second = (
        [unit.casefold().strip() for unit in units[:_MOST_DIFFED_WORDS]]
        for units in (wanted, given)
    )
    pieces: list[tuple[Literal["same", "missing", "extra"], str]] = []
    for step, start, end, typed_start, typed_end in SequenceMatcher(
        None, first, second
    ).get_opcodes():
        if step != "equal":
            pieces.append(("extra", "".join(given[typed_start:typed_end])))
        pieces.append(("same" if step == "equal" else "missing", "".join(wanted[start:end])))
    pieces.append(("extra", "".join(given[_MOST_DIFFED_WORDS:])))
    pieces.append(("missing", "".join(wanted[_MOST_DIFFED_WORDS:])))
    return tuple(piece for piece in pieces if piece[1])


def judge_number(answer: str, typed: str) -> Verdict | None:
    """The verdict where both are numbers, each with or without a unit."""
    if roughly := _ROUGHLY.match(answer.strip()):
        verdict = _judge_quantities(answer.strip()[roughly.end() :], typed)
        is_off = verdict and verdict.outcome == "wrong"
        return unsure("The card's number is a rough one. Is yours near it?") if is_off else verdict
    return _judge_quantities(answer, typed)


def _judge_quantities(answer: str, typed: str) -> Verdict | None:
    wanted, given = _quantity(answer), _quantity(typed)
    if not wanted or not given:
        return None
    (card_text, card, card_unit), (typed_text, number, unit) = wanted, given
    if unit and unit != card_unit:
        return unsure("The units are not written alike.")
    if card.value == number.value:
        if unit != card_unit:
            return unsure(f"The number matches. The card also has “{card_unit}”.")
        return right("It is the same number.")
    for printed, exact in ((typed_text, card), (card_text, number)):
        if re.search(r"[.,%]", printed) and rounds_sensibly(printed, exact.value):
            verdict = unsure if exact.precision else right
            return verdict("It is the card's number, rounded differently.")
    in_percent = card.percent != number.percent
    if in_percent and 100 * min(card.value, number.value) == max(card.value, number.value):
        return unsure("The digits match, but only one of them is a percentage.")
    if unit != card_unit and _digits(card_text) == _digits(typed_text):
        return unsure(f"The digits match. The card is in “{card_unit}”.")
    return wrong(f"{typed_text} is not {card_text}.")


def _digits(text: str) -> str:
    return re.sub(r"\D", "", text).strip("0")


def _quantity(text: str) -> tuple[str, PrintedNumber, str] | None:
    text = re.sub(r"(?<!\.)\.$", "", plain_words(text).replace(r"\%", "%"))
    text = re.sub(r"^\$([^$]+)\$$|^[$£€](?=\d)", r"\1", text)
    if number := read_number(text):
        return text, number, ""
    found = _QUANTITY.fullmatch(text) if len(text) < 80 else None
    if (
        found
        and (number := read_number(found[1]))
        and not re.search(r"^[abnxyz]$|[+(]|^pi", found[2])
    ):
        return found[1], number, found[2].replace("²", "^2").replace("³", "^3")
    return None
