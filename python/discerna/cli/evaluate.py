"""The command that scores a saved model on a file."""

from argparse import Namespace
from collections import Counter
from itertools import chain
from statistics import fmean
from typing import Any

import numpy as np

import discerna as dc
from discerna.cli.new_rows import new_rows, saved_model
from discerna.cli.search import class_named
from discerna.models.heaven import Heaven
from discerna.models.wording import percent, value_text
from discerna.table.layout import counted, grid, number
from discerna.table.target import read_target
from discerna.table.values import plain_list


def evaluate(arguments: Namespace) -> None:
    model, habits = saved_model(arguments)
    if not hasattr(model, "predict"):
        raise ValueError(
            "only a tree, rules or a forest can be scored; this model predicts nothing"
        )
    model = model.best if isinstance(model, dc.Forest) else model
    if (goals := getattr(model, "goals", None)) is not None and arguments.target is None:
        scored = goals.columns if isinstance(goals, Heaven) else chain(*filter(None, goals))
        _, table = new_rows(arguments, model, habits, dict.fromkeys(scored, (0,)))
        print(model.evaluate(table))
        return
    own: Any = model if isinstance(model, dc.Tree) else model.goal
    if own is None and arguments.target is None:
        raise ValueError("name the column of classes with --target")
    classes = np.ones((1, 1), bool) if own is None else own.classes.reshape(len(own.classes), -1)
    names = own.target.split(", ", classes.shape[1] - 1) if arguments.target is None else []
    names = names or [arguments.target]
    _, table = new_rows(arguments, model, habits, dict(zip(names, classes.T, strict=False)))
    if not isinstance(model, dc.Tree):
        goal = arguments.goal and class_named(arguments.goal, table[table.names(names)[0]])
        print(model.evaluate(table, names if len(names) > 1 else names[0], goal=goal))
    elif arguments.goal is not None:
        raise ValueError("--goal is for rules and forests; a tree is scored on every class")
    else:
        print("\n".join(_by_class(model, table, names)))


def _by_class(tree: dc.Tree, table: dc.Table, names: list[str]) -> list[str]:
    target, table = read_target(table, names), table.counted()
    classes, known = _texts(target.classes), _texts(tree.classes)
    if not set(classes) & set(known):
        raise ValueError(f"the target holds {classes[0]}, and none of the model's classes")
    weights = np.ones(len(table)) if table.weights is None else table.weights
    rows: Counter[str] = Counter()
    hits, called = rows.copy(), rows.copy()
    for label, answer, weight in zip(
        target.labels, _texts(tree.predict(table)), weights.tolist(), strict=True
    ):
        rows[classes[label]] += weight
        called[answer] += weight
        hits[answer] += weight * (answer == classes[label])
    recalls = [hits[name] / rows[name] for name in classes]
    totals = {"accuracy": hits.total() / rows.total(), "balanced_accuracy": fmean(recalls)}
    lines = [
        [name, number(rows[name]), number(called[name]), number(hits[name]), percent(recall)]
        for name, recall in zip(classes, recalls, strict=True)
    ]
    return [
        f"On {counted(rows.total(), 'row')}",
        *grid([], [[name, percent(share)] for name, share in totals.items()], "<>"),
        "",
        *grid(["class", "rows", "predicted", "right", "recall"], lines, "<>>>>"),
    ]


def _texts(labels: Any) -> list[str]:
    columns = map(plain_list, labels.reshape(len(labels), -1).T)
    return [", ".join(map(value_text, row)) for row in zip(*columns, strict=True)]
