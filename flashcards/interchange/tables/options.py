"""The choices about a table that the user can make."""

from typing import NamedTuple

HEADER_FOUND = "header on line"  # as the report says it


class TableOptions(NamedTuple):
    """What the user says about a table. Whatever is left empty is worked out."""

    encoding: str = ""
    delimiter: str = ""
    columns: str = ""
    header: bool | None = None
    html: bool = False
