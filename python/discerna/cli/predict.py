"""The command that applies a saved model to a file."""

from argparse import Namespace
from typing import Any

import numpy as np

import discerna as dc
from discerna.cli.new_rows import new_rows, saved_model
from discerna.cli.output import plain_values, print_rows
from discerna.table.table import as_table


def predict(arguments: Namespace) -> None:
    model, habits = saved_model(arguments)
    reading, table = new_rows(arguments, model, habits)

    def written(name: str) -> list[Any]:
        if name not in reading.cells:
            return plain_values(reading.table, name)
        return [cell or None for cell in reading.cells[name].to_pylist()]

    kept = reading.table.names(arguments.keep)
    if hasattr(model, "predict"):
        made = as_table(_predictions(model, table) | _shares(model, table, arguments.proba))
        columns = {name: plain_values(made, name) for name in made}
    elif arguments.proba:
        raise ValueError("--proba is for a tree, rules or a forest, which this model is not")
    elif hasattr(model, "apply"):
        made = as_table(model.apply(table))
        changed = list(model) if isinstance(model, dc.Cuts | dc.Groups) else []
        columns = {n: plain_values(made, n) if n in changed else written(n) for n in made}
    else:
        columns = {name: written(name) for name in table.names(list(model.columns))}
    first = {name: written(name) for name in kept}
    # A kept column may share its name with a made one, as when a file is predicted twice.
    if clashes := [name for name in kept if columns.get(name, first[name]) != first[name]]:
        raise ValueError(
            f"--keep {clashes[0]!r} names a column that the model prints itself; rename it"
        )
    print_rows(first | columns, as_json=arguments.json)


def _predictions(model: Any, table: dc.Table) -> dict[str, Any]:
    predictions = model.predict(table)
    if predictions.ndim == 1:
        return {"prediction": predictions}
    return {f"prediction_{n}": part for n, part in enumerate(predictions.T, 1)}


def _shares(model: Any, table: dc.Table, are_wanted: bool) -> dict[str, Any]:
    """The training share of each class among the rows that the model treats alike."""
    if not are_wanted:
        return {}
    model = model.best if isinstance(model, dc.Forest) else model
    if isinstance(model, dc.Rule | dc.Rules):
        return _goal_shares(model, table)
    shares = model.predict_proba(table)
    return {_name(label): own for label, own in zip(model.classes, shares.T, strict=True)}


def _goal_shares(model: dc.Rule | dc.Rules, table: dc.Table) -> dict[str, Any]:
    goal, rules = model.goal, [model] if isinstance(model, dc.Rule) else model[:1]
    if goal is None or not goal.is_fitted:
        raise ValueError("--proba needs a rule that was learned for a class")
    shares = np.full(len(table), goal.rate)
    for rule in rules:
        hits, others = goal.goal_rows - rule.goal_rows, goal.other_rows - rule.other_rows
        shares = np.where(rule.matches(table), rule.rate, hits / (hits + others or 1))
    return {_name(goal.label): shares}


def _name(label: Any) -> str:
    return "probability_" + "_".join(map(str, label if isinstance(label, np.ndarray) else [label]))
