"""The anatomy of a name such as `β̂_{0}′`, and how it is spelled on a keyboard."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

_GREEK_NAMES = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron
    pi rho sigma tau upsilon phi chi psi omega"""
_SMALL_GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
LETTER_NAMED = {
    **_SMALL_GREEK,
    **{name.title(): letter.upper() for name, letter in _SMALL_GREEK.items()},
    "hbar": "ħ",
}
BAR, HAT, TILDE = "\u0304", "\u0302", "\u0303"
ACCENTS = {BAR: "bar", HAT: "hat", TILDE: "tilde", "\u0307": "dot", "\u0308": "ddot"}
# These two say what kind of thing a name is. They are no part of the name.
ARROW, BOLD = "\u20d7", "\u0332"
MARKS = "".join(ACCENTS) + ARROW + BOLD

_SPELLING = str.maketrans(
    {
        **{letter: name for name, letter in LETTER_NAMED.items()},
        **ACCENTS,
        **dict.fromkeys(f"_{{}} ’,.{ARROW}{BOLD}", ""),
        "′": "'",
        "∇": "grad",
    }
)
_PARTS = re.compile(
    rf"(.+?)([{MARKS}]*)(?:_\{{(.*)\}}|_([^\W_]+)|(?<=^\D)([0-9]+))?([′∗°+-]*)", re.DOTALL
)
# In a subscript one or two letters are indices, as in x_ij. More are a word, as in x_min.
_INDICES = re.compile(r"(?<![^\W\d_])[^\W\d_]{1,2}(?![^\W\d_])")


class NameParts(NamedTuple):
    stem: str
    accents: str = ""
    script: str = ""  # the subscript
    labels: str = ""  # primes, a star, a degree sign or a charge

    @property
    def text(self) -> str:
        script = self.script if self.script.isalnum() else f"{{{self.script}}}"
        return self.stem + self.accents + (f"_{script}" if self.script else "") + self.labels

    @property
    def indices(self) -> str:
        """The letters of the subscript that a sum could run over."""
        return "".join(_INDICES.findall(self.script))

    @property
    def order(self) -> str:
        """The end of the subscript, if it may count derivatives: f⁽ⁿ⁾ is kept as `f_n`."""
        last = self.script.rpartition(",")[2]
        return last if re.fullmatch(r"[kmn1-9]([-+]1)?", last) else ""


@lru_cache(maxsize=4096)
def parts_of(name: str) -> NameParts:
    found = _PARTS.fullmatch(name)
    if not found:
        return NameParts(name)
    stem, accents, *scripts, labels = found.groups("")
    return NameParts(stem, accents, "".join(scripts), labels)


def at_indices(name: str, indices: Mapping[str, object]) -> str:
    """The name with its indices filled in: `x_{i-1}` is `x_2` where i is 3."""
    parts = parts_of(name)
    if not indices or not parts.script:
        return name
    script = _INDICES.sub(
        lambda run: "".join(str(indices.get(letter, letter)) for letter in run[0]), parts.script
    )
    script = re.sub(r"(\d+)([-+]\d+)", lambda found: str(int(found[1]) + int(found[2])), script)
    return parts._replace(script=script).text


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """What all ways to write a name share: `x̄_{1}`, `xbar1` and `x_bar_1` give `xbar1`."""
    return unicodedata.normalize("NFD", name).translate(_SPELLING)


def is_word(letters: str) -> bool:
    """Whether a run of letters reads as a word (`mass`) rather than as a product (`mgh`)."""
    return bool(len(letters) > 3 and re.search("[a-zà-ÿ]{3}", letters) and has_vowel(letters))


def has_vowel(letters: str) -> bool:
    return bool(re.search("[aeiouà-ÿ]", letters, re.IGNORECASE))
