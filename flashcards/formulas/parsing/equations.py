"""A card's statement, and a typed one, read into expressions."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from flashcards.formulas.algebra.expression import Apply, Expression, Name, applications, names_in
from flashcards.formulas.algebra.kinds import NO_HINTS, Hints
from flashcards.formulas.algebra.names import ARROW, BOLD, spelling
from flashcards.formulas.algebra.series import outline
from flashcards.formulas.latex.tokens import FormulaError
from flashcards.formulas.parsing.card_names import FormulaNamer, lone_letters
from flashcards.formulas.parsing.glossary import NO_GLOSSARY, Glossary
from flashcards.formulas.parsing.notation import UNITS
from flashcards.formulas.parsing.parser import MOST_READINGS, readings_of
from flashcards.formulas.parsing.statements import Statement
from flashcards.formulas.parsing.tokens import (
    MOST_TOKENS,
    OPEN,
    UNREAD,
    LimitError,
    Tokens,
    leaves,
    levels_of,
    text_of,
)
from flashcards.formulas.parsing.typed_names import Vocabulary, vocabulary_of

MOST_SIDES = 8
# A d is a differential beside ∂ or ∫, above and below a bar, or alone with a letter: dU = TdS.
_DIFFERENTIAL = re.compile(r"d[^/=+]{0,14}/\(?d[^\W\d_]|^d(?!f)[^\W\d_]=")
# A × between two letters or brackets, and not in a row of them as in m × g × h.
_MAY_CROSS = re.compile(r"(?<![×\w])[^\W\d]\w*×[^\W\d]\w*(?![×\w])|\)×[^\W\d]|[^\W\d]×\(")
# A T is a transpose unless it is also a quantity or a limit, or stands on a sum as in (1 + r)^T.
_TRANSPOSE = re.compile(r"(?<!=\d\))\^(?:T|t(?=[A-Z]))")
_SUM_TO_THE_T = re.compile(r"\(1[-+][^()]*\)\^[Tt]")
_MATRICES = re.compile(
    r"(?i:(?<!confusion )\bmatri(?:x|ces|zen)\b|eigenvector|commutator|quaternion|\b(?:LU|QR) [df])"
    r"|(?:lambda|λ|sigma\^2) ?I\b|matrix\}|\bA ?[xv]\s*=\s*(?:b|\\lambda)\b"
)
# No matrices: concentrations, a small Greek letter that capitals multiply to (τ = RC), and a
# capital before two small letters (I = Prt), of which only one could be a vector.
_OF_NUMBERS = re.compile(r"\[[A-Z]\]|^[α-ω]=[A-Z]+$|=[A-Z][a-z]{2}$")
_ASSUMPTION = re.compile(
    r"independen|uncorrelated|\bi\.?i\.?d\b|disjoint|exclusive|orthogonal|orthonormal|symmetric"
    r"|unitary|idempotent",
    re.IGNORECASE,
)
_NEEDLESS = re.compile(r"[*·]|[(\[]([^-+/()\[\]]*)[)\]]")
_BOOLEAN = re.compile(r"boole|de ?morgan|logic gate", re.IGNORECASE)


class Side(NamedTuple):
    text: str  # as written, with its names settled
    expression: Expression | None
    trouble: str = ""  # why there is no expression

    def is_written_as(self, other: "Side") -> bool:
        """Alike but for needless brackets, times signs and how names are spelled."""
        if self.expression and other.expression:
            return outline(self.expression) == outline(other.expression)
        first, second = (_NEEDLESS.sub(r"\1", spelling(each.text)) for each in (self, other))
        return first == second and UNREAD.text not in first

    def restates(self, card: "Side") -> bool:
        """Whether it only adds brackets that the card may have left off, as (a + b)/2 to a + b/2.

        Nobody writes mc² for (mc)².
        """
        mine, theirs = (re.sub("[*·×]", "", spelling(each.text)) for each in (self, card))
        rest = iter(mine)
        has_same_symbols = re.sub("[()]", "", mine) == re.sub("[()]", "", theirs)
        has_same_bases = mine.count(")^") == theirs.count(")^")
        return has_same_symbols and has_same_bases and all(symbol in rest for symbol in theirs)


class Equation(NamedTuple):
    """One reading of a statement. A bare expression has one side."""

    sides: tuple[Side, ...]
    relations: tuple[str, ...] = ()

    @property
    def is_equality(self) -> bool:
        """Whether it has no relation but `=`, if it has any."""
        return set(self.relations) <= {"="}


class CardFormula(NamedTuple):
    readings: tuple[Equation, ...]  # the most usual first
    vocabulary: Vocabulary
    hints: Hints

    @property
    def definition(self) -> dict[str, Expression]:
        """`{name: meaning}` if it explains one name by others, as `q = 1 − p` does."""
        match self.readings:
            case [Equation((Side(_, Name(name)), Side(_, Apply() as meaning), *_), ("=", *_))]:
                return {name: meaning} if name not in (names_in(meaning) or (name,)) else {}
        return {}


def hints_in(text: str) -> Hints:
    """What the words of a card say about its formulas."""
    return Hints(
        has_matrices=bool(_MATRICES.search(text)),
        is_boolean=bool(_BOOLEAN.search(text)),
        has_assumption=bool(_ASSUMPTION.search(text)),
    )


def runs_typed_apart(card: CardFormula, typed: Statement) -> frozenset[str]:
    """The card's runs of capitals that the typist takes for products: `GM`, for `G*M` or `MG`."""
    runs, words = card.vocabulary.doubtful, [re.sub(r"_.*|\d", "", word) for word in typed.words]
    for run in runs:
        words = [re.sub(re.escape(run), "", word, flags=re.IGNORECASE) for word in words]
    letters = set("".join(word for word in words if len(word) <= 3).upper())
    lone, subject = set(words) - card.vocabulary.names, card.readings[0].sides[0].text
    return frozenset(
        run for run in runs if set(run.upper()) <= letters or (run != subject and set(run) & lone)
    )


def read_card(
    statement: Statement,
    glossary: Glossary = NO_GLOSSARY,
    products: frozenset[str] = frozenset(),
    hints: Hints = NO_HINTS,
    *,
    prefers_factors: bool = False,
) -> CardFormula:
    """`products` are the runs of capitals to take apart."""
    text = statement.text
    namer = FormulaNamer(
        glossary.terms,
        lone_letters(tuple(itertools.chain(*statement.sides))),
        products,
        has_differentials=_has_differentials(statement),
        prefers_factors=prefers_factors,
        has_transposes=_has_transposes(text),
        has_cross_products=ARROW in text or BOLD in text,
    )
    has_subject = len(statement.sides) > 1
    sides = [namer.name(s, is_subject=has_subject and not n) for n, s in enumerate(statement.sides)]
    vectors = {n for n, mark in namer.marked.items() if mark == ARROW or not n[0].isupper()}
    readings = _equations(sides, statement.relations)
    has_matrices = hints.has_matrices or len(vectors) < len(namer.marked)
    may_cross = not namer.has_cross_products and bool(_MAY_CROSS.search(text))
    hints = hints._replace(
        vectors=frozenset(vectors),
        units=_units_after(statement.sides[-1]) | _bracketed_units(sides[-1]),
        has_matrices=has_matrices,
        are_numbers=bool(_OF_NUMBERS.search(text)),
        may_cross=may_cross,
    )
    return CardFormula(readings, vocabulary_of(sides, namer), hints)


def _units_after(side: Tokens) -> frozenset[str]:
    """The letters at its end that are set apart and spell a unit, as in `2t m/s` but not `mgh`."""
    for position, token in enumerate(side[1:], start=1):
        words = frozenset(each.text for each in leaves(side[position:]) if each.is_wordlike)
        is_apart = side[position - 1].ends_operand and (token.spaced or token.kind != "letters")
        if is_apart and token.starts_operand and words <= UNITS:
            return words
    return frozenset()


def _bracketed_units(side: Tokens) -> frozenset[str]:
    """The names in square brackets that are set apart, as in `Force [N]` but not `k[A]`."""
    groups = (t for level in levels_of(side) for t in level if t.is_group("[") and t.spaced)
    return frozenset(token.text for group in groups for token in leaves(group.inner))


def _has_differentials(statement: Statement) -> bool:
    texts = {token.text for side in statement.sides for token in leaves(side)}
    return bool(texts & {"∂", "∫", "int", "integral"} or _DIFFERENTIAL.search(statement.text))


def _has_transposes(text: str) -> bool:
    text = re.sub(r"(∫|int|integral)_.\^T", "", text)
    rest = _TRANSPOSE.sub("", text)
    is_quantity = re.search(r"(?<![A-Za-z])T(?![a-z]{2})", rest) or _SUM_TO_THE_T.search(text)
    return rest != text and not is_quantity


def read_typed(
    statement: Statement, card: CardFormula, other_names: frozenset[str] = frozenset()
) -> tuple[tuple[Equation, ...], Mapping[str, str]]:
    """Its readings, and the card's name for each that was typed in a shorter way."""
    text = statement.text
    namer = card.vocabulary.for_typed(tuple(itertools.chain(*statement.sides)), other_names)
    namer.has_differentials |= _has_differentials(statement) and "d" not in namer.names
    namer.has_transposes |= "T" not in namer.names and bool(re.search(r"\^\W?T", text))
    has_subject = len(statement.sides) > 1
    sides = [namer.name(s, is_subject=has_subject and not n) for n, s in enumerate(statement.sides)]
    return _equations(sides, statement.relations), namer.assumed


def subject_and_bodies(equation: Equation) -> tuple[list[Side], list[Side]]:
    """The sides that name a formula, as in `Recall = TPR = …`, and those that give it."""
    sides = list(equation.sides)
    if len(sides) == 1:
        return [], sides
    if not equation.is_equality:
        return sides[:1], sides[1:]
    first = sides[0].expression
    is_formula = isinstance(first, Apply) and first.operator in ("+", "-", "*", "/", "sqrt")
    is_formula = is_formula and not (first and applications(first, "d", "call"))
    if len(sides) == 2 and is_formula and isinstance(sides[1].expression, Name):
        sides.reverse()  # ma = F
    count = 1
    while count < len(sides) - 1 and isinstance(sides[count].expression, Name):
        count += 1
    return sides[:count], sides[count:]


def _equations(sides: Sequence[Tokens], relations: tuple[str, ...]) -> tuple[Equation, ...]:
    if len(sides) > MOST_SIDES:
        raise LimitError(f"The formula has more than {MOST_SIDES} sides.")
    combinations = itertools.islice(itertools.product(*map(_side_readings, sides)), MOST_READINGS)
    return tuple(Equation(each, relations) for each in combinations)


def _side_readings(tokens: Tokens) -> list[Side]:
    while len(tokens) == 1 and tokens[0].text == OPEN:
        tokens = tokens[0].inner
    if sum(token.starts_operand for token in leaves(tokens)) > MOST_TOKENS / 2:
        raise LimitError(f"The formula has more than {MOST_TOKENS} symbols.")  # with implied ×
    try:
        return [Side(text_of(tokens), expression) for expression in readings_of(tokens)]
    except LimitError:
        raise
    except FormulaError as error:
        return [Side(text_of(tokens), None, str(error))]
