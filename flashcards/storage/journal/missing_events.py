"""Finding the events that this machine has seen and that a journal no longer holds."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from flashcards.storage.files.atomic import replacing
from flashcards.storage.journal import events
from flashcards.storage.journal.files import JournalFile, files_in


def set_aside(old: Sequence[JournalFile], present: Iterable[bytes], folder: Path) -> int:
    """Leave in a folder just those events, its own or the old files', that `present` lacks.

    Returns how many were not there before.
    """
    earlier = files_in(folder)
    known = {line: file.path.name for file in earlier for line in lines_of(file)}
    lost = {line: file.path.name for file in old for line in lines_of(file)} | known
    for data in present:
        for line in lost.keys() & _lines_in(data) if lost else ():
            del lost[line]
    by_file = defaultdict(list)
    for line in filter(_sound_event, lost):
        by_file[lost[line]].append(line)
    for name, lines in by_file.items():
        _save(folder / name, lines)
    for file in earlier:
        if file.path.name not in by_file:
            file.path.unlink(missing_ok=True)
    return sum(line not in known for lines in by_file.values() for line in lines)


def events_in(file: JournalFile) -> Iterator[events.Event]:
    return filter(None, map(_sound_event, lines_of(file)))


def without_events(lines: Iterable[bytes], ids: Container[str]) -> list[bytes]:
    return [line for line in lines if (event := _sound_event(line)) and event.id not in ids]


def remove_events(file: JournalFile, ids: Container[str]) -> None:
    _save(file.path, without_events(lines_of(file), ids))


def lines_of(file: JournalFile) -> list[bytes]:
    return _lines_in(file.read())


def _lines_in(data: bytes) -> list[bytes]:
    """The events, whatever has happened to the line ends between them."""
    parted = data.replace(events.LINE_START, b"\n" + events.LINE_START)
    return list(filter(None, parted.splitlines()))


def last_written(file: JournalFile) -> datetime | None:
    """The time of a file's last event. Git and sync tools do not keep a file's own time."""
    return next((event.at for event in map(_sound_event, reversed(lines_of(file))) if event), None)


def _sound_event(line: bytes) -> events.Event | None:
    try:
        events.check(event := events.decode(line))
    except (ValueError, RecursionError, events.NewerFormatError):
        return None
    return event


def _save(path: Path, lines: list[bytes]) -> None:
    data = b"".join(line + b"\n" for line in lines)
    # An unchanged file keeps its stamp, so the index does not read it again.
    if not (path.exists() and path.read_bytes() == data):
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as file:
            file.write(data)
