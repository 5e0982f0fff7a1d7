"""Practice with fresh numbers, from any card whose formula can be worked out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import NamedTuple

from flashcards.cards import Card
from flashcards.confusion.card_formulas import formula_on
from flashcards.confusion.quantities import read_quantity
from flashcards.confusion.trials import meant_metric
from flashcards.confusion.word_problems import WordProblem, word_problem
from flashcards.confusion.working import working
from flashcards.formulas.macros import Macros
from flashcards.formulas.numbers import (
    PrintedNumber,
    Value,
    rounds_sensibly,
    show_number,
)
from flashcards.formulas.scalar import ScalarFormula

_TOO_ROUGH = "Close, but give at least two significant digits."


class Marking(NamedTuple):
    right: bool
    remark: str  # the likely mistake, where one is known
    working: tuple[str, ...]


@dataclass(frozen=True)
class MatrixExercise:
    problem: WordProblem
    reading = ""

    @property
    def question(self) -> str:
        return self.problem.question

    def mark(self, typed: str) -> Marking:
        number = read_quantity(typed)
        metric, matrix, _ = self.problem
        steps = (
            str(matrix),
            f"{metric.label} = {metric.formula.plain()}",
            f"{' ' * len(metric.label)} = {working(metric, matrix)}",
        )
        if self.problem.is_answered_by(typed):
            return Marking(True, "", steps)
        if other := self.problem.mistaken_for(typed):
            return Marking(False, f"That is {other.phrase}: {working(other, matrix)}.", steps)
        return Marking(False, _remark_on(number, metric.value(matrix)), steps)


@dataclass(frozen=True)
class ScalarExercise:
    formula: ScalarFormula
    values: Mapping[str, Fraction]

    @property
    def reading(self) -> str:
        return self.formula.reading

    @property
    def question(self) -> str:
        given = ", ".join(f"{name} = {show_number(value)}" for name, value in self.values.items())
        return f"Given {given}, what is {self.formula.subject}?"

    def mark(self, typed: str) -> Marking:
        number, value = read_quantity(typed), self.formula.value(self.values)
        right = rounds_sensibly(typed, value)
        remark = "" if right else _remark_on(number, value)
        return Marking(right, remark, (scalar_working(self.formula, self.values),))


Exercise = MatrixExercise | ScalarExercise
Drill = Callable[[Random], Exercise]


def drill_for(card: Card, macros: Macros) -> Drill | None:
    """A source of exercises; None where the card has no formula whose reading is certain."""
    formula = formula_on(card, macros)
    if isinstance(formula, ScalarFormula):
        return lambda rng: ScalarExercise(formula, formula.fresh_values(rng))
    if formula and (metric := meant_metric(formula)):
        return lambda rng: MatrixExercise(word_problem(metric, rng))
    return None


def scalar_working(formula: ScalarFormula, values: Mapping[str, Fraction]) -> str:
    """`z = (8 − 5)/2 = 1.5`."""
    value = formula.value(values)
    outcome = "has no value that can be worked out" if value is None else f"= {show_number(value)}"
    return f"{formula.subject} = {formula.working(values)} {outcome}"


def _remark_on(number: PrintedNumber | None, value: Value | None) -> str:
    """Why a wrong answer fails, if that is plain."""
    if number is None:
        return ""
    is_rough = value is not None and number.precision < 1 and number.value and number.agrees(value)
    return _TOO_ROUGH if is_rough else ""
