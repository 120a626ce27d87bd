"""A new table's column, put in the terms of what a model learned."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from discerna.table.arrays import Array
from discerna.table.columns import Column, OrderedColumn
from discerna.table.states import recoded
from discerna.table.values import Written, exact_list, families


def check_comparable(name: str, found: set[str], expected: set[str]) -> None:
    if found and expected and not found & expected:
        raise TypeError(
            f"column {name!r} holds {' and '.join(sorted(found))}, but the model compares it with "
            f"{' and '.join(sorted(expected))}; convert the column to the type it was trained on"
        )


def are_the_same(first: Array, second: Array) -> bool:
    """A quick test, which may miss equal values. For objects it compares addresses."""
    return first.dtype == second.dtype and first.tobytes() == second.tobytes()


def locate(column: Column, levels: Array | Iterable[Any]) -> Array:
    """Each row's place among `levels`: their count if missing, and one more if not among them."""
    states = column.states
    if isinstance(levels, np.ndarray) and are_the_same(levels, states.levels):
        return states.codes
    check_comparable(column.name, states.families, families(levels))
    if states.levels.dtype == np.float32:
        levels = [np.float32(v) if isinstance(v, Written) else v for v in levels]
    known = exact_list(levels)
    # The last entry is for levels that the column lacks.
    new_codes = np.full(len(states.levels) + 2, len(known) + 1, np.uint32)
    new_codes[[states.code_of.get(value, -1) for value in known]] = range(len(known))
    new_codes[len(states.levels)] = len(known)
    return recoded(states.codes, new_codes, len(known) + 2)


def comparable(column: Column, bounds: Array | Iterable[Any], categories: Any) -> OrderedColumn:
    """The column on the scale of a model's bounds. An unknown category counts as missing."""
    if isinstance(column, OrderedColumn) and column.binning is not None:
        column = column.binning.on_scale_of(column, bounds, categories)
    if categories is not None:
        places = locate(column, categories)
        return OrderedColumn(column.name, places, places >= len(categories))
    if isinstance(column, OrderedColumn) and column.categories is None:
        if isinstance(bounds, np.ndarray) and bounds.dtype.kind == column.dtype.kind:
            return column
        found, expected = families(np.empty(min(len(column), 1), column.dtype)), families(bounds)
        if found == expected or not expected:
            return column
    states = column.states
    if not len(states.levels):
        placeholder = np.zeros(len(column), np.asarray(list(bounds) or [0]).dtype)
        return OrderedColumn(column.name, placeholder, np.ones(len(column), bool))
    found = families(states.levels)
    check_comparable(column.name, found - families(bounds) or found, families(bounds))
    if states.levels.dtype == object:
        raise TypeError(
            f"column {column.name!r} holds text, which has no order to cut; make it an ordered "
            "category, or list the labels that pass, as in: x in {a, b}"
        )
    levels = states.levels.view(np.uint8) if states.levels.dtype == bool else states.levels
    return OrderedColumn(column.name, levels.take(states.codes, mode="clip"), states.missing())
