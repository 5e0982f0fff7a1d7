"""The formulas that a note asserts, each with the words that lead up to it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from flashcards.formulas.meaning.answers import plain_formulas, without_emphasis
from flashcards.formulas.spans import find_maths

_LONGEST_LINE = 2_000
_MOST_LINES_BACK = 12

_NOT_PROSE = re.compile(
    r"^[ \t>]*(`{3,}|~{3,})(?!math\b)[^`\n]*\n.*?(?:^[ \t>]*\1|\Z)|<!--.*?(?:-->|\Z)|%%.*?(?:%%|\Z)",
    re.MULTILINE | re.DOTALL,
)
_MATHS_FENCE = re.compile(r"^```math\n(.*?)^```", re.MULTILINE | re.DOTALL)
_WORTH_READING = re.compile(
    r"\b[tf]_?\{?[pn]|true|false|precision|recall|specificity|sensitivity|f_?\{?1", re.IGNORECASE
)
# Words that show a formula to be quoted, questioned or a special case, rather than asserted.
_DOUBT = re.compile(
    r"""\b(?:not|no|never|nor|isnt|mistak\w*|wrong\w*|incorrect(?!\ pred)\w*|erro\w+(?!\w|\ rate)
      |myth\w*|misconce\w+|pitfalls?|traps?|typos?|bugs?|buggy|flaw\w*|confus(?:e[ds]?|ing)|mix\w*
      |instead|tempt\w+|thinks?|thought|wrote|claim\w*|says?|said|spot|fix|quiz\w*|distractors?
      |which\ (?:of|is|one|formula|statement)|choose|select|options?|avoid|bad|swap\w*|approx\w*
      |if|when|suppose|assum\w+|micro|macro|inverse|false\ alarm|negative\ (?:class|label|prec|rec)\w*
      |class\ (?:\d|[a-z]\b)|(?:true|false)(?![a-z]|[\W_]{0,3}(?:pos|neg|disc|omi)))\b
      |n['’]t\b|[≠≈✗✘❌]|~~|\\neq?\b|!=|\\x?cancel""",
    re.IGNORECASE | re.VERBOSE,
)
_RETRACTION = re.compile(
    r"\W*(?:(?:a|answer|back):\W*)?(?:no\b|false\W*$|.{0,30}(?:wrong|incorrect|mistake))", re.I
)
_OPTION = re.compile(r"[\s>*+-]*(?:\(?[a-eA-E][.)]\s|\[[ xX]\]|\(?[ivx]+\)\s)")
_QUESTION = re.compile(r"[\s>*+-]*(?:q|question|front)\s*:", re.IGNORECASE)
_LIST_ITEM = re.compile(r"([\s>]*)(?:[-*+•]|\d+[.)])\s")
_SEPARATOR = re.compile(r"\|{2,3}|:{2,3}")
_ANSWER_OPENING = re.compile(r"\W*(?:(?:\d+[.)]|a|answer|back|definition|formula)\b\W*)?", re.I)
_WORDS_AFTER = re.compile(
    r"(?<=\))\s+(?:[-–—→(]+\s*)?(?!times|divided|multiplied|over|plus|minus|out\b)[a-zA-Z]{3,}\b(?!\s*[-+*/)]).*"
)


class Passage(NamedTuple):
    line: int
    source: str
    is_latex: bool
    lead_in: str  # a question, a heading or the start of the line


def passages(text: str, *, is_yaml: bool) -> Iterator[Passage]:
    text = _MATHS_FENCE.sub(r"$$\n\1$$", re.sub(r"\r\n?", "\n", text))
    text = _NOT_PROSE.sub(lambda found: "\n" * found[0].count("\n"), text)
    if is_yaml:
        text = re.sub(r"\\\\(?=[a-zA-Z])", r"\\", text)
    lines = _with_displays_on_one_line(text).split("\n")
    heading = ""
    for number, line in enumerate(lines):
        if re.match(r"#+\s", line):
            heading = "" if is_yaml else line
        if len(line) > _LONGEST_LINE or not _WORTH_READING.search(line):
            continue
        if not (_DOUBT.search(heading) or _is_doubted(lines, number)):
            yield from _passages_on(line, number + 1, _line_before(lines, number))


def _with_displays_on_one_line(text: str) -> str:
    """Each formula on the line where it opens, with a form feed for each of its line ends."""
    pieces, position = [], 0
    for maths in find_maths(text):
        source = text[maths.start : maths.end]
        if "\n" in source and "\n\n" not in source:
            joined = re.sub(r"\n[ \t>]*", "\f", source)
            pieces += text[position : maths.start], joined, "\n" * source.count("\n")
            position = maths.end
    return "".join(pieces) + text[position:]


def _is_doubted(lines: list[str], number: int) -> bool:
    line = lines[number]
    if _DOUBT.search(line) or _OPTION.match(line) or _QUESTION.match(line):
        return True
    following = next((each for each in lines[number + 1 : number + 6] if each.strip()), "")
    if following.strip() in ("?", "??", "||") or _RETRACTION.match(following[:200]):
        return True
    earlier = [
        each for each in lines[max(0, number - _MOST_LINES_BACK) : number] if each.strip(" >?|")
    ]
    for position, each in enumerate(reversed(earlier)):
        is_sibling = _LIST_ITEM.match(each) or each.lstrip().startswith(("|", "$"))
        introduces = not is_sibling or each.rstrip(" *_\"'").endswith((":", "?"))
        if introduces or (not position and not _LIST_ITEM.match(line)):
            if _DOUBT.search(each[-_LONGEST_LINE:]):
                return True
        if introduces:
            break
    return False


def _line_before(lines: list[str], number: int) -> str:
    """The line that a formula standing by itself answers, unless they are items of one list."""
    earlier = reversed(lines[max(0, number - 4) : number])
    before = next((each for each in earlier if re.search(r"\w", _after_opening(each))), "")
    item, earlier_item = _LIST_ITEM.match(lines[number]), re.match(r"[\s>]*", before)
    if item and earlier_item and not before.startswith("#"):
        nested = len(item[1]) > len(earlier_item[0])
        return before if nested or before.rstrip().endswith((":", "?")) else ""
    return before


def _after_opening(text: str) -> str:
    opening = _ANSWER_OPENING.match(text)
    return text[opening.end() :] if opening else text


def _passages_on(line: str, number: int, line_before: str) -> Iterator[Passage]:
    line = re.sub(r"`[^`]*`", "…", re.sub(r"\{\{c\d+::([^{}:]*)\}\}", r"\1", line))
    spans = [(each.start, each.end, each.tex) for each in find_maths(line)]
    is_latex = bool(spans)
    if not spans:
        line = without_emphasis(line)
        spans = _plain_spans(line)
    for start, end, source in spans:
        before, after = line[:start], line[end:]
        asked = _SEPARATOR.search(after) and not _SEPARATOR.search(before) and "|||" not in after
        continued = (
            re.match(r"\s*(?:[?×*/+·]\s*[\d$(]|\?|x\s*\d)", after)
            or (re.search(r"[\w)$]\s*[-−+×/]\s*$", before)
            and "=" in source)
        )
        if asked or continued:
            continue
        lead_in = before if re.search(r"\w", _after_opening(before)) else line_before
        shares_row = len(spans) > 1 and line.lstrip().startswith("|")
        opening = line[start:end].partition(source[:1])[0].count("\f")
        yield Passage(number + opening, source, is_latex, "" if shares_row else lead_in)


def _plain_spans(line: str) -> list[tuple[int, int, str]]:
    spans = []
    bullet = _LIST_ITEM.match(line)
    # Separators, table rules and quotes end a formula, as a full stop does.
    for cell in re.compile(r"(?:[^|\"“”:#>]|(?<=[-=])>)+").finditer(
        line, bullet.end() if bullet else 0
    ):
        for start, end in plain_formulas(cell[0]):
            source = cell[0][start:end].strip("'")
            if "/" in (trimmed := _WORDS_AFTER.sub("", source)):
                source = trimmed
            spans.append(
                (cell.start() + start, cell.start() + end, re.sub(r"\s\^[\w-]+$", "", source))
            )
    return spans
