"""Which letters of a card are one name, which a product, and which a function."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from flashcards.formulas.algebra.names import (
    ACCENTS,
    ARROW,
    BOLD,
    LETTER_NAMED,
    MARKS,
    has_vowel,
    is_word,
    parts_of,
    spelling,
)
from flashcards.formulas.parsing.notation import ABBREVIATIONS, FUNCTIONS, OPERATOR_WORDS, words
from flashcards.formulas.parsing.tokens import (
    OPEN,
    Token,
    Tokens,
    at,
    leaves,
    split_at,
    symbol,
    text_of,
)

LONGEST_PHRASE = 8

_GREEK = "Α-Ωα-ωħ"
# Letters, and what is attached to the last of them.
_SEGMENT = re.compile(
    rf"([^\W\d_]+)([{MARKS}]*[0-9]*(?:_\{{.*?\}}+|_[0-9]+(?=.*_)|_[^\W_]+)*[{MARKS}′°∗+-]*)"
)
_PIECE = re.compile(rf"Δ(?:[A-Z]{{2,}}(?![a-z])|[A-Za-z][a-z]{{3,}}|.)|[{_GREEK}]|[^{_GREEK}]+")
SPELLED_ACCENT = re.compile(rf"(.|{'|'.join(LETTER_NAMED)})_?({'|'.join(ACCENTS.values())})(_.+)?")
_MARK_NAMED = {word: mark for mark, word in ACCENTS.items()}
_ENDS_IN_FUNCTION = re.compile(r"([^aeiou]{0,3}?)(sin|cos|tan|log|ln|exp|sqrt|Var|Cov)([xy]?)")
_USUALLY_FUNCTIONS = words("f O Θ Φ Γ ψ σ ReLU")
_ARITHMETIC = ("+", "-", "*", "·", "×", "/", "^", "!", "%", "±", "∓", ".", "ᵀ")
_LOGIC_WORDS = {"and": "∧", "or": "∨", "not": "¬", "given": "|", "implies": "→"}


@lru_cache(maxsize=4096)
def term_key(text: str) -> str:
    """A spelling that also forgives case, hyphens and a plural."""
    key = spelling(text).casefold()
    return re.sub(
        r"(?<=[a-z]{3})s$|(?<=[a-z]{2})[-']+(?=[a-z])|(?<=^f)-(?=[a-z]{4})|(?<=^f1)-(?=[a-z]{4})",
        "",
        key,
    )


@dataclass
class FormulaNamer:
    """Turns the letters of one formula into names and functions."""

    terms: Mapping[str, str]  # by `term_key`
    lone_letters: frozenset[str] = frozenset()
    products: frozenset[str] = frozenset()  # runs of capitals to read as G × M
    has_differentials: bool = False
    has_transposes: bool = False  # so that the T of X^T is no power
    has_cross_products: bool = False
    prefers_factors: bool = False  # so that a(t)² is a × t²
    # What it has decided so far:
    doubtful: set[str] = field(default_factory=set)  # runs such as GM, which may be one name
    functions: set[str] = field(default_factory=set)
    marked: dict[str, str] = field(default_factory=dict)  # ARROW or BOLD, by name

    def name(self, tokens: Tokens, *, is_subject: bool = False) -> Tokens:
        known = join_known(tokens, self.name_for)
        joined = _join_phrases(
            tuple(self._as_sign(known, n) for n in range(len(known))), self.name_for
        )
        named: list[Token] = []
        for position, token in enumerate(joined):
            if token.kind == "group":
                named.append(
                    token._replace(inner=self.name(_without_remarks(with_logic_words(token.inner))))
                )
            elif token.is_wordlike or token.kind == "function":
                is_alone = is_subject and (len(joined) == 1 or at(joined, 1).is_group("(", "["))
                is_base = at(joined, position + 1).is_symbol("^")
                parts = self._word(token, is_subject=is_alone, is_base=is_base)
                named += [parts[0]._replace(spaced=token.spaced), *parts[1:]]
            else:
                named.append(token)
        return tuple(self._in_context(named, position) for position in range(len(named)))

    def name_for(self, text: str) -> str | None:
        """The name that this is a known way to write."""
        return self.terms.get(term_key(text))

    def _as_sign(self, tokens: Tokens, position: int) -> Token:
        """The letter x in `mass x acceleration` or `(a/b) x 100` is a times sign."""
        before, token, after = (at(tokens, position + step) for step in (-1, 0, 1))
        is_between = token.spaced and after.spaced and before.ends_operand and after.starts_operand
        beside_word = any(each.is_wordlike and _is_long(each.text) for each in (before, after))
        is_sign = token.text == "x" and is_between and (beside_word or after.kind == "number")
        return symbol("×") if is_sign else token

    def _in_context(self, tokens: list[Token], position: int) -> Token:
        """A name before its arguments as a function, T as a transpose, and × as a cross."""
        before, token = at(tokens, position - 1), tokens[position]
        if self.has_transposes and before.is_symbol("^") and text_of((token,)) in ("T", "t"):
            is_limit = at(tokens, position - 3).is_symbol("_")  # as in ∫_0^T
            return token if is_limit or at(tokens, position - 2).text == "e" else symbol("ᵀ")
        if self.has_cross_products and token.is_symbol("×") and before.kind != "number":
            return symbol("cross")
        if before.is_symbol("^") and at(tokens, position - 2).text in self.functions:
            return token  # the π of V^π(s) is no function, though that of π(a|s) is
        group = at(tokens, position + 1)
        raised = at(tokens, position + 3 + at(tokens, position + 2).is_symbol("-"))
        if group.is_symbol("^") and at(raised.inner, 0).kind != "number":
            group = raised  # f⁻¹(x)
        is_head = token.kind == "name" and (token.text in self.functions or before.text != "^")
        is_call = group.is_group("(", "[", *"{" * (token.text in "EP")) and self._is_call(
            token.text, group
        )
        is_operator = token.text in self.functions and is_word(token.text)  # arccot x
        if is_head and (is_call or (is_operator and group.is_wordlike)):
            token = token._replace(kind="function")
        if token.kind == "function":
            self.functions.add(token.text)
        return token

    def _is_call(self, head: str, group: Token) -> bool:
        """Whether brackets hold an argument, as in `f(x + y)`, or a factor, as in `P(1 + r)`."""
        inner, stem = text_of(group.inner), parts_of(head).stem
        if stem in ("E", "V", "P", "SD") and re.search("[XYZ]", inner):
            return True
        if self.prefers_factors and stem not in ("E", "P", "p") and holds_one_value(group):
            return False
        if head in self.functions:
            return True
        if group.text == "[":
            return stem in ("E", "P") or bool(re.fullmatch(r"[nk]([-+]\w)?", inner))
        if head in _USUALLY_FUNCTIONS or "′" in head or not holds_one_value(group):
            return True
        # One term needs no brackets to be a factor.
        is_one_term = len(split_at(group.inner[1:], "+", "-", "±")) == 1
        return is_one_term and head != "π" and ("/" not in inner or head == "F")

    def _word(self, token: Token, *, is_subject: bool, is_base: bool) -> Tokens:
        bare = token.text.replace(BOLD, "")
        if term := self.name_for(bare):
            return (Token("name", term),)
        if function := function_tokens(bare):
            return function
        if token.kind != "letters" or (BOLD in token.text and is_word(bare)):
            return (token._replace(text=self._tidy(bare if is_word(bare) else token.text)),)
        text = token.text
        if accented := SPELLED_ACCENT.fullmatch(text) if text not in LETTER_NAMED else None:
            text = accented[1] + _MARK_NAMED[accented[2]] + (accented[3] or "")
        names: list[str] = []
        for stem, attached in _SEGMENT.findall(text):
            for piece in _PIECE.findall(
                re.sub("^[Dd]elta(?=.)", "Δ", LETTER_NAMED.get(stem, stem))
            ):
                is_raised = is_base or "∗" in attached
                is_whole = self._is_one_name(piece, is_subject=is_subject, is_base=is_raised)
                ending = None if piece in FUNCTIONS else _ENDS_IN_FUNCTION.fullmatch(piece)
                split = [*ending[1], ending[2], *ending[3]] if ending else list(piece)
                names += [piece] if is_whole and not ending else split
            names[-1] += attached
        return tuple(each for name in names for each in self._tokens_for(name)) or (token,)

    def _tokens_for(self, name: str) -> Tokens:
        if name == "d" and self.has_differentials:
            return (Token("function", "d"),)
        return function_tokens(name) or (Token("name", self.name_for(name) or self._tidy(name)),)

    def _tidy(self, name: str) -> str:
        tidy = re.sub(f"[{ARROW}{BOLD}]", "", name).replace("}_{", ",")
        tidy = re.sub(r"_\{(\w+)\}", r"_\1", tidy)
        for mark in {ARROW, BOLD}.intersection(name.partition("_")[0]):
            self.marked[tidy] = mark
        return tidy

    def _is_one_name(self, run: str, *, is_subject: bool, is_base: bool) -> bool:
        if self.has_differentials and re.fullmatch("[^d]{0,2}d.", run):
            return False
        is_known = run in ABBREVIATIONS or run in FUNCTIONS or self.name_for(run)
        if len(run) == 1 or run[0] == "Δ" or is_known or is_word(run) or len(run) > 5:
            return True
        if self.lone_letters.issuperset(run) and not is_subject:
            return False
        if is_base and re.fullmatch(r"..|([A-Z])(?!\1)[A-Z]\1", run):
            return False  # the power in CV², xxᵀ or PDP⁻¹ belongs to the last letter
        if len(set(run)) < len(run):
            return True  # nobody writes S²E as SSE
        if is_subject or run.isupper() or (run.istitle() and len(run) == 3 and has_vowel(run)):
            self.doubtful.add(run)
            return run not in self.products
        return False


def holds_one_value(group: Token) -> bool:
    """Whether a group holds no list, condition or relation of its own."""
    inner = group.inner[0].inner if [each.text for each in group.inner] == [OPEN] else group.inner
    return all(token.starts_operand or token.is_symbol(*_ARITHMETIC) for token in inner)


def lone_letters(tokens: Tokens) -> frozenset[str]:
    return frozenset(t.text for t in leaves(tokens) if t.is_wordlike and len(t.text) == 1)


def with_logic_words(tokens: Tokens) -> Tokens:
    """The words `and`, `or`, `not` and `given` as signs."""
    return tuple(
        symbol(_LOGIC_WORDS[token.text.lower()])._replace(spaced=True)
        if token.text.lower() in _LOGIC_WORDS and (token.text != "OR" or 0 < n < len(tokens) - 1)
        else token
        for n, token in enumerate(tokens)
    )


def _without_remarks(tokens: Tokens) -> Tokens:
    """Without a unit or a remark at the end, as in a numerator."""
    return tokens[:-1] if at(tokens, len(tokens) - 1).kind == "break" else tokens


def function_tokens(text: str) -> Tokens:
    """The tokens of a known function's name, or none. A logarithm is followed by its base."""
    stem, _, base, _ = parts_of(text)
    if stem == "log" and base:
        if known := {"2": "log2", "10": "log10", "e": "ln"}.get(base):
            return (Token("function", known),)
        inner = Token("number" if base.isdecimal() else "name", base)
        return Token("function", "log_"), Token("group", OPEN, inner=(inner,))
    if found := re.fullmatch("(ln|sqrt|sin|cos|tan)([0-9]+)", text):
        return Token("function", found[1]), Token("number", found[2])
    if function := FUNCTIONS.get(text) or (text.istitle() and FUNCTIONS.get(text.lower())):
        return (Token("function", function),)
    return (Token("function", parts_of(text).text),) if stem in OPERATOR_WORDS else ()


def join_known(tokens: Tokens, meaning_of: Callable[[str], object]) -> Tokens:
    """Words that together are a known name (`true positives`, `x bar`, `LR+`) as one token."""
    joined: list[Token] = []
    position = 0
    while position < len(tokens):
        length, text = _longest_known(tokens, position, meaning_of)
        token = tokens[position]
        joined.append(token._replace(text=text) if length > 1 else token)
        position += length
    return tuple(joined)


def _longest_known(
    tokens: Tokens, start: int, meaning_of: Callable[[str], object]
) -> tuple[int, str]:
    longest = 1, ""
    if not tokens[start].is_wordlike:
        return longest
    text = tokens[start].text
    for length, token in enumerate(tokens[start + 1 : start + LONGEST_PHRASE], start=2):
        is_sign = token.is_symbol("+", "-") and not token.spaced
        is_lag = token.text == "1" and "_" in text and text[-1] in "+-"  # h_t-1
        if not (token.is_wordlike or is_sign or is_lag or (token.kind == "break" and token.text)):
            break
        text += token.text if is_sign or is_lag or text[-1] == "-" else f" {token.text}"
        dangling = is_sign and at(tokens, start + length).starts_operand
        # Not two lone letters, nor `alpha s` as a plural.
        if not dangling and not re.fullmatch(r"[^Δd][ -].|.* [sS]", text) and meaning_of(text):
            longest = length, text
    return longest


def _join_phrases(tokens: Tokens, meaning_of: Callable[[str], object]) -> Tokens:
    """Neighbouring words (`net income`), and a Δ or a % with what follows it, as one name."""
    joined: list[Token] = []
    for token in tokens:
        last = at(joined, len(joined) - 1)
        texts = (last.text, token.text)
        are_words = last.is_wordlike and token.is_wordlike
        is_phrase = token.spaced and all(map(_is_long, texts)) and any(map(is_word, texts))
        if are_words and last.text in ("Δ", "%Δ", "Delta"):
            joined[-1] = Token("name", last.text.replace("Delta", "Δ") + token.text, last.spaced)
        elif token.text.startswith("Δ") and last.is_symbol("%"):
            joined[-1] = Token("name", f"%{token.text}", last.spaced)
        elif are_words and is_phrase and not all(map(meaning_of, texts)):
            joined[-1] = Token("name", " ".join(texts), last.spaced)
        else:
            joined.append(token)
    return tuple(joined)


def _is_long(text: str) -> bool:
    """Whether it is several letters that are no Greek letter or function."""
    is_letters = len(text) > 1 and text.replace(" ", "").isalpha()
    return is_letters and text not in LETTER_NAMED and not function_tokens(text)
