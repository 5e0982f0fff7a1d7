"""What a note says a metric is, checked against what it is."""

import re
from collections.abc import Iterator

from flashcards.confusion.glossary import (
    CELLS,
    EXAMPLES,
    expand,
    matrix_glossary,
    metric_key,
    metrics_named_in,
    values_of,
)
from flashcards.confusion.metrics import METRICS, Metric
from flashcards.confusion.passages import Passage, passages
from flashcards.confusion.written import MatrixFormula, claimed_by, runs_on_matrix
from flashcards.formulas.macros import NO_MACROS
from flashcards.formulas.meaning.comparison import subject_and_bodies
from flashcards.formulas.meaning.display import to_text
from flashcards.formulas.meaning.equations import read_card
from flashcards.formulas.meaning.expressions import (
    Expression,
    applications,
    names_in,
    numbers_in,
    whole,
)
from flashcards.formulas.meaning.sampling import Difference, describe
from flashcards.formulas.meaning.statements import Statement, latex_statements, plain_statements
from flashcards.formulas.meaning.symbols import words
from flashcards.formulas.meaning.tokens import text_of
from flashcards.formulas.tex import FormulaError
from flashcards.problems import Problem

_LONGEST_LEAD_IN = 200
# The F scores that are checked, each with the weights in its formula.
_F_SCORES = {"f1": (), "f2": (4, 5), "f0.5": (0.25, 1.25)}
# All that a question may say besides the metric's name, if it asks for that metric's formula.
_ASKING = words(
    """what whats is are the a an of for formula equation definition define defined describe give
    state write down how do does you we i to calculate calculated compute computed as by given in
    terms confusion matrix score metric q question front term answer back its it s tp fp fn tn and
    or aka also called known equal equals mathematically binary classification classifier test
    model get find"""
)


def wrong_formulas(path: str, text: str) -> list[Problem]:
    problems = [
        problem
        for passage in passages(text, is_yaml=path.lower().endswith((".yaml", ".yml")))
        for problem in _check(path, passage)
    ]
    return list(dict.fromkeys(problems))


def _check(path: str, passage: Passage) -> Iterator[Problem]:
    source = passage.source.replace("\f", "\n")
    try:
        is_latex = passage.is_latex or "\\" in source
        statements = latex_statements(source, NO_MACROS) if is_latex else plain_statements(source)
        if any(statement.role == "condition" for statement in statements):
            return
        asked = _asked(passage.lead_in) if len(statements) == 1 else None
        for statement in statements:
            for claim, formula in _mistakes(statement, asked, passage.caption)[:1]:
                yield _problem(path, passage.line + _row_of(statement, source), claim, formula)
    except FormulaError:
        return


def _asked(lead_in: str) -> Metric | None:
    """The metric whose formula these words call for: not its complement or its denominator."""
    if len(lead_in) > _LONGEST_LEAD_IN or len(keys := metrics_named_in(lead_in)) != 1:
        return None
    metric = METRICS[keys[0]]
    own = re.findall(r"[^\W_]+", " ".join((metric.label, *metric.aliases)).lower())
    said = re.findall(r"[^\W_]+", re.sub(r"#[\w/]+|^\W*\d+[.)]\s", "", lead_in).lower())
    return metric if set(said) <= _ASKING.union(own) and not re.search(r"/\s*\(", lead_in) else None


def _mistakes(
    statement: Statement, asked: Metric | None, caption: str
) -> list[tuple[Metric, MatrixFormula]]:
    card = read_card(statement, glossary=matrix_glossary())
    if len(card.readings) > 1:
        return []
    labels, bodies = subject_and_bodies(card.readings[0])
    claims = [metric for label in labels if (metric := claimed_by(label))]
    claims = [each for each in claims if each.key in (*METRICS, *_F_SCORES)]
    excused = []
    if asked and not claims and all(len(label.text) == 1 for label in labels):
        # The name above may be the caption of the formula before, if this one has its own below.
        claims, excused = [asked], [METRICS[key] for key in metrics_named_in(caption)]
    if any(claim.key not in METRICS for claim in claims):
        excused = [METRICS["f1"]]  # F2 may be the F1 score of a second class
    formulas = [
        (claim, MatrixFormula(body.expression, claim))
        for claim in claims
        for body in bodies
        if body.expression and _is_definite(body.expression, claim)
    ]
    return [(claim, each) for claim, each in formulas if each.equals not in (claim, *excused)]


def _is_definite(expression: Expression, claim: Metric) -> bool:
    """Whether this is a whole, general formula whose names leave no doubt."""
    names = set(names_in(expression))
    if not (runs_on_matrix(expression) and _is_general(expression, claim)):
        return False
    divides = bool(applications(expression, "/"))
    if letters := {name.upper() for name in names if len(name) == 1}:
        return claim.key in _F_SCORES and letters == {"P", "R"} and divides
    has_rates = any(map(metric_key, names))
    is_whole = divides or (has_rates and bool(applications(expression, "-")))
    return is_whole and (has_rates or not names.isdisjoint(CELLS))


def _is_general(expression: Expression, claim: Metric) -> bool:
    """With no counts filled in, as there are halfway through a worked example."""
    filled_in = any(
        whole(100) in each.operands[each.operator == "/" :]
        or (each.operator == "+" and {whole(1), whole(2)} & set(each.operands))
        for each in applications(expression, "/", "+")
    )
    constants = {0.5, 1, 2, 100, *_F_SCORES.get(claim.key, ())}
    return numbers_in(expression) <= constants and not filled_in


def _row_of(statement: Statement, source: str) -> int:
    """How many lines into a display the statement starts."""
    subject = re.sub(r"\W", "", text_of(statement.sides[0]))
    rows = [re.sub(r"\W", "", row.partition("=")[0]) for row in source.split("\n")]
    return next((number for number, row in enumerate(rows) if subject in row), 0)


def _problem(path: str, line: int, metric: Metric, formula: MatrixFormula) -> Problem:
    matrix = EXAMPLES[0]
    in_cells = expand(formula.expression)
    used = {*names_in(in_cells), *(cell.upper() for cell in metric.cells)}
    point = {cell: count for cell, count in values_of(matrix).items() if cell in used}
    at, found, expected = describe(
        Difference(point, metric.value(matrix) or 0, formula.value(matrix))
    )
    really = f"is {formula.equals.phrase}, not" if formula.equals else "is not"
    message = (
        f"{to_text(formula.expression)} {really} {metric.phrase}: "
        f"with {at} it gives {found}, not {expected}"
    )
    remedy = f"{metric.label} = {metric.formula.plain()}"
    return Problem(path, line, "warning", "wrong-formula", message, f"Write {remedy}")
