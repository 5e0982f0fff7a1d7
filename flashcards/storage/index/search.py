"""Choosing cards: by path, deck, tag or text. Each choice is a condition on `cards`."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from fnmatch import fnmatchcase
from itertools import chain
from typing import NamedTuple

from flashcards.markup.signs import EMBED_SIGNS, MATHS_SIGNS, MEDIA_SIGNS
from flashcards.storage.index.database import IN_JSON_LIST, json_list
from flashcards.storage.index.schema import POSITION_BITS
from flashcards.text import as_unicode, folded, folded_deck

MOST_CHARACTERS = 5_000


class Where(NamedTuple):
    """SQL that we wrote, with what the user typed kept apart as parameters."""

    sql: str = "1"
    parameters: tuple[object, ...] = ()

    def __and__(self, other: "Where") -> "Where":
        if EVERYTHING in (self, other):
            return other if self == EVERYTHING else self
        return Where(f"{self.sql} AND {other.sql}", self.parameters + other.parameters)

    def __invert__(self) -> "Where":
        return Where(f"NOT ({self.sql})", self.parameters)


EVERYTHING = Where()
UNSCHEDULED = Where("due = 0")
EVER_FORGOTTEN = Where("lapses > 0")
_FORMULA_SIGNS = " OR ".join(f"instr(back, '{sign}')" for sign in "$\\/=^")
MAY_HOLD_FORMULA = Where(f"entry IN (SELECT id FROM entries WHERE {_FORMULA_SIGNS})")
_MATHS_OR_MEDIA = " OR ".join(
    f"instr(front || back, '{sign}')" for sign in {*MATHS_SIGNS, *MEDIA_SIGNS, *EMBED_SIGNS}
)
# The first card of each entry stands for its siblings.
MAY_HOLD_MATHS_OR_MEDIA = Where(f"row IN (SELECT id FROM entries WHERE {_MATHS_OR_MEDIA})")


def any_of(conditions: Iterable[Where]) -> Where:
    sql, parameters = zip(*conditions, strict=True)
    return Where(f"({' OR '.join(sql)})", tuple(chain(*parameters)))


def among(rows: Iterable[int]) -> Where:
    listed = json_list(rows)
    return Where("0") if listed == "[]" else Where(f"row {IN_JSON_LIST}", (listed,))


def asking_like(question_hash: int) -> Where:
    """The cards with this question, give or take case, punctuation and formatting."""
    return Where("question_hash = ?", (question_hash,))


def files_under(name: str) -> Where:
    """A condition on `files`: the file of that name, or those in the folder of that name."""
    return Where("instr(files.path || '/', ?) = 1", (f"{name}/",)) if name else EVERYTHING


def graded_ahead_of(today: date) -> Where:
    """Graded on a day that has not come yet in any time zone, so by a wrong clock."""
    # SQLite seeks by the first bound. The second lets it use the index of graded cards at all.
    return Where(f"(graded_on > {today.toordinal() + 1} AND graded_on > 0)")


def under_path(name: str) -> Where:
    if not name:
        return EVERYTHING
    sql, parameters = files_under(name)
    return Where(f"row >> {POSITION_BITS} IN (SELECT id FROM files WHERE {sql})", parameters)


def in_deck(name: str) -> Where:
    if not name:
        return EVERYTHING
    return Where("+deck IN (SELECT id FROM decks WHERE searched GLOB ?)", (_levels(name),))


def with_entry(condition: Where) -> Where:
    """The cards whose line or block meets a condition on `entries`."""
    entries = f"SELECT id AS first_row, last_row FROM entries WHERE {condition.sql}"
    rows = f"SELECT row FROM ({entries}) CROSS JOIN cards ON row BETWEEN first_row AND last_row"
    return Where(f"row IN ({rows})", condition.parameters)


def with_tag(name: str) -> Where:
    if not name:
        return EVERYTHING
    return with_entry(Where("tags GLOB ?", (_levels(name.removeprefix("#")),)))


def in_path_like(part: str) -> Where:
    """The cards of files with this in their path, in any case of its Latin letters."""
    files = "SELECT id FROM files WHERE path LIKE ? ESCAPE '!'"
    pattern = re.sub("[!%_]", r"!\g<0>", part).replace("\\", "/").replace("*", "%")
    return Where(f"row >> {POSITION_BITS} IN ({files})", (f"%{pattern}%",))


def containing(text: str, embedded_text: Mapping[int, str], *, wildcards: bool) -> Where:
    """A condition on `entries`. SQLite's GLOB is twice as fast as its `instr`."""
    literal = re.sub(r"[\[?]" if wildcards else r"[\[?*]", r"[\g<0>]", folded(text))
    own = Where("searched GLOB ?", (f"*{literal}*",))
    embedding = [row for row, shown in embedded_text.items() if fnmatchcase(shown, f"*{literal}*")]
    return any_of([own, Where(f"id {IN_JSON_LIST}", (json_list(embedding),))]) if embedding else own


def _levels(name: str) -> str:
    """A pattern for a name and all that is nested in it. Only `*` is a wildcard."""
    typed = as_unicode(name[:MOST_CHARACTERS])
    literal = re.sub(r"[\[?]", r"[\g<0>]", folded_deck(typed))
    return f"*\n{literal}/*"
