"""The calculator as a panel beside a card: the matrix above, and a view of it below."""

from collections.abc import Sequence
from typing import ClassVar, Self, cast

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.events import Click
from textual.style import Style
from textual.widgets import Static

from flashcards.cards import Card
from flashcards.collection import Collection
from flashcards.formulas.latex.macros import NO_MACROS, Macros
from flashcards.metrics.classes import MOST_TYPED_CLASSES, ClassMatrix, read_labels
from flashcards.metrics.example_files import known_examples
from flashcards.metrics.examples import Example, of_classes
from flashcards.metrics.names import metrics_named_in
from flashcards.metrics.scores import threshold_text
from flashcards.metrics.table import METRICS
from flashcards.practice.card_formula import is_about_the_matrix
from flashcards.text import one_line
from flashcards.tui.calculator.base import Picked, Sheet, View, set_text
from flashcards.tui.calculator.class_grid import YOUR_CLASSES, ClassGrid
from flashcards.tui.calculator.classes_view import ClassesView
from flashcards.tui.calculator.curves_view import CurvesView
from flashcards.tui.calculator.examples_view import ExamplesView
from flashcards.tui.calculator.file_prompts import ask_for_file
from flashcards.tui.calculator.formula_view import FormulaView
from flashcards.tui.calculator.matrix_grid import MatrixGrid
from flashcards.tui.calculator.metrics_view import MetricsView
from flashcards.tui.calculator.what_if_view import WhatIfView
from flashcards.tui.dialogs import Prompt
from flashcards.tui.keys import key
from flashcards.tui.page import Page
from flashcards.tui.styled import MUTED, WidthAwareText, muted, strong


class CalculatorPanel(Vertical):
    DEFAULT_CSS = """
    CalculatorPanel {
        width: 40;
        padding: 0 1;
        #title, #tabs { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
        &.beside-card {
            width: 1fr; min-width: 40; max-width: 58; border-left: solid $foreground 20%;
        }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("ctrl+o", "next_view", "next view", "Go round the calculator's views."),
        key("ctrl+l", "read_file", "file", "Load a file of predictions."),
        key("ctrl+k", "name_classes", "classes", "Name the classes of a larger matrix."),
        key("ctrl+n", "next_example", "next example", "Fill the matrix with the next example."),
        key("ctrl+g", "more_metrics", "more metrics", "List all the metrics.", show=False),
        key("ctrl+t", "transpose", "transpose", "Swap the rows and the columns.", show=False),
        key("ctrl+f", "pick_card", "pick a card", "Take the formula from any card.", show=False),
        key("ctrl+r", "disclose", "workings", "Show workings before the reveal.", show=False),
        key("left", "step_threshold(False)", "lower", "Lower the threshold.", show=False),
        key("right", "step_threshold(True)", "raise", "Raise the threshold.", show=False),
        key("escape", "unfold", "all classes", "Go back from the 2×2 to all the classes."),
        # These must not reach the study screen, where they would grade the card.
        Binding("enter,1,2,3,4", "ignore", show=False),
    ]

    def __init__(
        self, worked: Sequence[Example], macros: Macros = NO_MACROS, file: Example | None = None
    ) -> None:
        super().__init__()
        self._examples = [file, *worked] if file else list(worked)
        self._place = 0
        self._card: Card | None = None
        self._card_is_open = True
        self._concealed = self._view_was_chosen = self._is_ready = False
        self.title_line = Static(id="title")
        self.tab_line = WidthAwareText(self._draw_tabs, id="tabs")
        self.grid, self.class_grid = MatrixGrid(self._picked.matrix), ClassGrid()
        self.by_class, self.curves, self.metrics = ClassesView(), CurvesView(), MetricsView()
        self.examples, self.what_if = ExamplesView(self._examples), WhatIfView()
        self.formula = FormulaView(worked, macros)
        self._view: View = self.metrics

    @classmethod
    def for_collection(cls, collection: Collection, file: Example | None = None) -> Self:
        return cls(known_examples(collection.deckless_yaml()), collection.macros, file)

    @property
    def _picked(self) -> Example:
        return self._examples[self._place]

    @property
    def views(self) -> list[View]:
        return [self.by_class, self.curves, self.metrics, self.examples, self.formula, self.what_if]

    @property
    def _tabs(self) -> list[View]:
        return [view for view in self.views if view.applies_to(self._picked)]

    def compose(self) -> ComposeResult:
        yield from (self.title_line, self.grid, self.class_grid, self.tab_line, *self.views)

    def on_mount(self) -> None:
        self._is_ready = True
        self._take_card()

    def on_resize(self) -> None:
        self.lay_out()

    def follow(self, card: Card | None, *, revealed: bool) -> None:
        """Tell the calculator which card is in view. It may be called before it is mounted."""
        self._card, self._card_is_open = card, revealed
        if self._is_ready:
            self._take_card()

    def focus_matrix(self) -> None:
        """Put the cursor where typing or the arrows are likeliest to be wanted."""
        self.call_later(self._focus_numbers)

    def _focus_numbers(self) -> None:
        if self._view in (self.by_class, self.curves) or (
            self._view is self.formula and self.formula.is_scalar
        ):
            self._view.focus_first()
        else:
            self.grid.focus_first()

    def _take_card(self) -> None:
        card, is_open = self._card, self._card_is_open
        self._concealed = card is not None and not is_open and is_about_the_matrix(card)
        self.formula.follow(card, revealed=is_open)
        named = metrics_named_in(f"{card.question}\n{card.answer * is_open}") if card else []
        metric = self.formula.metric or (METRICS[named[0]] if named else None)
        self.metrics.open_on(metric, self.formula.check())
        if not self._view_was_chosen:
            self._view = self.formula if self.formula.is_scalar else self._tabs[0]
        self._redraw()

    def _draw_tabs(self, width: int) -> Content:
        tabs = [
            Content.styled(
                view.TITLE, "bold underline $text-primary" if view is self._view else MUTED
            ).stylize(Style.from_meta({"action": f"open_view({view.id!r})"}))
            for view in self._tabs
        ]
        if (line := Content("  ").join(tabs)).cell_length <= width:
            return line
        shown = (
            [muted("‹"), *tabs[1:]] if self._view is self._tabs[-1] else [*tabs[:-1], muted("›")]
        )
        return Content(" ").join(shown)

    def _redraw(self) -> None:
        self._recalculate()
        self.lay_out()

    @on(MatrixGrid.Edited)
    def _recalculate(self) -> None:
        sheet = Sheet(self._picked, self.grid.read(), self._concealed)
        if sheet.matrix is not None:
            self.grid.caption(_caption(self._picked) if sheet.example is self._picked else "")
        shown = self._picked if self._shows_classes else sheet.example
        set_text(
            self.title_line,
            strong("Calculator") + muted(f"  {one_line(shown.name)}" if shown else ""),
        )
        for view in {self._view, self.examples}:
            view.show(sheet)
        self._light()

    @property
    def _shows_classes(self) -> bool:
        return self._picked.classes is not None and self._view in (self.by_class, self.examples)

    def lay_out(self) -> None:
        """Show the open view, below the kind of grid that goes with it."""
        self.class_grid.display, self.grid.display = self._shows_classes, not self._shows_classes
        self.class_grid.fit(self.size.height // 2 + 1)
        for view in self.views:
            view.display = view is self._view
        self.tab_line.refresh()

    @on(View.Chose)
    def _light(self) -> None:
        self.grid.light(None if self._concealed else self._view.metric)
        if classes := self._picked.classes:
            is_lit = self._view is self.by_class and not self._concealed
            self.class_grid.show(classes, self.by_class.chosen_class if is_lit else None)

    def _open(self, view: View) -> None:
        self._view, self._view_was_chosen = view, True
        self._redraw()
        view.focus_first()

    def _pick(self, example: Example) -> None:
        """Fill the matrix. If the example brings a view of its own, such as Curves, open that."""
        old_tabs = self._tabs
        self._keep(example)
        self.grid.fill(example.matrix)
        if self._tabs != old_tabs and self._view in (self.by_class, self.curves, self.metrics):
            self._view = self._tabs[0]
            if not self.examples.has_focus_within:
                self.focus_matrix()
        self._redraw()

    def _keep(self, example: Example) -> None:
        """List the example, so that a file or typed classes outlast a look at others.

        It replaces the one of its name, as another class or count of it does, or else goes first.
        """
        names = [each.name for each in self._examples]
        if example in self._examples:
            self._place = self._examples.index(example)
        elif example.name not in names:
            self._place = 0
            self._examples.insert(0, example)
        elif example.name != self._picked.name:
            self._place = names.index(example.name)
        self._examples[self._place] = example

    def _start_on(self, example: Example) -> None:
        self._pick(example)
        self._open(self._tabs[0])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "unfold":
            return self._view is self.metrics and self._picked.classes is not None
        return action != "step_threshold" or self._picked.scores is not None

    def action_ignore(self) -> None:
        pass

    def action_unfold(self) -> None:
        self._open(self.by_class)

    def action_next_view(self) -> None:
        self._open(self._tabs[(self._tabs.index(self._view) + 1) % len(self._tabs)])

    def action_open_view(self, name: str) -> None:
        self._open(self.query_one(f"#{name}", View))

    def action_next_example(self) -> None:
        self._pick(self._examples[(self._place + 1) % len(self._examples)])

    def action_more_metrics(self) -> None:
        self.metrics.toggle_others()
        self._open(self.metrics)

    def action_transpose(self) -> None:
        self.grid.transpose()
        self.class_grid.transpose()

    def action_pick_card(self) -> None:
        self._open(self.formula)
        self.formula.pick_card()

    def action_disclose(self) -> None:
        self.follow(self._card, revealed=True)

    def action_step_threshold(self, upward: bool) -> None:
        picked, scores = self._picked, self._picked.scores
        threshold = scores.next_threshold(picked.matrix, upward=upward) if scores else None
        if threshold is not None:
            self._examples[self._place] = picked.at_threshold(threshold)
            self.grid.fill(self._picked.matrix)
            self._recalculate()

    def action_read_file(self) -> None:
        ask_for_file(cast(Page, self.screen), self._start_on)

    def action_name_classes(self) -> None:
        classes = self._picked.classes or ClassMatrix((), {})

        def accept(typed: str) -> None:
            self._start_on(of_classes(YOUR_CLASSES, classes.with_labels(read_labels(typed))))
            self.call_after_refresh(self.class_grid.focus_first)

        prompt = Prompt(
            "Which classes?",
            echo=lambda typed: "A {0}×{0} matrix".format(len(read_labels(typed))),
            accept=accept,
            example="cat, dog, owl",
            value=", ".join(classes.labels) if len(classes.labels) <= MOST_TYPED_CLASSES else "",
        )
        self.app.push_screen(prompt)

    async def on_click(self, click: Click) -> None:
        if "action" in click.style.meta:
            await self.run_action(click.style.meta["action"])

    @on(Picked)
    def _take_example(self, event: Picked) -> None:
        self._pick(event.example)

    @on(ClassesView.Folded)
    def _fold(self) -> None:
        self._open(self.metrics)

    @on(MatrixGrid.Left)
    def _enter_view(self) -> None:
        self._view.focus_first()


def _caption(example: Example) -> str:
    """Which class is positive, and from which score."""
    if example.classes:
        return f"“{example.positive}” against the rest"
    rule = "" if example.threshold is None else f", from score {threshold_text(example.threshold)}"
    return example.positive and f"“{example.positive}” is positive{rule}"
