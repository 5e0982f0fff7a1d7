"""The interface that schedulers share, and SM-2 on the calendar."""

from datetime import date, timedelta
from typing import Protocol

from flashcards.cards import LONGEST_INTERVAL_DAYS, Grade, Schedule
from flashcards.scheduling import sm2

_QUALITY = {Grade.AGAIN: 1, Grade.HARD: 3, Grade.GOOD: 4, Grade.EASY: 5}
_HALVES_OF_DELAY_CREDITED = {Grade.AGAIN: 0, Grade.HARD: 0, Grade.GOOD: 1, Grade.EASY: 2}


class Scheduler(Protocol):
    name: str

    def review(self, before: Schedule | None, grade: Grade, today: date) -> Schedule:
        """The schedule after the first grade of a day."""


def needs_repeat(grade: Grade) -> bool:
    """Whether a card comes back on the same day."""
    return grade < Grade.GOOD


def days_since_review(before: Schedule, today: date) -> int:
    # Another machine's clock may be ahead of this one's.
    return max(0, (today - before.reviewed_on).days)


def lapses_after(before: Schedule | None, grade: Grade) -> int:
    return before.lapses + (grade is Grade.AGAIN) if before else 0


class Sm2Scheduler:
    name = "sm2"

    def review(self, before: Schedule | None, grade: Grade, today: date) -> Schedule:
        state = _state_to_multiply(before, grade, today) if before else sm2.State()
        after = sm2.review(state, _QUALITY[grade])
        interval_days = after.interval_days
        if before and grade is not Grade.AGAIN:
            interval_days = max(interval_days, before.interval_days)
        interval_days = min(interval_days, LONGEST_INTERVAL_DAYS)
        return Schedule(
            due=today + timedelta(interval_days),
            interval_days=interval_days,
            reviewed_on=today,
            ease_hundredths=after.ease_hundredths,
            repetitions=after.repetitions,
            lapses=lapses_after(before, grade),
        )


def _state_to_multiply(before: Schedule, grade: Grade, today: date) -> sm2.State:
    """An early pass proves only the days that have passed; a late one proves some of the delay."""
    elapsed_days = days_since_review(before, today)
    delay_days = elapsed_days - before.interval_days
    if delay_days < 0:
        proven_days = elapsed_days
    else:
        proven_days = before.interval_days + delay_days * _HALVES_OF_DELAY_CREDITED[grade] // 2
    return sm2.State(before.repetitions, max(1, proven_days), before.ease_hundredths)
