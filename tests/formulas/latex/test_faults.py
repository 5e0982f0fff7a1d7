"""The quick search for faults agrees with the whole parser, which draws the formula."""

from random import Random

from flashcards.formulas.latex.to_mathml import FormulaError, parse_latex, unknown_commands

PIECES = r"""x 12 + { } { } ^ _ ' & \\ [ ] \frac \sqrt \over \rm \hat \text \sum \limits
\alpha \nope \left( \right) \big| \binom \xrightarrow \operatorname \begin{cases} \end{cases}
\quad""".split()  # noqa: SIM905


def outcome(find, tex):
    try:
        return sorted(find(tex, {}))
    except FormulaError as error:
        return str(error)


def undefined_leaves(tex, macros):
    return [leaf.text for leaf in parse_latex(tex, macros).iterfind(".//*[@class='undefined']")]


def test_any_jumble_has_the_faults_that_drawing_it_would_meet():
    rng = Random(0)
    for _ in range(2_000):
        tex = " ".join(rng.choices(PIECES, k=rng.randint(1, 7)))
        assert outcome(unknown_commands, tex) == outcome(undefined_leaves, tex), tex
