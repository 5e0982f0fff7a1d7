"""The maths in a card's answer, whether it stands alone, in a sentence, or without delimiters."""

import re
from typing import NamedTuple

from flashcards.formulas.algebra.names import LETTER_NAMED, is_word
from flashcards.formulas.latex.macros import Macros
from flashcards.formulas.latex.tokens import FormulaError
from flashcards.formulas.parsing.notation import FILLERS, FUNCTIONS
from flashcards.formulas.parsing.statements import (
    EVENTS_IN_WORDS,
    Statement,
    StatementRole,
    latex_statements,
    plain_statements,
)
from flashcards.markup.maths import find_maths
from flashcards.markup.plain_text import plain_text
from flashcards.markup.signs import has_html, is_code_span, may_have_code

MOST_ANSWER_CHARACTERS = 10_000
MOST_STATEMENTS = 24

# What the prose before a formula says of it. The first that fits decides.
_ROLES: dict[StatementRole, re.Pattern[str]] = {
    "definition": re.compile(r"\b(?:where|wobei)\b|\b(?:with|mit)\W*$", re.IGNORECASE),
    "alternative": re.compile(r"\b(?:or|equivalently|i\.e|that is|so|hence|also)\b[^.]*$", re.I),
    "condition": re.compile(
        r"(?:\b(?:if|when|for|given|since|let|e\.g\.|example:?|sei(?:en)?|für)\s*"
        r"|(?:^|[.\n]\s*)(?:if|when|for)\b(?![^,]*(?:,|\bis\b|\bthen\b))[^.]*)$",
        re.IGNORECASE,
    ),
}
_DENIES = re.compile(r"(?:\b(?:not|never|unlike|rather than|instead of)|n['’]t)(?: \w+)?\W*$", re.I)
_ASKS_FOR_FORMULA = re.compile(r"formula|equation|calculat|comput|ratio|defin", re.IGNORECASE)
_CODE = re.compile(r"[;{}]\s*$|\w\.[a-z]\w*\(|==|\+\+|--|->|://|[\"@&]|\w\[|\+=", re.MULTILINE)
_CALL_OR_PRIME = re.compile(r"[^\W\d][(\[]|\b[^\W\d]'(?:\w\b|$)|\)'")
_WIDE_PUNCTUATION = str.maketrans({"，": ", ", "。": ". ", "：": ": ", "（": "(", "）": ")"})
_OPERATORS = "=≈~∼∨∧∪∩+*×·/÷^−-"


class Answer(NamedTuple):
    statements: tuple[Statement, ...] = ()  # but for those that the card says are mistakes
    formulas: tuple[Statement, ...] = ()  # the statements that are an answer, not an aside
    ending: str = ""  # the prose after the last of them

    @property
    def opening(self) -> Statement | None:
        """The formula that the answer starts with, if only a clause such as "For x > 0," leads."""
        return next(filter(_opens, self.formulas[:1]), None)

    @property
    def definitions(self) -> list[Statement]:
        return [each for each in self.statements if each.role == "definition"]


def _opens(first: Statement) -> bool:
    return first.role == "main" and not re.search(r"\w[^,]*$", first.lead_in)


def as_answer(text: str) -> str:
    """Text that was offered as a formula, with the dollar signs that an answer would have."""
    if _is_wording(text.strip()) or has_html(text):
        return text
    is_prose = re.search(r"(?<![\w\\{])[a-zA-Z]{2,} [a-z]{2,}\b", re.sub(r"\{[^{}]*\}", "", text))
    is_keyboard = "\\" not in text and re.search(r"[a-z]{3}|\*\*|\^[-(]|[_^]\w\w|[²³√]", text)
    if "$" in text or any(find_maths(text)):
        return text
    if "\\" not in text and (is_prose or is_keyboard) and _plain_spans(text, "formula"):
        return text
    return text if is_prose and "\\" not in text else f"$${text}$$"


def _is_wording(text: str) -> bool:
    """Whether it is words, an amount or a version."""
    if re.fullmatch(r"[A-Za-z]+|[^\W\d_]{4,}|[-+\d.,%/ e]+(?:°\w?)?|v\d+\.[\d.]+", text):
        return True
    runs = re.findall(r"[^\W\d_]+", text)
    has_word = any(is_word(run) and run not in (*FUNCTIONS, *LETTER_NAMED) for run in runs)
    return has_word and bool(re.fullmatch(r"(?:[^\W_]|[ ,.'’%])+", text))


def is_bare_formula(answer: str, typed: str) -> bool:
    """Whether an answer with no operator and no dollar signs is a formula, as `X'X` is.

    `mgh` and `cat` look alike, and `A or B` may be a choice. What is typed tells them apart.
    """
    runs = re.findall(r"[A-Z](?=[A-Z]*\)')|[^\W\d_]+", answer)  # (AB)' is A times B
    is_symbolic = all(len(run) == 1 or run in (*FUNCTIONS, "and", "or") for run in runs)
    if is_symbolic and _CALL_OR_PRIME.search(answer):
        is_code = may_have_code(answer) or _CODE.search(answer.replace("E[", ""))  # v[i], not E[X]
        return not is_code and typed.strip() not in runs  # the carbon of C(s) is no function
    if EVENTS_IN_WORDS.fullmatch(answer):
        return bool(re.search(r"[∨∧∪∩\\]", typed))
    is_run = answer.isalpha() and not is_word(answer)
    is_spaced_out = re.fullmatch(r"\w(?: \w)+", typed.strip()) and not answer.isupper()  # not DNA
    return is_run and bool(is_spaced_out or re.search(r"[*×·/^=\\]|\w\+\w", typed))


def read_answer(answer: str, macros: Macros, question: str = "") -> Answer:
    """The maths of an answer; none if it is words. Raises FormulaError if none can be read."""
    if len(answer) > MOST_ANSWER_CHARACTERS:
        return Answer()
    text, spans, is_latex = _spans(answer, question)
    statements: list[Statement] = []
    errors: list[FormulaError] = []
    position, prose, role = 0, "", _role("", "main")
    for start, end, source in spans[: 2 * MOST_STATEMENTS]:
        prose, position = prose + text[position:start], end
        role = _role(prose, role)
        try:
            found = latex_statements(source, macros) if is_latex else plain_statements(source)
        except FormulaError as error:
            errors.append(error)
            continue
        if len(spans) > 1 and all(each.is_mention for each in found):
            prose += source  # the n of "where n is the size"
            continue
        found = [] if _DENIES.search(prose) else found
        found[:1] = [each._replace(lead_in=prose) for each in found[:1]]
        statements += [each._replace(role=role) if each.role == "main" else each for each in found]
        prose = ""
    if errors and not statements:
        raise errors[0]
    if re.search(r"[^\W\d]{2}", text[: spans[0][0]] + text[position:] if spans else ""):
        statements = [each for each in statements if not each.is_mention]
    statements = statements[:MOST_STATEMENTS]
    return Answer(tuple(statements), _answers(statements), prose + text[position:])


def _spans(answer: str, question: str) -> tuple[str, list[tuple[int, int, str]], bool]:
    """The visible text, the start, end and source of its maths, and whether that is LaTeX."""
    if not any(find_maths(answer)) and re.search(r"\\[a-zA-Z]{2}|[_^]\{", answer):
        is_code = may_have_code(answer) or ":\\" in answer  # C:\temp
        return answer, [] if is_code else [(0, len(answer), answer)], True
    text = plain_text(answer).translate(_WIDE_PUNCTUATION)
    spans: list[tuple[int, int, str]] = []
    for each in find_maths(text):
        start, end, tex = spans[-1] if spans else (0, 0, "")
        goes_on = tex.rstrip().endswith("=") or each.tex.lstrip().startswith("=")
        if spans and goes_on and not re.search(r"(?<![\\\w])\w", text[end : each.start]):
            spans[-1] = start, each.end, f"{tex} {each.tex}"  # $a =$ $b$ is one formula
        else:
            spans.append((each.start, each.end, each.tex))
    if spans:
        return text, spans, True
    is_formula = is_code_span(answer) and _ASKS_FOR_FORMULA.search(question)
    is_code = may_have_code(answer) and not is_formula
    return text, [] if is_code else _plain_spans(text, question), False


def _role(prose: str, previous: StatementRole) -> StatementRole:
    """A list of definitions goes on to the end of the sentence."""
    told = (role for role, pattern in _ROLES.items() if pattern.search(prose[-200:]))
    goes_on = previous == "definition" and not re.search(r"\.\s|,\s*\w+ \w+", prose)
    return next(told, previous if goes_on else "main")


def _answers(statements: list[Statement]) -> tuple[Statement, ...]:
    """The opening formula, the last, and any of about the greatest size. An aside if largest."""
    stated = [each for each in statements if each.role not in ("definition", "condition")]
    largest = max((each.size for each in stated), default=0)
    relations = [each for each in stated if each.relations]
    return tuple(
        each
        for each in statements
        if (
            each in stated
            and (each.size >= min(largest / 2, 7) or each in (relations or stated)[-1:])
        )
        or (each == statements[0] and _opens(each))
        or (each.size > largest and (each.role == "condition" or not relations))
    )


def _plain_spans(text: str, question: str) -> list[tuple[int, int, str]]:
    if may_have_code(text) or _CODE.search(text):
        return []
    return [
        (line.start() + start, line.start() + end, line[0][start:end])
        for line in re.finditer(r"[^\n]+", text)
        for start, end in plain_formulas(line[0])
        if _is_maths(line[0][start:end], question)
    ]


def plain_formulas(line: str) -> list[tuple[int, int]]:
    """The stretches of a line that operators and brackets hold together."""
    stretches: list[tuple[int, int]] = []
    depth, previous = 0, ""
    for clause in re.finditer(r"\S+", line):
        chunk = clause[0]
        if stretches and (depth > 0 or _holds(line[slice(*stretches[-1])], previous, chunk)):
            stretches[-1] = (stretches[-1][0], clause.end())
        else:
            stretches.append(clause.span())
        depth = max(0, depth + chunk.count("(") - chunk.count(")"))
        previous = chunk
    return [
        (start, start + len(line[start:end].rstrip(".,;:?")))
        for start, end in stretches
        if re.search(f"[√²³{_OPERATORS}]", line[start:end])
    ]


def _holds(before: str, previous: str, chunk: str) -> bool:
    if previous[-1] in _OPERATORS or chunk[0] in _OPERATORS:
        return True
    if previous[-1] in ".,;:?" or re.match(r"\([a-z]{3,}(\)|$|,)", chunk):
        return False
    # Inside a formula, words make a phrase (`net income`), and letters a product (`m g h`).
    if "of" in (previous, chunk) and "=" in before:
        return previous == "of" or is_word(previous)  # the height of the column
    return FILLERS.isdisjoint(word.lower().strip(",.:") for word in (previous, chunk))


def _is_maths(source: str, question: str) -> bool:
    """Tells `a/b` from `and/or`, `km/h`, `Ctrl+C` and `1914-1918`."""
    letters = re.findall(r"[^\W\d_]+", source)
    has_words = any(is_word(run) and run not in (*FUNCTIONS, *LETTER_NAMED) for run in letters)
    if re.search(r"[\w)!|\]%]\s*[*×·÷^]+\s*[-\w(√|{]|√|[²³]\s*[-+/=]|\w[²³]$", source):
        return True
    if re.search(r"[∨∧∪∩]|\b[A-Z] ?[~∼] ?\w+\(", source):
        return True
    sides = re.split("[=≈]", source)
    if len(sides) > 1:
        return not has_words or bool(re.search(r"[+/−]| [-x] ", sides[-1]))
    bracketed = re.search(r"[+/−-]\s*\(|\)\s*[+/−-]|\([^()]*[+−][^()]*\)|[a-z]\(\w+[-/]", source)
    if bracketed and (not has_words or "/" in source):
        return True
    if re.search(r"\w\s*[+/]\s*\w| [-−] ", source) and letters:
        symbolic = all(len(run) == 1 or run in (*FUNCTIONS, *LETTER_NAMED) for run in letters)
        return (symbolic and source not in ("I/O", "N/A", "n/a")) or bool(
            _ASKS_FOR_FORMULA.search(question) and "and/or" not in source
        )
    return False
