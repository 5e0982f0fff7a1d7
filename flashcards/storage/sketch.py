"""A sketch of a text: enough to tell how much it was edited, too little to read it from."""

import re
import struct
from base64 import b64decode, b64encode
from functools import lru_cache
from typing import NamedTuple, Self
from zlib import crc32

from flashcards.storage.identity import without_markup

_WORD_SLOTS = 256  # so few that each stands for hundreds of words
_LETTER_SLOTS = 16
_STEM_LETTERS = 7
_FIXED_PART = struct.Struct(f"<4H{_LETTER_SLOTS}s")
_LETTER_SLOT_OF_BYTE = bytes(code % _LETTER_SLOTS for code in range(256))

_TOKEN = re.compile(
    r"""
      (?P<word>[\u3040-\u9fff] | [^\W\d_\u3040-\u9fff]{2,}(?:'[a-z]+)?)
    | (?P<symbol>\\[A-Za-z]+ | \d+(?:\.\d+)? | [^\W_] | [+/^<>%\u00b1\u00d7\u2190-\u22ff]
      | (?<![^\W\d_])-(?![^\W\d_]{2}))
    """,
    re.VERBOSE,
)
_FILLERS = frozenset(
    """a an and are as at be by called define describe did do does explain for give in is it
    its name of on state that the this to was we were what what's which with you your
    \\left \\right \\text \\mathrm \\displaystyle""".split()  # noqa: SIM905
)
# These turn a question into another, as a changed number does.
_DECISIVE_WORDS = frozenset(
    "not never except without isn't don't doesn't cannot ii iii iv".split()  # noqa: SIM905
)


class Sketch(NamedTuple):
    length: int  # of the words and symbols, in characters; fillers count nowhere
    word_count: int  # of distinct stems
    wording: int  # a hash of the words, in order
    symbols: int  # a hash of the numbers, variables and operators, in order and in their case
    letters: bytes  # how many characters fall in each slot
    words: frozenset[int]  # the slots that the stems fall in

    def encode(self) -> str:
        return b64encode(_FIXED_PART.pack(*self[:-1]) + bytes(sorted(self.words))).decode()

    @classmethod
    def decode(cls, text: str) -> Self | None:
        try:
            data = b64decode(text)
            length, word_count, wording, symbols, letters = _FIXED_PART.unpack_from(data)
        except (ValueError, struct.error):
            return None
        words = frozenset(data[_FIXED_PART.size :])
        return cls(length, word_count, wording, symbols, letters, words)


@lru_cache(maxsize=4096)
def sketch_of(text: str) -> Sketch:
    tokens, symbols = [], []
    for word, symbol in _TOKEN.findall(without_markup(text)):
        token = word.lower() or symbol
        if token in _FILLERS or token == "A":
            continue
        if symbol or token in _DECISIVE_WORDS:
            symbols.append(token)
        tokens.append(token)
    stems = {token.removesuffix("s")[:_STEM_LETTERS] for token in tokens}
    characters = "".join(tokens)
    slots = characters.encode("utf-16-le", "replace")[::2].translate(_LETTER_SLOT_OF_BYTE)
    return Sketch(
        length=min(len(characters), 0xFFFF),
        word_count=min(len(stems), 0xFFFF),
        wording=_hash(" ".join(tokens)) & 0xFFFF,
        symbols=_hash(" ".join(symbols)) & 0xFFFF,
        letters=bytes([slots.count(slot) % 256 for slot in range(_LETTER_SLOTS)]),
        words=frozenset([_hash(stem) % _WORD_SLOTS for stem in stems]),
    )


def _hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


class Change(NamedTuple):
    """What two sketches tell about the edit between their texts."""

    old: Sketch
    new: Sketch

    @property
    def words_kept(self) -> int:
        return len(self.old.words & self.new.words)

    @property
    def words_lost(self) -> int:
        return len(self.old.words - self.new.words)

    @property
    def words_gained(self) -> int:
        return len(self.new.words - self.old.words)

    @property
    def similarity(self) -> float:
        """From 0 to 1: the share of words in common, less what chance alone would give."""
        old, new = len(self.old.words), len(self.new.words)
        by_chance = old * new / _WORD_SLOTS
        most = max(old, new) - by_chance
        return max(0, self.words_kept - by_chance) / most if most > 0 else float(self.is_slip)

    @property
    def keeps_symbols(self) -> bool:
        return self.old.symbols == self.new.symbols

    @property
    def keeps_wording(self) -> bool:
        return self.old.wording == self.new.wording and self.old.word_count > 0

    @property
    def is_slip(self) -> bool:
        """A letter wrong, missing, extra or out of place, or two such in a long text."""
        slips = 1 if self.old.length < 30 else 2
        if abs(self.old.length - self.new.length) > slips:
            return False
        pairs = zip(self.old.letters, self.new.letters, strict=True)
        letters_changed = sum(abs(old - new) for old, new in pairs)
        # One slip can touch two words: a lost space joins them.
        return letters_changed <= 2 * slips and self.words_lost + self.words_gained <= 2 * slips + 1

    @property
    def only_adds_or_only_drops(self) -> bool:
        fewer, more = sorted((self.old, self.new), key=lambda sketch: sketch.word_count)
        return 0 < fewer.word_count < more.word_count and fewer.words <= more.words
