"""Estimators that choose columns."""

from typing import Any, Self

import numpy as np
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from discerna.information.selection import select_columns
from discerna.information.tuples import search_tuples
from discerna.roughsets.reducts import find_reduct
from discerna.sklearn.base import Estimator, cuts_for_counting
from discerna.table.arrays import Mask


class _Selector(SelectorMixin, Estimator):  # type: ignore[misc]
    """Its parameters are its search's options. `model_` is the result, on the bins of `cuts_`."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        training = self._training(X, y, sample_weight)
        self.cuts_ = cuts_for_counting(training, self.n_jobs)
        binned = self.cuts_.apply(training.table)
        self.model_, chosen = self._search(
            binned, training.target, columns=training.columns, **self.get_params()
        )
        self.support_ = np.array([name in chosen for name in self._names])
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_


class TupleSelector(_Selector):
    """Keeps the best tuple of `search_tuples`."""

    def __init__(
        self, max_size: int = 3, *, beam: Any = "auto", top: int = 10, n_jobs: int | None = None
    ) -> None:
        self.max_size, self.beam, self.top, self.n_jobs = max_size, beam, top, n_jobs

    def _search(self, *arguments: Any, **options: Any) -> tuple[Any, tuple[str, ...]]:
        ranking = search_tuples(*arguments, **options)
        return ranking, ranking[0].columns


class InformationSelector(_Selector):
    """Keeps the columns of `select_columns`."""

    def __init__(
        self, k: int = 10, *, method: str = "jmi", correct: bool = True, n_jobs: int | None = None
    ) -> None:
        self.k, self.method, self.correct, self.n_jobs = k, method, correct, n_jobs

    def _search(self, *arguments: Any, **options: Any) -> tuple[Any, tuple[str, ...]]:
        selection = select_columns(*arguments, **options)
        return selection, selection.columns


class ReductSelector(_Selector):
    """Keeps the columns of `find_reduct`."""

    def __init__(
        self,
        *,
        exact: bool = False,
        tolerance: float = 0,
        criterion: str = "entropy",
        time_limit: float = 60,
        n_jobs: int | None = None,
    ) -> None:
        self.exact, self.tolerance, self.criterion = exact, tolerance, criterion
        self.time_limit, self.n_jobs = time_limit, n_jobs

    def _search(self, *arguments: Any, **options: Any) -> tuple[Any, tuple[str, ...]]:
        reduct = find_reduct(*arguments, **options)
        assert reduct is not None
        return reduct, reduct.columns
