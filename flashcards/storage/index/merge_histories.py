"""The schedule of a card that has two histories, as when a machine met it only after an edit."""

from collections.abc import Iterable
from itertools import chain

from flashcards.storage.index import memories
from flashcards.storage.index.database import IN_JSON_LIST, Index, json_list
from flashcards.storage.index.queries import of_card
from flashcards.storage.index.rows import schedule_columns
from flashcards.storage.index.schema import MEMORY_COLUMNS, SCHEDULE_COLUMNS
from flashcards.storage.index.stored_events import stored_events
from flashcards.storage.journal.replay import replay


def merge_schedules(index: Index, rows: Iterable[int]) -> None:
    """Linking took the later history's schedule. A pass in it must not shorten the other's."""
    several = f"SELECT card FROM histories WHERE card {IN_JSON_LIST} GROUP BY 1 HAVING count(*) > 1"
    for row in index.column(several, json_list(rows)):
        pasts = (stored_events(index, name) for name in of_card(index, row))
        merged = replay([*chain(*pasts)])
        if merged.schedule:
            # Not if the note's own schedule is later, or the card waits to be asked after an edit.
            index.write(
                f"""UPDATE cards SET ({SCHEDULE_COLUMNS}) = (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
                WHERE row = ?9 AND interval_days < ?2
                    AND reviewed_on <= ?3 AND due > reviewed_on""",
                *schedule_columns(merged.schedule),
                row,
            )
        # The memory model reads the history whose id the card bears, and should see both.
        *memory, trace = memories.summarise(memories.stored_model(index), merged, merged.log())
        index.write(f"UPDATE cards SET ({MEMORY_COLUMNS}) = (?, ?) WHERE row = ?", *memory, row)
        index.write(
            "UPDATE histories SET trace = ? WHERE id = (SELECT id FROM cards WHERE row = ?)",
            trace,
            row,
        )
