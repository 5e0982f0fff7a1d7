"""Grading a card."""

from collections.abc import Iterable
from datetime import date, timedelta
from operator import attrgetter
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from flashcards.cards import Card, Grade, ReviewKind, Schedule
from flashcards.collection.collection import Collection
from flashcards.collection.memory import memory_of, model_of
from flashcards.scheduling import balance
from flashcards.scheduling.exam import Timetable, day_after_exam
from flashcards.scheduling.fsrs import Memory
from flashcards.scheduling.scheduler import FsrsScheduler, Scheduler, Sm2Scheduler
from flashcards.storage.index import queues
from flashcards.storage.index.exam_cards import ExamCards, of_running_exams
from flashcards.storage.index.queries import last_grading
from flashcards.storage.index.search import among

if TYPE_CHECKING:
    from flashcards.storage.recorder import Receipt, Recorder

# Past this the learner has left the desk, and the time would say nothing about the card.
LONGEST_LOOK = timedelta(minutes=2)


class GradeResult(NamedTuple):
    schedule: Schedule | None
    due: date | None  # when the card really comes, which an exam plan may decide
    memory: Memory | None = None  # only where a plan books the card


class Outcomes(NamedTuple):
    """What each grade would do. Buttons show these and the journal saves them."""

    card: Card
    today: date
    kind: ReviewKind
    results: dict[Grade, GradeResult]
    timetable: Timetable | None = None  # of the exam that covers the card

    @property
    def exam_on(self) -> date | None:
        return date.fromordinal(self.timetable.plan.exam_on) if self.timetable else None

    def holds_for(self, card: Card, today: date) -> bool:
        """False once the day or the card's history has moved on. A flag changes nothing."""
        history = attrgetter("id", "schedule", "reviews", "edited")
        return today == self.today and history(card) == history(self.card)


def outcomes(
    collection: Collection,
    card: Card,
    *,
    cram: bool = False,
    exams: Iterable[ExamCards] | None = None,
) -> Outcomes:
    """A session passes today's `exams`, so that each timetable is worked out only once."""
    index, today, before = collection.index, collection.today, card.schedule
    if cram:
        return Outcomes(
            card, today, ReviewKind.CRAM, dict.fromkeys(Grade, GradeResult(before, None))
        )
    row = collection.find_row(card.id) or 0
    exams = of_running_exams(index, today) if exams is None else exams
    its_exams = [cards for cards in exams if row in cards]
    timetable = its_exams[0].timetable if its_exams else None
    if before and _was_graded_today(collection, card):
        due = before.due
        if its_exams:
            due = date.fromordinal(its_exams[0].days(among([row]))[row].day)
        results = dict.fromkeys(Grade, GradeResult(before, due))
        return Outcomes(card, today, ReviewKind.REPEAT, results, timetable)
    trusted = _without_misdated_grades(collection, card)
    schedules = _schedules(collection, trusted)
    if its_exams:
        results = _booked(collection, trusted, schedules, its_exams)
    else:
        results = _off_busy_days(collection, trusted, row, schedules)
    return Outcomes(card, today, ReviewKind.SCHEDULED, results, timetable)


def _schedules(collection: Collection, card: Card) -> dict[Grade, Schedule]:
    scheduler, before, today = _scheduler_for(collection, card), card.schedule, collection.today
    schedules = {grade: scheduler.review(before, grade, today) for grade in Grade}
    if before and card.edited and before.reviewed_on == today:
        # Asked again on the day of its last grade, so a pass shows nothing more.
        kept = before._replace(due=today + timedelta(max(1, before.interval_days)))
        schedules |= dict.fromkeys((Grade.HARD, Grade.GOOD, Grade.EASY), kept)
    return schedules


def _booked(
    collection: Collection, card: Card, schedules: dict[Grade, Schedule], exams: list[ExamCards]
) -> dict[Grade, GradeResult]:
    """By the first of the card's exams."""
    timetable, plans = exams[0].timetable, [cards.plan for cards in exams]
    model, today = model_of(collection), collection.today.toordinal()
    before = memory_of(collection, card, model)
    memories = {grade: model.review(before, grade, today) for grade in Grade}
    days = {
        grade: timetable.next_look(before, after, grade) or day_after_exam(plans, schedules[grade])
        for grade, after in memories.items()
    }
    # A weaker card gets its last look later, but the buttons must keep their order.
    if days[Grade.HARD] >= days[Grade.GOOD]:
        days[Grade.HARD] = timetable.sooner_than(days[Grade.GOOD]) or days[Grade.GOOD]
    days[Grade.EASY] = max(days[Grade.EASY], days[Grade.GOOD])
    return {
        grade: GradeResult(schedules[grade], date.fromordinal(days[grade]), memories[grade])
        for grade in Grade
    }


def _without_misdated_grades(collection: Collection, card: Card) -> Card:
    """A clock that was years ahead gave credit for remembering the card all those years."""
    if not review_dated_ahead(card, collection.today):
        return card
    from flashcards.storage.index.stored_events import stored_events
    from flashcards.storage.journal.replay import replay
    from flashcards.storage.journal.wrong_clock import misdated

    events = stored_events(collection.index, card.id)
    if not (wrong := misdated(replay(events).reviews.values(), collection.today)):
        return card
    earlier = replay([each for each in events if each.at.timestamp() * 1000 < wrong[0].at_ms - 1])
    # With no id, the memory model does not look for the history that holds those grades.
    return card._replace(id="", schedule=earlier.schedule) if earlier.schedule else card


def _scheduler_for(collection: Collection, card: Card) -> Scheduler:
    if collection.settings.scheduler_name == "sm2":
        return Sm2Scheduler()
    model, retention = model_of(collection), collection.settings.desired_retention
    return FsrsScheduler(model, retention, memory_of(collection, card, model))


def _off_busy_days(
    collection: Collection, card: Card, row: int, schedules: dict[Grade, Schedule]
) -> dict[Grade, GradeResult]:
    index, today = collection.index, collection.today
    intervals = {int(grade): schedule.interval_days for grade, schedule in schedules.items()}
    siblings = queues.sibling_intervals(index, row, today)
    moved = {}
    for grade, schedule in schedules.items():
        window = balance.window(
            schedule.interval_days,
            shorter=intervals.get(grade - 1, 0),
            longer=intervals.get(grade + 1),
            last_days=card.schedule.interval_days if card.schedule else 0,
        )
        days = schedule.interval_days
        if len(window) > 1:
            # Seeded by the card, so that the button, the grade and another machine agree.
            rng = Random(f"{card.id} {today}")
            days = balance.balanced(days, queues.loads(index, today, window), siblings, rng)
        due = today + timedelta(days)
        moved[grade] = GradeResult(schedule._replace(due=due, interval_days=days), due)
    return moved


class PreparedGrade(NamedTuple):
    """The work of a grade that does not depend on which it is. It holds until the index changes."""

    card: Card
    row: int
    recorder: "Recorder"


def prepare(collection: Collection, card_id: str) -> PreparedGrade:
    from flashcards.storage.recorder import Recorder

    row, recorder = collection.row(card_id), Recorder(collection.store, collection.now())
    [card] = collection.cards_at([row])
    recorder.begin_card(card.id, row)
    return PreparedGrade(card, row, recorder)


def grade_card(
    collection: Collection,
    card_id: str,
    grade: Grade,
    *,
    took: timedelta = timedelta(),
    cram: bool = False,
    offered: Outcomes | None = None,
    prepared: PreparedGrade | None = None,
) -> "Receipt":
    """The grade is on the disk when this returns. Raises FlashcardsError if it is not.

    `offered` is what the buttons said. It is kept to for as long as it holds.
    With `prepared`, the index is left to catch up once the next card is on the screen.
    """
    from flashcards.storage.journal.events import Booking, Reviewed, scheduled

    card, row, recorder = prepared or prepare(collection, card_id)
    if offered is None or not offered.holds_for(card, collection.today):
        offered = outcomes(collection, card, cram=cram)
    schedule, due, memory = offered.results[grade]
    booking = Booking(offered.exam_on, due) if offered.exam_on and due and memory else None
    recorder.set_time(collection.now())
    receipt = recorder.add(
        Reviewed,
        card.id,
        recorder.root(row),
        grade=grade,
        duration_ms=max(timedelta(), min(took, LONGEST_LOOK)) // timedelta(milliseconds=1),
        day=collection.today,
        kind=offered.kind,
        scheduler=collection.settings.scheduler_name,
        schedule=scheduled(schedule),
        new=card.schedule is None,
        overrides=review_dated_ahead(card, collection.today),
        booking=booking,
    )
    recorder.save(in_haste=prepared is not None)
    if offered.timetable and due and memory:
        offered.timetable.book(memory, due.toordinal())
    return receipt


def review_dated_ahead(card: Card, today: date) -> date | None:
    """A note's schedule may imply a review in the future. What is recorded now still beats it."""
    reviewed_on = card.schedule.reviewed_on if card.schedule else today
    return reviewed_on if reviewed_on > today else None


def _was_graded_today(collection: Collection, card: Card) -> bool:
    today = collection.today
    if not card.schedule or card.schedule.due <= today:
        return False
    last = last_grading(collection.index, card.id)
    if last is None:
        return False
    # Tomorrow's date on a moment in the past is a flight west, not a clock that runs behind.
    flew_west = last.day == today + timedelta(1) and last.changed_at <= collection.now()
    return last.day == today or flew_west
