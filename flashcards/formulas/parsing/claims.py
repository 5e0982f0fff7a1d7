"""What was typed, parted into formulas and the prose around them."""

from collections.abc import Sequence
from typing import NamedTuple

from flashcards.formulas.algebra.names import LETTER_NAMED, has_vowel, is_word
from flashcards.formulas.parsing.card_names import function_tokens, join_known, with_logic_words
from flashcards.formulas.parsing.notation import FILLERS
from flashcards.formulas.parsing.statements import Statement, statements_of
from flashcards.formulas.parsing.tokens import LimitError, Token, Tokens, at
from flashcards.formulas.parsing.typed_names import Vocabulary

MOST_CLAIMS = 8
_ALSO_WORDS = ("mean", "sign")  # functions only before a bracket


class Claims(NamedTuple):
    formulas: list[Statement]
    words: list[str]  # that say something, up to a "where" that explains the names


def claims_in(typed: Tokens, vocabularies: Sequence[Vocabulary], *, is_logic: bool) -> Claims:
    """`is_logic` makes signs of `and`, `or` and `not`, which otherwise part two formulas."""

    def is_known(text: str) -> bool:
        return any(vocabulary.knows(text) for vocabulary in vocabularies)

    def is_lone_name(statement: Statement) -> bool:
        text = statement.text
        return statement.is_mention or any(
            each.name_for(text) for each in vocabularies if text in statement.words
        )

    def is_words(statement: Statement) -> bool:
        """A lone name, or letters with no sign between them of which the card knows none."""
        has_signs = any(not t.is_wordlike and t.kind != "function" for t in statement.sides[0])
        is_foreign = not (has_signs or any(map(is_known, statement.words)))
        return not statement.relations and (
            is_foreign or (is_lone_name(statement) and not has_signs)
        )

    typed = join_known(typed, lambda text: any(each.name_for(text) for each in vocabularies))
    typed = with_logic_words(typed) if is_logic else typed
    is_prose = [_is_like_prose(token, is_known=is_known(token.text)) for token in typed]
    tokens = tuple(
        token._replace(kind="break") if _stands_apart(typed, is_prose, position) else token
        for position, token in enumerate(typed)
    )
    statements = statements_of(tokens)
    words = [token.text for token in tokens if token.kind == "break"]
    has_pieces = not {"otherwise", "else"}.isdisjoint(words)  # so the x of "x if x > 0" counts
    formulas = [s for s in statements if not is_words(s) or (has_pieces and is_lone_name(s))]
    formulas = formulas or [each for each in statements if is_lone_name(each) and not words]
    if len(formulas) > MOST_CLAIMS:
        raise LimitError(f"What you typed has more than {MOST_CLAIMS} formulas.")
    words = words[: words.index("where")] if "where" in words else words
    words += [
        word
        for each in statements
        if each not in formulas
        for word in each.words
        if not is_known(word)
    ]
    return Claims(
        formulas,
        [word for word in words if word[1:] and word.isalpha() and word.lower() not in FILLERS],
    )


def _is_like_prose(token: Token, *, is_known: bool) -> bool:
    text = token.text
    if token.kind != "letters" or not text.isalpha() or text in LETTER_NAMED:
        return False
    is_filler = text in FILLERS or (text[2:] and text.istitle() and text.lower() in FILLERS)
    is_small_word = len(text) == 3 and text.islower() and has_vowel(text)
    is_unknown = text in _ALSO_WORDS or not (is_known or function_tokens(text))
    return bool(is_filler or (is_unknown and (is_word(text) or is_small_word)))


def _stands_apart(tokens: Tokens, is_prose: list[bool], position: int) -> bool:
    """Whether a word is joined to no formula: `link` in `link g(x) = x`, but not in `link/2`."""
    if not is_prose[position]:
        return False
    first = last = position
    if tokens[position].text not in FILLERS:  # the words of `lower bound + x` stay together
        while first and is_prose[first - 1] and tokens[first - 1].text not in FILLERS:
            first -= 1
        while last + 1 < len(tokens) and is_prose[last + 1]:
            last += 1
    before, after = at(tokens, first - 1), at(tokens, last + 1)
    touches = (before.kind == "number" and not tokens[first].spaced) or (
        after.kind == "group" and not after.spaced
    )
    is_negation = after.is_symbol("-") and after.spaced and not at(tokens, last + 2).spaced
    return not (touches or _is_sign(before) or (_is_sign(after) and not is_negation))


def _is_sign(token: Token) -> bool:
    return token.kind == "symbol" and token.text not in ",;:.⇒?!"
