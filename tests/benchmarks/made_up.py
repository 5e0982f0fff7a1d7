"""Seeded cards, and the files that hold them."""

import csv
from datetime import UTC, datetime, timedelta
from itertools import accumulate
from random import Random
from typing import NamedTuple

SEARCHED = "heteroscedastic"  # in one card out of two hundred
CARDS_PER_NOTE = 20
_SYLLABLES = [onset + vowel for onset in "bdfgklmnprstv" for vowel in ("a", "e", "i", "on", "ur")]


class MadeUp(NamedTuple):
    question: str
    answer: str
    due_in_days: int
    interval_days: int
    ease: int

    @property
    def comment(self):
        due = datetime.now(UTC).date() + timedelta(self.due_in_days)
        return f"<!--SR:!{due},{self.interval_days},{self.ease}-->"


def made_up_cards(count, seed=1):
    """Words follow Zipf's law. The learner is a week behind, so about a tenth of cards are due."""
    random = Random(seed)
    words = ["".join(random.choices(_SYLLABLES, k=random.randint(1, 4))) for _ in range(20_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def phrase(fewest, most):
        return " ".join(random.choices(words, cum_weights=weights, k=random.randint(fewest, most)))

    for number in range(count):
        interval = random.randint(7, 250)
        yield MadeUp(
            f"Ask {number} {phrase(4, 9)}?",
            f"Told {phrase(3, 12)}" + f" {SEARCHED}" * (number % 200 == 0),
            random.randint(-7, interval - 7),
            interval,
            random.randrange(130, 310, 10),
        )


def write_notes(folder, cards, per_note=CARDS_PER_NOTE):
    (folder / ".obsidian").mkdir(parents=True)
    for number, start in enumerate(range(0, len(cards), per_note)):
        note = folder / f"course {number % 50}" / f"note {number}.md"
        note.parent.mkdir(exist_ok=True)
        lines = (
            f"{card.question} || {card.answer}\n{card.comment}\n"
            for card in cards[start : start + per_note]
        )
        note.write_text(
            f"#flashcards/course-{number % 50}\n\n# Note {number}\n\n" + "\n".join(lines)
        )


def write_table(file, cards):
    with file.open("w", newline="") as table:
        csv.writer(table).writerows(card[:2] for card in cards)
