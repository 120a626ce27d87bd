"""A frugal tree as a ladder of tests, with the rows that leave at each rung."""

from typing import Any

import numpy as np

from discerna.models.condition import missing_note
from discerna.models.evaluation import Evaluation
from discerna.models.frugal_tree import FrugalTree
from discerna.models.leaves import GoalEvaluation
from discerna.models.wording import percent
from discerna.plot import style
from discerna.plot.classes import class_name, goal_legend
from discerna.plot.diagram import Diagram
from discerna.plot.exits import direction, exits_of
from discerna.table.layout import number
from discerna.table.table import Table

_PAD, _ARROW, _RUNG_GAP, _BAR, _COLUMN_GAP = 0.09, 0.5, 0.28, 1.6, 0.2

Result = Evaluation | GoalEvaluation | None


def draw_frugal_tree(
    tree: FrugalTree, table: Table | None, target: Any, *, goal: Any = None, ax: Any = None
) -> Any:
    if tree.goal is not None and not tree.goal.is_named and goal in tree.goal.classes.tolist():
        # Only now is it known which exits lead to the goal.
        tree = FrugalTree.parse(tree.to_text(), goal=goal)
    result = exits_of(tree, table, target, goal)
    tests = [style.wrapped(str(condition), 36, 5) for condition in tree.conditions]
    tests.append("otherwise" if tests else "always")
    outcomes = [style.wrapped(text, 18, 3) for text in _outcomes(tree)]
    columns = _columns(tree, result)

    test_width, exit_width = _widest(tests) + 2 * _PAD, _widest(outcomes) + 2 * _PAD
    bar_left = test_width + _ARROW + exit_width + _COLUMN_GAP
    rights = [bar_left + _BAR * (result is not None)]
    for column in columns:
        rights.append(rights[-1] + _widest(column) + _COLUMN_GAP)
    width = max(rights[-1], 4.5)
    title = style.wrapped(_title(result, table), int(width * 10), 3)
    note = style.wrapped(_note(tree, result), int(width * 16))
    legend = goal_legend(tree.goal, goal) if isinstance(result, Evaluation) else {}
    key_top = 0.2 * len(title.split("\n")) + 0.05
    top = key_top + 0.1 + max((style.text_inches(c[0])[1] for c in columns), default=0)
    top += 0.3 * bool(legend)
    height = max(style.text_inches(text)[1] for text in tests + outcomes) + 2 * _PAD
    ys = [top + height / 2 + level * (height + _RUNG_GAP) for level in range(len(tests))]
    if isinstance(result, GoalEvaluation):
        ys.append(ys[-1] + height / 2 + 0.25)
    bottom = ys[-1] + height / 2 + 0.15

    sheet = Diagram(ax, width, bottom + style.text_inches(note)[1])
    sheet.text(0, 0, title, style.TITLE, va="top")
    sheet.key(key_top, legend, width)
    sheet.text(0, bottom, note, style.NOTE, va="top")
    colors = _exit_colors(tree)
    for level, (test, outcome, y) in enumerate(zip(tests, outcomes, ys, strict=False)):
        sheet.box(0, y, test_width, height, style.MUTED)
        sheet.text(test_width / 2, y, test, ha="center")
        sheet.arrow((test_width, y), (test_width + _ARROW, y))
        if level < len(tree.conditions):
            sheet.text(test_width + _ARROW / 2 - 0.03, y - 0.1, "yes", style.NOTE, ha="center")
            below = y + height / 2
            sheet.arrow((test_width / 2, below), (test_width / 2, below + _RUNG_GAP))
            sheet.text(test_width / 2 + 0.07, below + _RUNG_GAP / 2, "no", style.NOTE)
        sheet.box(test_width + _ARROW, y, exit_width, height, colors[level], facecolor="white")
        middle = test_width + _ARROW + exit_width / 2
        sheet.text(middle, y, outcome, ha="center", color=colors[level])
    if result is not None:
        _draw_bars(sheet, result, bar_left, ys, colors)
    if isinstance(result, GoalEvaluation):
        sheet.line([bar_left, rights[-1]], [ys[-1] - 0.15] * 2)
        sheet.text(bar_left, ys[-1], "all rows")
    for right, (heading, *cells) in zip(rights[1:], columns, strict=True):
        sheet.text(right, top - 0.03, heading, style.NOTE, ha="right", va="bottom")
        for cell, y in zip(cells, ys, strict=True):
            sheet.text(right, y, cell, ha="right")
    return style.figure_of(sheet.ax)


def _draw_bars(
    sheet: Diagram,
    result: Evaluation | GoalEvaluation,
    left: float,
    ys: list[float],
    colors: list[str],
) -> None:
    """The rows of each exit: by class, or for goals with only the best leaf in colour."""
    longest = max(leaf.rows for leaf in result.leaves)
    for leaf, y, color in zip(result.leaves, ys, colors, strict=False):
        if isinstance(result, Evaluation):
            parts = {style.GOAL: leaf.goal_rows, style.REST: leaf.rows - leaf.goal_rows}
        else:
            parts = {color if color == style.GOAL else style.FAINT: leaf.rows}
        sheet.bar(left, y, [rows / longest * _BAR for rows in parts.values()], list(parts), 0.2)


def _widest(texts: list[str]) -> float:
    return max(style.text_inches(text)[0] for text in texts)


def _outcomes(tree: FrugalTree) -> list[str]:
    if tree.goal is None:
        leaves = range(len(tree.exits))
        return ["best leaf" if leaf == tree.best_leaf else f"leaf {leaf}" for leaf in leaves]
    if len(tree.goal.classes) > 2:
        return [f"{'' if own else 'not '}{class_name(tree.goal.label)}" for own in tree.exits]
    return [class_name(label) for label in tree.goal.labels(np.array(tree.exits, bool))]


def _exit_colors(tree: FrugalTree) -> list[str]:
    if tree.goal is None:
        leaves = range(len(tree.exits))
        return [style.GOAL if leaf == tree.best_leaf else style.MUTED for leaf in leaves]
    return [style.GOAL if own else style.REST for own in tree.exits]


def _columns(tree: FrugalTree, result: Result) -> list[list[str]]:
    """The figures beside the exits: each column is a heading and then a cell for each leaf."""
    if result is None:
        return []
    if isinstance(result, GoalEvaluation):
        names = result.overall.medians
        headings = [f"{direction(tree.goals, n)}\n{style.wrapped(n, 18)}" for n in names]
        rows = [["rows", "distance\nto heaven", *headings]]
        rows += [leaf.cells() for leaf in (*result.leaves, result.overall)]
    else:
        rows = [["goal", "rest", "correct"]]
        for leaf, is_goal in zip(result.leaves, tree.exits, strict=True):
            rest = leaf.rows - leaf.goal_rows
            right = (leaf.goal_rows if is_goal else rest) / leaf.rows if leaf.rows else float("nan")
            rows.append([number(leaf.goal_rows), number(rest), percent(right)])
    return [list(column) for column in zip(*rows, strict=True)]


def _title(result: Result, table: Table | None) -> str:
    if result is None:
        return "Frugal tree"
    rows = sum(leaf.rows for leaf in result.leaves)
    return f"Frugal tree on {style.rows_text(rows, table)}"


def _note(tree: FrugalTree, result: Result) -> str:
    missing = missing_note(tree.conditions)
    if isinstance(result, GoalEvaluation):
        return f"Goals are medians; distance is a mean, and lower is better. {missing}"
    if result is None:
        return missing
    return (
        f"Sensitivity {percent(result.sensitivity)}, specificity {percent(result.specificity)}, "
        f"accuracy {percent(result.accuracy)}; {result.cues_used:.2f} tests a row. {missing}"
    )
