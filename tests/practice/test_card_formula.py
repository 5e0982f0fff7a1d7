import random
from fractions import Fraction

import pytest

from flashcards.practice.card_formula import read_scalar_formula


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
        r"$\text{Dom}(\lambda f) = \text{Dom}f$",
        r"$V = \text{ker}(A - 3I)$",
        r"$\alpha x^m = o(x^n)$",
        "F1 = 2*prec*rec/(prec+rec+eps)",
        "$y[n] = x[-n]$",
        r"$\sum_{i=1}^n x_i = x_1 + \dots + x_n$",
    ],
)
def test_an_uncertain_reading_is_not_offered(answer):
    assert read_scalar_formula(answer) is None


def test_a_product_of_matrices_is_not_offered():
    assert read_scalar_formula("$A = LU$", question="What is the LU decomposition?") is None


def test_the_value_is_exact_and_the_working_shows_the_numbers():
    formula = read_scalar_formula(r"$z = \frac{x-\mu}{\sigma}$")
    values = {"x": Fraction(5), "μ": Fraction(-3), "σ": Fraction(6)}
    assert formula.variables == ("x", "μ", "σ")
    assert formula.value(values) == Fraction(4, 3)
    assert formula.working(values) == "(5 − (-3)) / 6"
    assert formula.value({**values, "σ": Fraction(0)}) is None
    assert formula.value({}) is None


def drawn(answer):
    formula = read_scalar_formula(answer)
    for rng in map(random.Random, range(40)):
        values = formula.fresh_values(rng)
        yield values, formula.value(values)


def test_a_correlation_is_less_than_one():
    assert all(values["r"] < 1 for values, _ in drawn(r"$b = r \frac{s_y}{s_x}$"))
    assert all(r < 1 for _, r in drawn(r"$r = \frac{s_{xy}}{s_x s_y}$"))


def test_probabilities_can_all_be_true_together():
    for given, union in drawn(r"$P(A \cup B) = P(A) + P(B) - P(A \cap B)$"):
        assert given["P(A∩B)"] < min(given["P(A)"], given["P(B)"]) < union < 1
    for given, _ in drawn(r"$P(A|B) = \frac{P(B|A)P(A)}{P(B)}$"):
        both = given["P(B|A)"] * given["P(A)"]
        assert both < given["P(B)"] < both + 1 - given["P(A)"]
    for given, _ in drawn(r"$P(A) = P(A \cap B) + P(A \cap B')$"):
        assert sum(given.values()) < 1


def test_a_margin_of_error_gets_a_real_critical_value():
    assert all(1.6 < values["z"] < 2.6 for values, _ in drawn(r"$m = z\frac{\sigma}{\sqrt{n}}$"))


def test_fresh_values_make_sense():
    binomial = read_scalar_formula(r"$P(X=k) = \binom{n}{k}p^k(1-p)^{n-k}$")
    lorentz = read_scalar_formula(r"$\gamma = \frac{1}{\sqrt{1-v^2/c^2}}$")
    interest = read_scalar_formula("$A = P(1+r)^t$")
    for rng in map(random.Random, range(20)):
        assert 0 < binomial.value(binomial.fresh_values(rng)) < 1
        assert lorentz.value(lorentz.fresh_values(rng)) > 1
        assert interest.fresh_values(rng)["r"] <= 0.1
