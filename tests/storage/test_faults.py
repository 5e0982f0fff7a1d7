"""Damage, full disks and company cost no history."""

import errno
import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from flashcards.cards import Grade
from flashcards.collection.grading import grade_card
from flashcards.collection.session import Study
from flashcards.problems import FlashcardsError
from flashcards.storage.files.location import locate
from flashcards.storage.journal import files
from flashcards.user_dirs import cache_folder, data_folder
from tests.support import numbered_cards, run, run_json


@pytest.fixture
def file(notes):
    """The journal of three cards: a `reads` line and a `review` line for each."""
    notes.write("a.md", numbered_cards(3))
    notes.grade_all()
    [file] = notes.journal_files()
    return file


def bad_lines(notes):
    problems = run_json("check", notes.folder)["problems"]
    return [problem["line"] for problem in problems if problem["kind"] == "journal"]


@pytest.mark.parametrize(("number", "reviews"), [(1, [1, 1, 1]), (4, [1, 0, 1]), (6, [1, 1, 0])])
@pytest.mark.parametrize(
    "garble",
    [
        lambda line: line[:40],
        lambda line: b"\0" * len(line),
        lambda line: line.replace(b'"id":"', b'"id":"\xff'),
        lambda line: b"[" * 100_000,
        lambda line: b"null",
        lambda line: b'{"v":1,"type":"review"}',
    ],
)
def test_a_garbled_line_is_reported_and_costs_only_itself(notes, file, garble, number, reviews):
    lines = file.read_bytes().splitlines()
    lines[number - 1] = garble(lines[number - 1])
    file.write_bytes(b"\n".join(lines))
    shutil.rmtree(data_folder())  # as on a machine that never saw the line whole
    assert (notes.reviews(), bad_lines(notes)) == (reviews, [number])
    notes.grade_all()
    assert notes.reviews() == [count + 1 for count in reviews]


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.replace(b"\n", b""),
        lambda data: data.replace(b"\n", b"\n\n"),
        lambda data: b"\n".join(reversed(data.splitlines())),
    ],
)
def test_line_ends_and_the_order_of_lines_do_not_matter(notes, file, resave):
    before = notes.cards()
    file.write_bytes(resave(file.read_bytes()))
    assert (notes.cards(), bad_lines(notes)) == (before, [])


def test_an_event_glued_to_a_torn_one_counts(notes, file):
    lines = file.read_bytes().splitlines(keepends=True)
    file.write_bytes(b"".join([*lines[:3], lines[1][:50], *lines[3:]]))
    assert (notes.reviews(), bad_lines(notes)) == ([1, 1, 1], [4])


ABSURD = [-1, 2**31, 1e308, 10**30, "", "\0", "0001-01-01", "9999-12-31", "9999-12-31T23:59:59Z"]


@pytest.mark.parametrize("value", [*ABSURD, "0001-01-01T00:00:00+23:00", None, []], ids=repr)
def test_an_absurd_value_in_any_field_breaks_nothing_else(notes, file, value):
    reads, review, *_ = map(json.loads, file.read_text().splitlines())
    variants = []
    for event, inner in ((reads, "fingerprint"), (review, "schedule")):
        variants += [event | {field: value} for field in event if field != "v"]
        variants += [event | {inner: event[inner] | {field: value}} for field in event[inner]]
    # Each gets a card of its own, where it is the latest event.
    notes.write("b.md", numbered_cards(len(variants), start=3))
    lines = []
    for number, (card, event) in enumerate(zip(notes.cards("b.md"), variants, strict=True)):
        names = {"id": f"event{number}", "card": card.id}
        lines.append(json.dumps(event | {k: v for k, v in names.items() if event[k] != value}))
    file.with_name("absurd.jsonl").write_text("\n".join(lines))
    for command in ("cards", "due", "stats", "check"):
        assert run(command, notes.folder).exit_code == 0
    notes.grade_all(name="b.md")
    assert all(notes.reviews())


def test_unknown_fields_and_types_are_kept_and_ignored(notes, file):
    before = notes.cards()
    events = [json.loads(line) | {"mood": [1]} for line in file.read_text().splitlines()]
    events.append(events[-1] | {"type": "hunch", "id": "later", "after": events[-1]["id"]})
    file.write_text(text := "".join(f"{json.dumps(event)}\n" for event in events))
    assert (notes.cards(), bad_lines(notes)) == (before, [])
    notes.grade_all()
    assert (notes.reviews(), file.read_text()) == ([2, 2, 2], text)


def test_a_newer_format_is_refused_and_left_untouched(notes, file):
    card_id = notes.cards()[0].id
    file.write_bytes(newer := file.read_bytes() + b'{"v":2,"type":{"any":"shape"}}\n')
    for command in (["cards"], ["grade", card_id, "good"], ["check"]):
        result = run(*command, notes.folder)
        assert result.exit_code == 1
        assert "newer" in result.stderr
    assert [each.read_bytes() for each in notes.journal_files()] == [newer]


def test_an_index_that_is_damaged_anywhere_rebuilds_itself(notes, file):
    before = run_json("cards", notes.folder)
    notes.open().close()
    index = locate(notes.folder).index_file
    with closing(sqlite3.connect(index)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    whole, page = index.read_bytes(), 16384
    noise = random.Random(1).randbytes(page)
    overwritten = [whole[:at] + noise + whole[at + page :] for at in range(0, len(whole), page)]
    for number, damaged in enumerate([b"", b"text", whole[: len(whole) // 2], *overwritten]):
        for leftover in cache_folder().iterdir():
            leftover.unlink()
        index.write_bytes(damaged)
        assert run_json("cards", notes.folder) == before, number


@pytest.mark.parametrize(
    "damage",
    [
        "PRAGMA user_version = 7",
        "DROP TABLE histories",
        "UPDATE events SET extents = x'ff00'",
        "UPDATE events SET extents = zeroblob(20)",
        "UPDATE entries SET details = x'ff00'",
    ],
)
def test_an_outdated_or_garbled_index_costs_no_grade(notes, file, damage):
    card_id = notes.cards()[0].id
    with closing(sqlite3.connect(locate(notes.folder).index_file)) as database, database:
        database.execute(damage)
    assert run_json("grade", card_id, "good", notes.folder)["reviews"] == 2
    assert notes.reviews() == [2, 1, 1]


def test_without_a_cache_folder_the_index_is_kept_in_memory(notes):
    cache_folder().parent.mkdir(parents=True, exist_ok=True)
    cache_folder().write_text("in the way")
    notes.write("a.md", numbered_cards(2))
    notes.grade_all()
    assert notes.reviews() == [1, 1]


@pytest.mark.parametrize("earlier_grades", [0, 1])
def test_on_a_full_disk_the_grade_is_not_saved_and_the_card_stays(
    notes, monkeypatch, earlier_grades
):
    notes.write("a.md", numbered_cards(3))
    study = Study(notes.open())
    for _ in range(earlier_grades):
        study.grade(Grade.GOOD)
    card, before = study.current, [file.read_bytes() for file in notes.journal_files()]

    def no_room(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room)
        with pytest.raises(FlashcardsError, match="Not saved: No space left"):
            study.grade(Grade.GOOD)
    assert study.current == card
    assert [file.read_bytes() for file in notes.journal_files()] == before
    study.grade(Grade.GOOD)
    assert sum(notes.reviews()) == earlier_grades + 1
    assert (notes.folder / ".flashcards/.gitattributes").read_text() == files.GIT_ATTRIBUTES


def test_a_full_file_is_followed_by_a_new_one(notes, monkeypatch):
    monkeypatch.setattr(files, "FILE_LIMIT_BYTES", 1000)  # room for one first grade
    notes.write("a.md", numbered_cards(3))
    notes.grade_all()
    assert (len(notes.journal_files()), notes.reviews()) == (3, [1, 1, 1])


GRADING = """
import sys
from pathlib import Path
from flashcards.cards import Grade
from flashcards.collection import open_collection
from flashcards.collection.grading import grade_card
print(flush=True)
input()
collection = open_collection(Path(sys.argv[1]))
for card in list(collection.cards()):
    grade_card(collection, card.id, Grade.GOOD)
"""


def test_three_processes_can_open_a_new_collection_and_grade_at_once(notes):
    notes.write("a.md", numbered_cards(20))
    paths = [notes.folder, notes.folder, notes.folder / "a.md"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", GRADING, path], **pipes) for path in paths]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
        process.stdin.close()
        process.stdout.close()
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert (notes.reviews(), bad_lines(notes)) == ([3] * 20, [])


def test_a_grade_goes_to_its_own_card_after_another_process_has_reordered_the_note(notes):
    notes.write("a.md", numbered_cards(2))
    collection = notes.open()
    first = next(collection.cards())
    notes.write("a.md", numbered_cards(1, start=1) + numbered_cards(1))
    notes.open().close()
    grade_card(collection, first.id, Grade.GOOD)
    assert notes.reviews() == [0, 1]


def test_a_mistake_in_a_query_is_not_taken_for_damage(notes, file):
    index = notes.open().index
    index.commit_meta("witness", 1)
    with pytest.raises(sqlite3.OperationalError, match="nosuch"):
        index.read("SELECT nosuch FROM cards")
    assert index.get_meta("witness") == 1


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
@pytest.mark.parametrize("name", [".flashcards/config.toml", "macros.tex"])
def test_a_file_that_would_be_read_for_ever_is_reported(notes, file, name):
    os.mkfifo(notes.folder / name)
    [problem] = run_json("check", notes.folder)["problems"]
    assert (problem["path"], "not an ordinary file" in problem["message"]) == (name, True)


@pytest.mark.parametrize(
    "text",
    ["a = " + "[\n" * 3000 + "]\n" * 3000, "a." * 5000 + "a = 1", "a." * 1500 + "a = 1"],
    ids=["brackets", "long name", "deep name"],
)
def test_settings_that_are_nested_without_end_are_reported(notes, text):
    notes.write(".flashcards/config.toml", text)
    assert [each["kind"] for each in run_json("check", notes.folder)["problems"]] == ["settings"]


def test_a_refusal_to_write_gets_its_own_remedy(notes, monkeypatch):
    def refuse(path, _data):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    notes.write("a.md", numbered_cards(1))
    monkeypatch.setattr(files, "append_durably", refuse)
    with pytest.raises(FlashcardsError, match=r"Permission denied\. Check its permissions"):
        notes.grade_all()
