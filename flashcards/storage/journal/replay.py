"""What one card's events add up to. No scheduler runs here: each event holds its result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import NamedTuple

from flashcards.cards import Grade, Review, ReviewKind, Schedule, as_review
from flashcards.scheduling.scheduler import needs_repeat
from flashcards.storage.journal import events
from flashcards.storage.journal.events import Event, Fingerprint, Reviewed, Undone
from flashcards.storage.journal.merge import reconciled
from flashcards.storage.journal.wrong_clock import misdated

_CRAM, _REPEAT = ReviewKind.CRAM, ReviewKind.REPEAT  # slow to look up, a million times over
_EPOCH = datetime.fromtimestamp(0, UTC)


def in_order(unordered: Iterable[Event]) -> list[Event]:
    """Each event once, by time, but never before the event that it names."""
    by_id = {event.id: event for event in unordered}
    ranks: dict[str, tuple[datetime, int, str]] = {}
    for name in sorted(by_id):
        unranked: dict[str, Event] = {}
        while name in by_id and name not in ranks and name not in unranked:
            unranked[name] = by_id[name]
            name = by_id[name].after
        moment, depth, _ = ranks.get(name, (_EPOCH, 0, ""))
        for event in reversed(unranked.values()):
            moment, depth = max(moment, event.at), depth + 1
            ranks[event.id] = (moment, depth, event.id)
    return [by_id[name] for _, _, name in sorted(ranks.values())]


def not_undone(ordered: Sequence[Event]) -> Sequence[Event]:
    undone = {event.target for event in ordered if type(event) is Undone}
    return [event for event in ordered if event.id not in undone] if undone else ordered


class Log(NamedTuple):
    """A card's reviews, oldest first, column by column."""

    times_ms: Sequence[int] = ()
    days: Sequence[int] = ()  # as ordinals
    grades: Sequence[Grade] = ()
    durations_ms: Sequence[int] = ()
    kinds: Sequence[ReviewKind] = ()


@dataclass(slots=True)
class History:
    card: str = ""  # the id that its events bear, which another folder's history may bear too
    head: str = ""  # the latest event, for the next one to name
    fingerprints: list[Fingerprint] = field(default_factory=list)  # oldest first
    edited: bool = False  # whether it waits to be asked again after a change
    asked_as: Fingerprint | None = None  # the latest fingerprint from before any such change
    strangers: set[str] = field(default_factory=set)  # text hashes that the user set apart
    reviews: dict[int, Review] = field(default_factory=dict)  # by time, so overlaps count once
    first_sights: set[int] = field(default_factory=set)  # times of the reviews of a new card
    changed_at: float | None = None  # None while nothing has happened that is worth keeping
    result: events.Scheduled | None = None  # of the latest event that set a schedule
    first_result: events.Scheduled | None = None
    booking: events.Booking | None = None
    decided_on: date | None = None  # a schedule in the note counts only if it is later
    introduced_on: date | None = None
    graded_on: date | None = None
    grade: Grade | None = None  # that was given here on that day
    suspended: bool = False
    flagged: bool = False
    buried_until: date | None = None

    @property
    def schedule(self) -> Schedule | None:
        return self.result.as_schedule() if self.result else None

    @property
    def needs_repeat(self) -> bool:
        return self.grade is not None and needs_repeat(self.grade)

    def log(self) -> Log:
        if not self.reviews:
            return Log()
        times_ms, days, *rest, _, _ = zip(*sorted(self.reviews.values()), strict=True)
        return Log(times_ms, list(map(date.toordinal, days)), *rest)


def replay(unordered: Sequence[Event]) -> History:
    chain = _as_one_chain(unordered)
    ordered = chain or in_order(unordered)
    history = History(ordered[-1].card, ordered[-1].id) if ordered else History()
    counting = not_undone(ordered)
    may_clash = not chain and Reviewed in map(type, ordered)
    moment, changed_at = _EPOCH, None
    for event in reconciled(counting, ordered) if may_clash else counting:
        if event.at > moment:  # a slow clock does not take the history back in time
            moment = event.at
        if type(event) is Reviewed:
            _review(history, event)
            changed_at = moment
        elif isinstance(event, events.FingerprintRecorded):
            history.fingerprints.append(event.fingerprint)
            _mark_edited(history, edited=event.edited)
            history.strangers.discard(event.fingerprint.text_hash)
        elif isinstance(event, events.Separated):
            _separate(history, event.text)
        elif _apply(history, event):
            changed_at = moment
    history.changed_at = changed_at.timestamp() if changed_at else None
    return history


def _as_one_chain(unordered: Sequence[Event]) -> list[Event] | None:
    """The events in order, if each was made by a machine that had seen all the earlier ones."""
    successors = {event.after: event for event in unordered}
    chain, name = [], ""
    while event := successors.pop(name, None):
        chain.append(event)
        name = event.id
    return chain if len(chain) == len(unordered) else None


def _apply(history: History, event: Event) -> bool:
    match event:
        case events.Imported():
            _import(history, event)
        case events.Rescheduled():
            _decide(history, event.schedule, event.overrides or event.day)
            history.graded_on = history.grade = None
            history.booking = event.booking
        case events.Suspended():
            history.suspended = event.suspended
        case events.Flagged():
            history.flagged = event.flagged
        case events.Buried():
            history.buried_until = event.until
        case _:
            return False
    return True


def _review(history: History, event: Reviewed) -> None:
    day, kind, result, reviews = event.day, event.kind, event.schedule, history.reviews
    at_ms = round(event.at.timestamp() * 1000)
    if event.overrides:
        _redate(history, day, at_ms)
    # Two grades within a millisecond are still two.
    while at_ms in reviews:
        at_ms += 1
    interval_days, ease = (result.interval_days, result.ease_hundredths) if result else (0, 0)
    fields = at_ms, day, event.grade, event.duration_ms, kind, interval_days, ease
    reviews[at_ms] = as_review(fields)
    if kind is _CRAM:
        history.first_result = history.first_result or result
        return
    if kind is not _REPEAT:
        history.booking = event.booking
    if event.new:
        history.first_sights.add(at_ms)
        history.introduced_on = day
    _decide(history, result, event.overrides or day)
    history.graded_on, history.grade = day, event.grade


def _redate(history: History, day: date, at_ms: int) -> None:
    """Reviews from a clock that was years ahead were really given before this moment."""
    wrong = misdated(history.reviews.values(), day)
    for new_ms, review in enumerate(wrong, at_ms - len(wrong)):
        del history.reviews[review.at_ms]
        history.reviews[new_ms] = review._replace(at_ms=new_ms, day=day)
        if review.at_ms in history.first_sights:
            history.first_sights ^= {review.at_ms, new_ms}


def _import(history: History, event: events.Imported) -> None:
    if event.reviews and not history.reviews:
        history.first_sights.add(min(event.reviews).at_ms)
    history.reviews = {review.at_ms: review for review in event.reviews} | history.reviews
    history.suspended = event.suspended
    if event.schedule:
        _decide(history, event.schedule, event.schedule.reviewed_on)
        history.graded_on, history.grade = event.schedule.reviewed_on, None


def _decide(history: History, result: events.Scheduled | None, day: date) -> None:
    history.result, history.first_result = result, history.first_result or result
    if not history.decided_on or day > history.decided_on:
        history.decided_on = day
    if history.edited:
        _mark_edited(history, edited=False)


def _mark_edited(history: History, *, edited: bool) -> None:
    history.edited = edited
    if history.fingerprints and not edited:
        history.asked_as = history.fingerprints[-1]


def _separate(history: History, text: str) -> None:
    """Go back to how the card read before it was taken for the other, and keep the two apart."""
    earlier = [past for past in history.fingerprints if past.text_hash != text]
    history.fingerprints = earlier or history.fingerprints
    history.strangers.add(text)
    _mark_edited(history, edited=False)
