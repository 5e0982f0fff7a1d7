"""Two formulas as LaTeX, each with the parts marked that the other lacks."""

from collections.abc import Hashable

from flashcards.formulas.algebra.expression import Apply, Expression, Name, apply, factors_of, walk
from flashcards.formulas.algebra.printing import to_tex
from flashcards.formulas.parsing.equations import Equation

_ANY_ORDER = ("+", "*", "∪", "∩")
_SAME_AS = {"∨": "∪", "∧": "∩"}


def side_by_side(card: Equation, typed: Equation) -> tuple[str, str]:
    """The card's subject is left out if none was typed."""
    if len(typed.sides) == 1 and card.relations:
        shared = [len(_forms(card._replace(sides=(s,))) & _forms(typed)) for s in card.sides[1:]]
        card = Equation((card.sides[1 + shared.index(max(shared))],))
    return equation_tex(card, typed), equation_tex(typed, card)


def equation_tex(equation: Equation, other: Equation | None = None) -> str:
    """With `other`, what that lacks is marked. A side that was not read stands as it is."""
    sides = [side.expression or Name(side.text) for side in equation.sides]
    texts = [to_tex(_marked(side, _forms(other)) if other else side) for side in sides]
    return "".join(
        f"{a} {b} " for a, b in zip(texts, (*equation.relations, ""), strict=True)
    ).strip()


def _forms(equation: Equation) -> set[Hashable]:
    return {_form(p) for side in equation.sides if side.expression for p in walk(side.expression)}


def _form(part: Expression) -> Hashable:
    """Equal for parts that differ only in the order of their terms or factors."""
    if not isinstance(part, Apply):
        return part.text
    operator = _SAME_AS.get(part.operator, part.operator)
    if operator not in _ANY_ORDER:
        return operator, *map(_form, part.operands)
    return operator, *sorted(map(_form, factors_of(part, part.operator)), key=str)


def _marked(part: Expression, others: set[Hashable], within: str = "") -> Expression:
    """The smallest parts that the other formula lacks: a name, or a sum with all its terms."""
    if _form(part) in others or not to_tex(part):
        return part
    if isinstance(part, Apply):
        operands = tuple(_marked(each, others, part.operator) for each in part.operands)
        is_no_whole = part.operator == "given" or (part.operator == within and within in _ANY_ORDER)
        if operands != part.operands or is_no_whole:
            return part._replace(operands=operands)
    return apply("mark", part)
