"""A study session: queue, reveal, grade, undo. There is no screen in it."""

from collections import Counter, deque
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from flashcards.cards import Card, Grade
from flashcards.collection import Collection, Order, Selection, grading
from flashcards.collection.agenda import Agenda, Workload
from flashcards.collection.collection import ALL
from flashcards.problems import FlashcardsError
from flashcards.scheduling.scheduler import needs_repeat
from flashcards.storage.index.exam_cards import ExamCards

if TYPE_CHECKING:
    from flashcards.practice.judge import Verdict
    from flashcards.storage.recorder import Receipt

# A missed card comes back after this many others: too late to parrot, soon enough to matter.
_CARDS_BEFORE_REPEAT = 10
_PLANNED_AHEAD = 200
_CARDS_OF_A_WEAK_SPOT = 20


class Step(NamedTuple):
    """Something done to a card in this session, which can be undone."""

    card_id: str
    receipts: list["Receipt"]
    grade: Grade | None = None  # None for a card that was put aside
    took: timedelta = timedelta()


class _Flagging(NamedTuple):
    """A flag put on or taken off. It is no step, since the card stays in view."""

    steps_before: int
    receipts: list["Receipt"]


class Summary(NamedTuple):
    cards: int
    first_grades: Counter[Grade]
    duration_ms: int


class Study:
    """Today's cards or, when cramming, all of a selection with no schedule changed."""

    def __init__(
        self,
        collection: Collection,
        selection: Selection = ALL,
        *,
        limit: int | None = None,
        cram: bool = False,
        ahead: bool = False,
    ) -> None:
        """With `ahead`, an exam's cards go on past today's share."""
        self.collection = collection
        self.selection = selection
        self.cram = cram
        self.current: Card | None = None
        self.is_revealed = False
        self.typed = ""
        self.verdict: Verdict | None = None  # on what was typed
        self.held_back = 0  # by the daily limits, once the session is over
        self._limit, self._is_ahead = limit, ahead
        self._exams: list[ExamCards] = []
        self._offered: grading.Outcomes | None = None
        self._prepared: grading.PreparedGrade | None = None
        self._loaded: dict[int, Card] = {}  # ahead of its turn, by its row
        self._steps: list[Step] = []
        self._flags: list[_Flagging] = []
        self._seen: set[str] = set()
        self._unseen = Workload()
        self._upcoming: deque[int] = deque()  # rows
        self._repeats: dict[str, int] = {}  # a card's id, and the step at which it comes back
        self._is_outdated = False  # by a change made elsewhere since the plan
        self._day = collection.today
        self._shown_at = collection.now()
        self.reload()

    @property
    def left(self) -> Workload:
        """The cards still to come, with the one in view."""
        due, new = self._unseen
        if self._limit is not None:
            room = max(0, self._limit - len(self._seen))
            due = min(due, room)
            new = min(new, room - due)
        return Workload(due + len(self._repeats), new)

    @property
    def progress(self) -> float:
        done = len(self._seen - self._repeats.keys())
        return done / max(1, done + self.left.total) if self.current else 1

    @property
    def can_undo(self) -> bool:
        return bool(self._steps or self._flags)

    def outcomes(self) -> grading.Outcomes:
        collection, card = self.collection, self.card_in_view
        if self._offered is None or self._offered.today != collection.today:
            exams = self._exams if self._day == collection.today else None
            self._offered = grading.outcomes(collection, card, cram=self.cram, exams=exams)
        return self._offered

    @property
    def asks_for_typing(self) -> bool:
        return self.current is not None and self.current.entry.typed

    def preview(self, typed: str) -> str | None:
        """LaTeX for how a typed answer is being read, if it is maths."""
        from flashcards.practice.judge import preview_tex

        return preview_tex(typed, expected_answer(self.card_in_view))

    def answer(self, typed: str) -> None:
        """Judge a typed answer and reveal the card. The grade is still the learner's to give."""
        from flashcards.collection.typed_answers import judge_in_deck

        self.typed, card = typed, self.card_in_view
        self.verdict = judge_in_deck(self.collection, card, expected_answer(card), typed)
        self.reveal()

    @property
    def suggested_grade(self) -> Grade | None:
        return self.verdict.suggested_grade if self.verdict else Grade.GOOD

    def reveal(self) -> None:
        self.is_revealed = self.current is not None

    def prepare_to_grade(self) -> Card | None:
        """Work that can be done while the answer is being read. Returns the likely next card."""
        with suppress(FlashcardsError):  # the grade itself says what is wrong
            self._prepared = grading.prepare(self.collection, self.card_in_view.id)
        if card := self.likely_next:
            self._loaded = {self._upcoming[0]: card}
        return card

    @property
    def likely_next(self) -> Card | None:
        """The card that follows, unless a repeat has its turn."""
        return next(self.collection.cards_at(list(islice(self._upcoming, 1))), None)

    def toggle_flag(self) -> None:
        """The card stays in view, to be graded."""
        from flashcards.collection.changes import flag

        card = self.card_in_view
        receipts = flag(self.collection, [self.collection.row(card.id)], flagged=not card.flagged)
        self._flags.append(_Flagging(len(self._steps), receipts))
        self.current, self._prepared = card._replace(flagged=not card.flagged), None

    def grade(self, grade: Grade) -> None:
        """If the grade cannot be saved, this raises and the card stays in view."""
        card, took = self.card_in_view, self._time_on_card()
        self._steps.append(Step(card.id, [self._record(grade, took)], grade, took))
        self._seen.add(card.id)
        if self._repeats.pop(card.id, None) is None:
            due, new = self._unseen
            is_new = card.schedule is None and not self.cram
            self._unseen = Workload(max(0, due - (not is_new)), max(0, new - is_new))
        if needs_repeat(grade):
            self._repeats[card.id] = len(self._steps) + _CARDS_BEFORE_REPEAT
        if self._is_outdated or self.collection.today != self._day:
            self._plan()
        self._show(self._next())

    def suspend(self) -> None:
        from flashcards.collection.changes import suspend

        self._put_aside(suspend(self.collection, [self.collection.row(self.card_in_view.id)]))

    def bury(self) -> None:
        from flashcards.collection.changes import bury

        self._put_aside(bury(self.collection, [self.collection.row(self.card_in_view.id)]))

    def separate(self) -> None:
        """Say that the edited card in view is another card. It goes to wait with the new ones."""
        from flashcards.collection.joining import separate

        _, receipts = separate(self.collection, self.card_in_view.id)
        self._put_aside(receipts)

    def undo(self) -> bool:
        """True if it was only a flag, so that the same card is still in view."""
        from flashcards.collection.recording import undo

        if self._flags and self._flags[-1].steps_before == len(self._steps):
            undo(self.collection, self._flags[-1].receipts)
            self._flags.pop()
            return self.reload()
        undo(self.collection, self._steps[-1].receipts)
        undone = self._steps.pop()
        self._seen = {step.card_id for step in self._steps}
        self._plan()
        self._resume_with(self.collection.find(undone.card_id))
        return False

    def reload(self) -> bool:
        """Go on from the collection as it is now. True if the same card is still in view."""
        before, was_judged = self.current, self.verdict is not None
        in_view = self.is_revealed, self._shown_at
        self._plan()
        after = self._as_it_is_now(before) if before else None
        self._resume_with(after)
        if after:
            self.is_revealed, self._shown_at = in_view
            if was_judged:
                self.answer(self.typed)  # the card may have been corrected
        return after is not None

    def summary(self) -> Summary:
        first_grades = {step.card_id: step.grade for step in reversed(self._steps) if step.grade}
        took = sum((step.took for step in self._steps), timedelta())
        return Summary(
            len(first_grades), Counter(first_grades.values()), took // timedelta(milliseconds=1)
        )

    @property
    def card_in_view(self) -> Card:
        if self.current is None:
            raise LookupError("the session is over")
        return self.current

    def _as_it_is_now(self, before: Card) -> Card | None:
        """None if the card has gone, or has been graded or suspended elsewhere."""
        after = self.collection.find(before.id)
        if after is None and not before.reviews:
            # With no history to follow, an edit gives a new card a new id. It keeps its place.
            first = self.likely_next
            after = first if first and _is_edit_of(before, first) else None
        return after if after and after.reviews == before.reviews and not after.suspended else None

    def _record(self, grade: Grade, took: timedelta) -> "Receipt":
        card, offered = self.card_in_view, self.outcomes()
        self._is_outdated |= self.collection.was_changed_elsewhere()
        prepared, self._prepared = None if self._is_outdated else self._prepared, None
        return grading.grade_card(
            self.collection,
            card.id,
            grade,
            took=took,
            cram=self.cram,
            offered=offered,
            prepared=prepared,
        )

    def _time_on_card(self) -> timedelta:
        return min(self.collection.now() - self._shown_at, grading.LONGEST_LOOK)

    def _put_aside(self, receipts: list["Receipt"]) -> None:
        self._steps.append(Step(self.card_in_view.id, receipts))
        self._seen.add(self.card_in_view.id)
        self._plan()
        self._show(self._next())

    def _plan(self) -> None:
        self._day, self._is_outdated, self._loaded = self.collection.today, False, {}
        missed = self._plan_cram() if self.cram else self._plan_day()
        soon = len(self._steps) + _CARDS_BEFORE_REPEAT
        self._repeats = {name: self._repeats.get(name, soon) for name in missed}

    def _plan_day(self) -> list[str]:
        """Line up the next cards, and give the ids of those that are to be repeated."""
        agenda = Agenda(self.collection, self.selection, ahead=self._is_ahead)
        self._exams = agenda.exams
        self._upcoming = deque(islice(agenda.first_sights(), _PLANNED_AHEAD))
        missed = [card.id for card in self.collection.cards_at(agenda.repeats())]
        due, new = agenda.workload()
        self._unseen = Workload(due - len(missed), new)
        return missed

    def _plan_cram(self) -> list[str]:
        unsuspended = self.selection.narrowed("-is:suspended")
        seen_rows = {self.collection.find_row(name) for name in self._seen}
        rows = self.collection.rows(unsuspended, Order.WEAKEST)
        self._upcoming = deque(row for row in rows if row not in seen_rows)
        self._unseen = Workload(due=len(self._upcoming))
        last_grades = {step.card_id: step.grade for step in self._steps}
        return [name for name, grade in last_grades.items() if grade and needs_repeat(grade)]

    def _next(self) -> Card | None:
        if not self._upcoming and self._unseen.total:
            self._plan()
        repeat_id, turn = next(iter(self._repeats.items()), ("", 0))
        is_repeats_turn = repeat_id and turn <= len(self._steps)
        has_room = self._limit is None or len(self._seen) < self._limit
        if has_room and not is_repeats_turn and self._upcoming:
            row = self._upcoming.popleft()
            return self._loaded.pop(row, None) or next(self.collection.cards_at([row]), None)
        return self.collection.find(repeat_id) if repeat_id else None

    def _resume_with(self, card: Card | None) -> None:
        """Show a card out of turn if there is one, and otherwise the next."""
        if card:
            with suppress(ValueError):
                self._upcoming.remove(self.collection.find_row(card.id) or 0)
        self._show(card or self._next())

    def _show(self, card: Card | None) -> None:
        self.current, self.is_revealed, self.verdict = card, False, None
        self._offered = self._prepared = None
        if card is None and not self.cram:
            self.held_back = Agenda(self.collection, self.selection).held_back_by_limits()
        self._shown_at = self.collection.now()


def study_weak_spot(collection: Collection, topic: Selection) -> Study:
    """Today's cards in a topic of an exam and, if those are few, its weakest others."""
    limit = max(_CARDS_OF_A_WEAK_SPOT, Agenda(collection, topic).workload().total)
    return Study(collection, topic, limit=limit, ahead=True)


def _is_edit_of(before: Card, after: Card) -> bool:
    is_in_place = (after.path, after.entry.line) == (before.path, before.entry.line)
    return is_in_place and (after.question == before.question or after.answer == before.answer)


def expected_answer(card: Card) -> str:
    from flashcards.markup.plain_text import answer_to_type

    entry = card.shown
    answer = entry.hidden_text(card.sibling) if entry.clozes else card.answer
    return answer_to_type(entry.to_type if entry.to_type and entry.card_count == 1 else answer)
