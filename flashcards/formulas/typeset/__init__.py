"""Draws LaTeX in Unicode text. What cannot be drawn shows as its source.

The fences of a cloze (cards.FOCUS_START and FOCUS_END) pass through, paired on each line, and take
no room.
"""

import re

from rich.cells import chop_cells

from flashcards.cards import FOCUS_END, FOCUS_START
from flashcards.formulas.latex import FormulaError, parse_latex
from flashcards.formulas.macros import NO_MACROS, Macros
from flashcards.formulas.typeset.boxes import width_of
from flashcards.formulas.typeset.breaking import fitted
from flashcards.formulas.typeset.nodes import Atom, Kind
from flashcards.formulas.typeset.one_line import one_line
from flashcards.formulas.typeset.reading import read_formula
from flashcards.text import one_line as source_line

_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)")


def typeset(
    tex: str, width: int | None = None, macros: Macros = NO_MACROS, *, punctuation: str = ""
) -> list[str]:
    """The stacked form, no wider than `width`: broken at relations, or else the one-line form.

    `punctuation` belongs to the sentence around the formula, and is set on its baseline.
    """
    try:
        row = read_formula(parse_latex(tex, macros))
    except FormulaError:
        return _wrapped(source_line(tex) + punctuation, width)
    row += (Atom(punctuation, Kind.PUNCTUATION),) if punctuation else ()
    box = fitted(row, width)
    if box is None:
        return _wrapped(one_line(row), width)
    return [line.rstrip() for line in box.lines]


def typeset_inline(tex: str, macros: Macros = NO_MACROS) -> str:
    """The one-line form, with the brackets that keep its meaning."""
    try:
        return one_line(read_formula(parse_latex(tex, macros)))
    except FormulaError:
        return source_line(tex)


def why_not_drawn(tex: str, macros: Macros = NO_MACROS) -> str | None:
    """Why all or part of a formula shows as its source, with the remedy; None if none does."""
    try:
        tree = parse_latex(tex, macros)
        read_formula(tree)
    except FormulaError as error:
        return source_line(str(error))
    sources = (leaf.text or "" for leaf in tree.iter() if "undefined" in leaf.get("class", ""))
    names = dict.fromkeys(found[0] for source in sources if (found := _COMMAND.match(source)))
    if not names:
        return None
    return source_line(f"Not defined: {', '.join(names)}. Define macros in macros.tex.")


def _wrapped(text: str, width: int | None) -> list[str]:
    if width is None:
        return [text]
    lines: list[str] = []
    for word in text.split(" "):
        if lines and width_of(lines[-1]) + 1 + width_of(word) <= width:
            lines[-1] += f" {word}"
        elif word:
            lines += chop_cells(word, max(width, 2))
    return _with_paired_fences(lines) or [""]


def _with_paired_fences(lines: list[str]) -> list[str]:
    paired: list[str] = []
    is_open = False
    for line in lines:
        line = FOCUS_START * is_open + line
        is_open = line.rfind(FOCUS_START) > line.rfind(FOCUS_END)
        paired.append(line + FOCUS_END * is_open)
    return paired
