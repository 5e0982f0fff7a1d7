"""The verdict on all that was typed, against all the formulas of a card's answer."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from flashcards.formulas.algebra.expression import names_in
from flashcards.formulas.algebra.names import LETTER_NAMED, is_word
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.compare.asked import (
    Match,
    doubt_about,
    has_same_subject,
    is_slip,
    likeness,
    stems_in,
)
from flashcards.formulas.compare.equations import compare_statements
from flashcards.formulas.compare.marking import side_by_side
from flashcards.formulas.compare.values import Comparer
from flashcards.formulas.compare.verdict import Verdict, nearly, unsure
from flashcards.formulas.parsing.claims import claims_in
from flashcards.formulas.parsing.equations import (
    Equation,
    hints_in,
    read_card,
    read_typed,
    runs_typed_apart,
)
from flashcards.formulas.parsing.find_formulas import Answer
from flashcards.formulas.parsing.glossary import Glossary
from flashcards.formulas.parsing.parser import MOST_READINGS
from flashcards.formulas.parsing.statements import Statement
from flashcards.formulas.parsing.tokens import Tokens, text_of

_MOST_CANDIDATES = 4
_BONUS_IF_ASKED = 0.2
_DOT = re.compile(r"·|dot|\D\.\D")


def judge_formulas(answer: Answer, typed: Tokens, glossary: Glossary, text: str) -> Verdict | None:
    """`text` is the card's question and answer. None if what was typed is words."""
    return _Judge(answer, glossary, text).judge(typed)


class _Judge:
    def __init__(self, answer: Answer, glossary: Glossary, text: str) -> None:
        self._answer, self._glossary = answer, glossary
        self._text, self._hints = text, hints_in(text)
        self._cards = {
            each: read_card(each, glossary, hints=self._hints) for each in answer.statements
        }

    def judge(self, typed: Tokens) -> Verdict | None:
        signs = {t.text for each in self._answer.formulas for side in each.sides for t in side}
        is_logic = self._hints.is_boolean or not signs.isdisjoint("∧∨¬∪∩")
        vocabularies = [card.vocabulary for card in self._cards.values()]
        claims = claims_in(typed, vocabularies, is_logic=is_logic)
        matches = list(map(self._match, claims.formulas))
        misses = [each for each in matches if each.verdict.outcome != "right"]
        is_one_word = len(typed) == 1 and is_word(LETTER_NAMED.get(typed[0].text, typed[0].text))
        if not matches or (misses and is_one_word):
            return None
        said = stems_in(self._text)
        new = [word for word in claims.words if not stems_in(word) <= said]
        if misses:
            return self._on_misses(matches, misses, new)
        if new:
            return nearly(f"The formula matches. The card does not say “{new[0]}”.")

        def is_covered(statement: Statement) -> bool:
            return any(self._compare(statement, m.claim).outcome == "right" for m in matches)

        doubt = doubt_about(matches, self._answer, is_covered)
        return nearly(doubt) if doubt else matches[0].verdict

    def _match(self, claim: Statement) -> Match:
        """With the statement that it equals, or else with the one that it is most like."""
        formulas = self._answer.formulas

        def rank(statement: Statement) -> float:
            texts = [statement.text] if claim.relations else map(text_of, statement.sides)
            bonus = _BONUS_IF_ASKED * (statement in formulas)
            return bonus + max(likeness(text, claim.text) for text in texts)

        matches = []
        # An equation is about its subject, so a bare formula will do only if there is no equation.
        is_about = claim.is_equation and any(each.is_equation for each in formulas)
        candidates = [each for each in self._cards if each.relations or not is_about]
        for statement in sorted(candidates, key=rank, reverse=True)[:_MOST_CANDIDATES]:
            matches.append(Match(claim, statement, self._compare(statement, claim)))
            if matches[-1].verdict.outcome == "right" and statement in formulas:
                return matches[-1]
        exact = [each for each in matches if each.verdict.outcome == "right"]
        asked = [each for each in matches if each.statement in formulas]
        near = [each for each in asked if each.verdict.nearly_right]
        alike = [each for each in asked if each.verdict.outcome == matches[0].verdict.outcome]
        named = [m for m in asked if claim.relations and has_same_subject(claim, m.statement)]
        named = [each for each in named if each.verdict.outcome == "wrong"]
        return (exact or named or near or alike or matches)[0]

    def _compare(self, statement: Statement, claim: Statement) -> Verdict:
        """By the usual reading of each. A match under another reading is only nearly right."""
        card = self._cards[statement]
        if runs := runs_typed_apart(card, claim):
            card = read_card(statement, self._glossary, runs, self._hints)
        comparer = self._comparer(statement)
        readings, assumed = read_typed(claim, card, comparer.other_names)
        usual, *others = islice(product(card.readings, readings), MOST_READINGS)
        verdict = compare_statements(*usual, comparer)
        has_dot = _DOT.search(claim.text) or "·" in statement.text
        may_mix_products = card.hints.may_cross and has_dot and claim.text not in statement.text
        if verdict.outcome == "right" and may_mix_products:
            verdict = nearly("It matches, unless the card's × is a cross product.")
        if verdict.outcome == "right":
            meant = ", ".join(f"{typed} for {name}" for typed, name in assumed.items())
            return replace(verdict, explanation=f"It matches, with {meant}.") if meant else verdict

        def agree(own: Equation, typed: Equation) -> bool:
            return compare_statements(own, typed, comparer).outcome == "right"

        # The Hi of P(Hi) is two letters on the card, but is taken for one name where it is typed.
        misread = [w for w in statement.words if w in assumed and w.startswith(assumed[w])]
        if other := next((pair for pair in others if agree(*pair)), None):
            verdict = nearly(_either(usual, other))
        elif verdict.outcome == "wrong" and misread:
            verdict = unsure(f"They differ, but the card's {misread[0]} may be one name.")
        elif verdict.outcome == "wrong" and card.vocabulary.functions:
            plain = read_card(statement, self._glossary, runs, self._hints, prefers_factors=True)
            if agree(plain.readings[0], read_typed(claim, plain)[0][0]):
                verdict = nearly("It matches if the letter before a bracket is a factor.")
        return replace(verdict, side_by_side=side_by_side(*usual))

    def _comparer(self, statement: Statement) -> Comparer:
        """The card's other equations define names, unless they lead back to this one's subject."""
        card = self._cards[statement]
        others = [each for each in self._cards.values() if each is not card]
        subject = card.readings[0].sides[0].text
        definitions = {
            name: meaning
            for other in others
            for name, meaning in other.definition.items()
            if subject not in (name, *names_in(meaning))
        }
        names = frozenset().union(*(other.vocabulary.names for other in others))
        return Comparer(card.hints, self._glossary, definitions, names - card.vocabulary.names)

    def _on_misses(
        self, matches: Sequence[Match], misses: Sequence[Match], new_words: list[str]
    ) -> Verdict:
        """The verdict on the first slip, or else unsure."""
        first = misses[0].verdict
        statements = (*self._cards, *(each.claim for each in matches))
        if any(each.role == "case" for each in statements):
            doubt = unsure("A formula in pieces is compared only piece by piece, and one differs.")
            return replace(doubt, side_by_side=first.side_by_side)
        for miss in misses:
            # A word that the card lacks may be part of it, as in "div E" or "45 degrees".
            is_qualified = miss.claim.lead_in.endswith(tuple(new_words)) or (
                new_words and not miss.claim.words
            )
            is_wrong = miss.verdict.outcome == "wrong" and not is_qualified
            if is_wrong and is_slip(miss, matches, self._answer):
                return miss.verdict
        if first.outcome == "unsure":
            return first
        doubt = unsure("That differs from the card's formula. Is the meaning the same?")
        return replace(doubt, side_by_side=first.side_by_side)


def _either(usual: tuple[Equation, Equation], other: tuple[Equation, Equation]) -> str:
    """Asks which of two readings was meant. Each is a pair of the card's and the typed one."""
    is_typed = usual[1] != other[1]
    pairs = zip(usual[is_typed].sides, other[is_typed].sides, strict=True)
    differing = next(pair for pair in pairs if pair[0] != pair[1])
    ways = " or ".join(to_text(side.expression) for side in differing if side.expression)
    return f"Add brackets: that could be {ways}." if is_typed else f"The card could be {ways}."
