"""Splits with two branches: by a cut, a set of values, a gap, or a form of several columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from discerna._kernels.routing import route_by_test
from discerna._kernels.strided import NumberColumns
from discerna.models.binning import Binning
from discerna.models.condition import Condition, in_bins
from discerna.models.domain import Domain
from discerna.models.nodes import Nodes
from discerna.models.source import Source
from discerna.models.tree_checks import Sealed, divides, require, within
from discerna.table.arrays import Array, Mask, sorted_distinct
from discerna.table.columns import OrderedColumn
from discerna.table.lazy import lazy
from discerna.table.matching import comparable
from discerna.table.states import exact_as_floats
from discerna.table.table import Table

_TEST = np.dtype(
    [
        ("threshold", "f8"),
        ("right_codes", "u8"),
        ("column", "i4"),
        ("child", "i4"),
        ("first_value", "i4"),
        ("last_value", "i4"),
    ],
    align=True,
)
_MOST_MASKED_LEVELS = 61
"""With the codes of missing and unseen, these fill `right_codes` up to the bit of NaN."""


@dataclass(frozen=True, eq=False)
class BinaryBranches(Sealed):
    """Node n tests column `tested[n]` of `scales`; -1 marks a leaf or one of the `obliques`.

    The test is the cut numbered `cuts[n]`, else the codes `values[value_starts[n]:...]`, else
    "is known". Rows that pass go to `children[n]`, and the others to the next node.
    """

    scales: Mapping[str, Binning | Domain]
    tested: Array
    cuts: Array
    value_starts: Array
    values: Array
    missing_sides: Array
    children: Array
    obliques: Mapping[int, Condition]
    cut_sources: Mapping[str, Source] = field(default_factory=dict)
    """Those of the columns that are cut. A `Domain` has its own."""

    is_exhaustive = True
    """Every row takes some branch."""

    @lazy
    def sources(self) -> dict[str, Source]:
        return {
            name: scale.source
            if isinstance(scale, Domain)
            else self.cut_sources.get(name, Source())
            for name, scale in self.scales.items()
        }

    @property
    def note(self) -> str:
        """What happens to missing and unseen values."""
        sources = [*self.sources.values(), *(test.source for test in self.obliques.values())]
        says = any(source is None or source.has_missing for source in sources)
        return (
            f"A missing {'or new ' * self._has_codes}value takes the larger side"
            + ', unless a branch says "missing"' * says
            + "."
        )

    @lazy
    def _names(self) -> list[str]:
        return list(self.scales)

    @property
    def columns(self) -> tuple[str, ...]:
        in_forms = (name for test in self.obliques.values() for name in test.columns)
        return tuple(sorted({*self.scales, *in_forms}))

    def columns_at(self, node: int) -> tuple[str, ...]:
        if node in self.obliques:
            return self.obliques[node].columns
        return (self._names[self.tested[node]],)

    def conditions(self, parent: int, child: int) -> tuple[Condition, ...]:
        test = replace(self._test(parent), missing=bool(self.missing_sides[parent] == 0))
        return (test if child == self.children[parent] else ~test,)

    def shown(self, parent: int, child: int) -> tuple[Condition, ...]:
        """The same, less what the `note` says."""
        return (self.conditions(parent, child)[0].shortest(),)

    def _test(self, node: int) -> Condition:
        if node in self.obliques:
            return self.obliques[node]
        name = self._names[self.tested[node]]
        scale, source, cut = self.scales[name], self.sources[name], int(self.cuts[node])
        codes = self.values[self.value_starts[node] : self.value_starts[node + 1]].tolist()
        if isinstance(scale, Domain):
            return scale.among(codes) if codes else ~scale.condition(len(scale.levels))
        if cut < 0:
            return ~in_bins(name, scale, -1, -1, source=source)
        return in_bins(name, scale, 0, cut, source=source)

    def pruned(self, kept: Array, splitting: Mask, nodes: Nodes) -> "BinaryBranches":
        """Those of the `kept` nodes, of which only some still split, on only their columns."""
        tested = np.where(splitting, self.tested[kept], -1)
        used = sorted_distinct(tested[tested >= 0])
        names = [self._names[j] for j in used.tolist()]
        lengths, still = np.diff(self.value_starts), np.zeros(len(self.tested), bool)
        still[kept[splitting]] = True
        return BinaryBranches(
            {name: self.scales[name] for name in names},
            np.where(tested < 0, -1, used.searchsorted(tested)).astype(np.int32),
            np.where(splitting, self.cuts[kept], -1),
            np.append([0], np.cumsum(lengths[kept] * splitting)).astype(np.int32),
            self.values[still.repeat(lengths)],
            self.missing_sides[kept],
            nodes.first_children,
            {int(kept.searchsorted(n)): test for n, test in self.obliques.items() if still[n]},
            {name: self.cut_sources[name] for name in names if name in self.cut_sources},
        )

    def check(self, nodes: Nodes) -> None:
        """Refuse arrays that would lead a row astray in memory, unless they have passed before."""
        if vars(self).get("_checked") is nodes:
            return
        require(isinstance(nodes, Nodes), "parts")
        count, splits = len(nodes), nodes.child_counts > 0
        require(
            within(self.tested, -1, len(self.scales), count)
            and within(np.array([0, *self.obliques]), 0, count)
            and within(self.missing_sides, -1, 2, count)
            and within(self.children, nodes.first_children, nodes.first_children + 1, count)
            and within(self.values, 0, 1 << 32)
            and divides(self.value_starts, count, len(self.values)),
            "nodes and splits",
        )
        tests = np.bincount(np.fromiter(self.obliques, np.intp), minlength=count)
        require(
            np.array_equal(2 * (tests + (self.tested >= 0)), nodes.child_counts)
            and (nodes.child_counts <= 2).all()
            and (self.missing_sides[splits] >= 0).all(),
            "tests and branches",
        )
        # The -1 of an untested node finds the last entry, which allows no cut.
        scales = [*self.scales.values(), None]
        cuts = np.array([len(s.cuts) if isinstance(s, Binning) else 0 for s in scales])
        states = np.array([len(s) if isinstance(s, Domain) else 0 for s in scales])
        owners = self.tested.repeat(np.diff(self.value_starts).astype(np.intp))
        require(
            within(self.cuts, -1, cuts[self.tested], count)
            and (self.values < states[owners])[owners >= 0].all(),
            "tests and columns",
        )
        vars(self)["_checked"] = nodes

    def route(self, nodes: Nodes, table: Table) -> Array:
        """The leaf that each row reaches."""
        self.check(nodes)
        readings = [self._read(table, name) for name in self.scales]
        tests, ranked = self._tests, [by_rank for _, by_rank in readings]
        if any(ranked):
            tests, by_rank = tests.copy(), np.array([*ranked, False])[self.tested]
            np.copyto(tests["threshold"], self.cuts, where=by_rank & (self.cuts >= 0))
        columns, by_codes = [values for values, _ in readings], self._has_codes
        if {values.dtype.char for values in columns} not in ({"B"}, {"d"} if by_codes else {"f"}):
            columns = [values.astype(np.float64, copy=False) for values in columns]
        reached = np.zeros(len(table), np.int32)
        while True:
            route_by_test(NumberColumns(columns), tests, self._codes, by_codes, reached)
            waiting = np.flatnonzero(nodes.child_counts[reached]) if self.obliques else ()
            if not len(waiting):
                return reached
            waiting = np.asarray(waiting)[np.argsort(reached[waiting], kind="stable")]
            at, starts = np.unique(reached[waiting], return_index=True)
            for node, rows in zip(at.tolist(), np.split(waiting, starts[1:]), strict=True):
                (test,) = self.conditions(node, self.children[node])
                reached[rows] = self.children[node] + ~test.matches(table.take(rows))

    def _read(self, table: Table, name: str) -> tuple[Array, bool]:
        """A column as numbers that compare exactly, and whether they are ranks among the cuts."""
        scale, column = self.scales[name], table.column(name)
        if isinstance(scale, Domain):
            codes = scale.codes(column)
            if len(scale.levels) > _MOST_MASKED_LEVELS:
                codes = OrderedColumn(name, codes, column.missing).floats()
            return codes, False
        column = self.sources[name].raw(column)
        if not len(scale.cuts):
            return OrderedColumn(name, np.zeros(len(table)), column.missing).floats(), False
        column = comparable(column, scale.cuts, scale.categories)
        kind = column.dtype.kind
        if scale.cuts.dtype.kind == "f" and (kind == "f" or exact_as_floats(column.values)):
            return column.floats(), False
        return OrderedColumn(name, column.bins(scale.cuts), column.missing).floats(), True

    @lazy
    def _has_codes(self) -> bool:
        return any(isinstance(scale, Domain) for scale in self.scales.values())

    @lazy
    def _codes(self) -> Array:
        return self.values.astype(np.uint32)

    @lazy
    def _tests(self) -> Array:
        tests = np.zeros(len(self.tested), _TEST)
        tests["threshold"], tests["column"], tests["child"] = np.inf, self.tested, self.children
        tests["first_value"], tests["last_value"] = self.value_starts[:-1], self.value_starts[1:]
        goes_right = (self.missing_sides > 0).astype(np.uint64)
        tests["right_codes"] = goes_right << 63
        owners = np.arange(len(tests)).repeat(np.diff(self.value_starts).astype(np.intp))
        listed = np.zeros(len(tests), np.uint64)
        np.bitwise_or.at(listed, owners, np.uint64(1) << np.minimum(self._codes, 63))
        for j, scale in enumerate(self.scales.values()):
            here = self.tested == j
            if isinstance(scale, Binning) and scale.cuts.dtype.kind == "f":
                here &= self.cuts >= 0
                tests["threshold"][here] = scale.cuts[self.cuts[here]]
            elif isinstance(scale, Domain) and len(scale.levels) <= _MOST_MASKED_LEVELS:
                missing_bit = np.uint64(1 << len(scale.levels))
                others = np.where(listed[here], ~(listed[here] | missing_bit), 0)
                tests["right_codes"][here] = others | goes_right[here] * missing_bit
                tests["last_value"][here] = 0
        return tests

    def state_count(self, node: int) -> int:
        return 2

    def ranks(self, nodes: Nodes, table: Table, rows: Array, at: Array, to: Array) -> Array:
        return np.where(to == self.children[at], 1, 2)
