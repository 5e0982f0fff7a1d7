"""An exam plan: every card is seen once in each of a few rounds, at an even pace."""

from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 6
_DAYS_PER_ROUND = 9
_HEAVIEST_DAY_OVER_MEAN = 1.5


class Round(NamedTuple):
    first_day: date
    days_left: int  # counting today


class Plan(NamedTuple):
    starts_on: date
    exam_on: date

    def round_on(self, today: date) -> Round:
        """The round that a day falls in. Exam day is for what the last round left undone."""
        day = (today - self.starts_on).days
        edges = round_edges(max(1, (self.exam_on - self.starts_on).days))
        start, end = next((span for span in pairwise(edges) if day < span[1]), edges[-2:])
        return Round(self.starts_on + timedelta(start), max(1, end - day))


def round_edges(days: int) -> list[int]:
    """The day on which each round starts, then the day after the last one ends."""
    if days <= _FEWEST_ROUNDS:
        return list(range(days + 1))
    rounds = min(_MOST_ROUNDS, max(_FEWEST_ROUNDS, days // _DAYS_PER_ROUND))
    last_round_days = days // rounds
    # In a very short plan the last round is one heavy day; another round evens the load.
    if days > _HEAVIEST_DAY_OVER_MEAN * rounds * last_round_days:
        rounds += 1
    # Rounded up, so that spare days go to the early rounds, where cards are new and slow.
    return [-(-days * number // rounds) for number in range(rounds + 1)]


def share_left_today(*, owed: int, done_today: int, days_left: int) -> int:
    """How many more cards keep the round on course. Missed days spread over those that remain."""
    share = -(-(owed + done_today) // days_left)
    return max(0, share - done_today)
