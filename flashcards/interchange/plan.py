"""Everything that one import will write, and the writing of it, all at once or not at all."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from flashcards.cards import Card, Entry, Review, Schedule
from flashcards.interchange.manifest import ImportRecord, Manifest
from flashcards.interchange.merge import ImportOutcome
from flashcards.interchange.model import FsrsOptions, Reset, SourceHistory, tracked
from flashcards.progress import Progress
from flashcards.storage.files.staging import staged
from flashcards.storage.journal import events
from flashcards.storage.journal.files import as_new_files
from flashcards.storage.journal.fingerprint import digest
from flashcards.storage.recorder import ImportedCard, import_lines
from flashcards.storage.store import Store

# Gives a file's content a piece at a time, so that no recording or film is ever whole in memory.
Chunks = Callable[[], Iterable[bytes]]

_SAMPLES = 3


class Destination(NamedTuple):
    """The collection that receives an import. Paths are relative to its root."""

    store: Store
    root: str  # the folder that keeps the history, as the index names it
    folder: str  # that was opened; like the root, it is empty or ends with a slash
    cards: Sequence[Card]
    reviews_of: Callable[[Card], Sequence[Review]]
    manifest: Manifest

    @property
    def path(self) -> Path:
        return self.store.location.top / self.root


@dataclass
class ImportPlan:
    read_as: str
    losses: list[str]
    files: dict[str, bytes] = field(default_factory=dict)
    media: dict[str, Chunks] = field(default_factory=dict)
    originals: dict[str, Path] = field(default_factory=dict)  # of the files that are copies
    histories: list[ImportedCard] = field(default_factory=list)
    resets: list[events.Rescheduled] = field(default_factory=list)
    records: list[ImportRecord] = field(default_factory=list)
    outcomes: Counter[ImportOutcome] = field(default_factory=Counter)
    decks: set[str] = field(default_factory=set)
    reviews: int = 0
    fsrs_options: FsrsOptions | None = None
    samples: list[tuple[str, str]] = field(default_factory=list)

    def count(
        self, entry: Entry, histories: Sequence[SourceHistory], outcome: ImportOutcome
    ) -> None:
        self.outcomes[outcome] += len(histories)
        self.decks.add(entry.deck)
        for history in histories:
            self.reviews += len(history.reviews)
        if len(self.samples) < _SAMPLES:
            question, answer = entry.sides(0)
            self.samples.append((question, entry.hidden_text(0) if entry.clozes else answer))

    def add_history(
        self,
        to: Destination,
        card: tuple[Entry, str, int],
        history: SourceHistory,
        here: Card | None,
        *,
        is_reworded: bool = False,
    ) -> None:
        """Bring a history to a card (entry, path and sibling), which may be `here` already."""
        if here and here.schedule and history.reset:
            self.resets += _reset_if_latest(here, history.reset, to)
        news = _news(history, here, to) if here else history
        if is_reworded or not news.is_blank:
            entry, path, sibling = card
            path, reviews, own_id = to.root + path, tuple(news.reviews), here.id if here else ""
            past = news.schedule, news.suspended, reviews
            self.histories.append(ImportedCard(entry, path, sibling, *past, own_id, is_reworded))

    def commit(self, to: Destination, source: Path, progress: Progress) -> None:
        """A new file is as private as the one that it copies, or else as the whole source."""
        records = to.manifest.addition(self.records)
        pasts = tracked(self.histories, len(self.histories), "Writing histories", progress)
        lines = chain(import_lines(to.store, pasts), [events.encode_lines(self.resets)])
        journal = as_new_files(lines, to.path)  # a file at a time, since there may be hundreds
        first_file = list(islice(journal, 1))
        if not (self.files or records or self.media or first_file):
            return
        with staged(to.path) as stage:
            for name, data in self.files.items():
                stage.write(name, data, like=self.originals.get(name, source))
            for done, (name, chunks) in enumerate(self.media.items()):
                progress("Copying media", done, len(self.media))
                with stage.open(name, like=self.originals.get(name, source)) as file:
                    file.writelines(chunks())
            for name, data in chain(records.items(), first_file, journal):
                stage.write(name, data)


def _reset_if_latest(card: Card, reset: Reset, to: Destination) -> list[events.Rescheduled]:
    known = to.reviews_of(card)
    if known and known[-1].at_ms > reset.at.timestamp() * 1000:
        return []
    event_id = digest(card.id, f"reset {reset.at}")
    return [
        events.Rescheduled(
            reset.day, None, v=events.FORMAT_VERSION, id=event_id, at=reset.at, card=card.id
        )
    ]


def _news(history: SourceHistory, card: Card, to: Destination) -> SourceHistory:
    """What a history adds to a card of the collection. An older one adds only reviews."""
    ours, theirs = card.schedule, history.schedule
    same_dates = _dates(theirs) == _dates(ours)
    agrees = same_dates and history.suspended == card.suspended
    if agrees and len(history.reviews) == card.reviews:
        return SourceHistory()
    known = to.reviews_of(card)
    unknown = list(_unknown(history.reviews, known))
    if history.reviews and known:
        is_older = history.reviews[-1].at_ms < known[-1].at_ms
    else:
        is_older = bool(ours and (not theirs or theirs.reviewed_on <= ours.reviewed_on))
    if is_older or agrees:
        return SourceHistory(None, card.suspended, unknown) if unknown else SourceHistory()
    # The event takes its time from its last review, so it carries one even if none is new.
    return history._replace(reviews=unknown or known[-1:])


def _dates(schedule: Schedule | None) -> tuple[date, int] | None:
    return (schedule.due, schedule.interval_days) if schedule else None


def _unknown(theirs: Sequence[Review], ours: Sequence[Review]) -> Iterator[Review]:
    # Anki keys its log by time, so a review of ours may come back a few milliseconds late.
    known = {(r.at_ms // 1000 + late, r.grade, r.duration_ms) for r in ours for late in (0, 1)}
    times = {review.at_ms for review in ours}
    return (
        r
        for r in theirs
        if r.at_ms not in times and (r.at_ms // 1000, r.grade, r.duration_ms) not in known
    )
