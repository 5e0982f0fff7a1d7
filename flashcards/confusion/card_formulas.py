"""What a card offers the calculator, and whether the calculator could give the card away."""

import re
from contextlib import suppress

from flashcards.cards import Card
from flashcards.confusion.glossary import metrics_named_in
from flashcards.confusion.written import MatrixFormula, read_matrix_formula
from flashcards.formulas.macros import Macros
from flashcards.formulas.scalar import ScalarFormula, read_scalar_formula
from flashcards.formulas.tex import FormulaError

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
        if scalar := read_scalar_formula(text, macros):
            return scalar
        raise
    return over_counts or read_scalar_formula(text, macros)


def formula_on(card: Card, macros: Macros) -> Formula | None:
    with suppress(FormulaError):
        return read_formula(card.answer, macros, card.question)
    return None


def is_about_the_matrix(card: Card) -> bool:
    """Whether a metric's formula, its working or its lit cells could answer this card."""
    text = f"{card.entry.front}\n{card.entry.back}"
    return bool(_MATRIX_WORDS.search(text) or metrics_named_in(text))
