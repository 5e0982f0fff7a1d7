"""A user who has never run flashcards, so that a measurement touches nobody's real folders."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_user():
    """Yields an empty folder for notes."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home = Path(name)
        os.environ["HOME"] = os.environ["USERPROFILE"] = name
        for kind in ("CACHE", "CONFIG", "DATA", "STATE"):
            os.environ[f"XDG_{kind}_HOME"] = str(home / kind.lower())
        (home / "notes").mkdir()
        yield home / "notes"
