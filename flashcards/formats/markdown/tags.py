"""Tags, and the decks that they name."""

import re
from collections.abc import Iterable
from functools import lru_cache

from flashcards.formats.markdown.obsidian_settings import Vault

# Obsidian's rule: anything but punctuation and spaces, and not digits alone.
_TAG_CHARACTER = r"""[^\s!-,.:-@\[-^`{-~\u2000-\u200c\u200e-\u206f\u3000-\u3002\ufde0-\ufdef]"""
TAG = re.compile(rf"#(?<!\S#)(?=\d*+{_TAG_CHARACTER})({_TAG_CHARACTER}+)")


def root_of(tag: str, roots: Iterable[str]) -> str | None:
    """Which of the roots a tag is, or is nested under."""
    nested = f"{tag.lower()}/"
    return next((root for root in roots if nested.startswith(f"{root.lower()}/")), None)


@lru_cache(maxsize=1024)
def deck_named_by(tag: str, vault: Vault) -> str | None:
    """None for an ordinary tag, and "" for a deck tag that leaves the naming to the file."""
    root = root_of(tag, vault.deck_tags)
    if root is None:
        return None
    # Among several roots, such as #spanish and #french, the root is what tells decks apart.
    says_nothing = len(vault.deck_tags) == 1 or root.lower() in ("flashcards", "flashcard")
    return (tag[len(root) :] if says_nothing else tag).strip("/")


def sort_tags(tags: Iterable[str], vault: Vault) -> tuple[tuple[str, ...], list[str]]:
    """The ordinary tags, and the decks that the others name."""
    named = {tag: deck_named_by(tag, vault) for tag in tags}
    ordinary = tuple(tag for tag, deck in named.items() if deck is None)
    return ordinary, [deck for deck in named.values() if deck is not None]
