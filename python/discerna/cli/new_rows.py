"""Reading a file for a saved model, as its training file was read."""

import json
from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import discerna as dc
from discerna.cli.arguments import reading_options
from discerna.files.read import Reading, read_file
from discerna.models.intervals import ends_of
from discerna.table.columns import OrderedColumn

_HABITS = {
    "missing": list,
    "not_missing": list,
    "header": type(None),
    **dict.fromkeys(["decimal", "separator", "date_format"], str),
}


def saved_model(arguments: Namespace) -> tuple[Any, dict[str, Any]]:
    """(the model; the habits of its training file)"""
    text = Path(arguments.model).expanduser().read_bytes()
    model = dc.from_json(text, repr(arguments.model))
    habits = json.loads(text).get("reading", {})
    if not _are_habits(habits):
        raise ValueError(f"{arguments.model!r} is damaged: its options for reading are not valid")
    return model, habits


def _are_habits(habits: Any) -> bool:
    if not isinstance(habits, dict) or any(
        type(v) is not _HABITS.get(n) for n, v in habits.items()
    ):
        return False
    markers = [*habits.get("missing", ()), *habits.get("not_missing", ())]
    return habits.get("decimal", ".") in (".", ",") and all(type(own) is str for own in markers)


def new_rows(
    arguments: Namespace,
    model: Any,
    habits: dict[str, Any],
    answers: Mapping[str, Iterable[Any]] | None = None,
) -> tuple[Reading, dc.Table]:
    """(the file; its rows for the model). `answers` are columns to score by, with their values."""
    cuts = _remembered_cuts(model)
    if arguments.values is not None and not cuts:
        raise ValueError("--values is for a model of binned columns, which this is not")
    # Text may look like numbers in a few new rows, so only what was no text is converted.
    converted = {
        name
        for name, values in [*_compared(model), *(answers or {}).items()]
        if any(value is not None and not isinstance(value, str) for value in values)
    }
    converted |= set(cuts) if arguments.values == "bins" else set()
    options = reading_options(arguments)
    if options.get("header") == "goals":
        del options["header"]
    reading = read_file(
        arguments.file,
        habits=habits,
        keeps_empty_rows=answers is None,
        text=lambda name: name not in converted and name != options.get("weights"),
        **options,
    )
    return reading, _binned(cuts, reading.table, arguments.values) if cuts else reading.table


def _remembered_cuts(model: Any) -> dc.Cuts:
    sources = ((test.column, test.source) for test in _conditions(model))
    return dc.Cuts({n: own.binning for n, own in sources if own and own.binning is not None}, "")


def _binned(cuts: dc.Cuts, table: dc.Table, values: str | None) -> dc.Table:
    """Binning bin numbers once more would give wrong predictions without a word."""
    columns = [(table.column(name), binning) for name, binning in cuts.binnings.items()]
    raw = [column.name for column, binning in columns if not binning.could_number(column)]
    if values == "bins" and raw:
        raise ValueError(f"column {raw[0]!r} holds values that are no bin numbers; drop --values")
    if values is None and not raw and len(table):
        raise ValueError(
            f"the model was trained on bins of column {cuts.columns[0]!r}, whose values here could "
            "be raw or bin numbers; give --values raw or --values bins"
        )
    if values != "bins":
        return cuts.apply(table)
    return table.replacing(
        OrderedColumn(
            column.name, np.nan_to_num(column.to_numpy(), nan=-1).astype(int), binning=own
        )
        for column, own in columns
    )


def _compared(model: Any) -> Iterator[tuple[str, Iterable[Any]]]:
    """Columns, each with values that it had in training or that the model compares it with."""
    if isinstance(model, dc.Cuts):
        for name, binning in model.binnings.items():
            yield name, [0] if binning.categories is None else binning.categories
    if isinstance(model, dc.Groups):
        for name, groups in model.items():
            yield name, [value for group in groups for value in group]
    for condition in _conditions(model):
        values = condition.categories or [*condition.values, *ends_of(condition.intervals)]
        if not values and condition.source is not None:
            values = [0] if condition.source.labels is None else list(condition.source.labels)
        for name in condition.columns:
            yield name, values


def _conditions(model: Any) -> Iterable[dc.Condition]:
    if isinstance(model, dc.Tree):
        steps = enumerate(model.nodes.parents.tolist()[1:], 1)
        return (c for child, parent in steps for c in model.branches.conditions(parent, child))
    if isinstance(model, dc.Forest | dc.Rules):
        return (condition for member in model[:1] for condition in member.conditions)
    return model.conditions if isinstance(model, dc.Rule | dc.FrugalTree) else ()
