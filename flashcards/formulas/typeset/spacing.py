"""The gaps between neighbours in a row, after TeX's rules."""

import re
from typing import NamedTuple

from flashcards.formulas.typeset.nodes import Atom, Fenced, Kind, Node, Row, Scripts, kind_of

OPERANDS = (Kind.ORDINARY, Kind.WORD)
_BEFORE_A_SIGN = (
    Kind.BINARY,
    Kind.RELATION,
    Kind.PUNCTUATION,
    Kind.OPEN,
    Kind.LARGE,
    Kind.FUNCTION,
)
_NAMED = (Kind.FUNCTION, Kind.LARGE)
_WIDEST_GAP = 4
_THOUSANDS = re.compile(r"\d{1,3},\d{3}(\.\d+)?")


class Spaced(NamedTuple):
    gap: int  # before the node
    node: Node
    kind: Kind  # in this place: the minus of -x is ordinary


def spaced(row: Row, *, tight: bool = False) -> list[Spaced]:
    """The row's visible nodes with their gaps. Scripts are set tight."""
    visible: list[Spaced] = []
    written_gap = 0
    for node in row:
        if isinstance(node, Atom) and node.kind is Kind.SPACE:
            written_gap = min(written_gap + len(node.text), 1 if tight else _WIDEST_GAP)
        else:
            visible.append(Spaced(written_gap, node, kind_of(node)))
            written_gap = 0
    if visible and text_of(visible[-1].node) in (".", ",", ";"):
        visible[-1] = visible[-1]._replace(gap=0)  # a thin space on paper, a whole one here
    result: list[Spaced] = []
    for index, item in enumerate(visible):
        following = visible[index + 1] if index + 1 < len(visible) else None
        item = item._replace(kind=_kind_between(result[-1] if result else None, item, following))
        gap = max(item.gap, _needs_gap(result[-1], item, tight)) if result else 0
        result.append(item._replace(gap=gap))
    return result


def _kind_between(previous: Spaced | None, item: Spaced, following: Spaced | None) -> Kind:
    symbol = text_of(item.node)
    if item.kind is Kind.BINARY and not symbol.isalpha():
        if previous is None or previous.kind in _BEFORE_A_SIGN:
            return Kind.OPEN  # a sign clings to what follows, as a bracket does
        if following is None or following.kind in (Kind.RELATION, Kind.PUNCTUATION, Kind.CLOSE):
            return Kind.CLOSE
    if previous and following and symbol == "," and not following.gap:
        digits = f"{text_of(previous.node)},{text_of(following.node)}"
        return Kind.ORDINARY if _THOUSANDS.fullmatch(digits) else item.kind
    return item.kind


def _needs_gap(left: Spaced, right: Spaced, tight: bool) -> bool:
    kinds = (left.kind, right.kind)
    if right.kind in (Kind.PUNCTUATION, Kind.CLOSE) or left.kind is Kind.OPEN:
        return False
    if Kind.BINARY in kinds:
        return not tight or text_of((left if left.kind is Kind.BINARY else right).node).isalpha()
    if Kind.RELATION in kinds or left.kind is Kind.PUNCTUATION:
        return not tight and kinds != (Kind.RELATION, Kind.RELATION)
    if left.kind is Kind.FUNCTION:
        has_limits = isinstance(left.node, Scripts) and takes_limits(left.node.base)
        return has_limits or not (_opens(right.node) or text_of(right.node) in (".", "/"))
    if left.kind is Kind.LARGE or right.kind in _NAMED:
        return text_of(left.node) != "/"
    return _would_run_together(left, right)


def _would_run_together(left: Spaced, right: Spaced) -> bool:
    """With one font, a word beside a letter, or two numbers, would read as one."""
    before, after = text_of(left.node), text_of(right.node)
    if isinstance(left.node, Atom) and before[-1:].isdigit() and after[:1].isdigit():
        return left.node.focused == getattr(right.node, "focused", left.node.focused)
    if {left.kind, right.kind} != set(OPERANDS):
        return False
    word, letter = (before, after) if left.kind is Kind.WORD else (after, before)
    seam = before[-1:] + after[:1]
    return len(word) > 1 and letter.isascii() and letter.isalpha() and seam.isalpha()


def _opens(node: Node) -> bool:
    node = node.base if isinstance(node, Scripts) else node
    return isinstance(node, Fenced) or text_of(node) in ("(", "[")


def takes_limits(node: Node) -> bool:
    return isinstance(node, Atom) and node.takes_limits


def text_of(node: Node) -> str:
    """The symbol that a node is, scripts aside; nothing for a compound."""
    node = node.base if isinstance(node, Scripts) else node
    return node.text if isinstance(node, Atom) else ""
