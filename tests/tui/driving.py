"""Running the app under Textual's pilot, and reading its screen."""

import asyncio
import os
from contextlib import asynccontextmanager
from pathlib import Path

from textual.events import Key
from textual.keys import key_to_character
from textual.pilot import Pilot

from flashcards.tui.app import FlashcardsApp

SNAPSHOTS = Path(__file__).parent / "snapshots"


class PatientPilot(Pilot):
    """Textual's own takes an idle processor for an idle app, which a busy machine belies."""

    async def press(self, *keys):
        for key in keys:
            await super().press(key)
            await self.settle()

    async def burst(self, *keys):
        """All at once, as from a fast typist on a slow link."""
        for key in keys:
            self.app.post_message(Key(key, key_to_character(key)))
        await self.settle()

    async def settle(self):
        async with asyncio.timeout(30):
            await self.pause()
            while self.app.is_running and self._has_work():
                await self.pause()

    def _has_work(self):
        app = self.app
        return (
            app.type_ahead.is_busy
            or app.screen._layout_required
            or app.screen._callbacks
            or any(node.message_queue_size for node in (app, app.screen, *app.screen.query("*")))
        )


@asynccontextmanager
async def running(first_screen, collection, *, size=(80, 24), watch=False):
    app = FlashcardsApp(first_screen, collection, watch=watch)
    app.animation_level = "none"
    async with app.run_test(size=size, notifications=True):
        pilot = PatientPilot(app)
        await pilot.settle()
        yield pilot
    collection.close()


def screen_text(pilot):
    strips = pilot.app.screen._compositor.render_strips()
    return "".join(f"{strip.text.rstrip()}\n" for strip in strips)


async def wait_for(pilot, text):
    """For what another thread brings about."""
    for _ in range(750):
        if text in screen_text(pilot):
            return
        await pilot.pause(0.02)
    raise AssertionError(f"{text!r} never appeared:\n{screen_text(pilot)}")


async def click_on(pilot, text, times=1):
    lines = screen_text(pilot).split("\n")
    y = next(number for number, line in enumerate(lines) if text in line)
    await pilot.click(offset=(lines[y].index(text), y), times=times)
    await pilot.settle()


def assert_snapshot(pilot, name):
    """Run the tests with UPDATE_SNAPSHOTS=1 to accept a new look."""
    file = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOTS.mkdir(exist_ok=True)
        file.write_text(screen_text(pilot), encoding="utf-8")
    assert screen_text(pilot) == file.read_text(encoding="utf-8")
