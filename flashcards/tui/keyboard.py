"""Keys that come faster than the screen changes: typed ahead, or held down."""

from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from typing import Any

from textual.app import App
from textual.dom import DOMNode
from textual.events import Event

_FIRST_REPEAT_SECONDS = 0.15, 0.8
_LATER_REPEAT_SECONDS = 0.01, 0.1
_REPEATS_OF_A_HELD_KEY = 3


class TypeAhead:
    """Holds each key back until the one before it has had its effect.

    Textual sends a key to whatever has the focus as it arrives. Text typed straight after the key
    that opens a field would be lost or taken for commands, and a dialog could be closed twice.
    """

    def __init__(self, app: App[Any], deliver: Callable[[Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._waiting: deque[Event] = deque()
        self._is_busy = False

    async def take(self, event: Event) -> None:
        self._waiting.append(event)
        if not self._is_busy:
            await self._deliver_next()

    async def _deliver_next(self) -> None:
        self._is_busy = bool(self._waiting)
        if self._is_busy:
            way_up = (self._app.focused or self._app.screen).ancestors_with_self
            await self._deliver(self._waiting.popleft())
            self._follow(self._queues(way_up))

    def _queues(self, way_up: list[DOMNode]) -> Iterator[DOMNode]:
        yield from way_up  # behind the key
        yield from way_up  # behind any message that its action sent
        yield from self._app.screen_stack[-1:]  # which may be new, and yet to choose its focus

    def _follow(self, queues: Iterator[DOMNode]) -> None:
        # A widget that is being removed refuses the call, and is passed over.
        if not any(node.call_later(self._follow, queues) for node in queues):
            self._app.call_later(self._deliver_next)


class HeldKey:
    """Terminals report no releases, so a held key is known by its rhythm: a pause, then a run."""

    def __init__(self) -> None:
        self._key, self._at = "", 0.0
        self._repeats: int | None = None  # since the pause

    def is_held(self, key: str, at: float) -> bool:
        gap, is_same = at - self._at, key == self._key
        self._key, self._at = key, at
        if is_same and _FIRST_REPEAT_SECONDS[0] <= gap <= _FIRST_REPEAT_SECONDS[1]:
            self._repeats = 0
        elif is_same and self._repeats is not None and gap <= _LATER_REPEAT_SECONDS[1]:
            self._repeats += gap >= _LATER_REPEAT_SECONDS[0]
        else:
            self._repeats = None
        return (self._repeats or 0) >= _REPEATS_OF_A_HELD_KEY
