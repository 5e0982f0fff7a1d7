"""The formulas that a note asserts: all of them, unless it says that one is a mistake."""

import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from flashcards.formulas.parsing.find_formulas import plain_formulas
from flashcards.markup.maths import find_maths
from flashcards.markup.prose import ProseLine, prose_lines
from flashcards.markup.syntax import SIDE_SEPARATOR

_LONGEST_LINE = 2_000
_MOST_LINES_ABOVE = 6
_MOST_FORMULAS_ON_A_LINE = 20
_NEARBY = 300  # characters

# For lower case. Each choice opens with its own letter, which lets the search skip ahead.
_WORTH_READING = re.compile(
    r"true|false|precision|recall|specificity|sensitivity|ppv|npv"
    r"|t(?<![a-z].)_?\{?[pn]|f(?<![a-z].)_?\{?[pn]"
    r"|f(?:(?<![a-z].)[-_{\\]*)?(?:[012]|beta|β)"  # F-1 and microF1, but not ref-12
)
_DIVISION = re.compile(r"/|frac|\\over|÷")
# A classifier is wrong too, so "wrong predictions" and "the model's mistakes" do not count.
_MISTAKE = r"""
    (?<!model's\ )(?<!model\ is\ )(?<!classifier\ )
    \b(?:mistakes?|mistaken(?:ly)?|wrong(?:ly)?|incorrect(?:ly)?|erroneous(?:ly)?|misconceptions?
      |myth|typo|bug(?:gy)?|flawed|tempting|(?:an|the|common)\ errors?|not\ (?:right|correct|true)
      |(?:bad|fix|correct\ th[ei]s?)(?=:|\ (?:this|line|formula))
      |(?:do\ not|don['’]t|never)\ (?:write|use))
    \b(?!\ (?:pred|class|pos|neg|label|ident|flag|detect|rate|result|guess|case|diagnos|made))
    |[✗✘❌]|\\x?cancel"""
# Before a formula: "A common mistake is to write …", "Recall is not …", "True or false: …".
_DOUBT = re.compile(
    rf"""{_MISTAKE}|\btrue\ or\ false|\bfalse\ that|\bwrote\b|\bconfuse\b.*\bwrite\b
    |\b(?:which\b.*\b(?:is|are)|is\ (?:this|that|it))\ (?:right|correct|true)\b|of\ the\ following
    |(?:\b(?:not|never|instead\ of|rather\ than)|n['’]t|≠|!=)
      (?:(?:\ (?:this|be))?[\s:]*|\ (?!forget)\w+\s*)$""",
    re.IGNORECASE | re.VERBOSE,
)
# After it: "… is wrong", "… ❌", or the answer "No" to a card that asks about it.
_RETRACTION = re.compile(
    rf"""\W*(?:(?:an?|answer|back|this|that|which|it|is|was|would|be|common|formula)\b\W*)*
    (?:{_MISTAKE}|(?:no|false)(?:\ *[-–—.,:!(]\B|$))""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_END = re.compile(r"[.!?;]\s+(?=\W*[A-Z])")
# What was taken for a formula goes on: `$…$ × 2`, `TP / all` before `actual positives`, or one
# branch of a program's `… if binary else …`.
_GOES_ON = re.compile(r"\s*[×*/+·x]\s*[\d$(]|(?<=[a-z]{3}) +[a-z]| +if [^.,;]{1,80} else ")
_BEGUN = re.compile(r"\d\s*[-−*×·]\s*$")  # `2 ×`, perhaps on the line above
_CHOICE_LETTER = re.compile(r"\(?[a-eA-E][.)]\s")
# Separators, arrows, dashes and quotes end a formula in plain text, as a full stop does.
_BETWEEN_FORMULAS = re.compile(r"([|\"“”:#→⇒—\n←]|<-+|[-=]+>|^[a-e]\) |[^\x00-\u2e7f]+)")
_IN_BRACKETS = re.compile(r"[A-Za-z][\w ]{2,} \(([^()]*/ ?\([^()]*\))\)(?![^=]*[=/])")  # Recall (…)
_WORDS_AFTER = re.compile(
    r"(?<=\))\s+(?:[-–(]+\s*)?(?!times|divided|multiplied|over|plus|minus|out\b)"
    r"[a-zA-Z]{2,}\b(?!\s*[-+*/)]).*|\s\(i\.e\..*"
)


class Passage(NamedTuple):
    line: int
    source: str
    is_latex: bool
    before: str  # the words on its line, back to the formula before it
    after: str  # the rest of its line, and the next line if that may be its caption
    above: tuple[str, ...]  # the lines that lead up to it, the nearest first


class _Written(NamedTuple):
    start: int
    end: int
    source: str
    is_latex: bool


def passages(path: str, note: str) -> Iterator[Passage]:
    is_yaml = path.lower().endswith((".yaml", ".yml"))
    if is_yaml:  # inside double quotes, each backslash is written twice
        note = re.sub(r"\\\\(?=[a-zA-Z])", r"\\", note)
    title = ProseLine(0, PurePosixPath(path).stem, opener="# ")
    lines = [
        line
        for line in prose_lines(note, indents_are_code=not is_yaml)
        if len(line.markdown) <= _LONGEST_LINE and re.search(r"\w", line.markdown)
    ]
    for place, line in enumerate(lines):
        if _WORTH_READING.search(line.markdown.lower()) and (formulas := _formulas_on(line.text)):
            earlier = lines[max(0, place - _MOST_LINES_ABOVE) : place]
            earlier = [title, *earlier][-_MOST_LINES_ABOVE:]
            below = lines[place + 1] if place + 1 < len(lines) else ProseLine(0, "")
            above = _lead_up(line, earlier, is_yaml=is_yaml)
            if not _is_offered_for_judgement(line, above, below):
                yield from _asserted(line, formulas, above, below)


def _lead_up(line: ProseLine, earlier: Sequence[ProseLine], *, is_yaml: bool) -> list[ProseLine]:
    """The lines above, the nearest first, as far as a heading or the start of the card."""
    if line.labels:
        names = [each.markdown for each in line.labels if not _is_formula(each)]
        return [ProseLine(line.number, ": ".join(filter(None, names)))]
    above = [line]
    for before in reversed(earlier):
        is_at_start = above[-1].is_heading or (is_yaml and above[-1].is_item)
        if is_at_start or before.labels or SIDE_SEPARATOR.search(before.markdown):
            break
        above.append(before)
    return above[1:]


def _is_formula(line: ProseLine) -> bool:
    return "+" in line.markdown and bool(_DIVISION.search(line.markdown))


def _is_offered_for_judgement(line: ProseLine, above: list[ProseLine], below: ProseLine) -> bool:
    """Whether the line is one choice of a quiz, or is announced or followed as a mistake."""
    rivals = [each for each in (*above[:1], below) if _is_formula(each)]
    announcement = next((each for each in above if not _is_formula(each)), ProseLine(0, ""))
    said = announcement.text.rstrip("\"'")
    is_unnamed_item = line.is_item and not re.search("[=:]", line.text)
    is_choice = rivals and "?" in said and (is_unnamed_item or _CHOICE_LETTER.match(line.text))
    if said.endswith((":", "?")) and not announcement.is_heading:
        is_announced = _DOUBT.search(_last_sentence(said))
    else:
        is_announced = _RETRACTION.fullmatch(re.sub(r"(?: formula)?\W*$", "", said))
    # "Wrong:" on the next line is about what comes after it.
    is_retracted = _RETRACTION.match(below.text) and not (
        below.is_heading or below.text.endswith(":") or SIDE_SEPARATOR.search(below.text)
    )
    return bool(line.is_open_task or is_choice or is_announced or is_retracted)


def _last_sentence(text: str) -> str:
    return str(_SENTENCE_END.split(text)[-1])


def _asserted(
    line: ProseLine, formulas: list[_Written], above: list[ProseLine], below: ProseLine
) -> Iterator[Passage]:
    text, lead_up = line.text, tuple(each.text[:_NEARBY] for each in above)
    is_caption = not (below.is_heading or below.is_item or re.search(r"[:?|=]", below.text))
    position = 0
    for start, end, source, is_latex in formulas[:_MOST_FORMULAS_ON_A_LINE]:
        before, after = text[position:start][-_NEARBY:], text[end : end + _NEARBY]
        position = end if re.search("=|/|frac", source) else position
        is_asked = after.lstrip().startswith("?")
        said = _last_sentence(before)
        is_doubted = any(map(_DOUBT.search, (said, said + source.partition("=")[0])))
        is_retracted = any(map(_RETRACTION.match, SIDE_SEPARATOR.split(after)))
        is_part = _GOES_ON.match(text, end) or _BEGUN.search(before or "".join(lead_up[:1]))
        if not (is_asked or is_doubted or is_retracted or is_part):
            rows_down = text.count("\n", 0, max(start, text.find(source[:1], start)))
            number = line.number + min(rows_down, line.markdown.count("\n"))
            caption = f"{after}\n{below.text[:_NEARBY]}" if is_caption else after
            yield Passage(number, source, is_latex, before, caption, lead_up)


def _formulas_on(text: str) -> list[_Written]:
    formulas: list[_Written] = []
    position = 0
    for maths in find_maths(text):
        formulas += _plain_formulas(text[position : maths.start], position)
        formulas.append(_Written(maths.start, maths.end, maths.tex, is_latex=True))
        position = maths.end
    return formulas + list(_plain_formulas(text[position:], position))


def _plain_formulas(text: str, offset: int) -> Iterator[_Written]:
    for stretch in _BETWEEN_FORMULAS.split(text):
        for start, end in plain_formulas(stretch):
            if bracketed := _IN_BRACKETS.match(stretch, start, end):
                start, end = bracketed.span(1)
            source = stretch[start:end].strip("'")
            if "/" in (trimmed := _WORDS_AFTER.sub("", source)):
                source, end = trimmed, start + len(trimmed)
            # "Recall =" before a formula in dollar signs is a lead-in, not a formula.
            if re.search(r"[/\\÷]|\b1\s*[-−–]|=.*[-−–]", source) and not source.endswith("="):
                yield _Written(offset + start, offset + end, source, "\\" in source)
        offset += len(stretch)
