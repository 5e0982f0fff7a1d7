"""Cards and their schedules, as frozen values."""

from collections.abc import Callable, Iterable
from datetime import date
from enum import IntEnum, StrEnum
from functools import partial
from typing import Literal, NamedTuple

STARTING_EASE_HUNDREDTHS = 250
LONGEST_INTERVAL_DAYS = 36_500
MOST_DECK_LEVELS = 16  # in a deeper name, the last level holds the rest

# Unicode noncharacters, which no text holds, fence the part of a cloze passage that stands out.
FOCUS_START = "\ufdd0"
FOCUS_END = "\ufdd1"

State = Literal["new", "review", "suspended"]


class Grade(IntEnum):
    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4

    @property
    def label(self) -> str:
        return self.name.capitalize()


class ReviewKind(StrEnum):
    SCHEDULED = "scheduled"
    REPEAT = "repeat"
    CRAM = "cram"
    IMPORTED = "imported"


class Schedule(NamedTuple):
    """All that a scheduler knows about a card. A new card has none."""

    due: date
    interval_days: int
    reviewed_on: date
    ease_hundredths: int = STARTING_EASE_HUNDREDTHS
    repetitions: int = 0  # passes in a row
    lapses: int = 0
    stability_days: float | None = None  # FSRS only, as is difficulty
    difficulty: float | None = None


class Review(NamedTuple):
    """One grade that a card was given."""

    at_ms: int  # since the Unix epoch
    day: date
    grade: Grade
    duration_ms: int
    kind: ReviewKind
    interval_days: int  # that resulted, as did the ease
    ease_hundredths: int


# Takes half the time of `Review(*fields)`, which counts when there are a million.
as_review: Callable[[Iterable[object]], Review] = partial(tuple.__new__, Review)


class Blank(NamedTuple):
    """A stretch of a cloze passage that one card hides."""

    start: int
    end: int
    hint: str = ""
    asked: bool = True  # overlapping clozes also hide stretches that are never revealed
    wrap: str = ""  # opens the maths or code that the stretch lies in; mirrored, it closes it


class Entry(NamedTuple):
    """One line or block of a deck. The cards made from it are siblings.

    A cloze passage is kept once, in `front`, without its marks. `clozes` then lists the blanks
    of each card, in order of position and not overlapping, and `back` is any extra remark.
    """

    front: str
    back: str
    deck: str
    line: int = 0
    headings: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    both_ways: bool = False
    clozes: tuple[tuple[Blank, ...], ...] = ()
    schedules: tuple[Schedule | None, ...] = ()  # written in the note, by sibling; may run short
    label: str = ""  # the YAML `id`
    other_decks: tuple[str, ...] = ()  # from a line with several deck tags
    sibling_group: str = ""  # the cards of all entries that name the same one are siblings
    typed: bool = False  # whether the card asks for its answer to be typed
    to_type: str = ""  # what is to be typed, if that is not the whole answer

    @property
    def card_count(self) -> int:
        return len(self.clozes) or (2 if self.both_ways else 1)

    def sides(self, sibling: int) -> tuple[str, str]:
        """The question and the answer of one sibling, as Markdown source."""
        if not self.clozes:
            return (self.back, self.front) if sibling else (self.front, self.back)
        hidden = self.hidden_text(sibling)
        answer = f"{hidden}\n\n{self.back}" if self.back else hidden
        return self._passage(sibling, revealed=False, fence=("", "")), answer

    def hidden_text(self, sibling: int) -> str:
        """What one cloze sibling asks for."""
        return ", ".join(
            blank.wrap + self.front[blank.start : blank.end].strip() + blank.wrap[::-1]
            for blank in self.clozes[sibling]
            if blank.asked
        )

    def faces(self, sibling: int, *, revealed: bool) -> tuple[str, str]:
        """What a screen shows above and below the rule. A cloze is filled in where it stands."""
        if self.clozes:
            passage = self._passage(sibling, revealed=revealed, fence=(FOCUS_START, FOCUS_END))
            return passage, self.back if revealed else ""
        question, answer = self.sides(sibling)
        return question, answer if revealed else ""

    def _passage(self, sibling: int, *, revealed: bool, fence: tuple[str, str]) -> str:
        pieces: list[str] = []
        position = 0
        for start, end, hint, asked, _ in self.clozes[sibling]:
            filling = self.front[start:end] if revealed else f"[{hint or '...'}]"
            pieces += self.front[position:start], filling.join(fence) if asked else "..."
            position = end
        return "".join(pieces) + self.front[position:]


class NewCard(NamedTuple):
    """A card as the user types it. A question with `{{c1::…}}` in it needs no answer."""

    question: str
    answer: str
    tags: tuple[str, ...] = ()
    both_ways: bool = False


class Card(NamedTuple):
    """One sibling of an entry, with what the collection knows of its history."""

    id: str
    path: str  # relative to the folder that was opened, with forward slashes
    entry: Entry
    sibling: int = 0
    schedule: Schedule | None = None
    reviews: int = 0
    suspended: bool = False
    edited: bool = False  # its meaning may have changed, so it is due until it is next graded
    flagged: bool = False  # by the user, to fix later
    filled_in: Entry | None = None  # the entry with what it embeds from other notes, if anything

    @property
    def shown(self) -> Entry:
        """What is drawn, judged and exported. The card is known by `entry`, as it was written."""
        return self.filled_in or self.entry

    @property
    def question(self) -> str:
        return self.shown.sides(self.sibling)[0]

    @property
    def answer(self) -> str:
        return self.shown.sides(self.sibling)[1]

    @property
    def state(self) -> State:
        if self.suspended:
            return "suspended"
        return "review" if self.schedule else "new"


def deck_and_parents(deck: str) -> list[str]:
    """`a/b/c` gives `a`, `a/b` and `a/b/c`."""
    levels = deck.split("/", MOST_DECK_LEVELS - 1)
    return ["/".join(levels[: depth + 1]) for depth in range(len(levels))]


def split_deck(deck: str) -> tuple[str, str]:
    """`a/b/c` gives `a/b` and `c`."""
    *above, own = deck.split("/", MOST_DECK_LEVELS - 1)
    return "/".join(above), own


def with_parents(decks: Iterable[str]) -> set[str]:
    return {level for deck in decks for level in deck_and_parents(deck)}
