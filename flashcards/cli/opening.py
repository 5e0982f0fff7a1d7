"""Opening a collection for a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from flashcards.cli.progress_line import showing_progress
from flashcards.collection import Collection, open_collection
from flashcards.storage.changes import silently


@contextmanager
def opened(
    path: Path | None, *, despite_settings: bool = False, may_be_new: bool = False
) -> Iterator[Collection]:
    """A collection whose slow work shows progress for as long as the block lasts."""
    with showing_progress() as progress:
        collection = open_collection(
            path, progress=progress, despite_settings=despite_settings, may_be_new=may_be_new
        )
        yield collection
    collection.store.progress = silently
