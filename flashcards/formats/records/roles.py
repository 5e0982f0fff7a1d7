"""Which field is the question, which the answer, and what the others are.

Names decide first. Where they say nothing, the first field of words asks and the others are all
shown with the answer, so that nothing is lost if the second was not the meaning.
"""

import re
from collections.abc import Sequence

from flashcards.formats.records.content import ENOUGH_TO_JUDGE, FieldSample, sample_fields
from flashcards.formats.records.names import (
    SAYS_NOTHING,
    FieldRole,
    answer_rank,
    is_language,
    plain_name,
    question_rank,
    role_named,
)
from flashcards.formats.records.option_fields import lacks_options, place_options
from flashcards.formats.records.record import Record

_QUESTION, _ANSWER, _EXTRA = FieldRole.QUESTION, FieldRole.ANSWER, FieldRole.EXTRA
# A table with one of these was made for Anki, where the first field asks.
_ANKI_MARK = re.compile(r"\[sound:|<img |<br ?/?>")
_FEWEST_OPTIONS = 3
_LABELS = (FieldRole.TAGS, FieldRole.STATE)


def find_roles(records: Sequence[Record]) -> list[FieldRole] | None:
    """The role of each field of records that share their names, or None if that is not clear."""
    fields = sample_fields(records[0].names, [record.values for record in records])
    roles = roles_by_name(records[0].names)
    place_options(roles, records[0], fields)
    if lacks_options(roles, fields):
        return None
    is_answered = _ANSWER in roles or FieldRole.OPTION in roles
    sides = _could_be_sides(roles, fields, wanted=1 if is_answered else 2)
    if not sides:  # if its question column is empty, each record will say so
        return [r or FieldRole.SKIP for r in roles] if is_answered and _QUESTION in roles else None
    question = min(sides, key=lambda side: (question_rank(side.name), not side.has_question_marks))
    answers: list[FieldSample] | None = []
    if not (is_answered or (question.name and question.share_of_clozes == 1)):
        answers = _answers(question, sides, roles, fields)
    if answers is None:
        return None
    chosen = dict.fromkeys(answers, _EXTRA) | dict.fromkeys(answers[:1], _ANSWER)
    chosen[question] = _QUESTION
    return [
        chosen.get(field) or _other_role(role, field, place > fields.index(question))
        for place, (role, field) in enumerate(zip(roles, fields, strict=True))
    ]


def _answers(
    question: FieldSample,
    sides: list[FieldSample],
    roles: Sequence[FieldRole | None],
    fields: list[FieldSample],
) -> list[FieldSample] | None:
    """The fields that answer where none is named so, the likeliest first. None if unclear."""
    answers = [side for side in sides if side is not question]
    answers.sort(key=lambda side: answer_rank(side.name))
    if answers:
        is_clear = _is_clear(question, answers, fields)
    else:
        answers = [f for r, f in zip(roles, fields, strict=True) if r is _EXTRA and f.filled][:1]
        # The sum in `date,description,amount` is no question.
        could_ask = question.is_worded or bool(role_named(question.name)) or question is fields[0]
        is_clear = could_ask and bool(answers or question.share_of_clozes)
    if not is_clear:
        return None
    following = fields[fields.index(question) + 1 :][:1]
    return [field for field in following if answers and _answers_briefly(question, field)] + answers


def _answers_briefly(question: FieldSample, following: FieldSample) -> bool:
    """Whether the next field answers though it has no words, or the same few: `When?,476,Rome`."""
    if not following.name:
        has_sign = question.has_question_marks or following.is_bare_answers
        return has_sign and following.is_mostly_filled
    is_free = role_named(following.name) in (None, FieldRole.CORRECT)
    return is_free and question.has_question_marks and following.is_bare_answers


def first_side(fields: list[FieldSample]) -> int:
    """The place of the first field that could be asked, after any ids, row numbers and labels."""
    sides = [field for field in fields if field.is_worded and not field.is_labels]
    first = fields[0]
    is_bookkeeping = first.counts_rows or first.is_ids or (first.is_worded and first.is_labels)
    return fields.index(sides[0]) if is_bookkeeping and len(sides) > 1 else 0


def roles_by_name(names: Sequence[str]) -> list[FieldRole | None]:
    roles = list(map(role_named, names))
    plain = list(map(plain_name, names))
    if "a" in plain and "b" in plain:  # then "A" is the first choice, and not short for "answer"
        lettered = (name in tuple("abcdef") for name in plain)
        roles = [
            FieldRole.OPTION if is_letter else r
            for is_letter, r in zip(lettered, roles, strict=True)
        ]
    if "translation" in plain and sum(map(is_language, names)) > 1:  # it is that of an example
        roles[plain.index("translation")] = _EXTRA
    if "source" in plain and "target" in plain:  # two languages, and no reference
        roles[plain.index("source")] = _QUESTION
    return roles


def _could_be_sides(
    roles: Sequence[FieldRole | None], fields: list[FieldSample], wanted: int
) -> list[FieldSample]:
    """Fields of varied words. Numbers, then repeated labels, only if there are too few of those."""
    filled = [(role, field) for role, field in zip(roles, fields, strict=True) if field.filled]
    sides = [field for role, field in filled if role in (None, _QUESTION)]
    if len(sides) < wanted and _QUESTION not in roles:  # a `topic` that never repeats is a title
        titles = [f for role, f in filled if role in _LABELS or f.name.lower() == "key"]
        sides = [f for _, f in filled if f in sides or (f in titles and not f.is_labels)]
    if len(sides) == len(filled) <= 2:
        return sides
    named = [field for role, field in filled if role is _QUESTION]
    usable = [f for f in sides if f in named or (f.is_mostly_filled and f.is_readable)]
    varied = [f for f in usable if f in named or not f.is_labels]
    worded = [f for f in varied if f in named or f.is_worded]
    if len(worded) >= wanted or (worded and _EXTRA in roles):
        return worded
    return varied if len(varied) >= wanted else usable


def _is_clear(question: FieldSample, answers: list[FieldSample], fields: list[FieldSample]) -> bool:
    """Whether a name, or the way in which the fields differ, shows that this one is asked."""
    if any(role_named(side.name) or answer_rank(side.name) < SAYS_NOTHING for side in answers):
        return True
    is_named = bool(role_named(question.name)) or plain_name(question.name) == "title"
    if not is_named and 2 * sum(field.is_numeric for field in fields) > max(len(fields), 3):
        return False  # a table of measurements
    if len(answers) == 1 or any(_ANKI_MARK.search(field.cells[0]) for field in fields):
        return True
    if question.is_questions:  # unless what follows are options, with no sign of the right one
        return len(answers) < _FEWEST_OPTIONS or answers[0].could_explain(answers[1])
    if not is_named and any(field.has_question_marks for field in fields):
        return False  # one prompt such as "der, die or das?" on every row, about some other field
    stands_apart = any(answer.could_explain(question) for answer in answers)
    return is_named or (stands_apart and len(question.cells) >= ENOUGH_TO_JUDGE)


def _other_role(role: FieldRole | None, field: FieldSample, follows_question: bool) -> FieldRole:
    """A further column with no name holds tags, as Anki's users write them, or a few remarks."""
    if role or field.name or not field.is_worded:
        return role if role and role is not _QUESTION else FieldRole.SKIP
    if field.is_mostly_filled and field.is_labels:
        return FieldRole.TAGS
    return _EXTRA if follows_question else FieldRole.SKIP
