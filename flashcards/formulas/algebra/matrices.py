"""Small matrices of exact numbers. A vector is a matrix of one column."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from flashcards.formulas.algebra.evaluate import in_range
from flashcards.formulas.numbers import Value

_HIGHEST_POWER = 8
_LARGEST_DETERMINANT = 5  # rows; it is worked out by minors


class Grid(NamedTuple):
    rows: tuple[tuple[Value, ...], ...]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def is_square(self) -> bool:
        return len(self.rows) == len(self.rows[0]) <= _LARGEST_DETERMINANT

    @property
    def is_vector(self) -> bool:
        return len(self.rows[0]) == 1

    @property
    def entries(self) -> list[Value]:
        return [entry for row in self.rows for entry in row]

    @property
    def transposed(self) -> "Grid":
        return grid(zip(*self.rows, strict=True))

    def each(self, change: Callable[[Value], Value]) -> "Grid":
        return grid(map(change, row) for row in self.rows)


def grid(rows: Iterable[Iterable[Value]]) -> Grid:
    return Grid(tuple(map(tuple, rows)))


def identity(size: int) -> Grid:
    return grid((Fraction(row == column) for column in range(size)) for row in range(size))


def operate_on_grids(operator: str, *operands: Grid | Value) -> Grid | Value | None:
    """None for an operation that has no meaning for these shapes."""
    left, right = operands[0], operands[-1]
    if len(operands) != 2:
        return _of_one(operator, left) if isinstance(left, Grid) and not operands[1:] else None
    if operator in ("+", "-"):
        added = right if operator == "+" else _product(Fraction(-1), right)
        return None if added is None else _sum(left, added)
    if operator in ("*", "dot"):
        return _product(left, right)
    if operator == "/" and isinstance(right, Grid):
        # Nothing is divided by a vector. 1/V may be a number's inverse that was written V⁻¹.
        raise ValueError if right.is_vector else ArithmeticError
    if operator == "/" and not isinstance(right, Grid):
        return _product(left, 1 / right)
    if operator == "^" and isinstance(left, Grid) and isinstance(right, Fraction):
        return _power(left, right)
    return _cross(left, right) if operator == "cross" else None


def _cross(left: Grid | Value, right: Grid | Value) -> Grid | None:
    if not (isinstance(left, Grid) and isinstance(right, Grid)) or {left.shape, right.shape} != {
        (3, 1)
    }:
        return None
    a, b = left.entries, right.entries
    return grid([a[n - 2] * b[n - 1] - a[n - 1] * b[n - 2]] for n in range(3))


def _of_one(operator: str, matrix: Grid) -> Grid | Value | None:
    if operator == "neg":
        return matrix.each(lambda x: -x)
    if operator == "d":  # dY is some other matrix of Y's shape, with which it does not commute
        return matrix.each(lambda x: in_range(x * x + 1))
    if operator in ("transpose", "′"):
        return matrix.transposed
    if operator in ("det", "abs") and matrix.is_square:
        return _determinant(matrix)
    if operator == "tr" and matrix.is_square:
        return _total(row[n] for n, row in enumerate(matrix.rows))
    if operator in ("norm", "abs"):
        return float(float(_total(x * x for x in matrix.entries)) ** 0.5)
    return None


def _total(values: Iterable[Value]) -> Value:
    return in_range(sum(values, Fraction(0)))


def _sum(left: Grid | Value, right: Grid | Value) -> Grid | None:
    """A number that is added to a square matrix stands for that many times the identity."""
    if not isinstance(left, Grid):
        return _sum(right, left)
    if not isinstance(right, Grid):
        number = right
        if not left.is_square:
            return left.each(lambda x: x + number)
        right = identity(len(left.rows)).each(lambda x: x * number)
    if left.shape != right.shape:
        return None
    pairs = zip(left.rows, right.rows, strict=True)
    return grid((a + b for a, b in zip(*pair, strict=True)) for pair in pairs)


def _product(left: Grid | Value, right: Grid | Value) -> Grid | Value | None:
    """Two vectors side by side are a dot product. A result of one entry is a number."""
    if not isinstance(left, Grid):
        return _product(right, left) if isinstance(right, Grid) else left * right
    if not isinstance(right, Grid):
        return left.each(lambda x: in_range(x * right))
    if left.is_vector and right.is_vector:
        left = left.transposed
    if len(left.rows[0]) != len(right.rows):
        return None
    columns = right.transposed.rows
    result = grid(
        (_total(a * b for a, b in zip(row, column, strict=True)) for column in columns)
        for row in left.rows
    )
    return result.rows[0][0] if result.shape == (1, 1) else result


def _power(base: Grid, exponent: Fraction) -> Grid | Value | None:
    if base.is_vector and exponent == 2:
        return _product(base, base)
    if not base.is_square or exponent.denominator > 1 or not 0 < abs(exponent) <= _HIGHEST_POWER:
        return None
    factor = base if exponent > 0 else _inverse(base)
    factors: list[Grid | Value] = [factor] * abs(int(exponent))
    return reduce(lambda a, b: _product(a, b) or Fraction(0), factors)


def _minor(matrix: Grid, row: int, column: int) -> Grid:
    kept = matrix.rows[:row] + matrix.rows[row + 1 :]
    return grid(each[:column] + each[column + 1 :] for each in kept)


def _cofactor(matrix: Grid, row: int, column: int) -> Value:
    return _determinant(_minor(matrix, row, column)) * (-1 if (row + column) % 2 else 1)


def _determinant(matrix: Grid) -> Value:
    if not matrix.rows:
        return Fraction(1)
    return _total(entry * _cofactor(matrix, 0, n) for n, entry in enumerate(matrix.rows[0]))


def _inverse(matrix: Grid) -> Grid:
    """Raises ZeroDivisionError for a singular matrix. A last row and column of zeros stay.

    They are what is left of a column that a tall matrix lacks: see `Kinds.tall`.
    """
    last = len(matrix.rows) - 1
    if last and not any(matrix.rows[last] + matrix.transposed.rows[last]):
        inner = _inverse(_minor(matrix, last, last))
        return grid([*((*row, Fraction(0)) for row in inner.rows), matrix.rows[last]])
    determinant, places = _determinant(matrix), range(last + 1)
    return grid((_cofactor(matrix, c, r) / determinant for c in places) for r in places)
