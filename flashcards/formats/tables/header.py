"""Which row of a table names its columns."""

import re
from collections.abc import Sequence
from itertools import pairwise

from flashcards.formats.read_options import ReadOptions
from flashcards.formats.records.columns_option import headers_in
from flashcards.formats.records.content import (
    ENOUGH_TO_JUDGE,
    FieldSample,
    sample_fields,
    script_of,
)
from flashcards.formats.records.names import FieldRole, names_both_sides, plain_name, role_named
from flashcards.formats.tables.split import TableRow

_MOST_TITLE_ROWS = 20
_LONGEST_NAME = 40
# Words for a kind of thing, which head a column but say nothing of its role.
_KINDS = re.compile(
    "name|title|content|value|target|country|capital|city|region|continent|flag|currency|language"
    "|singular|plural|gender|article|noun|verb|adjective|infinitive|present|past|participle|tense"
    "|synonym|antonym|opposite|letter|kana|hiragana|katakana|element|symbol|formula|unit|quantity"
    "|acronym|abbreviation|command|shortcut|action|function|purpose|port|protocol|year|event|person"
)
_ROWS_COMPARED = 200
_BOOKKEEPING = (FieldRole.ID, FieldRole.TAGS, FieldRole.DECK)


def find_header(rows: Sequence[TableRow], options: ReadOptions) -> int | None:
    """The header's place among the rows. Only a title, which is no row of cards, is above it."""
    if options.header is False:
        return None
    top = rows[:_MOST_TITLE_ROWS]
    widths = [sum(map(bool, row.cells)) for row in top]
    wanted = headers_in(options.columns)
    for index, row in enumerate(top):
        wide_above = sum(width > 1 for width in widths[:index])
        if names_both_sides(row.cells) or (wanted and wanted <= set(map(plain_name, row.cells))):
            if wide_above <= 2 or max(widths[:index]) < widths[index]:
                return index
        elif (not wide_above or _follows_title(top, index)) and _could_head(
            row, rows[index + 1 : index + _ROWS_COMPARED]
        ):
            return index
    return next((n for n, width in enumerate(widths) if width > 1), 0) if options.header else None


def _could_head(row: TableRow, below: Sequence[TableRow]) -> bool:
    """Whether it shows two signs of a header, since `word,palabra` has one and is a card.

    A sign is a known name that does not recur below, or a cell unlike all those under it.
    """
    if len(row.cells) < 2 or row.cells[0].endswith("?") or max(map(len, row.cells)) > _LONGEST_NAME:
        return False
    fields = sample_fields(row.cells, [other.cells for other in below if other.cells != row.cells])
    fields = [field for field in fields if field.name and field.name not in field.cells]
    roles = [role for field in fields if (role := role_named(field.name))]
    signs = sum(map(bool, map(_KINDS.fullmatch, {plain_name(field.name) for field in fields})))
    signs += len(roles) + sum(map(_signs_in_column, fields))
    signs += 2 * (len(fields) > 1 and all(map(_differs_in_case, fields)))
    return signs > 1 or (len(row.cells) > 2 and any(role in _BOOKKEEPING for role in roles))


def _signs_in_column(field: FieldSample) -> int:
    """A word over numbers, questions, labels, long texts or another script. Many count twice."""
    if not (field.filled and script_of(field.name)) or field.name[-1].isdigit():
        return 0
    is_many = len(field.filled) >= ENOUGH_TO_JUDGE
    if field.counts_rows or script_of(field.name) not in map(script_of, field.filled):
        return 1 + (is_many or (field.counts_rows and len(field.filled) > 1))
    is_short = is_many and 2 * len(field.name) < min(map(len, field.filled))
    return field.is_questions or is_short or (is_many and field.is_labels)


def _differs_in_case(field: FieldSample) -> bool:
    """As `Animal` does over many words in lower case, or `river` over names."""
    is_many = len(field.filled) >= ENOUGH_TO_JUDGE
    return is_many and field.name[0].isupper() not in (cell[0].isupper() for cell in field.filled)


def _follows_title(rows: Sequence[TableRow], index: int) -> bool:
    """A title may fill two cells, if an empty row sets it apart and the rows below have none."""
    gaps = [later.line - row.line > 1 for row, later in pairwise(rows[:3])]
    return index == 1 and gaps == [True, False]
