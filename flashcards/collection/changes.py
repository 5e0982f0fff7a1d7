"""Changing when cards come up, by hand. Each change gives receipts by which it can be undone."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import Any, NamedTuple

from flashcards.cards import Card, Schedule
from flashcards.collection.collection import ALL, Collection, Selection
from flashcards.collection.grading import review_dated_ahead
from flashcards.collection.recording import recording
from flashcards.problems import FlashcardsError
from flashcards.progress import Progress, silently
from flashcards.scheduling.limits import spread_over
from flashcards.storage.index import plans, queries
from flashcards.storage.index.queues import Waiting
from flashcards.storage.index.rows import load_cards
from flashcards.storage.index.search import among
from flashcards.storage.index.stored_events import stored_events
from flashcards.storage.journal import events
from flashcards.storage.journal.replay import in_order, not_undone
from flashcards.storage.recorder import Receipt

TEN_MORE = 10
_UNDOABLE: dict[type[events.Event], str] = {
    events.Reviewed: "grade",
    events.Rescheduled: "change of schedule",
    events.Suspended: "change of suspension",
    events.Buried: "burial",
    events.Flagged: "change of flag",
}

# An event's fields for a card, or None if the card is that way already.
_Fields = Callable[[Card], dict[str, Any] | None]


class Spread(NamedTuple):
    per_day: list[int]
    receipts: list[Receipt]


def suspend(
    collection: Collection,
    rows: Sequence[int],
    *,
    suspended: bool = True,
    progress: Progress = silently,
) -> list[Receipt]:
    def fields(card: Card) -> dict[str, Any] | None:
        return {"suspended": suspended} if card.suspended != suspended else None

    return _change(collection, rows, events.Suspended, fields, progress)


def flag(
    collection: Collection,
    rows: Sequence[int],
    *,
    flagged: bool = True,
    progress: Progress = silently,
) -> list[Receipt]:
    def fields(card: Card) -> dict[str, Any] | None:
        return {"flagged": flagged} if card.flagged != flagged else None

    return _change(collection, rows, events.Flagged, fields, progress)


def undo_last(collection: Collection, row: int) -> str:
    """Take back the latest thing that the user did to a card, and say what that was."""
    latest = []
    for name in queries.of_card(collection.index, row):
        counting = not_undone(in_order(stored_events(collection.index, name)))
        if done := [event for event in counting if type(event) in _UNDOABLE]:
            # A slow clock may have dated the last event before the ones that it follows.
            latest.append((max(event.at for event in done), name, done[-1]))
    if not latest:
        raise FlashcardsError("this card has no grade or change to take back.")
    _, name, event = max(latest)
    with recording(collection) as recorder:
        recorder.undo(Receipt(event.id, name, recorder.root(row)))
    return _UNDOABLE[type(event)]


def bury(collection: Collection, rows: Sequence[int]) -> list[Receipt]:
    tomorrow = collection.today + timedelta(1)
    return _change(collection, rows, events.Buried, lambda _: {"until": tomorrow})


def forget(
    collection: Collection, rows: Sequence[int], *, progress: Progress = silently
) -> list[Receipt]:
    """Make cards new again. Their reviews stay on record."""
    today = collection.today

    def fields(card: Card) -> dict[str, Any] | None:
        return _with_schedule(card, None, today) if card.schedule else None

    return _change(collection, rows, events.Rescheduled, fields, progress)


def reschedule(
    collection: Collection, rows: Sequence[int], due: date, *, progress: Progress = silently
) -> list[Receipt]:
    today = collection.today
    exam_days = {
        card_id: exam.day
        for exam in plans.running(collection.index, today)
        for card_id, _, _ in queries.ids_rows_and_dues(collection.index, exam.covers & among(rows))
    }

    def fields(card: Card) -> dict[str, Any]:
        booking = events.Booking(exam_days[card.id], due) if card.id in exam_days else None
        return _due_on(card, due, today) | {"booking": booking}

    return _change(collection, rows, events.Rescheduled, fields, progress)


def spread_backlog(
    collection: Collection, days: int, selection: Selection = ALL, progress: Progress = silently
) -> Spread:
    """Share the due cards over some days, those most at risk first. An exam's keep its pace."""
    today = collection.today
    waiting = Waiting(collection.index, today)
    unplanned = plans.unplanned(plans.running(collection.index, today))
    backlog = waiting.most_at_risk_first(waiting.overdue & unplanned & collection.where(selection))
    rows = [row for row, _ in backlog]
    dates = spread_over(len(rows), days, today)
    later = {row: due for row, due in zip(rows, dates, strict=True) if due > today}
    due_dates = iter(later.values())
    receipts = _change(
        collection,
        list(later),
        events.Rescheduled,
        lambda card: _due_on(card, next(due_dates), today),
        progress,
    )
    counts = Counter(dates)
    return Spread([counts[today + timedelta(ahead)] for ahead in range(days)], receipts)


def allow_more_today(collection: Collection, count: int = TEN_MORE) -> None:
    with recording(collection) as recorder:
        recorder.add(events.LimitsRaised, day=collection.today, count=count)


def _due_on(card: Card, due: date, today: date) -> dict[str, Any]:
    """Only the date moves, so the next review still knows how long the card has waited."""
    schedule = card.schedule or Schedule(due, max(1, (due - today).days), today)
    return _with_schedule(card, schedule._replace(due=due), today)


def _with_schedule(card: Card, schedule: Schedule | None, today: date) -> dict[str, Any]:
    overrides = review_dated_ahead(card, today)
    return {"day": today, "schedule": events.scheduled(schedule), "overrides": overrides}


def _change(
    collection: Collection,
    rows: Sequence[int],
    kind: type[events.Event],
    fields_for: _Fields,
    progress: Progress = silently,
) -> list[Receipt]:
    receipts = []
    with recording(collection) as recorder:
        for done, (row, card) in enumerate(load_cards(collection.index, rows)):
            progress("Changing cards", done, len(rows))
            if fields := fields_for(card):
                receipts.append(recorder.add_for_card(kind, card.id, row, **fields))
    return receipts
