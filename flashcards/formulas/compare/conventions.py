"""What names mean in statistics without the card having to say so."""

from itertools import product

from flashcards.formulas.algebra.expression import (
    EULER,
    Apply,
    Expression,
    Name,
    applications,
    apply,
    factors_of,
    minus,
    names_in,
    numbers_in,
    over,
    rewrite,
    whole,
)
from flashcards.formulas.algebra.instance import IMAGINARY_UNIT
from flashcards.formulas.algebra.kinds import MOMENTS, has_matrices, statistic_of
from flashcards.formulas.algebra.names import BAR, parts_of
from flashcards.formulas.algebra.series import BINDERS, UNSTATED

_SYMBOLS_FOR = {
    **dict.fromkeys(("variance", "var", "sd", "std"), ("σ", "s")),
    "mean": ("μ", f"x{BAR}"),
}


def conventions(card: Expression, typed: Expression) -> dict[str, Expression]:
    """The customary meaning of those names in the two that have one."""
    both = apply("tuple", card, typed)
    names = names_in(both)
    meanings: dict[str, Expression] = {**_means(both), **_moments(both)}
    if "e" in names_in(card) or applications(card, "e", "exp", "ln"):
        meanings["e"] = EULER
    is_q_spelled_out = ("q" in names_in(card)) != ("q" in names_in(typed))
    if is_q_spelled_out and "p" in names and not applications(both, "call", *BINDERS):
        meanings["q"] = minus(whole(1), Name("p"))
    if may_be_imaginary(card):
        meanings |= dict.fromkeys("ij", IMAGINARY_UNIT)
    meanings |= _primes(card, both)
    for name, symbol in product({*names} - {*names_in(card)}, names_in(card)):
        parts = parts_of(symbol)
        if parts.stem + parts.accents in _SYMBOLS_FOR.get(name.lower(), ()):
            is_square = name.lower().startswith("var")
            meanings[name] = apply("^", Name(symbol), whole(2)) if is_square else Name(symbol)
    limits = [each.operands[3] for each in applications(card, "sum", "prod")]
    if limits and isinstance(limits[0], Name) and "n" not in names_in(card):
        meanings["n"] = limits[0]
    return {name: meaning for name, meaning in meanings.items() if name in names}


def _primes(card: Expression, both: Expression) -> dict[str, Expression]:
    """A prime that the card lacks is a transpose among matrices, and a complement among sets.

    So is the card's own before a factor, as in X′X, or where Aᵀ is typed for a lone A′, but not
    that of K(x, x′).
    """
    if not (has_matrices(both) or applications(card, "∪", "∩", "∖")):
        return {}
    names, own = names_in(both), names_in(card)
    before_factor = [factors_of(each.operands[0])[-1] for each in applications(both, "*")]
    transposed = {*names_in(*applications(both, "transpose"))} - {*own}
    return {
        name: apply("transpose" if has_matrices(both) else "¬", Name(name[:-1]))
        for name in names
        if name.endswith("′")
        and name[:-1] in names
        and (name not in own or Name(name) in before_factor or name[:-1] in transposed)
    }


def _means(both: Apply) -> dict[str, Expression]:
    """x̄ is the mean of the x_i that a sum runs over. So is μ, where there is no x̄."""
    meanings: dict[str, Expression] = {}
    for total in (sums := applications(both, "sum")):
        body, index, lower, upper = total.operands
        count = apply("sum", whole(1), index, lower, upper)
        for name in names_in(body):
            parts = parts_of(name)
            if index == Name(parts.script) and not parts.accents and UNSTATED not in (lower, upper):
                mean = over(apply("sum", Name(name), index, lower, upper), count)
                meanings.setdefault(parts.stem + BAR, mean)
    # The μ of (Σx/n − μ)/σ is another mean than the sample's.
    is_apart = all("μ" in names_in(each) for each in both.operands) and "μ" not in names_in(*sums)
    if len(meanings) == 1 and not (is_apart or meanings.keys() & {*names_in(both)}):
        return {"μ": meanings.popitem()[1]}
    return meanings


def _moments(both: Expression) -> dict[str, Expression]:
    """μ_X is E[X], and σ_X is SD(X). With one random variable, so are μ and σ."""
    calls = [call for call in applications(both, "call") if statistic_of(call) in MOMENTS]
    inside = names_in(*(operand for call in calls for operand in call.operands[1:]))
    variables = [name for name in inside if name in "XYZ"]
    meanings: dict[str, Expression] = {}
    for variable in variables:
        for script in (f"_{variable}", f"_{variable.lower()}", *[""] * (len(variables) == 1)):
            meanings[f"μ{script}"] = apply("call", Name("E"), Name(variable))
            meanings[f"σ{script}"] = apply("call", Name("SD"), Name(variable))
    return meanings


def with_values_as_events(expression: Expression, *both: Expression) -> Expression:
    """`P(X = x)` as `P(x)`, if either of the two has it in the short way, and `P(∅)` as 0."""
    calls = [c for each in both for c in applications(each, "call") if statistic_of(c) == "P"]
    values = {operand for call in calls for operand in call.operands[1:]}

    def shortened(part: Expression) -> Expression:
        match part:
            case Apply("=", (Name(variable), Name() as value)) if value in values:
                return value if variable in ("X", "Y", value.text.upper()) else part
            case Apply("call", (Name("P"), Name("∅"))):
                return whole(0)
        return part

    return rewrite(expression, shortened) if calls else expression


def log_bases(card: Expression) -> tuple[str, ...]:
    """What `log` may mean, the likeliest first. For a pH or for decibels it has base 10."""
    is_chemistry = any(name.startswith(("pK", "pH")) or name[-1] in "+-" for name in names_in(card))
    if is_chemistry or (applications(card, "log") and numbers_in(card) & {10, 20}):
        return ("log10",)
    return ("log2", "ln", "log10") if applications(card, "log2") else ("ln", "log2", "log10")


def with_log(expression: Expression, base: str) -> Expression:
    """With each plain `log` as one of `log_bases`."""

    def named(part: Expression) -> Expression:
        match part:
            case Apply("log", operands):
                return Apply(base, operands)
        return part

    return rewrite(expression, named)


def may_be_imaginary(card: Expression) -> bool:
    """Whether an i or a j stands among waves or beside the likes of a + bi, and is no index."""
    names = set(names_in(card))
    indices = names_in(*(each.operands[1] for each in applications(card, *BINDERS)))
    waves = applications(card, "e", "exp", "π", "sin", "cos") or names & set("ωħbzy")
    is_entry = applications(card, "tuple") and len(names) > 4  # the matrix a, b, c, … i
    return bool(names & {"i", "j"} - {*indices} and (waves or len(names) == 1) and not is_entry)


def bare_calls(card: Expression, typed: Expression) -> dict[str, Expression]:
    """A function that is typed with no arguments has the card's: `df` for `df(t)`."""
    heads = names_in(*(call.operands[0] for call in applications(typed, "call")))
    calls: dict[str, set[Apply]] = {}
    for call in applications(card, "call"):
        if isinstance(head := call.operands[0], Name) and head.text not in heads:
            calls.setdefault(head.text, set()).add(call)
    return {name: found.pop() for name, found in calls.items() if len(found) == 1}
