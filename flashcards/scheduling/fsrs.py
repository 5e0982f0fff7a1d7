"""FSRS, by way of the `fsrs` library."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta

import fsrs

from flashcards.cards import LONGEST_INTERVAL_DAYS, STARTING_EASE_HUNDREDTHS, Grade, Schedule
from flashcards.scheduling.scheduler import days_since_review, lapses_after

# FSRS-5 had no short-term decay and a fixed forgetting curve; these two say so to FSRS-6.
_FSRS_5_COUNT, _FSRS_5_PADDING = 19, (0.0, 0.5)
_EASE_OF_HARDEST, _EASE_OF_EASIEST = 130, 370


class FsrsScheduler:
    name = "fsrs"

    def __init__(self, desired_retention: float, parameters: Sequence[float] = ()) -> None:
        """Raises ValueError if the library does not accept the parameters."""
        if len(parameters) == _FSRS_5_COUNT:
            parameters = (*parameters, *_FSRS_5_PADDING)
        self._library = fsrs.Scheduler(
            parameters=parameters or fsrs.scheduler.DEFAULT_PARAMETERS,
            desired_retention=desired_retention,
            # Same-day repeats are the study session's business, whichever scheduler is in use.
            learning_steps=(),
            relearning_steps=(),
            maximum_interval=LONGEST_INTERVAL_DAYS,
            enable_fuzzing=False,
        )

    def review(self, before: Schedule | None, grade: Grade, today: date) -> Schedule:
        moment = datetime.combine(today, time(), UTC)
        card = _library_card(before, moment) if before else fsrs.Card(card_id=0, due=moment)
        after, _log = self._library.review_card(card, fsrs.Rating(grade), moment)
        interval_days = (after.due - moment).days
        return Schedule(
            due=today + timedelta(interval_days),
            interval_days=interval_days,
            reviewed_on=today,
            ease_hundredths=before.ease_hundredths if before else STARTING_EASE_HUNDREDTHS,
            repetitions=_repetitions_for_sm2(before, grade, interval_days),
            lapses=lapses_after(before, grade),
            stability_days=after.stability,
            difficulty=after.difficulty,
        )


def _library_card(before: Schedule, moment: datetime) -> fsrs.Card:
    """A card that SM-2 scheduled has no memory state, so its interval and ease stand in."""
    easiness = (before.ease_hundredths - _EASE_OF_HARDEST) / (_EASE_OF_EASIEST - _EASE_OF_HARDEST)
    return fsrs.Card(
        card_id=0,
        state=fsrs.State.Review,
        stability=before.stability_days or max(1, before.interval_days),
        difficulty=min(10, max(1, before.difficulty or 10 - 9 * easiness)),
        due=moment,
        last_review=moment - timedelta(days_since_review(before, moment.date())),
    )


def _repetitions_for_sm2(before: Schedule | None, grade: Grade, interval_days: int) -> int:
    """Kept so that a switch back to SM-2 multiplies the interval rather than starting over."""
    if grade is Grade.AGAIN:
        return 0
    passes = before.repetitions + 1 if before else 1
    return max(passes, 2) if interval_days >= 6 else passes
