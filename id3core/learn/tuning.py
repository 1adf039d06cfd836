"""Choosing α by cross-validation, on the training rows alone."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from id3core import progress
from id3core.arrays import Floats
from id3core.learn.dataset import Dataset
from id3core.learn.holdout import Parts, folds
from id3core.learn.prune.complexity import between, sequence, sum_above, weakest_links
from id3core.learn.prune.record import Pruned
from id3core.learn.prune.validation import HeldOut, right_answers
from id3core.learn.rules import Rules
from id3core.recipe import Recipe
from id3core.routing import Entries


def choose_alpha(
    data: Dataset,
    sample: Entries,
    rules: Rules,
    recipe: Recipe,
    tree: Pruned,
    links: Floats,
    grow_from: Callable[[Entries], Pruned],
) -> float:
    candidates = between(sequence(tree.nodes, links)[0])

    def curve(parts: Parts) -> Floats:
        fold = grow_from(parts[0])
        held = HeldOut.route(fold.nodes, data, rules, parts[1])
        root, worth = held.worth(right_answers(fold.nodes, rules))
        return root + sum_above(weakest_links(fold, rules), worth, candidates)

    right = sum(progress.each(curve, folds(data, sample, 10, recipe.seed)), 0 * candidates)
    return float(candidates[np.flatnonzero(right >= right.max() - 1e-9)[-1]])
