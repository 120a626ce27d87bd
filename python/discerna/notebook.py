"""Models as HTML for notebooks: plain tables and lists, with no script or style sheet."""

from collections.abc import Iterable, Sequence
from functools import singledispatch
from html import escape
from itertools import islice
from typing import Any

from discerna.models.condition import all_of, missing_note
from discerna.models.cuts import Cuts
from discerna.models.evaluation import Evaluation
from discerna.models.forest import Forest
from discerna.models.frugal_text import class_cells, frugal_notes, score_text
from discerna.models.frugal_tree import FrugalTree
from discerna.models.groups import Groups
from discerna.models.heaven import Heaven
from discerna.models.ranking import TupleRanking
from discerna.models.reduct import Reduct
from discerna.models.rule import Rule, Rules
from discerna.models.selection import Selection
from discerna.models.tree import Tree
from discerna.models.wording import left_out_note, name_text, p_text, percent, value_text
from discerna.table.layout import counted, number

_MOST_ROWS, _MOST_ITEMS, _MOST_NODES = 30, 12, 100
_MOST_CHARACTERS, _MOST_PLAIN_CHARACTERS = 500, 10_000
_OPEN_DEPTH = 3
# Outside Jupyter no style sheet keeps the cells apart.
_CELL = {"<": "text-align:left;padding:.2em .5em", ">": "text-align:right;padding:.2em .5em"}


def to_html(model: Any) -> str:
    # MathJax would read what stands between two `$` as a formula.
    return f'<div class="discerna tex2jax_ignore mathjax_ignore">{_body(model)}</div>'


def _text(text: str, limit: int = _MOST_CHARACTERS) -> str:
    return escape(text if len(text) <= limit else text[:limit] + " …")


def _title(text: str) -> str:
    return f"<p><strong>{_text(text)}</strong></p>"


def _notes(*lines: str) -> str:
    return f"<p><small>{'<br>'.join(map(_text, lines))}</small></p>" if lines else ""


def _listed(items: Iterable[str], count: int) -> str:
    more = [f"… {count - _MOST_ITEMS:,} more"] if count > _MOST_ITEMS else []
    return ", ".join([*islice(items, _MOST_ITEMS), *more])


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], count: int, align: str) -> str:
    """The first rows of `count`, each column aligned left (<) or right (>)."""

    def line(tag: str, cells: Sequence[str]) -> str:
        pairs = zip(cells[:_MOST_ROWS], align, strict=False)
        joined = "".join(f'<{tag} style="{_CELL[side]}">{_text(c)}</{tag}>' for c, side in pairs)
        return f"<tr>{joined}</tr>"

    body = "".join(line("td", row) for row in islice(rows, _MOST_ROWS))
    table = f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    left_out = {"row": count - _MOST_ROWS, "column": len(header) - _MOST_ROWS}
    more = (f"… {counted(n, f'more {noun}')} in to_text()" for noun, n in left_out.items() if n > 0)
    return table + _notes(*more)


@singledispatch
def _body(model: Any) -> str:
    return f"<pre>{_text(repr(model), _MOST_PLAIN_CHARACTERS)}</pre>"


@_body.register
def _cuts(cuts: Cuts) -> str:
    names = sorted(name for name in cuts if len(cuts[name]))
    rows = ([name, _listed(map(value_text, cuts[name]), len(cuts[name]))] for name in names)
    title = f"{counted(cuts.count, 'cut')} on {len(names):,} of {counted(len(cuts), 'column')}"
    return (
        _title(f"{title}, by {cuts.method}")
        + _table(["column", "cuts"], rows, len(names), "<<")
        + _notes("x <= cut goes left; missing is a bin of its own.", *cuts._notes())
    )


@_body.register
def _ranking(ranking: TupleRanking) -> str:
    per_size = max(_MOST_ROWS // max(len(ranking.by_size), 1), 1)
    rows = [
        [
            f"{size}" if size in ranking.exhaustive_sizes else f"{size} (beam)",
            ", ".join(map(name_text, own.columns)),
            *own._figures(),
        ]
        for size, tuples in ranking.by_size.items()
        for own in tuples[:per_size]
    ]
    title = _title(f"Entropy of {ranking.target}: {ranking.target_entropy:.4f} nats")
    is_cut = any(len(tuples) > per_size for tuples in ranking.by_size.values())
    notes = [f"The best {per_size} of each size; all are in to_text()."] * is_cut
    table = _table(["size", "given", "entropy", "gain", "p-value"], rows, len(rows), "<<>>>")
    return title + table + _notes(*notes, *ranking._notes())


@_body.register
def _selection(selection: Selection) -> str:
    count, pairs = len(selection.columns), zip(selection.columns, selection.scores, strict=True)
    rows = ([str(step), name, f"{score:.4f}"] for step, (name, score) in enumerate(pairs, 1))
    title = _title(f"{counted(count, 'column')} for {selection.target}, by {selection.method}")
    return (
        title
        + _table(["step", "column", "score"], rows, count, "><>")
        + _notes(*selection._notes())
    )


@_body.register
def _reduct(reduct: Reduct) -> str:
    return (
        _title(f"Reduct of {len(reduct):,} of {counted(len(reduct.candidates), 'column')}")
        + _table(["column"], ([name] for name in reduct), len(reduct), "<")
        + _notes(*reduct._notes())
    )


@_body.register
def _groups(groups: Groups) -> str:
    def texts(name: str) -> str:
        each = ("{" + _listed(map(value_text, own), len(own)) + "}" for own in groups[name])
        return _listed(each, len(groups[name]))

    rows = ([name, texts(name)] for name in sorted(groups))
    return (
        _title(f"Groups of the values of {counted(len(groups), 'column')}")
        + _table(["column", "groups"], rows, len(groups), "<<")
        + _notes("Missing stays missing.", *groups._notes())
    )


@_body.register
def _tree(whole: Tree) -> str:
    """Nested lists. Nodes are taken level by level, so a large tree keeps its top."""
    tree = whole._without_idle_splits()
    nodes, shown = tree.nodes, min(len(tree.nodes), _MOST_NODES)

    def item(node: int, depth: int) -> str:
        test = all_of(tree.branches.shown(int(nodes.parents[node]), node) if node else ())
        size, largest = nodes.sizes[node], nodes.majority_cells[node]
        if not (children := nodes.children(node)):
            label = value_text(tree.classes[nodes.classes[largest]])
            right = "" if nodes.counts[largest] == size else f"{number(nodes.counts[largest])} of "
            return f"{_text(test)} → <strong>{_text(label)}</strong> ({right}{number(size)})"
        items = [item(child, depth + 1) for child in children[: max(shown - children.start, 0)]]
        if left_out := len(children) - len(items):
            items.append(f"… {left_out:,} more {'branch' if left_out == 1 else 'branches'}")
        summary = f"{_text(test) if node else 'all'} ({counted(size, 'row')})"
        listed = "".join(f"<li>{own}</li>" for own in items)
        return (
            f"<details{' open' * (depth < _OPEN_DEPTH)}><summary>{summary}</summary>"
            f'<ul style="list-style:none;margin:0">{listed}</ul></details>'
        )

    notes = whole._notes(tree)
    if shown < len(nodes):
        notes.append(f"{shown} of {len(nodes):,} nodes; all are in to_text().")
    return _title(tree._title()) + item(0, 0) + _notes(*notes)


def _rule_cells(rule: Rule) -> list[str]:
    return [
        f"{percent(rule.goal_share)} ({number(rule.goal_rows)})",
        f"{percent(rule.other_share)} ({number(rule.other_rows)})",
    ]


@_body.register
def _rule(rule: Rule) -> str:
    tests = [condition.text(len(rule.conditions) > 1) for condition in rule.conditions]
    rows = [["and" if at else "if", test] for at, test in enumerate(tests or ["always"])]
    title, notes = "Rule", [missing_note(rule.conditions)]
    if rule.goal is not None and rule.goal.is_fitted:
        title = f"Rule for {rule.goal.text()}"
        notes.insert(0, "It selects {} of the goal and {} of the rest.".format(*_rule_cells(rule)))
        notes.insert(
            1, f"Rate {percent(rule.rate)}, lift {rule.lift:.2f}, p-value {p_text(rule.p_value)}."
        )
    return _title(title) + _table(["", "condition"], rows, len(rows), "><") + _notes(*notes)


@_body.register
def _rules(rules: Rules) -> str:
    if not rules:
        return _title(rules.to_text())
    rows = ([all_of(own.conditions), *own._figures()] for own in rules)
    note = missing_note(condition for own in rules for condition in own.conditions)
    return (
        _title(f"Rules for {rules._subject()}")
        + _table(["rule", *rules._header()], rows, len(rules), "<>>>>>>")
        + _notes(note, *left_out_note(rules.left_out))
    )


@_body.register
def _frugal_tree(tree: FrugalTree) -> str:
    tests = [f"{'elif' if at else 'if'} {test}" for at, test in enumerate(tree.conditions)]
    rows = [[test] for test in (*tests, "else" if tests else "always")]
    title, header, notes = "Frugal tree", ["test", "exit"], frugal_notes(tree)
    if tree.goal is None:
        assert isinstance(tree.goals, Heaven)
        assert tree.overall is not None
        header += ["rows", "distance", *tree.overall.medians]
        for at, (row, leaf) in enumerate(zip(rows, tree.leaves, strict=True)):
            row += ["best leaf" if at == tree.best_leaf else "", *leaf.cells()]
        rows.append(["all rows", "", *tree.overall.cells()])
        aims = {"maximize": tree.goals.names(True), "minimize": tree.goals.names(False)}
        title += " to " + " and ".join(f"{v} {', '.join(own)}" for v, own in aims.items() if own)
        notes.insert(0, "Goals are medians; distance to heaven is a mean, and lower is better.")
    else:
        for row, is_goal in zip(rows, tree.exits, strict=True):
            row.append(tree.goal.outcome_text(bool(is_goal)))
        if tree.leaves:
            title += f" for {tree.goal.text()}: {tree.aim} {score_text(tree)} in training"
            header += ["rows", "goal"]
            for row, leaf in zip(rows, tree.leaves, strict=True):
                row += class_cells(leaf)
    align = "<<" + ">" * (len(header) - 2)
    return _title(title) + _table(header, rows, len(rows), align) + _notes(*notes)


@_body.register
def _forest(forest: Forest) -> str:
    def cells(tree: FrugalTree) -> list[str]:
        if tree.goal is None:
            figures = [number(tree.leaves[tree.best_leaf or 0].rows)]
        else:
            trained = Evaluation.of(tree.conditions, tree.exits, tree.leaves, tree.costs)
            figures = [percent(trained.sensitivity), percent(trained.specificity)]
        cues = ", ".join(name_text(condition.column) for condition in tree.conditions)
        return [tree.pattern or "-", cues, score_text(tree), *figures]

    if len(forest) == 1:
        return _frugal_tree(forest.best)
    extras = ["rows"] if forest.best.goal is None else ["sensitivity", "specificity"]
    header = ["exits", "cues", forest.best.aim, *extras]
    table = _table(header, map(cells, forest), len(forest), "<<>" + ">" * len(extras))
    summary = f"<summary>That is the best of {counted(len(forest), 'tree')}</summary>"
    return f"{_frugal_tree(forest.best)}<details>{summary}{table}</details>"
