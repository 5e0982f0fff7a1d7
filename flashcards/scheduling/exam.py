"""An exam plan: every card is seen once in each of a few rounds, at an even pace."""

from bisect import bisect_right
from datetime import date, timedelta
from math import ceil
from typing import NamedTuple

_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 6
_DAYS_PER_ROUND = 9
_HEAVIEST_DAY_OVER_MEAN = 1.5


class Standing(NamedTuple):
    """How a plan's cards stand, part way through a day."""

    cards: int
    owed: int  # still to come in this round
    unseen: int  # owed, and not seen since the plan began; counted in the last round but one
    done_today: int


class Round(NamedTuple):
    first_day: date
    days: int
    days_left: int  # counting today
    is_last: bool
    is_last_but_one: bool

    def left_today(self, standing: Standing) -> int:
        """How many more cards keep the round on course.

        Missed days spread over those that remain. What would overload them leads the next round
        instead, unless a card would then miss the last round, or be seen only once.
        """

        def evenly(cards: int) -> int:
            return ceil((cards + standing.done_today) / self.days_left)

        cannot_wait = standing.owed if self.is_last else standing.unseen
        heaviest = ceil(_HEAVIEST_DAY_OVER_MEAN * standing.cards / self.days)
        share = max(min(evenly(standing.owed), heaviest), evenly(cannot_wait))
        return max(0, share - standing.done_today)


class Plan(NamedTuple):
    starts_on: date
    exam_on: date

    def round_on(self, today: date) -> Round:
        """The round that a day falls in. Exam day is for what the last round left undone."""
        day = (today - self.starts_on).days
        edges = round_edges(max(1, (self.exam_on - self.starts_on).days))
        number = min(max(1, bisect_right(edges, day)), len(edges) - 1)
        start, end = edges[number - 1], edges[number]
        return Round(
            first_day=self.starts_on + timedelta(start),
            days=end - start,
            days_left=max(1, end - day),
            is_last=end == edges[-1],
            is_last_but_one=end == edges[-2],
        )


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
    return [ceil(days * number / rounds) for number in range(rounds + 1)]
