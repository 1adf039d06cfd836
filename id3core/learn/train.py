"""From a recipe and some rows to a finished tree: hold out, grow, prune."""

from __future__ import annotations

from dataclasses import dataclass

from id3core import progress
from id3core.learn.dataset import Dataset
from id3core.learn.grow import grow
from id3core.learn.holdout import Parts, hold_out
from id3core.learn.prune.complexity import prune_at, weakest_links
from id3core.learn.prune.pessimistic import collapse, level_ties, prune_pessimistic
from id3core.learn.prune.record import Pruned
from id3core.learn.prune.validation import pre_prune, reduce_error
from id3core.learn.rules import Rules
from id3core.learn.tuning import choose_alpha
from id3core.messages import InputError
from id3core.recipe import HandSplit, Holdout, Recipe
from id3core.routing import Entries


@dataclass(frozen=True, eq=False)
class Trained:
    """A tree together with the rows that it came from."""

    data: Dataset
    recipe: Recipe
    rules: Rules
    sample: Entries  # the rows that it grew from
    held: Entries | None  # the validation rows, if pruning used any
    unpruned: Pruned
    pruned: Pruned
    unplaced: tuple[HandSplit, ...]


def _set_aside(data: Dataset, recipe: Recipe, sample: Entries, second: Entries | None) -> Parts:
    if not recipe.validates:
        return sample, sample
    if second is not None:
        return sample, second
    return hold_out(data, sample, recipe.validation or Holdout(), recipe.seed)


def train(
    data: Dataset, recipe: Recipe, sample: Entries | None = None, second: Entries | None = None
) -> Trained:
    """Train on `sample` alone, by default the whole table. `second` are given validation rows."""
    recipe, whole_table = recipe.resolved(), sample is None
    offered = data.sample() if sample is None else sample
    rows, held = _set_aside(data, recipe, offered, second)
    if not (len(rows) and len(held)):
        if whole_table:
            raise InputError("holdout.none" if len(rows) else "holdout.all")
        rows, held = offered, held.take(held.rows[:0])  # a fold can hold all of either kind
    rules = Rules.of(recipe, data, rows)

    def grow_from(entries: Entries) -> tuple[Pruned, list[HandSplit]]:
        nodes, unplaced = grow(data, entries, rules, recipe.splits)
        tree = Pruned.untouched(nodes)
        return collapse(tree, rules) if rules.c45 else tree, unplaced

    tuning = recipe.pruning == "cost_complexity" and recipe.alpha is None
    with progress.part(0, 0.15 if tuning else 1):
        tree, unplaced = grow_from(rows)
    pruned = tree
    if recipe.pruning == "pessimistic":
        pruned = prune_pessimistic(tree, data, rules, rows)
    elif recipe.validates and len(held):
        pruned = (pre_prune if recipe.pruning == "pre" else reduce_error)(tree, data, rules, held)
    elif recipe.pruning == "cost_complexity":
        links, alpha = weakest_links(tree, rules), recipe.alpha
        if alpha is None:
            with progress.part(0.15, 1):
                alpha = choose_alpha(
                    data, rows, rules, recipe, tree, links, lambda part: grow_from(part)[0]
                )
        pruned = prune_at(tree, links, float(alpha))
    if rules.c45:
        pruned = level_ties(pruned)
    validation = held if recipe.validates else None
    return Trained(data, recipe, rules, rows, validation, tree, pruned, tuple(unplaced))
