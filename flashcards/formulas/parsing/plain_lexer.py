"""Maths as it is typed on a keyboard, as tokens."""

import re
import unicodedata

from flashcards.formulas.algebra.names import ACCENTS, LETTER_NAMED, MARKS
from flashcards.formulas.numbers import NUMBER_IN_FORMULA, plain_digits
from flashcards.formulas.parsing.notation import (
    BINDER_NAMED,
    CONNECTIVES,
    FUNCTIONS,
    OPERATOR_WORDS,
    SAME_SIGN,
    SYMBOLS_AS_NAMES,
)
from flashcards.formulas.parsing.tokens import Token

_PLAIN_COMMANDS = "|".join([*LETTER_NAMED, "sin", "cos", "tan", "ln", "exp"])
_SIMPLE_COMMAND = re.compile(rf"\\({_PLAIN_COMMANDS})(?![a-zA-Z])")
_LETTER = r"[^\W\d_ᵀ]"
_BINDER = "|".join(BINDER_NAMED)
_LONG_SIGNS = "|".join(map(re.escape, sorted(SAME_SIGN, key=len, reverse=True)))
_TOKEN = re.compile(
    rf"""
    (?P<space>\s*)
    (?:
        (?P<number>{NUMBER_IN_FORMULA})
      | (?P<binder>(?:{_BINDER}|max|min)(?=_))
      | (?P<letters>(?:{_LETTER}|∇(?=_))(?:[^\W_ᵀ]|[{MARKS}′°∗]|_\{{[^{{}}]*\}}|_(?=[^\W_]))*)
      | (?P<symbol>(?<=\S)!(?==)|<(?=-\S)|{_LONG_SIGNS}|\S)
    )
    """,
    re.VERBOSE,
)
# What is spelled out or drawn, and the signs for it. Each is applied to the result of the last.
_SPELLED_OUT = [
    (re.compile(pattern), signs)
    for pattern, signs in (
        ("[⁰¹²³⁴-⁹⁺⁻ⁿ]+", r"^(\g<0>)"),
        (r"ᵀ|(?<=[\w)])\.T\b", "^⊤ "),
        ("[₀-₉ₐ-ₜᵢ-ᵥⱼ]+", r"_{\g<0>}"),
        (r"(?<=\d)x(?=10(?:\^|\*\*))", "×"),
        ("[¼-¾⅐-⅞]", r"(\g<0>)"),
        (r"_\(([^()]*)\)", r"_{\1}"),
        (rf"\b({'|'.join(LETTER_NAMED)})['’]", r"\1′"),
        (r"(?<=[a-z]{3})['’](s?)(?= [a-zA-Z]{2})", r"\1"),  # Ohm's law has no prime
        ("['’]", "′"),
        ("∆", "Δ"),
        (r"(?<!\w)#(?=[ \w(])", " "),  # "# of items" is the items
        (r"(?<=\) )d/d\w+(?= )", r"*(\g<0>)"),  # the d is no factor of what stands before it
        (r"(?<=_\{\w)!=", "≠"),  # no factorial
        (r"(?<=\w)∗(?=\w)", "*"),
        (r"(?<=\w)\^(?:\*|\{\*\})", "∗"),
        (r"(?<=\w)\^([-+])(?=[\]),]|$)", r"\1"),  # [H^+]
        (r"(?<=\w)\^\+(?= )", ""),
        (r"\^T(?=[A-Za-z])", "^T "),
        (r"\b(?:math|np|numpy)\.(?=[a-z])", ""),
        (r"\+-(?=\s|sqrt|√)", "±"),
        (r"-\+(?=\s)", "∓"),
        (r"<([^<>=,|\s]+)>", r"⟨\1⟩"),
        (r"Σ(?=\s*[(\w]|_\{?[a-z]\b)(?!_(?!\{?[a-z]\b))", "∑"),
        (r"Π(?=\s*[(\w])", "∏"),
        (rf"\b({'|'.join(ACCENTS.values())})\((\w+)\)", r"\2_\1"),
        (r"\barg (max|min)", r"arg\1"),
        (r"(?:\b|(?<=\|_))(?:inf|infty|infinity|oo)\b", "∞"),
        ("_-∞", "_{-∞}"),
        (r"\b(?:grad|nabla)(?![a-z])", "∇"),
        (rf"\b({_BINDER}) (?:from |over |as )(\S+(?: ?(?:=|->|in) ?\S+)?)", r"\1_{\2}"),
        (rf"\b((?:{_BINDER})_\{{[^{{}}]*\}}) to (\S+)", r"\1^{\2}"),
        (rf"\b({_BINDER}) (\w ?(?:=|->) ?[\w∞]+)(?: to |\.\.)(\w+|∞)", r"\1_{\2}^{\3}"),
        (rf"\b({_BINDER})_([a-z]{{2}})\b", r"\1_{\2}"),  # the j of sum_ij is no factor
        (r"\blim ?\(?(\w ?-> ?[\w∞]+)\)?", r"lim_{\1}"),
        (rf"\b((?:{_BINDER})(?:[_^]\{{[^{{}}]*\}})*) of\b", r"\1"),
        (r"(?<=\w\b) in (?=[A-Z](?:\b|_)|[\[({∇])", " ∈ "),
        (r" (?:is )?(?:proportional to|propto|prop) ", " ∝ "),
        (r"\bfor ?all\b", "∀"),
        (r" (?:s\.t\.|subject to) ", ", "),
        (r"\b(?:there )?exists\b", "∃"),
        (" (?:divided by|over) ", " / "),
        (" times ", " * "),
        (" plus ", " + "),
        (" minus ", " - "),
        (r" squared\b", "^2"),
        (r" cubed\b", "^3"),
        (" union ", " ∪ "),
        (" intersect(?:ion)? ", " ∩ "),
        (" (?:xor|XOR) ", " ⊕ "),
    )
]


def needs_latex(text: str) -> bool:
    """Whether typed text has more of LaTeX in it than a Greek letter or a sine."""
    return bool(re.search(r"\\[^ A-Z]|\\[A-Z][a-z]", _SIMPLE_COMMAND.sub("", text)))


def plain_tokens(text: str) -> list[Token]:
    text = _SIMPLE_COMMAND.sub(lambda found: LETTER_NAMED.get(found[1], f" {found[1]} "), text)
    for pattern, signs in _SPELLED_OUT:
        text = pattern.sub(signs, text)
    text = re.sub(r"(?:(?<=[(\[{])|(?<=\D,))[-\d.]*\d,\d[-\d.,]*", _as_list, text)
    return [_token(found) for found in _TOKEN.finditer(unicodedata.normalize("NFKC", text))]


def _as_list(found: re.Match[str]) -> str:
    """Straight after a bracket, commas part items: (0,1) is a pair, not a tenth."""
    return found[0].replace(",", ", ")


def _token(found: re.Match[str]) -> Token:
    spaced = bool(found["space"])
    if found["number"]:
        return Token("number", plain_digits(found["number"]), spaced)
    if found["binder"]:
        return Token("function", found["binder"], spaced)
    if found["letters"] and found["letters"] != "mod":
        is_break = found["letters"] in CONNECTIVES and spaced
        return Token("break" if is_break else "letters", found["letters"], spaced)
    return symbol_token(found["symbol"] or "mod", spaced)


def symbol_token(text: str, spaced: bool) -> Token:
    text = SAME_SIGN.get(text, text)
    if text in FUNCTIONS or text in OPERATOR_WORDS:
        return Token("function", text, spaced)
    return Token("name" if text in SYMBOLS_AS_NAMES else "symbol", text, spaced)
