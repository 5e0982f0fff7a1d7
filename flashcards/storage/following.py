"""Matching again only the waiting histories that a change could affect.

A collection gathers thousands of deleted cards over the years, and a grade must not wait for them.
"""

from collections.abc import Set
from functools import cache

from flashcards.storage.candidates import NEIGHBOURS_EACH_WAY, Candidates, path_hash
from flashcards.storage.changes import Changes
from flashcards.storage.index import AMONG, Index, listed
from flashcards.storage.matching import Offer, find_offers, match_edits
from flashcards.storage.schema import LAST_POSITION, rows_of
from flashcards.storage.survey import Survey

_WAITING = "is_exact = 0 AND changed_at IS NOT NULL AND question_hash IS NOT NULL"
_HAS_LEAD = """former_keys IS NOT NULL
    OR EXISTS (SELECT 1 FROM cards WHERE cards.question_hash = histories.question_hash)
    OR EXISTS (SELECT 1 FROM cards WHERE cards.answer_hash = histories.answer_hash)
    OR EXISTS (SELECT 1 FROM cards WHERE cards.key = histories.key)"""


def follow_edits(index: Index, survey: Survey, changes: Changes) -> None:
    """Histories that want the same card are decided together, so the work spreads along offers."""
    candidates = Candidates(index, survey)
    pending = _affected(index, survey, candidates, changes)
    done: set[str] = set()
    offers: list[Offer] = []
    while pending:
        done |= pending
        found = find_offers(index, candidates, _with_a_chance(index, candidates, pending))
        offers += found
        rows = index.column(f"SELECT card FROM offers WHERE history {AMONG}", listed(pending))
        pending = _wanting(index, {*rows, *(offer.card.row for offer in found)}) - done

    ids = listed(done)
    followed_before = f"id {AMONG} AND +is_exact = 0 AND +card > 0"
    changes.rows.update(index.column(f"SELECT card FROM histories WHERE {followed_before}", ids))
    index.write(f"UPDATE histories SET card = NULL WHERE {followed_before}", ids)
    for table in ("offers", "doubts"):
        index.write(f"DELETE FROM {table} WHERE history {AMONG}", ids)

    followed, doubts = match_edits(index, offers)
    pairs = [(offer.history.id, offer.card.row) for offer in offers]
    index.write_many("INSERT INTO offers VALUES (?, ?)", pairs)
    index.write_many("INSERT INTO doubts VALUES (?, ?)", doubts)
    index.write_many("UPDATE histories SET card = ?2 WHERE id = ?1", followed.items())
    changes.rows.update(followed.values())


def _affected(index: Index, survey: Survey, candidates: Candidates, changes: Changes) -> set[str]:
    keys = listed(changes.keys)
    touched = index.read(f"SELECT id, path_hash FROM histories WHERE key {AMONG}", keys)
    affected = {name for name, _ in touched} | _wanting(index, changes.rows)
    paths = {path_hash(survey, name) for name in changes.files}
    # Where a vanished file's cards now stand is told by the histories of those that are found.
    named = changes.paths | {path for _, path in touched}
    paths |= {path for path in named if not candidates.has_file(path)}
    if not (paths or changes.cards_changed):
        return affected
    present = index.read(f"SELECT question_hash, answer_hash FROM cards WHERE key {AMONG}", keys)
    sides = listed(changes.sides.union(*present))
    return affected.union(
        index.column(
            f"""SELECT id FROM histories WHERE is_exact = 0 AND (
                path_hash {AMONG} OR question_hash {AMONG} OR answer_hash {AMONG}
                OR EXISTS (SELECT 1 FROM json_each(former_keys) WHERE value {AMONG})
            )""",
            listed(paths),
            sides,
            sides,
            keys,
        )
    )


def _wanting(index: Index, rows: Set[int]) -> set[str]:
    return set(index.column(f"SELECT history FROM offers WHERE card {AMONG}", listed(rows)))


def _with_a_chance(index: Index, candidates: Candidates, ids: Set[str]) -> list[str]:
    """Without a side in common with some card, or a card near its old place, a history has none."""

    @cache
    def reach(path: int) -> int:
        last = f"SELECT max(row) & {LAST_POSITION} FROM cards WHERE row BETWEEN ? AND ?"
        ends = [index.value(last, *rows_of(home)) for home in candidates.homes(path)]
        return int(max((end + NEIGHBOURS_EACH_WAY for end in ends if end is not None), default=-1))

    waiting = index.read(
        f"""SELECT id, path_hash, position, {_HAS_LEAD} FROM histories
        WHERE id {AMONG} AND {_WAITING}""",
        listed(ids),
    )
    return [
        name for name, path, position, has_lead in waiting if has_lead or position <= reach(path)
    ]
