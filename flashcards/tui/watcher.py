"""The job that keeps the index up to date while the app runs."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from threading import Event
from typing import TypeVar

from textual.message_pump import MessagePump

from flashcards.collection import Collection
from flashcards.collection.memory import update_model
from flashcards.problems import FlashcardsError
from flashcards.progress import Progress
from flashcards.tui.jobs import Jobs

_News = TypeVar("_News")

# Loaded while the first question is being read, so that the first answer does not wait.
_NEEDED_SOON = (
    "flashcards.formulas.typeset",
    "flashcards.formulas.latex.to_mathml",
    "flashcards.collection.recording",
    "flashcards.storage.identity.link",
    "flashcards.tui.card.blocks",
)


class Watcher:
    """Starts at once, and calls back on the screen's thread.

    `changed` is told whether the notes changed too, and `counted` how many problems they have.
    """

    def __init__(
        self,
        app: MessagePump,
        collection: Collection,
        *,
        changed: Callable[[bool], object],
        counted: Callable[[int], object],
        failed: Callable[[FlashcardsError], object],
        keep_watching: bool,
    ) -> None:
        self._changed = partial(app.call_later, self._unless_stopped, changed)
        self._counted = partial(app.call_later, self._unless_stopped, counted)
        self._failed = partial(app.call_later, self._unless_stopped, failed)
        self._keep_watching = keep_watching
        self._stop = Event()
        self._jobs = Jobs(app, collection, failed)
        self._jobs.start(self._watch, lambda _: None)

    def stop(self) -> None:
        self._stop.set()
        self._jobs.close()

    def _unless_stopped(self, tell: Callable[[_News], object], news: _News) -> None:
        """The app may be in another folder by now, of which this news would be untrue."""
        if not self._stop.is_set():
            tell(news)

    def _watch(self, collection: Collection, progress: Progress) -> None:
        from flashcards.collection.recording import note_edits

        for module in _NEEDED_SOON:
            import_module(module)
        with suppress(FlashcardsError):  # the next grade says so if the disk is full
            note_edits(collection, progress)
        self._follow_up(collection, progress)
        if self._keep_watching:
            self._follow_changes(collection, progress)

    def _follow_changes(self, collection: Collection, progress: Progress) -> None:
        from flashcards.collection.watch import changes

        with suppress(FlashcardsError):  # for a note that was saved before the watching began
            collection.refresh(progress)
            self._changed(False)
        for notes_too in changes(collection, self._stop):
            try:
                if notes_too:
                    collection.refresh(progress)
                else:
                    collection.refresh_history()
            except FlashcardsError as error:
                self._failed(error)
                continue
            self._changed(notes_too)
            if notes_too:
                self._follow_up(collection, progress)

    def _follow_up(self, collection: Collection, progress: Progress) -> None:
        """Count the problems and fit the model. Both can wait if another process has the index."""
        from flashcards.collection.check import count_problems, findings

        with suppress(FlashcardsError):
            self._counted(count_problems(findings(collection, progress)))
            if update_model(collection, progress):
                self._changed(False)
