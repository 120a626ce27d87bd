"""A sheet for boxes and arrows, measured in inches from its top left corner."""

from collections.abc import Mapping, Sequence
from typing import Any

from discerna.plot import style

_MARGIN = 0.12


class Diagram:
    """On the user's own axes, the text shrinks with the drawing, so that it still fits."""

    def __init__(self, ax: Any, width: float, height: float) -> None:
        width, height = width + 2 * _MARGIN, height + 2 * _MARGIN
        if ax is None:
            ax = style.matplotlib("pyplot").figure(figsize=(width, height)).add_axes((0, 0, 1, 1))
        room = ax.get_window_extent().size / ax.figure.dpi
        self.ax, self.scale = ax, min(room[0] / width, room[1] / height, 1.0)
        ax.set_xlim(-_MARGIN, room[0] / self.scale - _MARGIN)
        ax.set_ylim(room[1] / self.scale - _MARGIN, -_MARGIN)
        ax.set_axis_off()

    def text(
        self, x: float, y: float, text: str, look: Mapping[str, Any] = style.TEXT, **placing: Any
    ) -> None:
        size = {"fontsize": look["fontsize"] * self.scale}
        self.ax.text(x, y, text, **{"va": "center", **look, **size, **placing})

    def box(
        self, x: float, y: float, width: float, height: float, color: str = style.FAINT, **look: Any
    ) -> None:
        """A box whose left side has its middle at (x, y)."""
        look = {"facecolor": style.PANEL, "edgecolor": color, "linewidth": self.scale, **look}
        shape = style.matplotlib("patches").FancyBboxPatch
        rounding = "round,pad=0,rounding_size=0.04"
        self.ax.add_patch(shape((x, y - height / 2), width, height, boxstyle=rounding, **look))

    def bar(
        self, x: float, y: float, widths: Sequence[float], colors: Sequence[str], height: float
    ) -> None:
        shape = style.matplotlib("patches").Rectangle
        for width, color in zip(widths, colors, strict=True):
            if width > 0:
                self.ax.add_patch(shape((x, y - height / 2), width, height, color=color, lw=0))
                x += width

    def line(self, xs: Sequence[float], ys: Sequence[float]) -> None:
        self.ax.plot(xs, ys, color=style.MUTED, linewidth=0.8 * self.scale, zorder=0.5)

    def arrow(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        look = {"color": style.MUTED, "lw": 0.8 * self.scale, "mutation_scale": 8 * self.scale}
        shape = style.matplotlib("patches").FancyArrowPatch
        self.ax.add_patch(shape(start, end, arrowstyle="-|>", shrinkA=0, shrinkB=0, **look))

    def key(self, y: float, legend: Mapping[str, str], width: float) -> None:
        for (x, down, label), color in zip(key_places(legend, width), legend.values(), strict=True):
            self.bar(x, y + down + 0.1, [0.12], [color], 0.12)
            self.text(x + 0.18, y + down + 0.1, label)


def key_places(legend: Mapping[str, str], width: float) -> list[tuple[float, float, str]]:
    """Where each entry of a key goes, in lines of this width."""
    places, x, y = [], 0.0, 0.0
    for name in legend:
        label = style.wrapped(name, 60, 1)
        own = style.text_inches(label)[0] + 0.4
        if x and x + own > width:
            x, y = 0.0, y + 0.2
        places.append((x, y, label))
        x += own
    return places
