"""Friendly numbers for a formula's variables, each a value that such a thing can have."""

import re
from collections.abc import Mapping
from fractions import Fraction
from random import Random

from flashcards.formulas.algebra.evaluate import evaluate
from flashcards.formulas.algebra.expression import (
    Apply,
    Expression,
    Name,
    applications,
    names_in,
    numbers_in,
    walk,
    whole,
)
from flashcards.formulas.algebra.kinds import counting_names, is_probability
from flashcards.formulas.numbers import Value
from flashcards.formulas.parsing.notation import TRIGONOMETRY
from flashcards.metrics.matrix import CELLS
from flashcards.metrics.names import metrics_named_in
from flashcards.metrics.table import METRICS, Scale
from flashcards.practice.drill_probabilities import coherent_probabilities

Options = tuple[Fraction, ...]


def _options(numbers: str) -> Options:
    return tuple(map(Fraction, numbers.split()))


ATTEMPTS = 200
_WHOLES = _options("2 3 4 5 6 8 10 12 20")
_COUNTS = _WHOLES[:-1]
_SAMPLE_SIZES = _options("16 25 36 64 100")
_TENTHS = _options("0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9")
_RATES = _options("0.02 0.04 0.05 0.08 0.1")
_ERROR_RATES = _options("0.01 0.05 0.1 0.15 0.2 0.25")
_LARGEST_RESULT = 10**9

_COUNT = re.compile(
    rf"[nN](_.+|\d)?|k|{'|'.join(CELLS)}|df(_.+)?|(?i:(total )?(number|count) of .*)"
)
_SPREAD = r"[sσS]_.+|(?i:Cov|Var|SD).+"
_PRECISION = r"(?i:p|prec\w*)"
# A name, the company in which it has its usual meaning, and the values that it then takes.
_CONVENTIONS = (
    (r"[rρ](_.+)?|Corr?\(.*", _SPREAD, _TENTHS),  # a correlation
    # A covariance, which is thus less than any product of two spreads.
    (r"[Cc]ov.+|[sσ]_(?!(.)\1)\w\w", _SPREAD, _options("0.5 0.8 1.2 1.5")),
    (r"z(∗|_.+)?|t(∗|_.+)", r"[σsp]\W?(_.+)?|SE", _options("1.645 1.96 2.576")),  # a critical value
    (r"[rR]_[fmMp]|E.[rR](_.)?.", r"[rR]_f", _RATES),  # a return
    (r"[rik](_\w+)?|g", r"D(_\w+)?", _RATES),  # the rates that value a dividend
    ("β", _PRECISION, _options("0.5 2 3")),  # the weight in an F score
)
_SHARE = re.compile(
    r"(?i:probab|proportion|share of|fraction of|efficiency|(tax|interest|growth|retention) ?rate)"
)
_SHARE_AS_SUBJECT = re.compile(r"Pr?[(\[]|p\W?(_.+|\(|$)|[Rr](_\w+)?(\^2|.?squared)|(?i:gini|auc)")
_CORRELATION = re.compile(r"(?i:correlation|corr?\(|kappa)|^[ρκ]")
_NEVER_NEGATIVE = re.compile(r"(?i:\bvar|deviation|error)|^(σ|s|SD|R?M?SE|SS\w*|df|n)\b|.*\^2$")


def fresh_values(
    subject: str, question: str, expression: Expression, chances: Mapping[str, Apply], rng: Random
) -> dict[str, Fraction]:
    """Numbers that give the formula a possible value, and if they can a friendly one. Else none.

    `chances` holds what each name such as `P(A|B)` stands for.
    """
    counts = _counts_in(expression)
    lowest, highest = possible_results(subject, question, expression)
    is_score = bool(re.search(r"\bF(?![A-Za-z]{2})", subject) or metrics_named_in(question))
    options = {
        name: _options_for(name, expression, counts, is_score) for name in names_in(expression)
    }
    # A formula is offered only if the fixed seed finds numbers, so that one is the last resort.
    for source in (rng, Random(0)):
        for attempt in range(ATTEMPTS):
            values = _drawn(options, chances, source, varied=attempt > ATTEMPTS / 4)
            result = evaluate(expression, values)
            if not result or any((1000 * each).denominator > 1 for each in values.values()):
                continue
            negative = _differences_below_zero(expression, values)
            is_possible = lowest < result < highest and not any(
                counts.issuperset(names_in(each)) for each in negative
            )
            if is_possible and (attempt >= ATTEMPTS / 2 or (is_telling(result) and not negative)):
                return values
    return {}


def is_telling(result: Value) -> bool:
    """Whether an answer to two digits shows that it was worked out, as 0.00 and 1.0 do not."""
    return abs(float(result)) >= 0.001 and abs(float(result) - 1) >= 0.01


def possible_results(subject: str, question: str, expression: Expression) -> tuple[int, int]:
    """The limits of what is asked for. Any hint will do, since narrow limits do no harm."""
    words = f"{subject} {question}"
    scales = {METRICS[key].scale for key in metrics_named_in(words)}
    top = 100 if 100 in numbers_in(expression) and not applications(expression, "%") else 1
    is_score = re.match(r"F[_\W]*[1β]", subject) or scales & {Scale.PROPORTION, Scale.SCORE}
    if is_score or _SHARE_AS_SUBJECT.match(subject) or _SHARE.search(subject):
        return 0, top
    has_spreads = any(re.fullmatch(_SPREAD, name) for name in names_in(expression))
    is_pearsons = subject[:1] == "r" and (has_spreads or applications(expression, "sum"))
    if Scale.COEFFICIENT in scales or _CORRELATION.search(subject) or is_pearsons:
        return -top, top
    return 0 if _NEVER_NEGATIVE.search(subject) else -_LARGEST_RESULT, _LARGEST_RESULT


def _drawn(
    options: dict[str, Options], chances: Mapping[str, Apply], rng: Random, *, varied: bool
) -> dict[str, Fraction]:
    values = coherent_probabilities(chances, rng) if chances else {}
    for name, usual in options.items():
        own = _TENTHS if usual is _WHOLES and varied and rng.random() < 0.4 else usual
        unused = [each for each in own if each not in values.values()]
        values.setdefault(name, rng.choice(unused or own))
    if {"p", "q"} <= values.keys() and options["p"] is _TENTHS:
        values["q"] = 1 - values["p"]
    if cells := [values[cell] for cell in CELLS if cell in values]:
        values["N"] = values["n"] = sum(cells, Fraction(2 * (len(CELLS) - len(cells))))
    return {name: values[name] for name in options}


def _counts_in(expression: Expression) -> set[str]:
    """Those named as counts, under a factorial, or taken from a count, as k is in n − k − 1."""
    counts = {*counting_names(expression), *filter(_COUNT.fullmatch, names_in(expression))}
    for difference in applications(expression, "-", "+"):
        is_plain = all(p.operator in "+-" for p in walk(difference) if isinstance(p, Apply))
        if is_plain and not counts.isdisjoint(names_in(difference)):
            counts.update(names_in(difference))
    return counts


def _options_for(name: str, expression: Expression, counts: set[str], is_score: bool) -> Options:
    names = names_in(expression)
    if name in counts:
        is_under_root = name in names_in(*applications(expression, "sqrt"))
        is_size = name[0] in "nN" and is_under_root and name not in counting_names(expression)
        return _SAMPLE_SIZES if is_size else _COUNTS
    for pattern, company, options in _CONVENTIONS:
        if re.fullmatch(pattern, name) and any(re.fullmatch(company, each) for each in names):
            return options
    if name in _rates(expression) and not counting_names(expression):  # beside k!, λ is a count
        return _RATES
    if _is_share(name, expression) or (is_score and name in ("P", "R", "p", "r")):
        return _ERROR_RATES if name in ("α", "β") else _TENTHS
    return _TENTHS if name in names_in(*applications(expression, *TRIGONOMETRY)) else _WHOLES


def _is_share(name: str, expression: Expression) -> bool:
    """A probability, a rate such as recall, or anything that is taken from 1, even squared."""
    taken = [
        each.operands[1] for each in applications(expression, "-") if each.operands[0] == whole(1)
    ]
    taken += [
        each.operands[0] for each in taken if isinstance(each, Apply) and each.operator == "^"
    ]
    scales = {METRICS[key].scale for key in metrics_named_in(name.replace("_", " "))}
    return (
        Name(name) in taken
        or is_probability(name)
        or bool(_SHARE.search(name) or scales & {Scale.PROPORTION, Scale.SCORE})
    )


def _rates(expression: Expression) -> set[str]:
    """The likes of r in (1 + r)^n or e^(rt)."""
    powers = applications(expression, "^", "exp")
    grown = [each for each in powers if names_in(each.operands[-1])]
    sums = [each.operands[0] for each in grown if each.operator == "^"]
    added = [
        each.operands[1]
        for each in sums
        if isinstance(each, Apply) and each.operator == "+" and each.operands[0] == whole(1)
    ]
    grown += [each for each in applications(expression, "+") if each.operands[0] == whole(1)]
    usual = {name for name in names_in(*grown) if re.fullmatch(r"[rigλ](_\w+)?", name)}
    return usual | {each.text for each in added if isinstance(each, Name)}


def _differences_below_zero(expression: Expression, values: dict[str, Fraction]) -> list[Apply]:
    differences = applications(expression, "-")
    return [each for each in differences if (evaluate(each, values) or 0) <= 0]
