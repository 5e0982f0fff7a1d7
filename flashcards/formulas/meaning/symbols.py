"""The letters, words and functions of written mathematics, and how they are spelled in ASCII."""

import re
import unicodedata
from functools import lru_cache


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron
    pi rho sigma tau upsilon phi chi psi omega"""
_SMALL_GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
LETTER_NAMED = {
    **_SMALL_GREEK,
    **{name.title(): letter.upper() for name, letter in _SMALL_GREEK.items()},
    "hbar": "ħ",
}
NAME_OF_LETTER = {letter: name for name, letter in LETTER_NAMED.items()}
ACCENTS = {"\u0304": "bar", "\u0302": "hat", "\u0303": "tilde", "\u0307": "dot", "\u0308": "ddot"}
VECTOR_MARK = "\u20d7"
MARKS = "".join(ACCENTS) + VECTOR_MARK

TRIGONOMETRY = words("sin cos tan cot sec csc")
INVERSE_OF = {"sin": "arcsin", "cos": "arccos", "tan": "arctan"}
FUNCTIONS = {
    **{name: name for name in (*TRIGONOMETRY, *INVERSE_OF.values())},
    **{name: name for name in words("sinh cosh tanh exp ln log log2 log10 sqrt cbrt abs max min")},
    **{name: name for name in words("floor ceil binom sum")},
    "asin": "arcsin",
    "acos": "arccos",
    "atan": "arctan",
    "cosec": "csc",
    "lg": "log",
    "comb": "binom",
    "choose": "binom",
    "nCr": "binom",
    "factorial": "!",
    "pow": "^",
}
# These act on what follows them, so they are never a factor of it.
OPERATOR_WORDS = words(
    "Var Cov Corr var cov corr det tr lim mod gcd lcm sgn erf argmax argmin softmax logit"
)
# Short runs of letters that stand for one thing far more often than for a product.
ABBREVIATIONS = words(
    """df sd se SD SE SS MS TR TC FC VC CF FV KE PE HR SV pH pOH pK pKa pKb age tax net fee emf
    pdf cdf lr"""
)
UNITS = words(
    """m s g kg km cm mm nm ms h hr min J kJ N W kW V A K C Hz Pa kPa atm mol L mL eV cal kcal rad
    dB mph"""
)

_SPELLING = str.maketrans(
    {**NAME_OF_LETTER, **ACCENTS, **dict.fromkeys(f"_{{}} ’{VECTOR_MARK}", ""), "′": "'"}
)


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """What all ways to write a name share: `x̄_{1}`, `xbar1` and `x_bar_1` give `xbar1`."""
    return unicodedata.normalize("NFD", name).translate(_SPELLING)


def is_word(letters: str) -> bool:
    """Whether a run of letters reads as a word (`mass`) rather than as a product (`mgh`)."""
    return bool(len(letters) > 3 and re.search("[a-zà-ÿ]{3}", letters) and has_vowel(letters))


def has_vowel(letters: str) -> bool:
    return bool(re.search("[aeiouà-ÿ]", letters, re.IGNORECASE))
