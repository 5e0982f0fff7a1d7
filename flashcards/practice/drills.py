"""Practice with fresh numbers, from any card whose formula can be worked out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import NamedTuple

from flashcards.cards import Card
from flashcards.formulas.latex.macros import Macros
from flashcards.formulas.numbers import (
    PrintedNumber,
    Value,
    read_number,
    read_quantity,
    rounds_sensibly,
    show_number,
)
from flashcards.metrics.matrix import Matrix
from flashcards.metrics.table import METRICS, Metric, Scale
from flashcards.metrics.working import working
from flashcards.practice.card_formula import ScalarFormula, data_formula_on, formula_on, topic_of
from flashcards.practice.data_formula import Data, DataFormula

_STORIES = (
    "Of {total} people, {positives} are ill. {tp} of them and {fp} of the others test positive.",
    "Of {total} emails, {positives} are spam. A filter flags {tp} of them, and {fp} of the others.",
    "A model checks {total} payments for fraud and flags {flagged}. Of those, {tp} are "
    "fraudulent, as are {fn} that it let through.",
    "A scanner looks for cracks in {total} parts, of which {positives} are cracked. "
    "It misses {fn} of those, and raises an alarm on {fp} sound parts.",
    "A test is given to {positives} people who are ill and {negatives} who are healthy. "
    "It is positive for {tp} of the ill, and negative for {tn} of the healthy.",
)
_TOTALS = (50, 100, 100, 200, 500)
# Two metrics that are this near each other could round to the same answer.
_TOLD_APART = 0.03
_ATTEMPTS = 200


class WordProblem(NamedTuple):
    metric: Metric
    matrix: Matrix
    story: str

    @property
    def question(self) -> str:
        article = "" if "'s " in self.metric.name else "the "
        return f"{self.story} What is {article}{self.metric.name}?"

    def is_answered_by(self, typed: str) -> bool:
        return _is_value_of(self.metric, self.matrix, typed)

    def mistaken_for(self, typed: str) -> Metric | None:
        """The other metric that a wrong answer is the value of."""
        others = (metric for metric in METRICS.values() if metric != self.metric)
        return next((other for other in others if _is_value_of(other, self.matrix, typed)), None)


def word_problem(metric: Metric, rng: Random) -> WordProblem:
    """A problem whose answer is no other metric's value, so that a wrong formula cannot pass."""
    for _ in range(_ATTEMPTS):
        matrix = _plausible_matrix(rng)
        if _stands_apart(metric, matrix):
            break
    tp, fp, fn, tn = matrix
    story = rng.choice(_STORIES).format(
        total=matrix.total,
        positives=tp + fn,
        negatives=tn + fp,
        flagged=tp + fp,
        **matrix._asdict(),
    )
    return WordProblem(metric, matrix, story)


def _plausible_matrix(rng: Random) -> Matrix:
    # Every count is at least 2, which keeps each metric defined and the stories' plurals right.
    total = rng.choice(_TOTALS)
    positives = total * rng.randint(2, 7) // 10
    negatives = total - positives
    fn = rng.randint(2, positives * 9 // 20)
    fp = rng.randint(2, negatives * 9 // 20)
    return Matrix(positives - fn, fp, fn, negatives - fp)


def _stands_apart(metric: Metric, matrix: Matrix) -> bool:
    answer = float(metric.value(matrix) or 0)
    # Scores such as F1 lie between other metrics by design, so only the plain shares are rivals.
    rivals = (m for m in METRICS.values() if m != metric and m.scale is Scale.PROPORTION)
    return all(abs(answer - (rival.value(matrix) or 0)) > _TOLD_APART * answer for rival in rivals)


def _is_value_of(metric: Metric, matrix: Matrix, typed: str) -> bool:
    number = read_number(typed)
    is_share = metric.scale in (Scale.PROPORTION, Scale.SCORE)
    if is_share and number and number.value > 1 and number.precision and not number.percent:
        typed += "%"  # no share is 69, so the percent sign was left off
    return rounds_sensibly(typed, metric.value(matrix))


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
            metric.equation,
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
    topic: str = ""

    @property
    def reading(self) -> str:
        return self.formula.reading

    @property
    def question(self) -> str:
        given = ", ".join(f"{name} = {show_number(value)}" for name, value in self.values.items())
        angles = "Angles are in radians." if self.formula.has_angles else ""
        return _question(self.topic, given, self.formula.subject, angles)

    def mark(self, typed: str) -> Marking:
        working = [scalar_working(self.formula, self.values)]
        return _marking(typed, self.formula.value(self.values), working)


@dataclass(frozen=True)
class DataExercise:
    formula: DataFormula
    data: Data
    topic: str = ""

    @property
    def reading(self) -> str:
        return self.formula.reading

    @property
    def question(self) -> str:
        given = " and ".join(
            f"{label} = ({', '.join(map(show_number, values))})"
            for label, values in self.data.items()
        )
        return _question(self.topic, given, self.formula.subject, self.formula.remark)

    def mark(self, typed: str) -> Marking:
        return _marking(typed, self.formula.value(self.data), self.formula.working(self.data))


Exercise = MatrixExercise | ScalarExercise | DataExercise
Drill = Callable[[Random], Exercise]


def drill_for(card: Card, macros: Macros) -> Drill | None:
    """A source of exercises; None where the card has no formula whose reading is certain."""
    formula = formula_on(card, macros)
    if isinstance(formula, ScalarFormula):
        return lambda rng: ScalarExercise(formula, formula.fresh_values(rng), topic_of(card))
    if formula and (metric := formula.meant):
        return lambda rng: MatrixExercise(word_problem(metric, rng))
    if over_data := data_formula_on(card, macros):
        return lambda rng: DataExercise(over_data, over_data.fresh_data(rng), topic_of(card))
    return None


def _question(topic: str, given: str, subject: str, remark: str) -> str:
    return f"{topic}\nGiven {given}, what is {subject}? {remark}".strip()


def _marking(typed: str, value: Value | None, working: list[str]) -> Marking:
    number, right = read_quantity(typed), rounds_sensibly(typed, value)
    return Marking(right, "" if right else _remark_on(number, value), tuple(working))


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
