"""Numbers that users give the calculator, other than counts."""

from flashcards.formulas.numbers import PrintedNumber, read_number
from flashcards.problems import FlashcardsError

_LARGEST = 1e300  # a little under what floating point can hold


def read_quantity(typed: str) -> PrintedNumber | None:
    """None if nothing is typed. Raises FlashcardsError for what is no number, or is too large."""
    number = read_number(typed)
    if number is None and typed.strip():
        raise FlashcardsError("Type a number, such as 0.75, 75% or 3/4.")
    if number and abs(number.value) > _LARGEST:
        raise FlashcardsError(f"Type a number below {_LARGEST:g}.")
    return number
