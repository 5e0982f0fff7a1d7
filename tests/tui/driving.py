"""Running the app under Textual's pilot, and reading its screen."""

import os
from contextlib import asynccontextmanager
from pathlib import Path

from flashcards.tui.app import FlashcardsApp

SNAPSHOTS = Path(__file__).parent / "snapshots"


@asynccontextmanager
async def running(first_screen, collection, *, size=(80, 24), watch=False):
    app = FlashcardsApp(first_screen, collection, watch=watch)
    async with app.run_test(size=size, notifications=True) as pilot:
        await pilot.pause()
        yield pilot
    collection.close()


def screen_text(pilot):
    strips = pilot.app.screen._compositor.render_strips()
    return "".join(f"{strip.text.rstrip()}\n" for strip in strips)


async def wait_for(pilot, text):
    """For what another thread brings about."""
    for _ in range(500):
        if text in screen_text(pilot):
            return
        await pilot.pause(0.02)
    raise AssertionError(f"{text!r} never appeared:\n{screen_text(pilot)}")


async def click_on(pilot, text):
    lines = screen_text(pilot).split("\n")
    y = next(number for number, line in enumerate(lines) if text in line)
    await pilot.click(offset=(lines[y].index(text), y))
    await pilot.pause()


def assert_snapshot(pilot, name):
    """Run the tests with UPDATE_SNAPSHOTS=1 to accept a new look."""
    file = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOTS.mkdir(exist_ok=True)
        file.write_text(screen_text(pilot), encoding="utf-8")
    assert screen_text(pilot) == file.read_text(encoding="utf-8")
