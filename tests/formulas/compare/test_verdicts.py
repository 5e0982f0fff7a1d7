import pytest

from flashcards.cards import FOCUS_END, FOCUS_START
from flashcards.formulas.compare.answers import judge_formulas
from flashcards.formulas.latex.macros import NO_MACROS
from flashcards.formulas.parsing.find_formulas import read_answer
from flashcards.formulas.parsing.glossary import NO_GLOSSARY
from flashcards.formulas.parsing.statements import typed_tokens
from flashcards.formulas.typeset import typeset_inline
from flashcards.markup.focus import with_fences_joined


def verdict(answer, typed, question=""):
    found, tokens = read_answer(answer, NO_MACROS), typed_tokens(typed, NO_MACROS)
    return judge_formulas(found, tokens, NO_GLOSSARY, f"{question} {answer}")


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (r"$\hat\beta = (Z^\top Z)^{-1}Z^\top y$", "beta = (Z'Z)^-1 Z'y", "(Z Z^T)^-1 Z^T y"),
        (r"$J = \|y - Xw\|_2^2$", "(y - Xw)^T (y - Xw)", "||y + X w||^2"),
        (r"$(A - \lambda I)v = 0$", "A v = lambda v", "(A + lambda I) v = 0"),
        (r"$\vec L = \vec r \times \vec p$", "-(p x r)", "p x r"),
        (r"$m = \frac1T\sum_{t=1}^T r_t^2$", "sum_j r_j^2 / T", "sum(r)^2/T"),
        (r"$L = \prod_i f(x_i)$", "prod f(x_i)", "sum f(x_i)"),
        (r"$\operatorname{Cov}(X,Y) = E[XY] - \mu_X\mu_Y$", "E[(X-mu_X)(Y-mu_Y)]", "E[XY]"),
        (r"$\bar X \sim N(\mu, \sigma^2/n)$", "Xbar ~ N(mu, sigma^2/n)", "N(mu, sigma/n)"),
        (r"$P(X \ge a) \le \frac{E[X]}{a}$", "E(X)/a >= P(X >= a)", "P(X >= a) >= E[X]/a"),
        (r"$(A \cup B)^c = A^c \cap B^c$", "not (A or B) = not A and not B", "A^c u B^c"),
        (r"$\sigma(-z)\sigma(z)$", "sigma(z)(1 - sigma(z))", "sigma(z)^2"),
        (r"$|z|^2 = (a+bi)(a-bi)$", "a^2 + b^2", "a^2 - b^2"),
        (r"$A = U S V^T$", "U S V'", "V S U'"),
        (r"$\frac{a \cdot b}{|a||b|}$", "dot(a, b)/(norm(a) norm(b))", "a.b/(|a| + |b|)"),
        (r"$\log_b(x)$", "ln(x)/ln(b)", "ln(b)/ln(x)"),
        (r"$(\hat p - p_0)/s$", "(p - p0)/s", "(p0 - p)/s"),
        (r"$e^{z_i}/\sum_{j=1}^K e^{z_j}$", "e^z_i / sum_k e^z_k", "e^z_i / sum_k z_k"),
        (r"$\frac1n \sum |y_i - m|$", "mean(abs(y - m))", "mean((y - m)^2)"),
        (r"$h_t = W h_{t-1} + x_t$", "W*h_t-1 + x_t", "W x_t + h_(t-1)"),
        (r"$A \setminus B = A \cap B^c$", "A n B'", "A' n B"),
        (r"$D(p, q) = p \ln(p/q)$", "D = p ln(p/q)", "D(q, p) = p ln(p/q)"),
        (r"$\text{Odds :=} \frac{p}{1-p}$", "p/(1-p)", "(1-p)/p"),
        (r"$s_n = a^n (n \in N)$", "a^n", "n a"),
        ("Work = force × distance (W = F × s)", "W = Fs", "W = F/s"),
        (r"$\operatorname{Debt} - \operatorname{Cash}$", "debt - cash", "cash - debt"),
        (r"$x \operatorname{arccot} x$", "x arccot x", "x + arccot x"),
        (r"$\text{cost of goods} + \text{tax}$", "tax + cost of goods", "cost of goods - tax"),
        (r"$\gamma S + w^*$", "w^* + gamma S", "gamma + w^*"),
        (r"$z = \frac{\bar x - \mu}{\sigma/\sqrt n}$", "√n (xbar - mu)/sigma", "(xbar - mu)/sigma"),
        (r"$\sigma/\sqrt n$. It shrinks as the sample grows.", "sqrt(sigma^2/n)", "sigma"),
        ("$v = np(1-p)$", "npq", "p(1-p)"),
        (r"$E[S^2] = \sigma^2$", "sigma^2 = E[S^2]", "E[S] = sigma"),
        (r"$P(\varnothing) = 0$", "0", "1"),
        (r"$X^T X + c$", "c + X^TX", "XX^T + c"),
        (r"$x^2 - 3x - 4 = 0$", "x^2 = 3x + 4", "x^2 - 3x + 4 = 0"),
        (r"$\theta_{t+1} = \theta_t - \eta g$", "theta = theta - eta g", "theta + eta g"),
        (r"$\int_0^\infty t f(t)\,dt$", "integral x f(x) dx", "int t^2 f(t) dt"),
        (r"Given $z = wx$, we get $p = 1/(1+e^{-z})$.", "so p = e^(wx)/(1+e^(wx))", "1/(1+e^z)"),
        (r"The log link: $g(\mu) = \ln \mu$", "link g(mu) = log(mu)", "link g(mu) = 1/mu"),
    ],
)
def test_a_right_answer_is_right_and_a_slip_is_wrong(answer, right, wrong):
    assert (verdict(answer, right).outcome, verdict(answer, wrong).outcome) == ("right", "wrong")


@pytest.mark.parametrize(
    ("answer", "typed", "reason"),
    [
        (r"$\sigma/\sqrt n$", "s/sqrt(n)", "if s stood for σ"),
        (r"$p = \Phi(-z)$", "1 - Phi(z)", "different ways"),
        (r"$F = ma$", "v = ma", "gives it for F"),
        (r"$x < 5$", "x <= 5", "has <, not ≤"),
        (r"$\int x\,dx = x^2/2 + C$", "x^2/2", "lacks the card's C"),
        (r"$y = \cos(\pi/2 - x)$", "cos(90 - x)", "degrees"),
        (r"$\sum_i (x_i - m)^2 p_i$", "sum(x_i^2 p_i) - m^2", "different ways"),
        (r"Normal errors, and $y = ax + b$", "uniform errors, y = ax + b", "not say “uniform”"),
        (r"A call: $a + b$. A put: $a - b$.", "call: a - b, put: a + b", "in another way"),
        (
            r"$h = \begin{cases} x^2 & x < 1 \\ 2x & \text{else}\end{cases}$",
            "x^2",
            "may not be all",
        ),
        (r"$f = \max(x/9, x)$", "x if x > 0 else x/9", "in pieces"),
        (r"$\bar X \sim N(\mu, 1/n)$", "X ~ N(mu, 1/n)", "gives it for X̄"),
        (r"$\pi/4$", "45 degrees", "in degrees"),
        (r"$x/\sqrt{v + \epsilon}$", "x/sqrt(v)", "lacks the card's ε"),
        (r"$2r\text{metres}$", "2r", "lacks the card's metres"),
        (r"$v = 2t\,\mathrm{m}/\mathrm{s}$", "2t", "lacks the card's m"),
        (r"$a \times (b \times c)$", "(a×b)×c", "cross product"),
        (r"$a \cdot (b \times c)$", "a×(b×c)", "cross product"),
        (r"$\frac{QK}{\sqrt{d}}$", "KQ/√d", "order of Q and K"),
        (r"$x = a + b$ and $y = a - b$", "a ± b", "different ways"),
        (r"$x = (a - b)/c$", "x = x", "only names"),
    ],
)
def test_what_may_be_right_or_a_slip_is_left_to_the_learner(answer, typed, reason):
    judged = verdict(answer, typed)
    assert judged.outcome == "unsure"
    assert reason in judged.explanation


def test_one_of_a_cards_equations_does_not_excuse_a_slip_in_another():
    answer = "$a = b/(1 + k)$ and $b = a + k(a - c)$"
    assert verdict(answer, "b = a + k(a + c)").outcome == "wrong"


def test_a_formula_in_pieces_is_right_if_each_piece_is():
    answer = r"$f = \begin{cases} x & \text{if } x > 0 \\ ax & \text{otherwise}\end{cases}$"
    assert verdict(answer, "x if x > 0, a*x otherwise").outcome == "right"
    assert verdict(answer, "a*x if x > 0, x otherwise").outcome == "unsure"


def test_a_shortened_name_is_accepted_aloud():
    judged = verdict(r"$\hat\sigma_X/\sqrt n$", "sigma/sqrt(n)")
    assert (judged.outcome, judged.explanation) == ("right", "It matches, with σ for σ̂_X.")


def test_a_bar_is_not_in_a_boolean_question():
    assert verdict(r"$\bar A + \bar B$", "not (A and B)", "De Morgan's law?").outcome == "right"


@pytest.mark.parametrize(
    ("answer", "typed", "marked"),
    [
        ("$y = a + b + c$", "c + k + a", ("a + «b» + c", "c + «k» + a")),
        ("$y = k(a + b)$", "y = k(a - b)", ("y = k(«a + b»)", "y = k(«a − b»)")),
    ],
)
def test_only_what_differs_is_marked(answer, typed, marked):
    drawn = [with_fences_joined(typeset_inline(tex)) for tex in verdict(answer, typed).side_by_side]
    assert tuple(d.replace(FOCUS_START, "«").replace(FOCUS_END, "»") for d in drawn) == marked
