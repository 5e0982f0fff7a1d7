"""Cards anywhere in JSON, in YAML, or in a note's front matter."""

from collections import Counter
from collections.abc import Iterator, Sequence
from json import JSONDecodeError

from flashcards.formats.kinds import JSON_ENDINGS, MARKDOWN_ENDINGS, YAML_ENDINGS
from flashcards.formats.parsed_deck import MOST_SHARED_TAGS, merged
from flashcards.formats.read_options import Hint, UnclearError
from flashcards.formats.records.entries import deck_named, left_out, split_tags
from flashcards.formats.records.names import FieldRole, answer_rank, names_in_note_type, role_named
from flashcards.formats.records.record import SIDES, FieldValue, Record
from flashcards.formats.shapes.json_tree import parse_json
from flashcards.formats.shapes.shape import NO_RECORDS, DeckFile, Evidence, FoundRecords, Shape
from flashcards.formats.yaml.keys import pairs_of
from flashcards.formats.yaml.recovery import parse_what_can_be
from flashcards.formats.yaml.tree import Container, Node, PastLimitError, SuspectScalar
from flashcards.problems import FlashcardsError, Problem

_ANSWERING = {FieldRole.ANSWER, FieldRole.OPTION, FieldRole.WRONG}
_MOST_SETTINGS = 10  # keys such as title and author, beside the one that holds the cards
_MOST_FIELDS = 50  # with more it is a dictionary, which may well list "question" and "answer"
_FEWEST_IN_SECTION = 5  # objects in a list; a word has fewer senses or examples
_TIMES_THE_SETTINGS = 10
_IN_ONE_CARD = {"title": "question", "body": "answer", "content": "answer"}
_SPACES_IN_NAME = 4
_TOP = Record(0, (), ())


def find(file: DeckFile) -> FoundRecords:
    is_note = file.ends_with(MARKDOWN_ENDINGS)
    if is_note and not _may_hold_cards(file.layout.front_matter):
        return NO_RECORDS
    documents, problems = _parse(file, file.layout.front_matter if is_note else file.text)
    walk = _Walk(file)
    records, evidence = list(walk.named(documents, _TOP)), Evidence.DECLARED
    if records and is_note:
        body = file.layout.text(0, len(file.layout.rows))
        records = [_answered_by(body, record) for record in records]
    elif is_note:
        records, evidence = list(_note_as_card(file, documents)), Evidence.COMMON
    elif not records:
        tops = [documents] if file.ends_with((".jsonl",)) else documents.items
        records = [r for top in tops if isinstance(top, Container) for r in walk.whole(top)]
        records, evidence = _without_settings(records), Evidence.REGULAR
    return FoundRecords(records, evidence, [*problems, *walk.problems])


def _may_hold_cards(front_matter: str) -> bool:
    lowered = front_matter.lower()
    return any(sign in lowered for sign in ("card", "question", "front", "term", "word"))


def _parse(file: DeckFile, text: str) -> tuple[Container, list[Problem]]:
    try:
        if file.ends_with(JSON_ENDINGS):
            return parse_json(text, has_lines=file.ends_with((".jsonl",))), []
        documents, _, problems = parse_what_can_be(file.path, text)
    except JSONDecodeError as error:
        raise FlashcardsError(
            f"{file.path}:{error.lineno}: this is not valid JSON ({error.msg}). Mend that line."
        ) from error
    except PastLimitError as error:
        raise FlashcardsError(f"{file.path}:{error.line}: not read, because {error}.") from error
    return documents, problems


def _answered_by(body: str, record: Record) -> Record:
    """A card in front matter whose answer is left empty asks about the note below it."""
    roles = list(map(role_named, record.names))
    if FieldRole.OPTION in roles:
        return record
    pairs = zip(roles, record.values, strict=False)
    return record._replace(values=[v or (body if r is FieldRole.ANSWER else "") for r, v in pairs])


def _note_as_card(file: DeckFile, documents: Container) -> Iterator[Record]:
    """The question is a property of the note, and its body is the answer."""
    layout, end = file.layout, len(file.layout.rows)
    for document in _objects(documents.items[:1]):
        for name, value in _fields(document).items():
            if isinstance(value, str) and role_named(name) is FieldRole.QUESTION:
                yield layout.record(0, end, value, layout.text(0, end))._replace(line=1)
                return


def _names(mapping: Container) -> tuple[str, ...]:
    return tuple(key if isinstance(key, str) else "" for key in mapping.items[::2])


def _fields(mapping: Container) -> dict[str, Node]:
    """An object's fields, with those that it wraps under the key `fields` or `data`."""
    fields: dict[str, Node] = {}
    for name, node in zip(_names(mapping), mapping.items[1::2], strict=True):
        if isinstance(node, Container) and node.is_mapping and name in ("fields", "data"):
            fields |= _fields(node)
        else:
            fields[name] = node
    return fields


def _values(mapping: Container, names: Sequence[str]) -> list[Node]:
    fields = _fields(mapping)
    return [fields.get(name, "") for name in names]


def _is_card(node: Node) -> bool:
    """Whether a mapping's keys name a question and something that answers it."""
    if not (isinstance(node, Container) and node.is_mapping) or len(node.items) > 2 * _MOST_FIELDS:
        return False
    roles = list(map(role_named, _names(node)))
    values = node.items[1::2]
    asked = [v for role, v in zip(roles, values, strict=True) if role is FieldRole.QUESTION]
    if not any(isinstance(value, str) for value in asked):
        return False
    is_cloze = any(isinstance(value, str) and "{{c" in value for value in asked)
    is_answered = not _ANSWERING.isdisjoint(roles) or 0 in map(answer_rank, _names(node))
    return is_cloze or len(asked) > 1 or is_answered


def _is_answer(node: Node) -> bool:
    """Whether a value could answer its key: text, a list of texts, or `{definition: …}`."""
    if isinstance(node, str):
        return True
    if node.is_mapping:
        return FieldRole.ANSWER in map(role_named, _names(node))
    return all(isinstance(item, str) for item in node.items)


def _holds_records(node: Node) -> bool:
    return isinstance(node, Container) and bool(node.items) and not _is_answer(node)


def _objects(nodes: Sequence[Node]) -> list[Container]:
    return [node for node in nodes if isinstance(node, Container) and node.is_mapping]


def _are_sections(objects: Sequence[Container]) -> bool:
    """Whether objects are like `{"lesson": 1, "words": […]}`, and only hold the records."""
    inside = (node for each in objects for node in each.items if isinstance(node, Container))
    return sum(len(_objects(node.items)) for node in inside) >= _FEWEST_IN_SECTION * len(objects)


def _shared_names(objects: Sequence[Container]) -> tuple[str, ...]:
    """The keys of objects that are of one kind, or none if most keys are not repeated."""
    uses = Counter(name for each in objects for name in _fields(each))
    are_alike = len(objects) > 1 and 3 * uses.total() > len(uses) * max(4, len(objects) // 2)
    return tuple(uses) if are_alike else ()


def _without_settings(records: list[Record]) -> list[Record]:
    """Beside a long list of one kind, a few records of another describe the deck."""
    kinds = Counter(record.names for record in records)
    most = max(kinds.values(), default=0)
    return [record for record in records if _TIMES_THE_SETTINGS * kinds[record.names] > most]


def _note_types(models: Container) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The id of each note type that CrowdAnki lists, and the names for its notes' fields."""
    for model in _objects(models.items):
        uuid, fields = _values(model, ["crowdanki_uuid", "flds"])
        if isinstance(fields, Container):
            names = [str(_fields(field).get("name")) for field in _objects(fields.items)]
            yield str(uuid), names_in_note_type(names)


class _Walk:
    """`place` is a record of what cards inherit there: deck, tags, headings and `reverse`."""

    def __init__(self, file: DeckFile) -> None:
        self._path, self._is_question_named = file.path, "question" in file.options.columns
        self.problems: list[Problem] = []
        self._note_types: dict[str, tuple[str, ...]] = {}

    def named(self, container: Container, place: Record) -> Iterator[Record]:
        """The cards that are known by their keys. Their neighbours in a list are cards too."""
        if container.is_mapping:
            place = self._inside(container, place)
        usual = next((_names(node) for node in _objects(container.items) if _is_card(node)), ())
        keys = _names(container) if container.is_mapping else ("",) * len(container.items)
        values = container.items[1::2] if container.is_mapping else container.items
        for key, node in zip(keys, values, strict=True):
            if not isinstance(node, Container):
                continue
            if _is_card(node):
                yield from self._record(node.line, _names(node), node.items[1::2], place)
            elif inner := list(self.named(node, place)):
                yield from inner
            elif usual and node.is_mapping and not container.is_mapping:
                # One that lacks a side is reported, and no other field takes that side's place.
                names = usual if set(_names(node)) < set(usual) else tuple(_fields(node))
                yield from self._record(node.line, names, _values(node, names), place)
            elif key == "fields" and not node.is_mapping and {"guid", "tags"} & set(keys):
                # An Anki note, as CrowdAnki and genanki list it.
                (model,) = _values(container, ["note_model_uuid"])
                names = self._note_types.get(str(model)) or (*SIDES, *["extra"] * len(node.items))
                yield from self._record(container.line, names, node.items, place)

    def whole(self, document: Container) -> Iterator[Record]:
        """A file may be one card, whose title asks: `{"title": …, "back": …}`."""
        fields = _fields(document) if document.is_mapping else {}
        names = tuple(_IN_ONE_CARD.get(name, name) for name in fields)
        by_role = dict(zip(map(role_named, names), fields, strict=True))
        is_card = FieldRole.QUESTION in by_role and FieldRole.ANSWER in by_role
        if not is_card or len(names) > _MOST_FIELDS or _are_sections([document]):
            return self.unnamed(document, _TOP)
        if self._is_question_named:
            return self._record(document.line, tuple(fields), [*fields.values()], _TOP)
        for name, value in zip(names, fields.values(), strict=True):
            # Beside a sentence under an unknown key, such as `hook`, a title may only be a name.
            is_sentence = isinstance(value, str) and value.count(" ") > _SPACES_IN_NAME
            if is_sentence and not role_named(name):
                cause = f"{self._path}:{document.line}: either its title or its {name} could ask."
                sides = f"question={name},answer={by_role[FieldRole.ANSWER]}"
                raise UnclearError(cause, Hint("Name the sides", "columns", sides))
        return self._record(document.line, names, [*fields.values()], _TOP)

    def unnamed(self, container: Container, place: Record) -> Iterator[Record]:
        """Lists of objects or of pairs, and maps from questions to answers or to objects."""
        objects = _objects(container.items)
        names = () if _are_sections(objects) else _shared_names(objects)
        if container.is_mapping and names:
            for key, node, line in pairs_of(container):
                if isinstance(node, Container) and node.is_mapping:
                    yield from self._record(line, ("", *names), [key, *_values(node, names)], place)
        elif container.is_mapping:
            yield from self._pairs(container, place)
        else:
            for node in container.items:
                if not isinstance(node, Container):
                    continue
                if not node.is_mapping:
                    yield from self._record(node.line, ("",) * len(node.items), node.items, place)
                elif len(node.items) == 2 or (not names and _are_sections([node])):
                    yield from self.unnamed(node, place)
                else:
                    own = names or tuple(_fields(node))
                    yield from self._record(node.line, own, _values(node, own), place)

    def _pairs(self, mapping: Container, place: Record) -> Iterator[Record]:
        pairs = pairs_of(mapping)
        is_flat = 2 * sum(_is_answer(value) for _, value, _ in pairs) > len(pairs)
        is_flat &= not any(map(_holds_records, mapping.items)) or len(pairs) > _MOST_SETTINGS
        for key, value, line in pairs:
            if is_flat and isinstance(value, str) and "{{c" in value:  # its key is only a name
                yield from self._record(line, SIDES[:1], [value], place)
            elif is_flat:
                yield from self._record(line, SIDES, [key, value], place)
            elif isinstance(value, Container):
                yield from self.unnamed(value, self._inside(mapping, place))

    def _inside(self, mapping: Container, place: Record) -> Record:
        for name, value in zip(_names(mapping), mapping.items[1::2], strict=True):
            role = role_named(name)
            if role is FieldRole.DECK and isinstance(value, str):
                place = place._replace(deck=deck_named(value.strip()))
            elif role is FieldRole.TAGS and name.lower().startswith("tag"):
                items = split_tags(value) if isinstance(value, str) else value.items
                tags = tuple(item for item in items if isinstance(item, str) and item)
                place = place._replace(tags=merged(place.tags, tags)[:MOST_SHARED_TAGS])
            elif role is FieldRole.REVERSE and isinstance(value, str):
                place = place._replace(names=(name,), values=(value,))
            elif name == "note_models" and isinstance(value, Container):
                self._note_types |= _note_types(value)
            elif name in ("title", "name") and isinstance(value, str) and value:
                place = place._replace(headings=(*place.headings, value))
        return place

    def _record(
        self, line: int, names: tuple[str, ...], nodes: list[Node], place: Record
    ) -> Iterator[Record]:
        try:
            values = [*map(_value, nodes[: len(names)])]
            if any(names):  # its own fields come first, and so count before those it inherits
                names, values = (*names[: len(values)], *place.names), [*values, *place.values]
            yield place._replace(line=line, names=names, values=values)
        except ValueError as fault:
            self.problems.append(left_out(self._path, line, str(fault)))


def _value(node: Node) -> FieldValue:
    """Raises ValueError, with the remedy, for text that YAML has spoiled."""
    if isinstance(node, SuspectScalar) and node.command:
        raise ValueError(f'YAML reads "{node.command}" as an escape. Use single quotes')
    if isinstance(node, str):
        return node
    if node.is_mapping:
        return dict(zip(_names(node), map(_value, node.items[1::2]), strict=True))
    return list(map(_value, node.items))


SHAPE = Shape("data", "in JSON or YAML", JSON_ENDINGS + YAML_ENDINGS + MARKDOWN_ENDINGS, find)
