"""Cuts as a transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from discerna.cuts.find import METHODS, METHODS_WITHOUT_TARGET, find_cuts
from discerna.models.binning import Binning
from discerna.sklearn.base import Estimator
from discerna.table.arrays import Array
from discerna.table.columns import Column, OrderedColumn
from discerna.table.labels import Labels
from discerna.table.matching import locate
from discerna.table.options import one_of
from discerna.table.states import stacked, with_missing
from discerna.table.table import Table


class Discretizer(TransformerMixin, Estimator):  # type: ignore[misc]
    """`find_cuts`, whose result is `model_`. `options` holds a method's further options.

    `encode` is "ordinal" (bin and value numbers, -1 for missing or unseen), "onehot" (a dense
    column for each, all 0 for those) or "label" (each interval's text; nominal values unchanged).
    """

    def __init__(
        self,
        method: str = "mdlp",
        *,
        encode: str = "ordinal",
        bins: int | None = None,
        min_bin_size: float | None = None,
        fixed: Any = None,
        options: dict[str, Any] | None = None,
        columns: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.method, self.encode, self.bins, self.min_bin_size = method, encode, bins, min_bin_size
        self.fixed, self.options, self.columns, self.n_jobs = fixed, options, columns, n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.method not in METHODS_WITHOUT_TARGET
        tags.transformer_tags.preserves_dtype = []
        return tags

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        one_of("encode", self.encode, ["ordinal", "onehot", "label"])
        one_of("method", self.method, METHODS)
        if not isinstance(self.options, dict | None):
            raise TypeError(f"options must be a dict, not {self.options!r}")
        y = None if self.method in METHODS_WITHOUT_TARGET else y
        table, target = self._training(X, y, sample_weight)
        limits = {"bins": self.bins, "min_bin_size": self.min_bin_size, "fixed": self.fixed}
        options = {name: value for name, value in limits.items() if value is not None} | (
            self.options or {}
        )
        self.model_ = cuts = find_cuts(
            table, target, method=self.method, columns=self.columns, n_jobs=self.n_jobs, **options
        )
        rows = table.counted()
        self._typical = {
            name: _bin_values(cuts.binnings[name], cuts.counts[name].extremes, rows.column(name))
            if name in cuts
            else rows.column(name).states.levels
            for name in self._names
            if name in cuts or name in cuts.nominal
        }
        return self

    def transform(self, X: Any) -> Array:
        table = self._table(X)
        binned = self.model_.apply(table, labels=self.encode == "label")
        if self.encode == "label":
            return stacked([binned[name] for name in self._typical], len(table)).astype(object)
        codes = [self._codes(binned, name) for name in self._typical]
        if self.encode == "onehot":
            codes = [
                own == n
                for own, values in zip(codes, self._typical.values(), strict=True)
                for n in range(len(values))
            ]
        return np.array(codes, np.float64 if self.encode == "onehot" else np.int64).T

    def _codes(self, binned: Table, name: str) -> Array:
        if name in self.model_:
            return binned[name]
        column = Labels(self._typical[name]).recognized(binned.column(name))
        places = locate(column, self._typical[name]).astype(np.int64)
        return np.where(places < len(self._typical[name]), places, -1)

    def inverse_transform(self, X: Any) -> Array:
        """For each bin, its middle. A column that was left out is None."""
        matrix, expected = np.asarray(X), len(self.get_feature_names_out())
        if matrix.ndim != 2 or matrix.shape[1] != expected:
            raise ValueError(
                f"X must have {expected} columns, as transform gives, not the shape {matrix.shape}"
            )
        restored, start = {}, 0
        for name, typical in self._typical.items():
            own = matrix[:, start : start + (len(typical) if self.encode == "onehot" else 1)]
            start += own.shape[1]
            if self.encode == "onehot":
                codes = np.where(own.any(axis=1), own.argmax(axis=1) if len(typical) else -1, -1)
            elif self.encode == "label":
                places = {label: at for at, label in enumerate(self._labels(name))}
                codes = np.array([places.get(label, -1) for label in own[:, 0]], np.int64)
            else:
                codes = own[:, 0].astype(np.int64)
            if not ((codes >= -1) & (codes < len(typical))).all():
                raise ValueError(f"X holds a number that is no bin of column {name!r}")
            restored[name] = with_missing(typical, bool((codes < 0).any()))[codes]
        return stacked(
            [restored.get(n, np.full(len(matrix), None)) for n in self._names], len(matrix)
        )

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        check_is_fitted(self)
        given = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        names = dict(zip(self._names, given, strict=True))
        if self.encode != "onehot":
            return np.array([names[name] for name in self._typical], object)
        return np.array(
            [f"{names[n]}: {label}" for n in self._typical for label in self._labels(n)], object
        )

    def _labels(self, name: str) -> list[Any]:
        return self.model_.labels(name) if name in self.model_ else list(self._typical[name])


def _bin_values(binning: Binning, extremes: Array, column: Column) -> Array:
    """A value for each bin: its middle, or its top if the values are dates or categories."""
    assert isinstance(column, OrderedColumn)
    cuts = binning.cuts
    if not len(extremes):
        return np.full(len(cuts) + 1, np.nan)
    edges = np.concatenate([extremes[:1], cuts, extremes[1:]])
    edges[0], edges[-1] = edges.min(), edges.max()
    if binning.categories is not None:
        return binning.categories.take(edges[1:])
    if edges.dtype.kind in "mM":
        return edges[1:]
    tops = edges[1:]
    if np.isinf(edges).any():
        finite = np.append(column.known(), cuts)
        finite = finite[np.isfinite(finite)]
        if not len(finite):
            return tops
        edges = edges.clip(finite.min(), finite.max())
    middles = edges[:-1] / 2 + edges[1:] / 2
    # A bin that holds only an infinity has no finite middle of its own.
    return np.where(np.searchsorted(cuts, middles) == np.arange(len(tops)), middles, tops)
