"""Files to tables: cells as typed, column kinds, notices, edits and downloads."""

from id3core.tables.download import to_csv, to_xlsx
from id3core.tables.grid import Reading
from id3core.tables.like import read_like
from id3core.tables.reader import read_table
from id3core.tables.roles import is_measurement
from id3core.tables.state import TableState
from id3core.tables.table import Table

__all__ = [
    "Reading",
    "Table",
    "TableState",
    "is_measurement",
    "read_like",
    "read_table",
    "to_csv",
    "to_xlsx",
]
