"""Wrong confusion-matrix formulas in a note. Most notes are dismissed before any is parsed."""

import re

from flashcards.problems import Problem

# A formula worth checking has a cell, two rates, or F1 in it. Each pattern starts with its
# literal, which is looked for first: that is many times faster than one pattern for them all.
_SIGNS = {
    **{cell: rf"{cell}(?<![a-z]{cell})[rs]?(?![a-z])" for cell in ("tp", "fp", "fn", "tn")},
    **{cell: rf"{cell}\{{?(?:[pn]|1\}}?\s*=)(?![a-z])" for cell in ("t_", "f_")},
    **{word: rf"{word}[\W_]{{0,3}}(?:pos|neg)" for word in ("true", "false")},
    **{word: word for word in ("precision", "specificity", "sensitivity")},
    "f1": r"f1\b",
}
_ARITHMETIC = re.compile(r"[/÷]|frac|\\over|1\s*[-−]")
_NEARBY = 80


def audit_note(path: str, text: str) -> list[Problem]:
    """A warning for each formula, in a card or in prose, that is not the metric it claims."""
    if not _may_hold_formula(text.lower()):
        return []
    from flashcards.confusion.claims import wrong_formulas

    return wrong_formulas(path, text)


def _may_hold_formula(text: str) -> bool:
    return any(
        _ARITHMETIC.search(text, max(0, found.start() - _NEARBY), found.end() + _NEARBY)
        for literal, pattern in _SIGNS.items()
        if literal in text
        for found in re.finditer(pattern, text)
    )
