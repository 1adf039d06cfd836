"""The grid's changes, applied to the table.

The grid reports all its changes since it was drawn. So it keeps the page that it was first given,
and each report is applied to that same starting point: no edit can be lost or applied twice.
"""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from id3core.arrays import Ints
from id3core.work import Work

ROW = "row"  # the grid's column of row numbers; the others are named by position


@dataclass(frozen=True, eq=False)
class Editing:
    start: Work
    shows: Work  # the start with the changes so far
    view: object  # the filter and the page
    rows: Ints
    page: pd.DataFrame
    taken: str | None = None
    has_deleted: bool = False
    key: str = field(default_factory=lambda: f"grid-{secrets.token_hex(4)}")

    @classmethod
    def of(cls, work: Work, view: object, rows: Ints) -> Editing:
        page = work.table.cells(rows).reset_index(drop=True)
        page.columns = pd.Index([str(place) for place in range(page.shape[1])])
        page.insert(0, ROW, rows + 1)
        return cls(work, work, view, rows, page)

    def following(self, work: Work) -> Editing | None:
        """The same grid after a change of options; None if it has to be drawn afresh."""
        if work is self.shows:
            return self
        # Deleting rows renumbers those that are held out, so the start must stay as it was.
        if work.table is not self.shows.table or self.has_deleted:
            return None
        return replace(self, start=replace(work, table=self.start.table), shows=work)

    def after(self, changes: Mapping[str, Any]) -> Editing:
        deleted = bool(changes.get("deleted_rows"))
        return replace(self, shows=self._applied(changes), taken=repr(changes), has_deleted=deleted)

    def is_new(self, changes: Mapping[str, Any]) -> bool:
        return repr(changes) != self.taken and (self.taken is not None or any(changes.values()))

    def _applied(self, changes: Mapping[str, Any]) -> Work:
        table = self.start.table

        def named(cells: Mapping[str, Any]) -> dict[str, str]:
            return {
                table.names[int(place)]: text for place, text in cells.items() if place.isdigit()
            }

        cells = {
            (int(self.rows[int(line)]), name): text
            for line, changed in changes.get("edited_rows", {}).items()
            for name, text in named(changed).items()
        }
        added = [named(row) for row in changes.get("added_rows", ())]
        table = table.with_cells(cells) if cells else table
        table = table.with_rows_added(added) if added else table
        work = self.start if table is self.start.table else self.start.edited(table)
        deleted = [int(self.rows[line]) for line in changes.get("deleted_rows", ())]
        return work.without_rows(deleted) if deleted else work
