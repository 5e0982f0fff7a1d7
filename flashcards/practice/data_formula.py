"""A formula that sums over data, such as a variance or an entropy, and data to try it on."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import NamedTuple

from flashcards.formulas.algebra.evaluate import OPERATIONS
from flashcards.formulas.algebra.expression import (
    Apply,
    Expression,
    Name,
    Number,
    applications,
    apply,
    names_in,
    plus,
    rewrite,
    substitute,
    walk,
    whole,
)
from flashcards.formulas.algebra.instance import Instance
from flashcards.formulas.algebra.kinds import NO_HINTS, RELATIONS, kinds_in, statistic_of
from flashcards.formulas.algebra.names import BAR, parts_of
from flashcards.formulas.algebra.printing import to_text
from flashcards.formulas.algebra.series import at_index, completed
from flashcards.formulas.numbers import Value, show_number
from flashcards.practice.drill_numbers import ATTEMPTS, is_telling, possible_results
from flashcards.practice.drill_probabilities import distribution

Data = Mapping[str, list[Fraction]]  # by the label of each column

_SIZES = (3, 4, 5)
_SHIFTS = ((-1, -2, 3, 0, 0), (1, 1, -2, 0, 0), (2, -2, 0, 0, 0), (-3, 1, 2, 0, 0))
_MOST_COLUMNS = 3
_INDEX = Name("i")
_COUNTERS = "ijktnmrl"  # any other index, as the x of Σ x p(x), runs over the data themselves
_LOGARITHMS = ("log", "ln", "log2", "log_")


class _NoDrillError(Exception):
    """The formula needs more than a few columns of numbers."""


class _Column(NamedTuple):
    label: str  # `x` for x_i, or `p(x)`
    is_shares: bool  # that add up to 1


@dataclass(frozen=True)
class DataFormula:
    subject: str
    question: str
    written: Expression
    # With `c0_i`, `c1_i` for the columns, and each sum from i = 1 to `n`.
    expression: Expression
    columns: tuple[_Column, ...]
    means: tuple[str, ...]  # the names for the mean of the data, such as x̄
    sizes: tuple[int, ...]
    remark: str  # on a logarithm whose base the card leaves open

    @property
    def reading(self) -> str:
        return f"{self.subject} = {to_text(self.written)}"

    def fresh_data(self, rng: Random) -> Data:
        """Empty if no data give a possible result."""
        lowest, highest = possible_results(self.subject, self.question, self.expression)
        for source in (rng, Random(0)):
            for _ in range(ATTEMPTS):
                data = self._drawn(source)
                result = self.value(data) if all(map(_is_varied, data.values())) else None
                if result and lowest < result < highest and is_telling(result):
                    return data
        return {}

    def _drawn(self, rng: Random) -> Data:
        size, mean = rng.choice(self.sizes), rng.randint(5, 9)
        others = rng.sample(range(1, 2 * mean), size - 1)
        usual = [*others, size * mean - sum(others)]
        has_classes = applications(self.expression, *_LOGARITHMS) and any(
            column.is_shares for column in self.columns
        )
        data = {}
        for label, is_shares in self.columns:
            if is_shares:
                data[label] = distribution(size, 10, rng)
            elif has_classes and label in ("y", "t"):  # the true labels of a cross-entropy
                data[label] = [Fraction(n == 0) for n in rng.sample(range(size), size)]
            else:
                data[label] = list(map(Fraction, usual))
                # The next is near, with the same whole mean, as predicted and expected values are.
                shifts = rng.sample(rng.choice(_SHIFTS)[:size], size)
                usual = [value + shift for value, shift in zip(usual, shifts, strict=True)]
        return data

    def value(self, data: Data) -> Value | None:
        numbers = self._numbers(data)
        kinds = kinds_in(self.expression, self.expression, NO_HINTS)
        try:
            value = Instance(kinds, numbers.__getitem__, Random(0)).value(self.expression)
        except (ArithmeticError, ValueError):
            return None
        return value if isinstance(value, Fraction | float) else None

    def _numbers(self, data: Data) -> dict[str, Fraction]:
        lists = [data[column.label] for column in self.columns]
        numbers = {
            f"c{place}_{row}": value
            for place, values in enumerate(lists)
            for row, value in enumerate(values, 1)
        }
        numbers["n"] = size = Fraction(len(lists[0]))
        if self.means:
            plain = next(data[each.label] for each in self.columns if not each.is_shares)
            shares = (data[each.label] for each in self.columns if each.is_shares)
            pairs = zip(plain, next(shares, [1 / size] * len(plain)), strict=True)
            numbers |= dict.fromkeys(self.means, sum((x * p for x, p in pairs), Fraction(0)))
        return numbers

    def working(self, data: Data) -> list[str]:
        """Any mean, then the formula with each sum written out."""
        numbers = self._numbers(data)

        def written_out(part: Expression) -> Expression:
            if not (isinstance(part, Apply) and part.operator == "sum"):
                return part
            rows = range(1, int(numbers["n"]) + 1)
            return plus(*(at_index(part.operands[0], _INDEX.text, whole(row)) for row in rows))

        means = [f"{name} = {show_number(numbers[name])}" for name in self.means]
        steps = to_text(rewrite(self.expression, written_out), numbers)
        return [*means, f"{self.subject} = {steps} = {show_number(self.value(data) or 0)}"]


def _is_varied(values: list[Fraction]) -> bool:
    """Whether they are true labels, shares that differ, or positive amounts with none repeated."""
    if max(values) <= 1:
        return 0 <= min(values) < max(values)
    return min(values) > 0 and len(set(values)) == len(values)


def read_data_formula(subject: str, question: str, written: Expression) -> DataFormula | None:
    """None unless all that the formula needs follows from a few columns of numbers."""
    expression = rewrite(completed(written, written)[0], _side_by_side)
    sums = applications(expression, "sum")
    limits = {each.operands[3] for each in sums}
    counts = {*names_in(*limits)} or {"n", "N"} & {*names_in(expression)}
    if len(limits) != 1 or len(counts) > 1 or isinstance(limit := limits.pop(), Apply):
        return None
    columns: list[_Column] = []
    try:
        expression = rewrite(expression, lambda part: _over_columns(part, columns))
    except _NoDrillError:
        return None
    expression = substitute(expression, dict.fromkeys(counts, Name("n")))
    expression, remark = _with_bases(expression, columns)
    own = {"n", _INDEX.text, *(f"c{place}_i" for place in range(len(columns)))}
    others = tuple(name for name in names_in(expression) if name not in own)
    operators = {part.operator for part in walk(expression) if isinstance(part, Apply)}
    is_plain = 0 < len(columns) <= _MOST_COLUMNS and operators <= {"sum", *OPERATIONS}
    if not is_plain or _needs_related_columns(expression, columns):
        return None
    if not _follow_from_data(expression, others, columns):
        return None
    # `completed` gives a sum with no limit three terms.
    is_fixed = isinstance(limit, Number) and any(
        limit in walk(each) for each in applications(written, "sum")
    )
    if is_fixed and limit.text not in map(str, _SIZES):
        return None
    sizes = (int(limit.text),) if is_fixed else _SIZES
    formula = DataFormula(
        subject, question, written, expression, tuple(columns), others, sizes, remark
    )
    return formula if formula.fresh_data(Random(0)) else None


def _side_by_side(part: Expression) -> Expression:
    """`Σa Σb` over one index is a product of two sums, though it reads as one inside the other."""
    match part:
        case Apply("sum", (Apply("*", (term, Apply("sum", (_, *own)) as second)), *limits)):
            return apply("*", apply("sum", term, *limits), second) if own == limits else part
    return part


def _over_columns(part: Expression, columns: list[_Column]) -> Expression:
    """A sum with a column, added to `columns`, for each thing that changes from term to term."""
    if not (isinstance(part, Apply) and part.operator == "sum"):
        return part
    body, index, lower, _ = part.operands
    is_domain = isinstance(lower, Apply) and lower.operator == "domain"
    if (
        applications(body, "sum")
        or not isinstance(index, Name)
        or not (is_domain or lower == whole(1))
    ):
        raise _NoDrillError
    logged = [each for log in applications(body, *_LOGARITHMS) for each in walk(log)]

    def replaced(term: Expression) -> Expression:
        if term == index and index.text in _COUNTERS:
            return _INDEX
        if label := _label(term, index.text):
            is_mass = label[0] == "f" and "(" in label and index.text not in _COUNTERS  # f(x)
            is_shares = label[0] in "pqPQπw" or is_mass or term in logged
            if (column := _Column(label, is_shares)) not in columns:
                columns.append(column)
            return Name(f"c{columns.index(column)}_i")
        if isinstance(term, Apply):
            return term._replace(operands=tuple(map(replaced, term.operands)))
        return term

    return apply("sum", replaced(body), _INDEX, whole(1), Name("n"))


def _label(term: Expression, index: str) -> str:
    """What to call the values of a term that changes with the index; empty for any other."""
    if isinstance(term, Name):
        parts = parts_of(term.text)
        scripts = parts.script.replace(" ", "").split(",")
        if index in parts.indices and index not in scripts:
            raise _NoDrillError  # x_{i-1}, or a matrix's a_ij
        rest = ",".join(each for each in scripts if each != index)
        return parts._replace(script=rest).text if index in (*scripts, term.text) else ""
    if isinstance(term, Apply) and term.operator == "call":
        varying = [name for name in names_in(*term.operands[1:]) if _label(Name(name), index)]
        is_indicator = applications(term, *RELATIONS) and not statistic_of(term)
        if len(varying) > 1 or is_indicator:
            raise _NoDrillError  # a loss L(y, ŷ), like I(x > 0), is a formula of its own
        return to_text(term) if varying else ""
    return ""


def _with_bases(expression: Expression, columns: list[_Column]) -> tuple[Expression, str]:
    """Each open logarithm to base 2 in an entropy, else natural, and a sentence that says so."""
    is_entropy = all(column.is_shares for column in columns)

    def with_base(part: Expression) -> Expression:
        match part:
            case Apply("log", (value,)) | Apply("log_", (Name(), value)):
                return apply("log2" if is_entropy else "ln", value)
        return part

    based = rewrite(expression, with_base)
    remark = "Take logarithms to base 2." if is_entropy else "Take natural logarithms."
    return based, remark if based != expression else ""


def _needs_related_columns(expression: Expression, columns: list[_Column]) -> bool:
    """Whether it takes a share from an amount, or adds sums, as SST = SSR + SSE does."""
    kinds: dict[Expression, bool] = {
        Name(f"c{place}_i"): column.is_shares for place, column in enumerate(columns)
    }
    differences = [
        {kinds.get(term) for term in each.operands} for each in applications(expression, "-")
    ]
    adds_sums = any(
        all(applications(term, "sum") for term in each.operands)
        for each in applications(expression, "+")
    )
    return adds_sums or {True, False} in differences


def _follow_from_data(
    expression: Expression, others: tuple[str, ...], columns: list[_Column]
) -> bool:
    """Whether the names outside the columns are only their size and their mean."""
    plain = [parts_of(each.label).stem for each in columns if not each.is_shares]
    means = {
        "μ",
        *(name for stem in plain for name in (stem + BAR, f"μ_{stem}", f"μ_{stem.upper()}")),
    }
    # With a column of frequencies, the size and the mean are not those of the rows.
    has_frequencies = any(each.label in ("f", "n", "N") for each in columns)
    uses = sum(part == Name("n") for part in walk(expression)) - len(
        applications(expression, "sum")
    )
    if has_frequencies and (others or uses):
        return False
    return not others or (
        bool(plain) and means.issuperset(others) and len(columns) - len(plain) < 2
    )
