"""The index keeps only where each history's lines are, and must still find them."""

import shutil
from datetime import UTC, datetime
from itertools import count
from random import Random

import pytest

from flashcards.cards import Grade
from flashcards.collection.grading import grade_card
from flashcards.collection.session import Study
from flashcards.problems import FlashcardsError
from flashcards.storage.files.location import copy_folder_of
from flashcards.storage.journal import events, extents
from flashcards.storage.journal.extents import line_by_line, read_histories, survey
from flashcards.user_dirs import cache_folder
from tests.support import numbered_cards

AT = datetime(2030, 3, 4, tzinfo=UTC)
DAMAGE = [b"\r\n", b"\n\n", b"", b"\ngarbled\n", b'\n{"type":"torn', b"\n\xef\xbb\xbf"]
BETWEEN = DAMAGE + [b"\n"] * len(DAMAGE)


@pytest.mark.parametrize("seed", range(30))
def test_every_event_is_read_back_whatever_stands_between_them(tmp_path, seed):
    random = Random(seed)
    written = [
        events.Flagged(True, v=1, id=str(number), at=AT, card=random.choice("aabc"))
        for number in range(random.randint(1, 40))
    ]
    earlier = b"read before\n" * random.randint(0, 2)
    data = b"".join(events.encode_lines([each])[:-1] + random.choice(BETWEEN) for each in written)
    (file := tmp_path / "a.jsonl").write_bytes(earlier + data)
    places = {7: [tmp_path / "no copy", file]}

    found = survey(data, 7, len(earlier)).extents
    assert found.keys() == {event.card for event in written}
    for card, lines in zip(found, read_histories(places, list(found.values())), strict=True):
        own = [event for event in written if event.card == card]
        assert events.decode_lines(lines) == own
        singly = read_histories(places, list(line_by_line(places, found[card]).values()))
        assert list(map(events.decode, singly)) == own


def reverse_journal(notes):
    for file in notes.journal_files():
        file.write_bytes(b"".join(reversed(file.read_bytes().splitlines(keepends=True))))


@pytest.mark.parametrize("has_copy", [True, False])
def test_a_journal_rewritten_under_an_open_collection_costs_no_grade(notes, has_copy):
    notes.write("a.md", numbered_cards(3))
    notes.grade_all()
    collection = notes.open()
    card = next(iter(collection.cards()))
    reverse_journal(notes)
    if not has_copy:
        shutil.rmtree(copy_folder_of(notes.folder))
    grade_card(collection, card.id, Grade.GOOD)
    assert len(collection.reviews(card)) == 2
    collection.close()
    assert notes.reviews() == [2, 1, 1]


def test_a_journal_deleted_under_an_open_collection_is_read_from_the_copy(notes):
    notes.write("a.md", numbered_cards(2))
    notes.grade_all()
    collection = notes.open()
    shutil.rmtree(notes.folder / ".flashcards")
    assert [len(collection.reviews(card)) for card in collection.cards()] == [1, 1]
    collection.close()


def test_a_sitting_keeps_its_cards_when_the_journal_and_its_copy_are_rewritten(notes):
    for start, name in enumerate("cba"):  # a new index would number these files the other way
        notes.write(f"{name}.md", numbered_cards(start + 1, start=10 * start))
        notes.open().close()
    notes.grade_all()
    notes.clock.pass_days(30)
    study = Study(notes.open())
    reverse_journal(notes)
    shutil.rmtree(copy_folder_of(notes.folder))
    while study.current:
        study.grade(Grade.GOOD)
    study.collection.close()
    assert notes.reviews() == [2] * 6


def test_two_processes_still_share_an_index_after_one_finds_the_journal_rewritten(notes):
    notes.write("a.md", numbered_cards(2))
    notes.grade_all()
    one, other = notes.open(), notes.open()
    reverse_journal(notes)
    shutil.rmtree(copy_folder_of(notes.folder))
    grade_card(one, next(one.cards()).id, Grade.GOOD)
    assert [card.reviews for card in other.cards()] == [2, 1]
    one.close()
    other.close()


def test_a_journal_can_be_rewritten_when_there_is_no_place_for_an_index_or_a_copy(notes):
    for folder in (cache_folder(), copy_folder_of(notes.folder).parent):
        folder.parent.mkdir(parents=True, exist_ok=True)
        folder.touch()
    notes.write("a.md", numbered_cards(2))
    notes.grade_all()
    collection = notes.open()
    reverse_journal(notes)
    grade_card(collection, next(collection.cards()).id, Grade.GOOD)
    collection.close()
    assert notes.reviews() == [2, 1]


def test_a_journal_that_never_holds_still_is_an_error_and_not_an_endless_wait(notes, monkeypatch):
    notes.write("a.md", numbered_cards(1))
    notes.grade_all()
    checksums = count()
    monkeypatch.setattr(extents, "crc32", lambda _: next(checksums))
    with pytest.raises(FlashcardsError, match="keeps changing"):
        notes.grade_all()
