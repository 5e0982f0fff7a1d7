import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashcards.cards import Grade
from flashcards.formulas.latex.macros import read_macros
from flashcards.formulas.latex.to_mathml import parse_latex
from flashcards.practice.judge import judge_answer, preview_tex
from tests.data import CASES

RECALL = r"$Recall = \frac{TP}{TP+FN}$"


@pytest.mark.parametrize("file", ["typed-formulas.json", "typed-formulas-by-subject.json"])
def test_every_labelled_pair_gets_its_verdict(file):
    misjudged = []
    for pair in json.loads((CASES / file).read_text(encoding="utf-8"))["pairs"]:
        outcome = judge_answer(f"$${pair['card']}$$", pair["typed"]).outcome
        expected = "right" if pair["equivalent"] else "wrong"
        if outcome != expected and not (outcome == "unsure" and pair.get("may_be_unsure")):
            misjudged.append((pair, outcome))
    assert misjudged == []


@pytest.mark.parametrize(
    ("answer", "typed", "outcome"),
    [
        (r"It is $\sigma/\sqrt{n}$, where $n$ is the sample size.", "sqrt(sigma^2/n)", "right"),
        (r"It is $\sigma/\sqrt{n}$, where $n$ is the sample size.", "sigma/n", "wrong"),
        (r"\(F = ma\) (Newton's second law)", "a*m", "right"),
        (r"$\sigma^2 = npq$, where $q = 1-p$", "np(1-p)", "right"),
        (r"$y = \frac{1}{1+e^{-z}}$ with $z = wx+b$", "1/(1+exp(-w*x-b))", "right"),
        (r"$P = IV$ or $P = I^2R$", "R*I^2", "right"),
        (r"$x = 2$ or $x = 3$", "x = 2", "unsure"),
        (r"$v = u+at$ and $s = ut+\frac12at^2$", "u+at", "unsure"),
        (r"$v = u+at$ and $s = ut+\frac12at^2$", "v = at+u, s = ut+at^2/2", "right"),
        (r"$\frac{TP}{TP+FN}$, not $\frac{TP}{TP+FP}$", "TP/(TP+FP)", "wrong"),
        (r"It is never $\sigma/n$.", "sigma/n", "unsure"),
        (r"$$\begin{aligned}A &= \pi r^2\\ &= \pi d^2/4\end{aligned}$$", "d^2*pi/4", "right"),
        (r"$\Delta x\Delta p \ge \frac{\hbar}{2}$", "hbar/2 <= dp*dx", "right"),
        (r"$\Delta x\Delta p \ge \frac{\hbar}{2}$", "dx*dp >= hbar", "wrong"),
        (r"$\Delta x\Delta p \ge \frac{\hbar}{2}$", "dx*dp <= hbar/2", "wrong"),
        (r"$A = \begin{pmatrix}1\\0\end{pmatrix}$", r"\begin{pmatrix}0\\1\end{pmatrix}", "wrong"),
        ("TP/(TP+FN)", "1 - fn/(tp+fn)", "right"),
        ("TP/(TP+FN)", "TP/(TP+FP)", "wrong"),
        (r"$\frac{TP}{TP+FN}$. Also called sensitivity.", "TP/(TP+FP)", "wrong"),
        (r"$\sum_i y_i \log p_i$, negated", "sum y_i log p_i", "unsure"),
        ("$E[XY] = E[X]E[Y]$ if independent", "E[XY] = E[X]E[Y] always", "unsure"),
        ("TP / P", "TP/(TP+FN)", "right"),
        ("**Recall** is TP / (TP + FN), the share of positives found.", "tp/(fn+tp)", "right"),
        ("True positives / (true positives + false negatives)", "tp/(fn+tp)", "right"),
        ("E = mc²", "c^2 m", "right"),
        ("speed = distance / time", "time/distance", "wrong"),
        ("Force = mass x acceleration", "acceleration * mass", "right"),
        ("v = u + at", "a*t + u", "right"),
        ("3/4", "75%", "right"),
        ("0.75", "3/4", "right"),
        ("$0.5$", "1/sqrt(4)", "right"),
        ("1,000", "1e3", "right"),
        ("$n = 2{,}598{,}960$", "n = 2598960", "right"),
        ("E = 2500 × 3000 = 7,500,000", "E = 7500000", "right"),
        ("2/3", "0.67", "right"),
        ("2/3", "0.7", "wrong"),
        ("1.96", "2.0", "unsure"),
        ("1914", "1915", "wrong"),
        ("95%", "95", "unsure"),
        ("3", "three", "right"),
        ("42 days", "42  days", "right"),
        ("42 days", "6 weeks", "unsure"),
        ("5 million", "5000000", "unsure"),
        ("$1,250", "1250", "right"),
        ("$1,250", "€1,250", "unsure"),
        ("1,500", "1.500", "unsure"),
        ("1,250", "1.25", "wrong"),
        ("0101", "101", "unsure"),
        ("-40 °C", "−40°C", "right"),
        ("$2 π$", "6.28", "right"),
        (r"$g \approx 9.81\ \text{m/s}^2$", "9.81 m/s²", "right"),
        (r"$g \approx 9.81\ \text{m/s}^2$", "12", "wrong"),
        (r"$c = 3.00 \times 10^{8}$ m/s", "3 x 10^8 m/s", "right"),
        ("$x = 2$ or $x = -3$", "2, -3", "right"),
        ("$[0, 1]$", "(0,1)", "unsure"),
        (r"$\max(0, 1 - y)$", "max(0,1-y)", "right"),
        ("CO", "Co", "unsure"),
        ("CO", "co", "right"),
        ("True", "T", "right"),
        ("mgh", "hgm", "unsure"),
        ("mgh", "h*g*m", "right"),
        ("mgh", "g m h", "right"),
        ("sodium chloride", "NaCl", "unsure"),
        ("DNA", "RNA", "unsure"),
        ("DNA", "A N D", "unsure"),
        ("$H_2O$", "OH2", "unsure"),
        (r"$\mathrm{Ca(OH)_2}$", "(HO)2Ca", "unsure"),
        (r"$\mathrm{Ca(OH)_2}$", "Ca(OH)2", "right"),
        ("$NaCl$", "ClNa", "unsure"),
        ("NaCl", "sodium chloride", "unsure"),
        ("H₂O", "H2O", "right"),
        ("$P_2V_2$", "P2*V2", "right"),
        ("9/11", "9/12", "wrong"),
        ("3/4", "6/8", "right"),
        ("2/3", "3/2", "wrong"),
        ("$3/4$", "6/8", "right"),
        ("3/4", "75/100", "right"),
        ("2.5", "2.50", "right"),
        ("3.10 kg", "3.1 kg", "right"),
        ("$3.10", "3.1", "right"),
        ("0.50", "0.5", "right"),
        ("**Paris**", " paris. ", "right"),
        ("Paris", "Lyon", "unsure"),
        ("True", "no", "wrong"),
        ("It decreases", "rises", "unsure"),
        ("Recall", "precision", "wrong"),
        ("About 68%", "0.68", "right"),
        ("About 68%", "70%", "unsure"),
        (r"$\ce{H2SO4}$", "H2SO4", "right"),
        ("$A = LU$", "UL", "unsure"),
        ("$A = LU$", "LU", "right"),
        ("$Ax = b$", "xA = b", "unsure"),
        ("$A = LW$", "WL", "unsure"),
        (r"$\text{odds} = \frac{p}{1-p}$", "p:(1-p)", "unsure"),
        (r"$A = \pi r^2$", "A: pi r^2", "right"),
        (r"$r = \frac{E}{V}a + \frac{D}{V}b$", "(E*a + D*b)/(E+D)", "unsure"),
        (r"$m = z^* \frac{\sigma}{\sqrt{n}}$", "z* sigma/sqrt(n)", "right"),
        ("$df = (r-1)(c-1)$", "(c-1)x(r-1)", "right"),
        (r"$6.022 \times 10^{23}$", "6.022x10^22", "wrong"),
        ("The $x$ axis", "the x axis", "right"),
        ("Paris", "Pariss", "unsure"),
        ("café", "cafe", "unsure"),
        ("house / home", "home / house", "right"),
        ("C++", "C", "unsure"),
        ("Ctrl+C", "C+Ctrl", "unsure"),
        ("1914-1918", "-4", "unsure"),
        ("`x = a + b`", "x = b + a", "unsure"),
        ("Recall", "sensitivity", "unsure"),
        ("The share of actual positives that were found", "how many positives we find", "unsure"),
    ],
)
def test_answers_as_people_write_them(answer, typed, outcome):
    assert judge_answer(answer, typed).outcome == outcome


def test_a_wrong_metric_is_named_with_a_counter_example():
    verdict = judge_answer(RECALL, "TP/(TP+FP)")
    assert (
        verdict.explanation == "That is precision. With TP=8, FN=10, FP=2 it gives 0.80, not 0.44."
    )
    assert verdict.suggested_grade is Grade.AGAIN


def test_another_cards_formula_is_named():
    others = [("Capital of France?", "Paris"), ("Circumference of a circle?", r"$C = 2\pi r$")]
    verdict = judge_answer(r"$A = \pi r^2$", "2*pi*r", others=iter(others))
    assert verdict.explanation.startswith("That answers “Circumference of a circle?”. With r=")


def test_other_cards_are_not_read_for_a_right_answer():
    others = iter([("Circumference?", r"$C = 2\pi r$")])
    assert judge_answer(r"$A = \pi r^2$", "pi*r*r", others=others).suggested_grade is Grade.GOOD
    assert list(others)


def test_the_true_formula_is_not_marked_wrong_by_a_mistaken_card():
    verdict = judge_answer(r"$Recall = \frac{TP}{TP+FP}$", "TP/(TP+FN)")
    assert verdict.outcome == "unsure"
    assert "Check the card" in verdict.explanation


def test_an_ambiguous_answer_is_read_the_usual_way_or_else_asked_for_brackets():
    assert judge_answer(r"$\lambda = \frac{h}{mv}$", "h/mv").outcome == "right"
    verdict = judge_answer(r"$\lambda = \frac{hv}{m}$", "h/mv")
    assert verdict.explanation == "Add brackets: that could be h / (m × v) or (h / m) × v."
    assert verdict.suggested_grade is None


def test_a_name_is_not_called_missing_when_the_card_has_it_in_a_product():
    assert "The card has no R," in judge_answer("$P = IV$", "P = I^2 R").explanation


def test_order_is_not_ignored_where_the_question_is_about_matrices():
    assert judge_answer("$A = LU$", "U*L", question="Factor the matrix A").outcome == "unsure"
    assert judge_answer("$A = LU$", "LU", question="Factor the matrix A").outcome == "right"


def test_macros_are_expanded():
    macros, _ = read_macros(r"\newcommand{\half}[1]{\frac{#1}{2}}", "macros.tex")
    assert judge_answer(r"$A = \half{bh}$", "h*b/2", macros=macros).outcome == "right"


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("9^9^9", "too large"),
        ("99999!", "too large"),
        ("1e999", "too large"),
        ("(" * 100 + "x" + ")" * 100, "nested"),
        ("x^" * 150 + "x", "nested"),
        ("sin " * 150 + "x", "nested"),
        ("-" * 300 + "x", "nested"),
        ("ab " * 300 + "/ 2", "symbols"),
        ("x+" * 400 + "x", "symbols"),
        ("x" * 100_000, "longer than"),
        (r"\def\a{\a\a}\a", "without end"),
    ],
    ids=lambda text: text[:12],
)
def test_input_past_a_limit_is_refused_with_the_reason(typed, reason):
    verdict = judge_answer("$y = x^2$", typed)
    assert verdict.outcome == "unsure"
    assert reason in verdict.explanation
    assert judge_answer(f"$y = {typed}$", "x").outcome == "unsure"


def test_the_preview_shows_how_typing_is_read():
    assert preview_tex("a+b/c^2", "$x = y^2$") == r"a + \frac{b}{c^{2}}"
    assert preview_tex("tp/(tp+fp)", RECALL) == r"\frac{\text{TP}}{\text{TP} + \text{FP}}"


def test_the_preview_owes_nothing_to_the_card():
    cards = (r"$F = G\frac{M m_0}{r^2}$", RECALL, r"$y = \Delta T$")
    assert len({preview_tex("g*m/dT", card) for card in cards}) == 1


def test_there_is_no_preview_for_words_or_unfinished_maths():
    assert preview_tex("a/b", "Paris") is None
    assert preview_tex("TP/(TP+", RECALL) is None


PIECES = r"""x y a TP fn e pi sigma 1 2 0 0.5 100 + - * / ^ _ ( ) ( ) [ ] { } { } | ! % , .
    = = < ± ' sqrt sin ln log log_2 sum max P( d
    \frac \sqrt \bar \text \sum \left( \right) \binom \mathrm
    \Delta \quad \\ & ² ₁ ½ é Σ $ : where choose"""
soup = st.lists(st.sampled_from([*PIECES.split(), " ", " "]), max_size=12).map("".join)


@settings(max_examples=300)
@given(card=soup | st.text(max_size=12), typed=soup | st.text(max_size=12), dollars=st.booleans())
def test_any_input_gets_a_verdict_and_any_preview_is_latex(card, typed, dollars):
    for answer in (f"${card}$" if dollars else card, RECALL):
        assert judge_answer(answer, typed).explanation
    if tex := preview_tex(typed, RECALL):
        assert parse_latex(tex) is not None


@pytest.mark.parametrize(
    ("question", "answer", "typed", "outcome"),
    [
        ("Which version added match?", "3.10", "3.1", "unsure"),
        ("Which version added match?", "3.10", "3.10", "right"),
        ("Date of the exam?", "9/11", "11/9", "unsure"),
        ("A waltz's time signature?", "3/4", "6/8", "unsure"),
    ],
)
def test_figures_that_are_no_quantity_are_not_compared_by_value(question, answer, typed, outcome):
    assert judge_answer(answer, typed, question=question).outcome == outcome
