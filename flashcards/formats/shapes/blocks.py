"""The blocks of the Obsidian_to_Anki plugin: START, a note type, its fields, END."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from flashcards.formats.kinds import NOTE_ENDINGS
from flashcards.formats.records.entries import deck_named, split_tags
from flashcards.formats.records.record import Record
from flashcards.formats.shapes.layout import NoteLayout
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape
from flashcards.markup import spans

_FIELD = re.compile(r"(\w[\w ]{0,30}):(?:[ \t]+|$)|(Front|Back|Text|Tags):")
_USUAL_FIELDS = {"Front", "Back", "Text", "Back Extra", "Extra", "Tags", "Question", "Answer"}
# The plugin lets its users choose other words, such as START_CARD.
_EDGE = re.compile(r"(?:(START|BEGIN|ANKI)|END)(?:[_ -]?(?:CARD|FLASHCARD|NOTE|ANKI))?")
_HIDING = re.compile(r"^%%(?=START|BEGIN|ANKI)|(?<=^END)%%", re.MULTILINE)  # from the note's reader
_CURLY_CLOZE = re.compile(r"\{(?:c?(\d+)[:|])?([^{}]+)\}")
_ON_ONE_LINE = re.compile(r"STARTI *\[([^\[\]]*)\]((?:(?!STARTI).)*?)ENDI")
_FIELD_IN_LINE = re.compile(rf"\b({'|'.join(sorted(_USUAL_FIELDS))}):")
_SETTING = r"^{}(?::[ \t]*|[ \t]*\n)(.+)"


class _Field(NamedTuple):
    row: int
    length: int  # of its label
    name: str


def find(file: DeckFile) -> FoundRecords:
    if "END" not in file.text and "START" not in file.text:
        return NO_RECORDS
    shown, was_hidden = _HIDING.subn("", file.text)
    layout, start = NoteLayout(shown) if was_hidden else file.layout, None
    blocks = defaultdict(list)  # by note type
    deck, tags = (_setting(name, file.text) for name in ("TARGET[ _]DECK", "FILE[ _]TAGS"))
    # A block whose END was forgotten ends where the next one starts, or with the file.
    for index, row in enumerate([*map(str.strip, layout.rows), "END"]):
        if edge := _EDGE.fullmatch(row):
            if start is not None and index > start + 2:
                blocks[layout.rows[start + 1].strip()].append((start, index))
            start = index if edge[1] else None
    found = [record for alike in blocks.values() for record in _records(layout, alike)]
    records = [
        record._replace(deck=deck_named(deck), tags=split_tags(tags))
        for record in (*found, *_on_one_line(layout))
    ]
    return FoundRecords(sorted(records, key=lambda record: record.line), Evidence.DECLARED)


def _on_one_line(layout: NoteLayout) -> Iterator[Record]:
    """The cards written as `STARTI [Basic] Why? Back: Because. ENDI`."""
    for block in _ON_ONE_LINE.finditer(layout.mask):
        text = layout.body[block.start(2) : block.end(2)].partition("<!--ID:")[0]
        first, *labelled = _FIELD_IN_LINE.split(text)
        names, values = ("notetype", "question", *labelled[::2]), (block[1], first, *labelled[1::2])
        row = layout.row_at(block.start())
        yield layout.record(row, row + 1, "", "")._replace(names=names, values=values)


def _records(layout: NoteLayout, blocks: list[tuple[int, int]]) -> list[Record]:
    """A note type with no Back has fields of its own: the labels that most of its blocks have."""
    uses = Counter(name for block in blocks for name in {f.name for f in _fields(layout, *block)})
    is_usual = not uses.keys().isdisjoint({"Back", "Answer", "Text", "Back Extra"})
    own = {name for name, count in uses.items() if 2 * count > len(blocks) and not is_usual}
    return [_record(layout, start, end, _USUAL_FIELDS | own) for start, end in blocks]


def _fields(layout: NoteLayout, start: int, end: int) -> list[_Field]:
    labels = ((row, _FIELD.match(layout.rows[row])) for row in range(start + 2, end))
    return [_Field(row, label.end(), label[1] or label[2]) for row, label in labels if label]


def _setting(name: str, text: str) -> str:
    found = re.search(_SETTING.format(name), text, re.MULTILINE)
    return found[1].strip() if found else ""


def _record(layout: NoteLayout, start: int, end: int, known: set[str]) -> Record:
    """The first field asks, and needs no label. The others are shown with the answer."""
    fields = [field for field in _fields(layout, start, end) if field.name in known]
    if not fields or layout.text(start + 2, fields[0].row) or fields[0].name in ("Back", "Answer"):
        fields.insert(0, _Field(start + 2, 0, ""))
    ends = [row for row, _, _ in fields[1:]] + [end]
    texts = [
        layout.text(row, stop, skip) for (row, skip, _), stop in zip(fields, ends, strict=True)
    ]
    if "cloze" in layout.rows[start + 1].lower() and "{{c" not in texts[0]:
        texts[0] = _with_clozes(texts[0])
    later = (name if name in _USUAL_FIELDS else "answer" for _, _, name in fields[1:])
    names = ("notetype", "question", *later)
    record = layout.record(start, min(end + 1, len(layout.rows)), "", "")
    return record._replace(names=names, values=(layout.row_text(start + 1), *texts))


def _with_clozes(text: str) -> str:
    """The plugin's `{Paris}` or `{2:Paris}` as Anki writes it. Braces in maths or code stay."""
    found = list(_CURLY_CLOZE.finditer(spans.mask(text)))
    for place, cloze in reversed([*enumerate(found, 1)]):
        hidden = text[cloze.start(2) : cloze.end(2)]
        text = f"{text[: cloze.start()]}{{{{c{cloze[1] or place}::{hidden}}}}}{text[cloze.end() :]}"
    return text


SHAPE = Shape("blocks", "between START and END", NOTE_ENDINGS, find)
