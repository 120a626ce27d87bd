"""A frugal tree as text that parses back, and as plain sentences."""

from typing import TYPE_CHECKING

from discerna.models.condition import missing_note
from discerna.models.heaven import Heaven
from discerna.models.leaves import Leaf
from discerna.models.scoring import Goals
from discerna.models.wording import figure, left_out_note, name_text, percent
from discerna.table.layout import counted, grid, number

if TYPE_CHECKING:
    from discerna.models.frugal_tree import FrugalTree

_NO_CONDITION = "No condition scores, so every row gets the base rate."


def score_text(tree: "FrugalTree") -> str:
    return percent(tree.score) if tree.aim.endswith("accuracy") else f"{tree.score:.4g}"


def class_cells(leaf: Leaf) -> list[str]:
    """A leaf's rows, and the goal's share of them."""
    return [number(leaf.rows), percent(leaf.goal_rows / leaf.rows) if leaf.rows else "-"]


def _outcomes(tree: "FrugalTree") -> list[str]:
    if tree.goal is None:
        return list(map(str, tree.exits))
    return [tree.goal.outcome_text(bool(own)) for own in tree.exits]


def _medians(leaf: Leaf) -> str:
    return ", ".join(f"{name_text(n)} {figure(value)}" for n, value in leaf.medians.items())


def tree_text(tree: "FrugalTree") -> str:
    """Statements for the parser, with all figures in comments."""
    outcomes = _outcomes(tree)
    levels = [
        f"{'elif' if level else 'if'} {condition} then {outcomes[level]}"
        for level, condition in enumerate(tree.conditions)
    ]
    levels.append(f"{'else' if levels else 'always'} {outcomes[-1]}")
    head = [] if tree.goal is None else tree.goal.heading()
    if isinstance(tree.goals, Heaven):
        head += Goals(tree.goals.names(True), tree.goals.names(False)).lines()
    elif tree.goals is not None:
        head += tree.goals.lines()
    if tree.overall is None:
        return "\n".join(head + levels)

    if isinstance(tree.goals, Heaven) and tree.best_leaf is not None:
        best = tree.leaves[tree.best_leaf]
        head[:0] = [
            f"# Best leaf: {tree.region}",
            f"#   medians of its {counted(best.rows, 'row')}: {_medians(best)}",
            f"#   medians of all {counted(tree.overall.rows, 'row')}: {_medians(tree.overall)}",
        ]
        header = ["", "#", "rows", "distance", *map(name_text, best.medians)]
        cells = [leaf.cells() for leaf in tree.leaves]
    else:
        size = counted(tree.overall.rows, "training row")
        head[:0] = [f"# {tree.aim.capitalize()} {score_text(tree)} on {size}"]
        header = ["", "#", "rows", "goal"]
        cells = [class_cells(leaf) for leaf in tree.leaves]
    rows = [[level, "#", *own] for level, own in zip(levels, cells, strict=True)]
    body = grid(header, rows, "<<" + ">" * (len(header) - 2))
    # A name may hold a line break, which would end the comment.
    comments = (f"# {line}" for note in frugal_notes(tree) for line in note.split("\n"))
    return "\n".join([*head, *body, *comments])


def frugal_notes(tree: "FrugalTree") -> list[str]:
    if tree.conditions or not tree.aim:
        return [missing_note(tree.conditions), *left_out_note(tree.left_out)]
    return [*_why_no_condition(tree), *left_out_note(tree.left_out)]


def _why_no_condition(tree: "FrugalTree") -> list[str]:
    prices = [price for price in tree.costs.cues.values() if price]
    if tree.aim != "cost" or not prices:
        return [_NO_CONDITION, f"None improves the {tree.aim} beyond chance."]
    return [
        "No condition saves more than its cue costs, beyond chance, so all rows get one decision.",
        f"Without cues a row costs {score_text(tree)}; the cheapest priced cue adds "
        f"{min(prices):.4g} a row.",
        "Check that cue costs and outcome costs are in the same unit.",
    ]


def tree_in_words(tree: "FrugalTree") -> str:
    if tree.goal is None:
        verdicts = [
            f"expect {_medians(leaf)}" if leaf.rows else "expect no rows" for leaf in tree.leaves
        ]
    else:
        verdicts = [f"decide {outcome}" for outcome in _outcomes(tree)]
    if not tree.conditions:
        return f"Always {verdicts[0]}."
    levels = [f"If {c}, {verdict}." for c, verdict in zip(tree.conditions, verdicts, strict=False)]
    return " ".join([*levels, f"Otherwise, {verdicts[-1]}."])
