"""Entropy, conditional entropy and mutual information."""

from typing import Any

import numpy as np

from discerna._kernels.impurity import entropy_between
from discerna.table.counts import counts_without_and_with
from discerna.table.guards import countable
from discerna.table.histogram import histogram
from discerna.table.options import nats_per_unit
from discerna.table.states import States
from discerna.table.table import Table, as_table
from discerna.table.target import Target, read_target


def entropy(data: Any, columns: Any = None, *, base: float | None = None) -> float:
    """The entropy of the joint state of `columns` (default: all), in nats unless `base` is given.

    >>> entropy({"coin": ["heads", "tails"]}, "coin", base=2)
    1.0
    """
    return histogram(data, columns).entropy(base=base)


def conditional_entropy(data: Any, target: Any, given: Any, *, base: float | None = None) -> float:
    """H(target | given): never negative, and exactly 0 when `given` determines the target."""
    table = as_table(data)
    return _entropy_given(table, read_target(table, target), given) / nats_per_unit(base)


def mutual_information(data: Any, target: Any, columns: Any, *, base: float | None = None) -> float:
    """H(target) - H(target | columns): what the columns together say about the target."""
    table = as_table(data)
    classes = read_target(table, target)
    gain = target_entropy(classes) - _entropy_given(table, classes, columns)
    return max(gain, 0.0) / nats_per_unit(base)


def target_entropy(target: Target) -> float:
    total = float(target.counts.sum())
    return entropy_between(np.array([total]), target.counts, total)


def _entropy_given(table: Table, target: Target, given: Any) -> float:
    table = table.counted()
    return entropy_given(
        table, target.states, [countable(table.column(n)) for n in table.names(given)]
    )


def entropy_given(table: Table, target: States, given: list[States]) -> float:
    coarse, fine = counts_without_and_with(given, target, len(table), table.exact_weights)
    return entropy_between(coarse, fine, table.total)
