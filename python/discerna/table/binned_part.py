"""One part's binned rows, and selections of them as bitsets."""

from typing import Any, NamedTuple

import numpy as np

from discerna._kernels.selection import Selector, class_sums, pair_sums
from discerna._kernels.strided import transpose
from discerna.table.arrays import Array, Floats, Mask
from discerna.table.lazy import lazy
from discerna.table.selections import bitsets
from discerna.table.states import Coding
from discerna.table.workers import Workers


class Selected(NamedTuple):
    bits: Array
    histograms: Floats


class BinnedPart:
    def __init__(self, columns: list[Coding], pairs: Floats, slots: int) -> None:
        self._pairs, self._slots = pairs, slots
        self._codes = np.zeros((len(columns), (len(pairs) // 64 + 1) * 64), np.uint8)
        for own, column in zip(self._codes, columns, strict=True):
            own[: len(pairs)] = column.codes

    def __sizeof__(self) -> int:
        return int(2 * self._codes.nbytes + self._pairs.nbytes)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_selector"}

    @lazy
    def _selector(self) -> Selector:
        matrix = np.empty(self._codes.shape[::-1], np.uint8)
        transpose(self._codes, matrix)
        return Selector(self._codes, matrix, self._pairs, self._slots)

    def selection(self, members: Mask) -> Selected:
        bits = bitsets(members)
        return Selected(bits[None], self._selector.histogram(bits)[None])

    def narrow(
        self, parents: Selected, origins: Array, columns: Array, masks: Array, workers: Workers
    ) -> Selected:
        found = Selected(*(np.empty((len(origins), *a.shape[1:]), a.dtype) for a in parents))
        selector = self._selector

        def run(start: int, stop: int) -> None:
            some = slice(start, stop)
            out = found.bits[some], found.histograms[some]
            selector.narrow(*parents, origins[some], columns[some], masks[some], *out)

        workers.each_slice(run, len(origins), 1.5e-10 * self._codes.size)
        return found

    def square_sums(self, selected: Selected) -> Floats:
        return self._selector.square_sums(selected.bits)

    def conjunctions(self, everyone: Selected, steps: Array, paths: Array) -> "Conjunctions":
        """Of paths[conjunction, place], which number the `steps` (column, mask), or are -1."""
        columns, masks = np.ascontiguousarray(steps.T)
        passed = self._selector.passing(everyone.bits[0], columns.astype(np.intp), masks)
        bits = np.concatenate([passed, everyone.bits])[paths]
        return Conjunctions(bits, np.bitwise_and.reduce(bits, axis=1), everyone.bits[0])

    def lone_failures(self, found: "Conjunctions", weights: Floats | None) -> Floats:
        """[conjunction, place, class] of the rows that fail only the step at that place."""
        failed = ~found.steps
        once, twice = failed[:, 0].copy(), np.zeros_like(found.bits)
        for place in range(1, failed.shape[1]):
            twice |= once & failed[:, place]
            once |= failed[:, place]
        failed &= ~twice[:, None]
        alone = failed.reshape(-1, failed.shape[2])
        return class_sums(alone, found.everyone, self._goal, weights).reshape(len(failed), -1, 2)

    def shared_sums(
        self, found: "Conjunctions", some: Array, other: Array, weights: Floats | None
    ) -> Floats:
        """[conjunction, class] of the rows that are also in the bitset `other`."""
        return class_sums(found.bits[some], other, self._goal, weights)

    @lazy
    def _goal(self) -> Array:
        return bitsets(self._pairs[:, 0] > 0)


class Conjunctions(NamedTuple):
    """As bitsets: the rows that pass each step, those that pass all of them, and all rows."""

    steps: Array
    bits: Array
    everyone: Array

    def bits_of(self, at: int) -> Array:
        return np.asarray(self.bits[at])


def sums_among(pairs: Floats, members: Mask) -> Floats:
    return pair_sums(pairs, members.view(np.uint8))
