"""LaTeX in, a MathML tree out. The typesetter and the grader both start here."""

import re
from typing import TYPE_CHECKING

from flashcards.formulas.latex.macros import NO_MACROS, Macros, expand_macros
from flashcards.formulas.latex.tokens import MOST_CHARACTERS, FormulaError, tokenize

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

__all__ = ["FormulaError", "parse_latex", "unknown_commands"]

# In notes a bare % is mostly a percentage. It starts a comment only where more lines follow.
_COMMENT = re.compile(r"(\\.|\d ?%)|%.*\n")


def parse_latex(tex: str, macros: Macros = NO_MACROS) -> "Element":
    """The formula as a `<math>` element that holds one `<mrow>`.

    Each script, fraction and root has exactly its own arguments as children. Fonts are in
    `mathvariant`, and an undefined command is an `<mi class="undefined">` that holds its source.
    """
    # Imported on first use: latex2mathml is slow to load, and many cards have no formula.
    from flashcards.formulas.latex.parser import read_tokens

    return read_tokens(_expanded(tex, macros))


def unknown_commands(tex: str, macros: Macros) -> list[str]:
    """Each as written, with its arguments. Raises as `parse_latex` does, in a third of the time."""
    from flashcards.formulas.latex.parser import unknown_in_tokens

    return unknown_in_tokens(_expanded(tex, macros))


def _expanded(tex: str, macros: Macros) -> list[str]:
    from flashcards.formulas.latex.commands import standard_macros

    if len(tex) > MOST_CHARACTERS:
        raise FormulaError(f"The formula is longer than {MOST_CHARACTERS:,} characters. Split it.")
    return expand_macros(tokenize(_COMMENT.sub(r"\1", tex)), {**standard_macros(), **macros})
