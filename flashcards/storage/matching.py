"""Which history belongs to which card, when more than one could or none does exactly."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from flashcards.storage.candidates import Candidates, heading_hash, path_hash, place_mark
from flashcards.storage.events import Fingerprint
from flashcards.storage.history import MARK_LENGTH, fold
from flashcards.storage.index import AMONG, Index, listed
from flashcards.storage.journal_loader import decode_lines
from flashcards.storage.likeness import Candidate, Likeness, Verdict
from flashcards.storage.rows import load_cards
from flashcards.storage.schema import LAST_POSITION
from flashcards.storage.survey import Survey
from flashcards.text import natural_order

# Better than any likeness of text: a reading that the card once had, then its YAML id.
_AS_IT_ONCE_READ = Likeness(Verdict.SAME, closeness=4)
_SAME_LABEL = Likeness(Verdict.SAME, closeness=2.9)  # but the same text under another id beats it


class Remembered(NamedTuple):
    """A history, as matching sees it."""

    id: str
    root: str
    fingerprints: list[Fingerprint]

    @property
    def latest(self) -> Fingerprint:
        return self.fingerprints[-1]

    def stood_beside(self, key: str) -> bool:
        return key[:MARK_LENGTH] in self.latest.lookalikes


def remembered(index: Index, ids: Sequence[str]) -> list[Remembered]:
    rows = index.read(f"SELECT * FROM events WHERE history {AMONG} ORDER BY history", listed(ids))
    return [
        Remembered(name, root, fold(decode_lines(lines)).fingerprints) for name, root, lines in rows
    ]


class _Place(NamedTuple):
    root: str
    path: int
    heading: int
    copy: int


# From the most telling agreement to none at all.
_AGREEMENTS: tuple[Callable[[_Place], Hashable], ...] = (
    lambda place: place,
    lambda place: place[:3],
    lambda place: place[1:],
    lambda place: (place.path, place.heading),
    lambda place: (place.path, place.copy),
    lambda place: place.path,
    lambda place: (place.heading, place.copy),
    lambda place: place.heading,
    lambda place: place.copy,
    lambda _: None,
)
_AGREEMENTS_IN_PLACE = 4


def match_copies(
    index: Index, survey: Survey, ids: Sequence[str], rows: Sequence[int]
) -> dict[str, int]:
    """Share histories among identical cards by path, then heading, then order."""
    places: dict[int, _Place] = {}
    seen_in_file: defaultdict[str, int] = defaultdict(int)
    cards = sorted(load_cards(index, sorted(rows)), key=lambda found: natural_order(found[1].path))
    for row, card in cards:
        where = survey.root_of(card.path), path_hash(survey, card.path), heading_hash(card)
        places[row] = _Place(*where, seen_in_file[card.path])
        seen_in_file[card.path] += 1

    waiting = sorted(remembered(index, ids), key=lambda history: history.latest.copy)
    matched: dict[str, int] = {}

    def share(agreement: Callable[[_Place], Hashable], *, avoiding: set[str]) -> None:
        free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for row, place in places.items():
            if not avoiding or place_mark(key, place.path, place.heading) not in avoiding:
                free[agreement(place)].append(row)
        for history in waiting:
            old = history.latest
            agreeing = free[agreement(_Place(history.root, old.path, old.heading, old.copy))]
            if agreeing and history.id not in matched:
                matched[history.id] = agreeing.popleft()
                del places[matched[history.id]]

    key = waiting[0].latest.key
    # A copy that is where it always was has not moved there, so it is the last resort.
    unmoved = {mark for history in waiting for mark in history.latest.lookalikes}
    for rank, agreement in enumerate(_AGREEMENTS):
        share(agreement, avoiding=set() if rank < _AGREEMENTS_IN_PLACE else unmoved)
    share(_AGREEMENTS[-1], avoiding=set())
    return matched


class _Offer(NamedTuple):
    likeness: Likeness
    history: Remembered
    card: Candidate


class Edits(NamedTuple):
    followed: dict[str, int]  # history to row
    doubts: list[tuple[str, int]]


def match_edits(index: Index, survey: Survey, ids: Sequence[str]) -> Edits:
    """Find the cards of histories that no card matches exactly. A doubt links nothing."""
    candidates = Candidates(index, survey)
    offers = [offer for history in remembered(index, ids) for offer in _offers(history, candidates)]
    rows = listed({offer.card.row for offer in offers})
    owners = dict(index.read(f"SELECT card, id FROM histories WHERE card {AMONG}", rows))
    _sort_best_first(index, offers)
    by_history: defaultdict[str, list[_Offer]] = defaultdict(list)
    for offer in offers:
        by_history[offer.history.id].append(offer)

    edits = Edits({}, [])
    undecided = set()
    for likeness, history, card in offers:
        is_open = history.id not in edits.followed and history.id not in undecided
        if likeness.verdict is Verdict.SAME and is_open and card.row not in owners:
            equals = [offer.card for offer in by_history[history.id] if offer.likeness == likeness]
            if any(other.key != card.key and other.row not in owners for other in equals):
                undecided.add(history.id)
            else:
                edits.followed[history.id], owners[card.row] = card.row, history.id

    for name in by_history.keys() - edits.followed.keys():
        _settle_leftover(index, by_history[name], owners, edits)
    return edits


def _offers(history: Remembered, candidates: Candidates) -> Iterator[_Offer]:
    old = history.latest
    homes = candidates.homes(old)
    found = list(candidates.sharing_a_side(old, homes))
    readings = {(past.key, past.question, past.answer) for past in history.fingerprints[:-1]}
    for key in {past.key for past in history.fingerprints}:
        for card in candidates.with_key(key):
            as_once = (key, card.question_hash, card.answer_hash) in readings
            is_edit = (card.question_hash, card.answer_hash) != (old.question, old.answer)
            if as_once or (is_edit and key == old.key):
                found.append((_AS_IT_ONCE_READ if as_once else _SAME_LABEL, card))
    found = [(likeness, card) for likeness, card in found if not history.stood_beside(card.key)]
    if not any(likeness.verdict is Verdict.SAME for likeness, _ in found):
        found += candidates.nearby(old, homes)
    best_by_row = {card.row: (likeness, card) for likeness, card in sorted(found)}
    for likeness, card in best_by_row.values():
        if not history.stood_beside(card.key):
            yield _Offer(likeness, history, card)


def _sort_best_first(index: Index, offers: list[_Offer]) -> None:
    """Ties go by position and path, never by row, which differs from one index to the next."""
    rows = sorted({offer.card.row for offer in offers})
    paths = {row: card.path for row, card in load_cards(index, rows)}

    def tie_break(offer: _Offer) -> tuple[int, str, int, str]:
        position = offer.card.row & LAST_POSITION
        distance = abs(position - offer.history.latest.position)
        return distance, paths[offer.card.row], position, offer.history.id

    offers.sort(key=tie_break)
    offers.sort(key=lambda offer: offer.likeness, reverse=True)


def _settle_leftover(
    index: Index, offers: list[_Offer], owners: dict[int, str], edits: Edits
) -> None:
    """Two machines may each have begun a history for one card. Anything else is a doubt."""
    history = offers[0].history
    plausible = [
        offer
        for offer in offers
        if offer.card.row not in owners
        or not _stood_together(index, history, owners[offer.card.row])
    ]
    if not plausible:
        return
    best = plausible[0]
    is_clear = len(plausible) == 1 or plausible[1].likeness < best.likeness
    # An id that passed to another card in a renumbering says nothing about that card.
    if best.likeness.verdict is Verdict.SAME and is_clear and best.likeness != _SAME_LABEL:
        edits.followed[history.id] = best.card.row
    else:
        edits.doubts.append((history.id, best.card.row))


def _stood_together(index: Index, history: Remembered, other_id: str) -> bool:
    [other] = remembered(index, [other_id])
    if not (history.latest.sketches and other.latest.sketches):
        # Imports record no lookalikes, and the cards of one import were all there at once.
        return history.latest.sketches == other.latest.sketches
    return other.stood_beside(history.latest.key) or any(
        history.stood_beside(past.key) for past in other.fingerprints
    )
