import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot as plt
from matplotlib.text import Text

import discerna as dc

PETALS = ("petal length", "petal width")


def texts(figure):
    return [" ".join(text.get_text().split()) for text in figure.findobj(Text)]


def bar_lengths(ax):
    return [[bar.get_width() for bar in bars] for bars in ax.containers]


def histogram_rows(ax):
    return [(p.get_data().values - p.get_data().baseline).sum() for p in ax.patches]


def every_other_row(data):
    return {name: values[::2] for name, values in data.items()}


def test_cuts_lie_over_each_class(iris):
    cuts = dc.find_cuts(iris, "species", method="mdlp")
    figure = cuts.plot(iris)
    assert {ax.get_xlabel() for ax in figure.axes} == set(cuts)
    for ax in figure.axes:
        assert [line.get_xdata()[0] for line in ax.lines] == list(cuts[ax.get_xlabel()])
        assert histogram_rows(ax) == [50, 50, 50]
    assert {"species", "setosa", "virginica"} <= set(texts(figure))


def test_cuts_without_data_show_their_bin_counts(iris):
    cuts = dc.find_cuts(iris, "species", method="mdlp")
    (ax,) = cuts.plot(columns="petal width").axes
    assert bar_lengths(ax) == cuts.table("petal width").counts.T.tolist()
    assert [label.get_text() for label in ax.get_yticklabels()] == cuts.labels("petal width")


def test_two_columns_make_a_scatter(iris):
    cuts = dc.find_cuts(iris, "species", method="mdlp")
    (ax,) = cuts.plot(iris, columns=PETALS).axes
    points = ax.collections[0].get_offsets().tolist()
    assert sorted(points) == sorted(np.column_stack([iris[name] for name in PETALS]).tolist())
    colors = ax.collections[0].get_facecolors()
    assert len({tuple(c) for c, p in zip(colors, points, strict=True) if p[0] < 2}) == 1
    assert len(ax.lines) == sum(len(cuts[name]) for name in PETALS)
    assert len(cuts.plot(iris, columns=PETALS, kind="distributions").axes) == 2


@pytest.mark.parametrize(
    "values",
    [
        pd.Series([1, 2, 3, 4, 5, None], dtype="Int64"),
        pd.Series([1, 2, 3, 4, 5, np.inf]),
        pd.Series([1e18 + 128 * step for step in range(5)] + [None]),
        pd.to_datetime([f"2020-01-0{day}" for day in range(1, 6)] + [None]),
        pd.to_timedelta([1, 2, 3, 4, 5, None], unit="h"),
        pd.Categorical([*"abcde", None], ordered=True),
    ],
    ids=["whole", "infinite", "adjacent", "dates", "durations", "categories"],
)
def test_every_ordered_type_with_weights(values):
    frame = pd.DataFrame({"x": values, "y": list("aaabbb")})
    table = dc.Table(frame, weights=[2, 1, 0, 1, 1, 3])
    figure = dc.find_cuts(table, "y").plot(table)
    figure.draw_without_rendering()
    (ax,) = figure.axes
    assert histogram_rows(ax) == [3, 2]
    assert "3 missing or infinite" in ax.get_ylabel()
    assert len(ax.lines) == 1


def test_cuts_without_a_target(iris):
    cuts = dc.find_cuts(iris, method="quantile", bins=3)
    assert histogram_rows(cuts.plot(iris, columns="petal width").axes[0]) == [150]
    assert histogram_rows(cuts.plot(iris, "species", columns="petal width").axes[0]) == [50] * 3


def test_ranking_and_selection(iris):
    binned = dc.find_cuts(iris, "species", method="mdlp").apply(iris)
    ranking = dc.search_tuples(binned, "species", max_size=2)
    best = [ranking.by_size[size][0].entropy for size in (1, 2)]
    assert bar_lengths(ranking.plot(top=1).axes[0]) == [[ranking.target_entropy, *best]]
    selection = dc.select_columns(binned, "species", k=3)
    figure = selection.plot()
    assert bar_lengths(figure.axes[0]) == [list(selection.scores)]
    assert f"1. {selection.columns[0]}" in texts(figure)


def test_tree_counts_training_or_given_rows(iris):
    tree = dc.grow_tree(iris, "species", criterion="entropy", max_depth=2)
    assert "petal length <= 2.45 → setosa (50)" in texts(tree.plot())
    given = texts(tree.plot(every_other_row(iris)))
    assert {"All rows 75 rows", "petal length <= 2.45 → setosa (25)"} <= set(given)
    no_setosa = {name: values[50:] for name, values in iris.items()}
    assert "petal length <= 2.45 → setosa (0)" in texts(tree.plot(no_setosa))


def test_large_trees_say_what_is_left_out():
    random = np.random.default_rng(0)
    noise = {"x": random.random(2000), "y": random.integers(20, size=2000)}
    tree = dc.grow_tree(noise, "y")
    shown = " ".join(texts(tree.plot(noise, max_depth=2)))
    assert f"Cut off at depth 2 of {tree.depth}" in shown
    assert "All rows 2,000 rows" in shown
    assert "12 more" in shown
    wide = dc.decompose({"x": noise["y"], "y": noise["y"] % 2}, "y")
    assert "8 smaller branches not drawn" in " ".join(texts(wide.plot()))
    with pytest.raises(ValueError, match="lower max_depth"):
        tree.plot(max_depth=100)


def test_frugal_tree_shows_what_leaves(iris):
    tree = dc.FrugalTree.parse("if petal width > 1.75 then 1; else 0")
    assert {"petal width > 1.75", "otherwise", "yes"} <= set(texts(tree.plot()))
    shown = texts(tree.plot(iris, "species", goal="virginica"))
    assert {"45", "1", "5", "99", "97.8%"} <= set(shown)
    assert any("Sensitivity 90.0%, specificity 99.0%" in text for text in shown)


def test_frugal_tree_for_goals(iris):
    tree = dc.grow_forest(iris, maximize="petal length", minimize="sepal width").best
    half = every_other_row(iris)
    for figure, leaves in (tree.plot(), tree.leaves), (tree.plot(half), tree.evaluate(half).leaves):
        expected = {cell for leaf in leaves for cell in leaf.cells()}
        assert expected | {"best leaf", "maximize petal length"} <= set(texts(figure))


def test_forest_in_roc_space(iris):
    forest = dc.grow_forest(iris, "species", goal="versicolor", max_depth=2)
    half = every_other_row(iris)
    for rows, figure in (iris, forest.plot()), (half, forest.plot(half)):
        others, best = (c.get_offsets().tolist() for c in figure.axes[0].collections)
        results = [tree.evaluate(rows) for tree in forest]
        assert best + others == [[1 - own.specificity, own.sensitivity] for own in results]


def test_forest_between_goals(iris):
    forest = dc.grow_forest(iris, maximize="petal length", minimize="sepal width", max_depth=2)
    medians = forest.best.leaves[forest.best.best_leaf].medians
    (ax,) = forest.plot(goals=["sepal width", "petal length"]).axes
    point = [medians["sepal width"], medians["petal length"]]
    assert ax.collections[-1].get_offsets().tolist() == [point]
    assert ax.get_xlabel() == "median sepal width (minimize)"
    assert forest.plot(goals="sepal width").axes[0].get_xlabel() == "rows in the leaf"


def test_rule_coverage(iris):
    rule = dc.Rule.parse("petal length > 2.45 and petal width <= 1.75")
    (ax,) = rule.plot(iris, "species", goal="versicolor").axes
    assert bar_lengths(ax) == [[1, 1, 49 / 50], [1, 50 / 100, 5 / 100]]
    assert bar_lengths(rule.plot(iris).axes[0]) == [[1, 100 / 150, 54 / 150]]
    rules = dc.find_rules(iris, "species", goal="versicolor")
    shares = [[own.goal_share for own in rules[:2]], [own.other_share for own in rules[:2]]]
    assert bar_lengths(rules.plot(top=2).axes[0]) == shares
    assert bar_lengths(rules.plot(iris, top=2).axes[0]) == shares
    assert bar_lengths(rules[0].plot().axes[0]) == [[1, shares[0][0]], [1, shares[1][0]]]


def test_a_model_of_no_conditions():
    flat = {"x": [1, 1, 1, 1], "y": list("aaab")}
    assert "All rows → a (3 of 4)" in texts(dc.grow_tree(flat, "y").plot(flat))
    assert "always" in texts(dc.grow_forest(flat, "y", goal="b").best.plot(flat))
    assert histogram_rows(dc.find_cuts(flat, "y").plot(flat).axes[0]) == [3, 1]


ODD = r"_a$\bad{$"


@pytest.mark.parametrize("name", [ODD, ODD + " very long" * 40], ids=["short", "long"])
@pytest.mark.parametrize(
    "search",
    [
        dc.find_cuts,
        dc.search_tuples,
        dc.grow_tree,
        lambda data, target: dc.select_columns(data, target, k=1),
        lambda data, target: dc.find_rules(data, target, goal=ODD),
        lambda data, target: dc.grow_forest(data, target, goal=ODD),
        lambda data, target: dc.grow_forest(data, target, goal=ODD).best,
    ],
    ids=["cuts", "tuples", "tree", "selection", "rules", "forest", "frugal"],
)
def test_names_stay_text_and_inside_the_figure(search, name):
    data = {name: [1, 2, 3, 4] * 3, name + "y": [ODD, ODD, "b", "b"] * 3}
    settings = matplotlib.rcParams.copy()
    figure = search(data, name + "y").plot(data)
    # A formula with \bad in it would fail here.
    figure.draw_without_rendering()
    drawn = figure.get_tightbbox()
    assert any(ODD in text for text in texts(figure))
    assert (drawn.min >= -0.02).all()
    assert (drawn.max <= figure.get_size_inches() + 0.02).all()
    assert matplotlib.rcParams == settings


def test_drawing_on_given_axes(iris):
    figure, axes = plt.subplots(1, 3)
    cuts = dc.find_cuts(iris, "species", method="mdlp")
    assert cuts.plot(iris, columns=PETALS, ax=axes[0]) is figure
    assert dc.grow_tree(iris, "species").plot(ax=axes[1]) is figure
    assert dc.grow_forest(iris, "species", goal="setosa").plot(ax=axes[2]) is figure
    assert all(ax.has_data() for ax in axes)
    assert plt.get_fignums() == [figure.number]


def test_mistakes_are_named_and_leave_no_figure(iris):
    cuts, tree = dc.find_cuts(iris, "species"), dc.grow_tree(iris, "species")
    with pytest.raises(TypeError, match="Reduct has no picture"):
        dc.find_reduct(cuts.apply(iris), "species").plot()
    with pytest.raises(TypeError, match="no option 'depth'; it takes max_depth"):
        tree.plot(depth=2)
    with pytest.raises(ValueError, match="no column 'species'"):
        tree.plot({name: iris[name] for name in cuts})
    with pytest.raises(KeyError, match="did you mean 'petal width'"):
        cuts.plot(columns="petal widht")
    with pytest.raises(ValueError, match="scatter needs rows"):
        cuts.plot(columns=PETALS, kind="scatter")
    with pytest.raises(ValueError, match="already holds bin numbers"):
        cuts.plot(cuts.apply(iris))
    with pytest.raises(ValueError, match="give rows"):
        dc.Rule.parse("x > 1").plot()
    assert not plt.get_fignums()


def test_only_drawing_needs_matplotlib():
    script = (
        "import sys; sys.modules['matplotlib'] = None\n"
        "import discerna as dc\n"
        "tree = dc.FrugalTree.parse('if x > 1 then 1')\n"
        "print(tree._repr_html_(), 'discerna.plot' in sys.modules)\n"
        "import discerna.plot\n"
        "print('imported')\n"
        "tree.plot()"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert run.stdout.endswith("</div> False\nimported\n")
    assert "plot() needs matplotlib: run `pip install" in run.stderr


@pytest.mark.parametrize("goal", ["sick", "well"])
def test_either_written_outcome_can_be_the_goal(goal):
    tree = dc.FrugalTree.parse("if age > 60 then sick; else well")
    data = {"age": [70, 80, 30], "state": ["sick", "sick", "well"]}
    assert texts(tree.plot(data, "state", goal=goal)).count("100%") == 2


def test_a_target_of_several_columns_or_of_values(iris):
    data = iris | {"wide": iris["sepal width"] > 3}
    tree = dc.grow_tree(data, ["species", "wide"], max_depth=1)
    assert {"(setosa, True)", "All rows 150 rows"} <= set(texts(tree.plot(data)))
    matrix = np.column_stack([iris[name] for name in PETALS])
    forest = dc.grow_forest(matrix, iris["species"], goal="virginica")
    assert "Frugal tree on 150 rows" in texts(forest.best.plot(matrix, iris["species"]))
    with pytest.raises(ValueError, match="give the classes"):
        forest.plot(matrix)
