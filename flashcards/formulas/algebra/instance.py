"""One random instance of everything that formulas speak of, in which each of them has a value.

A name is a number, a vector, a matrix, a random variable on a few outcomes, or an event. Whatever
has no meaning here, such as `f(x)` or `a ⊗ b`, is one random function of its operands.
"""

import cmath
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from random import Random
from typing import Any, NamedTuple, TypeVar

from flashcards.formulas.algebra.evaluate import OPERATIONS, operate
from flashcards.formulas.algebra.expression import (
    Apply,
    Expression,
    Name,
    Number,
    names_in,
    numbers_in,
)
from flashcards.formulas.algebra.kinds import LOGIC, MOMENTS, RELATIONS, Kinds, statistic_of
from flashcards.formulas.algebra.matrices import Grid, grid, identity, operate_on_grids
from flashcards.formulas.algebra.names import BAR, at_indices, parts_of
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.algebra.series import BINDERS, INFINITY, SERIES
from flashcards.formulas.numbers import Value

Quantity = Value | complex | Grid
_Drawn = TypeVar("_Drawn")
IMAGINARY_UNIT = Apply("i", ())

# An event, a set or a statement is a column of a truth table, kept as the bits of a number.
ROWS = 100
_ALL_ROWS = (1 << ROWS) - 1
_CONSTANT_EVENTS = {"∅": 0, "0": 0, "1": _ALL_ROWS, "Ω": _ALL_ROWS}
_CONNECTIVES: dict[tuple[str, ...], Callable[..., int]] = {
    ("∪", "∨", "+"): lambda a, b: a | b,
    ("∩", "∧", "*"): lambda a, b: a & b,
    ("¬", "′", "mean"): lambda a: ~a,  # a bar over a compound is read as a mean
    ("∖", "-"): lambda a, b: a & ~b,
    ("⊕",): lambda a, b: a ^ b,
    ("→",): lambda a, b: ~a | b,
    ("↔",): lambda a, b: ~(a ^ b),
}
_CONNECTIVE = {sign: meaning for signs, meaning in _CONNECTIVES.items() for sign in signs}
_COMPLEX: dict[str, Callable[..., Any]] = {
    sign: OPERATIONS[sign] for sign in ("+", "-", "*", "/", "neg", "abs")
} | {
    "^": pow,
    **{name: getattr(cmath, name) for name in ("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")},
}
_IN_ANY_ORDER = ("set", "gcd", "lcm")
_SIZE = 3  # of a vector, and the number of points at which an integral or a limit is taken
_OUTCOMES = range(6)
_MOST_TERMS = 100
_MOST_STEPS = 5_000


class TooMuchWorkError(Exception):
    """Sums within sums that would take too long to work out."""


class _Scope(NamedTuple):
    indices: Mapping[str, Value] = {}
    outcome: int = 0  # of the random variables


_OUTERMOST = _Scope()


class Instance:
    def __init__(
        self, kinds: Kinds, draw: Callable[[str], Value], rng: Random, scale: int = 1
    ) -> None:
        """`draw` gives a number for a name, once for each. Unknown functions stay below `scale`."""
        self._kinds, self._draw, self._rng, self._scale = kinds, draw, rng, scale
        self._drawn: dict[Hashable, Any] = {}
        self._steps = 0
        # What a counter-example has to show:
        self.numbers: dict[str, Value] = {}
        self.events: dict[str, int] = {}
        self.is_all_shown = True

    def value(self, expression: Expression, scope: _Scope = _OUTERMOST) -> Quantity:
        """Raises ValueError or ArithmeticError where there is none."""
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise TooMuchWorkError
        if isinstance(expression, Number):
            return expression.value
        if isinstance(expression, Name):
            return self._named(expression.text, scope)
        operator, operands = expression.operator, expression.operands
        if operator == "call":
            return self._call(expression, scope)
        if operator in BINDERS:
            return self._over_index(expression, scope)
        if operator in LOGIC or operator in RELATIONS:
            return self._unknown("indicator", Fraction(self.truth(expression, scope)))
        if operator == "abs" and self._is_set(operands[0]):
            return Fraction(self.truth(operands[0], scope).bit_count())
        return self._operate(operator, [self.value(operand, scope) for operand in operands])

    def _once(self, key: Hashable, make: Callable[[], _Drawn]) -> _Drawn:
        """Draws on first use and remembers, so that both formulas meet the same values."""
        if key not in self._drawn:
            self._drawn[key] = make()
        drawn: _Drawn = self._drawn[key]
        return drawn

    def _named(self, text: str, scope: _Scope) -> Quantity:
        if text in scope.indices:
            return scope.indices[text]
        name = at_indices(text, scope.indices)
        if text in self._kinds.vectors or text in self._kinds.matrices:
            outcome = scope.outcome if text in self._kinds.random else 0
            return self._once((name, outcome), lambda: self._new_grid(text))
        if text in self._kinds.random:
            # Few values, so that outcomes share them and a condition leaves more than one.
            return self._once(
                (name, scope.outcome),
                lambda: Fraction(self._rng.randint(1, 4) * (1 if self._draw(name) > 0 else -1)),
            )
        if name not in self.numbers:
            self.numbers[name] = self._draw(name)
        return self.numbers[name]

    def _new_grid(self, name: str) -> Grid:
        self.is_all_shown = False
        stem, places = parts_of(name).stem, range(_SIZE)
        if stem == "I" and name in self._kinds.matrices:
            return identity(_SIZE)
        columns = places if name in self._kinds.matrices else range(1)
        rows = [[Fraction(self._rng.randint(-9, 9), 10) for _ in columns] for _ in places]
        if name in self._kinds.tall:
            rows = [[*row[:-1], Fraction(0)] for row in rows]
        if stem == "Σ" and len(columns) > 1:  # a covariance matrix, which is symmetric
            rows = [[rows[min(r, c)][max(r, c)] + 2 * (r == c) for c in places] for r in places]
        return grid(rows)

    def _unknown(self, function: str, *arguments: Quantity) -> Value:
        """The value of a function of which nothing is known."""
        keys = list(map(_key, arguments))
        key = (function, *(sorted(keys, key=str) if function in _IN_ANY_ORDER else keys))
        return self._once(key, lambda: Fraction(self._rng.randint(1, 99) * self._scale, 100))

    def _operate(self, operator: str, operands: list[Quantity]) -> Quantity:
        """By the rules for numbers, matrices or complex numbers, or else as an unknown function."""
        result: Quantity | None = None
        reals = [each for each in operands if not isinstance(each, complex)]
        numbers = [each for each in reals if not isinstance(each, Grid)]
        if operator == IMAGINARY_UNIT.operator:
            result = 1j
        elif operator == "tuple":
            result = _stacked(reals) if len(reals) == len(operands) else None
        elif len(numbers) == len(operands):
            operator = {"norm": "abs", "dot": "*"}.get(operator, operator)
            result = operate(operator, numbers) if operator in OPERATIONS else None
        elif len(reals) == len(operands):
            result = operate_on_grids(operator, *reals)
        elif operator in _COMPLEX and len(reals) == len(numbers):
            result = _COMPLEX[operator](*operands)
        return self._unknown(operator, *operands) if result is None else result

    def _over_index(self, binder: Apply, scope: _Scope) -> Quantity:
        operator, (body, index, lower, upper) = binder.operator, binder.operands
        letter = "".join(names_in(index))
        places = self._places(operator, lower, upper, scope)
        terms = [
            self.value(body, scope._replace(indices={**scope.indices, letter: place}))
            for place in places
        ]
        if operator == "integral":  # so that its limits count, even for a constant
            terms = [self._operate("*", [*pair]) for pair in zip(places, terms, strict=True)]
        if operator in ("sum", "integral", "prod"):
            sign = "*" if operator == "prod" else "+"
            return reduce(lambda total, term: self._operate(sign, [total, term]), terms)
        if operator == "lim":  # which passes through sums and products
            return terms[0]
        return self._unknown(operator, *terms)

    def _places(
        self, operator: str, lower: Expression, upper: Expression, scope: _Scope
    ) -> list[Value]:
        """The values that an index takes. Of an endless series, the first few."""
        if operator not in SERIES or (isinstance(lower, Apply) and lower.operator == "domain"):
            limits = [self.value(each, scope) for each in (lower, upper)]
            return [self._unknown(f"point {n}", *limits) for n in range(_SIZE)]
        first = self.value(lower, scope)
        last = self._operate("+", [first, Fraction(_SIZE)])
        last = last if upper == INFINITY else self.value(upper, scope)
        if not isinstance(first, Fraction) or not isinstance(last, Fraction):
            raise ArithmeticError
        if last - first not in range(_MOST_TERMS):
            raise ArithmeticError
        return [first + step for step in range(int(last - first) + 1)]

    def _call(self, call: Apply, scope: _Scope) -> Quantity:
        head, *arguments = call.operands
        name, statistic = at_indices(to_text(head), scope.indices), statistic_of(call)
        given = [each for last in arguments[-1:] for each in _conditions(last)]
        own = arguments[:-1] if given else arguments
        # P_θ and P_φ are two distributions.
        distribution = parts_of(name).script
        result: Quantity
        if statistic == "P":
            result = self._probability(own, given, distribution, scope)
        elif statistic and len(own) == 1 + (statistic in MOMENTS[-2:]):
            result = self._moment(statistic, own, given, distribution, scope)
        else:
            values = [self.value(each, scope) for each in arguments]
            if name in self._kinds.vectors or name in self._kinds.matrices:
                return self._once((name, *map(_key, values)), lambda: self._new_grid(name))
            result = self._unknown(name, *values)
        if scope == _OUTERMOST and isinstance(result, Fraction | float):
            self.numbers[to_text(call)] = result
        return result

    def _probability(
        self, events: list[Expression], given: list[Expression], distribution: str, scope: _Scope
    ) -> Value:
        def rows(conditions: list[Expression], among: int) -> int:
            return reduce(lambda a, b: a & self.truth(b, scope), conditions, among)

        possible = self._rows("distribution", distribution) if distribution else _ALL_ROWS
        condition = rows(given, possible)
        if not (both := rows(events, condition)):
            raise ArithmeticError  # rare events are all alike in so small a table
        return Fraction(both.bit_count(), condition.bit_count())

    def _moment(
        self,
        statistic: str,
        variables: list[Expression],
        given: list[Expression],
        distribution: str,
        scope: _Scope,
    ) -> Quantity:
        """A condition keeps the outcomes in which it comes out as in the present one."""
        now = [self.value(each, scope) for each in given]
        scopes = [scope._replace(outcome=outcome) for outcome in _OUTCOMES]
        scopes = [each for each in scopes if [self.value(c, each) for c in given] == now]
        weights = [self._unknown(f"weight {distribution} {each.outcome}") for each in scopes]
        label = f"{statistic} {distribution}"

        def mean(values: list[Quantity]) -> Quantity:
            pairs = zip(weights, values, strict=True)
            terms = [self._operate("*", [weight / sum(weights), value]) for weight, value in pairs]
            return reduce(lambda total, term: self._operate("+", [total, term]), terms)

        def covariance(xs: list[Quantity], ys: list[Quantity]) -> Quantity:
            products = [self._operate("*", [*pair]) for pair in zip(xs, ys, strict=True)]
            return self._operate("-", [mean(products), self._operate("*", [mean(xs), mean(ys)])])

        xs, ys = ([self.value(variables[n], each) for each in scopes] for n in (0, -1))
        if statistic == "E":
            plain, is_fixed = mean(xs), len(scopes) == len(_OUTCOMES)
            # An expectation given a fixed number, such as E[Y | X = x], depends on that number.
            return self._unknown(label, plain, *now) if given and is_fixed else plain
        if statistic in ("Var", "Cov"):
            return covariance(xs, ys)
        first, second = (self._operate("sqrt", [covariance(each, each)]) for each in (xs, ys))
        spread = self._operate("*", [first, second])
        return first if statistic == "SD" else self._operate("/", [covariance(xs, ys), spread])

    def truth(self, expression: Expression, scope: _Scope = _OUTERMOST) -> int:
        """The rows of the truth table in which an event happens, or a statement holds."""
        match expression:
            case Name(text) | Number(_, text) if text in _CONSTANT_EVENTS and (
                self._kinds.sets or self._kinds.is_boolean or not text.isdigit()
            ):
                return _CONSTANT_EVENTS[text]
            case Name(text):
                return self._event(text, scope)
            case Apply("^", (event, Name("c" | "C"))):
                return ~self.truth(event, scope) & _ALL_ROWS
            case Apply("+" | "-" | "*") if numbers_in(expression) and not self._kinds.is_boolean:
                pass  # the x + 1 of p(x + 1) is a number
            case Apply(operator, operands) if operator in _CONNECTIVE:
                columns = [self.truth(operand, scope) for operand in operands]
                return _CONNECTIVE[operator](*columns) & _ALL_ROWS
            case Apply("=" | "≠" | "<" | ">" | "≤" | "≥" as relation, (left, right)):
                return self._comparison(relation, left, right, scope)
            case Apply(relation, operands) if relation in RELATIONS:
                return self._rows(relation, *(_key(self.value(each, scope)) for each in operands))
        return self._rows(_key(self.value(expression, scope)))

    def _rows(self, *key: Hashable) -> int:
        # Likelier than not, so that several events still happen together.
        bits = self._rng.getrandbits
        return self._once(("rows", *key), lambda: bits(ROWS) | (bits(ROWS) & bits(ROWS)))

    def _event(self, text: str, scope: _Scope) -> int:
        """Ā and A′ are the complement of A. The next state s′ is an event of its own."""
        parts = parts_of(at_indices(text, scope.indices))
        if parts.accents == BAR or (parts.labels == "′" and parts.stem in "ABCDEF"):
            return ~self._event(parts._replace(accents="", labels="").text, scope) & _ALL_ROWS
        rows = self._rows(parts.text, scope.indices.get(text))
        return self.events.setdefault(parts.text, rows) if text not in scope.indices else rows

    def _comparison(self, relation: str, left: Expression, right: Expression, scope: _Scope) -> int:
        """In each row one side is less, equal or greater, at random: X < k is then not X ≥ k."""
        first, second = (self.value(each, scope) for each in (left, right))
        gap = self._operate("-", [first, second])
        is_flipped = isinstance(gap, Fraction | float) and gap < 0
        key = _key(self._operate("neg", [gap]) if is_flipped else gap)
        equal, greater = self._rows("=", key), self._rows(">", key)
        greater = (~greater if is_flipped else greater) & ~equal
        less = ~greater & ~equal
        rows = {"=": equal, "≠": ~equal, "<": less, ">": greater, "≤": ~greater, "≥": ~less}
        return rows[relation] & _ALL_ROWS

    def _is_set(self, expression: Expression) -> bool:
        if isinstance(expression, Apply):
            return expression.operator in LOGIC
        return expression.text in self._kinds.sets


def _key(value: Quantity) -> Hashable:
    """Equal for values that are equal but for floating-point error."""
    if isinstance(value, Grid):
        return tuple(map(_key, value.entries))
    if isinstance(value, Fraction) and value.denominator == 1 and value > 10**9:
        return value
    return f"{complex(value) + 0:.9g}"


def _conditions(argument: Expression) -> Iterator[Expression]:
    if isinstance(argument, Apply) and argument.operator == "given":
        yield from argument.operands


def _stacked(items: list[Value | Grid]) -> Grid | None:
    """Numbers as a vector, and vectors of one length as the rows of a matrix."""
    rows = [item.entries if isinstance(item, Grid) else [item] for item in items]
    return grid(rows) if len(set(map(len, rows))) == 1 else None
