"""Where in the journal's files each card's lines are, so that the index need not copy them.

An extent is a run of whole lines: a file's number, a start, a length and a checksum. Extents are
packed as bytes, and a history's are joined end to end.
"""

from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from struct import Struct
from typing import NamedTuple
from zlib import crc32

from flashcards.storage.journal import events

_EXTENT = Struct("<IQII")

Places = Mapping[int, Sequence[str]]  # for each file's number, the paths that hold its bytes


class StaleExtentError(Exception):
    """No file holds the lines of an extent any more."""


class Survey(NamedTuple):
    extents: dict[str, bytes]  # by the id that the events name
    bad_lines: list[int]  # counted from 0
    line_ends: int


def survey(data: bytes, file_id: int, offset: int) -> Survey:
    """Find the sound events in some lines, which stand at an offset in their file."""
    extents: defaultdict[str, bytearray] = defaultdict(bytearray)
    bad_lines: list[int] = []
    view = memoryview(data)

    def add(card_id: str, start: int, end: int) -> None:
        checksum = crc32(view[start:end])
        extents[card_id] += _EXTENT.pack(file_id, offset + start, end - start, checksum)

    lines = data.split(b"\n")
    start = end = 0
    run_of: str | None = None
    for number, line in enumerate(lines):
        card_id = _card_of(line)
        if card_id != run_of:
            if run_of is not None:
                add(run_of, start, end - 1)
            run_of, start = card_id, end
        if card_id is None:
            pieces = list(_pieces(line, end))
            for piece in pieces:
                if piece.card_id is not None:
                    add(piece.card_id, piece.start, piece.end)
            if any(piece.card_id is None for piece in pieces):
                bad_lines.append(number)
        end += len(line) + 1
    if run_of is not None:
        add(run_of, start, end - 1)
    by_id = {card_id: bytes(each) for card_id, each in extents.items()}
    return Survey(by_id, bad_lines, len(lines) - 1)


def _card_of(line: bytes) -> str | None:
    """The id that a line's event names, or None if the line is not sound."""
    try:
        events.check(event := events.decode(line))
    except (ValueError, RecursionError):
        return None
    return event.card


class _Piece(NamedTuple):
    card_id: str | None
    start: int
    end: int


def _pieces(line: bytes, start: int) -> Iterator[_Piece]:
    """Events glued to each other, to the stump of a torn one, or to a byte-order mark."""
    stump, *glued = line.split(events.LINE_START)
    if stump.removeprefix(BOM_UTF8).strip():
        yield _Piece(None, start, start + len(stump))
    start += len(stump)
    for rest in glued:
        piece = events.LINE_START + rest
        yield _Piece(_card_of(piece), start, start := start + len(piece))


def files_of(histories: Iterable[bytes]) -> set[int]:
    return {extent[0] for extent in _EXTENT.iter_unpack(b"".join(histories))}


def read_histories(places: Places, histories: Sequence[bytes]) -> list[bytes]:
    """The lines of each history, from its extents. Each file is gone through once."""
    wanted = sorted(
        (*extent, number)
        for number, extents in enumerate(histories)
        for extent in _EXTENT.iter_unpack(extents)
    )
    found: list[list[bytes]] = [[] for _ in histories]
    for file_id, group in groupby(wanted, lambda extent: extent[0]):
        extents = list(group)
        for extent, lines in zip(extents, _read_file(places[file_id], extents), strict=True):
            found[extent[-1]].append(lines)
    return list(map(b"\n".join, found))


def line_by_line(places: Places, extents: bytes) -> dict[bytes, bytes]:
    """Each line of some extents, with an extent of its own."""
    runs = list(_EXTENT.iter_unpack(extents))
    texts = read_histories(places, [_EXTENT.pack(*run) for run in runs])
    found = {}
    for (file_id, start, _, _), text in zip(runs, texts, strict=True):
        position = start
        for line in text.split(b"\n"):
            found[line] = _EXTENT.pack(file_id, position, len(line), crc32(line))
            position += len(line) + 1
    return found


def _read_file(paths: Sequence[str], extents: Sequence[tuple[int, ...]]) -> list[bytes]:
    """From the first path that still holds what was surveyed."""
    for path in paths:
        with suppress(OSError), open(path, "rb", buffering=0) as file:  # noqa: PTH123
            found = []
            for _, start, length, checksum, _ in extents:
                file.seek(start)
                if crc32(lines := file.read(length)) != checksum:
                    break
                found.append(lines)
            else:
                return found
    raise StaleExtentError
