"""Cards written with `?` or `::` for Obsidian's plugin, in a note that lacks its deck tag."""

import re
from collections import Counter

from flashcards.cards import Entry
from flashcards.formats.kinds import MARKDOWN_ENDINGS, NOTE_ENDINGS
from flashcards.formats.markdown.note import read_as_deck_note
from flashcards.formats.records.record import SIDES, Record
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape

# The plugin lets its users choose another mark, and its settings are often not copied with a note.
_OWN_MARK = re.compile(r"(;|@|->|=>)\1+")
_MOST_BY_CHANCE = 1
_REST_OF_A_NAME = re.compile(r"\w+(?:[_(<]|::)")


def find(file: DeckFile) -> FoundRecords:
    vault, mask = file.vault, file.layout.mask
    for mark, uses in Counter(each[0] for each in _OWN_MARK.finditer(mask)).most_common(1):
        is_own = uses > max(_MOST_BY_CHANCE, mask.count(vault.one_line))
        if is_own and file.ends_with(MARKDOWN_ENDINGS):  # in a table it is an empty cell
            vault = vault._replace(one_line=mark)
    has_dividers = f"\n{vault.multi_line}" in mask or f"\n{vault.multi_line_both_ways}" in mask
    if not (has_dividers or vault.one_line in mask):
        return NO_RECORDS
    # Without the tag, a highlight is more likely emphasis than a cloze.
    parsed = read_as_deck_note(file.path, file.text, vault._replace(cloze_patterns=()))
    records = [
        Record(
            entry.line,
            (*SIDES, "reverse"),
            (entry.front, entry.back, str(entry.both_ways)),
            tags=entry.tags,
            headings=entry.headings,
            last_line=entry.line,
        )
        for entry in parsed.entries
        if not (entry.clozes or _is_code(entry) or "\t" in entry.front)  # or a table's tag
    ]
    errors = [problem for problem in parsed.problems if problem.severity == "error"]
    return FoundRecords(records, Evidence.LABELLED, errors)


def _is_code(entry: Entry) -> bool:
    """Whether the `::` joins a name of C++ or Rust, as in "returns a std::size_t"."""
    return entry.front.endswith("std") or (
        "?" not in entry.front and bool(_REST_OF_A_NAME.match(entry.back))
    )


SHAPE = Shape("separators", "divided by ? or ::", NOTE_ENDINGS, find)
