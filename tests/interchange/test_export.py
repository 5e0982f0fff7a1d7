import csv
import os
from contextlib import closing

import pytest

from flashcards.cards import Grade
from flashcards.collection import Selection, open_collection
from flashcards.collection.exporting import export_file
from flashcards.collection.grading import grade_card
from flashcards.collection.importing import import_file
from flashcards.collection.media import media_in
from flashcards.problems import FlashcardsError
from tests.data import CASES
from tests.interchange.referee import answer, due_date, files, members_of, package, sides, take_in
from tests.support import link

NOTE = r"""#flashcards/maths/basics

# Order

Is a < b & b > c? || $a_1 < \frac{b}{c}$, so _yes_: 2*p*r
=1+1 || -5
gato ||| cat
The type is `List<int>` || List<int>, "quoted"

{{c1::$\frac{a}{b^{2}}$}} and {{c2::x {{c3::y::hint}}}} in `std::vec`

==as;;one== ==ha;;two==
"""
DECK = """deck: other
tags: [exam/june]
cards:
  - question: |
      two

      lines é
    answer: no
"""
FORMATS = [".apkg", ".csv", ".tsv", ".md", ".yaml"]


@pytest.fixture
def studied(collection_of):
    collection = collection_of({"note.md": NOTE, "deck.yaml": DECK}, "studied")
    for card, given in zip(list(collection.cards()), [*Grade, *Grade], strict=False):
        grade_card(collection, card.id, given)
    return collection


def described(collection):
    return sorted((c.entry.deck, c.question, c.answer, c.entry.tags) for c in collection.cards())


def progress(collection):
    return sorted(
        (c.question, c.schedule and c.schedule[:2], c.reviews) for c in collection.cards()
    )


@pytest.mark.parametrize("ending", FORMATS)
def test_export_then_import_gives_the_same_cards(studied, collection, tmp_path, ending):
    assert export_file(studied, tmp_path / f"out{ending}").cards == 11
    import_file(collection, tmp_path / f"out{ending}")
    assert described(collection) == described(studied)
    if ending == ".apkg":
        assert progress(collection) == progress(studied)


@pytest.mark.parametrize("ending", FORMATS)
def test_importing_our_own_export_changes_nothing(studied, tmp_path, ending):
    before = files(studied.folder)
    export_file(studied, tmp_path / f"out{ending}")
    assert import_file(studied, tmp_path / f"out{ending}").outcomes["unchanged"] == 11
    assert files(studied.folder) == before


@pytest.mark.parametrize("ending", [".md", ".yaml"])
def test_an_export_with_a_card_added_brings_only_that_card(
    studied, collection_of, tmp_path, ending
):
    larger = collection_of({"note.md": NOTE, "more.md": "new || card\n"}, "larger")
    export_file(larger, tmp_path / f"out{ending}")
    expected = sorted([*sides(studied), ("new", "card")])
    import_file(studied, tmp_path / f"out{ending}")
    assert sides(studied) == expected


def test_anki_takes_our_package_whole_and_finds_nothing_to_mend(studied, anki, tmp_path):
    export_file(studied, tmp_path / "out.apkg")
    take_in(anki, tmp_path / "out.apkg")

    theirs = [anki.get_card(card_id) for card_id in sorted(anki.find_cards(""))]
    ours = list(studied.cards())
    assert [(due_date(anki, c), c.ivl, c.factor // 10) if c.type else None for c in theirs] == [
        (*c.schedule[:2], c.schedule.ease_hundredths) if c.schedule else None for c in ours
    ]
    assert anki.db.scalar("SELECT count() FROM revlog") == sum(card.reviews for card in ours) == 8
    assert [anki.decks.name(card.did) for card in theirs[:2]] == ["other", "maths::basics"]
    assert theirs[1].note().fields == [
        "Is a &lt; b &amp; b &gt; c?",
        r"\(a_1 &lt; \frac{b}{c}\), so <em>yes</em>: 2*p*r",
        "Order",
    ]
    assert anki.fix_integrity() == (anki.tr.database_check_rebuilt(), True)
    assert not anki.get_empty_cards().notes
    assert anki.card_count() == len(ours)


def test_reviews_made_in_anki_come_home_to_the_same_cards(studied, anki, tmp_path):
    export_file(studied, tmp_path / "out.apkg")
    take_in(anki, tmp_path / "out.apkg")
    (theirs,) = (anki.get_card(card_id) for card_id in anki.find_cards("gato card:2"))
    answer(anki, theirs, 4)
    before = sides(studied)

    import_file(studied, package(anki, tmp_path / "back.apkg"))

    assert sides(studied) == before
    assert sum(card.reviews for card in studied.cards()) == 9
    (ours,) = (card for card in studied.cards() if card.question == "cat")
    assert ours.schedule.interval_days == theirs.ivl


def test_an_edit_made_in_anki_is_reported_with_its_place(studied, anki, tmp_path):
    export_file(studied, tmp_path / "out.apkg")
    take_in(anki, tmp_path / "out.apkg")
    for note in map(anki.get_note, anki.find_notes("")):
        note.fields[1] = note.fields[1].replace("-5", "+5")
        anki.update_note(note)

    report = import_file(studied, package(anki, tmp_path / "back.apkg"))

    assert report.losses == [
        "1 place where the source has a new wording, and yours is kept: note.md:6"
    ]


def test_media_goes_into_the_package_under_names_of_its_own(collection_of, anki, tmp_path):
    notes = {"a/n.md": "q || ![](x.png) ![[say it.mp3]]", "b/n.md": "r || ![](x.png) ![](no.png)"}
    notes[".obsidian/app.json"] = "{}"
    collection = collection_of(notes | {"a/x.png": "A", "b/x.png": "B", "c/say it.mp3": "C"})
    written = export_file(collection, tmp_path / "out.apkg")
    take_in(anki, tmp_path / "out.apkg")
    assert (written.media, written.losses) == (3, ["1 media file not found: no.png"])
    assert files(tmp_path / "anki" / "collection.media") == {
        "x.png": b"A",
        "x-2.png": b"B",
        "say it.mp3": b"C",
    }
    check = anki.media.check()
    assert (list(check.missing), list(check.unused)) == (["no.png"], [])


@pytest.mark.parametrize("ending", FORMATS)
def test_only_the_chosen_cards_are_exported(studied, collection, tmp_path, ending):
    chosen = Selection("maths", "is:new")
    export_file(studied, tmp_path / f"out{ending}", chosen)
    import_file(collection, tmp_path / f"out{ending}")
    assert sides(collection) == sorted((c.question, c.answer) for c in studied.cards(chosen))


def test_the_review_log_has_a_row_for_each_grade(studied, tmp_path):
    export_file(studied, tmp_path / "log.csv", review_log=True)
    header, *rows = csv.reader((tmp_path / "log.csv").read_text().splitlines())
    assert header == ["card_id", "review_rating", "review_time", "review_duration"]
    graded = zip(studied.cards(), "12341234", strict=False)
    assert sorted(row[:2] for row in rows) == sorted([card.id, given] for card, given in graded)


def test_an_existing_file_is_replaced_only_by_force(studied, tmp_path):
    file = tmp_path / "out.csv"
    file.write_text("mine")
    with pytest.raises(FlashcardsError, match="--force"):
        export_file(studied, file)
    assert file.read_text() == "mine"
    export_file(studied, file, force=True)
    assert "gato" in file.read_text("utf-8")


def pictures(folder):
    """What each card of a folder shows."""
    with closing(open_collection(folder)) as opened:
        found = {c.question: media_in(opened, c, c.answer or c.question) for c in opened.cards()}
    return {
        question: [each.file.read_bytes() for each in media] for question, media in found.items()
    }


@pytest.mark.parametrize("ending", [".md", ".yaml"])
def test_each_card_of_an_exported_deck_shows_its_own_picture(collection_of, tmp_path, ending):
    notes = {
        "x/n.md": "x || ![](fig.png) ![](../img/a%20b.png)",
        "y/n.md": "y || ![[fig.png]] ![](taken.png)\n\nSee {{c1::![](fig.png)}} here",
    }
    media = {"x/fig.png": "X", "y/fig.png": "Y", "img/a b.png": "B", "y/taken.png": "T"}
    other = collection_of({"taken.png": "someone's"}, "out").folder
    export_file(collection_of(notes | media), other / f"deck{ending}", force=True)
    assert pictures(other) == {"x": [b"X", b"B"], "y": [b"Y", b"T"], "See [...] here": [b"Y"]}
    assert (other / "taken.png").read_text() == "someone's"


def test_force_mends_a_picture_that_was_cut_short(collection_of, tmp_path):
    (tmp_path / "a.png").write_text("pic")
    collection = collection_of({"n.md": "q || ![](a.png)", "a.png": "picture"})
    export_file(collection, tmp_path / "out.md", force=True)
    assert (tmp_path / "a.png").read_text() == "picture"


def test_a_deck_is_not_exported_into_its_own_collection(studied):
    with pytest.raises(FlashcardsError, match="each card twice"):
        export_file(studied, studied.folder / "all.md")
    assert export_file(studied, studied.folder / "all.apkg").cards == 11


def test_a_table_is_not_exported_to_where_tables_are_studied(collection_of):
    settings = '[shapes.words]\nas = "table"\n'
    collection = collection_of({"words/a.csv": "dog,perro\n", ".flashcards/config.toml": settings})
    with pytest.raises(FlashcardsError, match="each card twice"):
        export_file(collection, collection.folder / "words/all.csv")
    assert export_file(collection, collection.folder / "all.csv").cards == 1


@pytest.mark.parametrize("ending", FORMATS)
def test_hidden_comments_stay_at_home(collection_of, tmp_path, ending):
    note = "# H %%secret%%\nq <!--secret--> || *a* %%secret ![](a.png)%%\n\n%%secret%% x {{c1::y}}"
    note += "\n\nz {{c1::y::h %%secret%%}}"
    collection = collection_of({"n.md": note, "a.png": "secret"})
    out = collection_of(name="out")
    export_file(collection, file := tmp_path / f"out{ending}")
    written = members_of(file).values() if ending == ".apkg" else [file.read_bytes()]
    assert not any(b"secret" in data for data in written)
    assert not (tmp_path / "a.png").exists()
    import_file(out, file)
    assert sides(out) == [("q", "*a*"), ("x [...]", "y"), ("z [h]", "y")]
    assert import_file(collection, file).outcomes["added"] == 0


@pytest.mark.skipif(os.name == "nt", reason="links and modes")
def test_what_is_linked_in_from_elsewhere_leaves_only_when_asked(collection_of, tmp_path):
    private = collection_of({"n.md": "diary || x", "a.png": "face"}, "private").folder
    collection = collection_of({"n.md": "q || ![](linked/a.png)"})
    link(collection.folder / "linked", private)
    collection.refresh()
    written = export_file(collection, tmp_path / "a.apkg")
    assert (written.cards, written.media) == (1, 0)
    assert [loss.rpartition(": ")[2] for loss in written.losses] == ["linked/n.md", "linked/a.png"]
    assert export_file(collection, tmp_path / "b.apkg", follow_links=True) == (2, 0, 1, [])
    report = import_file(collection_of(name="copy"), collection.folder)
    assert (report.cards, report.media, len(report.losses)) == (1, 0, 2)


@pytest.mark.skipif(os.name == "nt", reason="links and modes")
def test_private_files_stay_private_on_their_way_out_and_in(collection_of, tmp_path):
    collection = collection_of({"n.md": "q || ![](a.png)", "a.png": "face"})
    for name in ("n.md", "a.png"):
        (collection.folder / name).chmod(0o600)
    copy, out = collection_of(name="copy"), collection_of(name="out").folder
    export_file(collection, out / "deck.md")
    export_file(collection, out / "deck.apkg")
    import_file(copy, collection.folder)
    (out / "deck.apkg").write_bytes((CASES / "anki" / "zw.apkg").read_bytes())
    import_file(copy, out / "deck.apkg")
    written = [*out.glob("*.*"), *copy.folder.glob("cards/*"), *copy.folder.glob("imported/*")]
    assert [file.stat().st_mode & 0o777 for file in written] == [0o600] * 6


@pytest.mark.skipif(os.name == "nt", reason="modes")
def test_a_package_is_as_private_as_a_picture_in_it(collection_of, tmp_path):
    collection = collection_of({"n.md": "q || ![](a.png)", "a.png": "face"})
    (collection.folder / "a.png").chmod(0o600)
    export_file(collection, tmp_path / "deck.apkg")
    assert (tmp_path / "deck.apkg").stat().st_mode & 0o777 == 0o600
