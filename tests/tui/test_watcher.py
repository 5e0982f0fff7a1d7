import asyncio
from threading import Event

from flashcards.collection import check, watch
from flashcards.problems import FlashcardsError
from flashcards.tui.decks.screen import DeckScreen
from tests.tui.driving import running, screen_text, wait_for


async def test_a_folder_can_be_left_before_its_watching_has_begun(notes):
    notes.write("a.md", "Capital of Peru? || Lima\n")
    async with running(DeckScreen, notes.open()) as pilot:
        pilot.app.open_folder(notes.folder)
        pilot.app.open_folder(notes.folder)
        await pilot.pause(0.1)
        assert pilot.app.is_running


async def test_watching_goes_on_when_the_index_is_too_busy_to_count_problems(notes, monkeypatch):
    def busy(*_):
        raise FlashcardsError("The index is busy.")

    monkeypatch.setattr(check, "findings", busy)
    notes.write("a.md", "Capital of Peru? || Lima\n")
    async with running(DeckScreen, notes.open(), watch=True) as pilot:
        for attempt in range(100):  # nothing tells when the watching has begun
            notes.write("zoology.md", f"Legs of a spider? || {attempt}\n")
            await pilot.pause(0.3)
            if "zoology" in screen_text(pilot):
                break
        await wait_for(pilot, "zoology")


async def test_a_folder_that_is_left_in_mid_refresh_says_nothing_more(notes, monkeypatch):
    began, ended = Event(), Event()

    def saved_on_leaving(_, stop):
        if not began.is_set():
            began.set()
            stop.wait()
            notes.write("b.md", "Legs of a spider? || 8\n")
            yield True
            ended.set()

    monkeypatch.setattr(watch, "changes", saved_on_leaving)
    notes.write("a.md", "Capital of Peru? || Lima\n")
    async with running(DeckScreen, notes.open(), watch=True) as pilot:
        assert await asyncio.to_thread(began.wait, 30)
        pilot.app.open_folder(notes.folder)
        assert await asyncio.to_thread(ended.wait, 30)
        await pilot.pause(0.1)
        assert "Stopped" not in screen_text(pilot)
