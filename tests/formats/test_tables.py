import json
from datetime import date
from types import SimpleNamespace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from flashcards.cards import Entry
from flashcards.formats.read_options import ReadOptions
from flashcards.formats.shapes.choose import choose_shape
from flashcards.formats.shapes.fit import try_shapes
from flashcards.formats.shapes.shape import DeckFile
from flashcards.interchange.html.to_markdown import to_markdown
from flashcards.interchange.model import EntryWithHistory, SourceHistory
from flashcards.interchange.shaped import shape_hints, shape_losses
from flashcards.interchange.tables.writer import write_cards
from flashcards.problems import FlashcardsError
from tests.data import CASES

PETS = [("gato", "cat"), ("perro", "dog")]


def read(content, name="pets.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    file = DeckFile(name, data, ReadOptions(**options))
    files = [try_shapes(file, lambda html: to_markdown(html, str))]
    guess = choose_shape(name, files, file.options)
    hints = " ".join(map(str, shape_hints(guess)))
    return SimpleNamespace(entries=guess.entries, losses=shape_losses(files, guess), hints=hints)


def sides(content, **options):
    return [(entry.front, entry.back) for entry in read(content, **options).entries]


def test_a_bar_or_a_colon_in_a_cell_is_no_delimiter():
    case = CASES / "notes" / "16-csv-delimiter"
    expected = json.loads((case / "expected.json").read_text())["cards"]
    assert sides(next((case / "in").iterdir()).read_bytes()) == list(map(tuple, expected))


@pytest.mark.parametrize(
    "table",
    [
        "gato,cat\nperro,dog",
        "gato;cat\r\nperro;dog\r\n",
        "gato\tcat\rperro\tdog\r",
        "gato | cat\nperro | dog\n",
        "gato - cat\nperro - dog\n",
        '"gato", "cat"\n"perro", "dog"\n',
        "sep=;\ngato;cat\nperro;dog\n",
        "Question,Answer\ngato,cat\nperro,dog\n",
        "BACK ;FRONT \ncat;gato\ndog;perro\n",
        "Country,Capital\ngato,cat\nperro,dog\n",
        "State,Capital\ngato,cat\nperro,dog\n",
        "title,plural\ngato,cat\nperro,dog\n",
        "Spanish,English\ngato,cat\nperro,dog\n",
        "My pets,,\n,,\nNo.,Term,Definition\n1,gato,cat\n,,\n2,perro,dog\n\n",
        "Pets, week 1\nfront\tback\ngato\tcat\nperro\tdog\n",
        "My pets\n\ngato,cat\nperro,dog\n",
        "| Question | Answer |\n|---|---|\n| gato | cat |\n| perro | dog |\n",
        "gato – cat\nperro – dog\n",
        ",gato,cat,\n,perro,dog,\n",
        "1,gato,cat\n2,perro,dog\n",
        "#separator:tab\n#html:false\n#tags column:3\ngato\tcat\t\nperro\tdog\tpets\n",
    ],
)
def test_a_table_gives_the_same_cards_however_it_was_saved(table):
    assert sides(table) == PETS
    assert not [loss for loss in read(table).losses if ": left out" in loss]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_excels_encodings_are_read(encoding):
    table = "le café\tcoffee\nl’été\tsummer\nla fenêtre\twindow\n"
    assert sides(table.encode(encoding))[1] == ("l’été", "summer")


@pytest.mark.parametrize(
    ("table", "cards"),
    [
        ('q1,"two\nlines, and ""quotes"""\n', [("q1", 'two\nlines, and "quotes"')]),
        ('"Hi" means\thola\n"open\tabierto\n', [('"Hi" means', "hola"), ('"open', "abierto")]),
        ("Half of 3;1,5\nHalf of 5;2,5\n", [("Half of 3", "1,5"), ("Half of 5", "2,5")]),
        ("red, green;colours\n", [("red, green", "colours")]),
        ("P(A|B),A given B\n", [("P(A|B)", "A given B")]),
        ("gato,cat\nperro,dog\nave,bird, fowl\n", [*PETS, ("ave", "bird, fowl")]),
        ("gato,cat;perro,dog;ave,bird;", [*PETS, ("ave", "bird")]),
        ("Question,Reply\nWhy?,So.\n", [("Why?", "So.")]),
        ("capital,capital\ncity,ciudad\n", [("capital", "capital"), ("city", "ciudad")]),
        ("word,palabra\nq,a\n", [("word", "palabra"), ("q", "a")]),
    ],
)
def test_punctuation_stays_in_its_cell(table, cards):
    assert sides(table) == cards


@pytest.mark.parametrize(
    ("name", "table", "last"),
    [
        ("a.tsv", "gato\tcat\nperro\tdog\nave\tbird\tor fowl\n", ("ave", "bird\n\nor fowl")),
        ("a.csv", "gato;cat;\nperro;dog;\nave;bird;or fowl\n", ("ave", "bird\n\nor fowl")),
        ("a.csv", "gato;cat;\nperro;dog;\nave;;bird\n", ("ave", "bird")),
        ("a.csv", "gato,cat\nperro,dog\nFlag?,red,white\n", ("Flag?", "red,white")),
        ("a.md", "|Front|Back|\n|-|-|\n|gato|cat|\n|perro|dog|\n| P(A|B) | p |\n", ("P(A|B)", "p")),
    ],
)
def test_a_row_with_more_cells_than_the_others_is_read(name, table, last):
    assert sides(table, name=name) == [*PETS, last]


def test_a_row_that_omits_a_middle_cell_is_reported():
    table = read("front,back,tags\ngato,cat,pets\nave,pets\nperro,dog,pets\npez,fish,pets\n")
    assert [entry.front for entry in table.entries] == ["gato", "perro", "pez"]
    assert table.losses[0].startswith("pets.csv:3: left out: it has 2 cells where 3 were expected")


def test_a_row_that_could_be_divided_in_several_places_is_reported():
    table = read("gato,cat\nperro,dog\n1,000,mil\n")
    assert len(table.entries) == len(PETS)
    assert table.losses[0].startswith("pets.csv:3: left out: it has 3 cells where 2 were expected")


@pytest.mark.parametrize(
    ("table", "option"),
    [
        ("gato,el,cat\nperro,el,dog\n", "--columns"),
        ("x,y;z\nu,v;w\n", "--delimiter"),
        ("gato/cat\nperro/dog\n", "--delimiter"),
    ],
)
def test_an_ambiguous_table_names_the_option_that_settles_it(table, option):
    with pytest.raises(FlashcardsError, match=option):
        read(table)


def test_options_settle_an_ambiguous_table():
    table = "Animal/Artículo/Inglés\ngato/el/cat\nperro/el/dog\n"
    assert sides(table, delimiter="/", columns="question,-,answer", header=True) == PETS


def test_a_row_that_is_no_card_is_reported_with_its_line():
    source = read("front,back,source\ngato,cat,book\nperro,,book\n")
    assert source.losses == [
        "1 field left out: source",
        "pets.csv:3: left out: it has no answer",
    ]


def test_a_row_above_what_looks_like_a_header_is_reported():
    table = read("cat,gato\nfront,back\ndog,perro\n")
    assert table.losses == ["pets.csv:1: 1 line left out as a title"]
    assert "--no-header" in table.hints


@pytest.mark.parametrize(
    "dates",
    [
        ("2027-03-09", "2027/3/25 04:00"),
        ("09/03/2027", "25/03/2027"),
        ("3/9/27", "3/25/27"),
        ("9.3.2027", "25.3.2027"),
        ("9-Mar-27", "March 25, 2027"),
        ("46455", "46471"),
    ],
)
def test_due_dates_are_read_as_a_spreadsheet_respells_them(dates):
    rows = "".join(f"q{day}\ta\t{day}\t5\t230%\n" for day in dates)
    entries = read(f"question\tanswer\tdue\tinterval\tease\n{rows}").entries
    schedules = [entry.schedules[0] for entry in entries]
    assert [each.due for each in schedules] == [date(2027, 3, 9), date(2027, 3, 25)]
    assert {each.ease_hundredths for each in schedules} == {230}


def test_a_date_that_could_be_either_way_round_is_not_guessed():
    source = read("question,answer,due,interval\nq,a,3/9/2027,5\n")
    assert source.entries[0].schedules == ()
    assert "day or its month first" in source.losses[0]


def test_ankis_text_export_keeps_its_ids_decks_tags_and_kinds_of_card():
    both_ways, cloze = read(
        "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n"
        "#tags column:6\n"
        "abcdefghij\tBasic (and reversed card)\tes::pets\t<b>gato</b>\tcat\ta::b c\n"
        "klmnopqrst\tCloze\tes\t{{c1::el}} {{c2::perro}}\t\t\n"
    ).entries
    assert both_ways == Entry(
        "**gato**", "cat", "es/pets", 7, tags=("a/b", "c"), both_ways=True, label="abcdefghij"
    )
    assert [cloze.sides(n) for n in (0, 1)] == [("[...] perro", "el"), ("el [...]", "perro")]


cell = st.text("ab '=+-@,;\t\"\né", min_size=1).map(str.strip).filter(bool)


@example([(";\t;", ";\n\t;")], ",")
@given(st.lists(st.tuples(cell, cell), min_size=1), st.sampled_from(",\t"))
def test_an_exported_table_reads_back_as_it_was(cards, delimiter):
    items = [EntryWithHistory(Entry(*card, "deck"), (SourceHistory(),)) for card in cards]
    assert sides(write_cards(items, delimiter)) == cards


def test_no_exported_cell_runs_as_a_formula():
    item = EntryWithHistory(Entry("=1+1", "-5", "@deck", tags=("+tag",)), (SourceHistory(),))
    assert write_cards([item]).decode().splitlines()[1].startswith("'=1+1,'-5,'@deck,'+tag,")


def test_a_title_of_two_cells_is_reported_and_makes_no_card():
    table = "Pets,Week 3\n,\nSpanish,English\ngato,cat\nperro,dog\n"
    assert sides(table) == PETS
    assert "pets.csv:1: 1 line left out" in read(table).losses[0]


def test_a_first_row_that_may_be_a_header_names_the_option():
    assert "--header" in read("River,Mouth\nNile,Rosetta\n").hints
    assert "--header" not in read("Peru,Lima\n", header=False).hints


def test_a_quizlet_definition_keeps_all_of_its_lines():
    export = b"phases\t1. prophase\n2. metaphase\ncell\tunit of life\n"
    table = read(export, "set.txt")
    assert [entry.back for entry in table.entries] == ["1. prophase\n2. metaphase", "unit of life"]
    assert table.losses == ["set.txt:2: 1 line without a tab added to the answer above"]


def test_excel_for_mac_is_known_by_its_line_ends():
    assert sides("été,summer\rfenêtre,window\r".encode("mac-roman"))[0] == ("été", "summer")


def test_a_due_date_without_an_interval_is_kept():
    (entry,) = read("question,answer,due\nq,a,2027-03-09\n").entries
    assert (entry.schedules[0].due, entry.schedules[0].interval_days) == (date(2027, 3, 9), 1)


def test_one_curly_apostrophe_is_enough_for_windows_text():
    assert sides("Question,Answer\r\nit’s,it is\r\n".encode("cp1252")) == [("it’s", "it is")]


def test_ankis_columns_line_says_which_field_is_which():
    table = "#separator:Tab\n#columns:Back\tFront\tTags\n#html:true\nLima\tCapital of Peru\tgeo\n"
    (entry,) = read(table, "cols.txt").entries
    assert (entry.front, entry.back, entry.tags) == ("Capital of Peru", "Lima", ("geo",))


@pytest.mark.parametrize(
    ("export", "cards"),
    [
        (
            "big\tlarge; huge;small\ttiny; little;fast\tquick",
            [("big", "large; huge"), ("small", "tiny; little"), ("fast", "quick")],
        ),
        (
            "Moon;TAB;- orbits\n- has craters;BREAK;Sun;TAB;- a star\n- hot",
            [("Moon", "- orbits\n- has craters"), ("Sun", "- a star\n- hot")],
        ),
        ("Moon\trock\nround;;Sun\tstar", [("Moon", "rock\nround"), ("Sun", "star")]),
        ("Moon - rock;Sun - star;Mars - red", [("Moon", "rock"), ("Sun", "star"), ("Mars", "red")]),
        (
            "Gas?\nA. iron\nB. neon\tB\nMetal?\nA. tin\nB. argon\tA\n",
            [("Gas?\nA. iron\nB. neon", "B"), ("Metal?\nA. tin\nB. argon", "A")],
        ),
    ],
)
def test_quizlets_exports_are_read_whatever_separates_their_cards(export, cards):
    assert sides(export, name="set.txt") == cards


def test_lines_that_could_belong_to_either_neighbour_are_refused_with_the_cause():
    with pytest.raises(FlashcardsError, match="without a tab"):
        read("Gas?\nB. neon\tB\nsince\nMetal?\nA. tin\tA\nsince\n", "set.txt")
