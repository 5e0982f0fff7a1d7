"""What the formula reader needs to know of the confusion matrix.

It writes a formula out in TP, FP, FN and TN, says which metric that is, and tells a formula about
the matrix from one that only shares a name with it.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from flashcards.formulas.algebra.evaluate import evaluate, is_arithmetic
from flashcards.formulas.algebra.expression import (
    Expression,
    Name,
    names_in,
    plus,
    substitute,
)
from flashcards.formulas.numbers import Value, same_value
from flashcards.formulas.parsing.card_names import join_known, term_key
from flashcards.formulas.parsing.glossary import Glossary
from flashcards.formulas.parsing.statements import Statement
from flashcards.formulas.parsing.tokens import levels_of
from flashcards.metrics.matrix import CELLS, Matrix
from flashcards.metrics.names import METRICS_BY_LABEL, SUMS, metrics_named_in, standard_names
from flashcards.metrics.table import METRICS, Metric, f_beta

_LONGEST_QUESTION = 500
_SCORE_SUBJECT = re.compile(r"f([1-3]|0|beta)", re.IGNORECASE)
_COMMON_BETAS = ("0.5", "2", "3")
# No two ratios of these counts coincide, so formulas that agree on all three are the same formula.
# The first is small, since it is the one that messages show.
TELLING_MATRICES = (Matrix(9, 10, 6, 25), Matrix(89, 13, 29, 211), Matrix(37, 101, 53, 17))
_MEANINGS = {name: plus(*map(Name, cells)) for name, cells in SUMS.items()} | {
    label: metric.formula for label, metric in METRICS_BY_LABEL.items()
}


def expand(expression: Expression) -> Expression:
    """The expression in terms of the four cells, as far as its names allow."""
    names = names_in(expression)
    meant = {name: _letter(name, {each.upper() for each in names}) or name for name in names}
    return substitute(
        expression, {name: _MEANINGS[each] for name, each in meant.items() if each in _MEANINGS}
    )


def _letter(name: str, company: set[str]) -> str | None:
    """What a single letter stands for, given the other names in its formula.

    P is precision in `2PR/(P+R)`, but the positives in `TP/P`. N is the negatives in `TN/N`, but
    the total in `(TP+TN)/N`.
    """
    counts = not company.isdisjoint((*CELLS, "N"))
    if name in ("P", "p"):
        return "Actual positives" if counts else METRICS["precision"].label
    if name in ("R", "r"):
        return METRICS["recall"].label
    if name == "N" and ("P" in company or company <= {"TN", "FP", "N"}):
        return "Actual negatives"
    return "Total" if name in ("N", "n") else None


@lru_cache(maxsize=256)
def recognise(expression: Expression) -> tuple[Metric, int] | None:
    """The metric that a formula over the cells is, and a factor: 100 for percent, or 1."""
    if not set(names_in(expression)) <= set(CELLS) or not is_arithmetic(expression):
        return None
    found = [evaluate(expression, matrix.by_name()) for matrix in TELLING_MATRICES]
    for metric, expected in _values_of_metrics():
        for factor in (1, 100):
            pairs = zip(found, expected, strict=True)
            if all(a is not None and b and same_value(a, b * factor) for a, b in pairs):
                return metric, factor
    return None


@cache
def _values_of_metrics() -> list[tuple[Metric, list[Value | None]]]:
    known = (*METRICS.values(), *map(f_beta, _COMMON_BETAS))
    return [(metric, [metric.value(each) for each in TELLING_MATRICES]) for metric in known]


def _identify(expression: Expression) -> str:
    found = recognise(expression)
    return found[0].name if found else ""


def _is_basic(name: str) -> bool:
    """Whether a name is a cell, or a mistyped one such as `PT`, and so no metric."""
    return bool(re.fullmatch("[TFPN]{1,2}", name))


@cache
def matrix_glossary() -> Glossary:
    return Glossary(standard_names(), expand, _is_basic, _identify)


def is_about_matrix(statements: Iterable[Statement], question: str = "") -> bool:
    """Whether formulas use enough of these words to leave no doubt: NPV alone may be finance."""
    words = [
        token.text
        for statement in statements
        for side in statement.sides
        for level in levels_of(side)
        for token in join_known(level, lambda text: standard_names().get(term_key(text)))
        if token.is_wordlike and not token.text.startswith(("f_", "t_"))  # f_n is no FN
    ]
    terms = {name for word in words if (name := standard_names().get(term_key(word)))} - {"Total"}
    others = [word for word in words if term_key(word) not in standard_names()]
    among_letters = terms & set(CELLS) and all(len(word) == 1 for word in others)
    if len(terms) > 1 or among_letters or (terms and not others):
        return True
    return _is_score_from_letters(words, question[:_LONGEST_QUESTION])


def _is_score_from_letters(words: list[str], question: str) -> bool:
    """Whether this is an F score written with P for precision and R for recall."""
    others = [word for word in words if not _SCORE_SUBJECT.match(term_key(word))]
    letters = "".join(others).replace("β", "").upper().replace("F", "")
    # P/R could be anything, but a harmonic mean has each letter twice.
    is_evident = min(letters.count("P"), letters.count("R")) > 1
    is_named = others != words or "f1" in metrics_named_in(question)
    return set(letters) == {"P", "R"} and (is_evident or is_named)
