"""One history, however the cards are opened and wherever they go on this machine."""

import errno
import itertools
import os
import shutil
from pathlib import Path

import pytest

from flashcards.cards import Grade
from flashcards.collection import open_collection
from flashcards.collection.grading import grade_card
from flashcards.text import folded_name
from flashcards.user_dirs import data_folder
from tests.support import Notes, link, run, run_json

FRANCE, SPAIN = "Capital of France? || Paris\n", "Capital of Spain? || Madrid\n"
WAYS = ["course/week/a.md", "course/week", "course", ""]


@pytest.mark.parametrize("marker", ["", ".obsidian", "course/.git"])
@pytest.mark.parametrize("order", list(itertools.permutations(WAYS))[::5])
def test_file_folder_and_vault_share_one_history_in_any_order(notes, marker, order):
    notes.write(WAYS[0], FRANCE)
    (notes.folder / marker).mkdir(exist_ok=True)
    for count, way in enumerate(order, 1):
        notes.grade_all(name=way)
        assert [notes.reviews(other) for other in WAYS] == [[count]] * len(WAYS)


def test_history_goes_to_the_vault_but_never_out_of_a_repository(notes):
    notes.write(".obsidian/app.json", "{}")
    notes.write("course/a.md", FRANCE)
    notes.write("code/.git/HEAD", "")
    notes.write("code/b.md", SPAIN)
    notes.grade_all(name="course/a.md")
    notes.grade_all(name="code/b.md")
    assert {file.parents[2] for file in notes.journal_files()} == {
        notes.folder,
        notes.folder / "code",
    }


def test_a_card_moved_into_a_nested_repository_has_its_history_there(notes):
    notes.write("a.md", FRANCE)
    notes.write("code/.git/HEAD", "")
    notes.grade_all()
    (notes.folder / "a.md").rename(notes.folder / "code/a.md")
    assert notes.reviews("code") == notes.reviews() == [1]


def test_the_home_folder_is_never_the_root_of_its_subfolders(home):
    notes = Notes(home)
    notes.write("a.md", FRANCE)
    notes.write("course/b.md", SPAIN)
    notes.grade_all(name="a.md")
    notes.grade_all(name="course")
    assert (home / "course/.flashcards/journal").is_dir()
    assert (notes.reviews("a.md"), notes.reviews("course/b.md")) == ([1], [1])


@pytest.mark.parametrize("target", ["", "a.md"])
def test_a_link_leads_to_the_same_history(notes, tmp_path, target):
    notes.write("a.md", FRANCE)
    other = Notes(tmp_path / "other")
    link(other.folder / "link.md", notes.folder / target)
    other.grade_all(name="link.md")
    notes.grade_all()
    assert other.reviews() == [2]
    other.grade_all()
    assert notes.reviews() == other.reviews() == other.reviews("link.md") == [3]


def test_a_link_loop_ends_and_counts_no_card_twice(notes):
    notes.write("course/a.md", FRANCE)
    link(notes.folder / "course/again", notes.folder)
    link(notes.folder / "alias", notes.folder / "course")
    assert notes.reviews() == [0]


def test_a_note_is_read_once_however_many_links_lead_to_it(notes, tmp_path):
    notes.write("en/a.md", FRANCE)
    Notes(tmp_path / "other").write("peru.md", "Capital of Peru? || Lima\n")
    outside = Path(os.path.relpath(tmp_path / "other/peru.md", notes.folder / "en"))
    link(notes.folder / "en/b.md", Path("a.md"))
    link(notes.folder / "en/c.md", outside)
    link(notes.folder / "en/d.md", tmp_path / "other/peru.md")
    for name in "abcd":
        link(notes.folder / f"{name}.md", Path(f"en/{name}.md"))
    assert [card.path for card in notes.open().cards()] == ["c.md", "en/a.md"]


def test_reading_creates_nothing_and_writes_no_event(notes):
    notes.write("a.md", FRANCE)
    commands = ("cards", "due", "check", "stats")
    assert [run(command, notes.folder).exit_code for command in commands] == [0] * 4
    assert [file.name for file in notes.folder.iterdir()] == ["a.md"]
    notes.grade_all()
    before = [file.read_bytes() for file in notes.journal_files()]
    notes.write("a.md", FRANCE.replace("Paris", "Paris, on the Seine"))
    for command in commands:
        run(command, notes.folder)
    assert [file.read_bytes() for file in notes.journal_files()] == before


def test_a_folder_that_cannot_be_written_keeps_its_history_in_the_data_folder(notes, monkeypatch):
    notes.write("course/a.md", FRANCE)
    make_folder, has_access = Path.mkdir, os.access

    def refuse(path, *arguments, **options):
        if path.is_relative_to(notes.folder):
            raise OSError(errno.EROFS, "Read-only file system")
        make_folder(path, *arguments, **options)

    # Permissions would not stop a test that runs as root.
    with monkeypatch.context() as patch:
        patch.setattr(Path, "mkdir", refuse)
        patch.setattr(os, "access", lambda path, mode: has_access(path, mode) and mode != os.W_OK)
        notes.grade_all(name="course")
        assert notes.open("course").history_kept_elsewhere.is_relative_to(data_folder())
    assert notes.journal_files() == []
    notes.grade_all()
    assert notes.reviews() == notes.reviews("course/a.md") == [2]


@pytest.fixture
def downloads(tmp_path):
    return Notes(tmp_path / "downloads")


@pytest.mark.parametrize("opened", ["", "a.md"])
def test_a_file_that_moves_to_another_collection_brings_its_history(notes, downloads, opened):
    file = downloads.write("a.md", FRANCE + SPAIN)
    downloads.grade_all(name=opened)
    notes.write(".obsidian/app.json", "{}")
    file.rename(notes.folder / "b.md")
    assert notes.reviews() == [1, 1]
    notes.grade_all()
    (notes.folder / "b.md").rename(file)
    assert downloads.reviews() == [2, 2]
    shutil.rmtree(notes.folder)
    assert downloads.reviews() == [2, 2]


def test_a_copy_in_another_collection_is_new_until_the_original_is_deleted(notes, downloads):
    original = downloads.write("a.md", FRANCE)
    downloads.grade_all()
    notes.write("a.md", FRANCE)
    assert notes.reviews() == [0]
    original.unlink()
    assert notes.reviews() == [1]


def test_a_copy_for_sharing_gets_nothing_from_where_the_card_once_was(notes, downloads, tmp_path):
    file = downloads.write("a.md", FRANCE)
    downloads.grade_all()
    file.rename(notes.folder / "a.md")
    notes.clock = downloads.clock
    notes.grade_all()
    shared = Notes(tmp_path / "shared")
    shared.write("a.md", FRANCE)
    assert (shared.reviews(), shared.journal_files()) == ([0], [])
    (notes.folder / "a.md").unlink()
    assert shared.reviews() == [2]


def test_a_lookalike_in_another_collection_is_not_an_arrival(notes, downloads):
    file = downloads.write("a.md", r"Name $\Phi$? || Normal function")
    downloads.grade_all()
    file.unlink()
    notes.write("a.md", r"Name $\phi$? || Normal function")
    assert (notes.reviews(), notes.journal_files()) == ([0], [])


def test_an_arrival_whose_yaml_id_is_taken_keeps_its_own_history(notes, downloads):
    file = downloads.write("a.yaml", "- {id: 1, q: Mean, a: Sum over count}\n")
    notes.write("a.yaml", "- {id: 1, q: Mode, a: Most common}\n")
    downloads.grade_all()
    downloads.grade_all()
    notes.grade_all()
    file.rename(notes.folder / "b.yaml")
    assert notes.reviews() == notes.reviews() == [1, 2]


def test_an_id_from_one_way_of_opening_works_in_another(notes):
    notes.write("course/a.md", FRANCE)
    [card] = run_json("cards", notes.folder / "course/a.md")
    grade_card(open_collection(notes.folder), card["id"], Grade.GOOD)
    assert notes.reviews("course/a.md") == [1]


@pytest.mark.parametrize("typed", ["week/CAF\u00c9.md", "Week/Cafe\u0301.md"])
def test_a_path_is_found_in_any_spelling_that_the_disk_accepts(notes, monkeypatch, typed):
    note = notes.write("Week/Caf\u00e9.md", FRANCE)
    there = {folded_name(str(path)) for path in (note, note.parent)}
    (notes.folder / ".obsidian").mkdir()
    notes.grade_all()
    for lookup in ("exists", "lexists"):  # as on macOS
        real = getattr(os.path, lookup)
        monkeypatch.setattr(os.path, lookup, lambda p, r=real: folded_name(str(p)) in there or r(p))
    assert notes.reviews(typed) == [1]


def test_a_card_has_one_id_however_the_accents_of_its_file_are_stored(tmp_path):
    ids = set()
    for machine, name in (("linux", "caf\u00e9.yaml"), ("mac", "cafe\u0301.yaml")):
        notes = Notes(tmp_path / machine)
        notes.write(name, "- {id: one, q: Milk, a: Lait}\n")
        ids.add(notes.cards()[0].id)
    assert len(ids) == 1
