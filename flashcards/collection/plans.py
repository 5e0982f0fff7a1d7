"""Exam plans: which cards each covers, and its share of today."""

import zlib
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from flashcards.cards import deck_and_parents
from flashcards.collection.core import Collection, Selection
from flashcards.problems import FlashcardsError
from flashcards.scheduling.exam import Plan, share_left_today
from flashcards.storage import history_queries, note_queries, queues, search
from flashcards.storage.queues import Waiting
from flashcards.storage.search import EVERYTHING, Where
from flashcards.text import folded


class Exam(NamedTuple):
    plan: Plan
    deck: str  # empty for every deck, as is the path for the whole collection
    path: str
    covers: Where  # without the cards that an earlier exam covers

    @property
    def subject(self) -> str:
        return self.deck or self.path or "all decks"


def running_exams(collection: Collection, day: date) -> list[Exam]:
    """Soonest first. A plan whose deck or folder no longer exists is left out."""
    index = collection.index
    plans = history_queries.running_plans(index, day)
    if not plans:
        return []
    decks = _by_hash(note_queries.decks_ever_seen(index))
    paths = _by_hash(note_queries.paths(index))
    exams, unclaimed = [], EVERYTHING
    for scope, starts_on, exam_on in plans:
        deck_hash, _, path_hash = scope.partition("/")
        if deck_hash in decks and path_hash in paths:
            deck, path = decks[deck_hash], paths[path_hash]
            covers = search.in_deck(deck) & search.under_path(path)
            plan = Plan(starts_on, exam_on)
            exams.append(Exam(plan, deck, path, covers & unclaimed))
            unclaimed &= ~covers
    return exams


def share(collection: Collection, exam: Exam, day: date) -> list[int]:
    """The rows still to study on a day: whatever was forgotten last time, then the round's next."""
    index, waiting = collection.index, Waiting(collection.index, day)
    this_round = exam.plan.round_on(day)
    pool = exam.covers & waiting.available & ~waiting.graded
    lapsed = [row for row, _ in waiting.most_at_risk_first(pool & waiting.lapsed)]
    owed = pool & waiting.not_graded_since(this_round.first_day) & ~waiting.lapsed
    left = share_left_today(
        owed=queues.count(index, owed) + len(lapsed),
        done_today=queues.count(index, exam.covers & waiting.graded),
        days_left=this_round.days_left,
    )
    room = max(0, left - len(lapsed))
    return lapsed + waiting.longest_unseen(owed, since=exam.plan.starts_on, count=room)


def plan_exam(collection: Collection, exam_on: date, deck: str = "") -> Exam:
    """Plan from today toward an exam on a deck, or on all that was opened."""
    collection.require_deck(deck)
    if not collection.count(Selection(deck)):
        raise FlashcardsError(f"there are no cards in {collection.location.opened} to plan for.")
    scope = _scope(deck, collection.scope)
    _record(collection, [scope], exam_on)
    for exam in running_exams(collection, collection.today):
        if _scope(exam.deck, exam.path) == scope:
            return exam
    raise FlashcardsError(f'"{deck}" is a pattern. Give the name of one deck.')


def exams_within(collection: Collection, deck: str = "") -> list[Exam]:
    """The running plans that cover some of the opened cards; given a deck, only its own."""
    return [
        exam
        for exam in running_exams(collection, collection.today)
        if (not deck or _hash(exam.deck) == _hash(deck))
        and queues.count(
            collection.index, collection.where(Selection(exam.deck)) & search.under_path(exam.path)
        )
    ]


def clear_exams(collection: Collection, exams: Iterable[Exam]) -> None:
    _record(collection, [_scope(exam.deck, exam.path) for exam in exams], None)


def _record(collection: Collection, scopes: list[str], exam_on: date | None) -> None:
    from flashcards.collection.recording import recording
    from flashcards.storage.events import ExamPlanned

    with recording(collection) as recorder:
        for scope in scopes:
            recorder.add(ExamPlanned, scope=scope, day=collection.today, exam_on=exam_on)


def _scope(deck: str, path: str) -> str:
    """Hashed, because the journal holds no file names, and a deck's name is often one."""
    return f"{_hash(deck)}/{_hash(path)}"


def _hash(name: str) -> str:
    return f"{zlib.crc32(folded(name).replace('::', '/').strip('/').encode()):08x}"


def _by_hash(names: Iterable[str]) -> dict[str, str]:
    levels = {level for name in names for level in deck_and_parents(name)}
    return {_hash(level): level for level in ("", *sorted(levels))}
