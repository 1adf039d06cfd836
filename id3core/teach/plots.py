"""The numbers behind the pictures of a split. Their field names are ours, never a user's."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from id3core.arrays import Floats, Ints, tally
from id3core.gains import NodeGains
from id3core.learn.cuts import CutScorer
from id3core.learn.splits import SplitMaker
from id3core.nodes import SPREAD
from id3core.predict import Matrix, answers
from id3core.routing import Entries, Router
from id3core.teach.arithmetic import value_counts
from id3core.tree import Tree

_MOST_POINTS = 1500
_MOST_LINES = 60  # of the regions' grid, along each axis


def _cells(gains: NodeGains, index: int) -> Floats:
    rows = gains.batch.entries.rows
    return gains.batch.data.at(np.full(len(rows), index), rows)


def class_bars(gains: NodeGains, index: int) -> pd.DataFrame:
    """A category's rows by `value` and `label`, for its thirty largest values."""
    largest = sorted(value_counts(gains, index).items(), key=lambda pair: -pair[1].sum())[:30]
    bars = [(value, k, counts[k]) for value, counts in largest for k in np.flatnonzero(counts)]
    return pd.DataFrame(bars, columns=["value", "label", "rows"])


def histogram(gains: NodeGains, index: int) -> pd.DataFrame:
    """A number's rows by bin and `label`, stacked from `bottom` to `top`."""
    batch, cells = gains.batch, _cells(gains, index)
    known = ~np.isnan(cells)
    edges = np.histogram_bin_edges(cells[known], min(30, 2 * len(np.unique(cells[known])) or 1))
    place = np.searchsorted(edges[1:-1], cells[known]) * batch.data.n_classes + batch.labels[known]
    size = (len(edges) - 1) * batch.data.n_classes
    counts = tally(place, batch.entries.weights[known], size).reshape(len(edges) - 1, -1)
    bins, labels = np.nonzero(counts)
    top, rows = counts.cumsum(axis=1)[bins, labels], counts[bins, labels]
    columns = {"x": edges[bins], "x2": edges[bins + 1], "bottom": top - rows, "top": top}
    return pd.DataFrame({**columns, "label": labels, "rows": rows})


def gain_curve(gains: NodeGains, index: int) -> pd.DataFrame:
    """The scorer's `gain` at each threshold `x`, on the known rows and scaled by their share."""
    batch, features = gains.batch, np.array([index])
    scorer = CutScorer(batch, features)
    codes = batch.data.gather(features, batch.entries.rows)
    cuts = scorer.cuts(features, codes, bool(batch.data.has_blanks[index]))
    gain, ranks = scorer.gains_of(cuts.scores[0]), cuts.keys[0] & cuts.rank_mask
    places = np.flatnonzero(np.isfinite(gain))
    if len(places) > _MOST_POINTS:  # the best of each stretch, so that no peak is lost
        places = np.array([p[gain[p].argmax()] for p in np.array_split(places, _MOST_POINTS)])
    maker = SplitMaker(batch.data, batch.rules, gains.sample)
    thresholds = maker.thresholds(np.full(len(places), index), ranks[places], ranks[places + 1])
    return pd.DataFrame({"x": thresholds, "gain": gain[places]})


def scatter(gains: NodeGains, across: int, up: int) -> pd.DataFrame:
    points = pd.DataFrame(
        {"x": _cells(gains, across), "y": _cells(gains, up), "label": gains.batch.labels}
    )
    points = points.dropna()
    return points.sample(_MOST_POINTS, random_state=0) if len(points) > _MOST_POINTS else points


def regions(tree: Tree, node: int, points: pd.DataFrame, across: int, up: int) -> pd.DataFrame:
    """Rectangles with the `label` that the tree below a node answers, other columns unknown."""
    nodes = tree.nodes
    below = np.arange(len(nodes)) == node
    for level in nodes.levels[nodes.depth[node] + 1 :]:
        below[level] = below[nodes.parent[level]]
    # Of a large tree, only the splits with most rows are drawn.
    heavy = np.flatnonzero(below & nodes.is_split)
    heavy = heavy[np.argsort(-nodes.weight[heavy], kind="stable")[:_MOST_LINES]]
    coarse, kept = nodes.cut(below & ~np.isin(np.arange(len(nodes)), heavy))
    coarse = replace(coarse, blank=np.full(len(coarse), SPREAD))

    def lines(index: int, cells: pd.Series[float]) -> Floats:
        margin = 0.04 * (cells.max() - cells.min()) or 0.5
        low, high = cells.min() - margin, cells.max() + margin
        cuts = nodes.threshold[heavy[nodes.feature[heavy] == index]]
        return np.unique([low, high, *cuts[(low < cuts) & (cuts < high)]])

    xs, ys = lines(across, points["x"]), lines(up, points["y"])
    boxes = pd.DataFrame(
        [(*x, *y) for x in pairwise(xs) for y in pairwise(ys)], columns=["x", "x2", "y", "y2"]
    )
    start: Ints = np.zeros(len(tree.schema.features), np.intp)
    start[[across, up]] = len(boxes), 2 * len(boxes)
    corners = Matrix(np.array([np.full(len(boxes), np.nan), boxes["x2"], boxes["y2"]]), start)
    entries = Entries(np.arange(len(boxes)), np.full(len(boxes), np.searchsorted(kept, node)))
    shares = np.zeros((len(boxes), len(tree.classes)))
    for end in Router(coarse).ends(entries, corners):
        np.add.at(shares, end.rows, end.weights[:, None] * coarse.distribution[end.node])
    return boxes.assign(label=answers(shares, tree.class_weight))
