"""Operators that run over an index: sums, products, integrals, limits and the like.

Each has four operands: its body, its index, and its lower and upper limit.
"""

from collections.abc import Sequence

from flashcards.formulas.algebra.expression import (
    Apply,
    Expression,
    Name,
    Number,
    applications,
    apply,
    head_of,
    names_in,
    rewrite,
    substitute,
    whole,
)
from flashcards.formulas.algebra.names import BAR, at_indices, parts_of

SERIES = ("sum", "prod", "⋃", "⋂")  # these count through whole numbers
BINDERS = (*SERIES, "integral", "lim", "maximum", "minimum", "argmax", "argmin")
UNSTATED = Apply("unstated", ())
INFINITY, DOTS = Name("∞"), Name("…")
_USUAL_INDICES = "ijktnmrlc"
_COUNTS = ("n", "N")


def free_names(expression: Expression, bound: tuple[str, ...] = ()) -> set[str]:
    """The names that are no index, with i for an index in a subscript: Σ_k x_k has `x_i`."""
    if isinstance(expression, Name):
        name = expression.text
        return set() if name in bound else {at_indices(name, dict.fromkeys(bound, "i"))}
    if isinstance(expression, Number):
        return set()
    if expression.operator in BINDERS:
        bound += names_in(expression.operands[1])
    return set().union(*(free_names(operand, bound) for operand in expression.operands))


def completed(card: Expression, typed: Expression) -> tuple[Expression, Expression]:
    """Both with the indices and limits that go without saying. What is typed follows the card."""
    if applications(card, "sum") or applications(typed, "sum"):
        card, typed = rewrite(card, _mean_as_sum), rewrite(typed, _mean_as_sum)
    lists = _unindexed_lists(card)
    names = {*names_in(card, typed)} - {*names_in(*map(head_of, applications(card, "call")))}
    count = next((Name(name) for name in _COUNTS if name in names), whole(3))
    usual = apply("sum", UNSTATED, UNSTATED, whole(1), count)
    card = rewrite(card, lambda part: _completed(part, [usual], lists, ()))
    models = [*applications(card, *BINDERS), usual]
    return card, rewrite(typed, lambda part: _completed(part, models, lists, names_in(card)))


def _mean_as_sum(part: Expression) -> Expression:
    if not (isinstance(part, Apply) and part.operator == "mean"):
        return part
    sums = (apply("sum", body, UNSTATED, UNSTATED, UNSTATED) for body in (*part.operands, whole(1)))
    return apply("/", *sums)


def _completed(
    part: Expression, models: list[Apply], lists: list[str], known: tuple[str, ...]
) -> Expression:
    if not isinstance(part, Apply) or part.operator not in BINDERS:
        return part
    body, index, lower, upper = part.operands
    is_series = part.operator in SERIES
    models = [each for each in models if (each.operator in SERIES) == is_series]
    if index == UNSTATED:
        letters = names_in(*(each.operands[1] for each in models))
        index = _index_of(body, (*letters, *"xt" * (part.operator == "integral")), known)
    if is_series:
        letter = "".join(names_in(index))
        items = {name: Name(parts_of(name)._replace(script=letter).text) for name in lists}
        body = substitute(body, {name: item for name, item in items.items() if name != letter})
    model = min(models, key=lambda each: each.operands[1] != index, default=part)
    lower, upper = (
        usual if own == UNSTATED else own
        for own, usual in zip((lower, upper), model.operands[2:], strict=True)
    )
    return apply(part.operator, body, index, lower, upper)


def _index_of(body: Expression, usual: tuple[str, ...], known: tuple[str, ...]) -> Name:
    """The index that a bare Σ runs over: the card's, one in a subscript, or a letter of its own."""
    names = names_in(body)
    scripts = "".join(parts_of(name).indices for name in names)
    candidates = [
        *(letter for letter in usual if letter in scripts or letter in names),
        *(letter for letter in _USUAL_INDICES if letter in scripts),
        *(letter for letter in _USUAL_INDICES if usual and letter in names and letter not in known),
    ]
    return Name(candidates[0] if candidates else "i")


def _unindexed_lists(card: Expression) -> list[str]:
    """The names that change from term to term in a sum with no index: O and E in Σ(O − E)²/E."""
    bodies = [
        each.operands[0] for each in applications(card, *SERIES) if each.operands[1] == UNSTATED
    ]
    names = names_in(*bodies)
    if any(set(parts_of(name).indices) & set("ijktc") for name in names):
        return []
    heads = names_in(*(call.operands[0] for call in applications(card, "call")))
    names = tuple(name for name in names if name not in (*_COUNTS, *heads) and BAR not in name)
    # Beside Latin letters a Greek one is a parameter, as μ is in Σ(x − μ)².
    return [name for name in names if name[0].isascii()] or list(names)


def from_dots(operator: str, terms: Sequence[Expression]) -> Expression | None:
    """`x_1 + x_2 + … + x_n` as a sum, or such a product. None unless the terms follow one rule."""
    if len(terms) < 3 or terms[-2] != DOTS:
        return None
    *firsts, _, last = terms
    letters = "".join(parts_of(name).indices for name in names_in(last))
    for letter in dict.fromkeys(letters):
        for start in (1, 0):
            written = [at_index(last, letter, whole(start + n)) for n in range(len(firsts))]
            if list(map(outline, written)) == list(map(outline, firsts)):
                index = Name("j" if "i" in letters else "i")
                body = at_index(last, letter, index)
                return apply(operator, body, index, whole(start), Name(letter))
    return None


def at_index(term: Expression, letter: str, value: Name | Number) -> Expression:
    """With this value for an index, in subscripts too: 2 x_2 for i x_i."""
    items = {name: Name(at_indices(name, {letter: value.text})) for name in names_in(term)}
    return substitute(term, {**items, letter: value})


def outline(term: Expression) -> object:
    """Equal for terms that differ only in how they are written, as `x1` and `x_1` do."""
    if isinstance(term, Apply):
        return term.operator, *map(outline, term.operands)
    return parts_of(term.text)
