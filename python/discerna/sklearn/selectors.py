"""Estimators that choose columns."""

from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from discerna.information.selection import select_columns
from discerna.information.tuples import search_tuples
from discerna.reducts.find import find_reduct
from discerna.sklearn.base import Estimator, kept_cuts
from discerna.table.arrays import Mask
from discerna.table.sources import in_memory


class _Selector(SelectorMixin, Estimator):  # type: ignore[misc]
    """Its parameters are its search's options. `model_` is the result, on the bins of `cuts_`."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        self.model_ = self._search(*self._training(X, y, sample_weight), **self.get_params())
        self.cuts_ = kept_cuts(self.model_)
        chosen = set(self.model_.columns)
        self.support_ = np.array([name in chosen for name in self._names])
        return self

    def transform(self, X: Any) -> Any:
        """The chosen columns. That none beats chance is a result like any other."""
        if self._get_support_mask().any():
            return super().transform(in_memory(X))
        return np.empty((len(self._table(X)), 0))

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_


class TupleSelector(_Selector):
    """Keeps the best tuple of `search_tuples`, or no column if none beats chance."""

    _search = staticmethod(search_tuples)

    def __init__(
        self,
        max_size: int = 3,
        *,
        beam: Any = "auto",
        top: int = 10,
        rank: str = "reliable",
        alpha: float | None = 0.05,
        columns: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_size, self.beam, self.top, self.rank = max_size, beam, top, rank
        self.alpha, self.columns, self.n_jobs = alpha, columns, n_jobs


class InformationSelector(_Selector):
    """Keeps the columns of `select_columns`: up to `k`, while they beat chance."""

    _search = staticmethod(select_columns)

    def __init__(
        self,
        k: int = 10,
        *,
        method: str = "jmi",
        correct: bool = True,
        alpha: float | None = 0.05,
        columns: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.k, self.method, self.correct, self.alpha = k, method, correct, alpha
        self.columns, self.n_jobs = columns, n_jobs


class ReductSelector(_Selector):
    """Keeps the columns of `find_reduct`."""

    _search = staticmethod(find_reduct)

    def __init__(
        self,
        *,
        exact: bool = False,
        tolerance: float = 0,
        criterion: str = "entropy",
        time_limit: float = 60,
        columns: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.exact, self.tolerance, self.criterion = exact, tolerance, criterion
        self.time_limit, self.columns, self.n_jobs = time_limit, columns, n_jobs
