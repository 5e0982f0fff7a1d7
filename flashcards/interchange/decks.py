"""The deck files that an import writes or revises."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from flashcards.cards import Card, Entry
from flashcards.formats.kinds import YAML_ENDINGS
from flashcards.formats.writer import write_yaml
from flashcards.interchange.edit_deck import revise
from flashcards.interchange.file_names import FileNamer, safe_name
from flashcards.interchange.merge import Decision, ImportOutcome
from flashcards.interchange.plan import Destination

# An edit has its whole file read again, and some sync tools carry no file over 5 MB.
_MOST_IN_A_FILE = 10_000


class DeckFiles(NamedTuple):
    contents: dict[str, bytes]  # by name within the collection
    destinations: dict[tuple[str, str], str]  # the file of each new entry, by its deck and its id
    decisions: Sequence[Decision]  # less any update that could not be made


def plan_decks(decisions: Sequence[Decision], to: Destination, folder: str) -> DeckFiles:
    """New decks go into `folder`. A deck that was imported before grows where it now is."""
    additions: defaultdict[str, list[Entry]] = defaultdict(list)
    updates: defaultdict[str, dict[int, Entry]] = defaultdict(dict)
    homes = {}
    for (entry, _), outcome, cards, record, _ in decisions:
        if outcome is ImportOutcome.ADDED:
            additions[entry.deck].append(entry)
        elif record and cards[0].path.lower().endswith(YAML_ENDINGS):
            here = cards[0].entry
            homes[here.deck] = cards[0].path
            if outcome is ImportOutcome.UPDATED:
                revised = entry._replace(deck=here.deck, headings=here.headings)
                updates[cards[0].path][here.line] = revised

    # Cards that would fill a file by themselves get files of their own.
    homes = {deck: homes[deck] for deck in homes if len(additions.get(deck, ())) < _MOST_IN_A_FILE}
    growth: defaultdict[str, list[Entry]] = defaultdict(list)
    for deck in additions.keys() & homes.keys():
        growth[homes[deck]] += additions[deck]
    contents = {}
    for path, before in _entries_by_path(to.cards, {*updates, *growth}).items():
        file = to.path / path
        if not file.is_symlink() and (
            data := revise(path, file.read_bytes(), before, updates[path], growth[path])
        ):
            contents[path] = data
    namer = FileNamer(to.path / folder)
    destinations: dict[tuple[str, str], str] = {}
    for deck, entries in sorted(additions.items()):
        if homes.get(deck) in contents:
            files = {homes[deck]: entries}
        else:
            files = {f"{folder}/{namer.claim(name)}": part for name, part in _parts(deck, entries)}
            contents |= {path: write_yaml(part).encode() for path, part in files.items()}
        destinations |= {(deck, each.label): path for path, part in files.items() for each in part}
    done = [_as_carried_out(each, contents) for each in decisions] if updates else decisions
    return DeckFiles(contents, destinations, done)


def _parts(deck: str, entries: list[Entry]) -> Iterator[tuple[str, list[Entry]]]:
    """The name and the entries of each file that a new deck is written to."""
    title, starts = deck.replace("/", " - "), range(0, len(entries), _MOST_IN_A_FILE)
    for number, start in enumerate(starts, 1):
        ending = f" - part {number}.yaml" if len(starts) > 1 else ".yaml"
        yield safe_name(title, ending), entries[start : start + _MOST_IN_A_FILE]


def _entries_by_path(cards: Sequence[Card], paths: Set[str]) -> dict[str, list[Entry]]:
    entries = defaultdict(list)
    for card in cards:
        if card.sibling == 0 and card.path in paths:
            entries[card.path].append(card.entry)
    return entries


def _as_carried_out(decision: Decision, contents: dict[str, bytes]) -> Decision:
    if decision.outcome is ImportOutcome.UPDATED and decision.cards[0].path not in contents:
        return decision._replace(outcome=ImportOutcome.KEPT, record=None, overruled=True)
    return decision
