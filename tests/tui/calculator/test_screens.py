from random import Random

from textual.screen import Screen

from flashcards.cards import Card, Entry
from flashcards.confusion.drills import drill_for
from flashcards.tui.calculator.drill import DrillScreen
from flashcards.tui.calculator.screen import CalculatorScreen
from tests.tui.driving import assert_snapshot, screen_text


def drill(answer, *, revealed=True):
    card = Card("id", "note.md", Entry("Formula?", answer, "deck"))
    return DrillScreen(drill_for(card, {}), Random(1), revealed=revealed)


async def test_the_full_screen_opens_on_the_users_own_example(app_showing):
    async with app_showing(CalculatorScreen.for_collection).run_test() as pilot:
        await pilot.pause()
        assert "▸Week 3" in screen_text(pilot)
        await pilot.press("6")
        assert "6 / (6 + 4) = 60.0%" in screen_text(pilot)
        await pilot.press("escape")
    assert pilot.app.return_code == 0


async def test_the_look_of_the_calculator(app_showing):
    async with app_showing(CalculatorScreen.for_collection).run_test() as pilot:
        await pilot.pause()
        assert_snapshot(pilot, "calculator")


async def test_the_look_of_a_marked_drill(app_showing):
    async with app_showing(lambda _: Screen()).run_test() as pilot:
        await pilot.app.push_screen(drill(r"$b = r \frac{s_y}{s_x}$"))
        await pilot.press("2", "enter")
        assert_snapshot(pilot, "drill")


async def test_the_formula_can_come_from_any_card(app_showing, tmp_path):
    (tmp_path / "note.md").write_text("Force? || $F = ma$\n\nThe z-score? || $z = (x - m)/s$\n")
    app = app_showing(CalculatorScreen.for_collection)
    app.collection.refresh()
    async with app.run_test() as pilot:
        await pilot.press("ctrl+f", "z")
        await pilot.press("enter")
        await pilot.pause()
        assert "Read as z = (x − m) / s" in screen_text(pilot)


async def test_a_drill_names_the_mistake_and_sets_a_new_problem(app_showing):
    screen = drill(r"$Precision = \frac{TP}{TP+FP}$")
    async with app_showing(lambda _: Screen()).run_test() as pilot:
        await pilot.app.push_screen(screen)
        first = screen.exercise.problem.matrix
        await pilot.press(*f"{first.tp}/{first.tp + first.fn}", "enter")
        assert "That is recall" in screen_text(pilot)
        await pilot.press("enter")
        second = screen.exercise.problem.matrix
        await pilot.press(*f"{second.tp}/{second.tp + second.fp}", "enter")
        assert second != first
        assert "✓ Right." in screen_text(pilot)
        assert "1 of 2 right" in screen_text(pilot)


async def test_a_drill_shows_how_the_card_was_read_once_that_gives_nothing_away(app_showing):
    async with app_showing(lambda _: Screen()).run_test() as pilot:
        await pilot.app.push_screen(drill("$F = ma$", revealed=False))
        await pilot.press("x", "enter")
        assert "Type a number" in screen_text(pilot)
        assert "read as" not in screen_text(pilot)
        await pilot.press("backspace", "enter")
        assert "read as F = m × a" in screen_text(pilot)
