"""The best tuples of each size, by the entropy that they leave."""

from typing import Any

from discerna.models.ranking import TupleRanking
from discerna.plot import style
from discerna.table.layout import counted
from discerna.table.options import whole
from discerna.table.table import Table


def draw_ranking(
    ranking: TupleRanking, table: Table | None, target: Any, *, top: int = 5, ax: Any = None
) -> Any:
    top = whole("top", top)
    by_size = {size: tuples[:top] for size, tuples in ranking.by_size.items() if tuples}
    shown = [own for tuples in by_size.values() for own in tuples]
    ax = style.bar_chart(ax, ["no column", *(_label(own.columns) for own in shown)])
    palette = {size: style.PALETTE[(size - 1) % len(style.PALETTE)] for size in by_size}
    entropies = [ranking.target_entropy, *(own.entropy for own in shown)]
    colors = [style.FAINT, *(palette[len(own.columns)] for own in shown)]
    bars = ax.barh(range(len(entropies)), entropies, 0.68, color=colors)
    ax.bar_label(bars, [f"{entropy:.3f}" for entropy in entropies], padding=3, **style.NOTE)
    ax.set_xlim(0, 1.15 * ranking.target_entropy or 1)
    ax.set_xlabel("entropy left, in nats (lower is better)", **style.TEXT)
    style.set_title(ax, f"Entropy of {ranking.target}, given the best tuples", 48)
    legend = {
        counted(size, "column") + ("" if size in ranking.exhaustive_sizes else " (beam)"): color
        for size, color in palette.items()
    }
    if legend:
        style.add_side_legend(ax, legend)
    return style.figure_of(ax)


def _label(columns: tuple[str, ...]) -> str:
    parts = [*(f"{name}," for name in columns[:-1]), *columns[-1:]]
    return style.wrapped_parts(parts, style.BAR_LABEL_WIDTH, 3)
