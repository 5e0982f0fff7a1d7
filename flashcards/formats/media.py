"""The images and sounds that a card refers to."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

_KIND_BY_ENDING = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".bmp", ".avif"), "image"),
    **dict.fromkeys((".mp3", ".wav", ".ogg", ".m4a", ".flac", ".opus"), "sound"),
    **dict.fromkeys((".mp4", ".webm", ".mov", ".mkv"), "video"),
}
_REFERENCE = re.compile(
    r"""
      !\[\[ (?P<embed>[^\[\]|\#\n]{1,300}) [^\[\]\n]{0,300} \]\]
    | !\[ [^\[\]\n]{0,1000} \]\( \s* (?: <(?P<bracketed>[^<>\n]{1,300})>
        | (?P<address>(?:[^()"\n]|\([^()\n]{0,100}\)){1,300}) )
    | \[sound: (?P<sound>[^\[\]\n]{1,300}) \]
    | <img\s [^<>]{0,300}? src=(?P<quote>["']) (?P<source>[^<>\n]{1,300}?) (?P=quote)
    """,
    re.VERBOSE | re.IGNORECASE,
)


def media_kind(name: str) -> str | None:
    return _KIND_BY_ENDING.get(PurePosixPath(name).suffix.lower())


def find_media(markdown: str) -> list[str]:
    """The name or address of each image, sound and video, as written and in order."""
    groups = ("embed", "bracketed", "address", "sound", "source")
    names = (
        next(filter(None, found.group(*groups))).strip() for found in _REFERENCE.finditer(markdown)
    )
    return list(dict.fromkeys(name for name in names if media_kind(name)))


def resolve_media(name: str, note: Path, top: Path) -> Path | None:
    """The file that a note means, if it is a media file inside the collection. Never an address."""
    if "://" in name or "\0" in unquote(name):
        return None
    for candidate in _candidates(name, note, top):
        real = Path(os.path.realpath(candidate))
        if real.is_relative_to(top) and media_kind(real.name) and os.path.isfile(real):  # noqa: PTH113
            return real
    return None


def _candidates(name: str, note: Path, top: Path) -> Iterator[Path]:
    # A leading slash means the top of the collection, and must not name a network share.
    spellings = {each.replace("\\", "/").lstrip("/"): None for each in (unquote(name), name)}
    for spelling in spellings:
        yield note.parent / spelling
        yield top / spelling
    # Obsidian finds an attachment by its bare name, wherever in the vault it is.
    bare_names = [spelling for spelling in spellings if "/" not in spelling]
    for folder, subfolders, files in os.walk(top) if bare_names else ():
        subfolders[:] = sorted(each for each in subfolders if not each.startswith("."))
        yield from (Path(folder, bare) for bare in bare_names if bare in files)
