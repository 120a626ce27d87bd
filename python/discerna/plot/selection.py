"""The score of each column at the step that chose it."""

from typing import Any

from discerna.models.selection import Selection
from discerna.plot import style
from discerna.table.options import whole
from discerna.table.table import Table


def draw_selection(
    selection: Selection, table: Table | None, target: Any, *, top: int = 30, ax: Any = None
) -> Any:
    top = whole("top", top)
    columns, scores = selection.columns[:top], selection.scores[:top]
    labels = (f"{step}. {name}" for step, name in enumerate(columns, 1))
    ax = style.bar_chart(ax, [style.wrapped(label, style.BAR_LABEL_WIDTH) for label in labels])
    bars = ax.barh(range(len(columns)), scores, 0.68, color=style.REST)
    ax.bar_label(bars, [f"{score:.3f}" for score in scores], padding=3, **style.NOTE)
    ax.margins(x=0.15)
    ax.set_xlabel(f"{selection.method} score when chosen, in nats", **style.TEXT)
    title = f"Columns for {selection.target}, in order of choice"
    if len(columns) < len(selection.columns):
        title += f" (the first {len(columns):,} of {len(selection.columns):,})"
    style.set_title(ax, title)
    return style.figure_of(ax)
