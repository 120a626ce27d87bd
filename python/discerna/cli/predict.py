"""The command that applies a saved model to a file."""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import discerna as dc
from discerna.cli.arguments import reading_options
from discerna.cli.output import print_rows
from discerna.files import read_table
from discerna.table.columns import OrderedColumn
from discerna.table.table import as_table


def predict(arguments: Namespace) -> None:
    model: Any = dc.load(Path(arguments.model).expanduser())
    cuts = _remembered_cuts(model)
    if arguments.values is not None and not cuts:
        raise ValueError("--values is for a model of binned columns, which this is not")
    converted = _converted(model) | (set(cuts) if arguments.values == "bins" else set())
    options = reading_options(arguments)
    if options.get("header") == "goals":
        del options["header"]
    table = read_table(arguments.file, text=lambda name: name not in converted, **options)
    if cuts:
        table = _binned(cuts, table, arguments.values)
    print_rows(_result(model, table), as_json=arguments.json)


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


def _converted(model: Any) -> set[str]:
    """The columns that were no text in training. Text may look like numbers in a few new rows."""
    return {
        name
        for name, values in _compared(model)
        if any(value is not None and not isinstance(value, str) for value in values)
    }


def _result(model: Any, table: dc.Table) -> dc.Table:
    if hasattr(model, "predict"):
        predictions = model.predict(table)
        if predictions.ndim == 1:
            return as_table({"prediction": predictions})
        return as_table({f"prediction_{n}": part for n, part in enumerate(predictions.T, 1)})
    if hasattr(model, "apply"):
        return as_table(model.apply(table))
    return dc.Table.assemble(
        ((name, table.column(name)) for name in model.columns), len(table), None
    )


def _compared(model: Any) -> Iterator[tuple[str, Iterable[Any]]]:
    """Columns, each with values that the model compares it with."""
    if isinstance(model, dc.Cuts):
        for name, binning in model.binnings.items():
            yield name, [0] if binning.categories is None else binning.categories
    if isinstance(model, dc.Groups):
        for name, groups in model.items():
            yield name, [value for group in groups for value in group]
    for condition in _conditions(model):
        ends = [end for interval in condition.intervals or () for end in interval[:2]]
        for name in condition.columns:
            yield name, condition.categories or [*condition.values, *ends]


def _conditions(model: Any) -> Iterable[dc.Condition]:
    if isinstance(model, dc.Tree):
        steps = enumerate(model.nodes.parents.tolist()[1:], 1)
        return (c for child, parent in steps for c in model.branches.conditions(parent, child))
    if isinstance(model, dc.Forest | dc.Rules):
        return (condition for member in model[:1] for condition in member.conditions)
    return model.conditions if isinstance(model, dc.Rule | dc.FrugalTree) else ()
