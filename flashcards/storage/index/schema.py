"""The tables of the index. Days are ordinals, and 0 stands for none."""

# A card's row is its file's id followed by its position, so a file is one range of rows.
POSITION_BITS = 32
LAST_POSITION = (1 << POSITION_BITS) - 1
IN_FILE = (
    f"row BETWEEN files.id << {POSITION_BITS} AND (files.id << {POSITION_BITS}) + {LAST_POSITION}"
)
FOREVER = 1 << 30  # the day until which a suspended card is held

SCHEDULE_COLUMNS = (
    "due, interval_days, reviewed_on, ease_hundredths, repetitions, lapses, stability, difficulty"
)
MEMORY_COLUMNS = "memory_days, seen_on"  # the stability that a history gives, and its last review
PROGRESS_COLUMNS = (
    "introduced_on, graded_on, needs_repeat, held_until, flagged, booked_for, booked_on, "
    f"{MEMORY_COLUMNS}"
)
LAST_RATED_COLUMNS = "again_on, hard_on, good_on, easy_on"  # the last day with each grade
# Orders the histories of a card. One that only put it aside must not hide another's schedule.
LATEST_FIRST = "decided_on > 0 DESC, changed_at DESC, id"


def _numbers(columns: str) -> str:
    return ", ".join(f"{column} NUMERIC NOT NULL DEFAULT 0" for column in columns.split(", "))


TABLES = f"""
CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- From the notes.
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, sort_key TEXT UNIQUE,
    stamp INTEGER, digest TEXT, audited INTEGER DEFAULT 0, has_images INTEGER DEFAULT 0
);
CREATE TABLE problems (file INTEGER, path, line, severity, kind, message, remedy, finding);
CREATE INDEX problems_by_file ON problems (file);
CREATE TABLE decks (id INTEGER PRIMARY KEY, names TEXT, searched TEXT);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY,  -- the row of its first card
    last_row INTEGER, searched TEXT, tags TEXT, front TEXT, back TEXT, details BLOB
);
CREATE TABLE embedding_entries (id INTEGER PRIMARY KEY);
CREATE TABLE cards (
    row INTEGER PRIMARY KEY, entry INTEGER, deck INTEGER,
    siblings INTEGER,  -- the same for all siblings, and 0 for a card that has none
    key TEXT, id TEXT, question_hash INTEGER, answer_hash INTEGER,
    text TEXT, label INTEGER,  -- as in a fingerprint: empty and 0 unless it has a YAML id
    edited INTEGER DEFAULT 0,  -- if so, `due` is the day of its last review, which is never ahead
    {_numbers(SCHEDULE_COLUMNS)}, {_numbers(PROGRESS_COLUMNS)}, {_numbers("reviews")}
);
-- What the note says of a card's schedule, set aside before a history overwrites it.
CREATE TABLE note_schedules (row INTEGER PRIMARY KEY, {_numbers(SCHEDULE_COLUMNS)});

-- From the journal.
CREATE TABLE journals (
    id INTEGER PRIMARY KEY, path TEXT UNIQUE, copy TEXT,
    {_numbers("stamp, bytes_read, lines_read, checksum, is_torn")}
);
CREATE TABLE bad_lines (path TEXT, line INTEGER);
CREATE TABLE events (history TEXT PRIMARY KEY, root TEXT, extents BLOB) WITHOUT ROWID;
-- The extents, folder by folder, of each id that the journals of several folders use,
-- or that a history bore before it was copied under an alias.
CREATE TABLE id_collisions (id TEXT, root TEXT, extents BLOB, PRIMARY KEY (id, root));
CREATE TABLE aliased_ids (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE histories (
    id TEXT PRIMARY KEY, key TEXT, question_hash INTEGER, answer_hash INTEGER, path_hash INTEGER,
    position INTEGER, has_copies INTEGER, former_keys TEXT, text TEXT, label INTEGER,
    neighbours TEXT,
    card INTEGER,  -- the row that it belongs to; null while it waits
    is_exact INTEGER DEFAULT 1,
    edited_if_exact INTEGER, edited_if_matched INTEGER,  -- by the journal, and by comparing texts
    changed_at REAL, decided_on INTEGER, reviews INTEGER, packed_reviews BLOB, trace BLOB,
    {_numbers(LAST_RATED_COLUMNS)},
    {_numbers(SCHEDULE_COLUMNS)}, {_numbers(PROGRESS_COLUMNS)}
);
CREATE INDEX histories_by_key ON histories (key);
CREATE INDEX labelled_histories ON histories (path_hash) WHERE label > 0;
CREATE INDEX histories_by_card ON histories (card, {LATEST_FIRST}, decided_on, reviews);
CREATE INDEX inexact_histories ON histories (id) WHERE is_exact = 0;
-- The cards that a history without an exact one was weighed against.
CREATE TABLE possible_matches (
    history TEXT, card INTEGER, is_unconfirmed INTEGER, PRIMARY KEY (history, card)
) WITHOUT ROWID;
CREATE INDEX possible_matches_by_card ON possible_matches (card);
CREATE TABLE activity (code INTEGER PRIMARY KEY, reviews INTEGER, duration_ms INTEGER);
-- In the order in which they were set or cleared.
CREATE TABLE plans (root, scope, starts_on INTEGER, exam_on INTEGER, minutes, UNIQUE (root, scope));
CREATE TABLE raised_limits (day INTEGER, count INTEGER);
CREATE TABLE dismissals (finding TEXT);
"""

# Apart from the tables, because a large load is faster when these are built after it.
LINKING_INDEXES = {
    "cards_by_key": "(key)",
    "cards_by_id": "(id) WHERE id <> key",
    "cards_by_question": "(question_hash)",
    "cards_by_answer": "(answer_hash)",
    "cards_by_label": "(label) WHERE label > 0",
}
CARD_INDEXES = LINKING_INDEXES | {
    "cards_by_due": (
        "(due, held_until, siblings, deck, interval_days, "
        f"reviewed_on, stability, {MEMORY_COLUMNS})"
    ),
    "cards_by_siblings": "(siblings, due) WHERE siblings > 0",
    "cards_by_grading": "(graded_on) WHERE graded_on > 0",
}


def first_row(file_id: int) -> int:
    return file_id << POSITION_BITS


def rows_of(file_id: int) -> tuple[int, int]:
    return first_row(file_id), first_row(file_id) + LAST_POSITION
