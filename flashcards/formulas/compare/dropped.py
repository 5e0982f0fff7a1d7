"""Whether a name that an answer lacks was dropped by a slip, or may be left out."""

from flashcards.formulas.algebra.expression import (
    Apply,
    Expression,
    Name,
    applications,
    head_of,
    names_in,
    numbers_in,
    walk,
)
from flashcards.formulas.algebra.kinds import Hints, kinds_in
from flashcards.formulas.algebra.names import parts_of

_MOST_DROPPED = 2  # more are likelier a remark that was read as a product
# A tolerance, the O of higher terms, and a sum or product sign that was written as a letter.
_NO_QUANTITIES = frozenset("εϵOΣΠ")


def is_dropped(names: list[str], card: Expression, typed: Expression, hints: Hints) -> bool:
    """Whether leaving out these names of the card's can only be a slip, as in σ for σ/√n."""
    optional = _optional_names(card, hints) | kinds_in(card, typed, hints).matrices
    stems = {parts_of(name).stem for name in names}
    # A word may be a caption, and a letter with no capital, such as 中, is a word.
    are_letters = all(len(stem) == 1 and stem != stem.swapcase() for stem in stems)
    is_plain = are_letters and len(names) <= _MOST_DROPPED and optional.isdisjoint({*names, *stems})
    return is_plain and not _has_a_stand_in(card, typed)


def _optional_names(card: Expression, hints: Hints) -> set[str]:
    """Those that may be no quantity, or one that other books leave out."""
    optional = {*_NO_QUANTITIES, *hints.units, *hints.vectors}
    for part in walk(card):
        match part:
            case Apply("call"):
                optional.update(names_in(head_of(part)))
            case Apply("^", (Name(), Name("t"))):  # the time step of Aᵗ
                optional.add("t")
            case Apply("+", (_, Name("c" | "C" | "K" as constant))):  # of integration
                optional.add(constant)
            case Apply("sum"):  # a scale that is usually 1: Σ a/nᵖ, Σ exp(βz)
                optional.update(name for name in names_in(part) if name[0] in "aβτT")
    return optional


def _has_a_stand_in(card: Expression, typed: Expression) -> bool:
    """Whether something may have taken a name's place: 9.81 for g, or E + D for a total."""
    new_numbers = numbers_in(typed) - numbers_in(card)
    return (
        not names_in(typed)
        or any(number.denominator > 2 or number >= 10 for number in new_numbers)
        or len(applications(typed, "+")) > len(applications(card, "+"))
        or len([*walk(typed)]) > len([*walk(card)])
    )
