"""Cuts as a transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from discerna.cuts.find import METHODS_WITHOUT_TARGET, find_cuts
from discerna.models.binning import Binning
from discerna.sklearn.base import Estimator
from discerna.table.arrays import Array
from discerna.table.columns import Column, OrderedColumn, locate
from discerna.table.options import one_of
from discerna.table.states import with_missing
from discerna.table.table import Table, stacked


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
        n_jobs: int | None = None,
    ) -> None:
        self.method, self.encode, self.bins, self.min_bin_size = method, encode, bins, min_bin_size
        self.fixed, self.options, self.n_jobs = fixed, options, n_jobs

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self.method not in METHODS_WITHOUT_TARGET
        tags.transformer_tags.preserves_dtype = []
        return tags

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        one_of("encode", self.encode, ["ordinal", "onehot", "label"])
        y = None if self.method in METHODS_WITHOUT_TARGET else y
        table, target, columns = self._training(X, y, sample_weight)
        limits = {"bins": self.bins, "min_bin_size": self.min_bin_size, "fixed": self.fixed}
        options = {name: value for name, value in limits.items() if value is not None} | (
            self.options or {}
        )
        self.model_ = find_cuts(
            table, target, method=self.method, columns=columns, n_jobs=self.n_jobs, **options
        )
        self._typical = {
            name: _typical_values(table.counted().column(name), self.model_.binnings.get(name))
            for name in columns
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
        places = locate(binned.column(name), self._typical[name]).astype(np.int64)
        return np.where(places < len(self._typical[name]), places, -1)

    def inverse_transform(self, X: Any) -> Array:
        """For each bin, the middle of its training values. A column that was left out is None."""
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


def _typical_values(column: Column, binning: Binning | None) -> Array:
    """A nominal column's values, or a value inside each bin."""
    if binning is None or not isinstance(column, OrderedColumn):
        return column.states.levels
    cuts, bins = binning.cuts, column.bins(binning.cuts)
    lows, highs = column.extremes(bins, len(cuts) + 1)
    empty = np.bincount(bins, minlength=len(cuts) + 2)[:-1] == 0
    if column.categories is not None:
        return column.categories[np.where(empty, np.append(cuts, len(column.categories) - 1), lows)]
    # A bin without training rows stands for its upper cut, or for missing if it has none.
    spare = with_missing(cuts if cuts.dtype.kind in "mM" else cuts.astype(np.float64))
    if lows.dtype.kind in "mM":
        return np.where(empty, spare, lows)
    with np.errstate(invalid="ignore"):
        return np.where(empty, spare, lows / 2 + highs / 2)
