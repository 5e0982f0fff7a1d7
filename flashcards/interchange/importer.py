"""From a package, or any entries, to the plan that brings its cards into a collection."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from flashcards.cards import Card, Entry
from flashcards.interchange.anki.reviews import DayOf
from flashcards.interchange.decks import plan_decks
from flashcards.interchange.media import IncomingMedia
from flashcards.interchange.merge import Decision, ImportOutcome, decide
from flashcards.interchange.model import EntryWithHistory, SourceDeck, listing
from flashcards.interchange.plan import Destination, ImportPlan
from flashcards.progress import Progress

FOLDER = "imported"


@contextmanager
def plan_package(
    file: Path, to: Destination, day_of: DayOf, progress: Progress, *, restore: bool
) -> Iterator[ImportPlan]:
    """The package stays open in the block, for its media to be copied from."""
    from flashcards.interchange.anki.archive import Archive
    from flashcards.interchange.anki.reader import read_package

    with file.open("rb") as stream:
        archive = Archive(file, stream)
        media = IncomingMedia(to, FOLDER, archive.media_names, archive.media)
        source = read_package(file, archive, media.link, day_of, to.cards, progress)
        progress("Writing decks", 0, 1)
        plan = plan_entries(source, to, restore=restore)
        plan.media, plan.fsrs_options = media.files, source.fsrs_options
        plan.losses += media.losses()
        yield plan


def plan_entries(source: SourceDeck, to: Destination, *, restore: bool) -> ImportPlan:
    wished = decide(source, to.cards, to.manifest, restore=restore)
    contents, destinations, decisions = plan_decks(wished, to, to.folder + FOLDER)
    plan = ImportPlan(source.read_as, source.losses + _overruled(decisions, to), contents)
    for item, outcome, cards, record, _ in decisions:
        entry, histories = item
        plan.count(entry, histories, outcome)
        if record:
            plan.records.append(record)
        if outcome is ImportOutcome.ADDED:
            for sibling, history in enumerate(histories):
                if not history.is_blank:
                    path = destinations[entry.deck, entry.label]
                    plan.add_history(to, (entry, path, sibling), history, None)
        elif cards:
            updated = outcome is ImportOutcome.UPDATED
            _add_later_histories(plan, to, item, cards, updated=updated, is_anki=source.has_guids)
    return plan


def _overruled(decisions: Sequence[Decision], to: Destination) -> list[str]:
    cards = [decision.cards[0] for decision in decisions if decision.overruled]
    places = [f"{card.path.removeprefix(to.folder)}:{card.entry.line}" for card in cards]
    return listing(places, "place", "where the source has a new wording, and yours is kept")


def _add_later_histories(
    plan: ImportPlan,
    to: Destination,
    item: EntryWithHistory,
    cards: Sequence[Card],
    *,
    updated: bool,
    is_anki: bool,
) -> None:
    entry = item.entry._replace(deck=cards[0].entry.deck)
    for sibling, card in enumerate(_counterparts(entry, cards)):
        history = item.histories[sibling]
        if updated:
            # Anki keeps the schedule of a card whose note or template changes, and so do we.
            is_reworded = is_anki and card is not None and not card.edited
            place = entry, cards[0].path, sibling
            plan.add_history(to, place, history, card, is_reworded=is_reworded)
        elif card:
            plan.add_history(to, (card.entry, card.path, card.sibling), history, card)


def _counterparts(entry: Entry, cards: Sequence[Card]) -> list[Card | None]:
    """Which card each sibling is: the one that hides the same words, else the one in its place."""
    free = dict(enumerate(cards))
    found: list[Card | None] = [None] * entry.card_count
    if entry.clozes and entry.clozes != cards[0].entry.clozes:
        hidden = {
            i: card.entry.hidden_text(card.sibling) for i, card in free.items() if card.entry.clozes
        }
        for sibling in range(entry.card_count):
            text = entry.hidden_text(sibling)
            place = next((i for i in free if hidden.get(i) == text), None)
            found[sibling] = None if place is None else free.pop(place)
    return [card or free.get(sibling) for sibling, card in enumerate(found)]
