import json

import pytest
from click.testing import CliRunner

from flashcards.cli import commands


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text("front,back\ngato,cat\nperro,\n")
    return lambda line: CliRunner().invoke(commands, line.split(), catch_exceptions=False)


def test_import_ends_with_counts_samples_and_what_was_left_out(run):
    assert run("import pets.csv new/folder").stdout.splitlines() == [
        "pets.csv (table: ascii, comma-separated, header on line 1)",
        "1 card in 1 deck: 1 new",
        "",
        "  gato  →  cat",
        "",
        "Not carried over:",
        "  pets.csv:3: left out: it has no answer",
        "",
        "Wrote:",
        "  imported/pets.yaml",
    ]


@pytest.mark.parametrize(
    ("line", "status"),
    [("pets.csv new --dry-run", 0), ("absent.apkg new", 1), ("pets.csv new --columns what", 1)],
)
def test_a_dry_run_or_a_failure_leaves_no_folder(run, tmp_path, line, status):
    assert run(f"import {line}").exit_code == status
    assert not (tmp_path / "new").exists()


def test_both_commands_print_counts_for_scripts(run):
    for line in ("import pets.csv cards --json", "export out.apkg cards --json"):
        assert json.loads(run(line).stdout).items() >= {"cards": 1, "reviews": 0}.items()
    assert run("export --reviews log.csv cards").stdout == "Wrote 0 reviews to log.csv\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("out.pdf", ".apkg"), ("no/out.csv", "cannot be written"), ("out.md --deck cats", "pets")],
)
def test_an_export_that_cannot_be_made_says_why(run, arguments, message):
    run("import pets.csv cards")
    result = run(f"export {arguments} cards")
    assert (result.exit_code, message in result.stderr) == (1, True)
