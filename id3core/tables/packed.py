"""Sizing up a zipped workbook before it is opened.

The workbook library makes room for the whole rectangle around a sheet's cells, so one far-away
cell in a tiny file could take all the memory.
"""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from id3core import limits
from id3core.messages import InputError
from id3core.tables.grid import check_extent
from id3core.tables.state import MEGABYTE

# Cells that only carry a style close at once, and take no room.
_xlsx_cell = re.compile(rb"""[<:]c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>""")
_ods_tag = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*|/)?>")
_ods_repeat = re.compile(rb"""-repeated=["'](\d{1,18})""")


def inspect_archive(data: bytes) -> str:
    """The workbook's format, if it is within the limits."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            names = archive.namelist()
            if "xl/workbook.xml" not in map(str.lower, names) and "content.xml" not in names:
                raise InputError("file.archive")
            limits.check(megabytes=sum(part.file_size for part in archive.infolist()) / MEGABYTE)
            if "content.xml" in names:
                _check_ods(_blocks(archive, "content.xml"))
                return "ods"
            for name in names:
                if name.lower().endswith(".xml"):
                    _check_xlsx(_blocks(archive, name))
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise InputError("file.damaged", format="xlsx") from None
    return "xlsx"


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """A part's XML, cut between tags."""
    with archive.open(name) as part:
        rest = b""
        while block := part.read(2**21):
            whole, end, rest = (rest + block).rpartition(b">")
            yield whole + end


def _check_xlsx(blocks: Iterator[bytes]) -> None:
    height = width = 0
    for block in blocks:
        if found := _xlsx_cell.findall(block):
            letters, rows = map(set, zip(*found, strict=True))
            height = max(height, *map(int, rows))
            width = max(width, *map(_column_number, letters))
            _check_corner(height, width)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(letters.upper()[:-9:-1]))


def _check_ods(blocks: Iterator[bytes]) -> None:
    row = column = height = width = 0
    for block in blocks:
        for tag, attributes in _ods_tag.findall(block):
            repeat = int(found[1]) if (found := _ods_repeat.search(attributes)) else 1
            if tag == b"table":
                row = height = width = 0
            elif tag == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                if b"value" in attributes and (column > width or row > 1.01 * height):
                    height, width = row, max(width, column)
                    _check_corner(height, width)


def _check_corner(height: int, width: int) -> None:
    try:
        check_extent(height, width)
    except InputError as error:
        raise InputError("file.far_cell", cause=error.message, row=height, place=width) from None
