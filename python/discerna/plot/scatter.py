"""Two columns' cuts as a grid over the rows."""

from typing import Any

import numpy as np

from discerna.plot import style
from discerna.plot.classes import ClassColors
from discerna.plot.scale import Scale
from discerna.table.arrays import Array
from discerna.table.layout import counted

_MOST_POINTS = 20_000


def draw_scatter(ax: Any, across: Scale, up: Scale, places: Array, palette: ClassColors) -> str:
    """Gives a note on the rows that are left out, if any are."""
    known = np.flatnonzero(~np.isnan(across.positions) & ~np.isnan(up.positions))
    # In a random order, no class hides another, and the first rows are a fair sample.
    rows = np.random.default_rng(0).permutation(known)[:_MOST_POINTS]
    colors = style.matplotlib("colors").to_rgba_array(palette.colors)[places[rows]]
    size = float(np.clip(12_000 / max(len(rows), 1), 3, 22))
    ax.scatter(across.positions[rows], up.positions[rows], size, colors, alpha=0.75, linewidths=0)
    across.draw(ax, "x")
    up.draw(ax, "y")
    notes = []
    if len(rows) < len(known):
        notes.append(f"a sample of {len(rows):,} of {len(known):,} rows")
    if len(known) < len(places):
        notes.append(f"{counted(len(places) - len(known), 'row')} missing or infinite")
    return "; ".join(notes)
