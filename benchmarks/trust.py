"""What default calls report on tables whose answer is known, over 100 seeded tables a kind."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import discerna as dc
from benchmarks.harness import Figure
from discerna import sklearn as estimators

SHARED = Path(__file__).parents[2] / "shared/data"
# No default was chosen on these seeds.
SEEDS = range(10_000, 10_100)
CLASSIFIERS = [getattr(estimators, n) for n in estimators.__all__ if n.endswith("Classifier")]


def mixed(rng: np.random.Generator, rows: int, columns: int = 12) -> pd.DataFrame:
    """Uniform numbers, skewed amounts, small counts and labels, by turns."""
    kinds = [
        lambda: rng.random(rows),
        lambda: rng.lognormal(6, 1, rows).round(),
        lambda: rng.integers(0, 3, rows),
        lambda: rng.choice(list("abcdef")[: rng.integers(2, 7)], rows),
    ]
    return pd.DataFrame({f"x{j}": kinds[j % 4]() for j in range(columns)})


def drawn(rng: np.random.Generator, inside: pd.Series, high: float, low: float) -> np.ndarray:
    return rng.random(len(inside)) < np.where(inside, high, low)


def _in_rules(search: Callable) -> Callable:
    return lambda frame, y: {name for rule in search(frame, y, goal=True) for name in rule.columns}


def _in_estimator(kind: type) -> Callable:
    def columns(frame: pd.DataFrame, y: np.ndarray) -> set[str]:
        model = kind().fit(frame, y).model_
        return set((model.best if isinstance(model, dc.Forest) else model).columns)

    return columns


def _for_goals(frame: pd.DataFrame, y: np.ndarray) -> set[str]:
    cost = np.exp(np.random.default_rng(0).normal(size=len(y)) - 2 * y)
    return set(dc.grow_forest(frame.assign(cost=cost), minimize="cost").best.columns)


COUNTING = {
    "search_tuples": lambda frame, y: set(dc.search_tuples(frame, y).columns),
    "TupleSelector": _in_estimator(estimators.TupleSelector),
}
REPORTS = COUNTING | {
    "select_columns": lambda frame, y: set(dc.select_columns(frame, y).columns),
    "find_rules": _in_rules(dc.find_rules),
    "find_ranges": _in_rules(dc.find_ranges),
    "grow_forest": lambda frame, y: set(dc.grow_forest(frame, y, goal=True).best.columns),
    "grow_forest, goals": _for_goals,
    **{kind.__name__: _in_estimator(kind) for kind in CLASSIFIERS},
}


def _shares(report: Callable, kinds: dict[str, Callable], counts: Callable) -> dict[str, float]:
    def share(make: Callable) -> float:
        tables = (make(np.random.default_rng(seed)) for seed in SEEDS)
        return 100 * float(np.mean([counts(report(*own[:2]), *own[2:]) for own in tables]))

    return {name: share(make) for name, make in kinds.items()}


def _listed(shares: dict[str, float]) -> str:
    return ", ".join(
        f"{name} {share:.2g}" if share < 10 else f"{name} {share:.0f}"
        for name, share in shares.items()
    )


def trust_noise() -> Iterator[Figure]:
    kinds = {
        "300 x 60 floats": lambda rng: (pd.DataFrame(rng.random((300, 60))), rng.random(300) < 0.5),
        "100 x 12 mixed": lambda rng: (mixed(rng, 100), rng.random(100) < 0.3),
        "3,000 x 12, 3% goal": lambda rng: (mixed(rng, 3000), rng.random(3000) < 0.03),
    }
    for name, report in REPORTS.items():
        shares = _shares(report, kinds, bool)
        yield Figure(f"% of noise reported, {name}", max(shares.values()), 8, _listed(shares), True)


def _planted(rows: int, rule: str, high: float, low: float) -> Callable:
    def make(rng: np.random.Generator) -> tuple[pd.DataFrame, np.ndarray, set[str]]:
        frame = mixed(rng, rows)
        return frame, drawn(rng, frame.eval(rule), high, low), {n for n in frame if f"{n} " in rule}

    return make


def trust_planted() -> Iterator[Figure]:
    rules = {
        "one condition": _planted(1000, "x0 > 0.6", 0.7, 0.2),
        "two": _planted(2000, "x1 > 200 and x3 == 'a'", 0.8, 0.1),
        "three": _planted(4000, "x0 > 0.4 and x2 > 0 and x4 < 0.5", 0.8, 0.1),
    }
    pair = {"a pure pair": _planted(2000, "(x2 + x6 ) % 3 == 0", 0.6, 0.3)}
    for name, report in REPORTS.items():
        shares = _shares(report, rules | (pair if name in COUNTING else {}), set.__eq__)
        yield Figure(f"% exactly the planted, {name}", min(shares.values()), 90, _listed(shares))


def trust_distractors() -> Iterator[Figure]:
    """The rows are sorted by class, as in many files, so that a row number explains them."""
    fits = {kind.__name__: lambda X, y, kind=kind: kind().fit(X, y) for kind in CLASSIFIERS}
    fits["find_rules"] = lambda X, y: dc.find_rules(X, y, goal=True)
    fits["grow_forest"] = lambda X, y: dc.grow_forest(X, y, goal=True)
    fits["grow_tree"], fits["decompose"] = dc.grow_tree, dc.decompose
    costs: dict[str, dict[str, list[float]]] = {name: {} for name in fits}
    for rng in map(np.random.default_rng, SEEDS):
        frame = pd.DataFrame(
            {"sex": rng.choice(["f", "m"], 6000), "dose": rng.integers(0, 4, 6000)}
        )
        y = drawn(rng, (frame.sex == "f") & (frame.dose > 0), 0.75, 0.2)
        train = np.argsort(y[:3000], kind="stable")
        numbers = np.append(train.argsort(), np.arange(3000, 6000))
        added = {
            "row numbers": numbers,
            "text ids": np.char.add("row ", numbers.astype(str)),
            "1,000 names": np.char.add("name ", rng.integers(0, 1000, 6000).astype(str)),
        }
        for name, fit in fits.items():
            plain, *others = (
                np.mean(fit(own.iloc[train], y[train]).predict(own[3000:]) == y[3000:])
                for own in (frame, *(frame.assign(extra=column) for column in added.values()))
            )
            for kind, score in zip(added, others, strict=True):
                costs[name].setdefault(kind, []).append(100 * (plain - score))
    for name, own in costs.items():
        means = {kind: float(np.mean(points)) for kind, points in own.items()}
        yield Figure(f"points lost held out, {name}", max(means.values()), 1, _listed(means), True)


def trust_heart() -> Iterator[Figure]:
    if not SHARED.exists():
        print("heart: skipped, since ../shared/data is absent")
        return
    frame = pd.concat(pd.read_csv(SHARED / f"heart_{part}.csv") for part in ("train", "test"))

    def held_out(seed: int) -> float:
        rows = np.random.default_rng(seed).permutation(len(frame))
        forest = dc.grow_forest(frame.iloc[rows[:150]], "diagnosis", goal=True)
        return 100 * forest.evaluate(frame.iloc[rows[150:]]).balanced_accuracy

    scores = list(map(held_out, range(500)))
    for count in (20, 500):
        error = f"standard error {np.std(scores) / count**0.5:.1f}; the target is FFTrees' figure"
        yield Figure(
            f"balanced accuracy, heart, {count} halves", np.mean(scores[:count]), 76.9, error
        )


BENCHMARKS = [trust_noise, trust_planted, trust_distractors, trust_heart]
