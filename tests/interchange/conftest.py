from contextlib import ExitStack, closing

import pytest

from flashcards.collection import open_collection


@pytest.fixture
def collection_of(tmp_path):
    """Opens a new folder that holds the given files."""
    with ExitStack() as stack:

        def make(files=None, name="cards"):
            folder = tmp_path / name
            folder.mkdir(exist_ok=True)
            for path, content in (files or {}).items():
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_bytes(
                    content.encode() if isinstance(content, str) else content
                )
            return stack.enter_context(closing(open_collection(folder)))

        yield make


@pytest.fixture
def collection(collection_of):
    return collection_of()


@pytest.fixture
def anki(tmp_path):
    """An empty collection of Anki's own engine, which is the referee."""
    engine = pytest.importorskip("anki.collection")
    (tmp_path / "anki").mkdir()
    referee = engine.Collection(str(tmp_path / "anki" / "collection.anki2"))
    yield referee
    referee.close()
