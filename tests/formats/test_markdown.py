"""What is a card in a note, and what is not."""

from datetime import date

import pytest

from flashcards.cards import Schedule
from flashcards.formats.reader import read_deck

DECK = "#flashcards\n\n"
SR = "<!--SR:!2030-03-09,12,270-->"


def read(text, path="note.md"):
    return read_deck(path, text.encode())


def cards(text, path="note.md"):
    entries = read(text, path).entries
    return [entry.sides(sibling) for entry in entries for sibling in range(entry.card_count)]


def problems(text):
    return [(problem.line, problem.kind) for problem in read(text).problems]


PROSE = "Some prose.\nMore of it.\nAnd yet more.\nThe end.\n\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("q || a", [("q", "a")]),
        ("q\t||\ta", [("q", "a")]),
        ("q\u00a0||\u00a0a", [("q", "a")]),
        ("gato ||| cat", [("gato", "cat"), ("cat", "gato")]),
        ("one\ntwo\n||\n- a\n- b\n\nprose", [("one\ntwo", "- a\n- b")]),
        ("q\n\n||\n\na", [("q", "a")]),
        ("## Why?\n||\nBecause", [("Why?", "Because")]),
        ("1. [x] q || a ^ab12cd", [("q", "a")]),
        (">5 means? || x ^2", [(">5 means?", "x ^2")]),
        ("* || times", [("*", "times")]),
        ("> [!question] q\n> ||\n> a\n> b", [("q", "a\nb")]),
        ("q\n||\n```py\nx\n\ny || z\n```", [("q", "```py\nx\n\ny || z\n```")]),
        ("q\n||\n$$\nx\n\n=\n$$", [("q", "$$\nx\n\n=\n$$")]),
        ("q || $$\nx\n$$", [("q", "$$\nx\n$$")]),
        ("q\n||\nThese:\n\n- a\n\nprose", [("q", "These:\n\n- a")]),
        ("q\n||\nSo:\n\nprose", [("q", "So:")]),
        ("q\n||\na\nnext || card", [("q", "a"), ("next", "card")]),
        ("KL(P || Q) is? || divergence", [("KL(P || Q) is?", "divergence")]),
        ("[0, 1) is? || half-open", [("[0, 1) is?", "half-open")]),
        ("|x| is? || |-x|", [("|x| is?", "|-x|")]),
        ("a ` b || c\nd ` e || f", [("a ` b", "c"), ("d ` e", "f")]),
        ("Dear? || $$\nDearer? || $$$", [("Dear?", "$$"), ("Dearer?", "$$$")]),
        ("5 %% 2? || 1\n7 %% 4? || 3", [("5 %% 2?", "1"), ("7 %% 4?", "3")]),
        ("$$\nx || y\n\nq || a", [("q", "a")]),
        ("| a | b |\n|---|---|\n| 1 | 2 |\nq || a", [("q", "a")]),
        ("---\nq || a\n\n---", [("q", "a")]),
        ("- q || a long\n  answer\n- r || b", [("q", "a long\nanswer"), ("r", "b")]),
        ("- q || a\n  id:: 1\n- r || b\n  - aside", [("q", "a"), ("r", "b")]),
        ("- q ||\n  - a\n  - b\n- r || c", [("q", "- a\n- b"), ("r", "c")]),
        ("Why? ||\nBecause\nr || b", [("Why?", "Because"), ("r", "b")]),
        ("Recall is ||\n$$\nx\n$$", [("Recall is", "$$\nx\n$$")]),
        ("ready ||\n  waiting", []),
        ("if (a || b) then", []),
        ("a || b || c", []),
        ("a||b", []),
        ("[Home](a) || [Next](b)", []),
        ("[[a || b]] and [c || d](e)", []),
        ("%%\nq || a\n%%", []),
        ("\\(a || b\\) and \\[c || d\\] and [$]e || f[/$]", []),
        ("    a || b", []),
        ("> ```\n> a || b\n> ```", []),
        ("gato::cat\n\n==Oslo==\n\nq\n?\na", []),
        ("<!-- {{c1::x}} -->", []),
    ],
)
def test_in_any_note(text, expected):
    assert cards(PROSE + text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a||b", [("a", "b")]),
        ("a || b || c", [("a", "b || c")]),
        ("||x|| is? || a norm", [("||x|| is?", "a norm")]),
        ("The norm ||x|| is short", []),
        ("Sad :( is? || a face", [("Sad :( is?", "a face")]),
        ("gato::cat", [("gato", "cat")]),
        ("gato:::cat", [("gato", "cat"), ("cat", "gato")]),
        ("What is a cat called here:: gato", [("What is a cat called here", "gato")]),
        ("OR in C::a||b", [("OR in C", "a||b")]),
        ("`a::b` is?::a path", [("`a::b` is?", "a path")]),
        ("topic:: x\n- due date:: y\nSee [k:: v] and (k:: v)", []),
        (f"gato:: cat\n{SR}", [("gato", "cat")]),
        ("std::vector\n\nq || a", [("q", "a")]),
        ("q\n?\na\n?\nb", [("q", "a\n?\nb")]),
        ("q\n\n??\na", [("q", "a"), ("a", "q")]),
        ("std::map is?\n?\nlike std::set", [("std::map is?", "like std::set")]),
        (f"q\n?\na\n{SR}\nr\n?\nb", [("q", "a"), ("r", "b")]),
        ("==a== and ==b;;hint==", [("[...] and b", "a"), ("a and [hint]", "b")]),
        ("==1;;a== ==3;;b== ==1;;c==", [("[...] b [...]", "a, c"), ("a [...] c", "b")]),
        ("==as;;x== ==ha;;y==", [("[...] ...", "x"), ("x [...]", "y")]),
        ("==1;;a== ==b==", [("[...] ==b==", "a")]),
        ("x == y or y == z, `a==b` and `c==d`\n\nTitle\n=====", []),
        (f"$x = ==5==$ {SR}", [("$x = [...]$", "$5$")]),
        ("|a|b|\n|-|-|\n|1|==2==|", [("|a|b|\n|-|-|\n|1|[...]|", "2")]),
        ("Q: q\nmore\nA: a\n\nb::c\nd\n---\nprose", [("q\nmore", "a\n\nb::c\nd")]),
        ("Q: q\nA: ```\nQ: code\n```\nQ: r\nA: b", [("q", "```\nQ: code\n```"), ("r", "b")]),
        ("Q: q\nA: a\n\n<!-- later -->\n\n# Next\n\nr || b", [("q", "a"), ("r", "b")]),
        ("C: [a] \\[b\\] [c](d) `e[0]`", [("[...] [b] [c](d) `e[0]`", "a")]),
        ("C: $E[X] = [np]$ on $[0, 1]$", [("$E[X] = [...]$ on $[0, 1]$", "$np$")]),
        ("C:\\Windows [x]", []),
        ("Q: q\nA: a\n\n## More\n\nstd::map", [("q", "a\n\n## More\n\nstd::map")]),
        ("Q: q::a\n\nQ: std::map\nA: b", [("Q: q", "a"), ("std::map", "b")]),
        ("Open? || \\[\nClose? || \\]", [("Open?", "\\["), ("Close?", "\\]")]),
    ],
)
def test_in_a_deck_note(text, expected):
    assert cards(DECK + text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- {{c1::a}} x\n- {{c1::b}} y", [("[...] x", "a"), ("[...] y", "b")]),
        ("- {{c1::a}}\n- {{c2::b}}", [("- [...]\n- b", "a"), ("- a\n- [...]", "b")]),
        ("{{c1::a || b}} || remark", [("[...]", "a || b\n\nremark")]),
        ("`{{c1::x}}` is? || a cloze", [("`{{c1::x}}` is?", "a cloze")]),
        ("```\nx = {{c1::1}}\n```", [("```\nx = [...]\n```", "`1`")]),
        ("use a::b for {{c1::paths}}", [("use a::b for [...]", "paths")]),
    ],
)
@pytest.mark.parametrize("top", [PROSE, DECK])
def test_numbered_clozes_count_in_every_note(top, text, expected):
    assert cards(top + text) == expected


def test_a_note_that_is_mostly_cards_is_a_deck_note():
    assert len(cards("# Title\n\na || b\nc||d\n==e==")) == 3
    assert cards("Q: q\nA: a\n") == [("q", "a")]
    assert cards("==a==\n\nb::c") == []


def test_a_text_file_counts_only_as_a_deck_note():
    assert cards(PROSE + "make || exit", "build.txt") == []
    assert cards("q || a", "deck.txt") == [("q", "a")]


def test_decks_follow_the_tags():
    note = (
        "a || 1\n\n#flashcards/x/y\n\nb || 2\n#flashcards/own c || 3\nd || 4\n\n"
        "## Part #flashcards/p #flashcards/q\n\ne || 5\n\n<!--deck: My Deck-->\nf || 6"
    )
    entries = read(note).entries
    assert [entry.deck for entry in entries] == ["x/y", "x/y", "own", "x/y", "p", "My Deck"]
    assert entries[2].front == "c"
    assert (entries[4].other_decks, entries[4].headings) == (("q",), ("Part",))


@pytest.mark.parametrize(
    ("top", "deck"),
    [
        ("#flashcards", "dir/note"),
        ("---\ntags: #flashcards/a\n---", "a"),
        ("---\nTags:\n  - x\n  - 'flashcards/a'\nalias: b\n---", "a"),
        ("---\ntags: x, flashcards/日本語\n---", "日本語"),
        ('---\nname = "Spanish"\n---', "Spanish"),
        ("`#flashcards/a`", "dir/note"),
    ],
)
def test_the_top_of_a_note_names_its_deck(top, deck):
    (entry,) = read(f"{top}\nq || a", "dir/note.md").entries
    assert (entry.deck, entry.line) == (deck, top.count("\n") + 2)


def test_a_card_has_its_notes_tags_and_its_own():
    note = "---\ntags: [exam, flashcards]\n---\na || 1 #hard\nb || 2\n\n#late and #12"
    assert [entry.tags for entry in read(note).entries] == [
        ("exam", "late", "hard"),
        ("exam", "late"),
    ]


def test_a_card_knows_its_line_and_headings():
    note = "# A\n## B[^1]\n```\n\n```\nq || 1\n## C\n### D\n# E\nr || 2"
    found = [(entry.line, entry.headings) for entry in read(note).entries]
    assert found == [(6, ("A", "B")), (10, ("E",))]


REVIEWED = Schedule(date(2030, 3, 9), 12, date(2030, 2, 25), 270, repetitions=2)


@pytest.mark.parametrize(
    "ending",
    [
        f" {SR}",
        f"\n\n{SR}",
        f" {SR} ^id1234",
        f"\n{SR}\n<!--SR:!2020-01-01,1,130-->",
        f"\n> [!sr|card-metadata] \n>  {SR}",
        "\n<!--SR:2030-03-09,12,270-->",
        "\n<!--SR:09-03-2030,12,270-->",
        "\n<!--SR:Sat Mar 09 2030,12,270-->",
        "\n<!--SR:!2030-03-09,12,270,id=7!2031-01-01,1,250-->",
    ],
)
@pytest.mark.parametrize("card", ["q::a", "q\n?\na", "Q: q\nA: a"])
def test_every_form_of_comment_gives_the_schedule(card, ending):
    (entry,), found = read(card + ending)
    assert (entry.front, entry.back, entry.schedules, found) == ("q", "a", (REVIEWED,), [])


def test_siblings_take_their_schedules_by_position():
    fsrs = "fsrs,2030-03-09T08:00:00.000Z,12,11.7,10,2,5,1,0,2030-02-20T08:00:00.000Z"
    (entry,) = read(f"==a== ==b== ==c==\n<!--SR:!2000-01-01,1,250!{fsrs}-->").entries
    assert entry.schedules == (
        None,
        Schedule(date(2030, 3, 9), 12, date(2030, 2, 20), 130, 2, 1, 11.7, 10),
    )


def test_a_gap_in_cloze_numbers_does_not_shift_schedules():
    comment = "<!--SR:!2000-01-01,1,250!2020-01-01,1,250!2030-03-09,12,270-->"
    assert read(f"==1;;a== ==3;;b== {comment}").entries[0].schedules == (None, REVIEWED)


def test_absurd_schedules_are_clamped():
    ((schedule,),) = (e.schedules for e in read("q::a <!--SR:!9999-12-31,1e99,5-->").entries)
    assert schedule[:2] == (date(2300, 1, 1), 36_500)
    assert schedule.ease_hundredths == 130


def test_logseq_blocks_are_cards_with_schedules():
    page = (
        "- ## Capital? #card\n  id:: 1\n  card-last-interval:: 12\n  card-ease-factor:: 2.7\n"
        "  card-next-schedule:: 2030-03-09T08:00:00.000Z\n\t- Oslo\n\t  collapsed:: true\n"
        "- prose\n\t- Colours?\n\t  [[card]]\n\t\t- red\n\t\t- Blue? #card\n\t\t\t- yes\n"
        "- {{cloze Oslo \\\\ city}} in {{cloze Norway}} #card\n- {{cards [[x]]}} #cardio\n"
    )
    assert cards(page) == [
        ("Capital?", "Oslo"),
        ("Colours?", "- red\n- Blue?\n  - yes"),
        ("Blue?", "yes"),
        ("[city] in [...]", "Oslo, Norway"),
    ]
    assert read(page).entries[0].schedules == (REVIEWED,)
    assert cards(page, "graph/logseq/bak/pages/a.md") == []
    assert len(cards(page, "logseq/pages/a.md")) == 4


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("q ||", "empty-side"),
        ("|| a", "empty-side"),
        ("q\n||\n\nprose", "empty-side"),
        ("Q: q", "empty-side"),
        ("- q #card", "empty-side"),
        ("C: nothing hidden", "empty-cloze"),
        ("{{c1::never closed", "empty-cloze"),
        ("`Why? || b`", "passed-over"),
        ("f(a || b)", "passed-over"),
        ("gato:: cat", "passed-over"),
        ("A: orphan", "passed-over"),
        ("```\nq || a", "unclosed-fence"),
        (f"prose\n{SR}", "stray-schedule"),
        ("q::a <!--SR:!soon-->", "bad-schedule"),
    ],
)
def test_what_looks_like_a_card_and_is_not_gets_a_reason(text, kind):
    assert problems(DECK + text) == [(3, kind)]


def test_a_file_of_one_unfinished_card_is_reported():
    assert problems("q || ") == [(1, "empty-side")]


def test_prose_that_mentions_a_tag_or_ends_in_bars_is_no_error():
    assert problems(PROSE + "I tag these #card\n\n|| heading || row ||\n\nif (a ||\n b)") == []


def test_a_conflict_withholds_the_card_that_it_cuts_through():
    note = "q\n||\nstart\n<<<<<<< HEAD\nmine\n=======\ntheirs\n>>>>>>> b\n\nr || b"
    assert cards(note) == [("r", "b")]
    assert problems(note) == [(4, "merge-conflict")]


def test_conflict_markers_in_code_are_text():
    markers = "```\n<<<<<<< a\n=======\n>>>>>>> b\n```"
    assert cards(f"q\n||\n{markers}") == [("q", markers)]


@pytest.mark.parametrize(
    "text",
    [
        "<pre>\nmake || exit\n\nx || y\n</pre>",
        '<script type="module">\nlet x = a || b;\n</script>',
        "Use <code>a || b</code> for or.",
        "\\begin{align}\na || b\n\\end{align}",
    ],
)
def test_no_separator_counts_in_html_code_or_a_maths_environment(text):
    assert cards(text) == []


def test_a_card_about_a_tag_does_not_hide_the_cards_below_it():
    assert len(cards("<pre> || opens it\nq || a\nWhat closes it? || </pre>")) == 3


def test_a_label_that_is_nearly_q_is_pointed_out():
    assert problems(f"{DECK}**Q:** Why?\n**A:** Because.") == [(3, "passed-over")]


@pytest.mark.parametrize("opening", [PROSE, DECK + "\n\n\n"])
@pytest.mark.parametrize(
    "slip",
    ["{{c1:b}}", "{{C1::b}}", "{c1::b}", "{{c::b}}", "{{ c1::b}}", "{{c1::a}} and {{c2::b}"],
)
def test_a_mistyped_cloze_is_pointed_out(opening, slip):
    assert (6, "mistyped-cloze") in problems(f"{opening}The slope is {slip}.\n")


@pytest.mark.parametrize("line", ["OLS?|| least", "OLS? ||least", "OLS?||least", "A? || b || c"])
def test_a_question_whose_bars_do_not_count_among_prose_is_pointed_out(line):
    assert problems(f"{PROSE}{line}\n") == [(6, "mistyped-separator")]


@pytest.mark.parametrize(
    "line",
    ["Is a||b true?", "`x?||y` and `{{c1:a}}`", "${c1::a}$ {{c}}", "{{c1::a}} or {{date:Y}}"],
)
def test_prose_code_and_maths_are_not_taken_for_slips(line):
    assert problems(f"{PROSE}{line}\n") == []
