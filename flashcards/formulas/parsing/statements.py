"""A line of maths cut into its statements, and each statement into its sides."""

import re
from typing import Literal, NamedTuple

from flashcards.formulas.algebra.kinds import RELATIONS
from flashcards.formulas.latex.macros import Macros
from flashcards.formulas.parsing.mathml_lexer import latex_tokens
from flashcards.formulas.parsing.notation import FUNCTIONS
from flashcards.formulas.parsing.plain_lexer import needs_latex, plain_tokens
from flashcards.formulas.parsing.tokens import (
    END,
    Token,
    Tokens,
    at,
    check_length,
    leaves,
    nest,
    symbol,
    text_of,
)

# An alternative restates what came before it, and a definition explains one of its names.
# A case is a later branch of a formula in pieces.
StatementRole = Literal["main", "alternative", "definition", "condition", "case"]

_ROLE_AFTER: dict[str, StatementRole] = {
    **dict.fromkeys(("⇒", "↔", "or", "so", "then"), "alternative"),
    **dict.fromkeys(("where", "with"), "definition"),
    **dict.fromkeys(("if", "for", "when", "given", "e.g.", "since", "because"), "condition"),
    **dict.fromkeys(("case", "else", "otherwise"), "case"),
}
# To LaTeX a tilde is a space, but not to whoever writes X ~ N(0, 1).
_TILDE_FOR_SIM = re.compile(r"(?<=\w) ~ (?=[A-Z]\w*\(|\\mathcal)|\\text\{ ?~ ?\}")
_SIGMA_FOR_SUM = re.compile(r"\\Sigma(?=_(?:i\b|\{i\}|\{\w ?=))")
# All of a formula or of a bracket, as in P(A or B). LaTeX would run the letters together.
EVENTS_IN_WORDS = re.compile(
    r"(?:^|(?<=[(|]))[A-Zpq](?: (?:and|or|\\text\{ ?(?:and|or) ?\}) [A-Zpq])+(?=$|[)|])"
)


class Statement(NamedTuple):
    sides: tuple[Tokens, ...]
    role: StatementRole = "main"
    relations: tuple[str, ...] = ()  # one between each two sides
    lead_in: str = ""  # the prose and punctuation before it
    opener: str = ""  # a relation with no left side, as in "≤ |x| + |y|"

    @property
    def words(self) -> list[str]:
        return [token.text for side in self.sides for token in leaves(side) if token.is_wordlike]

    @property
    def text(self) -> str:
        return "=".join(map(text_of, self.sides))

    @property
    def size(self) -> int:
        return sum(len(list(leaves(side))) + 1 for side in self.sides)

    @property
    def is_equation(self) -> bool:
        return set(self.relations) == {"="}

    @property
    def is_mention(self) -> bool:
        """A lone name or number, as in "where $n$ is the size"."""
        if len(self.sides) != 1 or len(self.sides[0]) != 1:
            return False
        (token,) = self.sides[0]
        is_product = token.kind == "letters" and re.match(r"[^\W_]{2}", token.text)
        return not token.inner and not (is_product and not token.text.isupper())


def latex_statements(tex: str, macros: Macros) -> list[Statement]:
    check_length(tex)
    # With no command in it, `n log n` is keyboard maths. LaTeX would make it one run of letters.
    if "\\" not in tex and FUNCTIONS.keys() & re.findall(r"(?<![^\s(])[a-z]{2,}(?= \w)", tex):
        return plain_statements(tex)
    tex = _TILDE_FOR_SIM.sub(r"\\sim ", tex).replace(" +- ", r" \pm ").replace("...", r"\dots ")
    tex = _SIGMA_FOR_SUM.sub(r"\\sum", EVENTS_IN_WORDS.sub(_with_logic_signs, tex))
    tex = re.sub("[⁰¹²³⁴-⁹⁺⁻ⁿ]+", r"^{\g<0>}", tex)
    return statements_of(nest(latex_tokens(tex, macros)))


def _with_logic_signs(events: re.Match[str]) -> str:
    return re.sub(r"\\text|[{}]", "", events[0]).replace("and", "∧").replace("or", "∨")


def plain_statements(text: str) -> list[Statement]:
    check_length(text)
    return statements_of(nest(plain_tokens(text)))


def typed_tokens(text: str, macros: Macros) -> Tokens:
    """Of plain maths or LaTeX, with or without dollar signs."""
    check_length(text)
    text = re.sub(r"\$+|^\\[(\[]|\\[)\]]$", " ", text.strip()).strip()
    return nest(latex_tokens(text, macros) if needs_latex(text) else plain_tokens(text))


def typed_statements(text: str, macros: Macros) -> list[Statement]:
    return statements_of(typed_tokens(text, macros))


class _Piece(NamedTuple):
    role: StatementRole
    tokens: list[Token]
    lead_in: str = ""
    is_new_row: bool = False  # nothing but a new row sets it apart from the piece before


def statements_of(tokens: Tokens) -> list[Statement]:
    pieces: list[_Piece] = []
    for piece in _pieces(tokens):
        while piece.tokens and piece.tokens[-1].is_symbol(".", "?"):
            piece.tokens.pop()
        if pieces and piece.tokens and _continues(pieces[-1], piece):
            pieces[-1].tokens.extend(piece.tokens)
        elif piece.tokens:
            pieces.append(piece)
    return [statement for statement in map(_statement, pieces) if statement.sides]


def _continues(before: _Piece, piece: _Piece) -> bool:
    """A row that opens with `=` or `+`, or that follows one which ends in `=`."""
    first = piece.tokens[0]
    opens_with_sign = first.is_symbol("+", "-", "*", "·", "×") and not _has_relation(piece.tokens)
    dangles = first.is_symbol(*RELATIONS) or before.tokens[-1].is_symbol(*RELATIONS)
    return dangles or (opens_with_sign and piece.is_new_row)


def _statement(piece: _Piece) -> Statement:
    sides: list[list[Token]] = [[]]
    relations: list[str] = []
    for token in piece.tokens:
        # With nothing before it, a tilde says "not".
        is_negation = token.text == "∼" and not at(sides[-1], len(sides[-1]) - 1).ends_operand
        if is_negation or not token.is_symbol(*RELATIONS):
            sides[-1].append(token)
        elif sides[-1]:
            sides.append([])
            relations.append(token.text)
    if not sides[-1]:
        del sides[-1], relations[-1:]
    first, lead_in = at(piece.tokens, 0), piece.lead_in.strip()
    opens = first.is_symbol(*RELATIONS) and first.text != "∼" and not relations
    opener = first.text if opens else ""
    return Statement(tuple(map(tuple, sides)), piece.role, tuple(relations), lead_in, opener)


def _has_relation(tokens: list[Token] | Tokens) -> bool:
    return any(token.is_symbol(*RELATIONS) for token in tokens)


def _pieces(tokens: Tokens) -> list[_Piece]:
    pieces = [_Piece("main", [])]
    is_argument = _has_relation(tokens)  # so ⇒ joins statements, and is no sign of logic
    for position, token in enumerate(tokens):
        role, current, lead_in, is_new_row = pieces[-1]
        rest = tokens[position + 1 :]
        if _stands_for_equals(token, current, rest):
            current.append(symbol("="))
        elif token.is_symbol("⇒", "↔") and not is_argument:
            current.append(symbol("→" if token.text == "⇒" else "="))
        elif _parts_statements(token, current, rest):
            if any(piece.tokens for piece in pieces):
                role = _ROLE_AFTER.get(re.split(r"[ ,:]", token.text)[0], role)
            words = ("" if current else lead_in) + f" {token.text}"
            pieces.append(_Piece(role, [], words, not token.text and (bool(current) or is_new_row)))
        elif position and not rest and _is_remark(token, at(current, len(current) - 1)):
            for remark in _pieces(token.inner):
                is_restated = any(each.is_symbol("=") for each in remark.tokens) and token.spaced
                pieces.append(remark._replace(role="alternative" if is_restated else "condition"))
        elif token.text in ("∀", "∃") and _has_relation(rest):
            is_range = token.text == "∀" and any(piece.tokens for piece in pieces)  # "for x > 0"
            pieces.append(_Piece("condition" if current or is_range else role, [token][is_range:]))
        else:
            current.append(token)
    return pieces


def _is_remark(last: Token, before: Token) -> bool:
    """Whether brackets at the end hold a statement of their own, as `(n → ∞)` does."""
    is_applied = (before != END and not before.ends_operand) or (
        re.match("[PpEI1]", before.text) and not last.spaced
    )
    signs = (*RELATIONS, "→") if last.spaced else ("∈", "→")
    return last.text == "(" and not is_applied and any(t.is_symbol(*signs) for t in last.inner)


def _parts_statements(token: Token, before: list[Token], after: Tokens) -> bool:
    is_followed_by_space = at(after, 0).spaced
    is_full_stop = token.is_symbol(".") and is_followed_by_space and not token.spaced
    is_ratio = bool(before) and not (is_followed_by_space or _has_relation(before))
    is_ratio |= bool(re.fullmatch(r"H_?\{?[01aA]\}?", text_of(tuple(before))))  # H0: μ = 0 is one
    is_colon = token.is_symbol(":") and (not is_ratio or before[0].text in ("∀", "∃"))
    return token.kind == "break" or token.is_symbol(",", ";", "⇒", "↔") or is_full_stop or is_colon


def _stands_for_equals(sign: Token, before: list[Token], after: Tokens) -> bool:
    """As in `w → w − ηg`, `Area: πr²` and `Recall:TP/(TP+FN)`, but not in the ratio `p:(1-p)`."""
    if sign.is_symbol("→") and len(before) == 1:
        is_sum = any(token.is_symbol("+", "-") for token in after)
        return is_sum and any(token.text == before[0].text for token in leaves(after))
    if not (sign.is_symbol(":") and before and all(token.is_wordlike for token in before)):
        return False
    is_punctuation = at(after, 0).spaced and not sign.spaced
    divides = any(token.is_symbol("/") for token in leaves(after))
    is_text = all(token.kind == "name" for token in before) and len(after) > 1
    return not _has_relation(after) and (is_punctuation or divides or is_text)
