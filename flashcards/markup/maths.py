"""Where the maths is in a piece of Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flashcards.markup.signs import may_have_maths

# No pattern here reads past the next opener of its own kind, which keeps a scan linear.
_CODE = r"""
      ^[ \t>]*+(?:[-*+][ ])?(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)[^\n]*+\n
      (?s:.*?)(?:^[ \t>]*+(?P=fence)[`~]*[ \t]*$|\Z)
    | (?<!`)(?P<ticks>`{1,8}+)(?!`)(?:[^`\n]++|\n(?![ \t]*\n)|(?!(?P=ticks)(?!`))`++)++(?P=ticks)
"""
_NOT_A_DOLLAR = r"(?:[^$\\\n]|\n(?![ \t]*\n)|\\(?!text\{[^{}$]*\$).)*+"
_TEXT_WITH_MATHS = r"\\text\{(?:[^{}]|\{[^{}]*\})*+\}"
_SPAN = re.compile(
    r"(?:^|(?=[`$[\\]))(?:"  # one test passes over the places where nothing can begin
    + _CODE
    + rf"""
    | \[\$\$\](?P<anki_display>(?:[^[]|\[(?!/?\$\$\]))++)\[/\$\$\]
    | \[\$\](?P<anki_inline>(?:[^[]|\[(?!/?\$\]))++)\[/\$\]
    | \[latex\](?P<anki_latex>(?:[^[]|\[(?!/?latex\]))++)\[/latex\]
    | \[/\$\$?\]
    | \$\$(?P<display>(?:[^$\\]|\\[\s\S]|\$(?!\$))++)\$\$
    | \$(?P<inline>(?!\$){_NOT_A_DOLLAR}(?:{_TEXT_WITH_MATHS}{_NOT_A_DOLLAR}){{0,8}}+)\$
    | \\\[(?P<square>(?:[^\\]|\\[^][])++)\\\]
    | \\\((?P<round>(?:[^\\]|\\[^()])++)\\\)
    | (?P<environment>\\begin\{{(?P<name>(?:align|equation|gather|multline|eqnarray)\*?)\}}
      (?:[^\\]|\\(?!(?:begin|end)\{{(?:align|equation|gather|multline|eqnarray)\*?\}})[\s\S])*+
      \\end\{{(?P=name)\}})
    | \\. | `++ | \$\$ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_BRACKETS = ("round", "square")
_COMMAND = re.compile(r"\\[a-zA-Z]")
_TEX_MARK = re.compile(r"\\[a-zA-Z]|\^|_[{\d]|(?<![a-zA-Z])[a-zA-Z]_[a-zA-Z](?![a-zA-Z])")
_OPERATOR = re.compile(r"[=+<>^_{}!]|\w\(|\d[a-z]\b|^-|[a-z] ?[-*/] ?\w\b")
_MARKDOWN = re.compile(r"(?<!\\)\$|\]\(|</\w+>|(?<![\w}*])(?<!\w[)\]])[_*]++[^\W_][^_*{\\]*+[_*]")
_WORD = r"(?<![^\W\d_])(?!(?:sin|cos|tan|log|exp|mod|max|min|lim|det)\b)[^\W\d_]{3,}+"
_PHRASE = re.compile(rf"{_WORD}[,;:.]? \w|\w,? {_WORD}|\w\.\w\.")
_PRICE = re.compile(rf"[\d.,]++\w?[,.;:)]? (?:{_WORD}|(?:or|to|a|in|is|at) )")
_SYMBOL = re.compile(r"\W*+(?:[^\W\d]\W++)+")
_QUOTE_MARKS = re.compile(r"\n[ \t]*(?:> ?)+")


class Maths(NamedTuple):
    start: int  # of the opening delimiter
    end: int  # just past the closing delimiter
    tex: str
    display: bool


class _Candidate(NamedTuple):
    found: re.Match[str]
    is_maths: bool | None  # None when the rest of the text has to decide


def find_maths(text: str) -> Iterator[Maths]:
    r"""Each formula outside code, in order.

    Money is not maths. Neither are `\(…\)` and `\[…\]` where they only escape brackets.
    """
    candidates = list(_candidates(text)) if may_have_maths(text) else []
    bracketed = {each.is_maths for each in candidates if each.found.lastgroup in _BRACKETS}
    uses_dollars = any(each.found.lastgroup not in _BRACKETS for each in candidates)
    # An unclear `\(a\)` is read as the rest of the text suggests. Whoever writes maths in dollar
    # signs, or has Markdown links, is more likely escaping brackets.
    brackets_are_prose = False in bracketed or uses_dollars or "](" in text
    for found, is_maths in candidates:
        if is_maths is None:
            is_symbol = found.lastgroup == "round" and _SYMBOL.fullmatch(found[0]) is not None
            is_in_maths_note = found.lastgroup == "round" and True in bracketed
            is_alone = len(found[0]) + 2 >= len(text)
            is_maths = is_alone or (not brackets_are_prose and (is_symbol or is_in_maths_note))
        if is_maths:
            yield _maths(found)


def _candidates(text: str) -> Iterator[_Candidate]:
    position = 0
    while found := _SPAN.search(text, position):
        position = found.end()
        kind = found.lastgroup
        if kind in _BRACKETS:
            verdict = _brackets_hold_maths(found[kind].strip())
            position = found.start() + 2 if verdict is False else position
            yield _Candidate(found, verdict)
        elif kind == "inline" and not dollars_hold_maths(text, *found.span("inline")):
            position = found.start() + 1
        elif kind not in (None, "fence", "ticks") and found[kind or 0].strip():
            yield _Candidate(found, True)


def dollars_hold_maths(text: str, start: int, end: int) -> bool:
    """Whether the text between two dollar signs is maths, and not `$4 to $8` or `$HOME/$USER`."""
    tex = text[start:end]
    before, after = text[max(start - 2, 0) : start - 1], text[end + 1 : end + 2]
    is_tex = bool(_TEX_MARK.search(tex))
    if "`" in tex or ("\n" in tex and r"\begin" not in tex):
        return False
    if after.isdigit():  # $4 to $8
        return bool(re.fullmatch(r"\\[a-zA-Z]+", tex))
    if tex != tex.strip():
        is_padded = tex[0] == tex[-1] == " " and not _PHRASE.search(tex)
        is_equation = is_padded and "=" in tex and not before.isdigit()
        return (is_tex or is_equation) and not after.isalnum() and not _PRICE.match(tex.strip())
    if after.isalpha() and len(tex) > 1 and not is_tex:  # $HOME/$USER, df$a+df$b
        return not (before.isalnum() and before.isascii()) and tex[-1] not in "/:,;-+*=(."
    return is_tex or not (_PRICE.match(tex) or (before.isdigit() and tex[-1].isdigit()))


def _brackets_hold_maths(tex: str) -> bool | None:
    r"""True for `\(x = 1\)`, False for `\(see above\)`, and None for the unclear `\(a\)`."""
    if _COMMAND.search(tex):
        return not re.search(r"(?<!\\)\$", re.sub(_TEXT_WITH_MATHS, "", tex))
    if not tex or _MARKDOWN.search(tex) or _PHRASE.search(tex):
        return False
    has_word = re.search(_WORD, tex)
    if re.search("[=^]|_[{0-9]", tex) or (_OPERATOR.search(tex) and not has_word):
        return True
    return False if has_word else None


def _maths(found: re.Match[str]) -> Maths:
    kind = found.lastgroup or ""
    tex = found[kind]
    if "\n" in tex:
        line_start = found.string.rfind("\n", 0, found.start()) + 1
        if found.string[line_start : found.start()].lstrip().startswith(">"):
            tex = _QUOTE_MARKS.sub("\n", tex)
    tex = tex.strip()
    if kind == "anki_latex":
        tex = _from_text_mode(tex)
    display = kind in ("anki_display", "display", "square", "environment")
    return Maths(found.start(), found.end(), tex, display or tex.startswith(r"\begin{"))


def _from_text_mode(latex: str) -> str:
    """`[latex]` holds running text, which is most often just one formula."""
    formulas = list(find_maths(latex))
    if len(formulas) == 1 and formulas[0].end - formulas[0].start == len(latex):
        return formulas[0].tex
    return latex if not formulas and _TEX_MARK.search(latex) else rf"\text{{{latex}}}"
