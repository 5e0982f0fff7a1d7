"""Where the tests find their inputs."""

from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
CASES = PROJECT / "tests" / "cases"
# Other people's decks are not ours to ship. Tests that read them skip when they are absent.
PUBLIC = PROJECT.parent / "shared" / "public"
needs_public_data = pytest.mark.skipif(not PUBLIC.is_dir(), reason="no public data here")
