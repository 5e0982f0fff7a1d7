r"""The symbols that commands stand for, and the words inside `\text` and `\operatorname`."""

import unicodedata

from latex2mathml.commands import FUNCTIONS, LIMIT
from latex2mathml.symbols_parser import convert_symbol

from flashcards.formulas.tex import Tokens, is_command

TEXT_COMMANDS = frozenset(
    r"""\text \textrm \textbf \textit \textsf \texttt \textup \textmd \textnormal \textsc \textsl
    \emph \mbox \hbox""".split()  # noqa: SIM905
)
SPACES = frozenset(
    ("~", "\\ ", "\\\n", "\\\t", r"\,", r"\:", r"\;", r"\>", r"\space", r"\enspace", r"\thinspace",
     r"\medspace", r"\thickspace", r"\nobreakspace")
)  # fmt: skip
_SILENT = {"{", "}", r"\rm", r"\it", r"\bf", r"\mathrm", r"\mathit", r"\mathsf", *TEXT_COMMANDS}
_ACCENTS = {"\\'": "\u0301", "\\`": "\u0300", '\\"': "\u0308", r"\^": "\u0302", r"\~": "\u0303"}


def symbol_for(command: str) -> str:
    """The character that a command stands for. An accent is none: it would join its neighbour."""
    code = convert_symbol(command)
    symbol = chr(int(code, 16)) if code else ""
    return "" if symbol and unicodedata.category(symbol).startswith("M") else symbol


def words_of(source: list[str]) -> str:
    """Text-mode tokens as they read. A command with no plain reading stays as it was written."""
    tokens = Tokens(source)
    pieces: list[str] = []
    while token := tokens.take():
        if token in _ACCENTS:
            letter = "".join(tokens.argument(token)) or " "
            pieces.append(unicodedata.normalize("NFC", letter + _ACCENTS[token]))
        elif token in SPACES or token in (r"\quad", r"\qquad", "\\\\"):
            pieces.append(" ")
        elif token not in _SILENT:
            pieces.append(_reading(token, tokens))
    return "".join(pieces)


def _reading(token: str, rest: Tokens) -> str:
    if not is_command(token) or token in FUNCTIONS or token in LIMIT:
        return token.removeprefix("\\")
    if symbol := symbol_for(token):
        return symbol
    if rest.peek() == "{":
        return f"{token}{{{''.join(rest.argument(token))}}}"
    return token
