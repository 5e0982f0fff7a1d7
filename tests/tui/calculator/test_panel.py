from contextlib import asynccontextmanager

from textual.app import App
from textual.events import Key

from flashcards.cards import Card, Entry
from flashcards.confusion.examples import Example, known_examples
from flashcards.confusion.matrix import Matrix
from flashcards.tui.calculator.panel import CalculatorPanel


def card(question, answer):
    return Card(question, "note.md", Entry(question, answer, "deck"))


RECALL = card("Formula for recall?", r"$Recall = \frac{TP}{TP+FN}$")
MISTAKEN = card("Formula for recall again?", r"$Recall = \frac{TP}{TP+FP}$")
Z_SCORE = card("The z-score?", r"$z = \frac{x - \mu}{\sigma}$")


class Host(App):
    BINDINGS = (("escape", "hear('escape')"), ("3", "hear('3')"))

    def __init__(self, panel):
        super().__init__()
        self.panel, self.heard = panel, []

    def compose(self):
        yield self.panel

    def action_hear(self, key):
        self.heard.append(key)


@asynccontextmanager
async def calculator(card=None, *, revealed=True, examples=None):
    panel = CalculatorPanel(examples or known_examples(), list, {})
    panel.follow(card, revealed=revealed)
    async with Host(panel).run_test(size=(40, 22)) as pilot:
        panel.focus_matrix()
        await pilot.pause()
        yield pilot


def lit(app):
    return {cell.id for cell in app.query("Cell.-used")}


async def test_metrics_follow_the_counts_as_they_are_typed(shown):
    async with calculator() as pilot:
        await pilot.press("3", "tab", "0", "tab", "1", "escape")
        assert "3 / (3 + 1) = 75.0%" in shown(pilot.app)
        assert all(name in shown(pilot.app) for name in ("Specificity", "NPV", "F1", "MCC"))
        assert pilot.app.heard == ["escape"]


async def test_counts_typed_in_one_burst_land_in_their_own_cells():
    async with calculator() as pilot:
        for key in ("2", "0", "tab", "7", "enter", "1", "0", "enter", "9"):
            pilot.app.post_message(Key(key, key if key.isdigit() else None))
        await pilot.pause(0.1)
        assert pilot.app.panel.grid.read() == Matrix(20, 7, 10, 9)


async def test_a_bad_count_is_marked_in_place_and_leaves_no_stale_result(shown):
    async with calculator() as pilot:
        await pilot.press("-", "3")
        assert "✗TP" in shown(pilot.app)
        assert "TP cannot be negative" in shown(pilot.app)
        assert "%" not in shown(pilot.app)


async def test_an_undefined_metric_gives_its_reason(shown):
    async with calculator() as pilot:
        await pilot.press("0", "down", "0")
        assert "undefined" in shown(pilot.app)
        assert "no case is actually positive" in " ".join(shown(pilot.app).split())


async def test_choosing_a_metric_lights_its_cells():
    async with calculator() as pilot:
        assert lit(pilot.app) == {"tp", "fn"}
        await pilot.press("down", "down", "down")
        assert lit(pilot.app) == {"tp", "fp"}


async def test_beta_can_be_set(shown):
    async with calculator() as pilot:
        pilot.app.panel.metrics.focus_first()
        await pilot.press(*["down"] * 7, "tab", "3")
        assert "F3 score" in shown(pilot.app)


async def test_a_click_transposes_to_the_layout_of_scikit_learn(shown):
    async with calculator() as pilot:
        await pilot.click("MatrixGrid Note", offset=(1, 0))
        await pilot.pause()
        rows = [" ".join(row.split()) for row in shown(pilot.app).splitlines()[2:4]]
        assert rows == ["Actual − TN 72 FP 8", "Actual + FN 2 TP 18"]


async def test_picking_an_example_fills_the_matrix_and_checks_what_was_published(shown):
    async with calculator() as pilot:
        await pilot.press("ctrl+o", "down")
        await pilot.pause()
        text = " ".join(shown(pilot.app).split())
        assert "TN 1820" in text
        assert "✓ Recall published 67% 20 / (20 + 10) = 66.7%" in text


async def test_no_view_gives_the_answer_away_until_asked(shown):
    async with calculator(RECALL, revealed=False) as pilot:
        for _ in range(4):
            text = shown(pilot.app).replace(" ", "")
            assert not any(clue in text for clue in ("TP+FN", "18+2", "18/20"))
            assert not lit(pilot.app)
            await pilot.press("ctrl+o")
        await pilot.press("ctrl+r")
        assert "TP / (TP + FN)" in shown(pilot.app)
        pilot.app.panel.follow(MISTAKEN, revealed=False)
        await pilot.pause()
        assert "TP / (TP + FN)" not in shown(pilot.app)


async def test_the_formula_of_a_revealed_card_is_tried_on_every_example(shown):
    async with calculator(RECALL) as pilot:
        assert "fits 5 of 5 worked examples" in shown(pilot.app)
        pilot.app.panel.follow(MISTAKEN, revealed=True)
        await pilot.press("ctrl+o", "ctrl+o")
        assert "✗ This is precision, not recall." in shown(pilot.app)
        assert "18 / (18 + 8) = 69.2%" in shown(pilot.app)


async def test_a_typed_formula_is_named(shown):
    async with calculator() as pilot:
        await pilot.press("ctrl+o", "ctrl+o", *"tn/(fp+tn)")
        assert "✓ This is specificity." in shown(pilot.app)
        assert lit(pilot.app) == {"tn", "fp"}


async def test_any_other_formula_gets_a_field_for_each_variable(shown):
    async with calculator(Z_SCORE) as pilot:
        await pilot.press("8", "enter", "5", "enter", "2")
        assert "z = (8 − 5) / 2 = 1.5" in shown(pilot.app)


async def test_precision_falls_as_the_prevalence_is_lowered(shown):
    async with calculator() as pilot:
        await pilot.click("#what-if-tab")
        await pilot.pause()
        assert "Prevalence 20.0% → precision 69.2%" in shown(pilot.app)
        pilot.app.panel.what_if.focus_first()
        await pilot.press("left", "left")
        await pilot.pause()
        assert "Prevalence 10.0% → precision 50.0%" in shown(pilot.app)


async def test_odd_examples_show_as_typed_in_every_view(shown):
    odd = [Example("[/$] [b]", Matrix(0, 0, 0, 0)), Example("Huge", Matrix(1, 10**12, 0, 10**12))]
    async with calculator(RECALL, examples=odd) as pilot:
        for _ in range(4):
            assert "[/$] [b]" in shown(pilot.app)
            await pilot.press("ctrl+n", "ctrl+o", "ctrl+n")
