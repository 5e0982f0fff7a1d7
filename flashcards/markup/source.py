"""A card's text made ready for the parser: without comments, and with its maths set aside.

A plain card loads neither markdown-it nor the patterns of comments and maths: all are slow.
"""

import re
from bisect import bisect_left, bisect_right
from typing import NamedTuple

from flashcards.markup.focus import FENCE, fence_positions, unfenced
from flashcards.markup.placeholders import FORMULA_END, FORMULA_START, GLUE
from flashcards.markup.signs import may_have_comment, may_have_maths
from flashcards.text import Replacement, replaced

LONGEST_MARKDOWN = 200_000  # a longer card shows as it was typed

FORMULA = re.compile(f"{FORMULA_START}([0-9]+){FORMULA_END}")
_RESERVED = re.compile(f"[{FORMULA_START}{FORMULA_END}{GLUE}]")
_LINE_END = re.compile("\r\n?|[\u2028\u2029]")
_INLINE_SYNTAX = re.compile(r"[*`\\]|(?<!\w)_|~~|==|\^\^|<\S|&#?\w+;|\]\(|\[\[|\[sound:")
_BLOCK_SYNTAX = re.compile(r"^(?: {4}|\t| *(?:[-+*>#|:]|\d+[.)])|~~~|___)|```|-\|", re.MULTILINE)
# A lone line such as `1.`, `> 0`, `- 5` or `---` is an answer, not the start of a structure.
_LONE_BLOCK = re.compile(r"#{2,6} +\S|# +[A-Z]|> *\[!|[-*] \[[ xX]\] ")


class Formula(NamedTuple):
    tex: str
    display: bool
    written: str  # with its delimiters


class Source(NamedTuple):
    text: str
    formulas: list[Formula]

    @property
    def has_blocks(self) -> bool:
        """Whether it may hold a list, a quote, a heading, a table or a block of code."""
        text = self.text
        found = _BLOCK_SYNTAX.search(text) if "\n" in text else _LONE_BLOCK.match(text)
        return bool(found) and len(text) <= LONGEST_MARKDOWN

    @property
    def is_plain(self) -> bool:
        """Whether it shows as it stands, but for its formulas."""
        is_too_long = len(self.text) > LONGEST_MARKDOWN
        return is_too_long or not (_INLINE_SYNTAX.search(self.text) or self.has_blocks)

    def as_written(self, text: str) -> str:
        """A piece of the text with its formulas put back."""
        return FORMULA.sub(lambda found: self.formulas[int(found[1])].written, text)


def without_reserved(text: str) -> str:
    """Text with one kind of line end, and nothing that could pass for a placeholder."""
    return _RESERVED.sub("\ufffd", _LINE_END.sub("\n", text))


def prepare(markdown: str) -> Source:
    """Cloze fences keep their order, whether they end up in the text or in a formula."""
    text = without_reserved(markdown)
    if may_have_comment(text):
        from flashcards.markup.spans import without_comments

        text = without_comments(text)
    text = text.strip("\n").rstrip()
    return _with_maths_aside(text) if may_have_maths(unfenced(text)) else Source(text, [])


def _with_maths_aside(text: str) -> Source:
    from flashcards.markup.maths import find_maths

    # Maths is found without the fences, which may lie anywhere in it or across its ends.
    plain, fences = unfenced(text), fence_positions(text)
    set_aside: list[Replacement] = []
    formulas: list[Formula] = []
    for maths in find_maths(plain):
        start = maths.start + bisect_right(fences, maths.start)
        end = maths.end + bisect_left(fences, maths.end)
        set_aside.append((start, end, f"{FORMULA_START}{len(formulas)}{FORMULA_END}"))
        written = text[start:end]
        formulas.append(Formula(_with_fences(maths.tex, written), maths.display, written))
    return Source(replaced(text, set_aside), formulas)


def _with_fences(tex: str, written: str) -> str:
    """The TeX inside a formula's delimiters, with the fences of the formula as written."""
    fences = FENCE.findall(written)
    offset = unfenced(written).find(tex, 1) if fences else -1
    if offset < 0:  # as when quote marks were taken out of it: the whole formula is fenced
        return "".join([*fences[:1], tex, *fences[1:]])
    places = [min(max(place - offset, 0), len(tex)) for place in fence_positions(written)]
    return replaced(tex, zip(places, places, fences, strict=True))
