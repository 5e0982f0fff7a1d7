"""A user who has never run flashcards, so that a measurement touches nobody's real folders."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.users import new_user


@contextmanager
def scratch_user():
    """Yields an empty folder for notes."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home = Path(name)
        os.environ |= new_user(home)
        (home / "notes").mkdir()
        yield home / "notes"
