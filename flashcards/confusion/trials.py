"""Runs a written formula on worked examples, and says whether it is the metric it claims to be."""

from typing import NamedTuple

from flashcards.confusion.examples import Example
from flashcards.confusion.glossary import EXAMPLES, expand, values_of
from flashcards.confusion.metrics import METRICS, Kind, Metric, f_beta
from flashcards.confusion.terms import Number
from flashcards.confusion.working import UNDEFINED, figure
from flashcards.confusion.written import MatrixFormula
from flashcards.formulas.meaning.evaluation import evaluate
from flashcards.formulas.numbers import same_value

_COMMON_BETAS = ("0.5", "2", "3")


class Trial(NamedTuple):
    """One formula on one matrix."""

    name: str
    value: Number | None
    working: str  # the formula with the counts put in, and its result
    expected: str  # "published 67%" or "expected 66.7%"; nothing if the formula names no metric
    passed: bool | None


class Verdict(NamedTuple):
    right: bool | None  # None where it is not known what the formula was meant to be
    sentence: str
    correction: str = ""  # the right formula


def meant_metric(formula: MatrixFormula) -> Metric | None:
    return METRICS.get(formula.claims or "") or _equal_metric(formula)


def _equal_metric(formula: MatrixFormula) -> Metric | None:
    if formula.equals:
        return METRICS[formula.equals]
    for score in map(f_beta, _COMMON_BETAS):
        if all(_same(formula.value(matrix), score.value(matrix)) for matrix in EXAMPLES):
            return score
    return None


def verdict_on(formula: MatrixFormula) -> Verdict:
    """By meaning, since a wrong formula can fit an example by coincidence."""
    claims, equals = METRICS.get(formula.claims or ""), _equal_metric(formula)
    if equals and claims in (None, equals):
        # A left side such as F2 is not read as a claim, so it may name another beta.
        return Verdict(True if formula.equals else None, f"This is {equals.phrase}.")
    if claims is None:
        return Verdict(None, "This is none of the known metrics.")
    instead = f"{equals.phrase}, " if equals else ""
    correction = f"{claims.label} = {claims.formula.plain()}"
    return Verdict(False, f"This is {instead}not {claims.phrase}.", correction)


def trial(formula: MatrixFormula, example: Example) -> Trial:
    metric, matrix = meant_metric(formula), example.matrix
    # Only for a metric does a factor of 100 mean a percentage.
    value = (
        formula.value(matrix) if metric else evaluate(expand(formula.expression), values_of(matrix))
    )
    if value is None:
        outcome = f"is {UNDEFINED}" if formula.equals else f"is {UNDEFINED} or too large"
    else:
        outcome = f"= {figure(value, metric.kind if metric else Kind.AMOUNT)}"
    working = f"{formula.working(matrix)} {outcome}"
    if metric is None:
        return Trial(example.name, value, working, "", None)
    if published := example.published_value(metric):
        expected, passed = f"published {published.printed}", published.matches(value)
    else:
        true_value = metric.value(matrix)
        expected, passed = f"expected {figure(true_value, metric.kind)}", _same(value, true_value)
    return Trial(example.name, value, working, expected, passed)


def _same(first: Number | None, second: Number | None) -> bool:
    return first is second if first is None or second is None else same_value(first, second)
