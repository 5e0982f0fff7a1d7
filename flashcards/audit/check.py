"""What a note says a metric is, checked against what it is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product, takewhile

from flashcards.audit.claims import GENERAL_F_SCORE, Claim, claims_of
from flashcards.audit.find import Passage, passages
from flashcards.formulas.algebra.expression import (
    PI,
    Apply,
    Expression,
    Name,
    applications,
    names_in,
    numbers_in,
    rewrite,
    substitute,
    walk,
    whole,
)
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.algebra.sampling import Difference, describe
from flashcards.formulas.latex.macros import NO_MACROS
from flashcards.formulas.latex.tokens import FormulaError
from flashcards.formulas.parsing.equations import Side, read_card, subject_and_bodies
from flashcards.formulas.parsing.statements import Statement, latex_statements, plain_statements
from flashcards.formulas.parsing.tokens import text_of
from flashcards.metrics.glossary import TELLING_MATRICES, expand, matrix_glossary
from flashcards.metrics.matrix import CELL_NAMES, CELLS, Matrix
from flashcards.metrics.matrix_formula import MatrixFormula, claimed_by, runs_on_matrix
from flashcards.metrics.names import metric_named, standard_names
from flashcards.metrics.table import METRICS, Metric, f_beta
from flashcards.problems import Problem
from flashcards.text import folded

# The F scores that are checked, each with the weights in its formula.
_F_SCORES = {"f1": (), "f2": (4, 5), "f0.5": (0.25, 1.25)}
_F_BETA_FORMULA = "Fβ = (1 + β²) × TP / ((1 + β²) × TP + FP + β² × FN)"
_BALANCED = Matrix(89, 13, 29, 105)
_OTHER_CLASS = re.compile(
    r"(?:negative|other|second|for\W+\w+)\W+(?:class|label)|class\W+\w\b", re.I
)


def wrong_formulas(path: str, text: str) -> list[Problem]:
    problems = [problem for passage in passages(path, text) for problem in _check(path, passage)]
    return list(dict.fromkeys(problems))


def _check(path: str, passage: Passage) -> Iterator[Problem]:
    source = passage.source
    if not _may_be_definite(source):
        return
    with suppress(FormulaError):
        read = latex_statements(source, NO_MACROS) if passage.is_latex else plain_statements(source)
        for statement in read:
            for message, right in islice(_mistakes(statement, passage, len(read) == 1), 1):
                line = passage.line + _row_of(statement, source)
                yield Problem(path, line, "warning", "wrong-formula", message, f"Write {right}")


def _may_be_definite(source: str) -> bool:
    """Whether its letters spell a cell or a metric, or hold P and R, as `_is_definite` asks.

    Most formulas of a maths note do not, and this costs far less than reading one.
    """
    text = folded(re.sub(r"\\[a-zA-Z]+", " ", source))
    has_p_and_r = {"p", "r"} <= set("".join(re.findall(r"(?<![a-z])[pr]{1,2}(?![a-z])", text)))
    letters = re.sub(r"[\s{}_'’-]", "", text)
    return has_p_and_r or any(name.strip("-") in letters for name in standard_names())


def _mistakes(statement: Statement, passage: Passage, is_alone: bool) -> Iterator[tuple[str, str]]:
    """Each as what is wrong, and the right formula."""
    if set(statement.relations[:1]) - {"="}:
        return
    labels, bodies = _labels_and_bodies(statement)
    bodies = [body for body in bodies if labels or not _is_list(body)]
    for claim, body in product(claims_of(labels, statement, passage, is_alone), bodies):
        metric, formula = claim.metric, MatrixFormula(_with_prevalence_named(body), claim.metric)
        if metric == GENERAL_F_SCORE:
            yield from _f_beta_mistakes(body)
        elif _is_checked(formula.expression, metric) and not _may_be_right(formula, claim, passage):
            really = f"is {formula.equals.phrase}, not" if formula.equals else "is not"
            example = _counter_example(metric, formula)
            message = f"{_written(formula.expression)} {really} {metric.phrase}: with {example}"
            yield message, metric.equation


def _labels_and_bodies(statement: Statement) -> tuple[list[Side], list[Expression]]:
    """The sides that name a formula, and those that give it in just one way, up to any ≈."""
    count = len(list(takewhile("=".__eq__, statement.relations)))
    exact = Statement(statement.sides[: count + 1], relations=statement.relations[:count])
    readings = read_card(exact, glossary=matrix_glossary()).readings
    labels, sides = subject_and_bodies(readings[0])
    first = labels[0].expression if labels else None
    if first and applications(first, "/") and len(names_in(first)) > 1 and not _is_list(first):
        sides = [*labels, *sides]  # TP/(TP+FN) = 9/15 opens with no name
        labels = [side for side in sides if claimed_by(side)]
    certain = [side for side in sides if all(side in each.sides for each in readings)]
    return labels, [side.expression for side in certain if side.expression]


def _is_list(expression: Expression) -> bool:
    """Whether its slashes only stand between names, as in the heading `TP/TN/FP/FN`."""
    signs = {part.operator for part in walk(expression) if isinstance(part, Apply)}
    return signs == {"/"} and all(
        name in CELLS or metric_named(name) for name in names_in(expression)
    )


def _may_be_right(formula: MatrixFormula, claim: Claim, passage: Passage) -> bool:
    """Whether it is its metric, in general or in the case that the text is about."""
    metric, matrix = claim.metric, TELLING_MATRICES[1]
    if formula.equals and formula.equals.key in (metric.key, *claim.rivals):
        return True
    text = " ".join((*reversed(passage.above), passage.before, passage.source, passage.after))
    cases = [(each, metric.value(each)) for each in _special_matrices(text, matrix)]
    if metric.key not in METRICS:  # F2 may be the F1 score of a second class
        cases.append((matrix, METRICS["f1"].value(matrix)))
    if claim.is_implied or _OTHER_CLASS.search(text):  # the classes swapped
        cases.append((matrix, metric.value(Matrix(*reversed(matrix)))))
    if "false alarm" in text.lower():  # which some fields use for the false discovery rate
        cases.append((matrix, METRICS["fdr"].value(matrix)))
    if claim.is_implied:  # its complement
        cases.append((matrix, 1 - (metric.value(matrix) or 0)))
    return any(right is not None and formula.value(each) == right for each, right in cases)


def _special_matrices(text: str, usual: Matrix) -> Iterator[Matrix]:
    """Those that the text may suppose: "if the classes are balanced", "with no true negatives"."""
    if re.search(r"\bbalanced|equal(?:ly)? (?:size|number|common)", text, re.IGNORECASE):
        yield _BALANCED
    for cell, name in CELL_NAMES.items():
        named = f"(?:{cell}|{name})"
        if re.search(rf"\b(?:no|zero) {named}|{named}\W*(?:=|is|are)\W*(?:0|zero)\b", text, re.I):
            yield usual._replace(**{cell.lower(): 0})


def _f_beta_mistakes(body: Expression) -> Iterator[tuple[str, str]]:
    f2 = f_beta("2")
    # Some authors write β for what others call β², and their F2 score has β = 4.
    usual, unsquared = (MatrixFormula(substitute(body, {"β": whole(n)})) for n in (2, 4))
    is_general = "β" in names_in(body) and numbers_in(body) <= {1, 2} and not _is_smoothed(body)
    is_checked = is_general and _is_definite(usual.expression, f2)
    if is_checked and f2 not in (usual.equals, unsquared.equals):
        example = _counter_example(f2, usual)
        yield f"{_written(body)} is not the F-beta score: with β=2, {example}", _F_BETA_FORMULA


def _with_prevalence_named(expression: Expression) -> Expression:
    """Beside sensitivity and specificity alone, p or π is the prevalence."""
    rates = {METRICS[key].label for key in ("recall", "specificity")}
    if set(names_in(expression)) - {"p"} != rates:
        return expression
    prevalence = Name(METRICS["prevalence"].label)
    return rewrite(expression, lambda part: prevalence if part in (PI, Name("p")) else part)


def _is_checked(expression: Expression, claim: Metric) -> bool:
    is_known = claim.key in (*METRICS, *_F_SCORES)
    return is_known and _is_definite(expression, claim) and _is_general(expression, claim)


def _is_definite(expression: Expression, claim: Metric) -> bool:
    """Whether this is a whole formula whose names leave no doubt."""
    names = set(names_in(expression))
    if not runs_on_matrix(expression) or applications(expression, "π", "e"):
        return False
    divides = bool(applications(expression, "/"))
    if letters := {name.upper() for name in names if len(name) == 1}:
        return claim.key in _F_SCORES and letters == {"P", "R"} and divides
    has_rates = any(map(metric_named, names))
    is_whole = divides or (has_rates and bool(applications(expression, "-")))
    return is_whole and (has_rates or not names.isdisjoint(CELLS))


def _is_general(expression: Expression, claim: Metric) -> bool:
    """With no counts filled in, as halfway through a worked example, and no rates in percent."""
    uses_a_hundred = any(
        whole(100) in each.operands[each.operator == "/" :]
        for each in applications(expression, "/", "+", "-")
    )
    constants = {0.5, 1, 2, 100, *_F_SCORES.get(claim.key, ())}
    return numbers_in(expression) <= constants and not (uses_a_hundred or _is_smoothed(expression))


def _is_smoothed(expression: Expression) -> bool:
    """Whether 1 or 2 is added to anything but β."""
    return any(
        {whole(1), whole(2)} & set(each.operands) and names_in(each) != ("β",)
        for each in applications(expression, "+")
    )


def _written(expression: Expression) -> str:
    # Journals keep a dismissed warning as a hash of its message, so this form must never change.
    return to_text(expression, is_terse=True)


def _row_of(statement: Statement, source: str) -> int:
    """How many lines into a display the statement starts."""
    subject = re.sub(r"\W", "", text_of(statement.sides[0]))
    rows = [re.sub(r"\W", "", row.partition("=")[0]) for row in source.split("\n")]
    return next((number for number, row in enumerate(rows) if subject in row), 0)


def _counter_example(metric: Metric, formula: MatrixFormula) -> str:
    matrix = TELLING_MATRICES[0]
    in_cells = expand(formula.expression)
    used = {*names_in(in_cells), *metric.cells}
    point = {cell: count for cell, count in matrix.by_name().items() if cell in used}
    at, found, expected = describe(
        Difference(point, metric.value(matrix) or 0, formula.value(matrix))
    )
    return f"{at} it gives {found}, not {expected}"
