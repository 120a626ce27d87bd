"""The look that all pictures share. It is set on each artist, never in rcParams."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from discerna.models.condition import Condition
from discerna.table.extras import require
from discerna.table.layout import counted
from discerna.table.table import Table

# Okabe and Ito's colours, which stay apart for colour-blind readers.
PALETTE = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000")
GOAL, REST = "#D55E00", "#0072B2"
INK, MUTED, FAINT, PANEL = "#222222", "#666666", "#BBBBBB", "#F4F4F4"
FONT_SIZE = 9.0
LINE_INCHES = 0.16
BAR_LABEL_WIDTH, LEGEND_WIDTH = 52, 24

# Names and values come from users, so `$` and `_` in them mean nothing.
LITERAL: Mapping[str, Any] = {"parse_math": False, "usetex": False}
TEXT: Mapping[str, Any] = {**LITERAL, "fontsize": FONT_SIZE, "color": INK}
NOTE: Mapping[str, Any] = {**LITERAL, "fontsize": FONT_SIZE - 1, "color": MUTED}
TITLE: Mapping[str, Any] = {**LITERAL, "fontsize": FONT_SIZE + 1.5, "color": INK}


def matplotlib(module: str) -> Any:
    return require(f"matplotlib.{module}", "plot", "plot()")


def wrapped(text: str, width: int, max_lines: int = 4) -> str:
    """Text in lines of `width`. If too long it loses its middle, since a test ends in its value."""
    lines = textwrap.wrap(text, width, break_on_hyphens=False)
    if len(lines) <= max_lines:
        return "\n".join(lines)
    text = " ".join(text.split())
    if max_lines == 1:
        return f"{text[: width // 2]}…{text[1 - width // 2 :]}"
    return "\n".join([*lines[: max_lines - 1], "…" + text[1 - width :].lstrip()])


def wrapped_parts(parts: Sequence[str], width: int, max_lines: int = 4) -> str:
    """One line if they fit; else each starts a line and is shortened alone, so none is lost."""
    if len(joined := " ".join(parts)) <= width:
        return wrapped(joined, width)
    return "\n".join(wrapped(part, width, max(max_lines // len(parts), 1)) for part in parts)


def wrapped_tests(conditions: Sequence[Condition], width: int, max_lines: int = 4) -> str:
    """A conjunction, in lines that break between its tests."""
    parts = ["and " * bool(at) + c.text(len(conditions) > 1) for at, c in enumerate(conditions)]
    return wrapped_parts(parts or ["always"], width, max_lines)


def rows_text(count: float, table: Table | None) -> str:
    """The rows that a picture counts: those of the table, or else those of training."""
    return counted(count, "training row" if table is None else "row")


def text_inches(text: str) -> tuple[float, float]:
    """The width and height of some lines at the usual size."""
    font = matplotlib("font_manager").FontProperties(size=FONT_SIZE)
    measure = matplotlib("textpath").text_to_path.get_text_width_height_descent
    lines = text.split("\n")
    points = max(measure(line, font, False)[0] if line else 0 for line in lines)
    # Hinting widens text a little at screen resolutions.
    return 1.08 * points / 72, LINE_INCHES * len(lines)


def new_figure(width: float, height: float) -> Any:
    layout = matplotlib("layout_engine").ConstrainedLayoutEngine(h_pad=0.07, w_pad=0.07)
    return matplotlib("pyplot").figure(figsize=(width, height), layout=layout)


def chart(ax: Any, width: float, height: float) -> Any:
    """The user's axes, or else those of a new figure of this size in inches."""
    if ax is None:
        ax = new_figure(width, height).add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    ax.tick_params(labelsize=FONT_SIZE - 1, color=MUTED, labelcolor=INK)
    return ax


def figure_of(ax: Any) -> Any:
    """The whole figure, even of axes in a subfigure."""
    return ax.figure.figure


def set_title(ax: Any, title: str, width: int = 56, pad: float = 8) -> None:
    lines = (wrapped(line, width, 3) for line in title.split("\n"))
    ax.set_title("\n".join(lines), loc="left", pad=pad, **TITLE)


def add_legend(owner: Any, colors: Mapping[str, str], title: str = "", **placing: Any) -> None:
    """A key on a figure or axes."""
    patches = [matplotlib("patches").Patch(color=color) for color in colors.values()]
    # matplotlib drops labels that start with an underscore, so they are put in afterwards.
    blanks, heading = ["-"] * len(patches), wrapped(title, LEGEND_WIDTH) or None
    look = {"edgecolor": "none", "alignment": "left", "handlelength": 1.0}
    legend = owner.legend(patches, blanks, title=heading, **look, **placing)
    for text, label in zip(legend.get_texts(), colors, strict=True):
        text.set(text=wrapped(label, LEGEND_WIDTH), **TEXT)
    legend.get_title().set(**TEXT)


def add_side_legend(ax: Any, colors: Mapping[str, str], title: str = "") -> None:
    add_legend(ax, colors, title, loc="upper left", bbox_to_anchor=(1.01, 1), borderaxespad=0)


def bar_chart(ax: Any, labels: Sequence[str], least_row_inches: float = 0.26) -> Any:
    """Axes with a labelled row for each bar, from the top down. The labels come wrapped."""
    widths, heights = zip(*map(text_inches, labels or [""]), strict=True)
    row = max(least_row_inches, max(heights) + 0.08)
    ax = chart(ax, 5.4 + max(widths), 1.2 + row * max(len(labels), 2))
    ax.set_yticks(range(len(labels)), labels, **TEXT)
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    return ax
