"""The note types and decks of the packages that we write, as schema 11 spells them."""

import json
from collections.abc import Mapping

from flashcards.interchange.anki.catalogue import NoteType

_CSS = """\
.card { font-family: sans-serif; font-size: 20px; text-align: center; }
.context { font-size: 14px; opacity: 0.6; }
.cloze { font-weight: bold; color: #2e7de9; }
ul, ol, pre, table { display: inline-block; text-align: left; }
"""
_CONTEXT = '{{#Context}}<div class="context">{{Context}}</div>{{/Context}}'
_FORWARD = (_CONTEXT + "{{Front}}", "{{FrontSide}}<hr id=answer>{{Back}}")
_BACKWARD = (_CONTEXT + "{{Back}}", "{{FrontSide}}<hr id=answer>{{Front}}")
_PASSAGE = _CONTEXT + "{{cloze:Text}}"

# The ids never change, so that Anki sees a second export as an update of the first.
BASIC, BOTH_WAYS, CLOZE = range(1_767_225_600_001, 1_767_225_600_004)
_NOTE_TYPES = {
    BASIC: NoteType("flashcards", False, ["Front", "Back", "Context"], [_FORWARD]),
    BOTH_WAYS: NoteType(
        "flashcards (reversed)", False, ["Front", "Back", "Context"], [_FORWARD, _BACKWARD]
    ),
    CLOZE: NoteType(
        "flashcards (cloze)",
        True,
        ["Text", "Extra", "Context"],
        [(_PASSAGE, _PASSAGE + "{{#Extra}}<br><br>{{Extra}}{{/Extra}}")],
    ),
}
_UNCHANGED = {"mod": 0, "usn": 0}


def note_types_json() -> str:
    return json.dumps({key: _note_type(key, value) for key, value in _NOTE_TYPES.items()})


def _note_type(key: int, note_type: NoteType) -> dict[str, object]:
    field = {"sticky": False, "rtl": False, "font": "Arial", "size": 20}
    return _UNCHANGED | {
        "id": key,
        "name": note_type.name,
        "type": int(note_type.is_cloze),
        "sortf": 0,
        "did": None,
        "css": _CSS,
        "flds": [{"name": name, "ord": i, **field} for i, name in enumerate(note_type.fields)],
        "tmpls": [
            {"name": f"Card {i + 1}", "ord": i, "qfmt": question, "afmt": answer}
            for i, (question, answer) in enumerate(note_type.templates)
        ],
    }


def decks_json(ids_by_name: Mapping[str, int]) -> str:
    counters = {f"{kind}Today": [0, 0] for kind in ("new", "lrn", "rev", "time")}
    usual = _UNCHANGED | counters | {"desc": "", "dyn": 0, "conf": 1, "collapsed": False}
    return json.dumps({key: usual | {"id": key, "name": name} for name, key in ids_by_name.items()})


def deck_options_json() -> str:
    """Anki's own defaults. An import that brings schedules insists on finding some."""
    options = {
        "id": 1,
        "name": "Default",
        "maxTaken": 60,
        "autoplay": True,
        "timer": 0,
        "new": {
            "delays": [1, 10],
            "initialFactor": 2500,
            "ints": [1, 4, 0],
            "order": 1,
            "perDay": 20,
        },
        "rev": {"ease4": 1.3, "ivlFct": 1, "maxIvl": 36500, "perDay": 200, "hardFactor": 1.2},
        "lapse": {"delays": [10], "leechAction": 1, "leechFails": 8, "minInt": 1, "mult": 0},
    }
    return json.dumps({1: _UNCHANGED | options})
