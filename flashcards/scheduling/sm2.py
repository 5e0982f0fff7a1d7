"""Wozniak's SM-2, as a pure function of a state and a quality from 0 to 5."""

from typing import NamedTuple

from flashcards.cards import STARTING_EASE_HUNDREDTHS

LOWEST_EASE_HUNDREDTHS = 130
PASSING_QUALITY = 3
_FIRST_INTERVALS_DAYS = (1, 6)


class State(NamedTuple):
    repetitions: int = 0
    interval_days: int = 0
    # Whole hundredths, because floating-point ease puts some intervals a day off.
    ease_hundredths: int = STARTING_EASE_HUNDREDTHS


def review(state: State, quality: int) -> State:
    """The state after a review on the due date."""
    if not 0 <= quality <= 5:
        raise ValueError(f"quality runs from 0 to 5, not {quality}")
    if quality < PASSING_QUALITY:
        return State(0, _FIRST_INTERVALS_DAYS[0], state.ease_hundredths)

    shortfall = 5 - quality
    ease = state.ease_hundredths + 10 - shortfall * (8 + 2 * shortfall)
    ease = max(ease, LOWEST_EASE_HUNDREDTHS)
    if state.repetitions < len(_FIRST_INTERVALS_DAYS):
        interval_days = _FIRST_INTERVALS_DAYS[state.repetitions]
    else:
        interval_days = (state.interval_days * ease + 99) // 100
    return State(state.repetitions + 1, interval_days, ease)
