"""A tree from left to right, which leaves room for long tests and many branches."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from discerna.models.tree import Tree
from discerna.plot import style
from discerna.plot.classes import ClassColors, class_name, class_names, required_target
from discerna.plot.diagram import Diagram, key_places
from discerna.table.arrays import Floats
from discerna.table.layout import counted, number
from discerna.table.options import optional_whole, whole
from discerna.table.table import Table
from discerna.table.target import read_target

_USUAL_DEPTH, _USUAL_TIPS, _MOST_TIPS = 4, 20, 300
_PAD, _GAP_ACROSS, _GAP_DOWN, _BAR = 0.07, 0.3, 0.08, 0.08


@dataclass
class _Box:
    node: int
    depth: int
    children: list["_Box"] = field(default_factory=list)
    text: str = ""
    hides_nodes: bool = False
    y: float = 0.0


def draw_tree(
    tree: Tree,
    table: Table | None,
    target: Any,
    *,
    max_depth: int | None = None,
    max_branches: int = 12,
    ax: Any = None,
) -> Any:
    max_depth = optional_whole("max_depth", max_depth, 0)
    boxes = _visible(tree, max_depth, whole("max_branches", max_branches, 2))
    names, counts = _class_counts(tree, boxes, table, target)
    palette = ClassColors(names, counts[0])
    for box in boxes:
        _describe(tree, box, counts[box.node])

    sizes = np.array([style.text_inches(box.text) for box in boxes])
    sizes += 2 * _PAD, 2 * _PAD + _BAR
    depths = np.array([box.depth for box in boxes])
    widths = [max(sizes[depths == depth, 0].max(), 1.0) for depth in range(depths[-1] + 1)]
    lefts = np.cumsum([0, *(width + _GAP_ACROSS for width in widths)])
    width = max(lefts[-1] - _GAP_ACROSS, 5.5)
    heights = {box.node: height for box, height in zip(boxes, sizes[:, 1], strict=True)}

    title = style.wrapped(f"Tree for {tree.target}", int(width * 10), 2)
    key_top = 0.2 * len(title.split("\n")) + 0.05
    bottom = _place(boxes[0], key_top + key_places(palette.legend, width)[-1][1] + 0.35, heights)
    note = style.wrapped(_note(tree, boxes, table), int(width * 16), 6)

    sheet = Diagram(ax, width, bottom + style.text_inches(note)[1])
    sheet.text(0, 0, title, style.TITLE, va="top")
    sheet.key(key_top, palette.legend, width)
    sheet.text(0, bottom + 0.03, note, style.NOTE, va="top")
    for box in boxes:
        x, across, down = lefts[box.depth], widths[box.depth], heights[box.node]
        is_leaf = not tree.nodes.child_counts[box.node]
        fill, dashes = "white" if is_leaf else style.PANEL, "--" if box.hides_nodes else "-"
        sheet.box(x, box.y, across, down, style.MUTED, facecolor=fill, linestyle=dashes)
        sheet.text(x + _PAD, box.y - _BAR * 0.7, box.text)
        rows = palette.merged(counts[box.node])
        lengths = rows / (rows.sum() or 1) * (across - 2 * _PAD)
        sheet.bar(x + _PAD, box.y + down / 2 - _PAD - 0.03, list(lengths), palette.colors, _BAR)
        for child in box.children:
            fork = x + across + _GAP_ACROSS / 2
            sheet.line([x + across, fork, fork, lefts[child.depth]], [box.y] * 2 + [child.y] * 2)
    return style.figure_of(sheet.ax)


def _visible(tree: Tree, max_depth: int | None, max_branches: int) -> list[_Box]:
    """The nodes to draw, level by level: to `max_depth`, or else as deep as fits on a page."""
    nodes, level, tips = tree.nodes, [_Box(0, 0)], 1
    boxes = list(level)
    for depth in range(1, 1 + min(tree.depth, _USUAL_DEPTH if max_depth is None else max_depth)):
        tips += sum(max(min(int(nodes.child_counts[b.node]), max_branches) - 1, 0) for b in level)
        if max_depth is None and depth > 1 and tips > _USUAL_TIPS:
            break
        if tips > _MOST_TIPS:
            raise ValueError(
                f"at depth {depth} the picture would be {tips:,} boxes high; "
                "lower max_depth= or max_branches="
            )
        for box in level:
            children = np.array(nodes.children(box.node), np.intp)
            largest = np.argsort(-nodes.sizes[children], kind="stable")[:max_branches]
            box.children = [_Box(int(child), depth) for child in children[np.sort(largest)]]
        level = [child for box in level for child in box.children]
        boxes += level
    return boxes


def _class_counts(
    tree: Tree, boxes: list[_Box], table: Table | None, target: Any
) -> tuple[list[str], dict[int, Floats]]:
    """The classes, the tree's own first, and the rows of each that reach each drawn node."""
    nodes, names = tree.nodes, class_names(tree.classes)
    drawn = np.array([box.node for box in boxes])
    if table is None:
        cells, owners = nodes.cells_of(drawn)
        counts = np.zeros((len(drawn), len(names)))
        counts[owners, nodes.classes[cells]] = nodes.counts[cells]
        return names, dict(zip(drawn.tolist(), counts, strict=True))
    if target is None:
        target = required_target(table, tree.target)
    classes, rows = read_target(table, target), table.counted()
    given = class_names(classes.classes)
    places = {name: at for at, name in enumerate(dict.fromkeys(names + given))}
    labels = np.array([places[name] for name in given])[classes.labels]
    box_of = np.full(len(nodes), -1)
    box_of[drawn] = np.arange(len(drawn))
    reached = tree.apply(rows)
    while (hidden := box_of[reached] < 0).any():
        reached = np.where(hidden, nodes.parents[reached], reached)
    counts = np.zeros((len(drawn), len(places)))
    np.add.at(counts, (box_of[reached], labels), 1 if rows.weights is None else rows.weights)
    for node in drawn[:0:-1]:
        counts[box_of[nodes.parents[node]]] += counts[box_of[node]]
    return list(places), dict(zip(drawn.tolist(), counts, strict=True))


def _describe(tree: Tree, box: _Box, counts: Floats) -> None:
    nodes, node = tree.nodes, box.node
    test = "All rows"
    if node:
        test = style.wrapped_tests(tree.branches.shown(int(nodes.parents[node]), node), 36, 6)
    outcome, rows = counted(counts.sum(), "row"), counts.sum()
    if not nodes.child_counts[node]:
        largest = nodes.classes[nodes.majority_cells[node]]
        label = style.wrapped(class_name(tree.classes[largest]), 30, 2)
        right = "" if counts[largest] == rows else f"{number(counts[largest])} of "
        outcome = f"→ {label} ({right}{number(rows)})"
    box.text = f"{test}\n{outcome}"
    if left_out := int(nodes.child_counts[node]) - len(box.children):
        branches = f"{left_out:,} smaller {'branch' if left_out == 1 else 'branches'}"
        box.text += f"\n{branches} not drawn" if box.children else ", split further"
        box.hides_nodes = True


def _place(box: _Box, top: float, heights: dict[int, float]) -> float:
    """Stack the tips from `top` down, with each parent amid its children. Gives the next top."""
    bottom = top
    for child in box.children:
        bottom = _place(child, bottom, heights)
    half = heights[box.node] / 2
    middle = (box.children[0].y + box.children[-1].y) / 2 if box.children else top
    box.y = max(middle, top + half)
    return max(bottom, box.y + half + _GAP_DOWN)


def _note(tree: Tree, boxes: list[_Box], table: Table | None) -> str:
    parts = [f"Counts are of the {'training' if table is None else 'given'} rows."]
    if boxes[-1].depth < tree.depth:
        parts.append(f"Cut off at depth {boxes[-1].depth} of {tree.depth:,}.")
    if len(boxes) < len(tree.nodes):
        parts.append(f"{len(boxes):,} of {len(tree.nodes):,} nodes are drawn.")
    return " ".join([*parts, tree.branches.note] if len(boxes) > 1 else parts)
