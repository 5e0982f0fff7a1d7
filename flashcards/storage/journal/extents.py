"""Where in the journal's files each card's lines are, so that the index need not copy them.

An extent is a run of whole lines: a file's number, a start, a length and a checksum. Extents are
packed as bytes, and a history's are joined end to end.
"""

from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, groupby
from struct import Struct
from typing import NamedTuple
from zlib import crc32

from flashcards.storage.journal import events
from flashcards.storage.journal.files import RewrittenError

_EXTENT = Struct("<IQII")

Places = Mapping[int, Sequence[str]]  # for each file's number, the paths that hold its bytes
_Stretch = tuple[str | None, int, int]  # the id that it names, if it is sound; its start and end


class Survey(NamedTuple):
    extents: dict[str, bytes]  # by the id that the events name
    bad_lines: list[int]  # counted from 0
    line_ends: int


def survey(data: bytes, file_id: int, offset: int) -> Survey:
    """Find the sound events in some lines, which stand at an offset in their file."""
    lines, view = data.split(b"\n"), memoryview(data)
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    stretches: list[_Stretch] = []
    bad_lines, first = [], 0
    for card_id, run in groupby(map(_card_of, lines)):
        after = first + len(list(run))
        if card_id is not None:
            stretches.append((card_id, starts[first], starts[after] - 1))
        else:
            for number in range(first, after):
                pieces = list(_pieces(lines[number], starts[number]))
                stretches += pieces
                if any(named is None for named, _, _ in pieces):
                    bad_lines.append(number)
        first = after
    extents: defaultdict[str, list[bytes]] = defaultdict(list)
    for card_id, start, end in stretches:
        if card_id is not None:
            checksum = crc32(view[start:end])
            extents[card_id].append(_EXTENT.pack(file_id, offset + start, end - start, checksum))
    by_id = {card_id: b"".join(each) for card_id, each in extents.items()}
    return Survey(by_id, bad_lines, len(lines) - 1)


def _card_of(line: bytes) -> str | None:
    """The id that a line's event names, or None if the line is not sound."""
    try:
        events.check(event := events.decode(line))
    except (ValueError, RecursionError):
        return None
    return event.card


def _pieces(line: bytes, start: int) -> Iterator[_Stretch]:
    """Events glued to each other, to the stump of a torn one, or to a byte-order mark."""
    stump, *glued = line.split(events.LINE_START)
    if stump.removeprefix(BOM_UTF8).strip():
        yield None, start, start + len(stump)
    start += len(stump)
    for rest in glued:
        piece = events.LINE_START + rest
        yield _card_of(piece), start, start + len(piece)
        start += len(piece)


def _unpacked(extents: bytes) -> Iterator[tuple[int, ...]]:
    if len(extents) % _EXTENT.size:  # damaged in the index, and mended the same way
        raise RewrittenError
    return _EXTENT.iter_unpack(extents)


def files_of(histories: Iterable[bytes]) -> set[int]:
    return {extent[0] for extent in _unpacked(b"".join(histories))}


def read_histories(places: Places, histories: Sequence[bytes]) -> list[bytes]:
    """The lines of each history, from its extents. Raises RewrittenError if no file has them."""
    found: list[list[bytes]] = [[] for _ in histories]
    wanted, owners = defaultdict(list), defaultdict(list)
    for own, extents in zip(found, histories, strict=True):
        for extent in _unpacked(extents):
            wanted[extent[0]].append(extent)
            owners[extent[0]].append(own)
    for file_id, in_file in wanted.items():
        texts = _read_file(places.get(file_id, ()), in_file)
        for own, lines in zip(owners[file_id], texts, strict=True):
            own.append(lines)
    return list(map(b"\n".join, found))


def line_by_line(places: Places, extents: bytes) -> dict[bytes, bytes]:
    """Each line of some extents, with an extent of its own."""
    runs = list(_unpacked(extents))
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
            for _, start, length, checksum in extents:
                file.seek(start)
                if crc32(lines := file.read(length)) != checksum:
                    break
                found.append(lines)
            else:
                return found
    raise RewrittenError
