"""A card's scalar formula as something to calculate with, where its reading is certain."""

import random
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from flashcards.cards import Card
from flashcards.formulas.algebra.evaluate import evaluate, is_arithmetic
from flashcards.formulas.algebra.expression import (
    SIGN,
    Apply,
    Expression,
    Name,
    Number,
    applications,
    head_of,
    names_in,
    rewrite,
    substitute,
    walk,
)
from flashcards.formulas.algebra.kinds import has_matrices, statistic_of
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.compare.conventions import may_be_imaginary
from flashcards.formulas.latex.macros import NO_MACROS, Macros
from flashcards.formulas.latex.tokens import FormulaError
from flashcards.formulas.numbers import Value
from flashcards.formulas.parsing.equations import (
    CardFormula,
    Side,
    hints_in,
    read_card,
    subject_and_bodies,
)
from flashcards.formulas.parsing.find_formulas import read_answer
from flashcards.formulas.parsing.notation import TRIGONOMETRY, UNITS
from flashcards.formulas.parsing.statements import Statement
from flashcards.markup.plain_text import plain_text
from flashcards.metrics.matrix_formula import MatrixFormula, read_matrix_formula
from flashcards.metrics.names import metric_named, metrics_named_in
from flashcards.practice.data_formula import DataFormula, read_data_formula
from flashcards.practice.drill_numbers import fresh_values

MOST_VARIABLES = 8
_LONGEST_SUBJECT = 40
_LONGEST_TOPIC = 120


@dataclass(frozen=True)
class ScalarFormula:
    subject: str
    expression: Expression
    question: str = ""  # of its card
    chances: tuple[Apply, ...] = ()  # the likes of P(A|B), which the expression has as names

    @property
    def variables(self) -> tuple[str, ...]:
        return names_in(self.expression)

    @property
    def reading(self) -> str:
        angles = ", in radians" if self.has_angles else ""
        return f"{self.subject} = {to_text(self.expression)}{angles}"

    @property
    def has_angles(self) -> bool:
        return bool(applications(self.expression, *TRIGONOMETRY, "arcsin", "arccos", "arctan"))

    def value(self, values: Mapping[str, Fraction]) -> Value | None:
        """None where the formula is undefined, or a value is missing."""
        return evaluate(self.expression, values) if values.keys() >= {*self.variables} else None

    def working(self, values: Mapping[str, Fraction]) -> str:
        return to_text(self.expression, values)

    def fresh_values(self, rng: random.Random) -> dict[str, Fraction]:
        chances = {to_text(_as_quantity(each)): each for each in self.chances}
        return fresh_values(self.subject, self.question, self.expression, chances, rng)


def read_scalar_formula(
    answer: str, macros: Macros = NO_MACROS, question: str = ""
) -> ScalarFormula | None:
    label, bodies = _stated_formula(answer, question, macros)
    if not label or not label.expression or not bodies:
        return None
    calls = applications(bodies[0], "call")
    chances = tuple(each for each in calls if to_text(head_of(each)) in ("P", "Pr", "p"))
    formula = ScalarFormula(label.text, rewrite(bodies[0], _as_quantity), question, chances)
    return formula if _can_be_calculated(formula, label.expression) else None


def data_formula_on(card: Card, macros: Macros) -> DataFormula | None:
    """One with no left side needs a question in words, which says what it works out."""
    label, bodies = _stated_formula(card.answer, card.question, macros)
    if label and not (label.expression and _is_quantity(label.expression, label.text)):
        return None
    if not (label or topic_of(card)):
        return None
    subject = label.text if label else "the result"
    formulas = (read_data_formula(subject, card.question, body) for body in bodies)
    return next(filter(None, formulas), None)


def topic_of(card: Card) -> str:
    """The card's question, if that is a line of words, which cannot give its formula away."""
    text = plain_text(card.question)
    return text if len(text) <= _LONGEST_TOPIC and not re.search(r"[=$\\\n\[]", text) else ""


def _stated_formula(
    answer: str, question: str, macros: Macros
) -> tuple[Side | None, list[Expression]]:
    """The left side of an answer's one formula, if it has one, and the sides that give it."""
    try:
        found = read_answer(answer, macros)
        stated = [each for each in found.statements if each.role in ("main", "alternative", "case")]
        is_of_matrices = hints_in(f"{question} {answer}").has_matrices
        if len(stated) != 1 or {*stated[0].relations} - {"="} or is_of_matrices:
            return None, []
        conditions = [each for each in found.statements if each.role == "condition"]
        if any({*each.relations} & {"<", "≤"} for each in conditions):
            return None, []  # it holds only in a range, which fresh numbers could fall outside
        card = _certain_reading(stated[0])
        definitions = {
            k: v for each in found.definitions for k, v in read_card(each).definition.items()
        }
    except FormulaError:
        return None, []
    if not card or len(card.readings) > 1 or card.vocabulary.marked:
        return None, []
    labels, sides = subject_and_bodies(card.readings[0])
    bodies = [substitute(side.expression, definitions) for side in sides if side.expression]
    return next(iter(labels), None), [body for body in bodies if not has_matrices(body)]


def _certain_reading(statement: Statement) -> CardFormula | None:
    """None where a run of capitals may be a product, as GM may."""
    card = read_card(statement)
    body = subject_and_bodies(card.readings[0])[1][0].expression
    runs = card.vocabulary.doubtful.intersection(names_in(body) if body else ())
    if isinstance(body, Name):  # V = IR is no formula unless IR is a product
        return read_card(statement, products=frozenset(runs))
    short = [word for word in statement.words if len(word) == 3 and word.islower()]
    if any(metric_named(word) and word not in card.vocabulary.names for word in short):
        return None  # "rec" was read as r × e × c
    capitals = [name for name in card.vocabulary.names if name[1:] and name.isupper()]
    # Beside FV, PV is a name as well.
    are_names = all(any({*run} & {*other} for other in capitals if other != run) for run in runs)
    return card if are_names else None


def _as_quantity(part: Expression) -> Expression:
    """P(A), E[X] and Var(X) are numbers that one could be given. f(x) is not."""
    return Name(to_text(part).replace(" ", "")) if statistic_of(part) else part


def _can_be_calculated(formula: ScalarFormula, subject: Expression) -> bool:
    expression, variables = formula.expression, formula.variables
    is_measure = isinstance(
        [*walk(expression)][len(applications(expression, "*", "/"))], Number
    ) and UNITS.issuperset(variables)
    return (
        _is_quantity(subject, formula.subject)
        and isinstance(expression, Apply)
        and is_arithmetic(expression)
        and 0 < len(variables) <= MOST_VARIABLES
        and not any(name.count("(") != name.count(")") for name in variables)
        and not (is_measure or {"…", "Σ"} & {*variables})
        and not (isinstance(subject, Name) and subject.text in variables)
        and SIGN not in walk(expression)
        and not may_be_imaginary(expression)
        and not any(map(_may_be_no_product, applications(expression, "*")))
        and bool(formula.fresh_values(random.Random(0)))
    )


def _is_quantity(subject: Expression, written: str) -> bool:
    """The likes of `z`, `1/f`, `v^2`, `f(x)` and `P(A|B)`, but not of `sin 2x` or `E^ij`."""
    if isinstance(subject, Apply) and subject.operator == "call" and not statistic_of(subject):
        # y[n] is an item of a sequence, and dx(t) a differential.
        is_function = not re.match(r"d[a-zA-Z]\(|.*\[", written)
        return is_function and all(isinstance(each, Name) for each in subject.operands)
    subject = rewrite(subject, _as_quantity)
    operators = {part.operator for part in walk(subject) if isinstance(part, Apply)}
    return (
        bool(names_in(subject))
        and len(written) <= _LONGEST_SUBJECT
        and operators <= {"*", "/", "^"}
        and not any(names_in(power.operands[1]) for power in applications(subject, "^"))
    )


def _may_be_no_product(product: Apply) -> bool:
    """A word before a name may be an operator (`Dom f`), as may y in `y[−n]`; i may be √−1."""
    first, second = product.operands
    if isinstance(first, Apply) and first.operator == "*":
        first = first.operands[1]
    is_word = isinstance(first, Name) and re.fullmatch("[A-Za-z][a-z]{2,}", first.text)
    is_argument = isinstance(second, Apply) and second.operator == "neg"
    return product.implied and bool(is_word or is_argument or Name("i") in product.operands)


Formula = MatrixFormula | ScalarFormula

_MATRIX_WORDS = re.compile(
    r"confusion matrix|(?:true|false)\W+(?:pos|neg)|\b[TF][PN]\b|\bF\W?_?\W*(?:beta|β)",
    re.IGNORECASE,
)


def read_formula(text: str, macros: Macros, question: str = "") -> Formula | None:
    """A formula over the four counts or, failing that, any other that can be evaluated.

    Raises FormulaError for one that is about the counts and cannot be worked out.
    """
    try:
        over_counts = read_matrix_formula(text, question=question, macros=macros)
    except FormulaError:
        # Bayes' rule over sensitivity and a prior uses the matrix's words, but has variables too.
        if scalar := read_scalar_formula(text, macros, question):
            return scalar
        raise
    return over_counts or read_scalar_formula(text, macros, question)


def formula_on(card: Card, macros: Macros) -> Formula | None:
    with suppress(FormulaError):
        return read_formula(card.answer, macros, card.question)
    return None


def is_about_the_matrix(card: Card) -> bool:
    """Whether a metric's formula, its working or its lit cells could answer this card."""
    text = f"{card.shown.front}\n{card.shown.back}"
    return bool(_MATRIX_WORDS.search(text) or metrics_named_in(text))
