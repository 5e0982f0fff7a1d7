# ruff: noqa: E501
import io
import json
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashcards.formats.read_options import SHAPE_NAMES, ReadOptions, UnclearError
from flashcards.formats.reader import read_deck
from flashcards.formats.shapes.choose import choose_shape
from flashcards.formats.shapes.fit import try_shapes
from flashcards.formats.shapes.reader import SHAPES
from flashcards.formats.shapes.shape import DeckFile
from flashcards.problems import FlashcardsError

CARDS = [("What is a mean?", "The sum over the count."), ("What is a mode?", "The commonest.")]
LECTURE = "# Week 3\n\n" + "".join(
    f"## {title}\n\n{'We went over this at length. ' * 20}\n\n- a point\n  - its detail\n\n---\n\n"
    for title in ("Sampling", "Why it matters", "Bias", "Homework")
)


def guess(files, **options):
    read = ReadOptions(**options)
    contents = {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}
    return choose_shape("deck", [try_shapes(DeckFile(*f, read)) for f in contents.items()], read)


def sides(files, **options):
    return [(entry.front, entry.back) for entry in guess(files, **options).entries]


def one_file(name, card, head=""):
    return {name: head + "".join(card.format(q=q, a=a, n=n) for n, (q, a) in enumerate(CARDS, 1))}


def a_file_each(card):
    return {f"{n}.md": card.format(q=q, a=a) for n, (q, a) in enumerate(CARDS)}


def workbook():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [
        ("Statistics",),
        (),
        ("No.", "Term", "Meaning"),
        *((n, *c) for n, c in enumerate(CARDS)),
    ]:
        book.active.append(row)
    book.save(saved)
    return {"a.xlsx": saved.getvalue()}


DECKS = [
    ("table", one_file("a.txt", "{q} | {a}\n")),
    ("table", one_file("a.md", "| {q} | {a} |\n", "# T\n\n| Question | Answer |\n|---|---|\n")),
    ("table", one_file("a.csv", "{n};{a};{q}\n", "id;word_en;question\n")),
    ("table", {f"{n}.tsv": f"{q}\t{a}\n" for n, (q, a) in enumerate(CARDS)}),
    ("table", workbook()),
    ("headings", one_file("a.md", "## {q}\n\n{a}\n\n", "# Statistics\n\n")),
    ("headings", one_file("a.md", "{n}. ### {q}\n\n   {a}\n\n   **[Top](#top)**\n\n")),
    ("headings", one_file("a.md", "**Q{n}. {q}**\n{a}\n\n---\n")),
    ("headings", one_file("a.md", "### {q}\n<details><summary>Answer</summary>\n\n{a}\n</details>\n\n")),
    ("headings", a_file_each("# Question\n\n## {q}\n\n{a}\n") | {"README.md": LECTURE}),
    ("headings", one_file("a.md", "## Card {n}\n{q}\n\n%\n\n{a}\n\n")),
    ("labels", {"a.md": "### Q1: {} ###\nAnswer: {}\n\n### Q2: {}\n{}\n".format(*sum(CARDS, ()))}),
    ("labels", one_file("a.md", "**Question: {q}**\n**Answer:** {a}\n\n")),
    ("labels", one_file("a.md", "Front\n-----\n{q}\n\nBack\n====\n{a}\n\n")),
    ("labels", one_file("a.md", "Question {n}.\n{q}\n\n<details><summary>Answer</summary>\n{a}\n</details>\n<br>\n\n")),
    ("blocks", one_file("a.md", "START\nMy type\nKeyword: {q}\nClue:\nSense: {a}\nEND\n")),
    ("blocks", one_file("a.md", "START_CARD\nBasic\n\n{q}\n\nBack:\n{a}\nEND_CARD\n")),
    ("blocks", one_file("a.md", "So STARTI [Basic] {q} Back: {a} <!--ID: 1--> ENDI\n")),
    ("list", one_file("a.md", "- {q} → {a}\n")),
    ("list", one_file("a.md", "- {q} -> \n  {a}\n")),
    ("labels", one_file("a.md", "## Question {n}: Averages\n\nEasy\n\n### Question\n{q}\n\n### Answer\n{a}\n\n")),
    ("table", one_file("a.txt", "g{n}\tStats\t{q}\t{a}\n", "#separator:tab\n#guid column:1\n#deck column:1\n")),
    ("table", one_file("a.csv", "{n},{q},x{n},{a}\n", "ID,Exam Question,Checked By,Model Answer\n")),
    ("table", one_file("a.csv", "{q}=={a}\n")),
    ("list", one_file("a.md", "- {q}\n  - {a}\n")),
    ("lines", one_file("a.md", "{q} #flashcard\n{a}\n\n")),
    ("labels", one_file("a.txt", "Q. {q}\nA. {a}\n\n")),
    ("labels", one_file("a.txt", "Front: {q} | Back: {a}\n")),
    ("table", one_file("a.txt", "{q}\t{a}\tstats::week{n}\n")),
    ("files", {f"{q}.md": f"# Averages\n\n{a}\n" for q, a in CARDS}),
    ("labels", one_file("a.md", "### Card {n}\n**Front:**\n{q}\n\n**Back:** {a}\n\n---\n\n")),
    ("labels", one_file("a.txt", "Question {n}: {q}\nAnswer: {a}\n\n")),
    ("labels", a_file_each("### Tags\n`x`\n\n## Front\n{q}\n\n## Back\n{a}\n")),
    ("labels", a_file_each("=== Question ===\n\n### {q}\n\n=== Answer ===\n\n{a}\n\n=== Id ===\n7\n")),
    ("divided", a_file_each("---\ntags: [x]\n---\n## Averages\n\n{q}\n\n---\n\n{a}\n")),
    ("divided", a_file_each("{q}\n\n===\n\n{a}\n")),
    ("divided", one_file("a.md", "{q}\n\n---\n\n{a}\n\n===\n\n")),
    ("separators", one_file("a.md", "{q}\n?\n{a}\n\n")),
    ("separators", one_file("a.md", "{q}::{a}\n")),
    ("blocks", one_file("a.md", "START\nBasic\n{q}\nBack: {a}\nTags: x\n<!--ID: 1-->\nEND\n", LECTURE)),
    ("details", one_file("a.md", "<details>\n<summary><b>{q}</b></summary><br>\n\n{a}\n</details>\n\n")),
    ("callouts", one_file("a.md", "> [!question]- {q}\n> {a}\n\n")),
    ("callouts", one_file("a.md", "> [!question]\n> {q}\n> > [!success]-\n> > {a}\n\n")),
    ("list", one_file("a.md", "- {q}\n\n    {a}\n\n    tags: x\n\n")),
    ("data", {"a.json": json.dumps({"v": 1, "set": [{"Q": q, "A": a} for q, a in CARDS]})}),
    ("data", {"a.json": json.dumps(CARDS)}),
    ("data", {"a.json": json.dumps({q: {"definition": a} for q, a in CARDS})}),
    ("data", one_file("a.jsonl", '{{"text_de": "{q}", "text_en": "{a}", "seen": true}}\n')),
    ("data", one_file("a.yaml", '"{q}": {a}\n')),
    ("data", {"a.md": one_file("", "- front: {q}\n  back: {a}\n", "---\ncards:\n")[""] + "---\n"}),
    ("data", a_file_each("---\nquestion: {q}\n---\n{a}\n")),
]  # fmt: skip


@pytest.mark.parametrize(("shape", "files"), DECKS)
def test_a_deck_gives_the_same_cards_in_every_shape(shape, files):
    assert (guess(files).shape.name, sides(files)) == (shape, CARDS)


def test_the_settings_know_every_shape():
    assert set(SHAPE_NAMES) == set(SHAPES) == {shape for shape, _ in DECKS}


@pytest.mark.parametrize(
    "files",
    [
        {"a.md": LECTURE, "b.md": LECTURE},
        {"a.md": LECTURE, "b.md": "Question: Why?\nAnswer: Because.\n"},
        {"a.md": LECTURE, "scores.csv": "actual,predicted\n" + "1,0\n0,1\n" * 9},
        {"a.md": "".join(f"## {title}\n\nOn {title}.\n\n" for title in [*"ABCDEFGH", "Summary"])},
        {"a.md": LECTURE + "- heat → steam\n" * 9},
        {"a.md": "It returns a std::size_t for the length.\n"},
        {
            "app/settings.json": json.dumps(
                {f"lib{c}": f"^1.{n}.0" for n, c in enumerate("abcdefgh")}
            )
        },
        {"a.md": "symbol::e\ncharge::-1\nlepton_number::1\n"},
        {"a.md": LECTURE, "b.md": "| Question | Answer |\n|-|-|\n| Why? | So. |\n"},
        {"flashcards/docs/setup.md": LECTURE},
        {"package.json": json.dumps({f"build_{n}": f"make {n}" for n in range(20)})},
    ],
)
def test_ordinary_files_are_not_guessed_at(files):
    with suppress(UnclearError):
        assert guess(files) is None


def test_a_refusal_names_the_choices_and_one_of_them_works():
    with pytest.raises(UnclearError, match="headings: 4 cards"):
        guess({"a.md": LECTURE})
    assert sides({"a.md": LECTURE}, shape="headings")[0][0] == "Sampling"


def test_questions_at_mixed_levels_are_a_card_each():
    note = "".join(
        f"{'#' * level} Why {n}?\n\nBecause.\n\n" for n, level in enumerate((2, 2, 3, 2, 1))
    )
    assert sides({"a.md": note}) == [(f"Why {n}?", "Because.") for n in range(5)]


def test_a_vocabulary_list_asks_its_first_word_in_whatever_language():
    table = "Word_Number,POJ,Hanji,English\n1,bô,無,none\n2,ài,愛,to like\n"
    assert sides({"a.csv": table}) == [("bô", "none\n\n無"), ("ài", "to like\n\n愛")]


def test_a_folder_is_refused_if_most_of_its_tables_are_unclear():
    verbs = "go;goes;went;gone;ir\nsee;sees;saw;seen;ver\n"
    with pytest.raises(UnclearError, match="which columns"):
        guess({"a.csv": "dog;perro\ncat;gato\n", "b.csv": verbs, "c.csv": verbs})


def test_plain_questions_are_answered_by_the_lines_below_them():
    note = "".join(f"Why {n}?\nBecause.\nTruly.\n\n" for n in range(3))
    assert sides({"a.txt": note})[2] == ("Why 2?", "Because.\nTruly.")


TERMS = [("Mean", "The sum, shared out"), ("Median", "The middle"), ("Mode", "The commonest")]


@pytest.mark.parametrize(
    "card",
    [
        "{}\n{}\n\n",
        "{}\n\n{}\n\n\n",
        "{}\n\n{}\n\n---\n\n",
        "Q: {}\n{}\n\n",
        "> [!question] {}\n> {}\n\n",
        "<details><summary>{}</summary>{}</details>\n",
        "## {}\n\n**Answer:** {}\n\n",
    ],
)
def test_a_few_terms_are_a_deck_if_they_are_laid_out_as_one(card):
    assert sides({"a.md": "".join(card.format(*term) for term in TERMS)}) == TERMS


WORDS = [
    ("der Hund", "an animal that barks"), ("laufen", "to go quickly on foot"),
    ("rot", "the colour of blood"), ("das Haus", "a building to live in"),
    ("essen", "to take in some food"), ("klein", "of less than usual size"),
    ("die Stadt", "a large settlement"), ("das Buch", "pages that are bound"),
]  # fmt: skip
QUESTIONS = [(f"What is {word}?", meaning) for word, meaning in WORDS]


def written(cards, card, head=""):
    return head + "".join(card.format(q=q, a=a, n=n) for n, (q, a) in enumerate(cards, 1))


@pytest.mark.parametrize(
    "card",
    [
        "F: {q}\nA: {a}\n\n",
        "问：{q}\n答：{a}\n\n",
        "**❓ Question:** {q}\n**💡 Answer  :** {a}\n\n",
        "{q}\n\n. . .\n\n{a}\n\n---\n\n",
        "{q}\n\n---\n\n{a}\n\n---\n\n",
        "{q};;{a}\n\n",
        "- **{q}** {a}\n",
        "%%ANKI\nBasic\n{q}\nBack: {a}\nEND%%\n\n",
    ],
)
def test_a_decks_own_marks_and_labels_are_found_in_its_text(card):
    assert sides({"a.md": written(QUESTIONS, card)}) == QUESTIONS


@pytest.mark.parametrize(
    ("name", "head"),
    [("cards/a.md", ""), ("a.md", "# German flashcards\n\n"), ("a.md", "TARGET DECK: German\n\n")],
)
def test_a_list_of_terms_is_a_deck_only_if_it_is_called_one(name, head):
    assert sides({name: written(WORDS, "- **{q}**: {a}\n", head)}) == WORDS
    with pytest.raises(UnclearError):
        guess({"a.md": written(WORDS, "- **{q}**: {a}\n")})


def test_titles_that_every_file_has_are_parts_of_its_card():
    note = "# {}\n\n## Meaning\n\n{}\n\n## Usage\n\nCommon.\n"
    files = {f"cards/{n}.md": note.format(*word) for n, word in enumerate(WORDS)}
    assert [question for question, _ in sides(files)] == [word for word, _ in WORDS]


@pytest.mark.parametrize(
    ("name", "card", "head"),
    [
        ("a.csv", "{n}E+00,card-{n},{q},{a},easy\n", ""),
        ("a.csv", "{q},{a},{n}\n", "Stichwort,Erklärung,Seite\n"),
        ("a.csv", "{q},{a}\n", "topic,explanation\n"),
        ("a.txt", "{q}={a}\n", "# German, week 1\n"),
        ("a.txt", "x{n}\t{q}\t{a}\n", "#separator:tab\nSourceID\tFront\tBack\n"),
        ("a.yaml", "- fields: {{Vorne: {q}, Hinten: {a}}}\n  id: {n}\n", ""),
        ("a.yaml", "    - {{x: {q}, y: {a}}}\n", "version: 2\nlessons:\n- number: 1\n  words:\n"),
    ],
)
def test_sides_that_no_name_gives_are_told_by_their_content(name, card, head):
    assert sides({name: written(WORDS, card, head)}) == WORDS


def test_every_column_that_could_be_the_answer_is_shown():
    table = written(WORDS, "{q},{q}s,{a}\n")
    assert sides({"a.csv": table})[2] == ("rot", "rots\n\nthe colour of blood")


def test_columns_that_are_all_alike_are_not_guessed_at():
    with pytest.raises(UnclearError, match="which columns"):
        guess({"a.csv": written(WORDS, "{q},{q}s,{q}n\n")})


def test_a_file_of_json_may_be_one_card():
    files = {f"{n}.json": json.dumps({"title": q, "back": a}) for n, (q, a) in enumerate(WORDS)}
    assert sides(files) == WORDS


def test_an_object_that_lacks_a_side_makes_no_card_of_its_other_fields():
    cards = [{"de": "rot", "en": "red", "n": 1}, {"en": "the dog", "n": 2}]
    assert sides({"a.json": json.dumps(cards)}) == [("rot", "red")]


def test_a_dictionary_may_list_the_words_question_and_answer():
    words = {"question": "Frage", "answer": "Antwort"} | {f"a {n}": f"ein {n}" for n in range(60)}
    assert len(sides({"a.json": json.dumps(words)})) == len(words)


def test_a_folder_is_refused_if_much_of_its_deck_is_broken():
    deck = json.dumps([{"front": q, "back": a} for q, a in WORDS])
    with pytest.raises(FlashcardsError, match=r"b\.json:1: this is not valid JSON"):
        guess({"a.json": deck, "b.json": deck[:-1]})


def test_a_block_may_write_its_clozes_in_single_braces():
    (entry,) = guess({"a.md": "START\nCloze\n$x_{1}$ is the {first} value.\nEND\n"}).entries
    assert entry.sides(0) == ("$x_{1}$ is the [...] value.", "first")


def test_a_heading_in_one_answer_does_not_end_the_next():
    note = written(CARDS, "Question: {q}\nAnswer:\n#### In short\n{a}\n\n")
    assert sides({"a.md": note})[1] == (CARDS[1][0], f"#### In short\n{CARDS[1][1]}")


def test_a_folder_of_divided_terms_is_a_deck():
    assert sides({f"{term}.md": f"{term}\n\n---\n\n{text}\n" for term, text in TERMS}) == TERMS


def test_a_wide_table_that_was_made_for_anki_asks_its_first_field():
    rows = "".join(f"{term}\t{text}\tOn {term}\t[sound:{term}.mp3]\n" for term, text in TERMS)
    assert sides({"a.tsv": rows})[1] == ("Median", "The middle\n\nOn Median")


def test_beside_two_languages_a_translation_is_that_of_the_example():
    table = {"a.csv": "German,English,Sentence,Translation\nHund,dog,Mein Hund.,My dog.\n"}
    assert sides(table) == [("Hund", "dog\n\nMein Hund.\n\nMy dog.")]


def test_cards_inherit_a_reverse_key_unless_they_have_their_own():
    cards = [{"front": "gato", "back": "cat"}, {"front": "sí", "back": "yes", "reverse": False}]
    deck = guess({"a.json": json.dumps({"include_reverse": True, "cards": cards})})
    assert [entry.both_ways for entry in deck.entries] == [True, False]


def test_prose_above_a_question_mark_card_is_no_part_of_it():
    note = "# Week 3\n\nWe began with averages.\n\n{}\n?\n{}\n".format(*CARDS[0])
    assert sides({"a.md": note}, shape="separators") == CARDS[:1]
    assert "divided" not in try_shapes(DeckFile("a.md", note.encode(), ReadOptions())).fits


def test_a_table_whose_rows_mostly_make_no_card_is_refused():
    with pytest.raises(UnclearError):
        guess({"a.csv": "one,two\nthree\nfour\nfive\n"})


def test_a_mark_in_code_divides_nothing():
    answer = "```\n# Why?\n---\nFront: x\n```"
    assert sides({"a.md": f"## How?\n\n{answer}\n"}) == [("How?", answer)]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": "Question,A,B,C,Answer\nWhich gas?,tin,neon,wax,B\n"},
        {"a.csv": "question,option 1,option 2,option 3,correct\nWhich gas?,tin,neon,wax,neon\n"},
        {"a.txt": "Which gas?|tin|neon|wax||0 1 0\n"},
        {"a.json": '[{"q": "Which gas?", "options": ["tin", "neon", "wax"], "correctIndex": 1}]'},
        {"a.json": '[{"q": "Which gas?", "choices": {"a": "tin", "b": "neon", "c": "wax"}, "answer": "b"}]'},
        {"a.md": "## Which gas?\nA) tin\nB) neon\nC) wax\n\n**Answer:** B\n"},
        {"a.md": "## Which gas?\n\n- [ ] tin\n- [x] neon\n- [ ] wax\n"},
    ],
)  # fmt: skip
def test_options_go_with_the_question_and_the_right_one_is_the_answer(files):
    assert sides(files) == [("Which gas?\n\nA) tin\nB) neon\nC) wax", "B) neon")]


def test_a_numbered_answer_is_not_guessed_when_the_deck_does_not_show_how_it_counts():
    card = {"question": "Gas?", "options": ["tin", "neon", "wax"], "answer": 1}
    assert sides({"a.json": json.dumps([card, card | {"answer": 0}])})[0][1] == "B) neon"
    assert sides({"a.json": json.dumps([card, card | {"answer": 3}])})[0][1] == "A) tin"
    with pytest.raises(FlashcardsError, match="from 0 or from 1"):
        guess({"a.json": json.dumps([card])})


@pytest.mark.parametrize(
    ("cards", "answers"),
    [
        ([{"options": [4, 2, 3], "correctIndex": 2}], ["C) 3"]),
        ([{"options": [4, 2, 3], "answer": 2}, {"options": [7, 8], "answer": 0}], ["C) 3", "A) 7"]),
        ([{"options": [4, 2, 3], "answer": 2}, {"options": [7, 8], "answer": 8}], ["B) 2", "B) 8"]),
        ([{"options": ["B", "A"], "answer": "A"}, {"options": [7, 8], "answer": "B"}], ["A) B", "B) 8"]),
        ([{"A": "tin", "B": "", "C": "neon", "D": "wax", "answer": "C"}], ["C) neon"]),
        ([{"options": {"b": "tin", "a": "neon"}, "answer": "a"}], ["A) neon"]),
        ([{"options": ["neon", "tin", "air"], "correct": [0, 2]}], ["A) neon\nC) air"]),
        ([{"option1": "tin", "option2": "neon", "answer": "option2"}], ["B) neon"]),
        ([{"Answer A": "tin", "Answer B": "neon", "unit": "one", "Correct answer": "B"}], ["B) neon"]),
        ([{"options": "tin|neon, cold|wax", "answer": "B"}], ["B) neon, cold"]),
        ([{"C": "wax", "B": "tin", "A": "neon", "answer": "A"}], ["A) neon"]),
        ([{"options": ["neon", "tin"], "richtig": "tin"}], ["B) tin"]),
        ([{"possible": ["neon", "tin"], "answer": 0}], ["A) neon"]),
    ],
)  # fmt: skip
def test_a_key_names_the_option_that_its_writer_meant(cards, answers):
    deck = json.dumps([{"question": "Which?"} | card for card in cards])
    assert [answer for _, answer in sides({"a.json": deck})] == answers


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("question,left,right,answer\nGas?,tin,neon,B\nMetal?,tin,air,A\n", "not clear which"),
        ("question,A,B,answer\nGas?,tin,neon,E\n", "none of its options"),
    ],
)
def test_a_letter_is_no_answer_without_its_option(table, cause):
    with pytest.raises(FlashcardsError, match=cause):
        guess({"a.csv": table})


def test_a_bold_answer_line_leaves_no_marks_behind():
    note = "".join(f"## Gas {n}?\n\nA) tin\nB) neon\n\n**Answer: B**\n\n" for n in range(2))
    assert sides({"a.md": note})[0] == ("Gas 0?\n\nA) tin\nB) neon", "B) neon")


def test_a_deck_may_spell_its_labels_in_both_ways():
    note = "**Q:** {}\n**A:** {}\n\n**Question:** {}\n**Answer:** {}\n".format(*CARDS[0], *CARDS[1])
    assert sides({"a.md": note}) == CARDS


def test_an_answer_is_not_cut_short_at_a_word_that_could_label_tags():
    answer = "Three.\nSubject: the doer\nVerb: the deed"
    note = f"Front: Parts of a clause?\nBack: {answer}\n\nFront: Why?\nBack: So.\nTopic: a\n"
    first, second = guess({"a.md": note}).entries
    assert (first.back, second.back, second.tags) == (answer, "So.", ("a",))


def test_a_ticked_option_is_the_answer():
    note = "".join(f"**Q{n}.** Gas {n}?\n- A) tin\n- B) neon ✓\n\nIt glows.\n\n" for n in range(6))
    assert sides({"a.md": note})[1] == ("Gas 1?\n\nA) tin\nB) neon", "B) neon\n\nIt glows.")


def test_a_heading_over_several_marked_answers_is_no_card():
    fold = "<details>\n<summary><b>Q:</b> Why {}?</summary>\n\n**A:** So.\n</details>\n\n"
    note = "".join(f"## Part {p}\n\n" + "".join(fold.format(p + n) for n in "123") for p in "ab")
    assert sides({"a.md": note})[:2] == [("Why a1?", "So."), ("Why a2?", "So.")]


def test_one_labelled_answer_does_not_hide_the_folded_ones():
    fold = "Question {0}.\nWhy {0}?\n\n<details><summary>Answer</summary>\nSo.\n</details>\n\n"
    note = "".join(map(fold.format, range(6))) + "Question 6.\nHow?\n\nAnswer: Thus.\n"
    assert sides({"a.md": note})[-2:] == [("Why 5?", "So."), ("How?", "Thus.")]


def test_a_category_of_several_words_is_one_tag():
    (entry,) = guess({"a.csv": "front,back,category,tags\nq,a,Linear algebra,x y\n"}).entries
    assert entry.tags == ("Linear algebra", "x", "y")


def test_a_last_block_needs_no_end():
    note = "\nEND\n".join(f"START\nBasic\nFront: {q}\nBack: {a}" for q, a in CARDS)
    assert sides({"a.md": note}) == CARDS


def test_a_summary_that_asks_is_a_question_unless_every_card_has_it():
    fold = "<details><summary>{}</summary>\n\n{}\n\n</details>\n\n"
    cards = [*CARDS, ("Which is the shortest answer?", "No.")]
    assert sides({"a.md": "".join(fold.format(*card) for card in cards)}) == cards
    note = "".join(f"## Why {n}?\n\n" + fold.format("What is the answer?", n) for n in range(6))
    assert sides({"a.md": note})[0][0] == "Why 0?"


def test_a_yaml_deck_shows_its_options_and_honours_its_reverse_key():
    deck = """
    - {front: Gas, answer: b, options: [tin, neon], explanation: It glows., id: x, typed: yes}
    - {front: gato, back: cat, include_reverse: true}
    """
    (choice, word), problems = read_deck("a.yaml", deck.encode())
    assert (choice.sides(0), choice.label) == (
        ("Gas\n\nA) tin\nB) neon", "B) neon\n\nIt glows."),
        "x",
    )
    assert (choice.typed, word.both_ways, problems) == (True, True, [])


@pytest.mark.parametrize(
    "columns", ["question=Land,answer=Stadt", "Land,Stadt", "answer,-,question"]
)
def test_columns_are_named_by_header_or_by_place(columns):
    table = {"a.csv": "Stadt,Fluss,Land\nLima,Rímac,Peru\n"}
    assert sides(table, columns=columns, header=True if "-" in columns else None) == [
        ("Peru", "Lima")
    ]


def test_naming_one_extra_column_leaves_the_sides_as_they_were():
    table = {"a.csv": "word_de,word_en,plural\nHund,dog,Hunde\n"}
    assert sides(table, columns="extra=plural") == [("Hund", "dog\n\nHunde")]


def test_broken_json_is_refused_with_its_line():
    with pytest.raises(FlashcardsError, match=r"a\.json:2: this is not valid JSON"):
        guess({"a.json": '[{"q": "a", "a": "b"},\n{"q": }]'})


PIECES = [
    "\n", "\n\n", "# ", "Why?", "- ", "    ", "---", "===", "?", "|", "|---|---|", "```", "START", "END",
    "Front:", "Back:", "<details>", "<summary>", "</summary>", "</details>", "> [!question] ", "- [x] ",
    "a", ",", "\t", ";", '"', "[", "]", "{", "}", ": ", "::", "{{c1::x}}", "Answer", "question",
]  # fmt: skip


@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(["md", "txt", "csv", "json", "yaml"]),
)
def test_any_text_gives_whole_cards_or_a_message(text, ending):
    for fit in try_shapes(DeckFile(f"a.{ending}", text.encode(), ReadOptions())).fits.values():
        assert all(e.front and (e.back or e.clozes) for e in fit.shaped.mapped.entries)
