"""Classifiers that are trees."""

from typing import Any, Self

from discerna.information.decomposition import decompose
from discerna.models.tree import Tree
from discerna.roughsets.trees import grow_tree
from discerna.sklearn.base import Classifier, kept_cuts
from discerna.table.arrays import Array, Floats


class _TreeClassifier(Classifier):
    model_: Tree

    def predict(self, X: Any) -> Array:
        table = self._table(X)
        return self.model_.predict(table).astype(self.classes_.dtype, copy=False)

    def predict_proba(self, X: Any) -> Floats:
        table = self._table(X)
        return self._for_all_classes(self.model_.predict_proba(table))


class DecompositionClassifier(_TreeClassifier):
    """`decompose`; the tree is `model_`, and the bins of its measurements are `cuts_`."""

    def __init__(
        self,
        max_size: int = 1,
        *,
        beam: Any = 10,
        max_splits: Any = "auto",
        alpha: float | None = 0.05,
        columns: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_size, self.beam, self.max_splits, self.alpha = max_size, beam, max_splits, alpha
        self.columns, self.n_jobs = columns, n_jobs

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        training = self._training(X, y, sample_weight)
        self.model_ = decompose(*training, **self.get_params())
        self.cuts_ = kept_cuts(self.model_)
        self._learn_classes(training, self.model_.classes)
        return self


class DiscernibilityTreeClassifier(_TreeClassifier):
    """`grow_tree`; the tree is `model_`. `min_leaf_size="auto"` is half the root of the rows."""

    def __init__(
        self,
        criterion: str = "gini",
        *,
        degree: int = 0,
        max_depth: int | None = None,
        min_leaf_size: Any = "auto",
        max_size: int = 4,
        alpha: float | None = 0.05,
        columns: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.criterion, self.degree, self.max_depth = criterion, degree, max_depth
        self.min_leaf_size, self.max_size, self.alpha = min_leaf_size, max_size, alpha
        self.columns, self.n_jobs = columns, n_jobs

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        training, options = self._training(X, y, sample_weight), self.get_params()
        if isinstance(self.min_leaf_size, str) and self.min_leaf_size == "auto":
            options["min_leaf_size"] = max(training.table.counted().size ** 0.5 / 2, 1)
        self.model_ = grow_tree(*training, **options)
        self._learn_classes(training, self.model_.classes)
        return self
