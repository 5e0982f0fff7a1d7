"""Reads LaTeX as people write it, and hands latex2mathml only the forms that it reads rightly.

Left to itself the library drops what follows a `%`, reads `2ex` as one number, ends `\\text` at
the first brace, loses table rows and spills brackets into the arguments around them. So every
argument is put in braces here, and words and tables travel past it as stand-in characters.
"""

import html
import re
from itertools import cycle
from xml.etree.ElementTree import Element, SubElement

from latex2mathml import commands
from latex2mathml.converter import MOVABLE_LIMIT_TEXTS, convert_to_element

from flashcards.cards import FOCUS_END, FOCUS_START
from flashcards.formulas.latex.chemistry import chemistry_as_latex, units_as_latex
from flashcards.formulas.latex.commands import (
    ALIGNED,
    ENVIRONMENTS,
    GATHERED,
    SPACES,
    SYMBOLS_WITHOUT_ARGUMENT,
    TEXT_COMMANDS,
    symbol_for,
    words_of,
)
from flashcards.formulas.latex.tokens import (
    DEEPEST_NESTING,
    MOST_COLUMNS,
    MOST_ROWS,
    FormulaError,
    Tokens,
    is_command,
    source_of,
    tokenize,
    too_deep,
)

_FIRST_STAND_IN = 0xF0000  # a private-use plane
_ROW_END = "\\\\"
_CLOSERS = ("", "}", r"\right", r"\end")
_INFIXES = (r"\over", r"\atop", r"\choose")
_FONT_SWITCHES = frozenset(commands.GLOBAL_FONTS) - {r"\tt"}
_SIZES = {*commands.BIG, *commands.BIG_OPEN_CLOSE, r"\middle"}
_KERNS = (r"\kern", r"\mkern", r"\hskip", r"\mskip")
_NAMES = {*commands.FUNCTIONS, *commands.LIMIT, *MOVABLE_LIMIT_TEXTS, r"\quad", r"\qquad"}
_ARGUMENT_COUNTS = {
    **dict.fromkeys({*commands.DIACRITICS, *commands.LOCAL_FONTS, r"\boxed", r"\cancel"}, 1),
    **dict.fromkeys((r"\frac", r"\binom", r"\overset", r"\underset"), 2),
}
_DELIMITERS = {"<": r"\langle", ">": r"\rangle"}
_BRACKETS = frozenset("()[]|./<>⟨⟩⌊⌋⌈⌉‖⟦⟧")
_LENGTH = re.compile(r"\s*[-+]?[\d.]+\s*(?:pt|em|ex|mm|cm|in|mu|px)\s*")
_DIGITS = frozenset("0123456789")

Rows = list[list[str]]


def read_tokens(source: list[str]) -> Element:
    """The MathML for tokens whose macros have been expanded."""
    reader = _Reader(_with_word_spaces(source))
    return reader.convert(reader.group(""))


def unknown_in_tokens(source: list[str]) -> list[str]:
    """The undefined commands, as written. Raises FormulaError where `read_tokens` would."""
    reader = _Proofreader(_with_word_spaces(source))
    reader.group("")
    leaves = reader.stand_ins.values()
    return [leaf.text or "" for leaf in leaves if leaf.get("class") == "undefined"]


def _with_word_spaces(tokens: list[str]) -> list[str]:
    """TeX drops the space in `true positives`. Here it is joined to the letter after it."""
    shape = "".join("a" if token.isalpha() else " " if token == " " else "." for token in tokens)
    gaps = {found.start() for found in re.finditer("(?<=aa) (?=aa)", shape)}
    return [" " * (n - 1 in gaps) + token for n, token in enumerate(tokens) if n not in gaps]


class _Reader:
    def __init__(self, source: list[str]) -> None:
        self.tokens = Tokens(source)
        self.stand_ins: dict[str, Element] = {}
        self.depth = 0
        self.row_count = 0
        self.focused = False

    def convert(self, tex: str) -> Element:
        """What the library makes of tidy LaTeX, with the stand-ins replaced."""
        try:
            tree = convert_to_element(tex.strip() or "{}")
        except Exception as error:  # the library's errors share no narrower base
            raise FormulaError("The formula cannot be read. Check its braces.") from error
        for element in list(tree.iter()):
            if (real := self.stand_ins.get(element.text or "")) is not None:
                element.tag, element.text, element[:] = real.tag, real.text, real
                element.attrib.update(real.attrib)
            elif element.text:
                element.text = html.unescape(element.text)
        return tree

    def group(self, closer: str) -> str:
        """Everything up to the closer. Several lines make a table, with or without `\\begin`."""
        rows, ruled = self._rows(closer)
        environment = ALIGNED if any(len(row) > 1 for row in rows) else GATHERED
        return self._table(rows, ruled, environment.columns)

    def _rows(self, closer: str) -> tuple[Rows, set[int]]:
        """The cells up to the closer, and the numbers of the rows that have a rule above them."""
        rows: Rows = [[]]
        ruled: set[int] = set()
        while True:
            while self._accept(r"\hline"):
                ruled.add(len(rows) - 1)
            rows[-1].append(self._cell())
            token = self.tokens.take()
            if token == closer:
                return [row for row in rows if any(row)] or [[""]], ruled
            if token in _CLOSERS:
                raise FormulaError(
                    f"A closing {closer} is missing." if closer else f"A {token} closes nothing."
                )
            if token == _ROW_END:
                self._skip_row_spacing()
                rows.append([])

    def _skip_row_spacing(self) -> None:
        if self.tokens.peek() == "[":
            taken = [self.tokens.take() for _ in range(12)]
            length, bracket, _ = "".join(taken[1:]).partition("]")
            used = taken.index("]") + 1 if bracket and _LENGTH.fullmatch(length) else 0
            self.tokens.put_back([token for token in taken[used:] if token])

    def _cell(self) -> str:
        pieces: list[str] = []
        while self._next() not in (*_CLOSERS, "&", _ROW_END):
            if self._next() in _INFIXES:
                if any(piece in _INFIXES for piece in pieces):
                    raise FormulaError(r"Two \over in one group are ambiguous. Add braces.")
                pieces = [f"{{ {' '.join(pieces)} }}", self.tokens.take()]
            elif self._next() in _FONT_SWITCHES:
                pieces.append(self.tokens.take())
            else:
                base = "{}" if self._next() in ("^", "_", "'") else self._atom(whole_number=True)
                pieces.append(base + self._scripts())
        if pieces[1:] and pieces[1] in _INFIXES:
            return f"{pieces[0]} {pieces[1]} {{ {' '.join(pieces[2:])} }}"
        return " ".join(pieces)

    def _next(self) -> str:
        """The next token that is drawn."""
        while (token := self.tokens.peek()) in (" ", FOCUS_START, FOCUS_END):
            if self.tokens.take() != " ":
                self.focused = token == FOCUS_START
        return token

    def _accept(self, token: str) -> bool:
        return self._next() == token and self.tokens.accept(token)

    def _scripts(self) -> str:
        """Scripts and primes. A second script on one side hangs on an empty base."""
        pieces: list[str] = []
        sides: set[str] = set()
        while (side := self._next()) in ("^", "_", "'"):
            if side == "'":
                side, script = "^", self._primes()
            else:
                script = self._argument(self.tokens.take())
            if side in sides:
                pieces.append("{}")
                sides.clear()
            sides.add(side)
            pieces.append(f"{side} {script}")
        return " ".join(["", *pieces]) if pieces else ""

    def _primes(self) -> str:
        marks: list[str] = []
        while self._accept("'"):
            marks.append(r"\prime")
        if self._accept("^"):
            marks.append(self._argument("^"))
        return marks[0] if len(marks) == 1 else f"{{ {' '.join(marks)} }}"

    def _argument(self, command: str) -> str:
        if self._next() in (*_CLOSERS, *_INFIXES, "&", _ROW_END, "^", "_"):
            raise FormulaError(f"{command} is missing an argument. Give it one in braces.")
        atom = self._atom(whole_number=False)
        is_alone = atom.startswith("{") or (command in "^_" and " " not in atom)
        return atom if is_alone else f"{{ {atom} }}"

    def _atom(self, *, whole_number: bool) -> str:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise too_deep()
        token = self.tokens.take()
        if token == "{":
            atom = f"{{ {self.group('}')} }}"
        elif token in _DIGITS and whole_number:
            atom = self._symbol(self._number(token))
        else:
            atom = self._command(token) if is_command(token) else self._symbol(token)
        self.depth -= 1
        return atom

    def _number(self, digits: str) -> str:
        while self.tokens.peek() in _DIGITS or (self.tokens.peek() == "." and "." not in digits):
            digits += self.tokens.take()
        if digits.endswith("."):
            self.tokens.put_back(["."])
        return digits.removesuffix(".")

    def _symbol(self, token: str) -> str:
        if token.startswith(FOCUS_START):
            return self._leaf("mtext", token[1:-1], {"class": "focus"})
        if token in SYMBOLS_WITHOUT_ARGUMENT:
            is_macro = self.tokens.peek() == "{"
            return (
                self._unknown(token) if is_macro else self._symbol(SYMBOLS_WITHOUT_ARGUMENT[token])
            )
        if token.startswith(" "):
            return self._leaf("mi", token[1:], {"lspace": "0.3em"})
        if token in SPACES or token == "\\":
            return r"\;"
        if token in ("%", r"\%", "#", r"\#", "$", r"\$", r"\&", r"\_", "'"):
            return self._leaf("mi", token[-1])
        if not token.isascii() or not token.isprintable():
            return self._leaf("mi" if token.isalnum() else "mo", token)
        if token.startswith("\\") and not (token in _NAMES or symbol_for(token)):
            return self._unknown(token)
        if token.startswith(r"\math"):  # the library takes \mathdollar for a font
            return self._leaf("mi", symbol_for(token))
        if self.focused:
            return self._stand_in(self.convert(token)[0][0])
        return token

    def _command(self, command: str) -> str:
        if command in _FONT_SWITCHES:  # as an argument, in x_\rm{eff}
            return f"{{ {command} {self._argument(command)} }}"
        if command in _ARGUMENT_COUNTS:
            arguments = [self._argument(command) for _ in range(_ARGUMENT_COUNTS[command])]
            call = " ".join([command, *arguments])
            return f"{{ {call} }}" if command == r"\binom" else call
        if command == r"\sqrt" or command in commands.EXTENSIBLE_ARROWS:
            option = self.tokens.optional_argument()
            index = f"[ {self._braced(option)} ]" if option else ""
            return f"{command} {index} {self._argument(command)}"
        if command in TEXT_COMMANDS:
            return self._text(command)
        if command in (r"\ce", r"\pu"):
            as_latex = chemistry_as_latex if command == r"\ce" else units_as_latex
            return self._braced(tokenize(as_latex(source_of(self._raw_argument(command)))))
        if command in _SIZES:
            return self._sized(command)
        if command in _KERNS:
            return self._kern(command)
        readers = {
            r"\left": self._fenced,
            r"\begin": self._environment,
            r"\operatorname": self._operator_name,
            r"\mathop": self._operator_name,
            r"\not": self._negation,
        }
        return readers[command]() if command in readers else self._symbol(command)

    def _braced(self, tokens: list[str]) -> str:
        self.tokens.put_back(["{", *tokens, "}"])
        return self._atom(whole_number=False)

    def _raw_argument(self, command: str) -> list[str]:
        self._next()
        return self.tokens.argument(command)

    def _unknown(self, command: str) -> str:
        """An undefined command is kept as it was written, with what look like its arguments."""
        while self.tokens.peek() == "{":
            command += f"{{{source_of(self.tokens.argument(command))}}}"
        return self._leaf("mi", command, {"class": "undefined"})

    def _text(self, command: str) -> str:
        """Words, among which `$…$` is maths again."""
        stretches: list[list[str]] = [[]]
        for token in self._raw_argument(command):
            if token in ("$", r"\(", r"\)"):
                stretches.append([])
            else:
                stretches[-1].append(token)
        if len(stretches) % 2 == 0:
            stretches[-2:] = [[*stretches[-2], "$", *stretches[-1]]]
        font = {"mathvariant": "bold"} if command == r"\textbf" else {}
        pieces = [
            self._braced(stretch) if index % 2 else self._leaf("mtext", words_of(stretch), font)
            for index, stretch in enumerate(stretches)
        ]
        return pieces[0] if len(pieces) == 1 else f"{{ {' '.join(pieces)} }}"

    def _operator_name(self) -> str:
        limits = {"movablelimits": "true"} if self._accept("*") else {}
        tokens = self._raw_argument(r"\operatorname")
        name = words_of(tokens).strip()
        if any(mark in name for mark in "\\^_"):
            return self._braced(tokens)
        return self._leaf("mo", name, limits)

    def _negation(self) -> str:
        struck = self.convert(self._argument(r"\not"))
        return self._leaf("mo", "".join(struck.itertext()) + "\u0338")

    def _kern(self, command: str) -> str:
        length = ""
        while not _LENGTH.fullmatch(length.strip("{}")) or length.count("{") > length.count("}"):
            if len(length) > 16 or not self.tokens:
                raise FormulaError(f"{command} needs a length, such as 2pt.")
            length += self.tokens.take()
        return "{}" if "-" in length else r"\;"

    def _delimiter(self, command: str) -> str:
        token = "".join(self._raw_argument(command)).strip()
        is_command_for_one = token.startswith("\\") and not token.startswith(r"\math")
        if not (symbol_for(token) if is_command_for_one else token in _BRACKETS):
            raise FormulaError(f"{command} needs a bracket after it.")
        return _DELIMITERS.get(token, token)

    def _sized(self, command: str) -> str:
        delimiter = self._delimiter(command)
        return "{}" if delimiter == "." else self._symbol(delimiter)

    def _fenced(self) -> str:
        left = self._delimiter(r"\left")
        inside = self.group(r"\right")
        return _fence(left, inside, self._delimiter(r"\right"))

    def _environment(self) -> str:
        name = "".join(self._raw_argument(r"\begin")).strip()
        environment = ENVIRONMENTS.get(name.removesuffix("*"))
        if environment is None:
            raise FormulaError(f"The environment {name} cannot be drawn.")
        columns = environment.columns
        if name.endswith("matrix*"):
            self.tokens.optional_argument()
        if environment.takes_argument:
            self.tokens.optional_argument()
            layout = re.sub(r"\{[^{}]*\}", "", "".join(self._raw_argument(name)))
            columns = re.sub("[^lcr|]", "", layout.replace("p", "l")).strip("|") or columns
        rows, ruled = self._rows(r"\end")
        if "".join(self._raw_argument(r"\end")).strip() != name:
            raise FormulaError(rf"\begin{{{name}}} needs a matching \end{{{name}}}.")
        table = self._table(rows, ruled, columns, aligned=environment.columns == ALIGNED.columns)
        if environment.left:
            return _fence(environment.left, table, environment.right)
        return f"{{ {table} }}"

    def _table(self, rows: Rows, ruled: set[int], columns: str, *, aligned: bool = True) -> str:
        width = max(map(len, rows))
        if len(rows) == width == 1:
            return rows[0][0]
        self.row_count += len(rows)
        if self.row_count > MOST_ROWS or width > MOST_COLUMNS:
            raise FormulaError(
                f"The formula has more than {MOST_ROWS} rows or {MOST_COLUMNS} columns. Split it."
            )
        specs = [spec for spec, _ in zip(cycle(re.findall(r"\w\|*", columns)), range(width))]
        table = Element(
            "mtable",
            columnalign=" ".join({"l": "left", "r": "right"}.get(s[0], "center") for s in specs),
            columnlines=" ".join("solid" if "|" in spec else "none" for spec in specs[:-1]),
            rowlines=" ".join("solid" if n in ruled else "none" for n in range(1, len(rows))),
            displaystyle="true" if aligned else "false",
        )
        for row in rows:
            table_row = SubElement(table, "mtr")
            for cell in row:
                SubElement(table_row, "mtd").extend(self.convert(cell)[0])
        return self._stand_in(table)

    def _leaf(self, tag: str, text: str, attributes: dict[str, str] | None = None) -> str:
        leaf = Element(tag, attributes or {})
        # A cloze may begin or end among words; each leaf keeps only its own share of the fence.
        start, end = text.rfind(FOCUS_START), text.rfind(FOCUS_END)
        if start != end:
            text = FOCUS_START * self.focused + text + FOCUS_END * (start > end)
            self.focused = start > end
        leaf.text = text
        return self._stand_in(leaf, may_focus=start == end)

    def _stand_in(self, element: Element, *, may_focus: bool = True) -> str:
        if self.focused and may_focus and element.text:
            element.set("class", f"{element.get('class', '')} focus".strip())
        character = chr(_FIRST_STAND_IN + len(self.stand_ins))
        self.stand_ins[character] = element
        return character


class _Proofreader(_Reader):
    """Does without the library, which takes most of the time and finds no fault in tidy LaTeX."""

    def convert(self, tex: str) -> Element:
        tree = Element("math")
        SubElement(SubElement(tree, "mrow"), "mi")
        return tree


def _fence(left: str, inside: str, right: str) -> str:
    return rf"\left {left} {{ {inside} }} \right {right} "
