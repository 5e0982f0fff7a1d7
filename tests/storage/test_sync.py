"""Several machines, joined by the sync that people already have."""

import shutil
import subprocess
from contextlib import contextmanager
from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashcards.cards import Grade, ReviewKind
from flashcards.collection import Selection
from flashcards.collection.agenda import Agenda
from flashcards.user_dirs import state_folder
from tests.support import NOON, Clock, Notes, numbered_cards, run, run_json
from tests.users import own_folders_in

FRANCE = "Capital of France? || Paris\n"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """`with machine("laptop") as notes` works on that machine, with its own id, index and clock."""
    clocks = {}

    @contextmanager
    def using(name):
        with monkeypatch.context() as patch:
            for variable, value in own_folders_in(tmp_path / name).items():
                patch.setenv(variable, value)
            clock = clocks.setdefault(name, Clock(NOON + timedelta(minutes=len(clocks))))
            yield Notes(tmp_path / name / "notes", clock)

    return using


def git(folder, *arguments):
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    command = ["git", *settings, "-c", "core.autocrlf=true", *map(str, arguments)]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def commit(notes):
    git(notes.folder, "add", "-A")
    git(notes.folder, "commit", "-m", "Study")


def copy(source, target):
    shutil.copytree(source.folder, target.folder, dirs_exist_ok=True)


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_clones_that_studied_apart_merge_and_agree_with_a_new_one(machine):
    with machine("a") as a:
        a.write("a.md", numbered_cards(4) + FRANCE)
        git(a.folder, "init", "-b", "main")
        commit(a)
    with machine("b") as b:
        git(b.folder, "clone", a.folder, ".")
        for question in ("Question 1?", "Question 2?", "Capital of France?"):
            b.grade(question, Grade.EASY)
        commit(b)
    with machine("a"):
        a.write("a.md", numbered_cards(4) + FRANCE.replace("Capital", "What is the capital"))
        for question in ("Question 0?", "Question 1?", "What is the capital of France?"):
            a.grade(question)
        commit(a)
        git(a.folder, "pull", "--no-rebase", "--no-edit", b.folder, "main")
        assert a.reviews() == [1, 2, 1, 0, 2]
        listing = run_json("cards", a.folder)
    with machine("b"):
        git(b.folder, "pull", "--ff-only", a.folder, "main")
        assert run_json("cards", b.folder) == listing
    with machine("c") as c:
        git(c.folder, "clone", a.folder, ".")
        assert run_json("cards", c.folder) == listing
        assert run_json("check", c.folder)["problems"] == []


@pytest.mark.parametrize(
    "name",
    [
        "{}.sync-conflict-20300304-101500-ABCDEFG.jsonl",
        "{} (laptop's conflicted copy 2030-03-04).jsonl",
        "{}.jsonl.conflict1",
    ],
)
def test_a_conflict_copy_counts_what_only_it_holds_and_nothing_twice(notes, name):
    notes.write("a.md", FRANCE)
    notes.grade_all()
    [file] = notes.journal_files()
    shorter = file.read_bytes()
    notes.grade_all()
    file.rename(file.with_name(name.format(file.stem)))
    file.write_bytes(shorter)
    assert notes.reviews() == [2]
    assert run_json("check", notes.folder)["problems"] == []


def test_a_file_that_arrives_bit_by_bit_ends_up_whole_and_is_never_written_to(machine):
    with machine("a") as a:
        a.write("a.md", numbered_cards(3))
        a.grade_all()
        [file] = a.journal_files()
        whole = file.read_bytes()
    with machine("b") as b:
        b.write("a.md", numbered_cards(3) + FRANCE)
        arriving = b.write(f".flashcards/journal/{file.name}", "")
        for grades, size in enumerate([*range(0, len(whole), 211), len(whole)], 1):
            arriving.write_bytes(whole[:size])
            b.grade("Capital of France?")
            assert arriving.read_bytes() == whole[:size]
            arrived = whole[: size + 1].split(b"\n")[:-1]
            assert sum(b.reviews()) == grades + sum(b'"review"' in line for line in arrived)
        assert b.reviews() == [1, 1, 1, grades]
        assert run_json("check", b.folder)["problems"] == []


def test_two_machines_with_one_id_never_write_to_the_same_file(machine):
    with machine("a") as a:
        a.write("a.md", FRANCE)
        a.grade_all()
        state = state_folder()
    with machine("b") as b:
        shutil.copytree(state, state_folder())
        copy(a, b)
        b.grade_all()
    with machine("a"):
        a.grade_all()
        copy(a, b)
        copy(b, a)
        assert a.reviews() == [3]
    assert len({file.name.split("-")[0] for file in a.journal_files()}) == 1


def test_a_file_that_something_else_has_written_to_is_not_continued(notes):
    notes.write("a.md", FRANCE)
    notes.grade_all()
    [file] = notes.journal_files()
    file.write_bytes(touched := file.read_bytes() * 2)
    notes.grade_all()
    assert (file.read_bytes(), notes.reviews()) == (touched, [2])


def test_a_grade_from_a_clock_that_runs_behind_is_still_the_latest(machine):
    with machine("a") as a:
        a.write("a.md", FRANCE)
        a.grade_all(Grade.EASY)
    with machine("b") as b:
        b.clock.pass_days(-400)
        copy(a, b)
        b.grade_all(Grade.AGAIN)
        [card] = b.cards()
    with machine("a"):
        copy(b, a)
        assert a.cards() == [card]
    assert (card.reviews, card.schedule.lapses) == (2, 1)


def interval_of(notes):
    [card] = notes.cards()
    return card.schedule.interval_days


def study_when_due(notes, times):
    for _ in range(times):
        notes.grade_all()
        notes.clock.pass_days(interval_of(notes))


@pytest.mark.parametrize("scheduler", ["sm2", "fsrs"])
@pytest.mark.parametrize(
    ("text", "opened"),
    [(FRANCE, ""), (FRANCE.replace("Paris", "Paris, on the Seine"), ""), (FRANCE, "course")],
    ids=["same note", "edited note", "opened lower down"],
)
def test_a_machine_that_has_not_met_the_journal_shortens_no_interval(
    machine, scheduler, text, opened
):
    with machine("a") as a:
        a.write("course/a.md", FRANCE)
        a.write(".flashcards/config.toml", f'scheduler = "{scheduler}"')
        study_when_due(a, 5)
        known_interval = interval_of(a)
    with machine("b") as b:
        b.clock.now = a.clock.now
        b.write("course/a.md", text)
        for _ in range(2):
            b.grade_all(name=opened)
            b.grade_all(name=opened)  # once more on the same day
            b.clock.pass_days()
    with machine("a"):
        copy(b, a)
        a.clock.now = b.clock.now
        assert (a.reviews(), interval_of(a)) == ([9], known_interval)
        a.clock.pass_days(known_interval)
        a.grade_all()
        assert interval_of(a) > known_interval


@settings(max_examples=6)
@given(st.lists(st.tuples(st.booleans(), st.sampled_from([None, *list(Grade)[1:]])), min_size=8))
def test_no_pass_shortens_an_interval_however_the_journals_meet(machine, tmp_path, steps):
    longest, clock = 0, Clock()
    for name in "ab":
        shutil.rmtree(tmp_path / name, ignore_errors=True)
    for on_a, grade in [(True, Grade.EASY), (False, Grade.HARD), *steps[:12], (True, None)]:
        with machine("b" if on_a else "a") as other, machine("a" if on_a else "b") as notes:
            notes.clock = clock
            notes.write("a.md", FRANCE)
            if grade:
                clock.pass_days(longest // 2)
                notes.grade_all(grade)
                longest = max(longest, interval_of(notes))
            else:
                for file in other.journal_files():
                    notes.write(file.relative_to(other.folder), file.read_text())
                assert interval_of(notes) == longest


@pytest.mark.parametrize("scheduler", ["sm2", "fsrs"])
@pytest.mark.parametrize("earlier_grades", [0, 2])
def test_a_card_graded_while_the_clock_was_years_ahead_is_due_now(notes, scheduler, earlier_grades):
    notes.write("a.md", FRANCE)
    notes.write(".flashcards/config.toml", f'scheduler = "{scheduler}"')
    study_when_due(notes, earlier_grades)
    notes.clock.pass_days(3650)
    notes.grade_all()
    notes.clock.pass_days(-3650)
    collection = notes.open()
    assert Agenda(collection).workload().due == collection.count(Selection(search="is:due")) == 1
    assert notes.cards()[0].schedule.due == collection.today
    notes.grade_all()
    assert (Agenda(collection).workload().due, notes.reviews()) == (0, [earlier_grades + 2])
    assert max(review.day for review in collection.reviews(notes.cards()[0])) == collection.today
    assert interval_of(notes) < 60


def test_undo_takes_back_a_grade_from_a_slow_clock_on_a_card_with_two_histories(machine):
    with machine("b") as b:
        b.write("a.md", FRANCE)
        b.grade_all()
    with machine("a") as a:
        copy(b, a)
        a.write("a.md", FRANCE.replace("Capital", "What is the capital"))
        shutil.move(a.folder / ".flashcards", late := a.folder.parent / "late")
        a.grade_all()
        shutil.copytree(late, a.folder / ".flashcards", dirs_exist_ok=True)
        before = a.cards()
        a.clock.pass_days(-20)
        a.grade_all(Grade.AGAIN)
        a.clock.pass_days(20)
        assert run("undo", before[0].id, a.folder).exit_code == 0
        assert (a.reviews(), a.cards()) == ([2], before)


def test_a_flight_west_makes_no_second_review_and_moves_no_due_date(notes):
    notes.write("a.md", FRANCE)
    notes.clock.now = NOON.replace(hour=20)  # already Tuesday morning in Auckland
    notes.write(".flashcards/config.toml", 'timezone = "Pacific/Auckland"\n')
    notes.grade_all()
    [before] = notes.cards()
    notes.write(".flashcards/config.toml", 'timezone = "America/Los_Angeles"\n')
    assert notes.cards() == [before]
    notes.grade_all()
    [after] = notes.cards()
    assert (after.schedule, after.schedule.due) == (before.schedule, date(2030, 3, 6))
    assert notes.open().reviews(after)[-1].kind is ReviewKind.REPEAT
