"""Long histories, put into a collection as an import would."""

from datetime import UTC, datetime, time, timedelta
from random import Random

from flashcards.cards import Grade, Review, ReviewKind, Schedule
from flashcards.storage.recorder import ImportedCard, import_lines


def give_pasts(collection, pasts):
    """Each past is a schedule and reviews, for the cards in file order."""
    cards = [
        ImportedCard(card.entry, card.path, card.sibling, schedule, False, tuple(reviews))
        for card, (schedule, reviews) in zip(collection.cards(), pasts, strict=False)
    ]
    collection.store.append({"": b"".join(import_lines(collection.store, cards))})


def review_on(day, grade=Grade.GOOD, *, seconds=8, interval_days=1, hour=10):
    at_ms = int(datetime.combine(day, time(hour), UTC).timestamp() * 1000)
    return Review(at_ms, day, grade, seconds * 1000, ReviewKind.IMPORTED, interval_days, 250)


def seeded_pasts(count, days, today):
    """Cards that were begun over some days and are recalled about seven times in eight."""
    random = Random(count * days)
    for number in range(count):
        day = today - timedelta((days - 1) * (count - number) // count)
        reviews, interval, lapses = [], 0, 0
        while day <= today:
            is_forgotten = bool(reviews) and random.random() < 0.125
            lapses += is_forgotten
            interval = 1 if is_forgotten else int(interval * 2.2) + 1
            grade = Grade.AGAIN if is_forgotten else Grade.GOOD
            seconds = 3 + int(random.random() * 20)
            reviews.append(review_on(day, grade, seconds=seconds, interval_days=interval))
            day += timedelta(interval)
        yield (
            Schedule(day, interval, reviews[-1].day, 250 - 15 * min(8, lapses), 1, lapses),
            reviews,
        )
