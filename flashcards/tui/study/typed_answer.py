"""The field for a typed answer, its live preview, and the verdict on it."""

import textwrap
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Input

from flashcards.collection.session import Study
from flashcards.formulas.compare.verdict import KeyTerm, Verdict
from flashcards.formulas.typeset import typeset_inline
from flashcards.markup.focus import FENCE, with_fences_joined
from flashcards.text import printable
from flashcards.tui.card.widgets import CardText
from flashcards.tui.keys import key
from flashcards.tui.styled import MUTED

_SIGNS = {"right": ("✓", "success"), "wrong": ("✗", "error"), "unsure": ("?", "warning")}
_DIFFERENCE = "bold reverse $text-warning"  # reversed, so that it also shows without colour
_LABEL_CELLS = 7


class TypedAnswer(Vertical):
    DEFAULT_CSS = """
    TypedAnswer {
        height: auto; padding: 0 2 1 2; align-horizontal: center;
        & > * { max-width: 84; }
        #preview { max-height: 9; margin-bottom: 1; color: $text-muted; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("escape", "screen.stop_typing", "stop typing", "Put the answer field away."),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self.field = Input(placeholder="Your answer: words, a number or a formula", compact=True)
        self._preview = CardText(id="preview")

    def compose(self) -> ComposeResult:
        yield from (self._preview, self.field)

    def ask(self) -> None:
        self.field.clear()
        self._preview.display, self.display = False, True
        self.field.focus()

    def judged(self, width: int) -> Content:
        verdict = self._study.verdict
        return _verdict_text(verdict, self._study.typed, width) if verdict else Content()

    @on(Input.Changed)
    def _preview_reading(self) -> None:
        is_asking = self._study.current and not self._study.is_revealed
        tex = self._study.preview(self.field.value) if is_asking else None
        # Half-typed maths does not parse; the last reading stays rather than flicker.
        if tex:
            self._preview.show(f"$${tex}$$")
        self._preview.display = bool(tex or (self._preview.display and self.field.value))


def _verdict_text(verdict: Verdict, typed: str, width: int) -> Content:
    sign, colour = _SIGNS[verdict.outcome]
    lines = [
        Content.assemble(
            (f"{sign} ", f"bold $text-{colour}"), ("You typed ", MUTED), (printable(typed), "bold")
        ),
        Content.styled(printable(verdict.explanation), f"$text-{colour}"),
    ]
    if verdict.key_terms:
        lines += _key_term_lines(verdict.key_terms, width)
    if verdict.outcome == "unsure" and verdict.side_by_side:
        lines += [Content(), *map(_formula_line, ("Card", "Yours"), verdict.side_by_side)]
    return Content("\n").join(lines)


def _key_term_lines(terms: tuple[KeyTerm, ...], width: int) -> list[Content]:
    """The terms that were hit and those missed, told apart by a word as well as by colour."""
    lines = []
    for is_hit, label, style in ((True, "Hit", "$text-success"), (False, "Missed", "bold")):
        listed = ", ".join(printable(term.text) for term in terms if term.is_hit == is_hit)
        for number, row in enumerate(textwrap.wrap(listed, max(10, width - _LABEL_CELLS))):
            heading = "" if number else label
            lines.append(Content.assemble((heading.ljust(_LABEL_CELLS), MUTED), (row, style)))
    return lines


def _formula_line(label: str, tex: str) -> Content:
    """On one line, so that the two stand together and fit under any answer."""
    # The fences come in pairs, so every other stretch between them is marked.
    stretches = enumerate(FENCE.split(with_fences_joined(typeset_inline(tex)))[::2])
    pieces = ((text, _DIFFERENCE if n % 2 else "") for n, text in stretches)
    return Content.assemble((label.ljust(_LABEL_CELLS), MUTED), *pieces)
