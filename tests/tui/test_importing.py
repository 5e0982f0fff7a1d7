from contextlib import closing

import pytest
from textual.widgets import Input, Static

from flashcards.collection import open_collection
from flashcards.tui.app import FlashcardsApp
from flashcards.tui.screens.importing import ImportScreen
from flashcards.tui.screens.page import Page


@pytest.fixture
def collection(tmp_path):
    with closing(open_collection(tmp_path)) as opened:
        yield opened


@pytest.fixture
async def pilot(collection, home):
    (home / "Downloads" / "term 1").mkdir(parents=True)
    (home / "Downloads" / "term 1" / "[b]pets.csv").write_text("E[X^2],mean square\n")
    (home / "Downloads" / "wide.csv").write_text("gato,el,cat\n")
    async with FlashcardsApp(Page, collection, watch=False).run_test() as running:
        await running.app.push_screen(ImportScreen(collection))
        yield running


async def shown_after(pilot, *keys):
    await pilot.press(*keys)
    await pilot.pause()
    await pilot.app.workers.wait_for_complete()
    await pilot.pause()
    return str(pilot.app.screen.query_one(Static).content)


async def test_a_file_is_picked_previewed_and_only_then_imported(pilot, collection):
    preview = await shown_after(pilot, "down", "enter", "enter")
    assert "Ready to import  1 card in 1 deck" in preview
    assert "E[X^2]" in preview
    assert not list(collection.folder.iterdir())

    assert "Imported" in await shown_after(pilot, "enter")
    assert [card.question for card in collection.cards()] == ["E[X^2]"]
    await pilot.press("enter")
    await pilot.pause()
    assert len(pilot.app.screen_stack) == 1


async def test_an_ambiguous_table_is_settled_without_leaving_the_app(pilot):
    assert "not clear which columns" in await shown_after(pilot, "w", "enter")
    assert "→ cat" in await shown_after(pilot, "c", *"q,-,a", "enter")


async def test_a_path_dropped_on_the_terminal_replaces_the_folder_on_offer(pilot, home):
    pilot.app.screen.query_one(Input).value += f"'{home / 'Downloads' / 'term 1' / '[b]pets.csv'}' "
    await pilot.pause()
    assert "Ready to import" in await shown_after(pilot, "enter")


async def test_the_delimiter_and_the_header_can_be_overruled(pilot, home):
    (home / "Downloads" / "wide.csv").write_text("front/back\ngato/cat\n")
    assert "--delimiter" in await shown_after(pilot, "w", "enter")
    assert "1 card in" in await shown_after(pilot, "d", "/", "enter")
    assert "2 cards in" in await shown_after(pilot, "h")
