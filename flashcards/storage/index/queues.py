"""Which cards are waiting, and in what order. The index sorts, so only a few need be fetched."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from enum import Enum

from flashcards.cards import STARTING_EASE_HUNDREDTHS, with_parents
from flashcards.storage.index.database import Index
from flashcards.storage.index.schema import FOREVER, IN_FILE, POSITION_BITS
from flashcards.storage.index.search import EVERYTHING, Where, graded_ahead_of
from flashcards.storage.journal.wrong_clock import LONGEST_UNNOTICED

_WITH_FILE = f"cards CROSS JOIN files ON files.id = row >> {POSITION_BITS}"
_FILE_BY_FILE = f"files CROSS JOIN cards ON {IN_FILE}"
_EASE = f"CASE due WHEN 0 THEN {STARTING_EASE_HUNDREDTHS} ELSE ease_hundredths END"
_FIRST_PAGE, _FEW = 256, 2_000

DeckNames = tuple[str, ...]  # a card's own deck, then any others that it also belongs to


class Order(Enum):
    FILE = ""
    DUE = "due = 0, due,"
    RECALL = "due = 0, {weakness} DESC,"
    EASE = "due = 0, ease_hundredths,"
    LAPSES = "lapses DESC,"
    WEAKEST = f"due > 0 AND repetitions = 0 DESC, lapses DESC, {_EASE}, interval_days,"


def rows(
    index: Index, where: Where, order: Order = Order.FILE, limit: int = -1, today: date = date.min
) -> list[int]:
    # Going file by file saves the sorting, but cannot use an index to pass over cards.
    source = _FILE_BY_FILE if order is Order.FILE and where == EVERYTHING else _WITH_FILE
    return index.column(
        f"""SELECT row FROM {source} WHERE {where.sql}
        ORDER BY {order.value.format(weakness=weakness_on(today))} sort_key, row LIMIT ?""",
        *where.parameters,
        limit,
    )


def count(index: Index, where: Where) -> int:
    return int(index.value(f"SELECT count(*) FROM cards WHERE {where.sql}", *where.parameters))


def has_any(index: Index, where: Where) -> bool:
    return bool(index.value(f"SELECT 1 FROM cards WHERE {where.sql} LIMIT 1", *where.parameters))


def misdated_rows(index: Index, today: date) -> set[int]:
    """The cards last graded by a clock that was ahead; none if it is today's that seems behind."""
    ahead = graded_ahead_of(today).sql
    days = index.value(f"SELECT max(graded_on) - min(graded_on) FROM cards WHERE {ahead}")
    if days is None or days > LONGEST_UNNOTICED.days:
        return set()
    return set(index.column(f"SELECT row FROM cards WHERE {ahead}"))


def count_by_deck(index: Index, where: Where) -> Counter[DeckNames]:
    counts = index.read(
        f"""SELECT names, cards FROM
        (SELECT deck, count(*) AS cards FROM cards WHERE {where.sql} GROUP BY deck)
        CROSS JOIN decks ON decks.id = deck""",
        *where.parameters,
    )
    return Counter({_split(names): count for names, count in counts})


def deck_names(index: Index, where: Where) -> list[str]:
    """The decks of some cards, and the decks above those."""
    decks = {deck for names in count_by_deck(index, where) for deck in names}
    return sorted(with_parents(decks))


def loads(index: Index, today: date, intervals: range) -> dict[int, int]:
    """How many cards are due each of these numbers of days from today."""
    day = today.toordinal()
    counts = index.read(
        """SELECT due - ?1, count(*) FROM cards
        WHERE due BETWEEN ?1 + ?2 AND ?1 + ?3 AND held_until <= due GROUP BY due""",
        day,
        intervals[0],
        intervals[-1],
    )
    return dict.fromkeys(intervals, 0) | dict(counts)


def sibling_intervals(index: Index, row: int, today: date) -> set[int]:
    """In how many days the other cards of the same entry are due."""
    select = """SELECT due - ?1 FROM cards WHERE siblings > 0
        AND siblings = (SELECT siblings FROM cards WHERE row = ?2) AND row <> ?2"""
    return set(index.column(select, today.toordinal(), row))


def weakness_on(day: date) -> str:
    """SQL for the days since a card was seen, over its stability. The chance of recall falls as
    this rises. The rule is that of `memory_of`, and a card that was never seen gives NULL.
    """
    return f"""CASE WHEN seen_on > 0 AND seen_on >= reviewed_on
        THEN ({day.toordinal()}.0 - seen_on) / memory_days
        WHEN due > 0
        THEN ({day.toordinal()}.0 - reviewed_on) / iif(stability, stability, max(1, interval_days))
        END"""


def decks_and_weaknesses(index: Index, where: Where, day: date) -> list[tuple[str, float | None]]:
    """Of each card that is not suspended. The weakness is None for one that was never seen."""
    decks = {
        number: _split(names)[0] for number, names in index.read("SELECT id, names FROM decks")
    }
    select = f"SELECT deck, {weakness_on(day)} FROM cards WHERE held_until < {FOREVER}"
    cards = index.read(f"{select} AND {where.sql}", *where.parameters)
    return [(decks[number], weakness) for number, weakness in cards]


def earliest_due(index: Index, where: Where, after: date) -> date | None:
    day = index.value(
        f"SELECT min(due) FROM cards WHERE due > ? AND held_until <= due AND {where.sql}",
        after.toordinal(),
        *where.parameters,
    )
    return date.fromordinal(day) if day else None


class Waiting:
    """The conditions and orders of one study day."""

    def __init__(self, index: Index, today: date) -> None:
        self._index = index
        self._today, day = today, today.toordinal()
        # After a flight west, what was studied this morning bears tomorrow's date.
        graded_today = f"graded_on >= {day} AND graded_on <= {day + 1} AND graded_on > 0"
        available = f"held_until <= {day}"
        is_due = f"due BETWEEN 1 AND {day}"
        # A grade from a clock that was ahead must not hide its card. Asking always would be slow.
        if has_any(index, ahead := graded_ahead_of(today)):
            is_due = f"({is_due} OR {ahead.sql})"
        # Left to choose, SQLite may look through every new card for the siblings of each.
        sibling = f"""SELECT row FROM cards AS sibling INDEXED BY cards_by_siblings
            WHERE siblings = cards.siblings AND siblings > 0 AND {available}"""
        first_due = f"{sibling} AND {is_due} ORDER BY due, row LIMIT 1"
        earlier_new = f"{sibling} AND due = 0 AND row < cards.row"
        # One sibling a day: the one most overdue, or if none is due, the first new one.
        untouched = f"siblings NOT IN (SELECT siblings FROM cards WHERE {graded_today})"
        chosen_due = f"{untouched} AND row = ({first_due})"
        chosen_new = f"NOT EXISTS ({earlier_new}) AND NOT EXISTS ({first_due}) AND {untouched}"

        self.graded = Where(graded_today)
        self.introduced = self.graded & Where("introduced_on = graded_on")
        self.reviewed = self.graded & Where("introduced_on <> graded_on")
        self.to_repeat = self.graded & Where(f"needs_repeat AND +due > {day} AND {available}")
        self.overdue = Where(f"{is_due} AND {available}")
        self.due = self.overdue & Where(f"(siblings = 0 OR {chosen_due})")
        self.new = Where(f"due = 0 AND {available} AND (siblings = 0 OR {chosen_new})")

    def most_at_risk_first(self, where: Where) -> Iterator[tuple[int, DeckNames]]:
        """Rows and decks, from the lowest chance of recall up."""
        order = f"{weakness_on(self._today)} DESC, interval_days, sort_key, row"
        return self._paged(_WITH_FILE, where, order)

    def in_file_order(self, where: Where) -> Iterator[tuple[int, DeckNames]]:
        """For new cards. A few are quicker to sort than to look for, file by file."""
        if not self._index.value(f"SELECT 1 FROM cards WHERE due = 0 LIMIT 1 OFFSET {_FEW}"):
            return self._paged(_WITH_FILE, where, "sort_key, row")
        # Hidden from SQLite's planner, which would go through all that match once for each file.
        opaque = where._replace(sql=f"CASE WHEN {where.sql} THEN 1 END")
        return self._paged(_FILE_BY_FILE, opaque, "sort_key, row")

    def shuffled(self, where: Where) -> Iterator[tuple[int, DeckNames]]:
        """By the hash of each card, so that every sitting and every machine has the same order."""
        return self._paged("cards", where, "key, row")

    def in_order_of_grading(self, where: Where) -> Iterator[tuple[int, DeckNames]]:
        graded_at = "(SELECT max(changed_at) FROM histories WHERE card = row)"
        return self._paged(_WITH_FILE, where, f"{graded_at}, sort_key, row")

    def _paged(self, source: str, where: Where, order: str) -> Iterator[tuple[int, DeckNames]]:
        """Most callers stop within the first page, which costs far less than sorting it all."""
        select = f"""SELECT row, (SELECT names FROM decks WHERE decks.id = deck) FROM
            (SELECT row, deck FROM {source} WHERE {where.sql} ORDER BY {order} LIMIT ? OFFSET ?)"""
        page = self._index.read(select, *where.parameters, _FIRST_PAGE, 0)
        yield from ((row, _split(names)) for row, names in page)
        if len(page) == _FIRST_PAGE:
            rest = self._index.read(select, *where.parameters, -1, _FIRST_PAGE)
            yield from ((row, _split(names)) for row, names in rest)


def _split(names: str) -> DeckNames:
    return tuple(names.split("\n"))
