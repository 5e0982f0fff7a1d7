import pytest
from click.shell_completion import ShellComplete

from flashcards.cli import commands
from tests.support import run


@pytest.mark.parametrize(
    ("before", "typed", "offered"),
    [
        ([], "st", ["file", "study", "stats"]),
        ([], "--v", ["--version"]),
        (["study"], "no", ["file"]),
        (["import"], "", ["file"]),
        (["grade", "1a2b"], "g", ["good"]),
    ],
)
def test_tab_completes_commands_options_and_paths(before, typed, offered):
    items = ShellComplete(commands, {}, "flashcards", "").get_completions(before, typed)
    assert [item.value if item.type == "plain" else item.type for item in items] == offered


def test_a_tilde_that_the_shell_left_alone_is_the_home_folder(notes, home):
    notes.write("a.md", "Q? || A\n")
    assert run("export", "~/cards.csv", notes.folder).exit_code == 0
    assert run("import", "~/cards.csv", "~/copy").exit_code == 0
    assert (home / "cards.csv").is_file()
    assert (home / "copy").is_dir()
