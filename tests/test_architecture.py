"""What docs/architecture.md promises and import-linter cannot see."""

import ast
import re
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter

import pytest

from tests.data import PROJECT
from tests.support import run

SOURCES = {
    ".".join(file.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__"): (
        file.read_text(encoding="utf-8")
    )
    for file in (PROJECT / "flashcards").rglob("*.py")
}
PARSERS = "yaml pyromark markdown_it latex2mathml pygments.lexers"
# What is run, and the slow modules that it must do without.
BOUNDARIES = {
    "due": (
        "import flashcards.cli as c; c.commands(['due', sys.argv[1]], standalone_mode=False)",
        f"{PARSERS} textual rich dateutil msgspec "
        "flashcards.formulas flashcards.interchange flashcards.metrics",
    ),
    "a plain card": (
        "from flashcards.tui.card.layout import lay_out; lay_out('What is recall (TPR)?', 40)",
        f"{PARSERS} flashcards.markup.spans flashcards.markup.maths flashcards.markup.syntax",
    ),
    "the study screen": (
        "import flashcards.tui.app, flashcards.tui.study.screen",
        f"{PARSERS} ssl flashcards.interchange flashcards.practice flashcards.storage.index.query "
        "flashcards.tui.calculator flashcards.tui.jobs",
    ),
    "checking a usual note": (
        "from flashcards.audit import audit_note; audit_note('a.md', 'On/off fitness || true')",
        "flashcards.formulas",
    ),
}


@pytest.mark.parametrize("name", BOUNDARIES)
def test_slow_modules_are_loaded_only_when_needed(notes, name):
    notes.write("a.md", "Capital of Peru? || Lima\n")
    run("due", notes.folder)
    code, unwanted = BOUNDARIES[name]
    script = f"import sys; {code}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, notes.folder], text=True)
    assert set(loaded.split()) & set(unwanted.split()) == set()


def imported_by(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and node.module in SOURCES:
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in SOURCES else node.module for name in names)


def test_no_files_import_each_other_in_a_circle():
    graph = {module: set(imported_by(source)) for module, source in SOURCES.items()}
    assert set(TopologicalSorter(graph).static_order()) == set(SOURCES)


def test_a_public_class_name_means_one_thing():
    names = Counter(re.findall(r"^class ([A-Z]\w*)", "\n".join(SOURCES.values()), re.MULTILINE))
    assert [name for name, count in names.items() if count > 1] == []


def test_the_interfaces_leave_the_index_to_the_collection():
    interfaces = (module for module in SOURCES if re.match(r"flashcards\.(cli|tui|charts)", module))
    reach = re.compile(r"\.(?:store\b|index\b(?!\())")
    assert [module for module in interfaces if reach.search(SOURCES[module])] == []
