"""A row of a table is a card: in delimited text, a workbook's sheets or a note's tables."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby, takewhile

from flashcards.formats import kinds
from flashcards.formats.read_options import Hint
from flashcards.formats.records.content import sample_fields
from flashcards.formats.records.entries import deck_named, left_out, split_tags
from flashcards.formats.records.names import names_both_sides, role_named
from flashcards.formats.records.record import SIDES, Record
from flashcards.formats.records.roles import first_side
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape
from flashcards.formats.tables import quizlet
from flashcards.formats.tables.formula_guard import unguarded
from flashcards.formats.tables.header import find_header
from flashcards.formats.tables.split import DELIMITERS, TableRow, TextTable, split_rows
from flashcards.markup import spans
from flashcards.problems import Problem
from flashcards.text import counted

_ANKI_COLUMNS = ("guid", "notetype", "deck", "tags")
_UNDER_HEADER = re.compile(r"-:? *\|")  # far quicker to look for than a table
_REMARK = re.compile(r"#+ (?!of )(?!.*\{\{c)\S")  # and not "# of cases", or a cloze
_LINES_LISTED = 5
_FEWEST_TO_SHOW_WIDTH = 3  # rows


def find(file: DeckFile) -> FoundRecords:
    if file.ends_with(kinds.WORKBOOK_ENDINGS):
        return _in_workbook(file)
    may_have_table = file.ends_with(kinds.NOTE_ENDINGS) and _UNDER_HEADER.search(file.text)
    if may_have_table and spans.TABLE in file.layout.mask:
        return _in_note(file)
    if file.ends_with(kinds.MARKDOWN_ENDINGS) and not _is_mostly_delimited(file):
        return NO_RECORDS
    return _in_text(file)


def _is_mostly_delimited(file: DeckFile) -> bool:
    rows = [row.strip() for row in file.layout.rows if row.strip()]
    marks = [DELIMITERS.get(file.options.delimiter, file.options.delimiter) or " | ", "\t"]
    return any(2 * sum(mark in row for row in rows) > len(rows) for mark in marks)


def _in_text(file: DeckFile) -> FoundRecords:
    text, encoding = file.text_and_encoding
    table = TextTable(
        file.path,
        text,
        file.options.delimiter or quizlet.delimiter_of_one_line(text),
        names_both_sides,
    )
    rows = quizlet.rows_between_marks(table) or list(table.rows())
    problems: list[Problem] = []
    if table.directives.keys() - {"sep"}:
        found = _from_anki(file, rows, table)
    else:
        rows, remarks = _without_remarks(rows) if "# " in text else (rows, [])
        problems += _about_lines(file.path, remarks, "left out as a title")
        is_bare = table.delimiter == "\t" and find_header(rows, file.options) is None
        if is_bare and file.ends_with(kinds.TEXT_ENDINGS):
            rows, lines, side = quizlet.with_whole_sides(file.path, rows)
            problems += _about_lines(file.path, lines, f"without a tab added to the {side}")
        found = _in_rows(file, rows, table.delimiter)
    mark = {mark: name for name, mark in DELIMITERS.items()}.get(table.delimiter)
    details = f"{encoding.lower()}, {mark or repr(table.delimiter)}-separated, {found.details}"
    return found._replace(details=details, problems=[*problems, *found.problems])


def _without_remarks(rows: list[TableRow]) -> tuple[list[TableRow], list[int]]:
    """Less rows such as `# Week 3` that open the file or have one cell, and those rows' lines."""
    top = takewhile(lambda row: _REMARK.match(row.source) and not names_both_sides(row.cells), rows)
    lines = {row.line for row in top}
    lines |= {row.line for row in rows if len(row.cells) == 1 and _REMARK.match(row.source)}
    return [row for row in rows if row.line not in lines], sorted(lines)


def _in_workbook(file: DeckFile) -> FoundRecords:
    from flashcards.formats.tables.workbook import read_sheets

    sheets = read_sheets(file.path, file.data)
    parts = []
    for name, rows in sheets.items():
        found = _in_rows(file, rows)
        headings = (name,) if len(sheets) > 1 else ()
        parts.append(found._replace(records=[r._replace(headings=headings) for r in found.records]))
    return _together(parts)


def _in_note(file: DeckFile) -> FoundRecords:
    layout, parts = file.layout, []
    for is_table, run in groupby(enumerate(layout.rows), lambda row: spans.TABLE in row[1]):
        if is_table:
            places = [place for place, _ in run]
            rows = [
                TableRow(layout.line(n), layout.cells(n), layout.row_text(n).strip("> |"))
                for n in places[:1] + places[2:]
            ]
            titles = tuple(heading.title for heading in layout.headings_over(places[0]))
            found = _under(file, rows[0], rows[1:], "|")
            records = [r._replace(headings=titles, last_line=r.line) for r in found.records]
            # Any note may have a table of terms, but only a deck has one of questions.
            is_deck = not {"question", "front"}.isdisjoint(map(str.lower, rows[0].cells))
            evidence = Evidence.LABELLED if is_deck else Evidence.REGULAR
            parts.append(found._replace(records=records, evidence=evidence))
    return _together(parts)._replace(details="")


def _together(parts: Sequence[FoundRecords]) -> FoundRecords:
    main = max(parts, key=lambda part: len(part.records), default=NO_RECORDS)
    return main._replace(
        records=[record for part in parts for record in part.records],
        problems=[problem for part in parts for problem in part.problems],
    )


def _in_rows(file: DeckFile, rows: list[TableRow], delimiter: str = "") -> FoundRecords:
    at = find_header(rows, file.options) if rows else None
    if at is None:
        above = list(takewhile(lambda row: len(row.cells) == 1 and "{{c" not in row.cells[0], rows))
        body = rows[len(above) :]
        found = _records(file, ("",) * _usual_width(body, file.options.columns), body, delimiter)
        hints = [Hint("If the first row is a header, say so", "header")]
        is_sheet = not file.ends_with(kinds.NOTE_ENDINGS) or (
            delimiter in ("\t", "|") and file.ends_with(kinds.TEXT_ENDINGS)
        )
        found = found._replace(
            evidence=Evidence.LABELLED if is_sheet else Evidence.REGULAR,
            details="no header",
            hints=hints if file.options.header is None else (),
        )
    else:
        above = rows[:at]
        # Tables that were joined repeat their header.
        body = [row for row in rows[at + 1 :] if row.cells != rows[at].cells]
        found = _under(file, rows[at], body, delimiter)
        if any(len(row.cells) > 1 for row in above):
            found = found._replace(hints=[Hint("If the table has no header, say so", "no-header")])
    title = _about_lines(file.path, [row.line for row in above], "left out as a title")
    return found._replace(problems=[*title, *found.problems])


def _usual_width(rows: Sequence[TableRow], columns: str) -> int:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    usual = max(widths, key=lambda width: (widths[width], -width), default=2)
    return max(usual, columns.count(",") + 1)


def _under(file: DeckFile, header: TableRow, body: list[TableRow], delimiter: str) -> FoundRecords:
    return _records(file, tuple(header.cells), body, delimiter)._replace(
        evidence=Evidence.DECLARED if names_both_sides(header.cells) else Evidence.LABELLED,
        details=f"header on line {header.line}",
        has_header=True,
    )


def _from_anki(file: DeckFile, rows: list[TableRow], table: TextTable) -> FoundRecords:
    """Anki's text export says in its first lines what the columns hold."""
    directives = table.directives
    if rows and "columns" not in directives and names_both_sides(rows[0].cells):
        directives, rows = {**directives, "columns": rows[0].source}, rows[1:]
    names = _anki_names(directives, table.delimiter, rows)
    found = _records(file, names, rows, table.delimiter)
    deck, tags = deck_named(directives.get("deck", "")), split_tags(directives.get("tags", ""))
    records = [record._replace(deck=deck, tags=tags) for record in found.records]
    if kind := directives.get("notetype"):
        records = [record.with_field("notetype", kind) for record in records]
    is_html = directives.get("html", "").lower() == "true"
    return found._replace(
        records=records, evidence=Evidence.DECLARED, details="Anki's header", is_html=is_html
    )


def _anki_names(
    directives: Mapping[str, str], delimiter: str, rows: list[TableRow]
) -> tuple[str, ...]:
    listed = [
        cell for row in split_rows(directives.get("columns", ""), delimiter) for cell in row.cells
    ]
    names = listed + [""] * (max((len(row.cells) for row in rows), default=0) - len(listed))
    special: dict[int, str] = {}
    for name in _ANKI_COLUMNS:
        if (written := directives.get(f"{name} column", "")).isdecimal():
            # Two that were given one number stand side by side, in Anki's order.
            special[next(n for n in count(int(written[:9])) if n not in special)] = name
    names = [special.get(number, name) for number, name in enumerate(names, 1)]
    places = [n for n, name in enumerate(names) if role_named(name) not in (*_ANKI_COLUMNS, "id")]
    if rows and places and set(SIDES).isdisjoint(map(role_named, names)):
        # The note's fields ask and answer in order, but a note type may open with a number.
        fields = sample_fields(names, [row.cells for row in rows])
        first = first_side([fields[place] for place in places])
        roles = {place: "id" for place in places[:first] if fields[place].is_ids}
        roles |= zip(places[first:], SIDES, strict=False)
        names = [roles.get(n, "extra") if n in places else name for n, name in enumerate(names)]
    return tuple(name or "extra" for name in names)


def _records(
    file: DeckFile, names: tuple[str, ...], rows: Sequence[TableRow], delimiter: str
) -> FoundRecords:
    records, problems = [], []
    has_guards = not delimiter or "'" in file.text
    is_ragged = any(len(row.cells) > len(names) for row in rows)
    saved_width = _saved_width(rows, delimiter) if is_ragged else 0
    shifted = _shifted_lines(rows, len(names)) if len(names) > 2 else set()
    for line, cells, source in rows:
        remedy = "Add a delimiter where a cell is missing." if line in shifted else ""
        if len(cells) > len(names):
            if len(fewer := _refitted(source, delimiter, len(names))) == len(names):
                cells = fewer
            elif len(cells) > saved_width:
                remedy = "Put quotes around a cell that holds the delimiter."
        if remedy:
            reason = f"it has {len(cells)} cells where {len(names)} were expected"
            problems.append(left_out(file.path, line, reason)._replace(remedy=remedy))
        else:
            records.append(Record(line, names, [*map(unguarded, cells)] if has_guards else cells))
    return FoundRecords(records, problems=problems)


def _shifted_lines(rows: Sequence[TableRow], width: int) -> set[int]:
    """The rows that lack a middle cell, as shown by a last cell that belongs in the last column."""
    short = [row for row in rows if 1 < len(row.cells) == width - 1]
    short = [row for row in short if row.source.rstrip(' "').endswith(row.cells[-1])]
    full = [row.cells for row in rows if len(row.cells) == width] if short else []
    only_last = {cells[-1] for cells in full} - {cells[-2] for cells in full}
    return {row.line for row in short if row.cells[-1] in only_last and len(short) < len(full)}


def _saved_width(rows: Sequence[TableRow], delimiter: str) -> int:
    """How many cells a row can have without having been split at a mark in its text.

    Rows such as `gato,cat,` show a third column, though only a few may fill it.
    """
    if delimiter in ("", "\t"):  # a workbook, or a mark that nobody types in a sentence
        return max(len(row.cells) for row in rows)
    padding = (source[len(source.rstrip(f"{delimiter} ")) :] for _, _, source in rows)
    widths = Counter(
        len(row.cells) + end.count(delimiter) for row, end in zip(rows, padding, strict=True)
    )
    enough = max(_FEWEST_TO_SHOW_WIDTH, len(rows) // 4)
    return max((width for width, times in widths.items() if times >= enough), default=0)


def _refitted(source: str, delimiter: str, width: int) -> list[str]:
    """A row typed by hand may hold `a, b` or `P(A|B)` without the quotes that it needs."""
    if delimiter in ("", "\t") or (delimiter in ",;" and '"' in source):
        return []
    if len(delimiter) > 1:
        cells = source.split(delimiter, width - 1)
    elif f" {delimiter} " in source:
        cells = source.split(f" {delimiter} ")
    else:
        cells = re.split(f"{re.escape(delimiter)}(?! )", source)
    if len(cells) > width == 2:  # as in `Primary colours?,red,green,blue`
        cells = re.split(rf"(?<=\?) *{re.escape(delimiter)}", source)
    return [cell.strip() for cell in cells]


def _about_lines(path: str, lines: Sequence[int], what: str) -> Iterator[Problem]:
    if lines:
        listed = ", ".join(map(str, lines[:_LINES_LISTED])) + ", …" * (len(lines) > _LINES_LISTED)
        message = f"{counted(len(lines), 'line')} {what}" + f": {listed}" * (len(lines) > 1)
        yield Problem(path, lines[0], "note", "passed-over", message)


SHAPE = Shape(
    "table",
    "a row each",
    kinds.TABLE_ENDINGS + kinds.WORKBOOK_ENDINGS + kinds.NOTE_ENDINGS,
    find,
)
