"""Chemical formulas, which look like products although their order matters."""

import re
import unicodedata

from flashcards.formulas.meaning.symbols import words
from flashcards.formulas.meaning.verdict import Verdict
from flashcards.formulas.meaning.wording import judge_words

_ELEMENTS = words(
    """H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se
    Br Kr Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy
    Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am"""
)
_TYPESETTING = re.compile(r"\\(?:mathrm|text|ce)\b|^\\[(\[]|\\[)\]]$|[$_{}]")
_ATOMS = re.compile(r"(?:\(?[A-Z][a-z]?\d*(?:\)\d*)? ?){2,}")


def judge_compound(answer: str, typed: str) -> Verdict | None:
    """None unless the card is like `H2O` or `NaCl`. `IV`, or a typed sign, suggests a product."""
    written, given = _as_typed(answer), _as_typed(typed)
    is_compound = (
        _ATOMS.fullmatch(written)
        and _ELEMENTS.issuperset(re.findall("[A-Z][a-z]?", written))
        and re.search("[a-z2-9]", written)
    )
    if is_compound and re.fullmatch(r"[A-Za-z\d() ]+", given):
        return judge_words(written, given)
    return None


def _as_typed(text: str) -> str:
    """`H2O` for `$H_2O$` and `H₂O`."""
    plain_digits = re.sub("[₀-₉]", lambda found: str(unicodedata.digit(found[0])), text.strip())
    return _TYPESETTING.sub("", plain_digits).strip()
