"""Today's work: due cards, then new ones, within the daily limits and any exam plan."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from flashcards.cards import split_deck, with_parents
from flashcards.collection.collection import ALL, Collection, Selection
from flashcards.scheduling.limits import Allowance, Limit
from flashcards.storage.index import exam_cards, plans, queries, queues
from flashcards.storage.index.queues import DeckNames, Waiting
from flashcards.storage.index.search import EVERYTHING, UNSCHEDULED, Where, among
from flashcards.text import folded_deck, natural_order


class Workload(NamedTuple):
    due: int = 0  # with the cards to be repeated today
    new: int = 0

    @property
    def total(self) -> int:
        return self.due + self.new


class Deck(NamedTuple):
    name: str
    cards: int
    today: Workload  # what studying this deck, with those inside it, would offer


class Agenda:
    """What is waiting among some cards, as things stand when it is made."""

    def __init__(
        self,
        collection: Collection,
        selection: Selection = ALL,
        day: date | None = None,
        *,
        ahead: bool = False,
    ) -> None:
        """With `ahead`, an exam's cards go on past today's share: the new, then the weakest."""
        self._is_ahead = ahead
        self._collection = collection
        self._index = collection.index
        self._selection = selection
        self._today = day or collection.today
        self._waiting = Waiting(self._index, self._today)
        self._selected = collection.where(selection)
        self.exams = exam_cards.of_running_exams(self._index, self._today)
        self._unplanned = plans.unplanned(cards.exam for cards in self.exams)
        self._due = self._waiting.due & self._selected & self._unplanned
        self._new = self._waiting.new & self._selected & self._unplanned
        self._repeats = self._waiting.to_repeat & self._selected

    def first_sights(self) -> Iterator[int]:
        """The rows of the cards not yet graded today, in the order to study them."""
        due = _within(self._review_allowance, self._waiting.most_at_risk_first(self._due))
        yield from chain(self._planned_rows, due)
        yield from self._new_rows

    def repeats(self) -> list[int]:
        return [row for row, _ in self._waiting.in_order_of_grading(self._repeats)]

    def rows(self) -> list[int]:
        return [*self.first_sights(), *self.repeats()]

    def workload(self) -> Workload:
        index = self._index
        if self._collection.settings.review_limit.is_set:
            due = _granted(self._review_allowance, queues.count_by_deck(index, self._due))
        else:
            due = queues.count(index, self._due)
        planned_new = queues.count(index, self._planned & UNSCHEDULED)
        due += len(self._planned_rows) - planned_new + queues.count(index, self._repeats)
        return Workload(due, len(self._new_rows) + planned_new)

    def decks(self) -> list[Deck]:
        """Every deck in the order of a tree, after one without a name that stands for them all."""

        def by_level(where: Where) -> Mapping[str, Counter[DeckNames]]:
            return _by_level(queues.count_by_deck(self._index, where))

        cards, due, new = by_level(self._selected), by_level(self._due), by_level(self._new)
        repeats = by_level(self._repeats)
        planned_due = by_level(self._planned & ~UNSCHEDULED)
        planned_new = by_level(self._planned & UNSCHEDULED)
        decks = []
        for level, name in _spellings(cards[""]).items():
            due_count = _granted(self._review_allowance, due[level])
            due_count += planned_due[level].total() + repeats[level].total()
            new_count = _granted(self._new_allowance, new[level]) + planned_new[level].total()
            decks.append(Deck(name, cards[level].total(), Workload(due_count, new_count)))
        return sorted(decks, key=lambda deck: natural_order(deck.name))

    def held_back_by_limits(self) -> int:
        """How many more cards there would be today with no daily limit."""
        due = queues.count_by_deck(self._index, self._due)
        over = due.total() - _granted(self._review_allowance, due)
        return over + queues.count(self._index, self._new) - len(self._new_rows)

    def due_but_held_back(self) -> int:
        """How many due cards are not offered today, for a sibling's sake or a daily limit's."""
        due = queues.count(self._index, self._waiting.overdue & self._selected & self._unplanned)
        return due - _granted(self._review_allowance, queues.count_by_deck(self._index, self._due))

    def next_study_day(self) -> tuple[date, Workload] | None:
        """When cards next come up, and how many."""
        tomorrow = self._today + timedelta(1)
        later = queues.earliest_due(self._index, self._selected & self._unplanned, after=tomorrow)
        planned = {each.day for cards in self.exams for each in cards.days(self._selected).values()}
        days = {tomorrow, later or tomorrow, *map(date.fromordinal, planned)}
        for day in sorted(day for day in days if day >= tomorrow):
            if (workload := Agenda(self._collection, self._selection, day).workload()).total:
                return day, workload
        return None

    @cached_property
    def _planned_rows(self) -> list[int]:
        rows = [row for cards in self.exams for row in cards.share()]
        if self._is_ahead:
            rows = list(dict.fromkeys(chain(rows, *(cards.spare() for cards in self.exams))))
        if not rows or self._selected == EVERYTHING:
            return rows
        selected = set(queues.rows(self._index, among(rows) & self._selected))
        return [row for row in rows if row in selected]

    @property
    def _planned(self) -> Where:
        return among(self._planned_rows)

    @cached_property
    def _new_rows(self) -> list[int]:
        waiting, is_shuffled = self._waiting, self._collection.settings.shuffles_new
        in_order = waiting.shuffled if is_shuffled else waiting.in_file_order
        return list(_within(self._new_allowance, in_order(self._new)))

    @cached_property
    def _new_allowance(self) -> Allowance:
        return self._allowance(self._collection.settings.new_limit, self._waiting.introduced)

    @cached_property
    def _review_allowance(self) -> Allowance:
        return self._allowance(self._collection.settings.review_limit, self._waiting.reviewed)

    def _allowance(self, limit: Limit, counted: Where) -> Allowance:
        """Limits belong to the collection, however little of it was opened."""
        used = queues.count_by_deck(self._index, counted & self._unplanned) if limit.is_set else {}
        allowance = Allowance(limit, queries.extra_cards(self._index, self._today))
        for names, count in used.items():
            allowance.spend(names[0], count)
        return allowance


def _within(allowance: Allowance, waiting: Iterator[tuple[int, DeckNames]]) -> Iterator[int]:
    left = allowance.copy()
    while not left.is_spent and (card := next(waiting, None)):
        row, names = card
        if left.take(names[0]):
            yield row


def _granted(allowance: Allowance, counts: Mapping[DeckNames, int]) -> int:
    left, granted = allowance.copy(), 0
    for names, count in counts.items():
        if left.is_spent:
            break
        granted += left.take(names[0], count)
    return granted


def _by_level(counts: Mapping[DeckNames, int]) -> Mapping[str, Counter[DeckNames]]:
    """The counts that fall under each deck and each parent of one, by its folded name."""
    levels: defaultdict[str, Counter[DeckNames]] = defaultdict(Counter)
    for names, count in counts.items():
        for level in _levels(names):
            levels[folded_deck(level)][names] = count
    return levels


def _spellings(deck_names: Iterable[DeckNames]) -> dict[str, str]:
    """One name for each folded one. A search takes `Stats` and `stats` for one deck."""
    spelled: dict[str, str] = {}
    for level in sorted({level for names in deck_names for level in _levels(names)}):
        parent, _ = split_deck(level)
        spelling = spelled.get(folded_deck(parent), "") + level.removeprefix(parent)
        spelled.setdefault(folded_deck(level), spelling)
    return spelled


def _levels(names: DeckNames) -> set[str]:
    return {"", *with_parents(names)}
