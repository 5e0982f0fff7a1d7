from contextlib import closing

import pytest

from flashcards.collection import open_collection
from flashcards.tui.app import FlashcardsApp


@pytest.fixture
def app_showing(tmp_path):
    """The app over a folder that holds one example, on a screen made from its collection."""
    (tmp_path / "mine.yaml").write_text("examples: [{name: Week 3, tp: 8, fp: 2, fn: 4, tn: 86}]")
    with closing(open_collection(tmp_path)) as collection:
        yield lambda screen: FlashcardsApp(lambda: screen(collection), collection, watch=False)


@pytest.fixture(autouse=True)
def no_animation(monkeypatch):
    monkeypatch.setattr("textual.constants.TEXTUAL_ANIMATIONS", "none")
