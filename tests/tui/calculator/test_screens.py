from contextlib import closing
from random import Random

from textual.app import App

from flashcards.cards import Card, Entry
from flashcards.collection import open_collection
from flashcards.confusion.drills import drill_for
from flashcards.tui.calculator.drill import DrillScreen
from flashcards.tui.calculator.screen import CalculatorScreen


def drill(answer, **options):
    card = Card("id", "note.md", Entry("Formula?", answer, "deck"))
    return DrillScreen(drill_for(card, {}), Random(1), **options)


async def test_the_full_screen_opens_on_the_users_own_example(tmp_path, shown):
    (tmp_path / "mine.yaml").write_text("examples: [{name: Week 3, tp: 8, fp: 2, fn: 4, tn: 86}]")
    with closing(open_collection(tmp_path)) as collection:
        async with App().run_test(size=(80, 24)) as pilot:
            await pilot.app.push_screen(CalculatorScreen.for_collection(collection))
            await pilot.pause()
            assert "▸Week 3" in shown(pilot.app)
            await pilot.press("6")
            assert "6 / (6 + 4) = 60.0%" in shown(pilot.app)
            await pilot.press("escape")
            assert not isinstance(pilot.app.screen, CalculatorScreen)


async def test_a_drill_names_the_mistake_and_sets_a_new_problem(shown):
    screen = drill(r"$Precision = \frac{TP}{TP+FP}$")
    async with App().run_test() as pilot:
        await pilot.app.push_screen(screen)
        first = screen.exercise.problem.matrix
        await pilot.press(*f"{first.tp}/{first.tp + first.fn}", "enter")
        assert "That is recall" in shown(pilot.app)
        await pilot.press("enter")
        second = screen.exercise.problem.matrix
        await pilot.press(*f"{second.tp}/{second.tp + second.fp}", "enter")
        assert second != first
        assert "✓ Right." in shown(pilot.app)
        assert "1 of 2 right" in shown(pilot.app)


async def test_a_drill_shows_how_the_card_was_read_once_that_gives_nothing_away(shown):
    async with App().run_test() as pilot:
        await pilot.app.push_screen(drill("$F = ma$", revealed=False))
        await pilot.press("x", "enter")
        assert "Type a number" in shown(pilot.app)
        assert "read as" not in shown(pilot.app)
        await pilot.press("backspace", "enter")
        assert "read as F = m × a" in shown(pilot.app)
