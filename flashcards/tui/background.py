"""Reading the collection off the screen's thread, so that no key waits for a query."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

from textual.widget import Widget

from flashcards.collection import Collection
from flashcards.problems import FlashcardsError

_Answer = TypeVar("_Answer")
# The key that asked is shown first. A thread that starts at once competes with its repaint.
_TIME_TO_PAINT_SECONDS = 0.008


class BackgroundReader(Generic[_Answer]):
    """Only the latest question is answered. Both callbacks run on the screen's thread."""

    def __init__(
        self,
        owner: Widget,
        answered: Callable[[_Answer], None],
        failed: Callable[[FlashcardsError], None],
    ) -> None:
        self._owner, self._answered, self._failed = owner, answered, failed
        self._thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="reader")
        self._own: Collection | None = None
        self._awaited: Future[_Answer] | None = None
        self._is_closed = False

    def ask(self, shared: Collection, read: Callable[[Collection], _Answer]) -> None:
        if self._awaited:
            self._awaited.cancel()
        self._awaited = self._thread.submit(self._read, shared, read)
        self._awaited.add_done_callback(lambda done: self._owner.call_later(self._deliver, done))

    def finish(self) -> None:
        """Wait for the answer, for a key that must not act on the one before."""
        if self._awaited:
            self._deliver(self._awaited)

    def forget(self) -> None:
        """Have the next question read the disk again, settings and all."""
        self._thread.submit(self._close_own)

    def close(self) -> None:
        self._is_closed, self._awaited = True, None
        self.forget()
        self._thread.shutdown(wait=False)

    def _deliver(self, future: Future[_Answer]) -> None:
        if future is self._awaited:
            self._awaited = None
            try:
                answer = future.result()
            except FlashcardsError as error:
                self._failed(error)
            else:
                self._answered(answer)

    def _read(self, shared: Collection, read: Callable[[Collection], _Answer]) -> _Answer:
        time.sleep(_TIME_TO_PAINT_SECONDS)
        self._own = self._own or shared.reopen(self._halt_if_closed)
        return read(self._own)

    def _close_own(self) -> None:
        if self._own:
            self._own.close()
            self._own = None

    def _halt_if_closed(self, _activity: str, _done: int, _total: int) -> None:
        if self._is_closed:
            raise FlashcardsError("Stopped.")
