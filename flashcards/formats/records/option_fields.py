"""Which fields hold a question's options, when only answers such as `B` show that some do."""

from collections import defaultdict
from collections.abc import Sequence

from flashcards.formats.records.choices import is_answer_key
from flashcards.formats.records.content import FieldSample
from flashcards.formats.records.names import FieldRole, answer_rank, plain_name
from flashcards.formats.records.record import Record

_SMALL_NUMBERS = frozenset("012345")
_FIRST_PLACE_FOR_KEY = 3  # after a question and two options
_LAST_PLACE_FOR_KEY = 20


def place_options(roles: list[FieldRole | None], first: Record, fields: list[FieldSample]) -> None:
    """Mark the options, and the key to them, among the fields that have no role yet."""
    unknown = [place for place, role in enumerate(roles) if role is None]
    named = [place for place, role in enumerate(roles) if role is FieldRole.OPTION]
    keys = [n for n, role in enumerate(roles) if role in (FieldRole.ANSWER, FieldRole.CORRECT)]
    if FieldRole.WRONG in roles or (named and keys):
        return
    if any(first.names):
        options = named or _series_or_list(unknown, first)
        others = [place for place in unknown if place not in options]
        found = (n for n in keys or others if _is_key(fields[n], [fields[o] for o in options]))
        key = next(found, None)
    else:
        places = range(_FIRST_PLACE_FOR_KEY, min(_LAST_PLACE_FOR_KEY + 1, len(fields)))
        key = next((place for place in places if _is_key(fields[place], fields[1:place])), None)
        options = _options_before(key or 0, fields)
    if options and key is not None:
        roles[key] = roles[key] or FieldRole.CORRECT
        for place in options:
            roles[place] = FieldRole.OPTION


def _is_key(field: FieldSample, options: list[FieldSample]) -> bool:
    """Whether each value is a letter or an option's text. A number may as well be a level."""
    may_count = answer_rank(field.name) == 0 or "correct" in field.name.lower()
    is_copy = any(field.cells == option.cells for option in options)
    return all(
        is_answer_key(cell)
        or (may_count and cell in _SMALL_NUMBERS)
        or (cell and not is_copy and any(cell in _items(each.cells[row]) for each in options))
        for row, cell in enumerate(field.cells)
    )


def _items(cell: str) -> list[str]:
    return [item.replace("\n  ", "\n") for item in cell.removeprefix("- ").split("\n- ")]


def lacks_options(roles: Sequence[FieldRole | None], fields: list[FieldSample]) -> bool:
    """Whether every answer is a bare letter, for options that must be in fields of unknown name."""
    if FieldRole.OPTION in roles or FieldRole.ANSWER not in roles:
        return False
    answers = fields[roles.index(FieldRole.ANSWER)].cells
    are_letters = len(set(answers)) > 1 and all(map(is_answer_key, answers))
    others = list(zip(roles, fields, strict=True))
    are_in_question = any("\n" in c for r, f in others if r is FieldRole.QUESTION for c in f.cells)
    unknown = sum(role is None and bool(field.filled) for role, field in others)
    return are_letters and not are_in_question and unknown > 1


def option_places(roles: Sequence[FieldRole], names: Sequence[str]) -> list[int]:
    """The fields that hold options. Columns `C`, `A`, `B` are put in the order of their letters."""
    places = [place for place, role in enumerate(roles) if role is FieldRole.OPTION]
    plain = {place: plain_name(name) for place, name in enumerate(names) if place in places}
    is_series = len({name[:-1] for name in plain.values()}) == 1
    return sorted(places, key=lambda place: plain.get(place, "")) if is_series else places


def _options_before(key: int, fields: list[FieldSample]) -> list[int]:
    """As in `question,red,green,blue,B`. They start after the last column that never changes."""
    filled = [index for index in range(1, key) if fields[index].filled]
    constant = [i for i in filled if len(set(fields[i].cells)) == 1 < len(fields[i].cells)]
    options = [index for index in filled if index > max(constant, default=0)]
    return options if len(options) > 1 else []


def _series_or_list(unknown: list[int], first: Record) -> list[int]:
    """Fields that are named in a series, such as `opa` and `opb`, or else the only list."""
    series = defaultdict(list)
    for index in unknown:
        series[plain_name(first.names[index])[:-1]].append(index)
    longest = max(series.values(), key=len, default=[])
    if len(longest) > 1 and plain_name(first.names[longest[0]]).endswith(("a", "1")):
        return longest
    fields = ((index, value) for index, value in enumerate(first.values) if index in unknown)
    lists = [index for index, value in fields if isinstance(value, list) and len(value) > 1]
    return lists if len(lists) == 1 else []
