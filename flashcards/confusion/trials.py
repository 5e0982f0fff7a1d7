"""Runs a written formula on worked examples, and says whether it is the metric it claims to be."""

from typing import NamedTuple

from flashcards.confusion.examples import Example
from flashcards.confusion.glossary import EXAMPLES
from flashcards.confusion.metrics import Kind, Metric
from flashcards.confusion.working import UNDEFINED, figure
from flashcards.confusion.written import MatrixFormula
from flashcards.formulas.numbers import Value, same_value


class Trial(NamedTuple):
    """One formula on one matrix."""

    name: str
    value: Value | None
    working: str  # the formula with the counts put in, and its result
    expected: str  # "published 67%" or "expected 66.7%"; nothing if the formula names no metric
    passed: bool | None


class Verdict(NamedTuple):
    right: bool | None  # None where it is not known what the formula was meant to be
    sentence: str
    correction: str = ""  # the right formula


def meant_metric(formula: MatrixFormula) -> Metric | None:
    return formula.claims or formula.equals


def verdict_on(formula: MatrixFormula) -> Verdict:
    """By meaning, since a wrong formula can fit an example by coincidence."""
    claims, equals = formula.claims, formula.equals
    if equals and claims in (None, equals):
        return Verdict(True, f"This is {equals.phrase}.")
    if claims and all(_same(formula.value(each), claims.value(each)) for each in EXAMPLES):
        return Verdict(True, f"This is {claims.phrase}.")  # an F score with an unusual beta
    if claims is None:
        return Verdict(None, "This is none of the known metrics.")
    instead = f"{equals.phrase}, " if equals else ""
    correction = f"{claims.label} = {claims.formula.plain()}"
    return Verdict(False, f"This is {instead}not {claims.phrase}.", correction)


def trial(formula: MatrixFormula, example: Example) -> Trial:
    metric, matrix = meant_metric(formula), example.matrix
    value = formula.value(matrix)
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


def _same(first: Value | None, second: Value | None) -> bool:
    return first is second if first is None or second is None else same_value(first, second)
