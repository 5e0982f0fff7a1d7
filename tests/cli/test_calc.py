import json

import pytest
from click.testing import CliRunner

from flashcards.cli import commands

COUNTS = ["--tp", "20", "--fp", "180", "--fn", "10", "--tn", "1,820"]


def calc(*arguments):
    return CliRunner().invoke(commands, ["calc", *map(str, arguments)])


def as_json(*arguments):
    return json.loads(calc(*arguments, "--json").stdout)


def test_counts_print_each_metric_with_its_interval_and_working():
    rows = [" ".join(row.split()) for row in calc(*COUNTS).stdout.splitlines()]
    assert "Recall 66.7% 47.2% to 82.7% 20 / (20 + 10)" in rows


def test_json_holds_a_value_and_bounds_for_each_metric():
    printed = as_json(*COUNTS, "--beta", "0.5")
    assert list(printed) == ["metrics"]
    recall = {"value": 2 / 3, "low": 0.4719, "high": 0.8271}
    assert printed["metrics"]["recall"] == pytest.approx(recall, abs=1e-4)
    assert printed["metrics"]["f0.5"] == {"value": 10 / 83, "low": None, "high": None}


def test_an_undefined_metric_is_null_or_comes_with_its_reason():
    counts = ["--tp=0", "--fp=0", "--fn=3", "--tn=4"]
    assert as_json(*counts)["metrics"]["precision"] == {"value": None, "low": None, "high": None}
    assert "no case is predicted positive" in calc(*counts).stdout


def test_an_example_is_checked_against_its_source():
    published = as_json("--example", "epir")["published"]
    assert [each["agrees"] for each in published] == [True] * 10


def test_prevalence_moves_precision():
    assert as_json("--example", "100", "--prevalence", "10%")["what_if"]["precision"] == 0.5


def test_a_formula_is_tried_on_the_counts_and_on_the_users_examples(tmp_path):
    (tmp_path / "mine.yaml").write_text("examples: [{name: Week 3, tp: 8, fp: 2, fn: 4, tn: 86}]")
    check = as_json(tmp_path, *COUNTS, "--formula", r"Recall = \frac{TP}{TP+FP}")["formula"]
    assert check["verdict"] == "wrong"
    assert check["examples"][:2] == [
        {"name": "Your counts", "value": 0.1, "agrees": False},
        {"name": "Week 3", "value": 0.8, "agrees": False},
    ]


def test_a_formula_needs_no_counts():
    assert calc("--formula", "tp/(fn+tp)").stdout.count("✓") == 5


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--tp", "-1"], 2, "'--tp': it cannot be negative"),
        (["--tp", "1", "--fn", "1"], 2, "Add --fp, --tn"),
        ([*COUNTS, "--beta", "0"], 2, "must be a number from"),
        ([*COUNTS, "--prevalence", "20"], 2, "between 0 and 1"),
        ([*COUNTS, "--example", "dogs"], 2, "not both"),
        (["--json"], 2, "Give --example NAME, or the counts"),
        (["--example", "zebra"], 1, "Dogs and cats"),
        (["--formula", "hello"], 1, "not readable as a formula"),
        ([], 1, "needs a terminal"),
    ],
)
def test_a_mistake_gets_a_message_and_no_output(arguments, status, message):
    result = calc(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
