"""Cards as YAML that a person would write."""

import re
from collections.abc import Iterable
from itertools import groupby

from flashcards.cards import Blank, Entry
from flashcards.markup.cloze import cloze_markup, parse_clozes, same_clozes

# Words that other YAML readers would turn into a number, a truth value or nothing are quoted too.
_SPECIAL_WORDS = frozenset(("y", "n", "yes", "no", "on", "off", "true", "false", "null"))
_PLAIN_OPENINGS = frozenset("_$\\(¿¡")  # beside letters
_UNWRITABLE = "\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff"
_NEEDS_ESCAPES = re.compile(f"[{_UNWRITABLE}]")
_ESCAPED = re.compile(f'[{_UNWRITABLE}\t\n"\\\\]')


def write_yaml(entries: Iterable[Entry]) -> str:
    """One document for each run of entries in the same deck. Schedules are not written."""
    return "---\n".join(
        f"deck: {_quoted(deck)}\ncards:\n" + "".join(item(entry, "  ") for entry in run)
        for deck, run in groupby(entries, lambda entry: entry.deck)
    )


def item(
    entry: Entry, indent: str = "", keys: tuple[str, str] = ("question", "answer"), deck: str = ""
) -> str:
    """An entry as one item of a list."""
    inner = indent + "    "
    if entry.clozes:
        rows = _cloze_rows(entry, inner)
    else:
        rows = [
            f"{keys[0]}: {scalar(entry.front, inner)}",
            f"{keys[1]}: {scalar(entry.back, inner)}",
        ]
        if "{{c" in entry.front:
            rows.append("type: basic")
        if entry.both_ways:
            rows.append("reverse: true")
    if entry.typed:
        rows.append(f"to type: {scalar(entry.to_type, inner)}" if entry.to_type else "typed: true")
    if deck:
        rows.append(f"deck: {_quoted(deck)}")
    if entry.label:
        rows.append(f"id: {_quoted(entry.label)}")
    if entry.sibling_group:
        rows.append(f"siblings: {_quoted(entry.sibling_group)}")
    if entry.tags:
        rows.append(f"tags: {_listed(entry.tags)}")
    if entry.headings:
        rows.append(f"headings: {_listed(entry.headings)}")
    return f"{indent}- " + f"\n{indent}  ".join(rows) + "\n"


def scalar(text: str, indent: str) -> str:
    if "\n" in text and text == text.strip() and not _NEEDS_ESCAPES.search(text):
        return "|-" + "".join(f"\n{indent}{row}" if row else "\n" for row in text.split("\n"))
    return _quoted(text)


def _cloze_rows(entry: Entry, indent: str) -> list[str]:
    marked = cloze_markup(entry)
    again = parse_clozes(marked.strip())
    if again.passage == entry.front and same_clozes(again.clozes, entry.clozes):
        rows = [f"cloze: {scalar(marked, indent)}"]
    else:
        cards = ", ".join(_listed(map(_blank, blanks)) for blanks in entry.clozes)
        rows = [f"cloze: {scalar(entry.front, indent)}", f"blanks: [{cards}]"]
    return [*rows, f"extra: {scalar(entry.back, indent)}"] if entry.back else rows


def _blank(blank: Blank) -> str:
    stretch = f"{blank.start}-{blank.end}" + ("" if blank.asked else " covered")
    return f"{stretch} hint {blank.hint}" if blank.hint else stretch


def _listed(texts: Iterable[str]) -> str:
    return "[" + ", ".join(_quoted(text, plain=text.isalpha()) for text in texts) + "]"


def _quoted(text: str, *, plain: bool = True) -> str:
    if not text.isprintable() and ("\n" in text or "\t" in text or _NEEDS_ESCAPES.search(text)):
        # Numeric escapes, because "\n" before a "u" would look like LaTeX.
        return '"' + _ESCAPED.sub(lambda found: _escape(found[0]), text) + '"'
    return text if plain and _can_be_plain(text) else "'" + text.replace("'", "''") + "'"


def _can_be_plain(text: str) -> bool:
    if not (text[:1].isalpha() or text[:1] in _PLAIN_OPENINGS) or text[-1] in ": ":
        return False
    return not (": " in text or " #" in text or text[:6].lower() in _SPECIAL_WORDS)


def _escape(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    return "\ufffd" if "\ud800" <= character <= "\udfff" else f"\\u{ord(character):04x}"
