"""When a counter-example or a match proves nothing, and the slip that must still be caught."""

import pytest

from flashcards.collection.typed_answers import judge_alone
from flashcards.formulas.latex.macros import NO_MACROS
from flashcards.practice.judge import judge_answer

COSINE = r"$\cos(a \pm b) = \cos a \cos b \mp \sin a \sin b$"
LOG_SERIES = r"$x - \frac{x^2}{2} + \frac{x^3}{3} - \cdots$"


@pytest.mark.parametrize(
    ("answer", "defensible", "slip"),
    [
        (
            r"$Var(X-Y) = Var(X) + Var(Y)$ if independent",
            "Var(X) + Var(Y) - 2Cov(X,Y)",
            "Var(X) - Var(Y)",
        ),
        (r"$Q \Lambda Q^T$ with Q orthogonal", "Q Lambda Q^-1", "Q Lambda Q"),
        (
            r"$\lim_{h \to 0} \frac{f(x+h)-f(x)}{h}$",
            "lim h->0 (f(x)-f(x-h))/h",
            "lim h->0 (f(x+h)+f(x))/h",
        ),
        (r"$\frac12 \sin^2 x + C$", "-cos(2x)/4 + C", "cos(x)^2/2 + C"),
        ("$O(n^2)$", "O(n(n-1)/2)", "O(n log n)"),
        (r"$\arg\max_t L(t)$", "argmax log L(t)", "argmin L(t)"),
        (r"$30^\circ$", "pi/6", "pi/3"),
        ("$A^{t+1} = A^t + g$", "A + g", "A^t - g"),
        ("50%", "1 in 2", "5%"),
    ],
)
def test_a_difference_that_the_notation_forgives_is_not_wrong(answer, defensible, slip):
    assert judge_answer(answer, defensible).outcome == "unsure"
    assert judge_answer(answer, slip).outcome == "wrong"


@pytest.mark.parametrize(
    ("answer", "same", "slip"),
    [
        (r"$w^\top x + b$", "w·x + b", "w x + b"),
        (COSINE, "cos a cos b -+ sin a sin b", "cos a cos b +- sin a sin b"),
        (r"$\int_a^b f(x)dx = F(b)-F(a)$", "-(F(a)-F(b))", "int_b^a f(x) dx = F(b)-F(a)"),
        (r"$\pi = \pi \textbf{T}$", "pi T = pi", "pi = T pi"),
        (r"$h(n) \le h^*(n)$", "h*(n) >= h(n)", "h(n) >= h*(n)"),
        ("$y = K v$", "K*v", "v K"),
        ("$PDP^{-1}$", "P D P^-1", "P^-1 D P"),
        ("$I - uu^T$", "I - u u'", "I - u'u"),
        (r"$\{1, 2, 3\}$", "{3, 2, 1}", "{1, 2, 4}"),
        (r"$\sum_x x P(X=x)$", "sum x p(x)", "sum p(x)"),
        ("X ~ N(0, 1)", "X ∼ N(0,1)", "X ~ N(1,0)"),
        ("$X ~ N(0, 1)$", "X ∼ N(0,1)", "X ~ N(1,0)"),
        ("A ∨ B", "B or A", "A and B"),
        (r"$\frac{a}{1-r}, |r| < 1$", "a/(1-r)", "a/(r-1)"),
        (r"$\sqrt{\log N(s)}$", "sqrt(ln N(s))", "ln N(s)"),
        (LOG_SERIES, "sum (-1)^(n+1) x^n/n", "x - x^2/2 + x^3/3 + x^4/4 + ..."),
        (r"$\sum_{n=0}^\infty \frac{x^n}{n!}$", "1 + x + x^2/2 + ...", "x + x^2/2 + x^3/6 + ..."),
        (r"$L = r \times p$", "r x p", "p x r"),
        (r"$\pi_0 T^t$, for the transition matrix", "pi_0 T^t", "T^t pi_0"),
        (r"$\sum_b P(A, B=b)$", "sum_b P(A, b)", "sum_b P(A | b)"),
        (r"$O(|V|^2)$ with an adjacency matrix", "O(V^2)", "O(V)"),
        ("(AB)'", "B^T A^T", "A^T B^T"),
        ("Q = TdS", "Q = T dS", "Q = S dT"),
        ("$a^2 - b^2 + i2ab$", "a^2 + 2abi - b^2", "a^2 + b^2 + 2abi"),
        ("$zz^*$", "z z*", "z + z*"),
        (r"$f(x) \frac{d}{dx} \log f(x)$", "f(x) d/dx log f(x)", "d/dx log f(x)"),
        (
            r"If $a \le b$ and $b \le a$, then $a = b$.",
            "if a <= b and b <= a then a = b",
            "if a <= b then a = b",
        ),
        (r"$-Y^{-1}\frac{dY}{dx}Y^{-1}$", "-Y^-1 dY Y^-1/dx", "-Y^-2 dY/dx"),
        ("$AB - BA$", "A B - B A", "BA - AB"),
        ("$h^{-1}g^{-1}$", "h^-1 g^-1", "g^-1 h^-1"),
        (r"$\tau = a \times b$", "a x b", "a · b"),
        (r"$W = v\,dt$", "v dt", "t dv"),
        (r"$J = \int F\,dt$", "int F dt", "int F dx"),
        (r"$\int_a^b 2\,dt$", "int_a^b 2 dt", "int_0^b 2 dt"),
        (
            r"$\sum_{i=1}^n \sum_{j=1}^m a_{ij}$",
            "sum_{j=1}^m sum_{i=1}^n a_ij",
            "sum_{i=1}^m sum_{j=1}^n a_ij",
        ),
        (r"$P = \sum |x(n)|^2$", "sum abs(x(n))^2", "sum x(n)^2"),
        ("$(p-1)(q-1)$", "pq - p - q + 1", "pq"),
        ("$g(s+t) = g(s) g(t)$", "g(s+t) = g(t) g(s)", "g(s-t) = g(s) g(t)"),
        (r"$u = 0 \implies v = 0$", "u = 0 => v = 0", "v = 0 => u = 0"),
        (r"$x < a$ or $x > b$", "x < a or x > b", "x < a and x > b"),
        ("Yes, $a = F/m$", "yes, a = F/m", "no, a = F/m"),
        ("A call: $a + b$. A put: $a - b$.", "call: a + b, put: a - b", "put: a + b, call: a - b"),
        (r"The share is $rc/n^2$, and the count is $E = rc/n$.", "E = c r/n", "rc/n^2"),
        (r"Write $t = s/c$. Differentiating gives $t' = 1/c^2 + 0$.", "1/c^2", "s/c"),
        (r"$W = Fd = 50$, so $v = \sqrt{2 \cdot 50/4} = 5$", "v = 5", "50"),
    ],
)
def test_another_way_to_write_it_is_right_and_a_slip_is_not(answer, same, slip):
    assert judge_answer(answer, same).outcome == "right"
    assert judge_answer(answer, slip).outcome != "right"


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        (r"$\sum \frac{a}{n^p}$", "sum 1/n^p"),
        (r"$y \propto e^{-x^2}$", "y ∝ 2 exp(-x^2)"),
        (r"$\sum_i y_i \log p_i$. Flip its sign for the loss.", "-sum y_i log p_i"),
        (r"$\int f(t-s) g(s)\,ds$", "int f(s) g(t-s) ds"),
        (r"$\frac12 a(t)^2$", "a t^2/2"),
        (r"$\operatorname{var} X = E(X - EX)^2$", "E[X^2] - E[X]^2"),
        (r"$p(\mathbf{x}) = e^{-E(x)}$", "exp(-E(x))"),
        ("$M = a + b/2$", "(a + b)/2"),
        (r"$L = r \times p$", "-(p x r)"),
    ],
)
def test_a_counter_example_needs_every_reading_of_the_card(answer, typed):
    assert judge_answer(answer, typed).outcome == "unsure"


@pytest.mark.parametrize("answer", ["The square root of $npq$", "$v = npq$; take its root."])
@pytest.mark.parametrize("typed", ["sqrt(npq)", "n p q"])
def test_a_formula_that_the_cards_words_work_on_gives_no_verdict(answer, typed):
    assert judge_answer(answer, typed).outcome == "unsure"


def test_a_name_elsewhere_on_the_card_is_not_taken_for_its_other_case():
    assert judge_answer("$T = r^3$ where $r = R + h$", "(R + h)^3").outcome == "right"


def test_an_equation_is_held_against_the_cards_one_for_its_subject():
    assert judge_answer("$a = 2k$, $b = k/2$", "a = k/2, b = 2k").outcome == "wrong"


def test_a_formula_may_go_on_in_the_next_span():
    assert judge_answer("$y =$ $a - b$ $= 2c$", "y = b - a").outcome == "wrong"


@pytest.mark.parametrize("form", ["{}", "${}$"])
@pytest.mark.parametrize(
    ("card", "same", "slip"),
    [
        ("mean(x)", r"\bar{x}", "2 xbar"),
        ("mean(x)", "xbar", "xbar^2"),
        ("X'X", "X^T X", "X X^T"),
        ("A'", "A^T", "2A^T"),
        ("A or B", "B ∨ A", "A ∧ B"),
        ("P(A or B)", "P(A ∪ B)", "P(A ∩ B)"),
        ("O(n log n)", "O(n*log(n))", "O(log n)"),
        ("1/n sum x_i", "mean(x)", "sum x_i"),
        ("E[X]", "E(X)", "E(X^2)"),
        ("σ(z)(1−σ(z))", "σ(z)σ(−z)", "σ(z)σ(z)"),
    ],
)
def test_notation_is_read_with_or_without_dollar_signs(form, card, same, slip):
    verdicts = [judge_alone("Which?", form.format(card), each, NO_MACROS) for each in (same, slip)]
    assert [verdict.outcome for verdict in verdicts] == ["right", "wrong"]


@pytest.mark.parametrize(
    ("card", "typed"),
    [
        ("A or B", "A"),
        ("x or y", "y/x"),
        ("v[i]", "v(i)"),
        ("`s[:3]`", "s[3:]"),
        ("C(s)", "C"),
        ("I'm", "I am"),
    ],
)
def test_words_and_code_are_not_taken_for_notation(card, typed):
    assert judge_answer(card, typed).outcome == "unsure"


def test_an_inequality_that_points_the_other_way_is_wrong():
    assert judge_answer("$b^2 - 4ac > 0$", "b^2 < 4ac").outcome == "wrong"


@pytest.mark.parametrize(
    ("answer", "same", "slip"),
    [
        (r"$\lim_{h \to 0} \sum_n e_n = 0$", "lim h->0 sum e_n = 0", "lim h->inf sum e_n = 0"),
        (r"$\int_0^1 |v|$", "int_0^1 abs(v)", "|int_0^1 v|"),
        (r"$\max_x f$", "max_x (f)", "max_y f"),
        ("$x^T A x + b^T x$", "x^T A x + x^T b", "x^T A x + b x"),
        ("$P_e = P(a=1|b=0) = P(a=0|b=1)$", "P(a=1|b=0) = P(a=0|b=1)", "P(a=1|b=1) = P(a=0|b=1)"),
        (r"$V^\pi(s) = r + V^\pi(u)$", "V(s) = V^pi(u) + r", "V*(s) = V^pi(u) + r"),
        (r"$f(x) > 0, \forall x > 1$", "f(x) > 0 for x > 1", "f(x) > 0, exists x > 1"),
    ],
)
def test_a_slip_in_what_goes_without_saying_is_not_right(answer, same, slip):
    assert judge_answer(answer, same).outcome == "right"
    assert judge_answer(answer, slip).outcome != "right"


@pytest.mark.parametrize(
    ("answer", "same", "slip"),
    [
        (r"$w \to w - \eta g$", "w = w - g*eta", "w -> w + eta g"),
        (r"$\int_0^T x^T Q x \, dt$", "int_0^T x'Qx dt", "int_0^T 2 x^T Q x dt"),
        (r"$u^T(t) R u(t)$", "u(t)^T R u(t)", "u(t)^T R^-1 u(t)"),
        (r"$-\nabla_a C$", "-grad_a C", "grad_a C"),
        (r"$\int_{-\infty}^x f(t) dt$", "int_-inf^x f(u) du", "int_-inf^x t f(t) dt"),
        (r"$\sum_a \pi(a|s) Q^\pi(s,a)$", "sum_a Q^pi(s,a) pi(a|s)", "sum_a pi(a|s)/Q^pi(s,a)"),
        ("$1 - F(x_1, ..., x_n)$", "-F(x_1, ..., x_n) + 1", "1 + F(x_1, ..., x_n)"),
        (r"$r + H(\pi(\cdot|s))$", "H(pi(.|s)) + r", "r - H(pi(.|s))"),
        (r"$\min f(x)$ with $g(x) \le 0$", "min f(x) s.t. g(x) <= 0", "max f(x) s.t. g(x) <= 0"),
        ("误差 = a + b/c。", "b/c + a", "a - b/c"),
    ],
)
def test_the_notation_of_learning_and_control_is_compared(answer, same, slip):
    assert judge_answer(answer, same).outcome == "right"
    assert judge_answer(answer, slip).outcome == "wrong"


def test_a_chinese_word_before_a_formula_is_no_dropped_factor():
    assert judge_answer("其中 U = a · b", "U = b*a").outcome != "wrong"


Z_SCORE = r"$z = \frac{\bar X - \mu}{\sigma/\sqrt n}$, where $\bar X = \frac1n \sum_{i=1}^n X_i$"


@pytest.mark.parametrize(
    ("answer", "same", "slip"),
    [
        (Z_SCORE, "sqrt(n) (Xbar - mu)/sigma", "(Xbar - mu)/(sigma/n)"),
        (r"$x = a \text{ or } x = -a$", "x = a or x = -a", "x = a and x = -a"),
        (r"$H_0: \mu = 5$", "H0: mu = 5", "H1: mu = 5"),
        (r"$\frac{x³}{c²}$", "x^3/c^2", "x^2/c^3"),
        (r"$Y \text{~} G(a, b/c)$", "Y ~ G(a, b/c)", "Y ~ G(a, b c)"),
        (r"$\Sigma_i w_i y_i$", "sum y_i w_i", "sum y_i/w_i"),
        (r"$\sum_{x \in C_k} x^2$", "sum_{x in C_k} x*x", "sum_{x in C_k} x"),
    ],
)
def test_statistics_as_students_write_it(answer, same, slip):
    assert judge_answer(answer, same).outcome == "right"
    assert judge_answer(answer, slip).outcome != "right"


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        (r"$\min_{w,b} \|w\|^2$", "min ||w||^2"),
        (r"$x/n \to 0$", "2x/n -> 0"),
        (r"$M = e^{at} \int f(x - a - bt) dx$, which is 1 for any $a - bt$.", "exp(a t + b t)"),
    ],
)
def test_a_counter_example_to_another_part_of_the_card_is_no_evidence(answer, typed):
    assert judge_answer(answer, typed).outcome != "wrong"


@pytest.mark.parametrize(
    ("answer", "same", "slip"),
    [
        ("Either:\n\n- $a = 0$\n- $b = 2$", "a = 0 or b = 2", "a = 0 and b = 2"),
        ("$a = 0$ or $b = 2$", "b = 2 or a = 0", "b = 2 and a = 0"),
        ("$a > 0$, $b > 2$", "a > 0 and b > 2", "a > 0 or b > 2"),
        ("$2 f^{(n)}(x)$", "f^(n)(x) * 2", "2 f(x)"),
        ("$g^{(k)}(t) = a^k$", "g^(k)(t) = a^k", "g(t) = a^k"),
        (r"$\le a + b$", "<= b + a", ">= a + b"),
        (r"$c \le a + b$", "<= b + a", ">= a + b"),
        (r"$\lnot p \lor q$", "~p v q", "~p v r"),
        ("$a = 0$ o $b = 0$", "a = 0, b = 0", "a = 0 e b = 0"),
    ],
)
def test_a_change_around_a_matching_formula_is_not_right(answer, same, slip):
    assert judge_answer(answer, same).outcome == "right"
    assert judge_answer(answer, slip).outcome == "unsure"


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        (r"$5t^3\mathrm{m}$", "5t^3"),
        (r"$\frac{\text{d}G}{\text{d}t}(t)$", "dG/dt"),
        (r"$\sum_{i=1}^n P(Bi) P(A|Bi)$", "sum P(A|Bi) P(Bi)"),
        (r"$\frac{Mass\ [kg]}{Volume\ [L]}$", "mass/volume"),
        (r"$\begin{aligned} a &= 2x & b &= 3y \end{aligned}$", "a = 2x, b = 3y"),
        ("$(A-B)_{ij} = A_{ij} - B_{ij}$", "(A-B)_ij = A_ij - B_ij"),
        (r"$\alpha' \beta$", "alpha' beta"),
    ],
)
def test_a_card_that_may_have_been_misread_is_no_evidence(answer, typed):
    assert judge_answer(answer, typed).outcome != "wrong"
