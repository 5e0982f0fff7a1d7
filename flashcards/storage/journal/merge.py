"""Reconciling grades that were given on machines that had not yet seen each other's.

Each grade holds the schedule that its machine worked out from what it knew. A laptop that has the
note but not the journal takes a well-known card for new, and its Good says "1 day". Once the
journals meet, that pass keeps the longer interval, as it would have if the laptop had known.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from msgspec.structs import replace

from flashcards.cards import LONGEST_INTERVAL_DAYS, Grade, ReviewKind
from flashcards.storage.journal import events
from flashcards.storage.journal.events import Event, Reviewed, Scheduled
from flashcards.storage.journal.fingerprint import digest


def reconciled(counting: Sequence[Event], ordered: Sequence[Event]) -> Iterator[Event]:
    """The events that count, with such grades corrected. `ordered` also has the undone ones."""
    ancestry = _Ancestry(ordered)
    current: Scheduled | None = None
    decided_by, was_corrected = "", False
    for event in counting:
        outcome = event
        if _sets_schedule(event) and isinstance(event, Reviewed) and event.schedule and current:
            # A machine that has seen a corrected schedule counts its repetitions on from there.
            missed_correction = was_corrected and event.schedule.repetitions <= current.repetitions
            if missed_correction or not ancestry.follows(event, decided_by):
                outcome = replace(
                    event, schedule=_merged(current, event, event.schedule), new=False
                )
        if _sets_schedule(outcome):
            current = getattr(outcome, "schedule", None)
            decided_by, was_corrected = event.id, current != getattr(event, "schedule", None)
        yield outcome


def _sets_schedule(event: Event) -> bool:
    if isinstance(event, Reviewed):
        return event.kind is not ReviewKind.CRAM
    return isinstance(event, events.Rescheduled) or (
        isinstance(event, events.Imported) and event.schedule is not None
    )


def _merged(current: Scheduled, event: Reviewed, result: Scheduled) -> Scheduled:
    if event.grade is Grade.AGAIN and event.kind is not ReviewKind.REPEAT:
        return replace(result, lapses=current.lapses + 1)
    if result.interval_days >= current.interval_days:
        return replace(result, lapses=max(result.lapses, current.lapses))
    day = max(event.day, current.reviewed_on)
    interval = timedelta(min(current.interval_days, LONGEST_INTERVAL_DAYS))
    return replace(
        current,
        due=max(current.due, day + interval),
        reviewed_on=day,
        repetitions=max(current.repetitions, result.repetitions + 1),
    )


class _Ancestry:
    def __init__(self, ordered: Sequence[Event]) -> None:
        self._places = {event.id: place for place, event in enumerate(ordered)}
        self._previous = {event.id: event.after for event in ordered}

    def follows(self, event: Event, earlier_id: str) -> bool:
        """Whether the machine that made an event had seen an earlier one."""
        # An import is written together with a fingerprint, and neither names the other.
        wanted = earlier_id, digest(earlier_id, "reads")
        name, place = event.after, self._places[event.id]
        while name not in wanted:
            # Each step must go back, since a garbled journal may hold a circle.
            if not self._places[earlier_id] < self._places.get(name, -1) < place:
                return False
            name, place = self._previous[name], self._places[name]
        return True
