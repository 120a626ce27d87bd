"""Pictures of models. matplotlib is loaded when the first one is drawn."""

from collections.abc import Callable
from typing import Any

from discerna.models.cuts import Cuts
from discerna.models.forest import Forest
from discerna.models.frugal_tree import FrugalTree
from discerna.models.ranking import TupleRanking
from discerna.models.rule import Rule, Rules
from discerna.models.selection import Selection
from discerna.models.tree import Tree
from discerna.plot.coverage import draw_rule, draw_rules
from discerna.plot.cuts import draw_cuts
from discerna.plot.forest import draw_forest
from discerna.plot.frugal_tree import draw_frugal_tree
from discerna.plot.ranking import draw_ranking
from discerna.plot.selection import draw_selection
from discerna.plot.tree import draw_tree
from discerna.table.table import as_table

__all__ = ["draw"]

_PICTURES: dict[type, Callable[..., Any]] = {
    Cuts: draw_cuts,
    TupleRanking: draw_ranking,
    Selection: draw_selection,
    Tree: draw_tree,
    FrugalTree: draw_frugal_tree,
    Forest: draw_forest,
    Rule: draw_rule,
    Rules: draw_rules,
}


def draw(model: Any, data: Any = None, target: Any = None, **options: Any) -> Any:
    """A matplotlib figure of the model, on these rows or else on its training counts."""
    name = type(model).__name__
    picture = next((own for kind, own in _PICTURES.items() if isinstance(model, kind)), None)
    if picture is None:
        drawn = ", ".join(kind.__name__ for kind in _PICTURES)
        raise TypeError(f"{name} has no picture, so print it; these have one: {drawn}")
    known = picture.__kwdefaults__ or {}
    if unknown := sorted(options.keys() - known.keys()):
        raise TypeError(f"{name}.plot() has no option {unknown[0]!r}; it takes {', '.join(known)}")
    if data is None and target is not None:
        raise TypeError("a target needs the rows that it belongs to: plot(data, target)")
    table = None if data is None else as_table(data)
    if table is not None and not len(table.counted()):
        raise ValueError("the table has no rows, or none with a weight above 0")
    return picture(model, table, target, **options)
