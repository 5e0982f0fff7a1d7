"""LaTeX, by way of its MathML tree, as tokens."""

import re
import unicodedata
from typing import TYPE_CHECKING

from flashcards.formulas.algebra.kinds import RELATIONS
from flashcards.formulas.algebra.names import ARROW, BAR, BOLD, HAT, TILDE
from flashcards.formulas.latex.macros import Macros
from flashcards.formulas.latex.to_mathml import parse_latex
from flashcards.formulas.numbers import NUMBER_IN_FORMULA, plain_digits
from flashcards.formulas.parsing.notation import BINDER_NAMED, CONNECTIVES, UNITS
from flashcards.formulas.parsing.plain_lexer import plain_tokens, symbol_token
from flashcards.formulas.parsing.tokens import CLOSE, OPEN, UNREAD, Token, at, symbol

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ACCENT_MARKS = {
    **dict.fromkeys("¯―‾", BAR),
    **dict.fromkeys("^ˆ", HAT),
    **dict.fromkeys("~˜", TILDE),
    "˙": "\u0307",
    "¨": "\u0308",
    "→": ARROW,
}
_BRACES = ("⏟", "⏞")
_LABELS = {"′": "′", "∘": "°", "°": "°", "⊖": "°", "*": "∗", "⋆": "∗", "+": "+", "-": "-"}
# The script of x⁽ⁱ⁾ or a⁽ˡ⁻¹⁾ numbers the name, but that of x⁽ⁿ⁻¹⁾ is a power.
_ORDINAL = re.compile(r"\((?:\w|[ijkltL][-+]1)\)")
_CONTAINERS = ("math", "mrow", "mstyle", "mpadded", "mtd")
_ROW_BREAK = Token("break", "")


def latex_tokens(tex: str, macros: Macros) -> list[Token]:
    return _row([parse_latex(tex, macros)])


def _row(elements: "list[Element]") -> list[Token]:
    writer = _Writer()
    for element in elements:
        writer.write(element)
    return writer.tokens


def _grouped(*parts: list[Token]) -> list[Token]:
    return [symbol(OPEN), *(token for part in parts for token in part), symbol(CLOSE)]


def _listed(items: list[list[Token]]) -> list[Token]:
    return [
        symbol("("),
        *[token for item in items for token in (symbol(","), *item)][1:],
        symbol(")"),
    ]


def _flat_text(tokens: list[Token]) -> str:
    return "".join(token.text for token in tokens).replace(OPEN, "(").replace(CLOSE, ")")


class _Writer:
    """Joins neighbouring letters into runs, and digits into numbers, as it goes."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self._spaced = self._is_after_limits = False
        self._font: str | None = None  # of the run of letters that is still open

    @property
    def _last(self) -> Token:
        return at(self.tokens, len(self.tokens) - 1)

    def _add(self, *tokens: Token) -> None:
        if tokens:
            self.tokens += [tokens[0]._replace(spaced=self._spaced), *tokens[1:]]
            self._spaced, self._font, self._is_after_limits = False, None, False

    def _extend(self, text: str) -> None:
        self.tokens[-1] = self._last._replace(text=self._last.text + text)

    def write(self, element: "Element") -> None:
        tag, children = element.tag, list(element)
        if tag in _CONTAINERS or (tag == "menclose" and element.get("notation") == "box"):
            self._container(children)
        elif tag in ("mi", "mo", "mn"):
            self._leaf(element)
        elif tag == "mtext":
            self._text(element.text or "", element.get("mathvariant", ""))
        elif tag == "mspace":
            if re.match("[1-9]", element.get("width", "")) or element.get("linebreak"):
                self._add(_ROW_BREAK)
            self._spaced, self._font = True, None
        elif tag in ("mfrac", "msqrt", "mroot"):
            self._add(*_stacked(element))
        elif tag in ("msub", "msup", "msubsup", "munder", "mover", "munderover"):
            self._scripted(tag, children)
        elif tag == "mtable":
            self._table([[_row([cell]) for cell in row] for row in children])
        else:
            self._add(UNREAD)

    def _container(self, children: "list[Element]") -> None:
        if len(children) == 3 and children[1].get("linethickness") == "0":
            children = children[1:2]  # the brackets are part of a binomial coefficient
        for child in children:
            self.write(child)
        if len(children) > 1 and self._font:
            self._font = None

    def _table(self, rows: list[list[list[Token]]]) -> None:
        """A matrix as a list of rows. Cases and aligned rows as one statement after another."""
        if self._last.is_symbol("(", "[", "|"):
            self._add(*_listed([_listed(row) for row in rows]))
            return
        is_cases = self._last.is_symbol("{")
        del self.tokens[len(self.tokens) - is_cases :]
        for row in rows:
            for column, cell in enumerate(row):
                # A remark stands after the cells of the formula, or after an empty one.
                if column and (is_cases or (column > 1 and not row[column - 1])):
                    self._add(Token("break", "if"))
                elif column > 1 and any(each.is_symbol(*RELATIONS) for each in row[column - 1]):
                    self._add(_ROW_BREAK)  # two equations in one row: a &= b & c &= d
                self._add(*cell)
            self._add(Token("break", "case" if is_cases else ""))

    def _leaf(self, element: "Element") -> None:
        text = unicodedata.normalize("NFKC", element.text or "").strip()
        self._spaced |= "lspace" in element.attrib
        if element.get("class") == "undefined":  # a macro of the deck's own, such as \Var
            self._add(Token("name", text[1:]) if text[1:].isalpha() else symbol(text))
        elif re.fullmatch(r"[0-9.]*[0-9]", text) and text.count(".") < 2:
            self._digits(text)
        elif len(text) == 1 and text.isalpha():
            self._letter(text, element.get("mathvariant", ""))
        elif self._last.text == "arg" and text in ("max", "min"):
            self._extend(text)
        elif re.fullmatch(r"[^\W\d][\w\s-]+", text) and text != "mod":
            self._add(Token("function", re.sub(r"^arg\s", "arg", text)))
        elif text == "=" and self._last.is_symbol(":"):
            self.tokens[-1] = symbol("=")
        elif text == "|" and self._last.is_symbol("|"):
            self.tokens[-1] = symbol("‖")
        elif text not in ("", "#"):  # "# of items" is the items
            self._add(symbol_token(text, spaced=False))
            self._spaced = text in BINDER_NAMED  # Σ(x − m)² is no call of a function

    def _letter(self, letter: str, font: str) -> None:
        text = letter + BOLD * font.startswith("bold")
        if self._font == font and not (font == "normal" and self._last.text == "d"):
            self._extend(" " * self._spaced + text)
            self._spaced = False
            if font and not font.startswith("bold"):
                self.tokens[-1] = self._last._replace(kind="name")
        else:
            self._add(Token("name" if font == "normal" and letter in UNITS else "letters", text))
        self._font = font

    def _digits(self, digits: str) -> None:
        before = at(self.tokens, len(self.tokens) - 2)
        # The 4,294 of 4,294,967 has lost its comma by now.
        joined = re.sub(r"(?<=\d)(?=(?:\d{3})+,\d{3}$)", ",", f"{before.text},{digits}")
        is_listed = at(self.tokens, len(self.tokens) - 3).is_symbol("(", "[", "{", ",")
        is_one_number = before.kind == "number" and re.fullmatch(NUMBER_IN_FORMULA, joined)
        if self._last.is_symbol(",") and is_one_number and not (self._spaced or is_listed):
            self.tokens[-2:] = [before._replace(text=plain_digits(joined))]
        elif self._last.is_symbol(".") and not before.ends_operand and not before.is_symbol(")"):
            self.tokens[-1] = Token("number", f"0.{digits}")
        elif self._font is not None and self._last.text.isascii() and self._last.text not in "ij":
            self._extend(digits)  # F1, but not the i2π of an exponent
        else:
            self._add(Token("number", digits))

    def _text(self, text: str, font: str) -> None:
        words = unicodedata.normalize("NFKC", text).split()
        phrase = " ".join(words)
        follows = self._last.ends_operand or self._last.is_symbol(")", CLOSE)
        follows &= not self._is_after_limits
        is_apart = text[:1].isspace() or (self._spaced and phrase.startswith("("))
        is_unit = self._last.kind == "number" and re.split("[ /]", phrase)[0] in UNITS
        if not words:
            self._spaced, self._font = True, None
        elif len(text) == 1 and text.isalpha() and (font == "bold" or text == "d"):
            self._add(Token("letters", text + BOLD * (font == "bold")))  # as \mathbf or \mathrm
        elif words[0].lower().rstrip(",:") in (*CONNECTIVES, "e.g.") and words[0] != "FOR":
            self._add(Token("break", phrase.lower()))
        elif follows and (is_apart or is_unit):
            self._add(Token("break", f"for {phrase}"))  # a unit or a remark, which is no factor
        elif re.search(r"[=:]|^\([^)]*$|^[^(]*\)$|[+/×*].|\s[-−]\s|^\W+$|^[\d.]+$", phrase):
            self._add(*plain_tokens(phrase))
        else:
            self._add(Token("name", phrase))

    def _scripted(self, tag: str, children: "list[Element]") -> None:
        base, *scripts = children
        mark = "".join(scripts[0].itertext())
        is_braced = mark in _BRACES or "".join(base.itertext())[-1:] in _BRACES
        if tag in ("munder", "mover") and is_braced:
            self._add(*_grouped(_row([base])))
        elif tag == "munder" and mark in ("―", "_"):
            self._accented(_row([base]), ARROW)
        elif tag == "mover" and mark in _ACCENT_MARKS:
            self._accented(_row([base]), _ACCENT_MARKS[mark])
        else:
            self._base(base, has_subscript=tag not in ("msup", "mover"))
            lower = _row(scripts[:1]) if tag not in ("msup", "mover") else []
            upper = _row(scripts[-1:]) if tag not in ("msub", "munder") else []
            if tag not in ("munder", "mover") or self._last.kind != "symbol":  # not a sign's label
                self._attach(lower, upper)

    def _base(self, base: "Element", *, has_subscript: bool) -> None:
        if base.tag == "mn" and not has_subscript:
            self._font = None  # n2^k is n × 2^k
        count = len(self.tokens)
        self.write(base)
        # {a+b}^2 is drawn as a+b², so what was meant is anyone's guess.
        written = self.tokens[count:]
        is_closed = self._last.is_symbol(")", "]", "}", "|", "‖", CLOSE)
        if any(token.is_symbol("+", "-", "/") for token in written) and not is_closed:
            self._add(UNREAD)

    def _attach(self, lower: list[Token], upper: list[Token]) -> None:
        """A name's subscript and labels become part of it. Any other script stays apart."""
        has_limits = self._last.text in (*BINDER_NAMED, "max", "min")
        is_named = (self._last.is_wordlike or self._last.kind == "function") and not has_limits
        if is_named and self._last.text != "e" and _ORDINAL.fullmatch(_flat_text(upper)):
            lower, upper = [*lower, *[symbol(",")] * bool(lower), *upper[1:-1]], []
        if lower and is_named:
            self._extend(f"_{{{_flat_text(lower)}}}")
        elif lower:
            self._add(symbol("_"), *_grouped(lower))
        while is_named and upper and upper[0].text in _LABELS:
            if upper[0].text in "+-" and len(upper) > 1:
                break
            self._extend(_LABELS[upper.pop(0).text])
        if upper:
            self._add(symbol("^"), *_grouped(upper))
        self._font, self._spaced, self._is_after_limits = None, has_limits, has_limits

    def _accented(self, base: list[Token], mark: str) -> None:
        if len(base) == 1 and (base[0].is_wordlike or base[0].kind == "function"):
            stem, underscore, subscript = base[0].text.partition("_")
            self._add(Token("name", stem + mark + underscore + subscript))
        elif mark == BAR:
            self._add(*_grouped([Token("function", "mean")], _grouped(base)))
        else:
            self._add(Token("name", f"({_flat_text(base)}){mark}"))


def _stacked(element: "Element") -> list[Token]:
    if element.tag == "msqrt":
        return _grouped([Token("function", "sqrt")], _grouped(_row(list(element))))
    first, second = (_grouped(_row([child])) for child in element)
    if element.tag == "mroot":
        exponent = _grouped([Token("number", "1"), symbol("/")], second)
        return _grouped(first, [symbol("^")], exponent)
    if element.get("linethickness") == "0":
        return _grouped([Token("function", "binom")], _listed([first, second]))
    return _grouped(first, [symbol("/")], second)
