"""A card's scalar formula as something to calculate with, where its reading is certain."""

import random
import re
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from flashcards.formulas.macros import NO_MACROS, Macros
from flashcards.formulas.meaning.answers import read_answer
from flashcards.formulas.meaning.comparison import subject_and_bodies
from flashcards.formulas.meaning.display import to_text
from flashcards.formulas.meaning.equations import CardFormula, as_product, read_card
from flashcards.formulas.meaning.evaluation import evaluate
from flashcards.formulas.meaning.expressions import (
    SIGN,
    Apply,
    Expression,
    Name,
    applications,
    names_in,
    substitute,
    walk,
)
from flashcards.formulas.meaning.judging import is_about_scalars
from flashcards.formulas.meaning.parser import Ambiguity
from flashcards.formulas.meaning.sampling import counting_names, is_probability
from flashcards.formulas.meaning.statements import Statement
from flashcards.formulas.meaning.symbols import TRIGONOMETRY, VECTOR_MARK
from flashcards.formulas.meaning.values import may_be_imaginary
from flashcards.formulas.numbers import Value
from flashcards.formulas.tex import FormulaError

MOST_VARIABLES = 8
_LONGEST_SUBJECT = 40
_ATTEMPTS = 200
_WHOLES = (2, 3, 4, 5, 6, 8, 10, 12, 20)
_RATES = tuple(Fraction(percent, 100) for percent in (2, 4, 5, 8, 10))
_TENTHS = tuple(Fraction(tenths, 10) for tenths in range(1, 10))


@dataclass(frozen=True)
class ScalarFormula:
    subject: str
    expression: Expression

    @property
    def variables(self) -> tuple[str, ...]:
        return names_in(self.expression)

    @property
    def reading(self) -> str:
        return f"{self.subject} = {to_text(self.expression)}{self._angles}"

    @property
    def _angles(self) -> str:
        inverses = ("arcsin", "arccos", "arctan")
        return ", in radians" if applications(self.expression, *TRIGONOMETRY, *inverses) else ""

    def value(self, values: Mapping[str, Fraction]) -> Value | None:
        """None where the formula is undefined, or a value is missing."""
        return evaluate(self.expression, values) if values.keys() >= {*self.variables} else None

    def working(self, values: Mapping[str, Fraction]) -> str:
        return to_text(self.expression, values)

    def fresh_values(self, rng: random.Random) -> dict[str, Fraction]:
        """Friendly numbers for which the formula has a value, and if possible a sensible one."""
        # A formula is offered only if the fixed seed finds numbers, so that one is the last resort.
        for source in (rng, random.Random(0)):
            for attempt in range(_ATTEMPTS):
                values = self._drawn(source, varied=attempt > _ATTEMPTS / 4)
                if self._is_sensible(values, strictly=attempt < _ATTEMPTS / 2):
                    return values
        return {}

    def _drawn(self, rng: random.Random, *, varied: bool) -> dict[str, Fraction]:
        counts = counting_names(self.expression)
        angles = names_in(*applications(self.expression, *TRIGONOMETRY))
        values: dict[str, Fraction] = {}
        for name in self.variables:
            options: tuple[Fraction | int, ...] = _WHOLES
            if name in counts or name in ("n", "N"):
                options = _WHOLES[:-1]
            elif name in _rates(self.expression):
                options = _RATES
            elif self._is_share(name) or name in angles or (varied and rng.random() < 0.4):
                options = _TENTHS
            unused = [each for each in options if each not in values.values()]
            values[name] = Fraction(rng.choice(unused or options))
        return values

    def _is_share(self, name: str) -> bool:
        """A probability, or anything that is taken from 1."""
        taken = [each.operands for each in applications(self.expression, "-")]
        from_one = any(to_text(left) == "1" and right == Name(name) for left, right in taken)
        beside_count = "n" in self.variables  # a lone p may be a momentum or a pressure
        return from_one or (is_probability(name) and (beside_count or "(" in name))

    def _is_sensible(self, values: dict[str, Fraction], *, strictly: bool) -> bool:
        value = self.value(values)
        if not value or not strictly:
            return bool(value)
        largest = 1 if self.subject.startswith(("P(", "Pr(")) else 10**6
        parts = [evaluate(each, values) for each in applications(self.expression, "-")]
        return 0.001 <= abs(float(value)) <= largest and all(part and part > 0 for part in parts)


def _rates(expression: Expression) -> set[str]:
    """The likes of r in (1 + r)^n or e^(rt)."""
    powers = applications(expression, "^", "exp")
    grown = [each for each in powers if each.operator == "exp" or names_in(each.operands[-1])] + [
        each for each in applications(expression, "+") if to_text(each.operands[0]) == "1"
    ]
    return {name for name in names_in(*grown) if re.fullmatch(r"[rikλ](_\w+)?", name)}


def read_scalar_formula(answer: str, macros: Macros = NO_MACROS) -> ScalarFormula | None:
    try:
        found = read_answer(answer, macros)
        if len(found.formulas) != 1 or found.is_incidental or not is_about_scalars(answer):
            return None
        card = _certain_reading(found.formulas[0], found.definitions)
    except FormulaError:
        return None
    if not card or set(card.readings[0].ambiguities) - {Ambiguity.COEFFICIENT}:
        return None
    labels, bodies = subject_and_bodies(card.readings[0])
    if not labels or not labels[0].expression or not bodies[0].expression:
        return None
    formula = ScalarFormula(labels[0].text, substitute(bodies[0].expression, card.definitions))
    return formula if _can_be_calculated(formula, labels[0].expression) else None


def _certain_reading(
    statement: Statement, definitions: tuple[Statement, ...]
) -> CardFormula | None:
    if any(VECTOR_MARK in word or re.fullmatch("d[xyzt]", word) for word in statement.words):
        return None
    card = read_card(statement, definitions)
    bodies = subject_and_bodies(card.readings[0])[1]
    body = bodies[0].expression
    if not body or not any(run in name for run in card.doubtful for name in names_in(body)):
        return card
    split = read_card(statement, definitions, splits_capitals=True)
    if not as_product(split):
        return card
    return split if isinstance(body, Name) else None  # V = IR is no formula unless IR is a product


def _can_be_calculated(formula: ScalarFormula, subject: Expression) -> bool:
    expression, variables = formula.expression, formula.variables
    is_quantity = len(formula.subject) <= _LONGEST_SUBJECT and not applications(
        subject, "+", "-", "sum", "!", "binom", *TRIGONOMETRY
    )
    # f(x) and dx are not numbers that one could be given; P(A), E[X] and [H+] are.
    abstract = any(
        re.match(r"d[^\W\d_f]$|(?!Pr?\(|E[(\[]|Var|Cov).+[(\[]", name) for name in variables
    )
    return (
        is_quantity
        and bool(names_in(subject))
        and isinstance(expression, Apply)
        and 0 < len(variables) <= MOST_VARIABLES
        and not abstract
        and set(variables).isdisjoint(names_in(subject))
        and SIGN not in walk(expression)
        and not applications(expression, "sum", "log")
        and not may_be_imaginary(expression)
        and not any(
            each.implied and Name("i") in each.operands for each in applications(expression, "*")
        )
        and bool(formula.fresh_values(random.Random(0)))
    )
