"""The signs, functions and small words of written mathematics."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _meaning(table: str) -> dict[str, str]:
    """Each line is a meaning, and then the other ways to write it."""
    lines = [line.split() for line in table.strip().splitlines()]
    return {way: meaning for meaning, *ways in lines for way in ways}


SAME_SIGN = _meaning(
    r"""
    *  ∗ @
    ·  ⋅ • ∙
    ×  ✕
    /  ÷ ⁄ ∕
    -  − – — ‐
    =  ≈ ≃ ≡ ≔ ≜ ≐ ← ⟵ := == ~= <-
    ⇒  ⟹ => ∴
    ↔  ⇔ ⟺ <=> <->
    →  ⟶ ->
    ^  **
    ±  +/-
    ∓  -/+
    ≤  <= ⩽ ≦
    ≥  >= ⩾ ≧
    ≠  !=
    ∼  ~
    |  ∣
    ‖  || ∥
    ∖  ⧵ \
    ∧  & &&
    …  ... ⋯
    ᵀ  ⊤ ⊺
    """
)
TRIGONOMETRY = words("sin cos tan cot sec csc")
INVERSE_OF = {"sin": "arcsin", "cos": "arccos", "tan": "arctan"}
# Those that run over an index, and so may have limits.
BINDER_NAMED = _meaning(
    """
    sum       sum ∑
    prod      prod ∏
    integral  integral int ∫
    lim       lim limit
    argmax    argmax
    argmin    argmin
    ⋃         ⋃
    ⋂         ⋂
    """
)
FUNCTIONS = {
    **{name: name for name in (*TRIGONOMETRY, *INVERSE_OF.values())},
    **{name: name for name in words("sinh cosh tanh exp ln log log2 log10 sqrt cbrt abs max min")},
    **{name: name for name in words("floor ceil binom det tr norm mean sign sigmoid transpose")},
    **BINDER_NAMED,
    **_meaning(
        """
        sqrt    √
        cbrt    ∛
        arcsin  asin
        arccos  acos
        arctan  atan
        csc     cosec
        log     lg
        binom   comb choose nCr
        !       factorial
        ^       pow
        tr      trace
        sign    sgn
        mean    avg
        inv     inv
        dot     dot
        d       ∂ partial
        """
    ),
}
# Functions that are not worked out here, but that act on what follows them even with no brackets.
OPERATOR_WORDS = words(
    "Var Cov Corr var cov corr gcd lcm erf softmax logit deg dim ker rank sup arg Re Im ∇ ∀ ∃"
)
SYMBOLS_AS_NAMES = ("∞", "∅", "…")
# Short runs of letters that stand for one thing far more often than for a product.
ABBREVIATIONS = words(
    """df sd se SE SS MS TR TC FC VC CF FV KE PE HR SV pH pOH pK pKa pKb age tax net fee emf pdf
    cdf lr"""
)
UNITS = words(
    """m s g kg km cm mm nm ms h hr min J kJ N W kW V A K C Hz Pa kPa atm mol L mL eV cal kcal rad
    dB mph"""
)
# Words that part one statement from the next, and words that say nothing in a typed answer.
CONNECTIVES = words("where with if for when and or so then otherwise else given since because")
FILLERS = CONNECTIVES | words(
    """is are was be as by it its the an of to in on at we let use using get gives equals which that
    thus hence therefore just all formula answer put set take then roughly about approx each iff
    means but compute calculate find solve substitute from"""
)
