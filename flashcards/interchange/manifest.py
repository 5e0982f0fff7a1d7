"""What earlier imports brought, so that the next can tell its own work from the user's.

Each import adds one file, named after its content, and reading is a union of them all, so sync
tools never see a conflict. A line is made of hashes only: like the journal, it may be published.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from flashcards.cards import Blank, Entry

FOLDER = ".flashcards/imports"
_ENDING = ".hashes"
_HASHER = blake2b(digest_size=7)  # quicker to copy than to make anew


class ImportRecord(NamedTuple):
    key: str  # of an entry's id, or of a copied file's path
    content: str
    deck: str = ""  # these three recognise a table's row, which has no id to go by
    front: str = ""
    back: str = ""


def digest(content: str | bytes) -> str:
    hasher = _HASHER.copy()
    hasher.update(content.encode(errors="replace") if isinstance(content, str) else content)
    return hasher.hexdigest()


def content_digest(entry: Entry) -> str:
    shape = _shape(entry.both_ways, entry.clozes, entry.tags)
    if entry.sibling_group or entry.typed:  # an entry without these keeps the digest that it had
        shape += f" {entry.sibling_group} {entry.typed} {entry.to_type}"
    return digest(f"{entry.front}\0{entry.back}\0{shape}")


@lru_cache(maxsize=256)
def _shape(both_ways: bool, clozes: tuple[tuple[Blank, ...], ...], tags: tuple[str, ...]) -> str:
    blanks = [[tuple(blank) for blank in cloze] for cloze in clozes]
    return f"{both_ways} {blanks} {sorted(set(tags))}"


class Manifest:
    def __init__(self, records: Iterable[ImportRecord] = ()) -> None:
        self.records = set(records)
        self._contents: dict[str, list[str]] = defaultdict(list)
        for record in self.records:
            self._contents[record.key].append(record.content)

    def knows(self, key: str) -> bool:
        return key in self._contents

    def wrote(self, key: str, content: str) -> bool:
        """Whether this content is an import's work, which the user has not changed since."""
        return content in self._contents.get(key, ())

    def addition(self, records: Iterable[ImportRecord]) -> dict[str, bytes]:
        """The file, if one is needed, that makes these records part of the manifest."""
        new = (record for record in records if record not in self.records)
        lines = sorted({" ".join(record).rstrip() for record in new})
        data = "\n".join([*lines, ""]).encode()
        return {f"{FOLDER}/{digest(data)}{_ENDING}": data} if lines else {}


def read_manifest(root: Path) -> Manifest:
    lines = (
        line.split()
        for file in filter(Path.is_file, (root / FOLDER).glob(f"*{_ENDING}"))
        for line in file.read_text("ascii", errors="replace").splitlines()
    )
    return Manifest(
        ImportRecord(*words) for words in lines if len(words) in (2, len(ImportRecord._fields))
    )
