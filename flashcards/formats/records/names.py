"""What a field's name says that it holds."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from flashcards.formats.records.record import SIDES


class FieldRole(StrEnum):
    QUESTION = "question"
    ANSWER = "answer"
    EXTRA = "extra"  # shown under the answer
    CODE = "code"  # shown under the question
    OPTION = "option"  # one choice of a multiple-choice question, or a list of them
    WRONG = "wrong"  # likewise, but the right choice is not among them
    CORRECT = "correct"  # which option is right
    DECK = "deck"
    TAGS = "tags"
    ID = "id"
    NOTE_TYPE = "notetype"
    REVERSE = "reverse"
    STATE = "state"
    DUE = "due"
    INTERVAL = "interval_days"
    EASE = "ease"
    SKIP = "-"


SAYS_NOTHING = 2  # as the rank of a name for an answer
TOPICS = ("category", "subject", "topic", "chapter")  # "Linear algebra" there is one tag
# Of two fields that could be the question, the one whose name comes first here is taken.
_NAMES = {
    FieldRole.QUESTION: "question front q frontside fronttext questiontext side1 sidea frage "
    "vorderseite pregunta anverso recto domanda pergunta frente vraag fråga pytanie вопрос 问题 "
    "正面 質問 問題 表面 질문 cloze clozetext "
    "prompt statement term word expression phrase vocab vocabulary "
    "cue concept headword character begriff wort término terme слово 单词 単語 text",
    FieldRole.ANSWER: "answer back a definition def response meaning translation gloss "
    "backside backtext "
    "answertext correctanswer rightanswer side2 sideb solution antwort rückseite bedeutung "
    "übersetzung respuesta reverso definición traducción significado réponse verso définition "
    "traduction risposta resposta antwoord svar odpowiedź ответ перевод 答案 背面 释义 答え 回答 "
    "裏面 意味 답변",
    FieldRole.EXTRA: "extra backextra note example examplesentence sentence explanation rationale "
    "comment remark description detail mnemonic reading pronunciation pinyin romaji ipa "
    "erklärung explicación explicacion explicação explicacao explication spiegazione",
    FieldRole.CODE: "code codesnippet snippet",
    FieldRole.OPTION: "option choice alternative",
    FieldRole.WRONG: "wrong wronganswer incorrect incorrectanswer distractor",
    FieldRole.CORRECT: "correct correctindex correctoption correctchoice answerindex answerkey "
    "correctanswerindex correctoptionindex",
    FieldRole.DECK: "deck deckname targetdeck",
    FieldRole.TAGS: f"tag label {' '.join(TOPICS)}",
    FieldRole.ID: "id guid uuid cardid noteid",
    FieldRole.NOTE_TYPE: "notetype type model",
    FieldRole.REVERSE: "reverse reversed bothways bidirectional includereverse addreverse "
    "reversible",
    FieldRole.STATE: "state",
    FieldRole.DUE: "due duedate",
    FieldRole.INTERVAL: "intervaldays interval",
    FieldRole.EASE: "ease",
    # What is written about a card, and is never one of its sides.
    FieldRole.SKIP: "key slug no number index source reference url link author date page lesson "
    "level difficulty hint audio image",
}
_ROLE_BY_NAME = {name: role for role, names in _NAMES.items() for name in names.split()}
_QUESTION_NAMES = _NAMES[FieldRole.QUESTION].split()[:-1]  # "text" may as well follow a title
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W\d_]+")  # of `Model Answer`, `answer_html` or `answerHtml`
# A vocabulary list is headed by its languages, or by names such as `word_de`.
_LANGUAGES = frozenset(
    re.findall(
        r"\w+",
        """arabic chinese czech danish deutsch dutch englisch english español finnish français
        french german greek hanzi hebrew hindi inglés italian japanese kanji korean latin mandarin
        norwegian polish portuguese russian spanish swedish turkish ukrainian vietnamese bulgarian
        cantonese catalan croatian hungarian indonesian italiano persian polski português romanian
        serbian slovak spanisch svenska swahili tagalog thai welsh""",
    )
)
_LANGUAGE_CODE = re.compile(r"(?:^[a-z]{2}[_-]|[ _-][a-z]{2}$)")
_BARE_CODE = re.compile("de|en|es|fr|ja|jp|ko|nl|pl|pt|ru|zh")
_NUMBERED_OPTION = re.compile(r"(option|choice|wrong|incorrect|distractor)(?:answer)?[a-h\d]")


def plain_name(name: str) -> str:
    """`Front (HTML)` and `front` are one name."""
    return re.sub(r"\(.*\)|[\W_]", "", name[:60].casefold())


@lru_cache(maxsize=1024)
def role_named(name: str) -> FieldRole | None:
    """None for a name that says nothing about its field."""
    plain = plain_name(name)
    if numbered := _NUMBERED_OPTION.fullmatch(plain):
        plain = numbered[1]
    if role := _ROLE_BY_NAME.get(plain) or _ROLE_BY_NAME.get(plain.removesuffix("s")):
        return role
    if is_language(name):
        return FieldRole.QUESTION  # and a second language becomes the answer
    words = re.findall(r"[^\W_]+", _LANGUAGE_CODE.sub("", name[:60].casefold()))
    rest = "".join(word for word in words if word not in _LANGUAGES)
    role = _ROLE_BY_NAME.get(rest.removesuffix("s"))
    is_text = role in (FieldRole.QUESTION, FieldRole.ANSWER, FieldRole.EXTRA)
    return role if is_text and len(rest) > 1 and not plain.endswith("id") else None


def is_language(name: str) -> bool:
    return plain_name(name) in _LANGUAGES or bool(_BARE_CODE.fullmatch(plain_name(name)))


def question_rank(name: str) -> int:
    """Lowest for the name that says most surely that its field asks: `front` before `word`."""
    surest = [word for word in _words(name) if word in _QUESTION_NAMES[:2]]  # "Exam Question"
    names = (plain_name(name).removesuffix("s"), *surest)
    ranks = (2 * _QUESTION_NAMES.index(n) + (n != names[0]) for n in names if n in _QUESTION_NAMES)
    return next(ranks, 2 * len(_QUESTION_NAMES))


@lru_cache(maxsize=1024)
def answer_rank(name: str) -> int:
    """0 for a name such as `Model Answer`, 1 for one such as `Simple English`, or else 2."""
    words = [word for word in _words(name) if len(word) > 1]
    roles = set(map(role_named, words))
    if FieldRole.EXTRA in roles:  # as in `example_translation`
        return SAYS_NOTHING
    if FieldRole.ANSWER in roles:
        return 0
    return 1 if any(map(is_language, words)) else SAYS_NOTHING


def _words(name: str) -> list[str]:
    return [word.casefold() for word in _WORD.findall(name[:60])]


def names_in_note_type(names: Sequence[str]) -> tuple[str, ...]:
    """An Anki note type's fields as a record's. `Front` and `Back`, or the first two, are sides.

    An id keeps its name and so is not shown, but any other field is an extra.
    """
    known = {}
    for place, words in enumerate(map(_words, names)):
        if words[-1:] in (["id"], ["guid"], ["uuid"]):
            known[place] = names[place]
        elif len(words) == 2 and role_named(words[1]) is FieldRole.REVERSE:  # `Add Reverse`
            known[place] = FieldRole.REVERSE.value
    plain = list(map(plain_name, names))
    places = [place for place in range(len(names)) if place not in known]
    if "front" in plain and "back" in plain:
        places = [plain.index("front"), plain.index("back")]
    known |= zip(places, SIDES, strict=False)
    return tuple(known.get(place, FieldRole.EXTRA.value) for place in range(len(names)))


def names_both_sides(names: list[str]) -> bool:
    """Whether a row is certainly a header. `q,a` might be a card."""
    roles = {role_named(name) for name in names if len(name) > 1}
    return FieldRole.QUESTION in roles and bool(roles & {FieldRole.ANSWER, FieldRole.CORRECT})
