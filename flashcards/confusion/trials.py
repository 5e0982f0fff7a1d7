"""Runs a written formula on worked examples, and says whether it is the metric it claims to be."""

from typing import NamedTuple

from flashcards.confusion.examples import Example
from flashcards.confusion.metrics import METRICS, Kind, Metric
from flashcards.confusion.terms import Number
from flashcards.confusion.working import figure
from flashcards.confusion.written import MatrixFormula
from flashcards.formulas.numbers import same_value


class Trial(NamedTuple):
    """One formula on one matrix."""

    name: str
    value: Number | None
    working: str  # the formula with the counts put in, and its result
    expected: str  # "published 67%" or "expected 66.7%"; nothing if the formula names no metric
    passed: bool | None


class Verdict(NamedTuple):
    right: bool | None  # None for a formula that neither names a metric nor equals one
    sentence: str
    correction: str = ""  # the right formula


def meant_metric(formula: MatrixFormula) -> Metric | None:
    return METRICS.get(formula.claims or formula.equals or "")


def verdict_on(formula: MatrixFormula) -> Verdict:
    """By meaning, since a wrong formula can fit an example by coincidence."""
    claims, equals = METRICS.get(formula.claims or ""), METRICS.get(formula.equals or "")
    if equals and claims in (None, equals):
        return Verdict(True, f"This is {equals.phrase}.")
    if claims is None:
        return Verdict(None, "This is none of the known metrics.")
    opening = (
        f"This is {equals.phrase}, not {claims.phrase}"
        if equals
        else f"This is not {claims.phrase}"
    )
    return Verdict(False, f"{opening}.", f"{claims.label} = {claims.formula.plain()}")


def trial(formula: MatrixFormula, example: Example) -> Trial:
    metric, value = meant_metric(formula), formula.value(example.matrix)
    shown = figure(value, metric.kind if metric else Kind.AMOUNT)
    working = f"{formula.working(example.matrix)} {'is' if value is None else '='} {shown}"
    if metric is None:
        return Trial(example.name, value, working, "", None)
    true_value = metric.value(example.matrix)
    if value is None or true_value is None:
        passed = value is true_value
    else:
        passed = same_value(value, true_value)
    if published := example.published_value(metric):
        expected, passed = f"published {published.printed}", published.matches(value)
    else:
        expected = f"expected {figure(true_value, metric.kind)}"
    return Trial(example.name, value, working, expected, passed)
