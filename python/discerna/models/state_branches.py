"""Splits with a branch for each state of a tuple of columns."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from discerna._kernels.routing import route_by_state
from discerna.models.binning import Binning
from discerna.models.condition import Condition
from discerna.models.nodes import Nodes
from discerna.models.soundness import are_labels
from discerna.models.tree_checks import Sealed, require, within
from discerna.table.arrays import Array, sorted_distinct
from discerna.table.batches import encode_small
from discerna.table.columns import Column, OrderedColumn
from discerna.table.matching import locate
from discerna.table.states import Coding, code_columns
from discerna.table.table import Table
from discerna.table.values import plain_list
from discerna.table.workers import InlineWorkers

_FORK = np.dtype([("states", "u8"), ("column", "i4"), ("first_child", "i4")], align=True)


@dataclass(frozen=True, eq=False)
class Domain:
    """The states that a column had in training. Missing, if it occurred, is the last."""

    name: str
    levels: Array
    has_missing: bool
    binning: Binning | None

    @staticmethod
    def of(column: Column) -> "Domain":
        binning = column.binning if isinstance(column, OrderedColumn) else None
        return Domain(column.name, column.states.levels, column.states.has_missing, binning)

    def _is_sound(self) -> Any:
        are_bins = self.binning is None or within(self.levels, -1, len(self.binning.cuts) + 1)
        return are_bins and are_labels(self.levels)

    def __len__(self) -> int:
        return len(self.levels) + self.has_missing

    def encode(self, table: Table) -> Coding:
        """Each row's state; `len(self)` or more where training never saw it."""
        column = table.column(self.name)
        if self.binning is not None:
            self.binning.check_applied(column)
        return Coding(locate(column, self.levels), len(self.levels) + 2)

    def condition(self, state: int) -> Condition:
        if state == len(self.levels):
            return Condition(self.name, missing=True, of_numbers=self.levels.dtype.kind in "iuf")
        level = self.levels[state : state + 1]
        (value,) = level if level.dtype == np.float32 else plain_list(level)
        gloss = "" if self.binning is None else self.binning.label(value)
        return Condition(self.name, values=(value,), gloss=gloss)


@dataclass(frozen=True, eq=False)
class StateBranches(Sealed):
    """Node n splits by `tuples[n]`, which indexes `domains` and is padded with -1.

    It is reached from its parent by `states[n]`.
    """

    domains: tuple[Domain, ...]
    tuples: Array
    states: Array

    is_exhaustive = False
    note = "A state that a split has not seen, missing too, is predicted from that split's rows."

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(domain.name for domain in self.domains)

    def columns_at(self, node: int) -> tuple[str, ...]:
        return tuple(self.domains[j].name for j in self.tuples[node].tolist() if j >= 0)

    def conditions(self, parent: int, child: int) -> tuple[Condition, ...]:
        pairs = zip(self.tuples[parent].tolist(), self.states[child].tolist(), strict=True)
        return tuple(self.domains[j].condition(state) for j, state in pairs if j >= 0)

    def check(self, nodes: Nodes) -> None:
        """Refuse arrays that would lead a row astray in memory, unless they have passed before."""
        if vars(self).get("_checked") is nodes:
            return
        require(isinstance(nodes, Nodes) and isinstance(self.domains, tuple), "parts")
        splits, tuples, states = nodes.child_counts > 0, self.tuples, self.states
        shape = len(nodes), max(1, np.size(tuples) // len(nodes))
        require(
            within(tuples, -1, len(self.domains), *shape)
            and within(states, 0, 1 << 32, *shape)
            and tuples.dtype == np.int32
            and states.dtype == np.uint32
            and (tuples[splits, 0] >= 0).all(),
            "nodes and splits",
        )
        # The -1 of padding finds the last entry, which allows any state.
        sizes = np.array([*map(len, self.domains), 1 << 32])
        require((states[1:] < sizes[tuples[nodes.parents[1:]]]).all(), "states and columns")
        vars(self).update(_forks=self._forks_of(nodes), _checked=nodes)

    def route(self, nodes: Nodes, table: Table) -> Array:
        self.check(nodes)
        encode_small([table.column(domain.name) for domain in self.domains], InlineWorkers())
        source = code_columns([domain.encode(table) for domain in self.domains], len(table))
        forks = vars(self)["_forks"]
        return route_by_state(source, forks, nodes.child_counts, self.tuples, self.states)

    def _forks_of(self, nodes: Nodes) -> Array:
        forks, parents = np.zeros(len(nodes), _FORK), nodes.parents[1:]
        forks["column"] = np.where(nodes.child_counts, self.tuples[:, 0], -1)
        forks["first_child"] = nodes.first_children
        bits = np.uint64(1) << np.minimum(self.states[1:, 0], 63)
        np.bitwise_or.at(forks["states"], parents, bits)
        forks["states"][(forks["states"] >> 63 > 0) | (self.tuples[:, 1:] >= 0).any(axis=1)] = 0
        return forks

    def state_count(self, node: int) -> int:
        return math.prod(len(self.domains[j]) for j in self.tuples[node].tolist() if j >= 0)

    def ranks(self, nodes: Nodes, table: Table, rows: Array, at: Array, to: Array) -> Array:
        """The 1-based rank of each row's state at its node; 0 if a value is outside its domain."""
        ranks, known = np.zeros(len(rows), np.int64), np.ones(len(rows), bool)
        codes = [domain.encode(table).codes for domain in self.domains]
        for chosen in self.tuples[at].T:
            for j in sorted_distinct(chosen[chosen >= 0]):
                here = chosen == j
                states = codes[j][rows[here]]
                ranks[here] = ranks[here] * len(self.domains[j]) + states
                known[here] &= states < len(self.domains[j])
        return np.where(known, ranks + 1, 0)
