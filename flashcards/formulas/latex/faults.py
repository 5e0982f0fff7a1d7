"""Finding the formulas that cannot be drawn, among more than there is time to parse."""

import re
from typing import NamedTuple

from flashcards.formulas.latex.macros import Macros
from flashcards.formulas.latex.to_mathml import FormulaError, unknown_commands
from flashcards.text import one_line

_COMMAND = re.compile(r"\\begin\{[^{}]*\}|\\end\{[^{}]*\}|\\[a-zA-Z]+")
_COMMAND_OR_WORD = re.compile(rf"({_COMMAND.pattern})|[a-zA-Z0-9]([a-zA-Z0-9]?)[a-zA-Z0-9]*")
_LONGEST_QUOTE = 40


class LatexFault(NamedTuple):
    what: str
    remedy: str


def outline_of(tex: str) -> str:
    r"""The same for `\frac{1}{25}` and `\frac{a}{bc}`, of which only one need be parsed."""
    return _COMMAND_OR_WORD.sub(lambda found: found[1] or ("00" if found[2] else "0"), tex)


def fault_in(tex: str, macros: Macros) -> LatexFault | None:
    try:
        unknown = unknown_commands(tex, macros)
    except FormulaError as error:
        source = one_line(tex)
        quote = source if len(source) <= _LONGEST_QUOTE else f"{source[:_LONGEST_QUOTE]}…"
        return LatexFault(quote, str(error))
    for written in unknown:
        command = "".join(_COMMAND.findall(written)[:1])
        remedy = "Correct its spelling, or define it in macros.tex."
        return LatexFault(f"{command or written} is not a known command", remedy)
    return None
