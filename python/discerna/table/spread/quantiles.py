"""Exact quantiles of a Dask table's columns, by counting in ever narrower runs of values."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from discerna.table.arrays import Array, Floats, Mask, kernel_numbers, sorted_distinct
from discerna.table.coded import CodedColumn
from discerna.table.columns import OrderedColumn
from discerna.table.counts import dense_counts
from discerna.table.even_bins import even_places, sorted_known
from discerna.table.parts import Gaps, Parts
from discerna.table.runs import Profile, Runs
from discerna.table.states import Coding

_PIECES = 8192
_FEWEST_PIECES = 16
_MEDIAN_RUNS = 1024
_SIGN = np.uint64(1 << 63)


def quantile_gaps_of(
    parts: Parts, columns: Sequence[OrderedColumn], bins: int, fill: bool
) -> dict[str, Gaps]:
    # Only more bins than listed values make this false, and then a stand-in refuses.
    many = [column for column in columns if not column.has_fewer_values(bins + 1)]
    gaps = {}
    for column, runs in zip(many, _runs_around(parts, many, bins, 0, fill), strict=True):
        places = _even_places(runs, bins, fill)[0]
        gaps[column.name] = runs.highs[places - 1], runs.lows[places]
    return gaps


def _even_places(runs: Runs, bins: int, fill: bool) -> tuple[Array, Floats]:
    before = np.append([0.0], runs.weights.cumsum())
    return even_places(kernel_numbers(runs.lows), kernel_numbers(runs.highs), before, bins, fill)


def _runs_around(
    parts: Parts, columns: Sequence[OrderedColumn], bins: int, enough: float, fill: bool = False
) -> list[Runs]:
    """Runs such that each quantile lies in one of a single value, or of the share `enough`."""
    if not columns:
        return []
    ordered = [parts.each(sorted_known, column, parts.weights) for column in columns]
    kept: Any = parts.keep(parts.each(list, ordered))
    cuts = {j: _first_cuts(column) for j, column in enumerate(columns)}
    found: dict[int, Runs] = {}
    while cuts:
        counted = parts.add_up([parts.each(_runs_at, kept, j, own) for j, own in cuts.items()])
        found |= {j: runs.filled() for j, runs in zip(cuts, counted, strict=True)}
        narrower = {j: _narrower_cuts(found[j], bins, enough, fill) for j in cuts}
        cuts = {j: own for j, own in narrower.items() if own is not None}
    return list(found.values())


def _runs_at(columns: list[tuple[Array, Floats | None]], j: int, cuts: Array) -> Runs:
    values, before = columns[j]
    ends = np.concatenate([[0], np.searchsorted(values, cuts, "right"), [len(values)]])
    weights = np.diff(ends.astype(float) if before is None else before[ends])
    values = values if len(values) else cuts
    return Runs(
        values.take(ends[:-1], mode="clip"), values.take(ends[1:] - 1, mode="clip"), weights
    )


def _first_cuts(column: OrderedColumn) -> Array:
    """Equal widths suit most columns, and steps in the bits of a float suit heavy tails."""
    low, high = np.split(column.span(), 2)
    cuts = _steps(low, high, _PIECES // 2)
    if column.dtype.kind == "f" and len(finite := column.known()[np.isfinite(column.known())]):
        shares = np.arange(_PIECES // 2) / (_PIECES // 2)
        cuts = np.append(cuts, finite.min() * (1 - shares) + finite.max() * shares)
    return sorted_distinct(cuts.astype(column.dtype))


def _narrower_cuts(runs: Runs, bins: int, enough: float, fill: bool) -> Array | None:
    passed = runs.weights.cumsum()
    holding = sorted_distinct(np.searchsorted(passed, _even_places(runs, bins, fill)[1]))
    wide = (runs.lows < runs.highs) & (runs.weights > enough * passed[-1])
    still_open = holding[wide[holding]]
    if not len(still_open):
        return None
    pieces = max(
        min(_PIECES // len(still_open), 8 * runs.weights[still_open].max()), _FEWEST_PIECES
    )
    inner = _steps(runs.lows[still_open], runs.highs[still_open], int(pieces))
    return sorted_distinct(np.concatenate([inner, runs.highs[holding], runs.highs[holding - 1]]))


def _steps(lows: Array, highs: Array, pieces: int) -> Array:
    """From each low towards its high, in equal steps of the 64-bit words that sort as they do."""
    start, stop = _words(lows), _words(highs)
    offsets = (stop - start)[:, None] * (np.arange(pieces) / pieces)
    words = (start[:, None] + offsets.astype(np.uint64)).ravel()
    if lows.dtype.kind == "f":
        words = np.where(words >= _SIGN, words ^ _SIGN, ~words).view(np.float64)
    elif lows.dtype.kind != "u":
        words = (words ^ _SIGN).view(np.int64)
    return np.asarray(words.astype(lows.dtype))


def _words(values: Array) -> Array:
    if values.dtype.kind == "u":
        return values.astype(np.uint64)
    if values.dtype.kind != "f":
        return np.asarray(kernel_numbers(values).view(np.uint64) ^ _SIGN)
    bits = values.astype(np.float64).view(np.uint64)
    return np.where(bits >= _SIGN, ~bits, bits | _SIGN)


class _Goal(NamedTuple):
    column: OrderedColumn
    highs: Array
    bins: Any


class Medians:
    """Exact upper medians of any rows: find the bin that holds each, then list only that bin."""

    def __init__(self, parts: Parts, columns: Sequence[Any]) -> None:
        others = [column for column in columns if not isinstance(column, CodedColumn)]
        runs = _runs_around(parts, others, _MEDIAN_RUNS, 2 / _MEDIAN_RUNS)
        highs = {column: own.highs for column, own in zip(others, runs, strict=True)}
        self._parts = parts
        self._goals = [
            _Goal(c, highs[c], parts.keep(parts.each(_binned, c, highs[c])))
            if c in highs
            else _Goal(c, c.values, c.coding)
            for c in columns
        ]

    def __call__(self, members: Mask) -> Floats:
        parts = self._parts
        counts = parts.add_up(
            [parts.each(_counts_among, goal.bins, members, parts.weights) for goal in self._goals]
        )
        half = counts[0].sum() / 2
        if not half:
            return np.full(len(self._goals), np.nan)
        places = [int(np.searchsorted(own.cumsum(), half, "right")) for own in counts]
        medians = np.array([g.highs[at] for g, at in zip(self._goals, places, strict=True)], float)
        wide = {j: g for j, g in enumerate(self._goals) if not isinstance(g.column, CodedColumn)}
        asked = [
            parts.each(_values_in, goal.column, goal.bins, places[j], members, parts.weights)
            for j, goal in wide.items()
        ]
        for j, profile in zip(wide, parts.add_up(asked), strict=True):
            passed = counts[j][: places[j]].sum() + profile.before[1:, 0]
            medians[j] = profile.values[np.searchsorted(passed, half, "right")]
        return np.asarray(medians)


def _binned(column: OrderedColumn, highs: Array) -> Coding:
    return Coding(column.bins(highs[:-1]), len(highs))


def _counts_among(bins: Coding, members: Mask, weights: Floats | None) -> Floats:
    counts = dense_counts([Coding(members.view(np.uint8), 2), bins], len(members), weights)
    return np.asarray(counts[1])


def _values_in(
    column: OrderedColumn, bins: Coding, number: int, members: Mask, weights: Floats | None
) -> Profile:
    rows = np.flatnonzero(members & (bins.codes == number))
    addends = np.ones(len(rows)) if weights is None else weights[rows]
    return Profile.of(
        column.take(rows), np.column_stack([addends, addends]), np.ones(len(rows), bool)
    )
