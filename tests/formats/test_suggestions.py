import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashcards.formats.markdown.suggestions import suggest_cards

SPREAD = "the spread of the values around their mean"
RULE = r"$$P(A|B) = \frac{P(B|A)P(A)}{P(B)}$$"


def offered(text, path="Week 3.md"):
    return [(each.question, each.answer) for each in suggest_cards(path, text)]


@pytest.mark.parametrize(
    "line",
    [
        f"**Variance**: {SPREAD}",
        f"- **Variance:** {SPREAD}",
        f"* __Variance__ - {SPREAD} ^a1b2c3",
        f"  • Variance – {SPREAD}",
        f"> [!definition] Definition 2.1 (Variance)\n> {SPREAD}",
    ],
)
def test_a_definition_is_asked_under_its_topic(line):
    assert offered(f"# Moments\n\n## Overview\n\n{line}\nNext we look at skew.\n") == [
        ("What is meant by Variance? (Moments)", SPREAD)
    ]


def test_a_formula_is_named_by_its_left_side_or_its_heading():
    note = f"- $Accuracy = \\frac{{TP+TN}}{{N}}$\n\n## Bayes' rule\n\n{RULE}\n"
    assert offered(f"## Posterior formula\n\n{RULE}\n") == [("Formula for Posterior?", RULE)]
    assert offered(note) == [
        ("Formula for Accuracy?", r"$Accuracy = \frac{TP+TN}{N}$"),
        ("Formula for Bayes' rule?", RULE),
    ]


def test_a_first_paragraph_brings_the_formula_that_it_leads_to():
    answer = "The **odds** are the ratio of two chances, so that\n\n$$o = p/(1-p)$$"
    assert offered(f"---\ntags: x\n---\n{answer}\n\nMore follows.\n", "Odds.md") == [
        ("What is meant by Odds?", answer)
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"**Example**: {SPREAD}",
        f"**Range**: {SPREAD}\n\n**Range**: the greatest of the values less the least",
        f"1. **Variance**: {SPREAD}",
        "**Variance**: the same as in the figure above, but squared",
        "**Variance**: the error is due to a lack of data",
        "**Variance**: the spread of the values around the",
        "**Variance**: requires a second pass over the data",
        "**Variance**: the lecturer prefers a shorter proof",
        "## Variance\n\nWe spent most of the hour on it and did not finish.",
        f"## Worked example\n\n**Variance**: {SPREAD}",
        r"$\text{Wind} = \text{Strong}, \text{Water} = \text{Warm}$",
        "$Accuracy = (90 + 5) / N = 0.95$",
        f"> [!example] Bayes' rule\n> {RULE}",
        f"```\n**Variance**: {SPREAD}\n```",
        f"%%\n**Variance**: {SPREAD}\n%%",
    ],
)
def test_what_would_make_no_sense_as_a_card_is_left_out(text):
    assert offered(f"# Moments\n\n{text}\n") == []


PIECES = [
    "# ",
    "- ",
    "> ",
    "[!def] ",
    "**Bias**: ",
    "Odds – ",
    SPREAD,
    RULE,
    "$",
    "\n",
    "\n\n",
    ":",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_an_answer_starts_on_the_line_that_is_named(text):
    lines = text.split("\n")
    for each in suggest_cards("Moments.md", text):
        opening = each.answer.partition("\n")[0]
        assert opening in "\n".join(lines[each.line - 1 :])
