"""The `Q:`, `A:` and `C:` blocks of hashcards and repeater."""

import re
from collections.abc import Callable, Sequence

from flashcards.formats.markdown.entry_builder import EntryBuilder
from flashcards.formats.markdown.lines import BLANK, Line
from flashcards.formats.parsed_deck import empty_cloze
from flashcards.markup.cloze import Cloze, Deletion, cut_out, parse_clozes
from flashcards.markup.placeholders import LITERAL_BRACKETS
from flashcards.markup.spans import CODE, CODE_BLOCK, COMMENT, LINK, MATHS, mask

LABELS = ("Q:", "C:")

_BRACKET = re.compile(r"\\.|[\[\]]")
# Stand-ins, so that an escaped bracket is not taken for display maths.
_STAND_INS = dict(zip(("\\[", "\\]"), LITERAL_BRACKETS, strict=True))
_INTERVAL = re.compile(r"[^,]{1,12},[^,]{1,12}")


def opens_block(line: Line) -> bool:
    return line.mask.startswith(LABELS) and not line.text.startswith(("C:\\", "C:/"))


def block_at(
    lines: Sequence[Line], start: int, starts_afresh: Callable[[int], bool]
) -> Sequence[Line]:
    """The lines of the card that opens at `start`.

    Blank lines belong to the block, unless `starts_afresh` holds for the line after them.
    """
    end = start + 1
    while end < len(lines) and not lines[end - 1].schedules:
        line = lines[end]
        after_blank = lines[end - 1] is BLANK and line is not BLANK
        # Directly under other text, a "C:" with nothing to hide is a choice, not a card.
        opens = opens_block(line) and (after_blank or line.mask[0] == "Q" or "[" in line.text)
        if opens or line.mask == "---" or (after_blank and starts_afresh(end)):
            break
        end += 1
    while lines[end - 1] is BLANK:
        end -= 1
    return lines[start:end]


def lacks_answer(block: Sequence[Line]) -> bool:
    return block[0].mask[0] == "Q" and all(line.mask[:2] != "A:" for line in block)


def read_block(block: Sequence[Line], builder: EntryBuilder) -> None:
    if block[0].mask[0] == "Q":
        divide = next((i for i, line in enumerate(block) if line.mask[:2] == "A:"), len(block))
        builder.add(block, _text(block[:divide]), _text(block[divide:]))
    elif (cloze := _cloze(builder.without_deck_tags(_text(block)))).clozes:
        builder.add_cloze(block, cloze)
    else:
        builder.problems.append(empty_cloze(builder.path, block[0].number, "[hidden text]"))


def _text(lines: Sequence[Line]) -> str:
    return "\n".join(line.text for line in lines)[2:].strip()


def _cloze(text: str) -> Cloze:
    if (marked := parse_clozes(text)).clozes:
        return marked
    for escape, stand_in in _STAND_INS.items():
        text = text.replace(escape, stand_in)
    masked = mask(text)
    pairs = [pair for pair in _bracket_pairs(text) if masked[pair[0]] not in (LINK, COMMENT)]
    pairs = [pair for pair in pairs if not _is_notation(text, masked, *pair)] or pairs
    for escape, stand_in in _STAND_INS.items():
        text = text.replace(stand_in, escape[1])
    deletions = [
        Deletion(start, start + 1, end - 1, end, [number])
        for number, (start, end) in enumerate(pairs, 1)
    ]
    return cut_out(text, deletions)


def _bracket_pairs(text: str) -> list[tuple[int, int]]:
    """The outermost pairs, so that `[a[0]]` hides `a[0]`."""
    pairs: list[tuple[int, int]] = []
    opened: list[int] = []
    for found in _BRACKET.finditer(text):
        if found[0] == "[":
            opened.append(found.start())
        elif found[0] == "]" and opened:
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, found.end()))
    return pairs


def _is_notation(text: str, masked: str, start: int, end: int) -> bool:
    """Brackets in code, or in maths such as `E[X]` and `[0, 1]`."""
    if masked[start] == MATHS:
        before = text[start - 1 : start]
        return before.isalpha() or before in "}\\" or bool(_INTERVAL.fullmatch(text, start, end))
    return masked[start] in (CODE, CODE_BLOCK)
