"""Default calls, against the same calls of the last release, which `make bench` installs apart.

Each side runs this file as a program, and prints its measurements as JSON.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

import discerna as dc
from benchmarks import quality
from benchmarks.harness import Figure, timed
from discerna import sklearn as estimators

ROOT = Path(__file__).parents[1]
RELEASE = ROOT / ".venv-release"


def _for_goals(table: pd.DataFrame, target: np.ndarray) -> dc.Forest:
    return dc.grow_forest(table, maximize="z")


def _fit(kind: str, table: pd.DataFrame, target: np.ndarray) -> object:
    return getattr(estimators, kind)().fit(table, target)


ON_ANY: dict[str, Callable] = {
    **{f.__name__: partial(f, goal=1) for f in (dc.find_rules, dc.find_ranges, dc.grow_forest)},
    **{f.__name__: f for f in (dc.grow_tree, dc.find_cuts)},
    **{kind: partial(_fit, kind) for kind in estimators.__all__},
}
ON_STATES = {
    f.__name__: f
    for f in (
        dc.search_tuples,
        dc.select_columns,
        dc.decompose,
        dc.find_reduct,
        dc.column_information,
    )
}


def times() -> dict[str, float]:
    found = {}
    for rows, columns in [(200, 10), (3000, 20), (100_000, 10)]:
        floats, target = make_classification(rows, columns, n_informative=6, random_state=1)
        counts = np.clip(floats + 2, 0, 3).astype(np.int64)
        text = pd.DataFrame(np.array(list("abcd"), object)[counts]).add_prefix("x")
        noise = np.random.default_rng(0).normal(size=rows)
        for kind, table, own, calls in [
            ("floats", floats, target, ON_ANY),
            ("counts", counts, target, ON_ANY | ON_STATES),
            ("noise", counts, 1 * (noise > 0), ON_ANY | ON_STATES),
            ("text", text, target, ON_ANY | ON_STATES | {"group_values": dc.group_values}),
        ]:
            with_goal = pd.DataFrame(table).assign(z=own + noise[::-1])
            runs = {name: partial(call, table, own) for name, call in calls.items()}
            for name, run in (runs | {"goal forest": partial(_for_goals, with_goal, own)}).items():
                found[f"{name}: {rows:,} rows of {kind}"] = timed(run, 0.1).seconds
    return found


def scores() -> dict[str, float]:
    names, found = quality.NAMED + quality.OTHERS, {}
    for search in (dc.grow_forest, dc.find_rules):
        own = [quality.held_out(name, partial(search, goal=True)) for name in names]
        found[f"balanced accuracy, {search.__name__}"] = np.mean(own)
    for kind in estimators.__all__:
        if kind.endswith("Classifier"):
            found[f"accuracy, {kind}"] = quality.mean_accuracy(getattr(estimators, kind)())
    if quality.MOOT.exists():
        for scale in ("range", "rank"):
            gains = [quality.goal_gains(p, scale)[0] for p in sorted(quality.MOOT.glob("*.csv"))]
            found[f"gain on moot, judged by {scale}"] = np.mean(gains)
    return found


def _both(what: str) -> list[dict[str, float]]:
    """Ours, then the release's."""
    command = [sys.executable, "-m", "benchmarks.release", what]
    settings = [os.environ, os.environ | {"PYTHONPATH": str(RELEASE)}]
    return [json.loads(subprocess.check_output(command, cwd=ROOT, env=own)) for own in settings]


def release_times() -> Iterator[Figure]:
    turns = [_both("times") for _ in range(3)]
    ours, theirs = (
        {k: min(turn[side][k] for turn in turns) for k in turns[0][0]} for side in (0, 1)
    )
    for call in dict.fromkeys(key.partition(":")[0] for key in ours):
        ratios = {key: ours[key] / theirs[key] for key in ours if key.startswith(f"{call}:")}
        worst = max(ratios, key=ratios.__getitem__)
        detail = (
            f"median {np.median(list(ratios.values())):.2f}; "
            f"worst at{worst.partition(':')[2]}, {ours[worst] * 1e3:.1f} ms"
        )
        yield Figure(f"time over the release's, {call}", ratios[worst], 1.5, detail, True)


def release_quality() -> Iterator[Figure]:
    ours, theirs = _both("scores")
    for name, score in ours.items():
        yield Figure(name, score, round(theirs[name], 4), "the target is the release's figure")


BENCHMARKS = [release_times, release_quality]

if __name__ == "__main__":
    print(json.dumps({"times": times, "scores": scores}[sys.argv[1]]()))
