"""A table's rows as cards."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import date, timedelta
from pathlib import PurePath
from typing import NamedTuple

from flashcards.cards import LONGEST_INTERVAL_DAYS, STARTING_EASE_HUNDREDTHS, Entry, Schedule
from flashcards.formats.cloze import parse_clozes
from flashcards.interchange.anki.catalogue import deck_path
from flashcards.interchange.anki.history import repetitions_for
from flashcards.interchange.anki.to_markdown import MediaLink, to_markdown
from flashcards.interchange.parcel import History, Item, Parcel
from flashcards.interchange.tables import columns, grid
from flashcards.interchange.tables.cells import unguarded
from flashcards.interchange.tables.columns import Role
from flashcards.interchange.tables.grid import Row
from flashcards.interchange.tables.options import TableOptions
from flashcards.problems import FlashcardsError
from flashcards.text import counted, one_line

# The lines that open Anki's text export, and the one that tells Excel the delimiter.
_DIRECTIVE = re.compile(
    r"#(separator|html|tags|columns|deck|notetype|if matches|\w+ column):(.*)|(sep)=(.)\s*", re.I
)
_DIRECTED_COLUMNS = {
    "guid column": Role.ID,
    "notetype column": Role.NOTE_TYPE,
    "deck column": Role.DECK,
    "tags column": Role.TAGS,
}
_LISTED_ROWS = 10


class _Layout(NamedTuple):
    roles: list[Role]
    header: Row | None
    body: list[Row]


def read_table(name: str, data: bytes, options: TableOptions, media_link: MediaLink) -> Parcel:
    text, encoding = grid.decode(name, data, options.encoding)
    lines = grid.split_lines(text)
    directives, start = _directives(lines)
    named = options.delimiter or directives.get("separator") or directives.get("sep") or ""
    delimiter = grid.DELIMITERS.get(named.lower().replace("\\t", "tab"), named)
    delimiter = delimiter or grid.find_delimiter(name, lines, start)
    layout = _layout(name, list(grid.read_rows(lines, delimiter, start)), directives, options)
    is_html = options.html or directives.get("html", "").lower() == "true"
    defaults = {
        Role.DECK: directives.get("deck") or PurePath(name).stem,
        Role.NOTE_TYPE: directives.get("notetype", ""),
    }
    items, faults = [], []
    for row in layout.body:
        try:
            cells = _cells_by_role(_fitted(row, layout, lines[row.line - 1], delimiter), layout)
            cells[Role.TAGS].append(directives.get("tags", ""))
            item = _item(cells, defaults, media_link if is_html else None)
        except ValueError as fault:
            faults.append(f"{name}:{row.line}: left out: {fault}")
            continue
        try:
            items.append(_with_schedule(item, cells))
        except (ValueError, OverflowError):
            items.append(item)
            faults.append(f"{name}:{row.line}: starts as new: write its due date as 2027-03-09")
    if len(faults) > _LISTED_ROWS:
        faults[_LISTED_ROWS:] = [f"{counted(len(faults) - _LISTED_ROWS, 'more row')} likewise"]
    return Parcel(items, _describe(encoding, delimiter, layout), _unused_columns(layout) + faults)


def _directives(lines: list[str]) -> tuple[dict[str, str], int]:
    directives: dict[str, str] = {}
    for index, line in enumerate(lines):
        found = _DIRECTIVE.fullmatch(line.removesuffix("\n"))
        if not found:
            return directives, index
        value = found[2] or found[4] or ""
        # A spreadsheet that saves the file again pads these lines with delimiters.
        directives[(found[1] or found[3]).lower()] = value.strip().rstrip(",;") or value[:1]
    return directives, len(lines)


def _layout(
    name: str, rows: list[Row], directives: Mapping[str, str], options: TableOptions
) -> _Layout:
    from_anki = bool(directives.keys() - {"sep"})
    at = None if options.header is False or from_anki else columns.find_header(rows)
    if at is None:
        rows = columns.without_title(rows)
        at = 0 if options.header and rows else None
    header, body = (None, rows) if at is None else (rows[at], rows[at + 1 :])
    if header:  # tables that were joined repeat it
        body = [row for row in body if row.cells != header.cells]
    if not body:
        raise FlashcardsError(
            f"{name} has no row with a question and an answer. If something unusual separates "
            "the two, name it with --delimiter."
        )
    if options.columns:
        roles = columns.parse_roles(options.columns)
        roles += [Role.SKIP] * (len((header or body[0]).cells) - len(roles))
    elif from_anki:
        roles = _directed_roles(directives, max(len(row.cells) for row in body))
    else:
        roles = columns.roles_from_header(header) if header else columns.roles_from_shape(body)
    if not options.columns and roles.count(Role.QUESTION) != 1:
        first = header or body[0]
        shown = " | ".join(one_line(cell)[:20] for cell in first.cells[:8])
        example = ",".join(["question", "answer", *["-"] * (len(first.cells[:8]) - 2)])
        raise FlashcardsError(
            f"{name}:{first.line}: it is not clear which columns hold the question and the answer "
            f"({shown}). Name them in order, as in --columns {example} (also: extra, tags, deck), "
            "and add --header if that row is a header."
        )
    return _Layout(roles, header, body)


def _directed_roles(directives: Mapping[str, str], width: int) -> list[Role]:
    """Anki names its own columns. The rest are the note's fields, in order."""
    special = {directives.get(key): role for key, role in _DIRECTED_COLUMNS.items()}
    fields = iter((Role.QUESTION, Role.ANSWER))
    return [special.get(str(n)) or next(fields, Role.EXTRA) for n in range(1, width + 1)]


def _fitted(row: Row, layout: _Layout, line: str, delimiter: str) -> list[str]:
    """A row's cells. One typed by hand may hold `a, b` without the quotes that it needs."""
    width = len(layout.roles)
    if len(row.cells) <= width:
        return row.cells
    cells = [cell.strip() for cell in re.split(f"{re.escape(delimiter)}(?! )", line)]
    if len(delimiter) > 1:
        cells = [cell.strip() for cell in line.split(delimiter, width - 1)]
    if len(cells) != width or '"' in line:
        raise ValueError(
            f"it has {len(row.cells)} cells where {width} were expected. Put quotes around a cell "
            "that holds the delimiter, or name every column with --columns"
        )
    return cells


def _cells_by_role(cells: list[str], layout: _Layout) -> defaultdict[Role, list[str]]:
    by_role = defaultdict(list)
    for role, cell in zip(layout.roles, cells, strict=False):
        if cell:
            by_role[role].append(unguarded(cell))
    return by_role


def _item(
    cells: defaultdict[Role, list[str]], defaults: Mapping[Role, str], html: MediaLink | None
) -> Item:
    def first(role: Role) -> str:
        return cells[role][0] if cells[role] else defaults.get(role, "")

    def side(texts: list[str]) -> str:
        return "\n\n".join(to_markdown(text, html) if html else text for text in texts).strip()

    note_type, extra = first(Role.NOTE_TYPE).lower(), cells[Role.EXTRA]
    both_ways = "reversed" in note_type
    if "optional reversed" in note_type:  # whose third field only asks for the second card
        both_ways, extra = bool(extra), []
    deck = first(Role.DECK)
    tags = (tag for cell in cells[Role.TAGS] for tag in _split_tags(cell))
    entry = Entry(
        side(cells[Role.QUESTION]),
        side(cells[Role.ANSWER] + extra),
        deck_path(deck) if "::" in deck else deck,
        tags=tuple(dict.fromkeys(tags)),
        both_ways=both_ways,
        label=first(Role.ID),
    )
    if "{{c" in entry.front and (cloze := parse_clozes(entry.front)).clozes:
        entry = entry._replace(front=cloze.passage, clozes=cloze.clozes, both_ways=False)
    if not entry.front or not (entry.back or entry.clozes):
        raise ValueError(f"it has no {'answer' if entry.front else 'question'}")
    history = History(suspended=first(Role.STATE).lower() == "suspended")
    others = (history,) * (entry.card_count - 1)
    return Item(entry, (history._replace(card_id=entry.label), *others))


def _split_tags(cell: str) -> list[str]:
    tags = re.split("[,;]", cell) if re.search("[,;]", cell) else cell.split()
    return [tag.strip().removeprefix("#").replace("::", "/") for tag in tags if tag.strip("# ")]


def _with_schedule(item: Item, cells: defaultdict[Role, list[str]]) -> Item:
    if not (cells[Role.DUE] and cells[Role.INTERVAL]):
        return item
    due = date.fromisoformat(cells[Role.DUE][0][:10].replace("/", "-"))
    interval, *ease = (float(n.replace(",", ".")) for n in cells[Role.INTERVAL] + cells[Role.EASE])
    days = max(1, min(round(interval), LONGEST_INTERVAL_DAYS))
    hundredths = round(ease[0] * 100) if ease and 1 < ease[0] < 100 else STARTING_EASE_HUNDREDTHS
    schedule = Schedule(due, days, due - timedelta(days), hundredths, repetitions_for(days))
    return item._replace(histories=tuple(h._replace(schedule=schedule) for h in item.histories))


def _describe(encoding: str, delimiter: str, layout: _Layout) -> str:
    names = {mark: name for name, mark in grid.DELIMITERS.items()}
    header = f"header on line {layout.header.line}" if layout.header else "no header"
    return f"table: {encoding.lower()}, {names.get(delimiter, repr(delimiter))}-separated, {header}"


def _unused_columns(layout: _Layout) -> list[str]:
    named = zip(layout.header.cells if layout.header else (), layout.roles, strict=False)
    unused = [one_line(name) for name, role in named if role == Role.SKIP and name]
    if not unused:
        return []
    return [f"Columns left out: {', '.join(unused)}. To keep one, call it extra in --columns."]
