"""What reading one file gives."""

from typing import NamedTuple

from flashcards.cards import Entry
from flashcards.problems import Problem


class Reading(NamedTuple):
    entries: list[Entry]
    problems: list[Problem]
