"""Files that are easily read as the wrong cards, or as cards when they hold none."""

import json

import pytest

from flashcards.formats.read_options import UnclearError
from tests.formats.test_shapes import LECTURE, WORDS, guess, sides

ANKI = "#separator:tab\n"


def rows(row, head=""):
    numbered = enumerate(WORDS, 1)
    return head + "".join(
        row.format(n=n, q=q, a=a, odd=n % 2 == 1) + "\n" for n, (q, a) in numbered
    )


@pytest.mark.parametrize(
    ("head", "row", "question", "answer"),
    [
        ("", "{q},when you see a {a}", "{q}", "when you see a {a}"),
        ("", "{a},What is {q}?", "What is {q}?", "{a}"),
        ("", "When was {q}?,19{n}0,It was the year of the {a}", "When was {q}?", "1910"),
        ("", "Fall of {q},19{n}0,It was brought down by a great big {a}", "Fall of {q}", "1910"),
        ("", "{q} is old,{odd},That is what all the books say of {a}", "{q} is old", "True"),
        ("", "What is {n} x 10?,{n}0,Think of a {a}", "What is 1 x 10?", "10"),
        ("", "HTTP 4{n},{q},The server has lost its {a}", "HTTP 41", "{q}"),
        ("", "std::{q},a kind of {a} that holds things in order,{a}", "std::{q}", "a kind of"),
        ("", "<img src=p{n}.jpg>,{q},{a}", "<img src=p1.jpg>", "{q}"),
        ("", "Card 2{n},{q},{a}", "{q}", "{a}"),
        ("question,correct,notes\n", "Is {q} old?,{odd},{a}", "Is {q} old?", "True"),
        ("question,value,notes\n", "How old is {q}?,{n}7,{a}", "How old is {q}?", "17"),
        (ANKI, "{n}\t{q}\t{a}", "{q}", "{a}"),
        (ANKI, "es-10{n}\t{q}\t{a}", "{q}", "{a}"),
        (ANKI, "47001b56-023b-4a4{n}-a7d9\t{q}\t{a}", "{q}", "{a}"),
        ("", "{q}*a {a}", "{q}", "a {a}"),
        (ANKI, "Spanish::Nouns\t{q}\t{a}", "{q}", "{a}"),
        (ANKI, "{n}\t{q}\t[sound:{q}.mp3]", "1", "{q}"),
    ],
)
def test_the_right_column_asks_and_the_right_one_answers(head, row, question, answer):
    (front, back), *_ = sides({"a.csv": rows(row, head)})
    q, a = WORDS[0]
    assert front == question.format(q=q)
    assert back.startswith(answer.format(q=q, a=a))


@pytest.mark.parametrize(
    "files",
    [
        {"diary.md": rows("## 2027-01-0{n}\n\nWent to see the {a}.\n")},
        {"syllabus.md": rows("| Week {n} | The {a} |", "| Week | Topic |\n|--|--|\n")},
        {"lecture.md": rows("## {q}\n\n- a {a}\n- another point\n")},
        {"meeting.md": rows("Ann: I like the {a}.\nBob: We call it {q}.\n")},
        {"meeting.txt": rows("Ann: I like the {a}.\nBob: We call it {q}.\n")},
        {"proofs.md": rows("Theorem: every {a} is finite.\nProof: count each {q}.\n")},
        {"spent.csv": rows("2027-01-0{n},Bought a {a},1{n}.5", "date,description,amount\n")},
        {"week1.md": "We fitted a line.", "data.csv": rows("{a},1{n}7", "animal,weight\n")},
        {"a.csv": rows("{q},a long account of what a {a} is,_{q},el or la?")},
    ],
)
def test_nothing_is_made_of_a_file_that_is_no_clear_deck(files):
    with pytest.raises(UnclearError):
        guess(files)


def test_a_title_beside_another_sentence_is_not_taken_for_the_question():
    hook = "It sits on the mat all day"
    files = {"a.json": json.dumps({"title": "Pets 1", "hook": hook, "back": "A cat"})}
    with pytest.raises(UnclearError, match="question=hook,answer=back"):
        guess(files)
    assert sides(files, columns="question=hook,answer=back") == [(hook, "A cat")]


def test_the_heading_above_a_plugins_id_is_the_question():
    note = "# Redis\n\n## Eviction\n\n<!-- notecardId: 1735485425016 -->\n\nOld keys go first.\n"
    assert [front for front, _ in sides({"a.md": note})] == ["Eviction"]


def test_a_deck_whose_name_opens_like_a_repository_file_is_read():
    card = "## Front\n{q}\n## Back\n{a}\n"
    names = ("verbs.md", "requirements-engineering.md", "agents and models.md")
    assert set(guess(dict.fromkeys(names, rows(card))).fits) == set(names)


def test_the_fold_that_hides_a_labelled_answer_is_on_neither_side():
    card = "**Frage:** {q}\n<details>\n<summary>Zeigen</summary>\n\n**Antwort:** {a}\n</details>\n"
    assert sides({"a.md": rows(card)}) == list(map(tuple, WORDS))


def test_a_prompt_under_every_heading_asks_about_that_heading():
    card = "## {q}\n**What is this?**\n<details><summary>Answer</summary>\n\n{a}\n</details>\n"
    assert sides({"a.md": rows(card)}) == [(f"{q}\n\n**What is this?**", a) for q, a in WORDS]


def test_a_title_asks_where_no_other_field_is_named():
    words = [{"title": q, "plural": f"{q}s", "like": f"{q}ito", "notes": a} for q, a in WORDS]
    assert [front for front, _ in sides({"a.json": json.dumps(words)})] == [q for q, _ in WORDS]


def test_a_folder_is_not_read_without_the_fifth_of_it_that_is_unclear():
    files = {f"{n}.csv": rows(f"{{q}} {n},{{a}}", "front,back\n") for n in range(5)}
    with pytest.raises(UnclearError, match=r"verbs\.csv"):
        guess(files | {"verbs.csv": rows("{q},{q}s,{q}n")})


def test_notes_from_one_template_do_not_make_a_deck_of_the_odd_note_beside_them():
    parts = ("Origin", "Habitat", "Diet", "Size", "Colour", "Young", "Enemies", "Uses")
    files = {f"{q}.md": "".join(f"## {p}\n\nOf the {a}.\n\n" for p in parts) for q, a in WORDS}
    with pytest.raises(UnclearError, match="ordinary notes"):
        guess(files | {"board.md": "Shopping\n\n---\n\nMilk and eggs"})


def test_a_data_set_among_notes_is_not_the_reason_given():
    files = {f"week{n}.md": LECTURE for n in range(3)} | {"data.csv": rows("1{n},2{n},3{n},4{n}")}
    with pytest.raises(UnclearError, match="ordinary notes"):
        guess(files)


@pytest.mark.parametrize(
    "card",
    [
        "What is {q}? ; {a}",
        "<details><summary>What is {q}?</summary><br><b>\n\n{a}\n</b></details>\n",
        "###### What is {q}?\n\n#### Answer\n\n{a}\n",
    ],
)
def test_the_marks_around_an_answer_are_no_part_of_it(card):
    assert sides({"a.md": rows(card)}) == [(f"What is {q}?", a) for q, a in WORDS]


def test_a_short_readme_of_questions_is_read_with_the_rest_of_its_deck():
    quiz = rows("## What is {q}?\n\n{a}\n")
    files = {"a.md": quiz, "b/README.md": quiz, "README.md": "## What is this?\n\nA deck."}
    assert set(guess(files).fits) == {"a.md", "b/README.md"}


def test_options_of_several_lines_are_known_under_any_name():
    cards = [{"pregunta": q, "otras": [f"{a}\n1", "no"], "buena": f"{a}\n1"} for q, a in WORDS]
    assert all("B) no" in front for front, _ in sides({"a.json": json.dumps(cards)}))


def test_a_first_row_in_another_case_than_every_column_is_a_header():
    assert sides({"a.csv": rows("{q},{a}", "Bicho,Beast\n")}) == list(map(tuple, WORDS))
    assert sides({"a.csv": rows("{q},{a}", "lunes,Monday\n")})[0] == ("lunes", "Monday")


def test_a_licence_is_no_card_among_questions_but_is_one_among_terms():
    licence = "## License\n\nLeave to use a work.\n"
    assert len(sides({"a.md": rows("## What is {q}?\n\n{a}\n") + licence})) == len(WORDS)
    assert sides({"cards/a.md": rows("## {q}\n\n{a}\n") + licence})[-1][0] == "License"


@pytest.mark.parametrize(
    ("title", "below", "is_card"),
    [("ave", "loro", True), ("ave", "Example", False), ("What is an ave?", "loro", False)],
)
def test_a_narrower_term_is_a_card_but_a_part_of_an_answer_is_not(title, below, is_card):
    deck = rows("# {q}\n\n{a}\n") + f"# {title}\n\nbird\n\n## {below}\n\nparrot\n"
    assert (sides({"cards/a.md": deck})[-1] == (below, "parrot")) == is_card


@pytest.mark.parametrize("toggle", ["- ", "- Answer"])
def test_a_toggle_answers_the_text_above_it(toggle):
    deck = rows(f"```\n{{q}}()\n```\n\n{toggle}\n\n    {{a}}\n", "# Calls\n\n")
    assert sides({"a.md": deck}) == [(f"```\n{q}()\n```", a) for q, a in WORDS]


def test_an_essay_beside_marked_cards_is_no_card():
    files = {"a.md": rows("{q} #flashcard\n{a}\n"), "Why I read.md": "It passes the time."}
    assert set(guess(files).fits) == {"a.md"}


@pytest.mark.parametrize(
    ("names", "fields"),
    [
        (["Front", "Back", "ReverseCardID", "Note"], ["gato", "cat", "6101400000", "m."]),
        (["Note ID", "Word", "Sense", "Gender"], ["17", "gato", "cat", "m."]),
        (["Front", "Gender", "Back", "Add Reverse"], ["gato", "m.", "cat", "y"]),
    ],
)
def test_a_crowdanki_note_is_read_by_its_note_types_fields(names, fields):
    deck = {
        "children": [{"notes": [{"fields": fields, "guid": "x", "note_model_uuid": "m"}]}],
        "note_models": [{"crowdanki_uuid": "m", "flds": [{"name": name} for name in names]}],
    }
    (entry,) = guess({"deck.json": json.dumps(deck)}).entries
    assert (entry.front, entry.back) == ("gato", "cat\n\nm.")
    assert entry.both_ways == ("Add Reverse" in names)


def test_terms_and_meanings_on_alternate_lines_are_read_only_while_in_step():
    deck = rows("{q}\nthe animal called {a}")
    assert sides({"cards/a.txt": deck}) == [(q, f"the animal called {a}") for q, a in WORDS]
    with pytest.raises(UnclearError):
        guess({"a.txt": f"{deck}stray\n{deck}stray\n"})
