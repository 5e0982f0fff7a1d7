"""Importing: choose a file, see what it would bring, and say yes."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Literal

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from flashcards.collection import Collection
from flashcards.collection.transfer import (
    IMPORTABLE,
    TABLE_ENDINGS,
    ImportOptions,
    ImportReport,
    import_file,
)
from flashcards.interchange.tables.columns import parse_roles
from flashcards.interchange.tables.options import HEADER_FOUND, TableOptions
from flashcards.problems import FlashcardsError
from flashcards.text import natural_order, one_line, printable
from flashcards.tui.keys import key
from flashcards.tui.screens.page import Page
from flashcards.tui.screens.prompt import Prompt
from flashcards.tui.screens.working import Working
from flashcards.tui.widgets.hint_line import HintLine
from flashcards.tui.widgets.pieces import MUTED, title_line

# A whole path, pasted or dropped after the folder on offer, takes its place. It may be quoted.
_NEW_START = re.compile(r"""(?<=[^/\\][/\\])(?=['"]?(?:/|~/|[A-Z]:\\))""")
_MOST_LISTED = 500
_SAMPLE_CELLS = 66


class ImportScreen(Page):
    """A path to type, above the files that match it. `collection` receives the cards."""

    AUTO_FOCUS = "Input"
    DEFAULT_CSS = """
    ImportScreen Input { margin: 1 1 0 1; }
    ImportScreen OptionList.-textual-compact {
        height: 1fr;
        max-height: 1fr;
        margin: 1;
        padding: 0;
        background: $background;
        text-wrap: nowrap;
        text-overflow: ellipsis;
    }
    ImportScreen OptionList > .option-list--option-highlighted {
        color: $foreground;
        background: $primary 18%;
        text-style: bold;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down", "move(1)", "next", "Go down the list.", show=False),
        key("up", "move(-1)", "previous", "Go up the list.", show=False),
        replace(key("enter", "choose", "choose", "Open the folder, or the file."), priority=True),
        key("ctrl+o", "whole_folder", "this whole folder", "Import every note in the folder."),
    ]

    def __init__(self, collection: Collection) -> None:
        super().__init__()
        self._into = collection
        downloads = "~/Downloads/" if (Path.home() / "Downloads").is_dir() else "~/"
        self._typed = Input(downloads, compact=True, select_on_focus=False)
        self._list = OptionList(compact=True)
        self._list.can_focus = False
        self._choices: list[str] = []
        self._report: ReportScreen | None = None

    def compose(self) -> ComposeResult:
        with Vertical(classes="sheet"):
            yield title_line("Import", "an Anki package, a table or notes")
            yield self._typed
            yield self._list
        yield HintLine()

    @on(Input.Changed)
    def on_mount(self) -> None:
        folder, start = _split(self._typed.value)
        self._choices = _matches(folder, start)
        options = [Option(Content(one_line(name))) for name in self._choices]
        nothing = Option(Content.styled("Nothing to import by that name", MUTED), disabled=True)
        self._list.set_options(options or [nothing])
        self._list.highlighted = 0 if options else None

    def action_move(self, step: int) -> None:
        if self._choices:
            self._list.highlighted = ((self._list.highlighted or 0) + step) % len(self._choices)

    @on(OptionList.OptionSelected)
    def action_choose(self) -> None:
        folder, start = _split(self._typed.value)
        name = self._choices[self._list.highlighted or 0] if self._choices else start
        if name.endswith("/"):
            self._typed.value = os.path.join(os.path.normpath(folder / name), "")  # noqa: PTH118
            self._typed.action_end()
        else:
            self._preview(folder / name)

    def action_whole_folder(self) -> None:
        self._preview(_split(self._typed.value)[0])

    def _preview(self, file: Path) -> None:
        self._report = ReportScreen(self._into, file)
        self.open(self._report)

    def reload(self) -> None:
        if self._report and self._report.state == "done":
            self._report = None
            self.action_back()


def _split(typed: str) -> tuple[Path, str]:
    """The folder, and the start of a name in it."""
    path = _NEW_START.split(typed.strip())[-1].strip("'\"")
    folder, start = os.path.split(os.path.expanduser(path))  # noqa: PTH111
    return Path(folder), start


def _matches(folder: Path, start: str) -> list[str]:
    """Files that can be imported, then folders, each of which ends with a slash."""
    names = []
    with suppress(OSError, ValueError), os.scandir(folder) as listing:
        for entry in listing:
            if start.casefold() in entry.name.casefold() and not entry.name.startswith("."):
                if os.path.isdir(entry):  # noqa: PTH112 (is_dir raises for a link that loops)
                    names.append(f"{entry.name}/")
                elif entry.name.lower().endswith(IMPORTABLE):
                    names.append(entry.name)
    names.sort(key=lambda name: (name.rstrip("/") != start, name[-1] == "/", natural_order(name)))
    return names[:_MOST_LISTED] if start else [*names[:_MOST_LISTED], "../"]


class ReportScreen(Page):
    """What a file would bring and, once the user has agreed, what it brought."""

    AUTO_FOCUS = "VerticalScroll"
    DEFAULT_CSS = """
    ReportScreen VerticalScroll { padding: 1 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "confirm", "import", "Bring these cards in."),
        key("enter", "finish", "done", "Go back to the decks."),
        key("c", "columns", "columns", "Say what each column of the table holds."),
        key("d", "delimiter", "delimiter", "Say what separates the table's columns."),
        key("h", "header", "header on/off", "Say whether the table's first row names its columns."),
    ]

    def __init__(self, collection: Collection, file: Path) -> None:
        super().__init__()
        self._into, self._file = collection, file
        self._table = TableOptions()
        self._has_header = False
        self._text = Static()
        self.state: Literal["waiting", "ready", "done"] = "waiting"

    def compose(self) -> ComposeResult:
        with Vertical(classes="sheet"):
            yield title_line("Import", self._file.name)
            yield VerticalScroll(self._text)
        yield HintLine()

    def on_mount(self) -> None:
        self._run(dry_run=True)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_table = self.state != "done" and self._file.suffix.lower() in TABLE_ENDINGS
        return {
            "confirm": self.state == "ready",
            "finish": self.state == "done",
            "columns": is_table,
            "delimiter": is_table,
            "header": is_table,
        }.get(action, True)

    def action_confirm(self) -> None:
        self._run(dry_run=False)

    def action_finish(self) -> None:
        self.action_back()

    def action_header(self) -> None:
        self._try(self._table._replace(header=not self._has_header))

    def action_columns(self) -> None:
        prompt = Prompt(
            "What does each column hold?",
            echo=lambda typed: " | ".join(parse_roles(typed)),
            accept=lambda typed: self._try(self._table._replace(columns=typed)),
            example="question, answer, -, tags",
            value=self._table.columns,
        )
        self.app.push_screen(prompt)

    def action_delimiter(self) -> None:
        prompt = Prompt(
            "What separates the columns?",
            echo=lambda typed: "",
            accept=lambda typed: self._try(self._table._replace(delimiter=typed)),
            example="comma, semicolon, tab, or any text",
            value=self._table.delimiter,
        )
        self.app.push_screen(prompt)

    def _try(self, table: TableOptions) -> None:
        self._table = table
        self._run(dry_run=True)

    def _run(self, *, dry_run: bool) -> None:
        def work(own: Collection) -> ImportReport | FlashcardsError:
            options = ImportOptions(dry_run, table=self._table)
            try:
                return import_file(own, self._file, options, own.store.progress)
            except FlashcardsError as error:
                return error

        def show(result: ImportReport | FlashcardsError) -> None:
            if isinstance(result, FlashcardsError):
                self.state, self._has_header = "waiting", bool(self._table.header)
                self._text.update(Content.styled(printable(str(result)), "$text-error"))
            else:
                self.state = "ready" if dry_run else "done"
                self._has_header = HEADER_FOUND in result.read_as
                self._text.update(Content("\n").join(_report_lines(result, dry_run=dry_run)))
            if not dry_run:
                self.flashcards.take_in_changes()
            self.refresh_bindings()

        self.app.push_screen(Working(self._into, work, show))


def _report_lines(report: ImportReport, *, dry_run: bool) -> Iterator[Content]:
    verdict = ("Ready to import", "bold") if dry_run else ("✓ Imported", "bold $text-success")
    yield Content.assemble(verdict, "  ", report.totals)
    yield Content(report.changes)
    yield Content.styled(printable(report.read_as), MUTED)
    for question, answer in report.samples:
        yield Content("")
        yield Content(f"  {one_line(question)}").truncate(_SAMPLE_CELLS, ellipsis=True)
        yield Content.styled(f"  → {one_line(answer)}", MUTED).truncate(
            _SAMPLE_CELLS, ellipsis=True
        )
    yield from _section("Not carried over", "bold $text-warning", report.losses)
    yield from _section("Will write" if dry_run else "Wrote", "bold", report.files)


def _section(title: str, style: str, lines: Sequence[str]) -> Iterator[Content]:
    if lines:
        yield Content.styled(f"\n{title}", style)
        yield from (Content(printable(line)) for line in lines[:_MOST_LISTED])
