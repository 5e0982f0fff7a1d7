"""Draws a card's Markdown and maths as styled lines of text."""

from textual.content import Content

from flashcards.cards import FOCUS_END, FOCUS_START
from flashcards.formulas.latex.macros import NO_MACROS, Macros
from flashcards.markup.focus import FENCE, is_open_after
from flashcards.markup.placeholders import GLUE
from flashcards.markup.source import FORMULA, Source, prepare, without_reserved
from flashcards.text import printable
from flashcards.tui.card.runs import Run, content_of, focused, paragraph, runs_of

_LONGEST_SUMMARISED = 2_000


def lay_out(
    markdown: str, width: int, macros: Macros = NO_MACROS, *, spare: int = 0
) -> list[Content]:
    """The card's lines. None is wider than `width`, but tables and code may take `spare` more."""
    source, width = _source_of(markdown), max(width, 2)
    if source.is_plain:
        return (
            paragraph(focused(runs_of(source.text, source)), width, macros) if source.text else []
        )
    from flashcards.markup.parser import parse
    from flashcards.tui.card.blocks import Column, blocks_of

    return Column(source, macros, width, spare).blocks(blocks_of(parse(source)))


def summary_line(markdown: str, macros: Macros = NO_MACROS) -> str:
    """The start of a card as one line of plain text, for a row in a list."""
    source = _source_of(markdown[:_LONGEST_SUMMARISED])
    if "\n" in source.text:
        from flashcards.markup.syntax import without_line_marks

        source = source._replace(text=without_line_marks(source.text))
    text = content_of(focused(_inline_runs(source)), macros).plain
    return " ".join(text.replace(GLUE, " ").split())


def _inline_runs(source: Source) -> list[Run]:
    """The text with its inline markup read; as typed if that would leave nothing."""
    as_typed = runs_of(source.text, source)
    if source.is_plain:
        return as_typed
    from flashcards.markup.parser import parse_inline
    from flashcards.tui.card.inline import inline_runs

    paragraphs = (parse_inline(f"{text} ", source.text) for text in source.text.split("\n\n"))
    runs = [run for tokens in paragraphs for run in inline_runs(tokens, source)]
    return runs if any(run.formula or run.text.strip() for run in runs) else as_typed


def _source_of(markdown: str) -> Source:
    """Text that cannot command the terminal, with fences that pair up in each line and formula."""
    source = prepare(printable(without_reserved(markdown)).expandtabs(4))
    return _with_fences_paired(source) if FENCE.search(markdown) else source


def _with_fences_paired(source: Source) -> Source:
    from flashcards.markup.focus_by_line import fenced_by_line

    pieces: list[str] = []
    position, is_open = 0, False
    for number, found in enumerate(FORMULA.finditer(source.text)):
        before, formula = source.text[position : found.start()], source.formulas[number]
        was_open = is_open_after(before, is_open)
        is_open = is_open_after(formula.tex, was_open)
        if FENCE.search(formula.tex):
            tex = FOCUS_START * was_open + formula.tex + FOCUS_END * is_open
            source.formulas[number] = formula._replace(tex=tex)
            pieces += before, FOCUS_END * was_open, found[0], FOCUS_START * is_open
        else:
            pieces += before, found[0]
        position = found.end()
    return source._replace(text=fenced_by_line("".join(pieces) + source.text[position:]))
