"""Quick looks at a card's text. Every card passes through these, so they do not parse it."""

import re

# A text that has the thing has one of its signs, which SQL or a glance at a whole note can find.
MATHS_SIGNS = ("$", "\\")
IMAGE_SIGNS = ("![", "<img")
MEDIA_SIGNS = ("![", "[sound:", "src=")
EMBED_SIGNS = ("![", "((", "{{embed")

_TAG_OR_READING = r"<r[tp]>[^<>]*+|</?[a-z][^<>]*+>"
_EMBED = r"!\[\[(?![^\]|]{1,300}\.(?:png|jpe?g|gif|svg|webp)[\]|])|!\[[^\[\]]*+\]\([^()]{1,300}\.md"
_LOGSEQ = r"\(\([0-9a-f]{8}-|\{\{(?:cloze|embed) |\w:: |#\+BEGIN_|\)\{:"
_MATHS_OPENER = re.compile(r"\$|\\[(\[]|\\begin|\[latex\]")
_ADDRESS = re.compile(r"\]\([^\s()]*\.[a-z]{2}[^\s)]*|://\S+|</[a-z]+>")


def searchable(markdown: str) -> str:
    """The text, and then again without HTML, so that `H2O` finds `H<sub>2</sub>O`.

    A sentence in `<ruby>` is thus found without its readings, and each reading still is too.
    """
    return f"{markdown}\n{re.sub(_TAG_OR_READING, '', markdown)}" if "</" in markdown else markdown


def with_readings_in_brackets(markdown: str) -> str:
    """`<ruby>猫<rt>ねこ</rt></ruby>` as `猫(ねこ)`, for a line that is printed and not drawn."""
    if "<ruby>" not in markdown:
        return markdown
    return re.sub(r"<ruby>([^<>]*+)<rt>([^<>]*+)</rt></ruby>", r"\1(\2)", markdown)


def may_embed(markdown: str) -> bool:
    """Whether it may take text from another note, or hold Logseq's macros or properties."""
    if "![" in markdown and re.search(_EMBED, markdown):
        return True
    has_sign = any(map(markdown.__contains__, ("((", "{{", "){:", ":: ", "#+")))
    return has_sign and bool(re.search(_LOGSEQ, markdown))


def may_have_media(markdown: str) -> bool:
    return any(map(markdown.__contains__, MEDIA_SIGNS))


def may_have_maths(markdown: str) -> bool:
    return bool(_MATHS_OPENER.search(markdown))


def may_have_comment(markdown: str) -> bool:
    return "<!--" in markdown or "%%" in markdown


def may_have_code(markdown: str) -> bool:
    return "`" in markdown


def is_code_span(markdown: str) -> bool:
    """Whether all of it is between one pair of backticks."""
    return bool(re.fullmatch("`[^`]+`", markdown.strip()))


def has_html(text: str) -> bool:
    """Whether it has a closing tag or an entity, as no formula does."""
    return bool(re.search(r"</[a-z]+>|&[a-z]{2,8};", text))


def without_addresses(markdown: str) -> str:
    """The text less the targets of its links and its closing tags, for a quick look at it."""
    return _ADDRESS.sub(" ", markdown)
