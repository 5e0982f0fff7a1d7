"""A card as commands print it."""

from flashcards.cards import STARTING_EASE_HUNDREDTHS, Card
from flashcards.text import one_line


def card_json(card: Card) -> dict[str, object]:
    entry, schedule = card.entry, card.schedule
    question, answer = entry.sides(card.sibling)
    return {
        "id": card.id,
        "deck": entry.deck,
        "question": question,
        "answer": answer,
        "tags": entry.tags,
        "path": card.path,
        "line": entry.line,
        "state": card.state,
        "due": schedule.due.isoformat() if schedule else None,
        "interval_days": schedule.interval_days if schedule else 0,
        "ease": (schedule.ease_hundredths if schedule else STARTING_EASE_HUNDREDTHS) / 100,
        "reviews": card.reviews,
    }


def card_line(card: Card) -> str:
    when = card.schedule.due.isoformat() if card.schedule and not card.suspended else card.state
    question, answer = map(one_line, card.entry.sides(card.sibling))
    return f"{card.id}  {when:10}  {one_line(card.path)}:{card.entry.line}  {question} || {answer}"
