"""Plain text as Markdown that shows it unchanged, with no more backslashes than that takes."""

import re

from flashcards.formulas.spans import find_maths

_SUSPECT = re.compile(r"[\\*_`<&$~\[=%]|^[#>+\d-]", re.MULTILINE)
_ALWAYS = re.compile(
    r"""
      \\(?=[!-/:-@\[-`{-~]|$)
    | <(?=[A-Za-z/!?])
    | &(?=\#?\w+;)
    | \[(?=\[|[^\[\]]*\]\(|[^\[\]]*\]:\s*\S+$)
    | ^(?:>|\#(?=\#*(?:\ |$))|[+*](?=\ |$)|[-=*_](?=[-=*_\ ]*$)|~(?=~~)|`(?=``))
    """,
    re.VERBOSE | re.MULTILINE,
)
_LONE_NUMBER = re.compile(r"^(\d+)([.)])$", re.MULTILINE)
# Marks that only mean something when two of them meet.
_PAIRED = {
    "*": re.compile(r"(?<![\\ ])\*|(?<!\\)\*(?! )"),
    "_": re.compile(r"(?<![\w\\ ])_++|(?<= )_++(?! |$)|(?<=[^\W_])_++(?!\w)"),
    "`": re.compile(r"(?<!\\)`"),
    "~~": re.compile(r"(?<!\\)~~"),
    "==": re.compile(r"(?<![\\ =])==|(?<![\\=])==(?![ =])"),
    "%%": re.compile("%%"),
}


def literal(text: str, *, beside_markup: bool = False) -> str:
    """`beside_markup` says that the text is a piece of something that has marks of its own."""
    if not _SUSPECT.search(text):
        return text
    has_dollars = "$" in text and (beside_markup or any(find_maths(text.replace("\\", " "))))
    text = _LONE_NUMBER.sub(r"\1\\\2", _ALWAYS.sub(r"\\\g<0>", text))
    for mark, pattern in _PAIRED.items():
        if mark in text and (beside_markup or len(pattern.findall(text)) > 1):
            text = pattern.sub(_backslashed, text)
    return text.replace("$", r"\$") if has_dollars else text


def _backslashed(marks: re.Match[str]) -> str:
    return "".join(f"\\{mark}" for mark in marks[0])
