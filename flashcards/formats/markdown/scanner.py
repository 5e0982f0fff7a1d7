"""One pass down a note's lines, which finds each card and where it ends."""

import re
from collections.abc import Sequence

from flashcards.formats.markdown import hashcards, logseq, paragraphs
from flashcards.formats.markdown.entry_builder import EntryBuilder
from flashcards.formats.markdown.lines import (
    BLANK,
    DECK_COMMENT,
    Line,
    block_text,
    opening_text,
    underlined_level,
    unquoted,
)
from flashcards.formats.markdown.syntax import Syntax
from flashcards.formats.markdown.tags import TAG, root_of
from flashcards.formats.markdown.typo_warnings import missing_label
from flashcards.formats.separators import Split
from flashcards.markup import spans
from flashcards.markup.syntax import BULLET, HEADING, RULE, opener_length

_MARGIN = " \t>"
_BLOCK_OPENINGS = (spans.TABLE, spans.MATHS, spans.CODE_BLOCK)
_LONGEST_LEAD_IN = 12  # lines of headings and tags between two cards
_TAGS_ALONE = re.compile(rf"(?:{TAG.pattern}\s*)+")


class Scanner:
    def __init__(self, lines: Sequence[Line], syntax: Syntax, builder: EntryBuilder) -> None:
        self._lines = lines
        self._syntax = syntax
        self._builder = builder
        self._dividers = syntax.divider_lines(lines)
        self._paragraph: list[Line] = []  # lines that are in no card so far
        self._runs_on = False  # whether those lines are a cloze passage with blank lines in it
        self._next_stop = -1  # the next end marker or divider, once looked for
        self.card_lines = 0  # how many belong to `||`, `Q:` and `C:` cards

    def run(self) -> None:
        lines, index = self._lines, 0
        while index < len(lines):
            if lines[index] is not BLANK:
                index = self._read(index)
                continue
            index = self._after_blanks(index) if self._paragraph else index + 1
            if self._paragraph and not self._divides(index) and not self._cloze_runs_on(index):
                self._end_paragraph()
        self._end_paragraph()

    def _read(self, index: int) -> int:
        """Read whatever starts at a line, and return where to go on."""
        line, syntax = self._lines[index], self._syntax
        mask = line.mask
        if index in self._dividers:
            return self._read_multi_line(index)
        if mask[1:2] == ":" and syntax.is_deck and hashcards.opens_block(line):
            block = hashcards.block_at(self._lines, index, self._ends_labelled)
            # `Q: Why?::Because` has its answer in its own line. `Q: Why std::map?` has none.
            if not (hashcards.lacks_answer(block) and syntax.split(line)) or mask.endswith("?"):
                return self._read_labelled(index, block)
        if (
            "ard" in line.text
            and not self._is_plugin_card(index)
            and (start := logseq.card_start(self._lines, index, len(self._paragraph))) is not None
        ):
            del self._paragraph[len(self._paragraph) - (index - start) :]
            self._end_paragraph()
            return max(index + 1, logseq.read_card(self._lines, start, self._builder))
        split = syntax.split(line)
        # A line just above a divider is its question, whatever separators it holds.
        if (
            split
            and (line.schedules or index + 1 not in self._dividers)
            and DECK_COMMENT not in mask
        ):
            return self._read_one_line(index, split)
        self._read_text(index)
        return index + 1

    def _is_plugin_card(self, index: int) -> bool:
        """Whether a `#card` on this line is a tag for the Obsidian plugin, and not Logseq's."""
        vault = self._syntax.vault
        is_deck_tag = vault.configured and root_of("card", vault.deck_tags) is not None
        return is_deck_tag or self._divides(index + 1)

    def _read_text(self, index: int) -> None:
        line = self._lines[index]
        heading = HEADING.match(line.mask)
        stands_alone = (
            heading
            or RULE.match(line.mask)
            or line.mask == self._syntax.end_marker
            or _is_directive(line)
        )
        if stands_alone:
            level = self._underlined_level(index)
            self._end_paragraph()
            if level:
                self._builder.enter_heading(level, self._lines[index - 1].text)
        if line.mask != self._syntax.end_marker and not RULE.match(line.mask):
            self._paragraph.append(line)
        if heading and self._divides(self._after_blanks(index + 1)):
            return
        if line.schedules or stands_alone:
            self._end_paragraph()
        if heading:
            self._builder.enter_heading(len(heading[1]), line.text[heading.end() :])

    def _underlined_level(self, index: int) -> int:
        """That of the heading that a rule makes of the line above it; 0 if that is a cloze."""
        above, rule = self._lines[index - 1], self._lines[index]
        if self._paragraph != [above] or rule.mask == self._syntax.end_marker:
            return 0
        return 0 if paragraphs.has_marks([above], self._syntax) else underlined_level(above, rule)

    def _read_one_line(self, index: int, split: Split) -> int:
        if self._paragraph:
            self._end_paragraph()
        line = self._lines[index]
        text = line.text
        start, end, both_ways, certain = split
        front = text[:start]
        has_opener = not front[:1].isalpha()
        if has_opener:
            front = _without_opener(front)
        card: Sequence[Line] = (line,)
        back = text[end:].strip()
        may_go_on = not back or (has_opener and self._is_indented(index + 1))
        if certain and may_go_on and (rest := self._rest_of_answer(index, back)):
            card, back = (line, *rest), f"{back}\n{block_text(rest)}".lstrip()
        if certain or _is_unspaced_card(line.mask, split):
            self.card_lines += len(card)
        paragraphs.add_sides(self._builder, card, front.rstrip(), back, both_ways)
        return index + len(card)

    def _rest_of_answer(self, index: int, back: str) -> Sequence[Line]:
        """The lines under a `||` card that finish it: a wrapped list item, or the whole answer."""
        lines, end = self._lines, index + 1
        while end < len(lines) and not lines[end - 1].schedules:
            line = lines[end]
            if line is BLANK or not _belongs_under(lines[index], back, line, lines[index + 1]):
                break
            if self._syntax.split(line) or self._divides(end + 1) or self._divides(end):
                break
            if hashcards.opens_block(line) or _is_directive(line) or "{{c" in line.text:
                break
            end += 1
        return lines[index + 1 : end]

    def _read_multi_line(self, index: int) -> int:
        lines, question = self._lines, self._paragraph
        self._paragraph, self._runs_on = [], False
        divider = lines[index]
        start, end = self._answer_extent(index)
        answer = block_text(lines[start:end])
        mark = self._syntax.divider(divider.mask)
        if self._is_quoted(divider):
            answer = unquoted(answer)
        card = [*question, divider, *lines[start:end]]
        if mark.startswith("||"):
            self.card_lines += sum(line is not BLANK for line in card)
        if self._syntax.is_deck or question or answer:
            both_ways = self._syntax.dividers[mark]
            paragraphs.add_sides(self._builder, card, opening_text(question), answer, both_ways)
        return end

    def _answer_extent(self, divider: int) -> tuple[int, int]:
        lines = self._lines
        start = self._after_blanks(divider + 1)
        if start == len(lines) or (start > divider + 1 and not self._answers(start, divider)):
            return divider + 1, divider + 1
        quoted = self._is_quoted(lines[divider])
        end = following = start
        while following < len(lines) and not self._ends_answer(following, start, end, quoted):
            end = following + 1
            if lines[following].schedules:
                break
            following = self._after_blanks(end)
        return start, end

    def _answers(self, index: int, divider: int) -> bool:
        """Whether a line is the answer to a divider, though a blank line comes between them."""
        line = self._lines[index]
        if self._syntax.split(line) or HEADING.match(line.mask) or self._opens_card(index):
            return False
        is_spaced_out = divider > 0 and self._lines[divider - 1] is BLANK
        return is_spaced_out or bool(self._syntax.end_marker) or _opens_block(line)

    def _ends_answer(self, index: int, start: int, end: int, quoted: bool) -> bool:
        """Whether the answer so far, from `start` to `end`, stops short of the line at `index`."""
        line, syntax = self._lines[index], self._syntax
        if line.mask.strip() == syntax.end_marker or (quoted and not line.mask.strip(_MARGIN)):
            return True
        if index == start:
            return False
        if syntax.split(line) or _is_directive(line):
            return True
        if index == end:
            return bool(RULE.match(line.mask)) and not syntax.end_marker
        if syntax.end_marker and self._marker_follows(index):
            return False
        announced = self._lines[end - 1].mask.rstrip("*_").endswith((":", "："))
        return not (announced and _opens_block(line))

    def _read_labelled(self, index: int, block: Sequence[Line]) -> int:
        self._end_paragraph()
        found = len(self._builder.entries)
        hashcards.read_block(block, self._builder)
        end = index + len(block)
        self._report_stray_text(end)
        if len(self._builder.entries) > found:
            self.card_lines += sum(line is not BLANK for line in block)
        return end

    def _report_stray_text(self, end: int) -> None:
        """Text after the `---` that ends a `Q:` or `C:` block may be a card without its label."""
        rule = self._after_blanks(end)
        if rule == len(self._lines) or self._lines[rule].mask != "---":
            return
        start = self._after_blanks(rule + 1)
        if start == len(self._lines) or self._opens_card(start):
            return
        line = self._lines[start]
        is_frame = line.mask[0] == "#" or RULE.match(line.mask) or line.mask.startswith("A:")
        if not (is_frame or self._syntax.split(line) or paragraphs.has_marks([line], self._syntax)):
            self._builder.problems.append(missing_label(self._builder.path, line))

    def _end_paragraph(self) -> None:
        if self._paragraph:
            paragraphs.read_paragraph(self._paragraph, self._syntax, self._builder)
            self._paragraph, self._runs_on = [], False

    def _cloze_runs_on(self, index: int) -> bool:
        """Whether a cloze passage goes on past a blank line, as it does up to an end marker."""
        if not (self._syntax.end_marker and self._marker_follows(index)):
            return False
        self._runs_on = self._runs_on or paragraphs.has_marks(self._paragraph, self._syntax)
        if self._runs_on:
            self._paragraph.append(BLANK)
        return self._runs_on

    def _marker_follows(self, index: int) -> bool:
        """Whether the end marker, or the note's end, comes before the next divider."""
        if index > self._next_stop:
            self._next_stop = index
            while self._next_stop < len(self._lines) and not self._is_stop(self._next_stop):
                self._next_stop += 1
        return not self._divides(self._next_stop)

    def _is_stop(self, index: int) -> bool:
        line = self._lines[index]
        return line.mask.strip() == self._syntax.end_marker or self._divides(index)

    def _ends_labelled(self, index: int) -> bool:
        """Whether a `Q:` or `C:` block ends before this line, which follows a blank one.

        An `A:` may hold headings and `::`, so only another card, or its headings, can end it.
        """
        for ahead in range(index, min(index + _LONGEST_LEAD_IN, len(self._lines))):
            line = self._lines[ahead]
            if not (line is BLANK or HEADING.match(line.mask) or _TAGS_ALONE.fullmatch(line.mask)):
                return self._opens_card(ahead)
        return True

    def _opens_card(self, index: int) -> bool:
        """Whether the paragraph that starts at a line is surely a card of its own."""
        line = self._lines[index]
        split = self._syntax.split(line)
        if split and (split.certain or line.schedules):
            return True
        if hashcards.opens_block(line) or _is_directive(line):
            return True
        while index < len(self._lines) and self._lines[index] is not BLANK:
            if hashcards.opens_block(self._lines[index]):
                break
            if self._divides(index) or "{{c1::" in self._lines[index].text:
                return True
            index += 1
        return False

    def _divides(self, index: int) -> bool:
        return index in self._dividers

    def _is_quoted(self, divider: Line) -> bool:
        """`> ?` is, even where that is the vault's own divider; `>>` and `-->` are not."""
        mark = self._syntax.divider(divider.mask)
        return ">" in divider.mask.removesuffix(mark) or (mark[0] == ">" and mark[-1] != ">")

    def _is_indented(self, index: int) -> bool:
        return index < len(self._lines) and self._lines[index].mask[:1].isspace()

    def _after_blanks(self, index: int) -> int:
        while index < len(self._lines) and self._lines[index] is BLANK:
            index += 1
        return index


def _is_directive(line: Line) -> bool:
    return line.mask.startswith(DECK_COMMENT) or paragraphs.is_embedded_deck(line)


def _opens_block(line: Line) -> bool:
    """Whether a line starts a table, a list, a formula or code."""
    mask = line.mask.lstrip(_MARGIN)
    return mask.startswith(_BLOCK_OPENINGS) or spans.TABLE in mask or bool(BULLET.match(mask))


def _belongs_under(card: Line, back: str, line: Line, first_below: Line) -> bool:
    """Whether a line goes on with the answer of the one-line card above it."""
    if HEADING.match(line.mask) or RULE.match(line.mask):
        return False
    if BULLET.match(card.mask):
        is_wrapped_text = not (BULLET.match(line.mask) or "::" in line.mask)
        return line.indent > card.indent and (is_wrapped_text or not back)
    # A line of code may end in an "or" too, so a question or a block must show this to be a card.
    is_question = card.mask.rstrip("|*_ \t").endswith(("?", ":"))
    return not back and (is_question or _opens_block(first_below))


def _without_opener(front: str) -> str:
    """The question without its bullet, unless that is all of it, as in `* || times`."""
    if question := front[opener_length(front) :].strip():
        return question
    return "" if front.strip() == "-" else front.strip()


def _is_unspaced_card(mask: str, split: Split) -> bool:
    is_bars = mask.startswith("||", split.start) and mask.count("||") == 1
    is_empty_cell = mask.count("|") > 4  # as in a|b|c|d||e
    return is_bars and not is_empty_cell and " || " not in mask
