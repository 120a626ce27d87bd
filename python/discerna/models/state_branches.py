"""Splits with a branch for each state of a tuple of columns."""

import math
from dataclasses import dataclass
from itertools import compress

import numpy as np

from discerna._kernels.routing import route_by_state
from discerna.models.condition import Condition
from discerna.models.domain import Domain
from discerna.models.nodes import Nodes
from discerna.models.source import Source
from discerna.models.tree_checks import Sealed, require, within
from discerna.table.arrays import Array, Mask, sorted_distinct
from discerna.table.batches import encode_small
from discerna.table.states import Coding, code_columns
from discerna.table.table import Table
from discerna.table.workers import InlineWorkers

_FORK = np.dtype([("states", "u8"), ("column", "i4"), ("first_child", "i4")], align=True)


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

    @property
    def sources(self) -> dict[str, Source]:
        return {domain.name: domain.source for domain in self.domains}

    def columns_at(self, node: int) -> tuple[str, ...]:
        return tuple(self.domains[j].name for j in self.tuples[node].tolist() if j >= 0)

    def conditions(self, parent: int, child: int) -> tuple[Condition, ...]:
        pairs = zip(self.tuples[parent].tolist(), self.states[child].tolist(), strict=True)
        return tuple(self.domains[j].condition(state) for j, state in pairs if j >= 0)

    shown = conditions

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
        source = code_columns(self._codings(table), len(table))
        forks = vars(self)["_forks"]
        return route_by_state(source, forks, nodes.child_counts, self.tuples, self.states)

    def _codings(self, table: Table) -> list[Coding]:
        return [Coding(d.codes(table.column(d.name)), len(d.levels) + 2) for d in self.domains]

    def pruned(self, kept: Array, splitting: Mask, nodes: Nodes) -> "StateBranches":
        """Those of the `kept` nodes, of which only some still split, on only their columns."""
        tuples = np.where(splitting[:, None], self.tuples[kept], -1)
        is_used = np.zeros(len(self.domains) + 1, bool)
        is_used[tuples] = True
        # The last entry keeps the -1 of padding.
        numbers = np.append(np.cumsum(is_used[:-1]), [0]).astype(np.int32) - 1
        domains = tuple(compress(self.domains, is_used))
        return StateBranches(domains, numbers[tuples], self.states[kept])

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
        codes = [coding.codes for coding in self._codings(table)]
        for chosen in self.tuples[at].T:
            for j in sorted_distinct(chosen[chosen >= 0]):
                here = chosen == j
                states = codes[j][rows[here]]
                ranks[here] = ranks[here] * len(self.domains[j]) + states
                known[here] &= states < len(self.domains[j])
        return np.where(known, ranks + 1, 0)
