"""Fields with real formatting: markdownify, taught what Anki's editor writes."""

import html
import re
from collections.abc import Callable
from functools import cache
from urllib.parse import quote

from bs4 import Tag
from markdownify import ATX, MarkdownConverter

from flashcards.interchange.literal import literal

_RAISED = dict(zip("0123456789+-−=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ", strict=True))
_LOWERED = dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))
_BOLD = re.compile(r"font-weight:\s*(?:bold|[6-9]00)")
_ITALIC = re.compile(r"font-style:\s*italic")
_REOPENED = re.compile(r"</(b|i|u|strong|em)><\1>")
_SPACE_OPENING_A_LINE = re.compile(r"(<(?:br|div|p|li)\b[^<>]*>)[ \t\r\n]+")
_HARD_SPACE = re.compile(r"&nbsp;|\xa0")
_FENCED_OR_SLACK = re.compile(r"(^ *```.*?^ *```$)|(?<! ) +$|(?<=\n\n)\s*\n", re.DOTALL | re.M)
_CLOZE_MARK = re.compile(r"(\{\{c[\d,]+::|\}\}|\n)")
_LOOSE_EDGES = re.compile(r"(\s*)(.*\S|)(\s*)")
_TIGHT_EDGES = re.compile(r"(\W*)(.*\w|)(\W*)")
_MEDIA_NAME = re.compile("\ufdda([^\ufdda]*)\ufddb")
_BLOCKS = frozenset(("ul", "ol", "table", "blockquote", "p", "hr"))
_TAG = re.compile(r"<[^<>]*>")


def convert_rich_text(field: str, media_link: Callable[[str], str]) -> str:
    field = _HARD_SPACE.sub(" ", _REOPENED.sub("", field))
    if "<pre" not in field:
        field = _SPACE_OPENING_A_LINE.sub(r"\1", field)
    try:
        markdown = _converter().convert(f"<div>{field}</div>")
    except RecursionError:  # tags nested by the hundred: keep the words
        markdown = literal(html.unescape(_TAG.sub(" ", field)))
    markdown = _MEDIA_NAME.sub(lambda name: media_link(name[1]), markdown)
    return _FENCED_OR_SLACK.sub(r"\1", markdown).strip()


@cache
def _converter() -> "_Converter":
    return _Converter(
        heading_style=ATX, bullets="-", wrap=True, wrap_width=None, table_infer_header=True
    )


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        text = literal(text, beside_markup=True)
        return text.replace("|", r"\|") if "table" in parent_tags else text

    def convert_div(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """The editor makes a division of each line, not of each paragraph."""
        if "_inline" in parent_tags:
            return f" {text.strip()} "
        if "pre" in parent_tags:
            return text.removesuffix("\n") + "\n"
        if not text.strip():
            return "\n\n" if text else ""
        has_blocks = any(getattr(child, "name", "") in _BLOCKS for child in el.descendants)
        gap = "\n\n" if has_blocks else "\n"
        return f"{gap}{text.strip()}{gap}"

    convert_center = convert_summary = convert_div

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags:
            return f" {text}"
        # markdownify would merge two bare line ends into one.
        follows_break = getattr(el.previous_sibling, "name", "") == "br"
        return ("\n\n" if follows_break and "pre" not in parent_tags else "\n") + text

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        nested = parent_tags & {"_noformat", "b", "strong"}
        return text if nested else _emphasised(el, text, "**")

    def convert_i(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        nested = parent_tags & {"_noformat", "i", "em", "u"}
        return text if nested else _emphasised(el, text, "*")

    convert_strong = convert_mark = convert_b
    convert_em = convert_u = convert_i

    def convert_span(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        style = str(el.get("style", ""))
        if _BOLD.search(style) and "**" not in text:
            return self.convert_b(el, text, parent_tags)
        if _ITALIC.search(style) and "*" not in text:
            return self.convert_i(el, text, parent_tags)
        return text

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if el.find("a") else _shifted(el.get_text(), text, _RAISED, "^")

    def convert_sub(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _shifted(el.get_text(), text, _LOWERED, "_")

    def convert_rt(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"({text})"

    def convert_rp(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return ""

    convert_button = convert_title = convert_rp

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        source = str(el.get("src") or el.get("data") or "")
        if not source:
            return text
        remote = source.lower().startswith(("http:", "https:", "data:", "//"))
        link = quote(source, safe="%/:?=&#+,;@") if remote else f"\ufdda{source}\ufddb"
        description = re.sub(r"[\s\[\]\\]+", " ", str(el.get("alt") or "")).strip()
        return f"![{description}]({link}){text}"

    convert_audio = convert_video = convert_source = convert_object = convert_img


def _emphasised(element: Tag, text: str, mark: str) -> str:
    """Marks that Markdown will see: on each line, and on the same side of a cloze's braces."""
    neighbours = str(element.previous_sibling or "")[-1:] + str(element.next_sibling or "")[:1]
    # Between punctuation and a letter, a mark counts as text.
    edges = _TIGHT_EDGES if any(map(str.isalnum, neighbours)) else _LOOSE_EDGES
    whole_clozes = text.count("{{c") == text.count("}}")
    pieces = re.split("(\n)", text) if whole_clozes else _CLOZE_MARK.split(text)
    for index in range(0, len(pieces), 2):
        has_markup = re.search("[*`\\\\\\[{\ufdd2]", pieces[index])
        found = (_LOOSE_EDGES if has_markup else edges).fullmatch(pieces[index])
        if found and found[2] and not found[2].startswith(("- ", "|", "#", "```", "> ")):
            pieces[index] = f"{found[1]}{mark}{found[2]}{mark}{found[3]}"
    return "".join(pieces)


def _shifted(plain: str, markdown: str, small_forms: dict[str, str], sign: str) -> str:
    if set(plain) <= small_forms.keys():
        return "".join(small_forms[character] for character in plain) or markdown
    if not plain.strip() or (sign == "^" and plain in ("st", "nd", "rd", "th", "®", "™")):
        return markdown
    return f"{sign}{markdown}" if len(markdown) == 1 else f"{sign}({markdown})"
