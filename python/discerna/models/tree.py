"""Decision trees."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from typing import Any

import numpy as np

from discerna._kernels.impurity import block_impurities
from discerna._kernels.prune import varies_below
from discerna.models import sql
from discerna.models.binary_branches import BinaryBranches
from discerna.models.condition import Condition, all_of
from discerna.models.cuts import Cuts, binned_note
from discerna.models.model import Model, row_by_row
from discerna.models.nodes import Nodes
from discerna.models.soundness import are_counts, are_labels
from discerna.models.state_branches import StateBranches
from discerna.models.tree_checks import within
from discerna.models.wording import REPRODUCES, left_out_note, name_text, value_text
from discerna.table.arrays import Array, Floats
from discerna.table.layout import counted, number
from discerna.table.lazy import lazy
from discerna.table.options import optional_whole
from discerna.table.table import as_table

MOST_DERIVED_CELLS = 1 << 31
MOST_SQL_CHARACTERS = 250_000_000
_PRINTED_LINES = 60
_DEEPEST_INDENT = 24
_NO_SPLIT = "No split was kept, so every row gets the largest class."


@dataclass(frozen=True)
class Split:
    columns: tuple[str, ...]
    node: int
    size: float
    """The training rows that reach it."""
    entropy: float
    """The target's entropy among them, in nats."""
    gain: float
    """How much of that the split removes."""
    tree: "Tree" = field(repr=False, compare=False)

    @property
    def conditions(self) -> tuple[Condition, ...]:
        """What a row must pass to reach it."""
        return self.tree.conditions_to(self.node)


@dataclass(frozen=True, eq=False, repr=False)
class Tree(Model):
    """A decision tree. It is flat arrays, and makes its conditions on demand."""

    target: str
    classes: Array
    """The labels, in the order of `predict_proba`'s columns."""
    nodes: Nodes
    branches: BinaryBranches | StateBranches
    split_nodes: Array
    """The nodes that split, in the order in which they did."""
    left_out: tuple[str, ...] = ()
    """The columns that only name rows."""
    cuts: Cuts | None = None
    """The bins in which a decomposition counted measurements."""
    is_full: bool = False
    """Whether it was grown to purity, with no limit and no test of chance."""

    def _is_sound(self) -> Any:
        nodes = self.nodes
        self.branches.check(nodes)
        return (
            are_labels(self.classes, 2)
            and within(nodes.classes, 0, len(self.classes), len(nodes.counts))
            and are_counts(nodes.counts)
            and within(self.split_nodes, 0, len(nodes))
            and np.array_equal(np.sort(self.split_nodes), np.flatnonzero(nodes.child_counts))
        )

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that it uses, in sorted order."""
        return self.branches.columns

    @property
    def leaves(self) -> Array:
        """The numbers of the nodes that do not split."""
        return np.flatnonzero(self.nodes.child_counts == 0)

    @property
    def depth(self) -> int:
        return len(self.nodes.ancestry(len(self.nodes) - 1)) - 1

    @lazy
    def _costs(self) -> tuple[Floats, Floats]:
        """Of each split: its node's size times entropy, and how much of that it removes."""
        nodes, at = self.nodes, self.split_nodes
        costs = block_impurities(nodes.counts, nodes.starts, "entropy")
        left = np.bincount(nodes.parents[1:], costs[1:], len(nodes))
        return costs[at], np.maximum(costs - left, 0)[at]

    @lazy
    def splits(self) -> tuple[Split, ...]:
        at, (costs, gains) = self.split_nodes, self._costs
        sizes = self.nodes.sizes[at]
        figures = at, sizes, costs / sizes, gains / sizes
        return tuple(
            Split(self.branches.columns_at(node), node, size, entropy, gain, self)
            for node, size, entropy, gain in zip(*(a.tolist() for a in figures), strict=True)
        )

    def paths(self) -> list[list[Split]]:
        """The chains of splits from the root to each split that has none below it."""
        by_node = {split.node: split for split in self.splits}
        inner = set(self.nodes.parents[self.split_nodes].tolist())
        return [
            [by_node[node] for node in self.nodes.ancestry(last)]
            for last in by_node
            if last not in inner
        ]

    def _pruned(self, splits: Array) -> "Tree":
        """The tree of only these of `split_nodes`, among which must be all their ancestors."""
        splitting = np.zeros(len(self.nodes), bool)
        splitting[splits] = True
        kept = np.flatnonzero(np.append([True], splitting[self.nodes.parents[1:]]))
        nodes = self.nodes if len(kept) == len(self.nodes) else self.nodes.take(kept)
        branches = self.branches.pruned(kept, splitting[kept], nodes)
        return replace(self, nodes=nodes, branches=branches, split_nodes=kept.searchsorted(splits))

    def _without_idle_splits(self, among: Array | None = None) -> "Tree":
        """The smallest part of the tree, or of its part of these splits, that predicts the same."""
        nodes, splits = self.nodes, self.split_nodes if among is None else among
        splitting = np.zeros(len(nodes) + 1, bool)
        splitting[splits] = splitting[-1] = True
        # Only where a row can stop does a label count.
        stops = splitting[nodes.parents] & ~(splitting[:-1] & self.branches.is_exhaustive)
        labels = np.where(stops, nodes.classes[nodes.majority_cells].astype(np.int64), -1)
        splits = splits[varies_below(nodes.parents, labels)[splits]]
        return self if len(splits) == len(self.split_nodes) else self._pruned(splits)

    def conditions_to(self, node: int) -> tuple[Condition, ...]:
        """What a row must pass to reach a node."""
        steps = pairwise(self.nodes.ancestry(node))
        return tuple(c for step in steps for c in self.branches.conditions(*step))

    @row_by_row
    def apply(self, data: Any) -> Array:
        """The number of each row's leaf, or of the deepest node that has seen its state."""
        return self.branches.route(self.nodes, as_table(data))

    @row_by_row
    def predict(self, data: Any) -> Array:
        """The largest class in each row's leaf."""
        return self._predictions.take(self.apply(data), axis=0)

    @row_by_row
    def predict_proba(self, data: Any) -> Floats:
        """The share of each of `classes` in each row's leaf."""
        reached = self.apply(data)
        if len(reached) < len(self.nodes):
            return self.nodes.shares(reached, len(self.classes))
        return self.nodes.shares(np.arange(len(self.nodes)), len(self.classes)).take(
            reached, axis=0
        )

    def derived(self, data: Any) -> Array:
        """A column for each split: the 1-based rank of the row's state, or 0 if it is not reached.

        States are ranked in the sorted product of the split's training domains.
        """
        table, splits = as_table(data), self.split_nodes
        most = max(map(self.branches.state_count, splits.tolist()), default=0)
        if len(table) * len(splits) > MOST_DERIVED_CELLS or most >= 1 << 63:
            raise ValueError(
                f"the derived form of {len(table):,} rows by {len(splits):,} splits of up to "
                f"{most:,} states is too large; pass fewer rows, or limit the tree's size"
            )
        places = np.zeros(len(self.nodes), np.intp)
        places[splits] = np.arange(len(splits))
        reached = self.apply(table)
        stopped = np.flatnonzero(self.nodes.child_counts[reached])
        steps = [(stopped, reached[stopped], reached[stopped])]
        rows = np.arange(len(table))
        while reached.any():
            rows, reached = rows[reached > 0], reached[reached > 0]
            steps.append((rows, self.nodes.parents[reached], reached))
            reached = steps[-1][1]
        rows, at, to = map(np.concatenate, zip(*steps, strict=True))
        derived = np.zeros((len(table), len(splits)), np.int32 if most < 1 << 31 else np.int64)
        derived[rows, places[at]] = self.branches.ranks(self.nodes, table, rows, at, to)
        return derived

    def to_sql(self, dialect: str | None = None) -> str | dict[str, str]:
        """An expression for `predict`. A node follows its children, to catch unseen states."""
        database = sql.dialect_named(dialect)
        nodes, order, tests, length = self.nodes, [], {0: ""}, 0
        below = [1] * len(nodes)
        for node, parent in zip(range(len(nodes) - 1, 0, -1), nodes.parents[:0:-1], strict=True):
            below[parent] += below[node]
        waiting = [0]
        while waiting:
            order.append(node := waiting.pop())
            children = list(nodes.children(node))
            if self.branches.is_exhaustive:
                # The last branch needs no test. If it is the largest, no leaf needs over log n.
                children.sort(key=below.__getitem__)
            for child in children:
                is_else = self.branches.is_exhaustive and child == children[-1]
                conditions = () if is_else else self.branches.conditions(node, child)
                own = "" if is_else else sql.conjunction(conditions, database)
                tests[child] = " AND ".join(filter(None, [tests[node], own]))
                length += len(tests[child])
            waiting += children
            if length > MOST_SQL_CHARACTERS:
                raise ValueError(
                    f"the tree's SQL would have over {MOST_SQL_CHARACTERS:,} characters; "
                    "grow a smaller tree"
                )
        order = [
            n for n in order[::-1] if not (self.branches.is_exhaustive and nodes.child_counts[n])
        ]
        return sql.outcomes(
            [tests[node] for node in order[:-1]], self._predictions[order], self.target, database
        )

    @lazy
    def _predictions(self) -> Array:
        return self.classes[self.nodes.classes[self.nodes.majority_cells]]

    def to_text(self, max_lines: int | None = None) -> str:
        shown = self._without_idle_splits()
        lines = [shown._title(), *islice(shown._lines(), optional_whole("max_lines", max_lines, 0))]
        if len(lines) < len(shown.nodes):
            lines.append(f"  ... {len(shown.nodes) - len(lines):,} more lines in to_text()")
        return "\n".join(lines + self._notes(shown))

    def _title(self) -> str:
        nodes, leaves = self.nodes, self.leaves
        wrong = float((nodes.sizes - nodes.counts[nodes.majority_cells])[leaves].sum())
        return (
            f"Tree for {name_text(self.target)}: {counted(len(self.split_nodes), 'split')}, "
            f"{len(leaves):,} {'leaf' if len(leaves) == 1 else 'leaves'}; "
            f"{number(wrong)} of {counted(float(nodes.sizes[0]), 'training row')} misclassified"
        )

    def _notes(self, shown: "Tree") -> list[str]:
        idle = len(self.split_nodes) - len(shown.split_nodes)
        return [
            shown.branches.note if len(shown.nodes) > 1 else _NO_SPLIT,
            *[f"Not shown: {counted(idle, 'split')} on which no prediction depends."] * (idle > 0),
            *[REPRODUCES] * self.is_full,
            *binned_note(self.cuts, shown.columns),
            *left_out_note(self.left_out),
        ]

    def _lines(self) -> Iterator[str]:
        nodes = self.nodes
        if len(nodes) == 1:
            yield f"  always -> {self._outcome(0)}"
        stack = [(child, 0) for child in reversed(nodes.children(0))]
        while stack:
            node, depth = stack.pop()
            indent = "|  " * depth if depth <= _DEEPEST_INDENT else f"|  (depth {depth})  "
            test = all_of(self.branches.shown(int(nodes.parents[node]), node))
            outcome = "" if nodes.child_counts[node] else f" -> {self._outcome(node)}"
            yield f"  {indent}{test}{outcome}"
            stack += [(child, depth + 1) for child in reversed(nodes.children(node))]

    def _outcome(self, node: int) -> str:
        size, right = self.nodes.sizes[node], self.nodes.counts[self.nodes.majority_cells[node]]
        rows = number(size) if right == size else f"{number(right)} of {number(size)}"
        return f"{value_text(self._predictions[node])} ({rows})"

    def __repr__(self) -> str:
        return self.to_text(_PRINTED_LINES)
