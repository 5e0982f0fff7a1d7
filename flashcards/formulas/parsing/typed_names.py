"""Typed letters, read in terms of a card's names."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import product

from flashcards.formulas.algebra.names import (
    ACCENTS,
    HAT,
    LETTER_NAMED,
    MARKS,
    TILDE,
    is_word,
    parts_of,
    spelling,
)
from flashcards.formulas.parsing.card_names import (
    SPELLED_ACCENT,
    FormulaNamer,
    function_tokens,
    holds_one_value,
    lone_letters,
    term_key,
)
from flashcards.formulas.parsing.notation import FUNCTIONS
from flashcards.formulas.parsing.tokens import Token, Tokens, at, leaves, levels_of, symbol, text_of

_LONGEST_WORD = 40
# How a Greek letter is typed in a hurry. Not s for σ or m for μ, which mean something else.
_LOOK_ALIKES = dict(zip("ωβαλμρ", "wbalup", strict=True)) | {"ε": "eps", "ϵ": "eps", "C": "const"}
_SET_LETTERS = {"u": "∪", "U": "∪", "n": "∩", "v": "∨"}


@dataclass
class Vocabulary(FormulaNamer):
    """A namer that tries the card's names first, and then shorter ways to write them."""

    names: frozenset[str] = frozenset()
    in_bodies: frozenset[str] = frozenset()  # the names after the first side
    factors: frozenset[str] = frozenset()  # stand before a bracket, but are no function
    has_events: bool = False
    exact: dict[str, str] = field(default_factory=dict)  # by spelling
    short: dict[str, str] = field(default_factory=dict)
    caseless: dict[str, str] = field(default_factory=dict)  # by `term_key`
    assumed: dict[str, str] = field(default_factory=dict)  # the short ways that were typed

    def for_typed(self, tokens: Tokens, other_names: Set[str]) -> "Vocabulary":
        """A copy to name these tokens with. An R elsewhere on the card is not its r."""
        texts = [token.text for token in leaves(tokens)]
        # Whoever types p_0 in full means the other one, p̂, by a bare p.
        others = self.names - {self.exact.get(spelling(text)) for text in texts}
        indices = {parts_of(text).script for text in texts} & {*"ijkt"}  # the k of z_k is not K
        spelled = {*map(spelling, texts)} - self.short.keys()
        in_other_case = [
            name
            for name in other_names
            if spelling(name) in spelled and term_key(name) in self.caseless
        ]
        return replace(
            self,
            lone_letters=lone_letters(tokens),
            exact={spelling(name): name for name in sorted(in_other_case)} | self.exact,
            short={way: name for way, name in self.short.items() if name in others}
            | _short_ways_to(others, others & self.in_bodies, self.functions),
            caseless={
                key: name
                for key, name in self.caseless.items()
                if key not in indices and (name in others or key == term_key(name))
            },
            functions={*self.functions},
            assumed={},
            doubtful=set(),
        )

    def knows(self, text: str) -> bool:
        """Whether it is one of the card's names, or a run of them."""
        is_in_run = len(text) == 1 and any(text in run for run in self.doubtful)
        is_mean = "mean" in self.functions and SPELLED_ACCENT.fullmatch(text)  # xbar for mean(x)
        run = text.replace("pq", "p")  # q goes without saying beside p, as in npq
        return is_in_run or bool(
            is_mean or self.name_for(text) or self._as_words(text) or self._segments(run)
        )

    def name(self, tokens: Tokens, *, is_subject: bool = False) -> Tokens:
        return super().name(tuple(self._written_out(tokens)), is_subject=is_subject)

    def _written_out(self, tokens: Tokens) -> list[Token]:
        """`n choose k`, `nCk`, `AuB`, `x^(i)` and `+ -`, in the usual way."""
        result: list[Token] = []
        for position, token in enumerate(tokens):
            before, after = at(tokens, position - 1), at(tokens, position + 1)
            letters = [Token("letters", letter, spaced=True) for letter in token.text]
            if before.is_symbol("+") and token.is_symbol("-") and "±" in self.names:
                result[-1] = symbol("±")
            elif token.kind == "group" and (name := self._with_script(result, token)):
                result[-1 - before.is_symbol("^") :] = [name]
            elif token.is_symbol("*") and not token.spaced and self._is_starred(before, after):
                result[-1] = before._replace(text=f"{before.text}∗")
            elif before.text == "choose" and len(result) > 1:
                result[-2:] = _binomial(result[-2], token)
            elif re.fullmatch("[a-zN]C[a-z]", token.text) and not self.name_for("C"):
                result += [token] if after.text == "(" else _binomial(letters[0], letters[2])
            elif self.has_events and re.fullmatch("[A-Z]([un][A-Z])+", token.text):
                result += letters
            else:
                result.append(token)
        return result

    def _is_starred(self, head: Token, after: Token) -> bool:
        """Whether the star after it is that of the card's `x∗` or `h∗(n)`, and no times sign."""
        name = self.exact.get(spelling(f"{head.text}∗"))
        is_call = name in self.functions and after.text == "("
        return bool(name) and (is_call or not after.starts_operand)

    def _with_script(self, before: list[Token], group: Token) -> Token | None:
        """The card's name for `x^(i)` or `mu_c(i)`, where the bracket is a script there."""
        is_raised = at(before, len(before) - 1).is_symbol("^")
        head, script = at(before, len(before) - 1 - is_raised), text_of((group,))
        name = self.exact.get(spelling(head.text + (script.strip("{()}") if is_raised else script)))
        return head._replace(text=name) if name and head.is_wordlike and "(" in script else None

    def _as_sign(self, tokens: Tokens, position: int) -> Token:
        """Between operands, a letter that the card lacks: x is ×, and u and n are ∪ and ∩."""
        before, token, after = (at(tokens, position + step) for step in (-1, 0, 1))
        signs = {"x": "×", "X": "×", **(_SET_LETTERS if self.has_events else {})}
        has_operands = before.ends_operand and (after.starts_operand or after.is_symbol("∼", "¬"))
        is_between = token.spaced and after.spaced and has_operands
        is_between |= before.kind == after.kind == "group"
        is_free = not (self.name_for(token.text) or function_tokens(before.text))
        if is_between and token.text in signs and is_free:
            return symbol(signs[token.text])
        return token

    def name_for(self, text: str) -> str | None:
        spelled, key = spelling(text), term_key(text)
        sure = self.exact.get(spelled) or self.terms.get(key)
        return sure or self.short.get(spelled) or self.caseless.get(key)

    def _word(self, token: Token, *, is_subject: bool, is_base: bool) -> Tokens:
        text = token.text
        if text.swapcase() in self.lone_letters and text not in self.exact and not self.has_events:
            return (Token("name", text),)  # whoever types both m and M means two things by them
        found = self._piece(text, forgiving=True) or function_tokens(text.lower())
        if not found and token.kind == "letters":
            found = self._segments(text)
        if not found and (name := self._as_words(text)):
            found = self._token(text, name)
        return found or super()._word(token, is_subject=is_subject, is_base=False)

    def _token(self, typed: str, name: str) -> Tokens:
        """Notes a shortened name, so that the verdict can say how it was read."""
        if term_key(typed) != term_key(name) and name in self.names:
            self.assumed[LETTER_NAMED.get(typed, typed)] = name
        return function_tokens(name) or (Token("name", name),)

    def _piece(self, text: str, *, forgiving: bool) -> Tokens:
        """The one name or function that this spells, if any. `forgiving` ignores case."""
        if name := self.exact.get(spelling(text)) or self.terms.get(term_key(text)):
            return function_tokens(name) or (Token("name", name),)
        is_euler = text == "e" and ("E" not in self.names or "exp" in self.functions)
        if is_euler or text.lower() in ("pi", "π"):
            return (Token("name", "e" if is_euler else "π"),)
        if function := function_tokens(text):
            name = self.short.get(spelling(text))  # ∇ for ∇_w
            return self._token(text, name) if name else function
        if text == "d" and self.has_differentials:
            return (Token("function", "d"),)
        if text.endswith("′") and text[:-1] in self.exact:
            return (Token("name", self.exact[text[:-1]] + "′"),)
        name = self.name_for(text) if forgiving else self.short.get(spelling(text))
        return self._token(text, name) if name else ()

    def _segments(self, text: str) -> Tokens:
        """The fewest known names that spell the text, if any do."""
        cuts = [cut for cut in range(1, len(text)) if _may_cut(text, cut)] + [len(text)]
        for forgiving in (False, True) if len(text) <= _LONGEST_WORD else ():
            best: dict[int, list[str]] = {0: []}
            trial = replace(self, assumed={})
            for end in cuts:
                options = [
                    [*before, text[start:end]]
                    for start, before in best.items()
                    if trial._piece(text[start:end], forgiving=forgiving)
                ]
                best.update({end: min(options, key=len)} if options else {})
            pieces = best.get(len(text), [])
            # A word such as `mass` is not m × a × s × s, though the card has those letters.
            if pieces and (len(set(pieces)) == len(pieces) or len(text) < 4):
                return tuple(t for piece in pieces for t in self._piece(piece, forgiving=forgiving))
        return ()

    def _as_words(self, text: str) -> str | None:
        """The one name that has all these words, or their beginnings: `sales`, `expected sales`."""
        typed = text.casefold().split() if text.replace(" ", "").isalpha() else []
        names = [
            name
            for name in self.names
            if len(text) > 2 and text not in LETTER_NAMED and typed and _has_words(name, typed)
        ]
        return names[0] if len(names) == 1 else None

    def _is_call(self, head: str, group: Token) -> bool:
        if head in self.functions or head not in (*self.names, *self.terms.values(), "e"):
            return super()._is_call(head, group)
        # If the card's g(x + y) were a function after all, g(x) + g(y) is no product.
        is_argument = len(group.inner) == 1 and group.text == "("
        is_argument &= head in self.factors or text_of(group.inner) in ("x", "t")  # v(t) for v
        is_statistic = head in ("P", "E") and super()._is_call(head, group)
        return is_argument or is_statistic or (group.text == "(" and not holds_one_value(group))


def vocabulary_of(sides: Sequence[Tokens], namer: FormulaNamer) -> Vocabulary:
    """From the named sides of a card's formula. Short ways are those that fit one name only."""
    tokens = [[*leaves(side)] for side in sides]
    names = [{t.text for t in side if _is_own_name(t)} for side in tokens]
    own, bodies = set().union(*names), set().union(*names[1:])
    exact = {spelling(name): name for name in sorted(own)}
    short = _short_ways_to(own, bodies, namer.functions)
    levels = [level for side in sides for level in levels_of(side)]
    signs = {token.text for level in levels for token in level}
    return Vocabulary(
        **vars(namer),
        names=frozenset(own),
        in_bodies=frozenset(bodies),
        factors=frozenset(
            t.text for level in levels for n, t in enumerate(level) if at(level, n + 1).text == "("
        ),
        has_events=not signs.isdisjoint("∪∩∨∧∖⊕") or not namer.functions.isdisjoint(("P", "Pr")),
        exact=exact,
        short=short,
        caseless={
            **_unambiguous((term_key(way), name) for way, name in short.items()),
            **_unambiguous((term_key(name), name) for name in own),
        },
    )


def _is_own_name(token: Token) -> bool:
    is_own_function = token.kind == "function" and token.text not in (*FUNCTIONS.values(), "log_")
    return token.kind == "name" or is_own_function or token.text == "±"


def _short_ways_to(names: Set[str], preferred: Set[str], functions: Set[str]) -> dict[str, str]:
    """Later ways win: y is y_i beside ŷ_i, and θ is θ_t in θ_{t+1} = θ_t − ηg."""
    is_summed = not functions.isdisjoint(("sum", "prod"))
    short: dict[str, str] = {}
    for among, keeps_hat in product((names, preferred), (False, True)):
        short |= _unambiguous(
            (way, name)
            for name in among
            for way in _short_ways(name, is_summed, keeps_hat)
            if name not in functions or parts_of(name).order in way[1:]
        )
    in_full = ((_LOOK_ALIKES[name], name) for name in names if name in _LOOK_ALIKES)
    return short | _unambiguous(in_full)  # w is ω, even beside ω_0


@lru_cache(maxsize=1024)
def _short_ways(name: str, is_summed: bool, keeps_hat: bool) -> set[str]:
    """Without its subscript, hat or star; with its accent first or last; by its initials."""
    stem, accents, script, labels = parts_of(name)
    stems = [stem, _LOOK_ALIKES.get(stem, stem)]
    if stem.startswith("Δ") and stem[1:]:
        stems += [prefix + stem[1:] for prefix in ("d", "delta", "changein")]
    if is_word(stem):
        stems.append("".join(word[0] for word in stem.split()))
    pieces = script.split(",")
    scripts = {script, "", *pieces, *(",".join(pieces[:n]) for n in range(len(pieces)))}
    scripts |= {"i"} if is_summed and not script else set()
    marks = {accents if keeps_hat else accents.replace(HAT, "").replace(TILDE, "")}
    ends = {labels, re.sub("[^′]", "", labels), labels.replace("∗", "star")}
    ends |= {labels.replace("°", mark) for mark in "0o"}
    ways = set()
    for first, mark, middle, end in product(stems, marks, scripts, ends):
        word = "".join(ACCENTS.get(each, "") for each in mark)
        ways |= {
            first + word + middle + end,
            first + middle + word + end,
            word + first + middle + end,
        }
    return {spelling(way) for way in ways}


def _has_words(name: str, typed: list[str]) -> bool:
    own = re.findall(r"[^\W\d_]+", parts_of(name).stem.casefold())
    return "′" not in parts_of(name).labels and all(
        any(
            a == b or (min(len(a), len(b)) > 2 and (a.startswith(b) or b.startswith(a)))
            for a in own
        )
        for b in typed
    )


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    meanings = defaultdict(set)
    for key, name in pairs:
        meanings[key].add(name)
    return {key: min(names) for key, names in meanings.items() if len(names) == 1}


def _binomial(size: Token, chosen: Token) -> list[Token]:
    arguments = Token("group", "(", inner=(size, symbol(","), chosen))
    return [Token("function", "binom", size.spaced), arguments]


def _may_cut(text: str, cut: int) -> bool:
    in_subscript = text.count("{", 0, cut) > text.count("}", 0, cut) or text[cut - 1] == "_"
    return not in_subscript and text[cut].isalpha() and text[cut] not in MARKS
