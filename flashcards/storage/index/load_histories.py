"""Putting new journal lines into the index: each joins its history, which is summed up again."""

from collections import ChainMap, defaultdict
from collections.abc import Mapping
from functools import partial

from flashcards.progress import Progress
from flashcards.storage.changes import Changes
from flashcards.storage.index import memories, packed_reviews
from flashcards.storage.index.database import IN_JSON_LIST, Index, Row, json_list
from flashcards.storage.index.history_rows import SUMMARY_COLUMNS, Batch, Summaries, summarise_batch
from flashcards.storage.index.id_collisions import possible_names, tell_apart
from flashcards.storage.index.parallel import Map
from flashcards.storage.index.rows import ordinal
from flashcards.storage.index.stored_events import (
    lines_apart,
    lines_at,
    places_of,
    stored_events,
)
from flashcards.storage.journal import events
from flashcards.storage.journal.replay import in_order, not_undone

_COLLECTION = ""  # the history of the events that name no card
_BATCH = 2000
# A new history starts on a card with its key. Linking then has only the exceptions to rewrite.
_SAVE_HISTORY = f"""
    INSERT INTO histories (id, {", ".join(SUMMARY_COLUMNS)}, card)
    VALUES (?{", ?" * len(SUMMARY_COLUMNS)}, (SELECT row FROM cards WHERE key = ?2))
    ON CONFLICT (id) DO UPDATE
    SET {", ".join(f"{column} = excluded.{column}" for column in SUMMARY_COLUMNS)}
"""


class HistoryLoader:
    """Gathers lines, then sums up their histories, inside a transaction."""

    def __init__(self, index: Index, changes: Changes, progress: Progress) -> None:
        self._index = index
        self._changes = changes
        self._progress = progress
        # The extents of new lines, by the id that they name and the root whose journal has them.
        self._new: defaultdict[str, dict[str, bytes]] = defaultdict(dict)

    def add(self, root: str, extents_by_id: Mapping[str, bytes]) -> None:
        for card_id, extents in extents_by_id.items():
            by_root = self._new[card_id]
            by_root[root] = by_root.get(root, b"") + extents

    def replay_new_lines(self, shared_map: Map = map) -> None:
        names = sorted(self._new)
        if not names:
            return
        summarise = partial(summarise_batch, memories.stored_model(self._index).parameters)
        batches = (
            self._store_extents(names[start : start + _BATCH])
            for start in range(0, len(names), _BATCH)
        )
        aliased_ids: set[str] = set()
        for number, batch in enumerate(shared_map(summarise, batches)):
            self._progress("Reading histories", number * _BATCH, len(names))
            self._save(batch)
            aliased_ids |= batch.aliased_ids
        # Their copies under an alias are in the index now, and can take their place.
        if ids := sorted(aliased_ids):
            self._index.write_many("INSERT OR IGNORE INTO aliased_ids VALUES (?)", zip(ids))
            self._save(summarise(self._store_extents(ids)))

    def _store_extents(self, ids: list[str]) -> Batch:
        """Add the new extents to the old. Returns the histories to sum up again."""
        merged, dissolved = self._merge_extents(ids)
        self._index.write_many("INSERT OR REPLACE INTO events VALUES (?, ?, ?)", merged)
        by_name = {name: extents for name, _, extents in merged}
        before = self._index.read(
            f"SELECT key, packed_reviews FROM histories WHERE id {IN_JSON_LIST}",
            json_list([*by_name, *dissolved]),
        )
        self._changes.keys.update(key for key, _ in before)
        self._add_activity(packed_reviews.tally(packed for _, packed in before), sign=-1)
        if dissolved:
            self._remove_histories(dissolved)
        if by_name.pop(_COLLECTION, None):
            self._replay_collection()
        return Batch(places_of(self._index, by_name.values()), by_name)

    def _save(self, batch: Summaries) -> None:
        self._index.write_many(_SAVE_HISTORY, batch.rows)
        self._add_activity(batch.activity, sign=1)
        self._changes.histories.update(row[0] for row in batch.rows)
        self._changes.keys.update(row[1] for row in batch.rows)

    def _merge_extents(self, ids: list[str]) -> tuple[list[Row], list[str]]:
        """Each history's name, root and extents, old and new; and the names that are no one's."""
        stored = self._stored_extents(ids)
        copied = set(
            self._index.column(
                f"SELECT id FROM aliased_ids WHERE id {IN_JSON_LIST}", json_list(ids)
            )
        )
        merged: list[Row] = []
        dissolved: list[str] = []
        for name in ids:
            old, by_root = stored.get(name, {}), self._new.pop(name, {})
            for root, extents in old.items():
                by_root[root] = extents + by_root.get(root, b"")
            if len(by_root) == 1 and name not in copied:
                merged.append((name, *by_root.popitem()))
            else:
                apart = self._tell_apart(name, by_root)
                merged += apart
                for extents in old.values():
                    former = possible_names(name, lines_apart(self._index, extents))
                    dissolved += former.difference(each for each, _, _ in apart)
        return merged, dissolved

    def _tell_apart(self, name: str, by_root: dict[str, bytes]) -> list[Row]:
        """The name, root and extents of each history that was recorded under one id."""
        index = self._index
        rows = [(name, *each) for each in by_root.items()]
        index.write_many("INSERT OR REPLACE INTO id_collisions VALUES (?, ?, ?)", rows)
        lines_by_root = {root: lines_apart(index, extents) for root, extents in by_root.items()}
        extent_of = ChainMap(*lines_by_root.values())
        apart = tell_apart(name, lines_by_root, partial(stored_events, index))
        return [
            (each, root, b"".join(extent_of[line] for line in lines))
            for each, (root, lines) in apart.items()
        ]

    def _stored_extents(self, ids: list[str]) -> defaultdict[str, dict[str, bytes]]:
        stored: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
        for name, root, extents in self._index.read(
            f"""SELECT * FROM id_collisions WHERE id {IN_JSON_LIST} UNION ALL
            SELECT * FROM events WHERE history {IN_JSON_LIST}
                AND NOT EXISTS (SELECT 1 FROM id_collisions WHERE id = history)""",
            json_list(ids),
            json_list(ids),
        ):
            stored[name][root] = extents
        return stored

    def _remove_histories(self, names: list[str]) -> None:
        index, among = self._index, json_list(names)
        rows = f"SELECT card FROM histories WHERE id {IN_JSON_LIST} AND card IS NOT NULL"
        self._changes.rows.update(index.column(rows, among))
        self._changes.histories.update(names)
        index.write(f"DELETE FROM histories WHERE id {IN_JSON_LIST}", among)
        for table in ("events", "possible_matches"):
            index.write(f"DELETE FROM {table} WHERE history {IN_JSON_LIST}", among)

    def _add_activity(self, tally: list[tuple[int, int, int]], sign: int) -> None:
        self._index.write_many(
            """INSERT INTO activity VALUES (?, ?, ?) ON CONFLICT (code) DO UPDATE
            SET reviews = reviews + excluded.reviews,
                duration_ms = duration_ms + excluded.duration_ms""",
            [(code, sign * count, sign * spent) for code, count, spent in tally],
        )

    def _replay_collection(self) -> None:
        self._index.empty("plans", "raised_limits", "dismissals")
        write = self._index.write
        roots = {
            event: root
            for root, extents in sorted(self._stored_extents([_COLLECTION])[_COLLECTION].items())
            for event in events.decode_lines(*lines_at(self._index, [extents]))
        }
        for event in not_undone(in_order(roots)):
            match event:
                case events.ExamPlanned():
                    plan = roots[event], event.scope, ordinal(event.day), ordinal(event.exam_on)
                    write(
                        "INSERT OR REPLACE INTO plans VALUES (?, ?, ?, ?, ?)", *plan, event.minutes
                    )
                case events.LimitsRaised():
                    write(
                        "INSERT INTO raised_limits VALUES (?, ?)", ordinal(event.day), event.count
                    )
                case events.Dismissed():
                    write("INSERT INTO dismissals VALUES (?)", event.finding)

    def forget_everything(self) -> None:
        self._new.clear()
        linked = "SELECT cards.key FROM histories JOIN cards ON row = card"
        self._changes.keys.update(self._index.column(f"{linked} UNION SELECT id FROM histories"))
        self._changes.keys.update(self._index.column("SELECT key FROM cards WHERE id <> key"))
        self._changes.rows.update(self._index.column("SELECT row FROM note_schedules"))
        self._index.empty(
            "events", "id_collisions", "aliased_ids", "histories", "possible_matches", "activity"
        )
        self._replay_collection()
