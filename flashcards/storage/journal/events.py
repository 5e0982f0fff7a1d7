"""The lines of the journal. docs/journal-format.md states the format."""

from contextlib import suppress
from datetime import date, datetime
from typing import Annotated

import msgspec

from flashcards.cards import Grade, Review, ReviewKind, Schedule

FORMAT_VERSION = 1
LINE_START = b'{"type":'

_Count = Annotated[int, msgspec.Meta(ge=0, lt=1 << 32)]
_Amount = Annotated[float, msgspec.Meta(ge=0, lt=1 << 32)]
# Wide enough for any clock, and narrow enough that arithmetic on dates cannot overflow.
_FIRST_YEAR, _END_YEAR = 1800, 9000
_LATEST_MS = (_END_YEAR - 1970) * 365 * 86_400_000


class Scheduled(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A `Schedule` with its fields named, so that a journal can be read and extended."""

    due: date
    interval_days: _Count
    reviewed_on: date
    ease_hundredths: _Count
    repetitions: _Count
    lapses: _Count
    stability_days: _Amount | None = None
    difficulty: _Amount | None = None

    def as_schedule(self) -> Schedule:
        return Schedule(*msgspec.structs.astuple(self))


def scheduled(schedule: Schedule | None) -> Scheduled | None:
    return Scheduled(*schedule) if schedule else None


class Booking(msgspec.Struct, frozen=True, gc=False):
    """When a card comes next under an exam plan, whatever its schedule says."""

    exam_on: date
    due: date


class Fingerprint(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """How a card reads and where it stands, without its text or its file's name."""

    key: str
    question: _Count
    answer: _Count
    path: _Count
    heading: _Count
    position: _Count  # among the cards of its file
    copy: _Count = 0  # among the identical cards of its file
    sketches: tuple[str, str] | None = None
    # Marks of the similar cards that stood beside it, which are therefore not edits of it.
    lookalikes: tuple[str, ...] = ()
    text: str = ""  # a hash of both sides, if the key is not one but comes from a YAML id
    # Whether another card had the same side, which then says less about which card this is.
    shared_question: bool = False
    shared_answer: bool = False
    # Hashes of the question and the answer as they are shown, and of the question's outline.
    # With these, the sketches are of the shown text too. Without them, of the Markdown.
    visible: tuple[_Count, _Count, _Count, _Count] | None = None
    # The question hashes of the cards before it and after it, nearest first.
    neighbours: tuple[tuple[_Count, ...], tuple[_Count, ...]] | None = None
    label: _Count = 0  # a hash of the YAML id that, unlike the key, leaves out the deck

    @property
    def text_hash(self) -> str:
        return self.text or self.key


class Event(
    msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False, tag_field="type"
):
    v: Annotated[int, msgspec.Meta(ge=1, le=FORMAT_VERSION)]
    id: str
    at: Annotated[datetime, msgspec.Meta(tz=True)]
    card: str = ""  # empty when the event is about the whole collection
    after: str = ""  # the card's previous event


class FingerprintRecorded(Event, frozen=True, tag="reads"):
    """This card now reads like this. A history begins with one."""

    fingerprint: Fingerprint
    edited: bool = False  # whether its meaning may have changed since it was last asked


class Separated(Event, frozen=True, tag="separate"):
    """The card whose two sides have this hash is another card, however alike."""

    text: str


class Reviewed(Event, frozen=True, tag="review"):
    grade: Grade
    duration_ms: _Count
    day: date
    kind: ReviewKind
    scheduler: str
    schedule: Scheduled | None  # None when a new card is crammed
    new: bool = False
    overrides: date | None = None  # a note's schedule that claims to be from the future
    booking: Booking | None = None


class Rescheduled(Event, frozen=True, tag="reschedule"):
    """A due date set by hand or, with no schedule, a card forgotten."""

    day: date
    schedule: Scheduled | None
    overrides: date | None = None
    booking: Booking | None = None


class Imported(Event, frozen=True, tag="import"):
    """A card's whole past in another program. Its time is that of its last review."""

    schedule: Scheduled | None
    suspended: bool
    reviews: tuple[Review, ...]


class Suspended(Event, frozen=True, tag="suspend"):
    suspended: bool


class Flagged(Event, frozen=True, tag="flag"):
    flagged: bool


class Buried(Event, frozen=True, tag="bury"):
    until: date


class Undone(Event, frozen=True, tag="undo"):
    target: str


class ExamPlanned(Event, frozen=True, tag="exam"):
    scope: str
    day: date
    exam_on: date | None  # None clears the plan
    minutes: _Count | None = None  # a day


class LimitsRaised(Event, frozen=True, tag="more"):
    day: date
    count: _Count


class Dismissed(Event, frozen=True, tag="dismiss"):
    finding: str


class Unknown(Event, frozen=True, tag="unknown"):
    """A type from a later version. It changes nothing, but it keeps its place in the order."""


class _Envelope(msgspec.Struct):
    v: int = 0
    type: object = ""  # a newer format promises nothing but `v`


class NewerFormatError(Exception):
    """The line was written in a format that this version cannot be trusted with."""


_KNOWN = (
    FingerprintRecorded
    | Separated
    | Reviewed
    | Rescheduled
    | Imported
    | Suspended
    | Flagged
    | Buried
    | Undone
    | ExamPlanned
    | LimitsRaised
    | Dismissed
)
_KNOWN_TAGS = {kind.__struct_config__.tag for kind in _KNOWN.__args__}
_DECODER = msgspec.json.Decoder(_KNOWN)


def decode(line: bytes) -> Event:
    """Raises ValueError for a line that is torn or garbled."""
    try:
        event: Event = _DECODER.decode(line)
    except msgspec.ValidationError:
        envelope = msgspec.json.decode(line, type=_Envelope)
        if envelope.v > FORMAT_VERSION:
            raise NewerFormatError(envelope.v) from None
        if not isinstance(envelope.type, str) or envelope.type in _KNOWN_TAGS:
            raise
        return msgspec.convert(msgspec.json.decode(line) | {"type": "unknown"}, Unknown)
    return event


def decode_lines(lines: bytes) -> list[Event]:
    """The events of lines that were found sound."""
    with suppress(msgspec.ValidationError):  # at a type from a later version
        found: list[Event] = [*_DECODER.decode_lines(lines)]
        if len({event.id for event in found}) == len(found):
            return found
    # Sorted, so that of two lines with one id the same one wins on every machine.
    return list(map(decode, sorted(set(lines.split(b"\n")))))


def check(event: Event) -> None:
    """Raises ValueError for values that are well formed and still cannot be true."""
    is_sound = event.card.isprintable()
    days: tuple[date | None, ...] = ()
    schedule = None
    if isinstance(event, (Reviewed, Rescheduled)):
        days = event.day, event.overrides, event.booking.due if event.booking else None
        schedule = event.schedule
    elif isinstance(event, FingerprintRecorded):
        is_sound &= event.fingerprint.key.isalnum()
    elif isinstance(event, ExamPlanned):
        days = event.day, event.exam_on
    elif isinstance(event, Imported):
        schedule = event.schedule
        if event.reviews:
            times, review_days, *_ = zip(*event.reviews, strict=True)
            days = min(review_days), max(review_days)
            is_sound &= min(times) >= 0 and max(times) < _LATEST_MS
    if schedule:
        days += schedule.due, schedule.reviewed_on
    for day in (event.at, *days):
        if day and not _FIRST_YEAR <= day.year < _END_YEAR:
            is_sound = False
    if not is_sound:
        raise ValueError("a value is out of range")


encode_lines = msgspec.json.Encoder().encode_lines
