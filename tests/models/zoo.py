"""A model of every kind, on a table with every kind of column and awkward names and values."""

import numpy as np
import pandas as pd

import discerna as dc

REAL, WORD = 'x"; DROP TABLE t; --', "it's"
WORDS = ["o'neil", "a;b", 'say "hi"', "é"]


def table(rows=150, shift=0, words=WORDS):
    """Made by arithmetic, so that it is the same in every release of NumPy."""
    at = np.arange(rows) + shift

    def spread(step, count):
        return (at * at * step + at) % 1009 * count // 1009

    frame = pd.DataFrame(
        {
            REAL: np.where(
                at % 11 == 0, np.nan, np.where(at % 47 == 1, np.inf, spread(3, 1000) / 7)
            ),
            "single": (spread(5, 90) / 10).astype("f4"),
            "whole": spread(7, 6),
            "huge": 2**62 + spread(23, 3),
            WORD: np.array([*words, None])[spread(11, len(words) + 1)],
            "flag": spread(13, 2) == 1,
            "day": np.datetime64("2024-01-01", "s")
            + np.timedelta64(1, "s") * spread(17, 4) * 43_200,
            "grade": pd.Categorical.from_codes(
                spread(19, 4) - 1, ["low", "mid", "high"], ordered=True
            ),
        }
    )
    score = frame[REAL].fillna(0).clip(upper=150) / 40 + frame.single / 3 + spread(29, 3)
    return frame.assign(y=np.where(score > 4, "yes's", "no;"), cost=score)


def models():
    data = table()
    plain = data.drop(columns="cost")
    countable = plain.drop(columns=[REAL, "single"])
    return {
        "cuts": dc.find_cuts(plain, "y", method="quantile"),
        "greedy_cuts": dc.find_cuts(plain, "y"),
        "groups": dc.group_values(plain, "y"),
        "reduct": dc.find_reduct(countable, "y"),
        "selection": dc.select_columns(countable, "y", k=3),
        "tuples": dc.search_tuples(countable, "y", top=2),
        "decomposition": dc.decompose(countable, "y", max_size=2, max_splits=8),
        "tree": dc.grow_tree(countable, "y"),
        "oblique_tree": dc.grow_tree(plain, "y", degree=2, exclude="huge"),
        "rules": dc.find_rules(plain, "y", goal="yes's", top=3),
        "range_rule": dc.find_rules(plain, "y", goal="yes's", method="ranges", score="monitor")[0],
        "written_rule": dc.Rule.parse("0 < whole <= 3 and day >= 2024-01-02 and flag != true"),
        "forest": dc.grow_forest(plain, "y", goal="no;", max_depth=2, cue_costs={"single": 0.01}),
        "goal_tree": dc.grow_forest(data, minimize="cost", exclude="y", scale="rank").best,
        "written_tree": dc.FrugalTree.parse("whole < 2: out; flag = true: 'in'; else out"),
    }


def prepared_models():
    """Models that remember bins, groups and columns left out."""
    data = table(300).drop(columns="cost").assign(row=np.arange(300))
    binned = dc.find_cuts(data, "y", method="quantile", bins=3).apply(data)
    by_word = np.where(data[WORD].isin(WORDS[:2]), "yes's", "no;")
    groups = dc.group_values(data, by_word, exclude="y")
    grouped = groups.apply(data.assign(y=by_word))
    return {
        "shared groups": groups,
        "binned tuples": dc.search_tuples(data, "y", top=2),
        "binned reduct": dc.find_reduct(data, "y", tolerance=0.2),
        "binned decomposition": dc.decompose(data, "y", max_splits=3),
        "binned tree": dc.grow_tree(binned, "y", max_depth=2),
        "binned rules": dc.find_rules(binned, "y", goal="no;", top=2),
        "grouped tree": dc.grow_tree(grouped, "y"),
        "grouped forest": dc.grow_forest(grouped, "y", goal="no;"),
    }


def outputs(model, data):
    """{name: values} of what the model makes of some rows."""
    if hasattr(model, "predict"):
        return {"": model.predict(data).tolist()}
    result = model.apply(data) if hasattr(model, "apply") else dc.Table(data)
    return {name: result[name].tolist() for name in model.to_sql()}
