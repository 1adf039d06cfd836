"""Turning what a user asks for at a node into hand-made splits."""

from __future__ import annotations

from dataclasses import replace

from id3core.conditions import branches
from id3core.learn.by_hand import make_split
from id3core.learn.dataset import encode
from id3core.learn.rules import Rules
from id3core.learn.splits import SplitMaker
from id3core.messages import InputError
from id3core.model import Model
from id3core.recipe import HandSplit
from id3core.work import Work

_MOST_HELD = 200  # branches that are kept as leaves; with more, they grow


def split_by_hand(work: Work, model: Model, split: HandSplit, grow: bool) -> Work:
    """The work with a split made. A column that was left out comes back for it."""
    assert split.feature is not None
    data, sample = model.data, model.trained.sample
    if work.table.kinds[split.feature] == "ignored":
        kind = work.table.kind_when_used(split.feature)
        work = replace(work, table=work.table.with_kind(split.feature, kind))
        data = encode(work.table, work.effective_recipe)
    entries = model.rows_at(model.grown, model.node_at(model.grown, split.path))
    maker = SplitMaker(data, Rules.of(model.recipe, data, sample), sample)
    if not len(entries) or (made := make_split(maker, split, entries)) is None:
        raise InputError("hand.no_parting", column=split.feature)
    held = (
        [] if grow or made.n_branches[0] > _MOST_HELD else branches(data.schema, made, 0).values()
    )
    return work.with_splits(
        split.path, [split, *(HandSplit((*split.path, c.step())) for c in held)]
    )
