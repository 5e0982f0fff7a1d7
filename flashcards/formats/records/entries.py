"""From records to cards."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, repeat

from flashcards.cards import Blank, Entry
from flashcards.formats.parsed_deck import deck_from_anki, merged
from flashcards.formats.read_options import Hint, ReadOptions, UnclearError
from flashcards.formats.records import choices
from flashcards.formats.records.columns_option import chosen_roles, headers_in
from flashcards.formats.records.names import TOPICS, FieldRole, plain_name, role_named
from flashcards.formats.records.option_fields import option_places
from flashcards.formats.records.record import SIDES, FieldValue, Record, as_text, is_yes
from flashcards.formats.records.roles import find_roles
from flashcards.formats.records.schedules import DateColumn, read_schedule
from flashcards.markup.cloze import parse_clozes
from flashcards.problems import Problem, Severity
from flashcards.text import one_line

_Fields = dict[FieldRole, list[FieldValue]]  # none is empty, but for an option among others
MOST_UNCLEAR = 0.1  # of a deck; with more left out, the rest must not pass for the whole
_SHOWN_FIELDS = 8


@dataclass
class MappedRecords:
    """The cards that a file's records make."""

    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    unused_fields: list[str] = field(default_factory=list)
    suspended_lines: set[int] = field(default_factory=set)


def map_records(
    path: str,
    records: Iterable[Record],
    deck: str,
    options: ReadOptions,
    convert: Callable[[str], str] | None = None,
) -> MappedRecords:
    """Raises UnclearError if the sides of no record can be told. `convert` changes each text."""
    groups = defaultdict(list)
    for record in records:
        groups[record.names].append(record)
    mapped, unclear = MappedRecords(), []
    wanted = headers_in(options.columns)
    meant = {names for names in groups if wanted <= set(map(plain_name, names))}
    for names, group in groups.items():
        # Where records differ in their fields, names apply only to those that have them.
        is_told = options.columns and (names in meant or not meant)
        roles = chosen_roles(options.columns, group) if is_told else find_roles(group)
        if roles is None:
            unclear += group
            continue
        _Mapper(path, deck, roles, options.reverse, convert, mapped).add(group)
        mapped.unused_fields += _unused(group, roles)
    filled = [record for record in unclear if any(record.values)]
    is_stray = len(filled) == 1 and mapped.entries
    if len(filled) > MOST_UNCLEAR * sum(map(len, groups.values())) and not is_stray:
        raise _unclear_sides(path, filled[0])
    mapped.problems += [
        left_out(path, each.line, "it has no question and answer") for each in unclear
    ]
    if len(groups) > 1:
        mapped.entries.sort(key=lambda entry: entry.line)
    return mapped


def left_out(path: str, line: int, reason: str, severity: Severity = "error") -> Problem:
    return Problem(path, line, severity, "left-out", f"left out: {reason}")


def _unused(group: Sequence[Record], roles: Sequence[FieldRole]) -> list[str]:
    return [
        name
        for index, (name, role) in enumerate(zip(group[0].names, roles, strict=False))
        if name
        and role is FieldRole.SKIP
        and any(any(record.values[index : index + 1]) for record in group)
    ]


def _unclear_sides(path: str, first: Record) -> UnclearError:
    labels = first.names if any(first.names) else tuple(map(as_text, first.values))
    shown = " | ".join(one_line(label)[:20] for label in labels[:_SHOWN_FIELDS])
    cause = (
        f"{path}:{first.line}: it is not clear which columns hold the question and the answer "
        f"({shown})."
    )
    names = [one_line(name) for name in first.names if name]
    names.sort(key=lambda name: role_named(name) not in (None, *SIDES))  # `id` makes no example
    if len(names) > 1:
        return UnclearError(
            cause, Hint("Name them", "columns", f"question={names[0]},answer={names[1]}")
        )
    example = ",".join([*SIDES, *["-"] * (len(labels[:_SHOWN_FIELDS]) - 2)])
    return UnclearError(
        cause,
        Hint("Name them in order (also: extra, tags, deck)", "columns", example),
        Hint("If that row is a header, say so", "header"),
        Hint("If something unusual separates them, name it", "delimiter"),
    )


class _Mapper:
    """Makes cards of records whose fields have the same roles."""

    def __init__(
        self,
        path: str,
        deck: str,
        roles: Sequence[FieldRole],
        reverse: bool,
        convert: Callable[[str], str] | None,
        mapped: MappedRecords,
    ) -> None:
        self._path, self._deck, self._roles, self._reverse = path, deck, roles, reverse
        self._convert, self._mapped = convert, mapped
        self._is_two_sided = tuple(roles[:2]) == SIDES and not convert
        self._key_style = choices.KeyStyle()
        self._options: list[int] = []
        self._topics: list[int] = []  # the places of fields whose tag may be several words
        self._dates = DateColumn(())

    def add(self, records: Sequence[Record]) -> None:
        names = records[0].names
        self._options = option_places(self._roles, names)
        self._topics = [place for place, name in enumerate(names) if plain_name(name) in TOPICS]
        # How options are counted and dates are spelled shows only in the records as a whole.
        if FieldRole.OPTION in self._roles or FieldRole.CORRECT in self._roles:
            questions = (self._keys_and_choices(self._fields(record)) for record in records)
            named = zip(names, self._roles, strict=False)
            is_index = any("index" in n.lower() for n, role in named if role is FieldRole.CORRECT)
            self._key_style = choices.key_style(questions, is_index=is_index)
        if FieldRole.DUE in self._roles:
            self._dates = DateColumn(_first(self._fields(each), FieldRole.DUE) for each in records)
        for record in records:
            try:
                self._mapped.entries.append(self._plain_entry(record) or self._entry(record))
            except ValueError as fault:
                self._mapped.problems.append(left_out(self._path, record.line, str(fault)))

    def _plain_entry(self, record: Record) -> Entry | None:
        """The card of a record with two sides and no more, as nearly all of a large table are."""
        if not self._is_two_sided or len(record.values) != 2 or record.deck:
            return None
        front, back = record.values
        if not (isinstance(front, str) and isinstance(back, str)):
            return None
        front, back = front.strip(), back.strip()
        if not (front and back) or "{{c" in front or "\n" in front:
            return None
        deck, reverse = self._deck, self._reverse
        return Entry(front, back, deck, record.line, record.headings, record.tags, reverse)

    def _fields(self, record: Record) -> _Fields:
        fields: _Fields = {}
        roles = chain(self._roles, repeat(FieldRole.EXTRA))
        for place, (role, value) in enumerate(zip(roles, record.values, strict=False)):
            if role is FieldRole.TAGS and place in self._topics and isinstance(value, str):
                value = list(re.split("[,;]", value))
            if value and role is not FieldRole.OPTION:
                fields.setdefault(role, []).append(value)
        options = [record.values[n] if n < len(record.values) else "" for n in self._options]
        if any(options):
            fields[FieldRole.OPTION] = options
        # Beside the key, a list of "answers" holds the options.
        answers = fields.get(FieldRole.ANSWER)
        if answers and not isinstance(answers[0], str) and FieldRole.OPTION not in fields:
            is_marked = any(choice.is_right for choice in choices.choices_in(answers[:1]))
            if is_marked or answers[1:] or FieldRole.CORRECT in fields:
                fields[FieldRole.OPTION] = [answers.pop(0)]
        return fields

    def _entry(self, record: Record) -> Entry:
        """Raises ValueError, with the reason, if the record is no card."""
        fields = self._fields(record)
        kind = _first(fields, FieldRole.NOTE_TYPE).lower()
        both_ways = self._reverse or "reverse" in kind or is_yes(_first(fields, FieldRole.REVERSE))
        if "optional reversed" in kind:  # whose third field only asks for the second card
            both_ways = bool(fields.pop(FieldRole.EXTRA, None)) or self._reverse
        front, back = self._sides(fields)
        clozes: tuple[tuple[Blank, ...], ...] = ()
        if "{{c" in front and (cloze := parse_clozes(front)).clozes:
            front, clozes = cloze.passage, cloze.clozes
        if not front or not (back or clozes):
            raise ValueError(f"it has no {'answer' if front else 'question'}")
        is_one_way = clozes or FieldRole.OPTION in fields or FieldRole.WRONG in fields
        tags = fields.get(FieldRole.TAGS)
        entry = Entry(
            front,
            back,
            deck_named(_first(fields, FieldRole.DECK)) or record.deck or self._deck,
            record.line,
            record.headings,
            merged(record.tags, *map(_tags, tags)) if tags else record.tags,
            both_ways and not is_one_way,
            clozes,
            label=_first(fields, FieldRole.ID),
        )
        if _first(fields, FieldRole.STATE).lower() == "suspended":
            self._mapped.suspended_lines.add(record.line)
        return self._scheduled(entry, fields) if FieldRole.DUE in fields else entry

    def _sides(self, fields: _Fields) -> tuple[str, str]:
        front = [self._text(value) for value in fields.get(FieldRole.QUESTION, ())]
        back = [self._text(value) for value in fields.get(FieldRole.ANSWER, ())]
        if code := _first(fields, FieldRole.CODE):
            front.append(code if "```" in code else f"```\n{code}\n```")
        if FieldRole.OPTION in fields or FieldRole.WRONG in fields:
            self._add_choices(fields, front, back)
        elif front and back and len(back[0]) < 3:
            back[0] = choices.option_lettered(back[0], front[0])
        if FieldRole.EXTRA in fields:
            back = list(dict.fromkeys([*back, *map(self._text, fields[FieldRole.EXTRA])]))
        return "\n\n".join(front).strip(), "\n\n".join(back).strip()

    def _add_choices(self, fields: _Fields, front: list[str], back: list[str]) -> None:
        keys, options = self._keys_and_choices(fields)
        places = [choices.right_options(key, options, self._key_style) for key in keys]
        named = sorted(set(chain(*places))) if all(places) else []
        right = [place for place, option in enumerate(options) if option.is_right] or named
        if not right and (not back or choices.is_answer_key(back[0])):
            raise ValueError("none of its options is marked as the right one")
        front.append(choices.listed(options, range(len(options))))
        if right:
            # An answer that only names the option gives way to it; one that explains is kept.
            if named and back[:1] == [as_text(list(keys))]:
                del back[0]
            back.insert(0, choices.listed(options, right))

    def _keys_and_choices(self, fields: _Fields) -> tuple[list[str], list[choices.Choice]]:
        key, *_ = fields.get(FieldRole.CORRECT) or fields.get(FieldRole.ANSWER) or [""]
        keys: list[FieldValue] = key if isinstance(key, list) else [key]
        options = choices.choices_in(fields.get(FieldRole.OPTION, ()))
        if FieldRole.WRONG in fields:  # sorted, so that its place does not give the answer away
            options = sorted(choices.choices_in([keys, *fields[FieldRole.WRONG]]))
        converted = [option._replace(text=self._text(option.text)) for option in options]
        return list(map(self._text, keys)), converted

    def _text(self, value: FieldValue) -> str:
        return self._convert(as_text(value)) if self._convert else as_text(value)

    def _scheduled(self, entry: Entry, fields: _Fields) -> Entry:
        try:
            due = self._dates.read(_first(fields, FieldRole.DUE))
            interval, ease = _first(fields, FieldRole.INTERVAL), _first(fields, FieldRole.EASE)
            schedule = read_schedule(due, interval, ease)
        except ValueError as fault:
            message = f"starts as new: {fault}"
            self._mapped.problems.append(
                Problem(self._path, entry.line, "warning", "bad-schedule", message)
            )
            return entry
        return entry._replace(schedules=(schedule,) * entry.card_count)


def _first(fields: _Fields, role: FieldRole) -> str:
    values = fields.get(role)
    return as_text(values[0]) if values else ""


def deck_named(name: str) -> str:
    """A deck's name as a table gives it: `a/b`, or `a::b` as in Anki."""
    return deck_from_anki(name) if "::" in name else name


def _tags(value: FieldValue) -> tuple[str, ...]:
    if isinstance(value, str):
        return split_tags(value)
    return tuple(filter(None, (_tag(item) for item in value if isinstance(item, str))))


@lru_cache(maxsize=1024)
def split_tags(text: str) -> tuple[str, ...]:
    words = re.split("[,;]", text) if re.search("[,;]", text) else text.split()
    return tuple(dict.fromkeys(filter(None, map(_tag, words))))


def _tag(word: str) -> str:
    return word.strip().removeprefix("#").replace("::", "/")
