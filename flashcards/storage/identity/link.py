"""Giving each card its history and its id again, after notes or the journal have changed.

The outcome depends only on the notes and the journal, never on the order in which they arrived.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Set
from functools import cache
from itertools import groupby

from flashcards.storage.changes import Changes
from flashcards.storage.files.scan import FolderScan
from flashcards.storage.index.database import IN_JSON_LIST, Index, json_list
from flashcards.storage.index.schema import (
    LATEST_FIRST,
    POSITION_BITS,
    PROGRESS_COLUMNS,
    SCHEDULE_COLUMNS,
)
from flashcards.storage.journal.fingerprint import digest

_MANY_KEYS = 20_000
_NO_PROGRESS = ", ".join("0" for _ in PROGRESS_COLUMNS.split(", "))
_HAS_HISTORY = "EXISTS (SELECT 1 FROM histories WHERE card = row)"
_LATEST_HISTORY = f"FROM histories WHERE card = row ORDER BY {LATEST_FIRST} LIMIT 1"
_IS_EDITED = "due > 0 AND iif(is_exact, edited_if_exact, edited_if_matched)"


def relink(index: Index, scan: FolderScan, changes: Changes) -> None:
    settled: dict[str, int] = {}
    if index.value("SELECT EXISTS (SELECT 1 FROM histories)"):
        if changes.files:
            # Their YAML ids may have come or gone under another deck's name, and so another key.
            in_files = f"SELECT key FROM histories WHERE label > 0 AND path_hash {IN_JSON_LIST}"
            paths = json_list(map(scan.path_hash, changes.files))
            changes.keys.update(index.column(in_files, paths))
        settled = _already_linked(index, scan, changes.keys)
        changes.rows.update(settled.values())
        _link_exact(index, scan, changes.keys - settled.keys(), changes)
        inexact = "SELECT 1 FROM histories WHERE is_exact = 0"
        if index.value(f"{inexact} UNION ALL SELECT 1 FROM possible_matches LIMIT 1"):
            from flashcards.storage.identity.match_edits import follow_edits

            follow_edits(index, scan, changes)
    if changes.rows:
        _copy_progress(index, json_list(sorted(changes.rows)))
    _name_cards_without_history(index, changes, settled)


def _already_linked(index: Index, scan: FolderScan, keys: Set[str]) -> dict[str, int]:
    """The row of each key that has one card and one history, which are linked as they should be."""
    among, parameters = _with_keys(index, keys, "histories.key")
    linked = index.read(
        f"""SELECT cards.key, row, iif(cards.label, path_hash, NULL), path FROM histories
        CROSS JOIN cards ON row = card CROSS JOIN files ON files.id = row >> {POSITION_BITS}
        WHERE {among} AND is_exact AND NOT has_copies
            AND (cards.key, cards.text) = (histories.key, histories.text)
            AND (SELECT count(*) FROM cards AS twin WHERE twin.key = cards.key) = 1
            AND (SELECT count(*) FROM histories AS twin WHERE twin.key = cards.key) = 1""",
        *parameters,
    )
    path_hash = cache(scan.path_hash)
    # A card with a YAML id that has left its file may only be a copy.
    return {key: row for key, row, home, path in linked if home is None or home == path_hash(path)}


def _link_exact(index: Index, scan: FolderScan, keys: Set[str], changes: Changes) -> None:
    known_by = "key || ' ' || text"  # null for a history without a fingerprint
    select = f"SELECT id, card, is_exact, has_copies, key, {known_by} FROM histories"
    if not (histories := index.read(f"{select} WHERE key {IN_JSON_LIST}", json_list(keys))):
        return
    ids_by_text, rows_by_text = defaultdict(list), defaultdict(list)
    for name, _, _, _, _, text in histories:
        ids_by_text[text].append(name)
    unread = ids_by_text.pop(None, [])
    cards = f"SELECT row, {known_by} FROM cards WHERE key {IN_JSON_LIST}"
    for row, text in index.read(cards, json_list(key for _, _, _, _, key, _ in histories)):
        rows_by_text[text].append(row)

    had_copies = {name for name, _, _, has_copies, _, _ in histories if has_copies}
    matched: dict[str, int] = {}
    for text, ids in ids_by_text.items():
        rows = rows_by_text[text]
        if len(ids) == len(rows) == 1 and ids[0] not in had_copies:
            matched[ids[0]] = rows[0]
        elif rows:
            from flashcards.storage.identity.copies import match_copies

            matched |= match_copies(index, scan, ids, rows)
    for name in _matched_to_a_copy(index, scan, matched):
        del matched[name]
    if unread:
        matched |= _match_by_id(index, unread, taken=set(matched.values()))

    updates = []
    for name, old_row, was_exact, _, _, _ in histories:
        row = matched.get(name)
        if row != old_row or was_exact != bool(row):
            updates.append((row, int(bool(row)), name))
            changes.rows.update(filter(None, [old_row]))
    changes.rows.update(matched.values())
    index.write_many("UPDATE histories SET card = ?, is_exact = ? WHERE id = ?", updates)


def _with_keys(index: Index, keys: Set[str], column: str = "key") -> tuple[str, list[str]]:
    """SQL and its parameters for the rows with these keys or, if that is quicker, for all rows."""
    if len(keys) > _MANY_KEYS and 2 * len(keys) > index.value("SELECT count(*) FROM cards"):
        return "1", []
    return f"{column} {IN_JSON_LIST}", [json_list(keys)]


def _matched_to_a_copy(index: Index, scan: FolderScan, matched: dict[str, int]) -> list[str]:
    """The histories whose text is now in another file, while their YAML id is still in its own."""
    labelled = index.read(
        f"""SELECT histories.id, label, path_hash, files.path FROM json_each(?)
        CROSS JOIN histories ON histories.id = json_each.key AND label > 0
        CROSS JOIN files ON files.id = value >> {POSITION_BITS}""",
        json.dumps(matched),
    )
    path_hash = cache(scan.path_hash)
    moved = [(name, label, old) for name, label, old, path in labelled if path_hash(path) != old]
    present = index.read(
        f"""SELECT label, path FROM cards CROSS JOIN files ON files.id = row >> {POSITION_BITS}
        WHERE label > 0 AND label {IN_JSON_LIST}""",
        json_list({label for _, label, _ in moved}),
    )
    places = {(label, path_hash(path)) for label, path in present}
    return [name for name, label, old in moved if (label, old) in places]


def _match_by_id(index: Index, ids: list[str], taken: set[int]) -> dict[str, int]:
    """A history whose `reads` is torn or still on its way has only its id to go by."""
    in_reverse = index.read(
        f"""SELECT key, row FROM cards CROSS JOIN files ON files.id = row >> {POSITION_BITS}
        WHERE key {IN_JSON_LIST} ORDER BY sort_key DESC, row DESC""",
        json_list(ids),
    )
    return {key: row for key, row in in_reverse if row not in taken}


def _copy_progress(index: Index, rows: str) -> None:
    """Put each history's outcome on its card. Between a note and the journal, the later wins."""
    index.write(
        f"""INSERT OR IGNORE INTO note_schedules
        SELECT row, {SCHEDULE_COLUMNS} FROM cards WHERE row {IN_JSON_LIST}""",
        rows,
    )
    from_note = (
        f"SELECT {SCHEDULE_COLUMNS} FROM note_schedules WHERE note_schedules.row = cards.row"
    )
    index.write(
        f"""UPDATE cards SET
            (id, edited, {SCHEDULE_COLUMNS}, {PROGRESS_COLUMNS}) =
                (SELECT id, {_IS_EDITED}, {SCHEDULE_COLUMNS}, {PROGRESS_COLUMNS} {_LATEST_HISTORY}),
            reviews = (SELECT sum(reviews) FROM histories WHERE card = row)
        WHERE row {IN_JSON_LIST} AND {_HAS_HISTORY}""",
        rows,
    )
    index.write(
        f"""UPDATE cards SET ({PROGRESS_COLUMNS}, reviews, edited) = ({_NO_PROGRESS}, 0, 0),
            ({SCHEDULE_COLUMNS}) = ({from_note})
        WHERE row {IN_JSON_LIST} AND NOT {_HAS_HISTORY}""",
        rows,
    )
    index.write(
        f"""UPDATE cards SET ({SCHEDULE_COLUMNS}) = ({from_note}) WHERE row IN (
            SELECT row FROM note_schedules WHERE row {IN_JSON_LIST} AND reviewed_on > 0
                AND reviewed_on > (SELECT decided_on {_LATEST_HISTORY}))""",
        rows,
    )
    # The index knows no today, and a grade given earlier today must not hold the card back.
    index.write(
        f"UPDATE cards SET due = reviewed_on, graded_on = 0 WHERE row {IN_JSON_LIST} AND edited",
        rows,
    )


def _name_cards_without_history(index: Index, changes: Changes, settled: Mapping[str, int]) -> None:
    """A card goes by its key, unless a history or an earlier copy has that id."""
    on_rows = f"SELECT key FROM cards WHERE row {IN_JSON_LIST}"
    renamed = f"SELECT key FROM cards WHERE id {IN_JSON_LIST} AND id <> key"
    keys = changes.keys.union(
        changes.histories,
        index.column(on_rows, json_list(changes.rows.difference(settled.values()))),
        index.column(renamed, json_list(changes.histories)),
    )
    among, names = _with_keys(index, keys - settled.keys())
    contested = index.column(
        f"""SELECT key FROM cards WHERE {among} GROUP BY key
        HAVING count(*) > 1
            OR (key IN (SELECT id FROM histories) AND NOT {_HAS_HISTORY})
            OR (key IN (SELECT key FROM cards WHERE id <> key) AND NOT {_HAS_HISTORY})""",
        *names,
    )
    copies = index.read(
        f"""SELECT key, path, row, {_HAS_HISTORY}
        FROM cards CROSS JOIN files ON files.id = row >> {POSITION_BITS}
        WHERE key {IN_JSON_LIST} ORDER BY key, sort_key, row""",
        json_list(contested),
    )
    ids, last_key = [], None
    for (key, path), in_file in groupby(copies, lambda copy: copy[:2]):
        for number, (_, _, row, has_history) in enumerate(in_file):
            if not has_history:
                name = key if key != last_key else digest(key, path, str(number))
                while index.value("SELECT 1 FROM histories WHERE id = ?", name):
                    name = digest(name, path, str(number))
                ids.append((name, row))
            last_key = key
    index.write_many("UPDATE cards SET id = ? WHERE row = ?", ids)
