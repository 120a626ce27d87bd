"""How much of the goal, and of the rest, a rule selects."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from discerna.models.leaves import GoalEvaluation, Leaf
from discerna.models.rule import Rule, Rules
from discerna.models.wording import percent
from discerna.plot import style
from discerna.plot.classes import goal_legend, goal_target
from discerna.table.layout import counted, number
from discerna.table.options import whole
from discerna.table.table import Table


def draw_rule(
    rule: Rule, table: Table | None, target: Any, *, goal: Any = None, ax: Any = None
) -> Any:
    """On given rows, what is left after each condition; otherwise what the whole rule selects."""
    if table is None:
        if rule.goal is None or not rule.goal.is_fitted or goal is not None:
            raise ValueError("this rule holds no class counts to draw; give rows: plot(data)")
        labels = ["all rows", _label(rule)]
        leaves = [_trained_on(rule), _selected(rule, None, None, None)]
    else:
        count = len(rule.conditions)
        steps = [replace(rule, conditions=rule.conditions[:end]) for end in range(count + 1)]
        tests = (f"and {c.text(True)}" if at else str(c) for at, c in enumerate(rule.conditions))
        labels = ["all rows", *(style.wrapped(test, style.BAR_LABEL_WIDTH) for test in tests)]
        if target is None and rule.goal is None:
            return _draw_rows(ax, labels, steps, table)
        leaves = [_selected(step, table, target, goal) for step in steps]
    ax = _paired_bars(ax, labels, leaves, leaves[0], goal_legend(rule.goal, goal))
    style.set_title(ax, f"What the rule selects of {style.rows_text(leaves[0].rows, table)}")
    return style.figure_of(ax)


def draw_rules(
    rules: Rules, table: Table | None, target: Any, *, top: int = 8, ax: Any = None
) -> Any:
    shown = rules.rules[: whole("top", top)]
    if not shown:
        ax = _share_chart(ax, [], "share of each class that is selected")
        style.set_title(ax, f"No rule beats chance for {rules.goal.text()}")
        return style.figure_of(ax)
    everything = _trained_on(shown[0])
    if table is not None:
        everything = _selected(replace(shown[0], conditions=()), table, target, None)
    leaves = [_selected(rule, table, target, None) for rule in shown]
    labels = [_label(rule) for rule in shown]
    ax = _paired_bars(ax, labels, leaves, everything, goal_legend(rules.goal, None))
    which = f"{len(shown):,} best of " if len(shown) < len(rules) else ""
    rows = style.rows_text(everything.rows, table)
    style.set_title(ax, f"The {which}{counted(len(rules), 'rule')} on {rows}")
    return style.figure_of(ax)


def _label(rule: Rule) -> str:
    return style.wrapped_tests(rule.conditions, style.BAR_LABEL_WIDTH)


def _trained_on(rule: Rule) -> Leaf:
    assert rule.goal is not None
    return Leaf(rule.goal.goal_rows + rule.goal.other_rows, rule.goal.goal_rows)


def _selected(rule: Rule, table: Table | None, target: Any, goal: Any) -> Leaf:
    if table is None:
        return Leaf(rule.goal_rows + rule.other_rows, rule.goal_rows)
    return rule.evaluate(table, goal_target(table, target, rule.goal), goal=goal).leaves[-1]


def _share_chart(ax: Any, labels: list[str], what: str) -> Any:
    ax = style.bar_chart(ax, labels, 0.44)
    ax.set_xticks(np.linspace(0, 1, 5), ["0%", "25%", "50%", "75%", "100%"])
    # The room past 100% is for the figures at the ends of the bars.
    ax.set_xlim(0, 1.35)
    ax.spines["bottom"].set_bounds(0, 1)
    ax.set_xlabel(what, x=0.5 / 1.35, **style.TEXT)
    return ax


def _paired_bars(
    ax: Any, labels: list[str], leaves: Sequence[Leaf], everything: Leaf, legend: dict[str, str]
) -> Any:
    ax = _share_chart(ax, labels, "share of each class that is selected")
    counts = np.array([(own.goal_rows, own.rows - own.goal_rows) for own in (*leaves, everything)])
    for rows, shift, color in zip(counts.T, (-0.19, 0.19), legend.values(), strict=True):
        shares = rows[:-1] / (rows[-1] or 1)
        bars = ax.barh(np.arange(len(leaves)) + shift, shares, 0.36, color=color)
        texts = [f"{percent(s)} ({number(n)})" for s, n in zip(shares, rows[:-1], strict=True)]
        ax.bar_label(bars, texts, padding=3, **style.NOTE)
    style.add_side_legend(ax, legend)
    return ax


def _draw_rows(ax: Any, labels: list[str], steps: list[Rule], table: Table) -> Any:
    """For a rule without a class: the rows left, and their distance to heaven if it has goals."""
    weights = np.ones(len(table)) if table.weights is None else table.weights
    rows = np.array([weights[step.matches(table)].sum() for step in steps])
    texts = [number(count) for count in rows]
    what = "share of the rows that is selected"
    if steps[0].goals is not None:
        results = [step.evaluate(table) for step in steps]
        distances = [own.leaves[0].cells()[1] for own in results if isinstance(own, GoalEvaluation)]
        texts = [f"{text} ({distance})" for text, distance in zip(texts, distances, strict=True)]
        what += "\n(in brackets, their mean distance to heaven)"
    ax = _share_chart(ax, labels, what)
    bars = ax.barh(range(len(rows)), rows / rows[0], 0.6, color=style.REST)
    ax.bar_label(bars, texts, padding=3, **style.NOTE)
    style.set_title(ax, f"What the rule selects of {counted(rows[0], 'row')}")
    return style.figure_of(ax)
