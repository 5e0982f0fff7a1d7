"""Finding the few cards that a fingerprint might be about, without looking at the rest."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from zlib import crc32

from msgspec.structs import replace

from flashcards.cards import Card
from flashcards.storage.events import Fingerprint
from flashcards.storage.history import MARK_LENGTH
from flashcards.storage.identity import card_key, digest, recognised_sides, side_hash
from flashcards.storage.index import Index
from flashcards.storage.likeness import Candidate, Likeness, Setting, Verdict, compare
from flashcards.storage.rows import load_cards
from flashcards.storage.schema import LAST_POSITION, POSITION_BITS, first_row, rows_of
from flashcards.storage.sketch import sketch_of
from flashcards.storage.survey import Survey

# Past this many cards with one side in common, only those near the old place are considered.
_CROWD = 32
_NEIGHBOURS_EACH_WAY = 4
_MOST_CACHED = 4096


def path_hash(survey: Survey, name: str) -> int:
    """Relative to the journal that records it, so that it is the same on every machine."""
    return crc32(name.removeprefix(survey.root_of(name)).encode())


def heading_hash(card: Card) -> int:
    return side_hash("/".join(card.entry.headings))


def place_mark(key: str, path: int, heading: int) -> str:
    """How a fingerprint names an identical card that stood somewhere else."""
    return digest(key, str(path), str(heading))[:MARK_LENGTH]


class Candidates:
    """Valid for as long as the index's cards do not change."""

    def __init__(self, index: Index, survey: Survey) -> None:
        self._index = index
        self._survey = survey
        self._cache: dict[int, tuple[Card, Candidate]] = {}

    def fingerprint(self, row: int) -> Fingerprint:
        """How the card in a row reads now, with the cards that must not be mistaken for it."""
        [(card, candidate)] = self._load([row])
        file_id = row >> POSITION_BITS
        copies = self._index.column(
            "SELECT row FROM cards WHERE key = ? LIMIT ?", candidate.key, _CROWD
        )
        bare = Fingerprint(
            *(candidate.key, candidate.question_hash, candidate.answer_hash),
            *(path_hash(self._survey, card.path), candidate.heading_hash, row & LAST_POSITION),
            copy=self._copy_number(candidate) if len(copies) > 1 else 0,
            sketches=(sketch_of(candidate.question).encode(), sketch_of(candidate.answer).encode()),
        )
        alike = [*self.sharing_a_side(bare, [file_id]), *self.nearby(bare, [file_id], skip=row)]
        marks = {other.key[:MARK_LENGTH] for _, other in alike if other.row != row}
        for other, copy in self._load([copy for copy in copies if copy != row]):
            marks.add(copy.key[:MARK_LENGTH])
            marks.add(place_mark(copy.key, path_hash(self._survey, other.path), copy.heading_hash))
        return replace(bare, lookalikes=tuple(sorted(marks)))

    def root(self, row: int) -> str:
        """The folder whose journal records the card in a row."""
        [(card, _)] = self._load([row])
        return self._survey.root_of(card.path)

    def homes(self, old: Fingerprint) -> list[int]:
        """The file that a card was in or, if that is gone, the files that its neighbours are in."""
        return self._files_by_hash.get(old.path) or self._new_homes.get(old.path, [])

    def with_key(self, key: str) -> list[Candidate]:
        rows = self._index.column("SELECT row FROM cards WHERE key = ? LIMIT ?", key, _CROWD)
        return [candidate for _, candidate in self._load(rows)]

    def sharing_a_side(
        self, old: Fingerprint, homes: Sequence[int]
    ) -> Iterator[tuple[Likeness, Candidate]]:
        by_question, _ = self._sharing("question_hash", old.question, old, homes)
        by_answer, answer_count = self._sharing("answer_hash", old.answer, old, homes)
        return self._compared(old, {*by_question, *by_answer}, homes, answer_count > 1)

    def nearby(
        self, old: Fingerprint, homes: Sequence[int], skip: int = 0
    ) -> Iterator[tuple[Likeness, Candidate]]:
        reach = range(
            max(0, old.position - _NEIGHBOURS_EACH_WAY), old.position + _NEIGHBOURS_EACH_WAY + 1
        )
        rows = {first_row(home) + position for home in homes for position in reach} - {skip}
        return self._compared(old, rows, homes, answer_is_common=True)

    def _compared(
        self, old: Fingerprint, rows: Iterable[int], homes: Sequence[int], answer_is_common: bool
    ) -> Iterator[tuple[Likeness, Candidate]]:
        for _, candidate in self._load(sorted(rows)):
            in_same_file = candidate.row >> POSITION_BITS in homes
            likeness = compare(old, candidate, Setting(in_same_file, not homes, answer_is_common))
            if likeness.verdict is not Verdict.DIFFERENT:
                yield likeness, candidate

    def _sharing(
        self, column: str, value: int, old: Fingerprint, homes: Sequence[int]
    ) -> tuple[list[int], int]:
        """Rows with this side, and how many there are, counting no further than a crowd."""
        select = f"SELECT row FROM cards WHERE {column} = ?"
        rows = self._index.column(f"{select} LIMIT ?", value, _CROWD + 1)
        if len(rows) <= _CROWD:
            return rows, len(rows)
        near = []
        within = f"{select} AND row BETWEEN ? AND ? ORDER BY row"
        for home in homes:
            (first, last), middle = rows_of(home), first_row(home) + old.position
            near += self._index.column(f"{within} LIMIT ?", value, middle, last, _CROWD // 2)
            near += self._index.column(f"{within} DESC LIMIT ?", value, first, middle, _CROWD // 2)
        return near, len(rows)

    def _copy_number(self, card: Candidate) -> int:
        count = "SELECT count(*) FROM cards WHERE key = ? AND row >= ? AND row < ?"
        return int(self._index.value(count, card.key, card.row & ~LAST_POSITION, card.row))

    def _load(self, rows: Sequence[int]) -> list[tuple[Card, Candidate]]:
        if len(self._cache) > _MOST_CACHED:
            self._cache.clear()
        if missing := [row for row in rows if row not in self._cache]:
            for row, card in load_cards(self._index, missing):
                self._cache[row] = card, _candidate(row, card)
        return [self._cache[row] for row in rows if row in self._cache]

    @cached_property
    def _files_by_hash(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for file_id, name in self._index.read("SELECT id, path FROM files"):
            found.setdefault(path_hash(self._survey, name), []).append(file_id)
        return found

    @cached_property
    def _new_homes(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for old_path, file_id in self._index.read(
            f"""SELECT DISTINCT path_hash, card >> {POSITION_BITS} FROM histories
            WHERE is_exact AND path_hash IN (SELECT path_hash FROM histories WHERE is_exact = 0)"""
        ):
            found.setdefault(old_path, []).append(file_id)
        # A note that was scattered over many has no successor.
        return {path: files for path, files in found.items() if len(files) <= _NEIGHBOURS_EACH_WAY}


def _candidate(row: int, card: Card) -> Candidate:
    sides = recognised_sides(card.entry, card.sibling)
    key = card_key(card.entry, card.sibling, sides)
    question, answer = sides
    hashes = side_hash(question), side_hash(answer)
    return Candidate(row, key, *hashes, question, answer, heading_hash(card), card.entry.both_ways)
