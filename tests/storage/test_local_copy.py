"""History outlives git, moves and sync tools, because this machine keeps its own copy."""

import shutil
from contextlib import closing
from datetime import date

import pytest
from click.testing import CliRunner

from flashcards.cli import commands
from flashcards.collection.changes import suspend
from flashcards.collection.exams import exams_within, plan_exam
from flashcards.storage.files.atomic import append_durably
from flashcards.storage.files.location import VISIBLE_FOLDER, copied_roots, copy_folder_of
from flashcards.storage.journal import files, missing_events
from flashcards.storage.journal.local_copy import LocalCopy
from flashcards.user_dirs import cache_folder, data_folder
from tests.support import Notes, link, numbered_cards, run, run_json


@pytest.fixture
def file(notes):
    """The journal of three cards, each with two reviews."""
    notes.write("a.md", numbered_cards(3))
    notes.grade_all()
    notes.grade_all()
    [file] = notes.journal_files()
    return file


def reviews_in_the_journal_alone(notes):
    for folder in (cache_folder(), data_folder()):
        shutil.rmtree(folder)
    return notes.reviews()


def kinds_of_problem(notes):
    return [problem["kind"] for problem in run_json("check", notes.folder)["problems"]]


def erase(path, answer="y"):
    return CliRunner().invoke(commands, ["review-log", str(path), "--erase"], input=answer)


ACCIDENTS = {
    "git clean": lambda file: shutil.rmtree(file.parents[1]),
    "git restore": lambda file: file.write_bytes(
        b"".join(file.read_bytes().splitlines(keepends=True)[:2])
    ),
    "empty placeholder": lambda file: file.write_bytes(b""),
    "iCloud placeholder": lambda file: file.rename(file.with_name(f".{file.name}.icloud")),
    "overwritten in place": lambda file: file.write_bytes(b"\n" * file.stat().st_size),
}


@pytest.mark.parametrize("has_index", [True, False])
@pytest.mark.parametrize("accident", ACCIDENTS)
def test_lines_that_vanish_still_count_are_told_once_and_go_back(notes, file, accident, has_index):
    ACCIDENTS[accident](file)
    if not has_index:
        shutil.rmtree(cache_folder())
    said = [run("due", notes.folder).stderr for _ in range(2)]
    assert ("gone missing" in said[0], said[1]) == (True, "")
    assert (notes.reviews(), kinds_of_problem(notes)) == ([2, 2, 2], ["history-missing"])
    notes.grade("Question 0?")
    assert (kinds_of_problem(notes), reviews_in_the_journal_alone(notes)) == ([], [3, 2, 2])


def test_lines_that_were_only_read_are_kept_too(notes, file):
    shutil.rmtree(data_folder())
    notes.cards()
    file.unlink()
    assert notes.reviews() == [2, 2, 2]


def test_lines_that_turn_up_again_are_not_written_twice(notes, file):
    whole = file.read_bytes()
    file.unlink()
    notes.cards()
    file.with_name("renamed.jsonl").write_bytes(whole.replace(b"\n", b"\r\n"))
    notes.grade("Question 0?")
    assert sum(each.read_bytes().count(b'"review"') for each in notes.journal_files()) == 7


@pytest.mark.parametrize("opened", ["", "course", "course/week"])
def test_a_deleted_journal_is_found_from_above_and_from_below(notes, opened):
    notes.write("course/week/a.md", numbered_cards(1))
    notes.grade_all(name="course")
    shutil.rmtree(notes.folder / "course/.flashcards")
    assert notes.reviews(opened) == [1]


@pytest.mark.parametrize("opened", ["", "new"])
def test_notes_moved_without_their_hidden_folder_keep_history_edits_and_plans(notes, opened):
    text = numbered_cards(2) + "What is the capital of France? || Paris\n"
    old = notes.write("old/a.md", text).parent
    notes.grade_all(name="old")
    with closing(notes.open("old")) as collection:  # Windows deletes no open file
        plan_exam(collection, date(2030, 6, 1))
    shutil.rmtree(old)
    notes.write("new/a.md", text.replace("Paris", "Paris, on the Seine"))
    assert "restored" in run("due", notes.folder / opened).stderr
    assert reviews_in_the_journal_alone(notes) == [1, 1, 1]
    assert len(exams_within(notes.open())) == 1


def test_one_shared_card_does_not_bring_all_the_history_of_a_deleted_folder(notes):
    old = notes.write("old/cards.md", numbered_cards(5)).parent
    notes.grade_all(name="old")
    shutil.rmtree(old)
    new = notes.write("new/cards.md", numbered_cards(1) + "Capital of France? || Paris\n").parent
    assert (notes.reviews("new"), run_json("stats", new)["reviews"]) == ([1, 0], 1)


def test_a_renamed_folder_says_nothing_and_leaves_no_second_copy(notes, file):
    renamed = notes.folder.rename(notes.folder.with_name("renamed"))
    assert (run("due", renamed).stderr, copied_roots()) == ("", [renamed])


def test_without_a_data_folder_studying_goes_on(notes):
    data_folder().parent.mkdir(parents=True, exist_ok=True)
    data_folder().write_text("in the way")
    notes.write("a.md", numbered_cards(2))
    notes.grade_all()
    assert notes.reviews() == [1, 1]


def test_a_visible_log_holds_everything_in_files_that_any_sync_tool_carries(
    notes, file, monkeypatch
):
    monkeypatch.setattr(files, "FILE_LIMIT_BYTES", 1000)
    [log] = run_json("review-log", notes.folder, "--visible")
    assert (log["visible"], [each["this_machine"] for each in log["machines"]]) == (True, [True])
    notes.grade_all()
    assert {each.parent.name for each in notes.journal_files()} == {VISIBLE_FOLDER}
    assert max(each.stat().st_size for each in notes.journal_files()) < 2000
    shutil.rmtree(notes.folder / ".flashcards")
    assert (run("due", notes.folder).stderr, reviews_in_the_journal_alone(notes)) == ("", [3, 3, 3])


def test_a_machine_that_receives_the_visible_folder_moves_its_own_history_there(notes, file):
    (notes.folder / VISIBLE_FOLDER).mkdir()
    notes.grade("Question 0?")
    shutil.rmtree(notes.folder / ".flashcards")
    assert reviews_in_the_journal_alone(notes) == [3, 2, 2]


def test_a_grade_counts_if_git_removes_its_file_while_it_is_being_saved(notes, file, monkeypatch):
    def append_and_lose(path, lines):
        append_durably(path, lines)
        path.unlink()

    with monkeypatch.context() as patch:
        patch.setattr(files, "append_durably", append_and_lose)
        notes.grade("Question 0?")
    assert notes.reviews() == [3, 2, 2]


def test_lines_that_come_and_go_during_a_rebase_stay_in_the_copy(notes, file, monkeypatch):
    whole, set_aside = file.read_bytes(), missing_events.set_aside
    first_line = whole.splitlines(keepends=True)[0]

    def while_they_are_back(*arguments):
        file.write_bytes(whole)
        count = set_aside(*arguments)
        file.write_bytes(first_line)
        return count

    file.write_bytes(first_line)
    monkeypatch.setattr(missing_events, "set_aside", while_they_are_back)
    assert notes.reviews() == [2, 2, 2]


def test_restored_lines_are_written_once_when_the_copy_cannot_grow(notes, file, monkeypatch):
    file.unlink()
    assert notes.reviews() == [2, 2, 2]
    monkeypatch.setattr(LocalCopy, "append", lambda *_: None)  # as on a full disk
    notes.grade_all()
    assert sum(each.read_bytes().count(b'"review"') for each in notes.journal_files()) == 9


def test_erasing_asks_first_and_then_leaves_no_copy(notes, file):
    assert (erase(notes.folder, "n").exit_code, notes.reviews()) == (1, [2, 2, 2])
    assert "shares its history" in erase(notes.folder / "a.md").stderr
    assert erase(notes.folder).exit_code == 0
    assert (notes.journal_files(), list(data_folder().rglob("*.jsonl"))) == ([], [])
    assert (notes.reviews(), kinds_of_problem(notes)) == ([0, 0, 0], [])


@pytest.mark.parametrize("is_gone", [True, False])
def test_erased_history_does_not_return_from_where_the_cards_once_were(notes, file, is_gone):
    new = Notes(notes.folder.with_name("new"))
    (notes.folder / "a.md").rename(new.folder / "a.md")
    if is_gone:
        shutil.rmtree(notes.folder)
    assert new.reviews() == [2, 2, 2]
    erase(new.folder)
    assert new.reviews() == [0, 0, 0]
    assert any(each.read_bytes() for each in data_folder().rglob("*.jsonl")) != is_gone


def test_other_data_behind_a_linked_journal_folder_is_never_deleted(notes, tmp_path):
    data = Notes(tmp_path / "data").write("results.jsonl", '{"score": 1}\n')
    notes.write("a.md", numbered_cards(1))
    (notes.folder / ".flashcards").mkdir()
    link(notes.folder / ".flashcards/journal", data.parent)
    run("review-log", notes.folder, "--visible")
    erase(notes.folder)
    assert data.read_text() == '{"score": 1}\n'


def test_what_is_studied_after_erasing_follows_its_cards_away_and_back(notes, file):
    erase(notes.folder)
    away = Notes(notes.folder.with_name("away"))
    note = (notes.folder / "a.md").rename(away.folder / "a.md")
    away.grade_all()
    note.rename(notes.folder / "a.md")
    assert notes.reviews() == [1, 1, 1]


def test_an_open_app_does_not_build_on_erased_history(notes, file):
    collection = notes.open()
    erase(notes.folder)
    assert [card.reviews for card in collection.cards()] == [0, 0, 0]


def test_erasing_reaches_the_copy_of_a_deleted_subfolder(notes):
    notes.write("course/a.md", numbered_cards(1))
    notes.grade_all(name="course")
    shutil.rmtree(notes.folder / "course")
    erase(notes.folder)
    assert list(data_folder().rglob("*.jsonl")) == []


def test_erasing_reaches_a_subfolder_when_no_copy_can_be_kept(notes):
    data_folder().mkdir(parents=True)
    copy_folder_of(notes.folder).parent.touch()
    notes.write("course/a.md", numbered_cards(1))
    notes.grade_all(name="course")
    erase(notes.folder)
    assert notes.reviews() == [0]


def test_other_notes_in_a_folder_of_the_old_name_start_afresh(notes, file):
    plan_exam(notes.open(), date(2030, 6, 1))
    text = (notes.folder / "a.md").read_text()
    shutil.rmtree(notes.folder)
    notes.write("next term.md", "Capital of France? || Paris\n")
    assert (run("due", notes.folder).stderr, exams_within(notes.open())) == ("", [])
    notes.grade_all()
    assert sum(each.read_bytes().count(b'"review"') for each in notes.journal_files()) == 1
    notes.write("a.md", text)
    assert notes.reviews() == [2, 2, 2, 1]


def test_a_change_to_many_cards_makes_no_file_too_large_to_sync(notes, monkeypatch):
    monkeypatch.setattr(files, "FILE_LIMIT_BYTES", 2000)
    notes.write("a.md", numbered_cards(20))
    notes.grade("Question 0?")
    collection = notes.open()
    suspend(collection, collection.rows(), suspended=True)
    assert max(each.stat().st_size for each in notes.journal_files()) < 3000
    assert all(card.suspended for card in notes.cards())
