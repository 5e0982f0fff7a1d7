from collections import Counter

import pytest

from flashcards.cards import Grade
from flashcards.collection.grading import grade_card
from flashcards.collection.importing import import_file
from flashcards.interchange import decks
from tests.interchange.referee import sides

TABLE = "What is the capital of Norway?,Oslo\nIs 7 prime?,yes\ngato,cat\n"


@pytest.fixture
def import_table(collection, tmp_path):
    def run(text, name="quiz.csv"):
        (tmp_path / name).write_text(text)
        return import_file(collection, tmp_path / name)

    return run


@pytest.mark.parametrize(("old", "new"), [("Oslo", "Oslo city"), ("capital", "capitol")])
def test_a_corrected_row_updates_its_card_and_keeps_the_history(collection, import_table, old, new):
    import_table(TABLE)
    grade_card(collection, next(collection.cards()).id, Grade.GOOD)
    assert import_table(TABLE.replace(old, new)).changes == "1 updated, 2 already here"
    first, *others = collection.cards()
    assert (new in first.question + first.answer, first.reviews, len(others)) == (True, 1, 2)


def test_another_question_with_the_same_short_answer_is_a_new_card(collection, import_table):
    import_table(TABLE)
    import_table(TABLE.replace("Is 7 prime?", "Do whales breathe air?"))
    assert {("Is 7 prime?", "yes"), ("Do whales breathe air?", "yes")} < set(sides(collection))


def test_a_table_downloaded_under_another_name_is_the_same_deck(collection, import_table):
    import_table(TABLE)
    import_table(TABLE + "perro,dog\n", "quiz (1).csv")
    assert [card.entry.deck for card in collection.cards()] == ["quiz"] * 4


def test_another_table_with_the_same_name_and_row_numbers_replaces_nothing(
    collection, import_table
):
    import_table("id,front,back\n1,gato,cat\n")
    import_table("id,front,back\n1,pomme,apple\n")
    assert sides(collection) == [("gato", "cat"), ("pomme", "apple")]


def test_an_id_follows_a_row_that_was_wholly_rewritten(collection, import_table):
    import_table("id,front,back\n1,gato,cat\n2,pero,dgo\n")
    import_table("id,front,back\n1,gato,cat\n2,perro,dog\n")
    assert sides(collection) == [("gato", "cat"), ("perro", "dog")]


def test_rows_that_repeat_stay_as_many_as_they_were(collection, import_table):
    for _ in range(2):
        import_table("bank,orilla\nbank,banco\nbank,banco\n")
    assert collection.count() == 3


def test_a_deck_that_was_moved_is_updated_where_it_is(collection, import_table):
    import_table(TABLE)
    (collection.folder / "imported" / "quiz.yaml").rename(collection.folder / "mine.yaml")
    collection.refresh()
    assert import_table(TABLE.replace("cat", "a cat") + "perro,dog\n").files == ["mine.yaml"]
    assert collection.count() == 4


def test_a_deck_that_was_deleted_whole_can_be_imported_afresh(collection, import_table):
    import_table(TABLE)
    (collection.folder / "imported" / "quiz.yaml").unlink()
    collection.refresh()
    assert import_table(TABLE).changes == "3 new"
    assert import_table(TABLE.replace("cat", "a cat")).changes == "1 updated, 2 already here"


def test_a_long_table_is_written_in_parts_that_keep_its_order_and_take_updates(
    collection, import_table, monkeypatch
):
    monkeypatch.setattr(decks, "_MOST_IN_A_FILE", 2)
    rows = [(f"What is {n} + 1?", f"It is {n + 1}") for n in range(23)]
    table = "".join(f"{question},{answer}\n" for question, answer in rows)
    assert len(import_table(table).files) == 12
    assert [(card.question, card.answer) for card in collection.cards()] == rows
    again = import_table(table.replace("It is 4\n", "Four\n") + "And then?,More\n")
    assert (again.changes, len(again.files)) == ("1 new, 1 updated, 22 already here", 2)
    assert {card.entry.deck for card in collection.cards()} == {"quiz"}


def test_a_short_table_that_has_become_long_is_continued_in_parts(
    collection, import_table, monkeypatch
):
    monkeypatch.setattr(decks, "_MOST_IN_A_FILE", 3)
    rows = [f"What is {n} + 1?,It is {n + 1}\n" for n in range(8)]
    import_table("".join(rows[:2]))
    again = import_table("".join(rows).replace("It is 1", "One"))
    assert again.changes == "6 new, 1 updated, 1 already here"
    assert sorted(Counter(card.path for card in collection.cards()).values()) == [2, 3, 3]
