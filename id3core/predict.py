"""Class shares and answers for rows."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from id3core.arrays import Bools, Floats, Ints, first_highest, quotient
from id3core.messages import InputError
from id3core.nodes import Nodes
from id3core.routing import Cells, Entries, Router
from id3core.schema import Schema
from id3core.tables import Table
from id3core.threads import parallel_map
from id3core.values import as_numbers, codes_like, named_columns

ANSWER_TIE = 1e-9  # exported code uses the same margin, since sums round differently everywhere
_CHUNK = 1 << 16


def answers(shares: Floats, class_weight: Floats | None) -> Ints:
    """The first class within `ANSWER_TIE` of the highest share times class weight."""
    return first_highest(shares if class_weight is None else shares * class_weight, ANSWER_TIE)


@dataclass(frozen=True)
class Matrix:
    """New rows, in the columns that a tree tests."""

    values: Floats  # (column, row)
    start: Ints  # by feature: where its column begins in the flattened values

    def at(self, feature: Ints, rows: Ints) -> Floats:
        return self.values.reshape(-1).take(self.start.take(feature) + rows)

    @classmethod
    def of(cls, frame: pd.DataFrame, schema: Schema, nodes: Nodes) -> Matrix:
        columns = named_columns(frame)
        used = np.flatnonzero(np.bincount(nodes.feature + 1)[1:])
        features = [schema.features[index] for index in used]
        if absent := [feature.name for feature in features if feature.name not in columns]:
            raise InputError("predict.no_column", columns=absent)
        small = all(f.kind == "category" and len(f.values) < 2**24 for f in features)
        values = np.empty((len(used), len(frame)), np.float32 if small else float)

        def fill(line: int) -> None:
            feature, column = features[line], columns[features[line].name]
            if feature.kind == "category":
                codes, meaning = codes_like(column, feature.values)
                meaning.astype(values.dtype).take(codes, out=values[line], mode="wrap")
            else:
                values[line] = as_numbers(column, feature.kind)

        parallel_map(fill, range(len(used)), values.size)
        start = np.zeros(len(schema.features), np.intp)
        start[used] = np.arange(len(used)) * len(frame)
        return cls(values, start)


def as_frame(rows: Any, schema: Schema) -> pd.DataFrame:
    """Rows to classify: a table, a row as a mapping, or values in the order of the features."""
    if isinstance(rows, Table):
        return rows.frame_like(schema)
    if isinstance(rows, pd.DataFrame):
        return rows
    if isinstance(rows, Mapping | pd.Series):
        rows = [dict(rows)]
    if not isinstance(rows, list | tuple | np.ndarray):
        raise InputError("data.not_table", type=type(rows).__name__)
    if len(rows) and isinstance(rows[0], Mapping):
        return pd.DataFrame(list(rows), dtype=object)
    names = [feature.name for feature in schema.features]
    values = np.array(rows, dtype=None if isinstance(rows, np.ndarray) else object, ndmin=2)
    if values.shape[1:] != (len(names),):
        raise InputError("predict.width", columns=names)
    return pd.DataFrame(values, columns=names)


@dataclass(frozen=True)
class Landing:
    """Where rows end in a tree."""

    node: Ints  # the end of each row's heaviest path
    spread_rows: Ints  # the rows that took several paths
    spread_shares: Floats  # and their class shares
    unseen: Bools  # whether some path ended with no training rows for the row's value

    def shares(self, nodes: Nodes) -> Floats:
        shares = nodes.distribution.take(self.node, axis=0)
        shares[self.spread_rows] = self.spread_shares
        return shares

    def answers(self, nodes: Nodes, class_weight: Floats | None) -> Ints:
        if len(self.node) < len(nodes):
            return answers(self.shares(nodes), class_weight)
        answer = answers(nodes.distribution, class_weight).take(self.node)
        answer[self.spread_rows] = answers(self.spread_shares, class_weight)
        return answer


def land(router: Router, cells: Cells, rows: Ints) -> Landing:
    nodes = router.nodes
    node, unseen = np.zeros(len(rows), np.intp), np.zeros(len(rows), dtype=bool)
    no_rows = ~nodes.is_reached_leaf

    def route(start: int) -> tuple[Ints, Floats]:
        chunk = slice(start, start + _CHUNK)
        ending, flagged = node[chunk], unseen[chunk]
        heaviest = np.zeros(len(ending))
        shares = np.zeros((len(ending), nodes.counts.shape[1]))
        for end in router.ends(
            Entries.at_root(np.arange(len(ending))), _Renumbered(cells, rows[chunk])
        ):
            flagged[end.rows[no_rows.take(end.node)]] = True
            whole = end if end.weight is None else end.where(end.weight == 1)
            ending[whole.rows] = whole.node
            if end.weight is not None and len(part := end.where(end.weight != 1)):
                for share, of_node in zip(shares.T, nodes.distribution.T, strict=True):
                    np.add.at(share, part.rows, part.weights * of_node.take(part.node))
                # Of equal paths the one to the first node wins, whatever order they arrive in.
                rank = part.weights.round(9) + 1e-10 * quotient(len(nodes) - part.node, len(nodes))
                np.maximum.at(heaviest, part.rows, rank)
                best = part.where(rank == heaviest[part.rows])
                ending[best.rows] = best.node
        spread = np.flatnonzero(heaviest)
        return start + spread, shares[spread]

    parts = parallel_map(route, range(0, max(len(rows), 1), _CHUNK), len(rows))
    spread_rows, spread_shares = map(np.concatenate, zip(*parts, strict=True))
    return Landing(node, spread_rows, spread_shares, unseen)


@dataclass(frozen=True)
class _Renumbered:
    cells: Cells
    rows: Ints

    def at(self, feature: Ints, rows: Ints) -> Floats:
        return self.cells.at(feature, self.rows.take(rows))
