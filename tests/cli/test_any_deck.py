import shlex

import pytest

from tests.support import run, run_json

QUESTIONS = "".join(f"## What is term {n}?\n\nMeaning number {n}.\n\n" for n in range(9))
LECTURE = "# Week 3\n\n## Sampling\n\n" + "We went over this at length. " * 80


def cards(notes):
    return [
        (card["deck"], card["question"], card["answer"]) for card in run_json("cards", notes.folder)
    ]


@pytest.fixture
def imported(notes, tmp_path):
    def write_and_import(name, text, *options):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return run_json("import", tmp_path / name, notes.folder, *options)

    return write_and_import


@pytest.mark.parametrize(
    ("ending", "form"),
    [
        ("csv", "dog,{}\ntaxi,taxi\ncat,{}\n"),
        ("csv", "id,front,back\ncard-0001,dog,{}\ncard-0002,taxi,taxi\ncard-0003,cat,{}\n"),
        ("md", "dog || {}\ntaxi || taxi\ncat || {}\n"),
    ],
)
def test_another_file_of_the_same_name_is_a_new_deck(notes, imported, ending, form):
    imported(f"spanish/words.{ending}", form.format("perro", "gato"))
    assert imported(f"german/words.{ending}", form.format("Hund", "Katze"))["updated"] == 0
    assert imported(f"german/words.{ending}", form.format("Hund", "die Katze"))["updated"] == 1
    decks = {answer: deck for deck, _, answer in cards(notes)}
    assert decks["perro"] == decks["gato"] != decks["Hund"] == decks["die Katze"]


def test_one_changed_answer_updates_a_short_table_only_from_the_same_path(notes, imported):
    imported("a/words.csv", "dog,perro\n")
    assert imported("a/words.csv", "dog,can\n")["updated"] == 1
    assert imported("b/words.csv", "dog,Hund\n")["added"] == 1


def test_a_row_that_goes_to_another_deck_is_still_one_card(notes, imported):
    table = "front,back,deck\ndog,perro,{}\ncat,gato,pets\n"
    for deck in ("pets", "farm", "farm"):
        imported("words.csv", table.format(deck))
    assert len(cards(notes)) == 2


def test_reverse_makes_both_directions(notes, imported):
    imported("words.csv", "dog,perro\n", "--reverse")
    assert cards(notes) == [("words", "dog", "perro"), ("words", "perro", "dog")]


def test_a_picture_comes_with_its_card(notes, imported, tmp_path):
    (tmp_path / "fig.png").write_bytes(b"picture")
    imported("a.md", "## Which plot?\n\n![](fig.png)\n")
    assert cards(notes)[0][2] == "![](media/fig.png)"
    assert (notes.folder / "imported/media/fig.png").read_bytes() == b"picture"


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("my deck/a.md", QUESTIONS, 9),
        ("a.md", "Why?\n?\nBecause.\n\nHow?::So.\n", 2),
        ("a.csv", "front,back\ndog,perro\n", 1),
        ("a.json", '[{"front": "dog", "back": "perro"}]', 1),
    ],
)
def test_check_reports_an_unread_deck_and_its_advice_works(notes, name, text, count):
    notes.write(name, text)
    notes.write("lecture.md", LECTURE)
    notes.write("own.md", "mine || yes\n")
    (problem,) = run_json("check", notes.folder)["problems"]
    assert run(*shlex.split(problem["remedy"].partition("run: flashcards")[2])).exit_code == 0
    assert run_json("check", notes.folder) == {"cards": count + 1, "problems": []}
    assert (notes.folder / name).read_text() == text


@pytest.mark.parametrize(
    "files",
    [
        {"words.csv": "gato,el,cat\nperro,el,dog\n"},
        {"flashcards.txt": "gato/cat\nperro/dog\n"},
        {"cards/words.csv": "gato,el,cat\nperro,el,dog\n", "own.md": "mine || yes\n"},
    ],
)
def test_check_reports_a_deck_that_no_shape_reads(notes, files):
    for name, text in files.items():
        notes.write(name, text)
    (problem,) = run_json("check", notes.folder)["problems"]
    advice = run(*shlex.split(problem["remedy"].partition("run: flashcards")[2]))
    assert advice.exit_code == 1
    assert "--columns" in advice.output or "--delimiter" in advice.output


def test_a_data_set_or_a_page_about_anki_among_notes_is_no_unread_deck(notes):
    for name in ("a.md", "b.md", "c.md", "anki.md"):
        notes.write(name, LECTURE)
    notes.write("data.csv", "1,2,3,4\n5,6,7,8\n")
    assert run_json("check", notes.folder)["problems"] == []


def test_the_search_for_unread_decks_is_repeated_only_after_a_change(notes, monkeypatch):
    (notes.folder / "deck.md").write_text(QUESTIONS)
    first = run("check", notes.folder).stdout
    with monkeypatch.context() as patch:
        patch.delattr("flashcards.collection.unread_decks.tried_files")
        assert run("check", notes.folder).stdout == first
    (notes.folder / "deck.md").write_text(f"{QUESTIONS}## Why?\n\nBecause.\n")
    assert "10 cards" in run("check", notes.folder).stdout


def test_an_unread_deck_can_be_dismissed(notes):
    notes.write("a.md", QUESTIONS)
    assert "no problems" in run("check", notes.folder, "--dismiss", ".:1").stdout


def test_history_follows_an_edit_of_a_deck_that_is_studied_in_place(notes):
    notes.write("sub/a.md", QUESTIONS)
    notes.write(".flashcards/config.toml", "# mine\nnew_per_day = 5\n")
    run("import", notes.folder, "--in-place")
    run("grade", run_json("cards", notes.folder)[0]["id"], "good", notes.folder)
    notes.write("sub/a.md", "## What is new?\n\nThis.\n\n" + QUESTIONS.replace("number 0", "no. 0"))
    assert [card["reviews"] for card in run_json("cards", notes.folder / "sub")][:3] == [0, 1, 0]
    assert (notes.folder / ".flashcards/config.toml").read_text().startswith("# mine\n")


def test_yaml_cards_keep_their_history_when_their_options_come_to_be_shown(notes):
    """Version 0.1.0 passed over `options` and `explanation`, as if they were not there."""
    cards = [
        "- question: Which is a gas?\n  answer: B\n",
        "- question: Which is soft?\n  answer: wax from a candle\n",
    ]
    notes.write("quiz.yaml", "".join(cards))
    before = [card["id"] for card in run_json("cards", notes.folder)]
    for card_id in before:
        run("grade", card_id, "good", notes.folder)
    more = "  options: [granite, neon in a tube, wax from a candle]\n  explanation: Try it.\n"
    notes.write("quiz.yaml", "".join(card + more for card in cards))
    after = run_json("cards", notes.folder)
    assert [(card["id"], card["reviews"]) for card in after] == [(each, 1) for each in before]
    assert after[0]["answer"] == "B) neon in a tube\n\nTry it."


def test_options_are_kept_with_the_shape_and_can_be_changed(notes):
    notes.write("a.csv", "Land,Fluss,Stadt\nPeru,Rímac,Lima\n")
    for answer, shown in (("Fluss", "Rímac"), ("Stadt", "Lima")):
        run("import", notes.folder / "a.csv", "--in-place", "--columns", f"Land,{answer}")
        assert cards(notes) == [("a", "Peru", shown)]


def test_html_is_not_converted_in_place(notes):
    notes.write("a.csv", "dog,<b>perro</b>\ncat,gato\n")
    assert "--html converts" in run("import", notes.folder, "--in-place", "--html").output
    assert cards(notes) == []


def test_notes_that_are_no_deck_are_left_alone(notes, tmp_path):
    notes.write("a.md", LECTURE)
    assert run("import", notes.folder, tmp_path / "library").exit_code == 1
    assert run("import", notes.folder, "--in-place").exit_code == 1
    assert not (tmp_path / "library").exists()
    assert run("check", notes.folder).stdout == "0 cards, no problems.\n"
