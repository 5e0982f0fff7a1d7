"""The app: the only package that imports Textual."""

import sys
from importlib import import_module

# Textual runs on asyncio, which loads OpenSSL if it can. The app opens no connection, so it saves
# those 4 ms: Python takes a module that is entered as None for one that is not installed.
if "ssl" not in sys.modules:
    sys.modules["ssl"] = None  # type: ignore[assignment]
    import_module("asyncio")
    del sys.modules["ssl"]
