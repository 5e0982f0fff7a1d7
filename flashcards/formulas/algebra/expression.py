"""A formula as a tree, and the ways to take one apart."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple


class Number(NamedTuple):
    value: Fraction
    text: str  # as it was written


class Name(NamedTuple):
    """A quantity, an event or an unknown function."""

    text: str


class Apply(NamedTuple):
    operator: str  # a sign, a known function, or `call` with an unknown one as first operand
    operands: tuple["Expression", ...]
    implied: bool = False  # a product written with no sign


Expression = Number | Name | Apply

# Constants are operators without operands, so that they are never taken for quantities.
PI = Apply("π", ())
EULER = Apply("e", ())
# The two halves of a ± are told apart by a quantity that is only ever 1 or −1.
SIGN = Name("±")


def whole(value: int) -> Number:
    return Number(Fraction(value), str(value))


def apply(operator: str, *operands: Expression) -> Apply:
    return Apply(operator, operands)


def plus(*terms: Expression) -> Expression:
    return reduce(partial(apply, "+"), terms)


def minus(left: Expression, right: Expression) -> Apply:
    return apply("-", left, right)


def times(first: Expression, second: Expression, *others: Expression) -> Apply:
    return reduce(partial(apply, "*"), others, apply("*", first, second))


def over(numerator: Expression, denominator: Expression) -> Apply:
    return apply("/", numerator, denominator)


def walk(expression: Expression) -> Iterator[Expression]:
    """Every part, each before its own parts, from left to right."""
    pending = [expression]
    while pending:
        part = pending.pop()
        yield part
        if isinstance(part, Apply):
            pending += reversed(part.operands)


def names_in(*expressions: Expression) -> tuple[str, ...]:
    """In order of first appearance."""
    found = (part.text for each in expressions for part in walk(each) if isinstance(part, Name))
    return tuple(dict.fromkeys(found))


def applications(expression: Expression, *operators: str) -> list[Apply]:
    return [p for p in walk(expression) if isinstance(p, Apply) and p.operator in operators]


def head_of(expression: Expression) -> Expression:
    """The `f` of `f(x)`. Anything but a call is its own head."""
    if isinstance(expression, Apply) and expression.operator == "call":
        return expression.operands[0]
    return expression


def factors_of(expression: Expression, sign: str = "*") -> list[Expression]:
    """All that a sign joins, however it is bracketed: a, b and c for a(bc)."""
    if isinstance(expression, Apply) and expression.operator == sign:
        return [factor for operand in expression.operands for factor in factors_of(operand, sign)]
    return [expression]


def terms_of(expression: Expression) -> list[Expression]:
    """Each with its sign: a and −b for a − b."""
    match expression:
        case Apply("+" | "-" as sign, (left, right)):
            return [*terms_of(left), right if sign == "+" else apply("neg", right)]
    return [expression]


def numbers_in(expression: Expression) -> set[Fraction]:
    return {part.value for part in walk(expression) if isinstance(part, Number)}


def rewrite(expression: Expression, rule: Callable[[Expression], Expression]) -> Expression:
    """The tree with a rule applied to each part, from the leaves up."""
    if isinstance(expression, Apply):
        operands = tuple([rewrite(operand, rule) for operand in expression.operands])
        expression = Apply(expression.operator, operands, expression.implied)
    return rule(expression)


def substitute(expression: Expression, meanings: Mapping[str, Expression]) -> Expression:
    if not meanings:
        return expression
    return rewrite(
        expression, lambda part: meanings.get(part.text, part) if isinstance(part, Name) else part
    )
