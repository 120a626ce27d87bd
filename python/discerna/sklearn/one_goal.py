"""Classifiers that set one class against the rest: a rule, or a frugal tree."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from discerna.frugal.find import grow_forest
from discerna.rules.find import find_rules
from discerna.rules.scores import read_support
from discerna.sklearn.base import Classifier, Training
from discerna.table.arrays import Array, Floats
from discerna.table.options import one_of, real
from discerna.table.table import Table
from discerna.table.target import Target, read_target

_OFF_CENTRE = 1e-9
_KEPT_RULES = 3


class _OneGoal(Classifier):
    """With more than two classes, `models_` has one for each, and the surest of them wins."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        training = self._training(X, y, sample_weight)
        target = read_target(training.table, training.target)
        if len(target.classes) == 1:
            raise ValueError("y has only one class, so nothing sets a goal apart")
        self._learn_classes(training, target.classes)
        self._goal = len(target.classes) - 1 if self.goal is None else target.index_of(self.goal)
        goals = range(len(target.classes)) if len(target.classes) > 2 else [self._goal]
        # An option left at None is the search's own default, which can depend on the method.
        options = {name: value for name, value in self.get_params().items() if value is not None}
        options |= {"alpha": self.alpha}
        weighing = options.pop("class_weight", None)
        is_balanced = isinstance(weighing, str) and weighing == "balanced"
        if weighing is not None and not is_balanced:
            training = _weighed(training, target, weighing)
        self.models_ = [
            self._search(training, options | {"goal": target.classes[at]}, is_balanced)
            for at in goals
        ]
        self.model_ = self.models_[goals.index(self._goal)]
        self._leaf_chances = list(map(self._chances, self.models_))
        return self

    def predict(self, X: Any) -> Array:
        table = self._table(X)
        classes = self.classes_[self._places]
        if len(self.models_) > 1:
            best, most = np.zeros(len(table), np.intp), np.zeros(len(table))
            for at, model in enumerate(self.models_):
                chances = np.maximum(self._leaf_chances[at], _OFF_CENTRE).take(
                    self._leaves(model, table)
                )
                np.maximum(best, at * (chances > most), out=best)
                np.maximum(most, chances, out=most)
            return np.asarray(classes.take(best))
        labels = classes[np.where(self._leaf_chances[0] > 0.5, self._goal, 1 - self._goal)]
        return np.asarray(labels.take(self._leaves(self.model_, table)))

    def predict_proba(self, X: Any) -> Floats:
        """Class shares in each row's leaf, with the classes weighed as the model weighed them."""
        table = self._table(X)
        pairs = zip(self._leaf_chances, self.models_, strict=True)
        chances = np.array([own.take(self._leaves(model, table)) for own, model in pairs])
        if len(self.models_) == 1:
            chances = np.vstack([1 - chances, chances] if self._goal else [chances, 1 - chances])
        chances = np.maximum(chances, _OFF_CENTRE)
        return self._for_all_classes(np.asarray((chances / chances.sum(axis=0)).T))


def _weighed(training: Training, target: Target, class_weight: Any) -> Training:
    """With each row's weight times that of its class."""
    if not isinstance(class_weight, Mapping):
        raise ValueError(f"class_weight must be None, 'balanced' or a dict, not {class_weight!r}")
    factors = np.ones(len(target.classes))
    for label, factor in class_weight.items():
        factors[target.index_of(label)] = real("a class_weight", factor, 1e-30, 1e30)
    # Whole weights would count as further rows, and so as further evidence.
    factors *= target.counts.sum() / (factors @ target.counts)
    table = training.table.counted()
    weights = factors[target.labels] * (1 if table.weights is None else table.weights)
    weighed = Table.assemble(((name, table.column(name)) for name in table), len(table), weights)
    return Training(weighed, target.classes[target.labels])


def _goal_chances(goal_rows: Any, other_rows: Any, exits: Any) -> Floats:
    """Each leaf's share of the goal, kept on the side of a half that the leaf decides for."""
    sizes = np.add(goal_rows, other_rows)
    shares = np.divide(goal_rows, sizes, out=np.full(len(sizes), 0.5), where=sizes > 0)
    chances: Floats = np.where(
        exits, np.maximum(shares, 0.5 + _OFF_CENTRE), np.minimum(shares, 0.5 - _OFF_CENTRE)
    )
    return chances


class RuleClassifier(_OneGoal):
    """The best rule of `find_rules`, whose result is `model_`. `goal` defaults to `classes_[-1]`.

    `rule_score` is the function's `score`, a name that scikit-learn has taken.
    """

    def __init__(
        self,
        goal: Any = None,
        *,
        method: str = "search",
        rule_score: str | None = None,
        support: float = 2,
        max_conditions: int = 4,
        beam: Any = None,
        candidates: int | None = None,
        bins: int | None = None,
        edges: str | None = None,
        class_weight: Any = None,
        alpha: float | None = 0.05,
        columns: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.goal, self.method, self.rule_score, self.support = goal, method, rule_score, support
        self.max_conditions, self.beam, self.candidates = max_conditions, beam, candidates
        self.bins, self.edges, self.n_jobs = bins, edges, n_jobs
        self.class_weight, self.alpha, self.columns = class_weight, alpha, columns

    def _search(self, training: Training, options: dict[str, Any], is_balanced: bool) -> Any:
        has_exponent = read_support(self.support, 1)[0] != 2
        usual = None if has_exponent else "balanced" if is_balanced else "accuracy"
        if one_of("method", self.method, ["search", "ranges"]) == "search":
            options["top"] = _KEPT_RULES
        return find_rules(*training, score=options.pop("rule_score", usual), **options)

    def _leaves(self, rules: Any, table: Table) -> Array:
        matching = rules[0].matches(table) if rules else np.zeros(len(table), bool)
        return np.asarray(matching.view(np.uint8))

    def _chances(self, rules: Any) -> Floats:
        if not rules:
            rows = rules.goal.goal_rows, rules.goal.other_rows
            return _goal_chances([rows[0]], [rows[1]], [rows[0] > rows[1]])
        rule = rules[0]
        goal, other = (np.array([1 - own, own]) for own in (rule.goal_share, rule.other_share))
        if rules.score == "accuracy":
            goal, other = goal * rules.goal.goal_rows, other * rules.goal.other_rows
        return _goal_chances(goal, other, [not rule.favours_goal, rule.favours_goal])


class FrugalTreeClassifier(_OneGoal):
    """The best tree of `grow_forest`, which gives `model_`. `goal` defaults to `classes_[-1]`."""

    def __init__(
        self,
        goal: Any = None,
        *,
        method: str = "search",
        max_depth: int | None = 4,
        aim: str | None = None,
        sensitivity_weight: float | None = None,
        cue_costs: Any = None,
        outcome_costs: Any = None,
        beam: Any = None,
        candidates: int | None = None,
        min_leaf_size: float = 0,
        class_weight: Any = None,
        alpha: float | None = 0.05,
        columns: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.goal, self.method, self.max_depth, self.aim = goal, method, max_depth, aim
        self.sensitivity_weight, self.cue_costs = sensitivity_weight, cue_costs
        self.outcome_costs, self.beam, self.candidates = outcome_costs, beam, candidates
        self.min_leaf_size, self.class_weight, self.alpha = min_leaf_size, class_weight, alpha
        self.columns, self.n_jobs = columns, n_jobs

    def _search(self, training: Training, options: dict[str, Any], is_balanced: bool) -> Any:
        if not options.keys() & {"aim", "sensitivity_weight", "cue_costs", "outcome_costs"}:
            options["aim"] = "balanced_accuracy" if is_balanced else "accuracy"
        if one_of("method", self.method, ["search", "polarize"]) == "polarize":
            del options["alpha"]
            options["max_depth"] = self.max_depth  # here None means no limit
        return grow_forest(*training, **options)

    def _leaves(self, forest: Any, table: Table) -> Array:
        return np.asarray(forest.apply(table))

    def _chances(self, forest: Any) -> Floats:
        tree = forest.best
        goal, other = np.array(
            [[leaf.goal_rows, leaf.rows - leaf.goal_rows] for leaf in tree.leaves]
        ).T
        if tree.aim in ("balanced accuracy", "weighted accuracy"):
            goal, other = goal / goal.sum(), other / other.sum()
        return _goal_chances(goal, other, tree.exits)
