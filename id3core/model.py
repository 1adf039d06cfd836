"""A tree together with the rows and the recipe that it came from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from id3core.arrays import Floats, Ints
from id3core.conditions import conditions_to, in_words, named_path
from id3core.learn.batch import Batch
from id3core.learn.by_hand import branch_named
from id3core.learn.dataset import Data, Dataset, encode
from id3core.learn.scoring import record_below, score
from id3core.learn.train import Trained, train
from id3core.messages import Message
from id3core.nodes import Nodes
from id3core.predict import land
from id3core.recipe import HandSplit, Path, Recipe
from id3core.routing import Entries
from id3core.schema import Kind
from id3core.tree import Tree
from id3core.values import value_text


@dataclass(frozen=True, eq=False)
class Model:
    trained: Trained
    second: Entries | None = None  # validation rows from a second table

    @classmethod
    def build(
        cls,
        table: Data,
        recipe: Recipe,
        kinds: Mapping[Any, Kind] | None = None,
        second: Data | None = None,
    ) -> Model:
        others = () if second is None else (second,)
        data = encode(table, recipe, kinds, others)
        return cls.of(data, recipe, data.sample(1) if others else None)

    @classmethod
    def of(cls, data: Dataset, recipe: Recipe, second: Entries | None = None) -> Model:
        return cls(train(data, recipe, None, second), second)

    @property
    def data(self) -> Dataset:
        return self.trained.data

    @property
    def recipe(self) -> Recipe:
        return self.trained.recipe

    def _tree_of(self, nodes: Nodes) -> Tree:
        unplaced = [Message("fit.unplaced", split=describe(s)) for s in self.trained.unplaced]
        notices = (*self.data.notices, *unplaced)
        return Tree(self.data.schema, nodes, self.trained.rules.class_weight, notices)

    @cached_property
    def tree(self) -> Tree:
        tree = self._tree_of(self.trained.pruned.nodes)
        if self.recipe.algorithm != "auto":
            return tree
        return replace(tree, notices=(*tree.notices, self.auto_choice(tree)))

    @cached_property
    def grown(self) -> Tree:
        """The tree before any pruning."""
        nodes = self.trained.pruned.grown
        return self.tree if nodes is self.tree.nodes else self._tree_of(nodes)

    def hand_splits(self) -> list[Message]:
        """Each hand-made split that applies, with the branches that the user laid down."""
        tree, words = self.grown, []
        for split in self.recipe.splits:
            if split not in self.trained.unplaced:
                node = self.node_at(tree, split.path)
                said = describe(split, in_words(conditions_to(tree.schema, tree.nodes, node)))
                if split.groups or split.threshold is not None:
                    branches = [condition.words() for condition in tree.branches(node).values()]
                    said = Message("fit.hand_branches", split=said, branches=branches)
                words.append(said)
        return words

    def auto_choice(self, tree: Tree) -> Message:
        trained = self.trained
        tuned = self.recipe.pruning == "cost_complexity" and self.recipe.alpha is None
        grown = int(trained.pruned.grown.is_reached_leaf.sum())
        key = "fit.auto" if tuned else "fit.auto_as_set"
        sentences = [Message(key, leaves=tree.n_leaves, grown=grown)]
        own = np.flatnonzero(trained.rules.blank_is_value & self.data.has_blanks)
        if columns := [self.data.schema.features[index].name for index in own]:
            sentences.append(Message("fit.auto_blanks", columns=columns))
        return Message("fit.sentences", sentences=sentences)

    @cached_property
    def accuracy(self) -> float:
        """The share of the rows that it grew from that the tree gets right."""
        return self.accuracy_on(self.trained.sample)

    def accuracy_on(self, sample: Entries) -> float:
        tree = self.tree
        answer = land(tree.router, self.data, sample.rows).answers(tree.nodes, tree.class_weight)
        return float(np.average(answer == self.data.labels[sample.rows], weights=sample.weight))

    def rows_at(self, tree: Tree, node: int) -> Entries:
        """The training rows that reach a node of `tree` or of `grown`."""
        entries = self.trained.sample
        for child in tree.nodes.path(node)[1:]:
            entries = tree.router.descend(entries, self.data, child)
        return entries

    def batch_at(self, tree: Tree, node: int) -> Batch:
        """A node as the grower saw it. Auto's needs the scores of the nodes above."""
        data, rules, record = self.data, self.trained.rules, None
        for above in self.grown.nodes.path(self.origin(tree, node))[:-1] if rules.steady else ():
            if above not in self._records:
                batch = Batch.of_one_node(data, rules, self.rows_at(self.grown, above), record)
                self._records[above] = record_below(batch, score(batch))
            record = self._records[above]
        return Batch.of_one_node(data, rules, self.rows_at(tree, node), record)

    @cached_property
    def _records(self) -> dict[int, Floats | None]:
        return {}

    def origin(self, tree: Tree, node: int) -> int:
        """The number in `grown` of a node of `tree` or of `grown`."""
        return int(self.trained.pruned.origin[node]) if tree is self.tree else node

    def path_of(self, tree: Tree, node: int) -> Path:
        """A node's name. Hand-made splits act during growth, so it is a path in the grown tree."""
        return named_path(self.data.schema, self.grown.nodes, self.origin(tree, node))

    def node_at(self, tree: Tree, path: Path) -> int:
        """The node that a path names, or the last one on its way that `tree` still has."""
        grown = self.grown.nodes
        reached = [0]
        for step in path:
            if (branch := branch_named(self.data.schema, grown, reached[-1], step)) is None:
                break
            reached.append(int(grown.first_child[reached[-1]]) + branch)
        if tree is self.grown:
            return reached[-1]
        origin: Ints = self.trained.pruned.origin
        return int(np.flatnonzero(np.isin(origin, reached)).max(initial=0))


def describe(split: HandSplit, place: Message | None = None) -> Message:
    """A hand-made split in words, whether or not the tree has its node."""
    steps = [
        Message("condition.blank", column=column)
        if value is None
        else Message("fit.step", column=column, branch=_branch_text(value_text(value)))
        for column, value in split.path
    ]
    place = (place or Message("condition.all", conditions=steps)) if steps else Message("fit.root")
    if split.feature is None:
        return Message("fit.hand_leaf", place=place)
    return Message("fit.hand_split", column=split.feature, place=place)


def _branch_text(text: str) -> str:
    return {"<=": "≤ …", ">": "> …"}.get(text, f"= {text}")
