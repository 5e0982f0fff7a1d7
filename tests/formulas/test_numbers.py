from fractions import Fraction

import pytest

from flashcards.formulas.numbers import agrees, read_number, rounds_sensibly


@pytest.mark.parametrize(
    "text", ["3/4", "0.75", ".75", "0,75", "75%", "75 %", "7.5e-1", "¾", "7.5 × 10⁻¹"]
)
def test_ways_to_write_three_quarters(text):
    assert read_number(text).value == Fraction(3, 4)


@pytest.mark.parametrize(("text", "value"), [("1,000", 1000), ("1 000.5", 1000.5), ("−1½", -1.5)])
def test_separators_and_signs(text, value):
    assert read_number(text).value == value


@pytest.mark.parametrize("text", ["", "x", "1/0", "1.2.3", "1e99999", "9" * 100, "nan"])
def test_what_is_no_number(text):
    assert read_number(text) is None


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("67%", True),
        ("0.7", True),
        ("0.66", False),
        ("0.66...", True),
        ("0.67...", False),
        ("2/3", True),
    ],
)
def test_agreement_is_to_the_printed_precision(printed, expected):
    assert agrees(printed, Fraction(2, 3)) is expected


@pytest.mark.parametrize(
    ("printed", "value", "expected"),
    [
        ("0.67", 2 / 3, True),
        ("66.7%", 2 / 3, True),
        ("0.666", 2 / 3, True),
        ("0.7", 2 / 3, False),
        ("1", 2 / 3, False),
        ("0.668", 2 / 3, False),
        ("0.1", 0.1, True),
        ("2", 1.96, False),
        ("0.00", 0.004, False),
        ("0", 0.0, True),
        ("0", None, False),
    ],
)
def test_sensible_rounding_keeps_two_digits(printed, value, expected):
    assert rounds_sensibly(printed, value) is expected
