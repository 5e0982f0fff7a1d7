"""Named tokens to an expression. Where the writing is ambiguous, every reading is returned."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from flashcards.formulas.algebra.evaluate import is_arithmetic, overflows
from flashcards.formulas.algebra.expression import (
    EULER,
    PI,
    SIGN,
    Apply,
    Expression,
    Name,
    Number,
    applications,
    apply,
    factors_of,
    names_in,
    whole,
)
from flashcards.formulas.algebra.kinds import RELATIONS
from flashcards.formulas.algebra.printing import OTHER_PRODUCTS
from flashcards.formulas.algebra.series import BINDERS, SERIES, UNSTATED, from_dots
from flashcards.formulas.latex.tokens import FormulaError
from flashcards.formulas.numbers import LARGEST_VALUE
from flashcards.formulas.parsing.forms import (
    bracketed,
    called,
    derivative,
    is_derivative_sign,
    over_index,
)
from flashcards.formulas.parsing.notation import FUNCTIONS, UNITS
from flashcards.formulas.parsing.tokens import (
    OPEN,
    UNREAD,
    LimitError,
    Token,
    Tokens,
    at,
    check_depth,
    leaves,
    split_at,
    text_of,
)

MOST_READINGS = 8
# The signs that bind more loosely than +, the loosest first.
_LOOSE_SIGNS = (("↔",), ("→", "⇒", "↦"), ("∨", "∪", "⊕"), ("∧", "∩", "∖"), RELATIONS)
_SIGNS = ("+", "-", "±", "∓")


def readings_of(tokens: Tokens) -> list[Expression]:
    """The ways to read the tokens, the most usual first."""
    readings: list[Expression] = []
    pending: list[list[bool]] = [[]]
    while pending and len(readings) < MOST_READINGS:
        choices = _Choices(pending.pop(0))
        try:
            readings.append(_Parser(tokens, choices, depth=0).everything())
        except FormulaError:
            if not readings:
                raise
        for unused in range(choices.met - len(choices.answers)):
            pending.append([*choices.answers, *[True] * unused, False])
    return list(dict.fromkeys(readings))


class _Choices:
    """The answer at each point where there are two ways to go on. True is the usual way."""

    def __init__(self, answers: list[bool]) -> None:
        self.answers = answers
        self.met = 0

    def usually(self, answer: bool) -> bool:
        self.met += 1
        is_usual = self.met > len(self.answers) or self.answers[self.met - 1]
        return answer == is_usual


class _Parser:
    def __init__(self, tokens: Tokens, choices: _Choices, depth: int) -> None:
        self._tokens, self._choices, self._depth = tokens, choices, depth
        self._usually = choices.usually
        self._position = 0

    def _peek(self, ahead: int = 0) -> Token:
        return at(self._tokens, self._position + ahead)

    def _take(self) -> Token:
        self._position += 1
        return self._peek(-1)

    def _accept(self, *symbols: str) -> str:
        return self._take().text if self._peek().is_symbol(*symbols) else ""

    def _touches(self, sign: str) -> bool:
        return self._peek().is_symbol(sign) and not self._peek().spaced

    def _inside(self, tokens: Tokens) -> Expression:
        if text_of(tokens) in ("·", "."):  # the open place of π(·|s)
            return UNSTATED
        return _Parser(tokens, self._choices, self._depth).everything()

    def _items(self, tokens: Tokens, *bars: str) -> list[Expression]:
        """What stands between commas. The items after a bar come last, as one `given`."""
        own, *conditions = split_at(tokens, "|", ":", *bars)
        items = [self._inside(item) for item in split_at(own, ",", ";", "‖")]
        given = [item for each in conditions for item in self._items(each)]
        return [*items, apply("given", *given)] if given else items

    def everything(self) -> Expression:
        expression = self._loose(0)
        if self._position < len(self._tokens):
            raise _unexpected(self._peek())
        return expression

    def _loose(self, level: int) -> Expression:
        if level == len(_LOOSE_SIGNS):
            return self._sum()
        expression = last = self._loose(level + 1)
        while sign := self._accept(*_LOOSE_SIGNS[level]):
            following = self._loose(level + 1)
            if sign in RELATIONS and expression is not last:  # a < x < b is two statements
                expression = apply("∧", expression, apply(sign, last, following))
            else:
                expression = apply(sign.replace("⇒", "→"), expression, following)
            last = following
        return expression

    def _sum(self) -> Expression:
        expression = self._product()
        terms: list[Expression] = [expression]
        while sign := self._accept(*_SIGNS):
            term = self._product()
            terms.append(term if sign == "+" else UNSTATED)
            if sign in "±∓":
                sign, term = "+" if sign == "±" else "-", apply("*", SIGN, term)
            expression = apply(sign, expression, term)
        return from_dots("sum", terms) or expression

    def _product(self, *, within: str = "") -> Expression:
        """`within` is the binder whose body this is."""
        expression = self._signed_run()
        while self._peek().is_symbol("*", "·", "×", ".", "/", "cross", *OTHER_PRODUCTS):
            # A constant factor may as well be inside a sum, but not inside a product.
            if within == "prod" and self._usually(self._peek(1).text in BINDERS):
                break
            sign = self._take().text
            if sign == "/":
                expression = self._quotient(expression)
            else:
                expression = apply("*" if sign in "·×." else sign, expression, self._signed_run())
        return from_dots("prod", factors_of(expression)) or expression

    def _quotient(self, dividend: Expression) -> Expression:
        """`h/mv` is usually h/(mv), but `1/2mv²` is not, and `1/n Σx` and `1/2 m` never are."""
        is_fraction = self._peek(-2).kind == self._peek().kind == "number"
        divisor = self._signed(self._signs(), self._power())
        quotient, following = apply("/", dividend, divisor), self._peek()
        is_apart = following.text in BINDERS or (is_fraction and following.spaced)
        if not following.starts_operand or is_apart or is_derivative_sign(quotient):
            return self._run(quotient)
        if self._usually(is_fraction or following.spaced or following.kind == "function"):
            return self._run(quotient)
        return apply("/", dividend, self._run(divisor))

    def _signs(self) -> list[str]:
        signs = list(iter(lambda: self._accept(*_SIGNS), ""))
        check_depth(len(signs))
        return signs

    @staticmethod
    def _signed(signs: list[str], expression: Expression) -> Expression:
        for sign in reversed(signs):
            if sign in "±∓":
                expression = apply("*", SIGN, expression)
            if sign in "-∓":
                expression = apply("neg", expression)
        return expression

    def _signed_run(self) -> Expression:
        return self._signed(self._signs(), self._run(self._power()))

    def _run(self, first: Expression) -> Expression:
        """Factors that stand side by side."""
        factors = [first]
        while self._peek().starts_operand:
            if is_derivative_sign(factors[-1]):
                factors.append(derivative(factors.pop(), self._run(self._power())))
            elif self._may_be_a_point(factors[-1]) and self._usually(False):
                self._take()
            else:
                factors.append(self._next_factor(factors[-1]))
        return _side_by_side(factors)

    def _may_be_a_point(self, before: Expression) -> bool:
        """Whether the next bracket may say where a derivative is taken, as in dF/dx (x)."""
        group = self._peek()
        return group.is_group("(") and len(group.inner) == 1 and bool(applications(before, "d"))

    def _next_factor(self, before: Expression) -> Expression:
        following = self._peek()
        fraction = text_of(following.inner).split("/")
        is_fraction = following.text == OPEN and len(fraction) == 2 and "".join(fraction).isdigit()
        ends_in_number = isinstance(before, Number) or (
            self._peek(-2).is_symbol("^") and text_of((self._peek(-1),)).isdigit()
        )
        if ends_in_number and (
            following.kind == "number" or (is_fraction and isinstance(before, Number))
        ):
            raise FormulaError("Two numbers stand side by side. Put a sign between them.")
        if before == whole(0) and following.spaced and following.text not in UNITS:
            # As a factor, the "e" of the Italian "x = 0 e y = 0" would vanish unread.
            raise FormulaError("Put a sign or a comma after the 0.")
        return self._power()

    def _power(self) -> Expression:
        self._depth += 1
        check_depth(self._depth)
        expression = apply("¬", self._power()) if self._accept("¬", "∼", "!") else self._atom()
        while sign := self._accept("^", "_", "!", "%", "′", "ᵀ", "°"):
            if sign == "!" and self._peek().is_symbol("!"):
                raise FormulaError("A double factorial is not understood.")
            if sign == "^":
                expression = self._raised(expression)
            elif sign == "_":
                expression = _subscripted(expression, self._subscript())
            elif sign != "°":
                expression = _bounded(apply(sign.replace("ᵀ", "transpose"), expression))
        self._depth -= 1
        return expression

    def _subscript(self) -> Expression:
        """All the letters of (AB)_ij."""
        script = [self._atom()]
        while self._peek(-1).is_wordlike and self._peek().is_wordlike and not self._peek().spaced:
            script.append(self._atom())
        return _side_by_side(script)

    def _raised(self, base: Expression) -> Expression:
        script = text_of((self._peek(),))
        if script in ("ᵀ", "′", "∘"):
            self._take()
            return base if script == "∘" else apply(script.replace("ᵀ", "transpose"), base)
        exponent = self._exponent(of_euler=base == Name("e"))
        # An e that is only squared may be a charge or an error.
        is_euler = base == Name("e") and not isinstance(exponent, Number)
        return _bounded(apply("^", EULER if is_euler else base, exponent))

    def _exponent(self, *, of_euler: bool) -> Expression:
        if self._peek().kind == "group" and not self._peek(1).is_symbol("^"):
            return self._atom()
        signs = self._signs()
        first = self._peek()
        exponent = self._power()
        # x^2y and x^2/2 are read one way by everybody; e^2x, e^-x/2 and x^1/2 are not.
        is_plain = first.kind == "number" and not of_euler
        adjoins = self._peek().is_wordlike and not self._peek().spaced
        if adjoins and not is_plain and self._usually(True):
            while self._peek().is_wordlike and not self._peek().spaced:
                exponent = _side_by_side([exponent, self._power()])
        if signs and of_euler and self._touches("*") and self._usually(False):
            while self._touches("*") and self._take():
                exponent = apply("*", exponent, self._power())
        if self._touches("/") and (first.text == "1" or signs) and self._usually(False):
            self._take()
            exponent = apply("/", exponent, self._power())
        return self._signed(signs, exponent)

    def _atom(self) -> Expression:
        token = self._take()
        if token.kind == "number":
            return _number(token.text)
        if token.kind == "group":
            rows = split_at(token.inner, ";") if token.text == "[" else [token.inner]
            lists = [bracketed(token.text, self._items(row)) for row in rows]
            return apply("tuple", *lists) if rows[1:] else lists[0]
        # A minus starts the argument of sin or ln, but in "Debt − Cash" it subtracts.
        signs = ("^", "_", "¬", *"-" * (token.text in FUNCTIONS.values()))
        has_operand = self._peek().starts_operand or self._peek().is_symbol(*signs)
        if token.kind == "function" and has_operand:
            is_extreme = token.text in ("max", "min") and len(split_at(self._peek().inner, ",")) < 2
            if token.text in BINDERS or is_extreme:
                return self._binder(token.text + "imum" * is_extreme)
            return self._call(token.text)
        if token.starts_operand:
            return PI if token.text == "π" else Name(token.text)
        raise _unexpected(token)

    def _binder(self, operator: str) -> Expression:
        limits: dict[str, list[Expression]] = {"_": [], "^": []}
        while side := self._accept("_", "^"):
            script = self._take()
            limits[side] = self._items(script.inner if script.kind == "group" else (script,))
        group = self._peek()
        # sum(x) is a call, but in sum(x - m)^2 the square is usually inside the sum.
        is_call = group.text == "(" and not group.spaced and operator != "integral"
        if is_call and len(split_at(group.inner, "+", "-")) > 1:
            continues = self._peek(1).is_symbol("^") or self._peek(1).starts_operand
            is_call = not (continues and self._usually(True))
        body = self._atom() if is_call else self._product(within=operator)
        if not is_call and self._peek().is_symbol("+", "-") and self._takes_terms(operator, body):
            body = apply("+", body, self._sum())
        return over_index(operator, body, limits["_"], limits["^"])

    def _takes_terms(self, operator: str, body: Expression) -> bool:
        """Whether a binder reaches past the next + or −. An integral reaches to its dx."""
        rest = self._tokens[self._position :]
        if operator == "integral":
            is_closed = any(isinstance(f, Apply) and f.operator == "d" for f in factors_of(body))
            return not is_closed and (any(t.text == "d" for t in rest) or self._usually(False))
        if any(operator.startswith(token.text) for token in leaves(rest) if token.text[2:]):
            return False  # lim f + lim g
        return self._usually(operator not in (*SERIES, "lim"))

    def _call(self, function: str) -> Expression:
        base = [self._atom()] if function == "log_" else []
        if text_of(self._tokens[self._position :][:2]) == "^ᵀ":  # xᵀ(t) is x(t)ᵀ
            self._position += 2
            return apply("transpose", self._call(function))
        power = self._signed(self._signs(), self._atom()) if self._accept("^") else None
        arguments = [self._atom()] if function == "d" else self._arguments(function)
        return _bounded(called(function, [*base, *arguments], power))

    def _arguments(self, function: str) -> list[Expression]:
        group = self._peek()
        if group.is_group("(", "[", "{"):
            # Beside a density, the semicolon of p(x; θ) says "given".
            return self._items(self._take().inner, *[";"] * (function in ("p", "P")))
        argument = self._signed(self._signs(), self._power())
        # sin 2x is sin(2x) to everybody, but √2x, sin θ d and ln x/y could go either way.
        is_plain = isinstance(argument, Number) and function not in ("sqrt", "ln", "log")
        is_closed = group.text == OPEN and function in ("sqrt", "mean")
        if self._continues_argument() and not is_closed and (is_plain or self._usually(True)):
            while self._continues_argument():
                argument = _side_by_side([argument, self._next_factor(argument)])
        divisor = self._peek(1).kind
        is_constant = isinstance(argument, Number) and divisor != "number"  # ln 2/λ
        is_divided = self._touches("/") and divisor != "function" and not is_constant
        if is_divided and self._usually(False):
            self._take()
            argument = apply("/", argument, self._power())
        return [argument]

    def _continues_argument(self) -> bool:
        token = self._peek()
        return token.is_wordlike or (token.text == OPEN and at(token.inner, 0).kind == "group")


def _side_by_side(factors: Sequence[Expression]) -> Expression:
    return reduce(lambda left, right: Apply("*", (left, right), implied=True), factors)


def _subscripted(base: Expression, script: Expression) -> Expression:
    """‖x‖₂ is the usual norm, and so is a matrix's Frobenius norm."""
    if not (isinstance(base, Apply) and base.operator == "norm"):
        return apply("subscript", base, script)
    return base if script in (whole(2), Name("F")) else apply("norm_", *base.operands, script)


def _number(text: str) -> Number:
    try:
        value = Fraction(text)
    except ValueError:
        raise FormulaError(f"“{text}” is not a number.") from None
    if value >= LARGEST_VALUE:
        raise _too_large()
    return Number(value, text)


def _bounded(expression: Expression) -> Expression:
    if not names_in(expression) and is_arithmetic(expression) and overflows(expression):
        raise _too_large()
    return expression


def _too_large() -> LimitError:
    return LimitError(f"A number in the formula is too large: the limit is {LARGEST_VALUE:.0e}.")


def _unexpected(token: Token) -> FormulaError:
    if not token.text:
        return FormulaError("The formula stops short.")
    if token.text == UNREAD.text:
        return FormulaError("It uses notation that is not understood.")
    return FormulaError(f"“{token.text}” is not understood there.")
