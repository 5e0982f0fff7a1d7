"""Entries as Anki's notes. Those that came from Anki go back under the guids that they had."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, count, islice
from typing import NamedTuple

from flashcards.cards import Blank, Card, Entry
from flashcards.interchange.anki import note_types, originals
from flashcards.interchange.anki.catalogue import NoteType
from flashcards.interchange.anki.labels import guid_and_ordinal, is_made_up, may_name_a_note
from flashcards.interchange.html.from_markdown import MediaName, cloze_html, to_html
from flashcards.interchange.html.to_markdown import to_markdown
from flashcards.interchange.media import OutgoingMedia
from flashcards.interchange.model import EntryWithHistory, SourceHistory
from flashcards.markup.cloze import cloze_markup, parse_clozes, same_clozes

Siblings = Sequence[Card]  # those of one entry that were chosen


class NotePart(NamedTuple):
    path: str  # of the file beside which its media is looked for
    entry: Entry
    histories: Sequence[SourceHistory]
    ordinals: Sequence[int]  # of its cards in the note


class OutgoingNote(NamedTuple):
    guid: str
    parts: Sequence[NotePart]
    card_count: int = 0  # with those that were not chosen; 0 if it is just one whole entry


class NoteFields(NamedTuple):
    type_id: int
    note_type: NoteType
    fields: list[str]
    record: str = ""  # see `originals`


def with_repeated_guids(entries: Sequence[Siblings]) -> list[Siblings]:
    """The entries, each with the guid that it shared with another note, if 0.1.0 dropped it.

    A generator makes a guid from the question, so a package may have one twice. That version gave
    the second note a label of its own making, which Anki would take for a new note.
    """
    firsts = [cards[0] for cards in entries]
    if not any(is_made_up(card.entry.label) for card in firsts):
        return list(entries)
    labels = {card.entry.label for card in firsts}
    named = {(c.path, c.entry.front): c.entry for c in firsts if may_name_a_note(c.entry)}

    def regrouped(cards: Siblings) -> Siblings:
        entry = cards[0].entry
        twin = named.get((cards[0].path, entry.front))
        if not twin or entry.sibling_group or not is_made_up(entry.label):
            return cards
        guid = twin.sibling_group or guid_and_ordinal(twin.label, labels)[0]
        return [card._replace(entry=entry._replace(sibling_group=guid)) for card in cards]

    return list(map(regrouped, entries))


def as_notes(
    entries: Sequence[Siblings],
    is_from_anki: Callable[[Card], bool],
    exported: Callable[[Siblings], EntryWithHistory],
) -> Iterator[OutgoingNote]:
    labels = {cards[0].entry.label for cards in entries}
    groups = {cards[0].entry.sibling_group for cards in entries}
    notes: dict[str, dict[int, Siblings]] = {}
    for cards in entries:
        guid, ordinal = guid_and_ordinal(cards[0].entry.label, labels)
        guid = cards[0].entry.sibling_group or guid
        if guid in groups and ordinal in notes.get(guid, ()):
            ordinal = max(notes[guid]) + 1  # its label, being short or repeated, was replaced
        if not is_from_anki(cards[0]) or ordinal in notes.get(guid, ()):
            guid, ordinal = "", 0
        notes.setdefault(guid or f" {len(notes)}", {})[ordinal] = cards  # no guid has a space
    for guid, by_ordinal in notes.items():
        if guid.startswith(" "):
            yield from _own_notes(by_ordinal[0][0].path, exported(by_ordinal[0]))
        else:
            yield _returning_note(guid, by_ordinal, exported)


def _own_notes(path: str, item: EntryWithHistory) -> Iterator[OutgoingNote]:
    for entry, histories in _within_ankis_clozes(item):
        part = NotePart(path, entry, histories, range(len(histories)))
        yield OutgoingNote(originals.GUID_PREFIX + histories[0].card_id, [part])


def _returning_note(
    guid: str, by_ordinal: dict[int, Siblings], exported: Callable[[Siblings], EntryWithHistory]
) -> OutgoingNote:
    """A label says where an entry's first card was. Its siblings take the next free places."""
    taken, parts = set(by_ordinal), []
    for first, cards in sorted(by_ordinal.items()):
        free = (ordinal for ordinal in count(first) if ordinal not in taken)
        places = [first, *islice(free, cards[0].entry.card_count - 1)]
        taken.update(places)
        chosen = (places[card.sibling] for card in cards)
        for entry, histories in _within_ankis_clozes(exported(cards)):
            ordinals = list(islice(chosen, len(histories)))
            parts.append(NotePart(cards[0].path, entry, histories, ordinals))
    card_count = max(taken) + 1
    return OutgoingNote(guid, parts, 0 if len(parts[0].ordinals) == card_count else card_count)


def _within_ankis_clozes(item: EntryWithHistory) -> list[EntryWithHistory]:
    """Anki's clozes cannot cross, nor cover words without asking for them."""
    entry = item.entry
    if entry.clozes:
        masked = entry._replace(front="x" * len(entry.front))
        if not same_clozes(parse_clozes(cloze_markup(masked)).clozes, entry.clozes):
            return item.as_plain_cards()
    return [item]


def note_fields(note: OutgoingNote, media: OutgoingMedia) -> NoteFields:
    path, entry, _, _ = note.parts[0]
    if note.card_count or entry.typed:
        return _card_by_card(note, media)
    links = []

    def media_name(link: str) -> str:
        name = media.name(path, link)
        links.extend([link] if name else [])
        return name

    if entry.clozes:
        note_type, front = note_types.CLOZE, cloze_html(entry, media_name)
    else:
        note_type = note_types.BOTH_WAYS if entry.both_ways else note_types.BASIC
        front = to_html(entry.front, media_name)
    fields = [front, to_html(entry.back, media_name), _context(entry, media_name)]
    # A link to media must be written anew wherever the package is imported.
    needs_record = not links and (
        fields != [entry.front, entry.back, ""]
        or any(to_markdown(side, str) != side for side in (entry.front, entry.back))
    )
    return NoteFields(*note_type, fields, originals.record(entry) if needs_record else "")


def _card_by_card(note: OutgoingNote, media: OutgoingMedia) -> NoteFields:
    card_count = note.card_count or note.parts[0].entry.card_count
    is_cloze = any(part.entry.clozes for part in note.parts)
    cards, ids = [["", "", ""]] * card_count, [""] * card_count
    for path, entry, histories, ordinals in note.parts:
        media_name = partial(media.name, path)
        if is_cloze and not entry.clozes:
            entry = _as_cloze(entry)
        passage = cloze_html(entry, media_name, [n + 1 for n in ordinals]) if is_cloze else ""
        for sibling, ordinal in enumerate(ordinals):
            front, back = (entry.front, entry.back) if is_cloze else entry.sides(sibling)
            typed = (entry.to_type or back or "yes") if entry.typed else ""
            back, typed = to_html(back, media_name), to_html(typed, media_name)
            cards[ordinal] = [passage or to_html(front, media_name), back, typed]
            ids[ordinal] = histories[sibling].card_id
    context = _context(note.parts[0].entry, partial(media.name, note.parts[0].path))
    fields = [*chain.from_iterable(cards), ",".join(ids), context]
    return NoteFields(*note_types.card_by_card(card_count, is_cloze=is_cloze), fields)


def _as_cloze(entry: Entry) -> Entry:
    """A question and its answer as a passage, since all cards of one note are of one kind."""
    passage = f"{entry.front}\n\n{entry.back}"
    answer, question = Blank(len(entry.front) + 2, len(passage)), Blank(0, len(entry.front))
    clozes = ((answer,), (question,))[: entry.card_count]
    return entry._replace(front=passage, back="", clozes=clozes)


def _context(entry: Entry, media_name: MediaName) -> str:
    return to_html(originals.HEADING_SEPARATOR.join(entry.headings), media_name)
