"""The commands that make a model from a file."""

from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path
from typing import Any

import numpy as np

import discerna as dc
from discerna.cli.arguments import EVERY_SEARCH, SEARCHES, given, reading_options
from discerna.cli.destinations import check_destinations
from discerna.cli.output import sql_text
from discerna.cuts.find import METHODS_WITHOUT_TARGET
from discerna.files.read import Reading, read_file
from discerna.models.storage import save, to_json

_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "cuts": dc.find_cuts,
    "tuples": dc.search_tuples,
    "reduct": dc.find_reduct,
    "tree": dc.grow_tree,
    "rules": dc.find_rules,
    "forest": dc.grow_forest,
}


def search(arguments: Namespace) -> None:
    check_destinations(arguments)
    shared = given(arguments, EVERY_SEARCH)
    options = given(arguments, SEARCHES[arguments.command][1])
    table, _, habits = _read(arguments)
    target = shared.pop("target", None)
    if target is None and not _is_for_goals(arguments.command, options, table):
        target = list(table.roles.target) or None
        _check_target(target, arguments.command, options)
    if "goal" in options and target is not None:
        options["goal"] = class_named(options["goal"], table[table.names(target)[0]])
    if arguments.command in ("tuples", "reduct"):
        table = _binned(table, target, shared, options)
    model = _FUNCTIONS[arguments.command](table, target, **shared, **options)
    if model is None:
        raise ValueError(f"no reduct is as small as max_size={options['max_size']}")
    if arguments.sql or arguments.dialect is not None:
        text = sql_text(model, arguments.dialect)
    else:
        text = to_json(model, habits) if arguments.json else model.to_text().rstrip("\n")
    if arguments.save is not None:
        save(model, Path(arguments.save).expanduser(), habits)
    if arguments.plot is not None:
        model.plot(table, target).savefig(Path(arguments.plot).expanduser(), dpi=150)
    print(text)


def _read(arguments: Namespace) -> Reading:
    """A column that the search leaves out stays text, so that a slip in it stops nothing."""
    options, named = reading_options(arguments), vars(arguments)
    kept = options.pop("text", [])
    used = {named.get("target"), named.get("weights")}
    used.update(named.get("maximize", ()), named.get("minimize", ()))

    def stays_text(name: str) -> bool:
        has_role = named.get("header") == "goals" and name.endswith(tuple("+-!"))
        left_out = name in named.get("exclude", ()) or name not in named.get("columns", [name])
        return name in kept or (left_out and name not in used and not has_role)

    reading = read_file(arguments.file, text=stays_text, **options)
    # Refuses an unknown name, which the function above never meets.
    reading.table.names(kept)
    return reading


def _is_for_goals(command: str, options: dict[str, Any], table: dc.Table) -> bool:
    if "maximize" in options or "minimize" in options:
        return True
    marked = table.roles.maximize + table.roles.minimize
    return command == "forest" and "goal" not in options and bool(marked)


def _check_target(target: Any, command: str, options: dict[str, Any]) -> None:
    if target is not None or options.get("method") in METHODS_WITHOUT_TARGET:
        return
    other_way = {
        "cuts": ", or use --method width, quantile or natural",
        "forest": ", or give --maximize and --minimize, or --header goals",
    }
    raise ValueError(f"name the column of classes with --target{other_way.get(command, '')}")


def class_named(written: str, classes: Any) -> Any:
    """The goal in the type of the target; as it is written if it has no such value."""
    example = next((value for value in classes if value is not None), "")
    with suppress(ValueError, KeyError, InvalidOperation):
        if isinstance(example, bool | np.bool_):
            return {"true": True, "1": True, "false": False, "0": False}[written.lower()]
        if isinstance(example, np.datetime64):
            return np.datetime64(written)
        if isinstance(example, int | float | np.number):
            number = Decimal(written)
            return int(number) if abs(number) < 2**64 and number == int(number) else float(number)
    return written


def _binned(
    table: dc.Table, target: Any, shared: dict[str, Any], options: dict[str, Any]
) -> dc.Table:
    """The table as `--bin` and `--bins` ask for it, which are taken out of the options."""
    limit = {"bins": options.pop("bins")} if "bins" in options else {}
    if "bin" in options:
        cuts = dc.find_cuts(table, target, method=options.pop("bin"), **shared, **limit)
        return cuts.apply(table)
    if limit:
        raise ValueError("--bins needs a method, such as --bin quantile")
    return table
