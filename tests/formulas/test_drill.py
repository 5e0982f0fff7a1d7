import random
from fractions import Fraction

import pytest

from flashcards.formulas.drill import read_scalar_formula


@pytest.mark.parametrize(
    ("answer", "reading"),
    [
        (r"$KE = \frac{1}{2}mv^2$", "KE = (1 / 2) × m × v²"),
        ("$V = IR$", "V = I × R"),
        ("$PV = nRT$", "PV = n × R × T"),
        ("$FV = PV(1+r)^n$", "FV = PV × (1 + r)^n"),
        (r"It is $SE = \frac{\sigma}{\sqrt{n}}$, where $n$ is the size.", "SE = σ / √(n)"),
        (r"$W = Fd\cos\theta$", "W = F × d × cos(θ), in radians"),
        ("speed = distance / time", "speed = distance / time"),
    ],
)
def test_the_reading_spells_out_every_product(answer, reading):
    assert read_scalar_formula(answer).reading == reading


@pytest.mark.parametrize(
    "answer",
    [
        "Paris",
        r"$g = \frac{GM}{r^2}$",
        r"$\lambda = h/mv$",
        r"$\vec{F} = m\vec{a}$",
        r"$F = m\frac{dv}{dt}$",
        r"$\beta = (X^TX)^{-1}X^Ty$",
        "$h = f(x+y)$",
        r"$x = a \pm b$",
        r"$L = 10\log P$",
        r"$g = 9.81\,m/s^2$",
        r"$z = a + ib$",
        r"$\sin 2x = 2\sin x\cos x$",
        "$v = u+at$ and $s = vt$",
        "$x = (a$",
    ],
)
def test_an_uncertain_reading_is_not_offered(answer):
    assert read_scalar_formula(answer) is None


def test_the_value_is_exact_and_the_working_shows_the_numbers():
    formula = read_scalar_formula(r"$z = \frac{x-\mu}{\sigma}$")
    values = {"x": Fraction(5), "μ": Fraction(-3), "σ": Fraction(6)}
    assert formula.variables == ("x", "μ", "σ")
    assert formula.value(values) == Fraction(4, 3)
    assert formula.working(values) == "(5 − (-3)) / 6"
    assert formula.value({**values, "σ": Fraction(0)}) is None
    assert formula.value({}) is None


def test_fresh_values_make_sense():
    binomial = read_scalar_formula(r"$P(X=k) = \binom{n}{k}p^k(1-p)^{n-k}$")
    lorentz = read_scalar_formula(r"$\gamma = \frac{1}{\sqrt{1-v^2/c^2}}$")
    interest = read_scalar_formula("$A = P(1+r)^t$")
    for rng in map(random.Random, range(20)):
        assert 0 < binomial.value(binomial.fresh_values(rng)) < 1
        assert lorentz.value(lorentz.fresh_values(rng)) > 1
        assert interest.fresh_values(rng)["r"] <= 0.1
