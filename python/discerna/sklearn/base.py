"""From scikit-learn's X, y and sample_weight to a table and a target."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from discerna.models.cuts import Cuts
from discerna.table.arrays import Array, Floats
from discerna.table.sources import in_memory, is_frame, is_spread, read_column, refuse_spread
from discerna.table.table import Table, as_table
from discerna.table.values import exact_list
from discerna.table.weights import checked_weights


class Training(NamedTuple):
    table: Table
    target: Any


class Estimator(BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.target_tags.required = True
        return tags

    def _training(self, X: Any, y: Any, sample_weight: Any) -> Training:
        table = as_table(self._checked(X, reset=True))
        self._names = table.columns
        if y is None and self.__sklearn_tags__().target_tags.required:
            raise ValueError(
                f"{type(self).__name__} requires y to be passed, but the target y is None"
            )
        if is_spread(y) or is_spread(sample_weight):
            refuse_spread()
        if y is not None:
            y = column_or_1d(y, warn=True)
            if y.dtype != object or not any(isinstance(label, str) for label in y[:1]):
                assert_all_finite(y, input_name="y")
                check_classification_targets(y)
        if sample_weight is not None:
            if (given := np.asarray(sample_weight)).ndim != 1:
                raise ValueError(
                    f"sample_weight must be one number a row, not of shape {given.shape}"
                )
            weights = checked_weights(read_column("sample_weight", given), len(table))
            if not weights.any():
                raise ValueError("sample_weight is zero for every row, so there is nothing to fit")
            columns = ((name, table.column(name)) for name in table)
            table = Table.assemble(columns, len(table), weights, table.roles)
        return Training(table, y)

    def _table(self, X: Any) -> Table:
        """New rows, whose columns scikit-learn matches by position."""
        if not hasattr(self, "model_"):
            check_is_fitted(self)
        table = as_table(self._checked(X, reset=False))
        if table.columns == self._names:
            return table
        renamed = as_table({new: table[old] for new, old in zip(self._names, table, strict=True)})
        for new, old in zip(self._names, table, strict=True):
            if table.column(old).zoned:
                renamed.column(new).zoned = True
        return renamed

    def _checked(self, X: Any, reset: bool) -> Any:
        if is_spread(X):
            refuse_spread()
        X = in_memory(X)
        is_plain = type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "iuf"
        if is_plain and not reset and not hasattr(self, "feature_names_in_"):
            if X.shape[1] == self.n_features_in_:
                return X
        elif not is_plain and not is_frame(X):
            # NumPy would turn the numbers in rows that also hold text into text.
            mixed = isinstance(X, list) and np.asarray(X).dtype.kind == "U"
            X = check_array(X, dtype=object if mixed else None, ensure_all_finite=False)
        return validate_data(self, X, reset=reset, skip_check_array=True)


class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    def _learn_classes(self, training: Training, fitted: Array) -> None:
        """A class whose rows all weigh 0 is not among the `fitted` ones, but keeps its place."""
        table, classes = training.table, fitted
        if table.counted_rows is not None:
            classes = read_column("y", training.target).states.levels
        self.classes_ = classes.astype(training.target.dtype)
        known = {label: place for place, label in enumerate(exact_list(classes))}
        self._places = np.array([known[label] for label in exact_list(fitted)])

    def _for_all_classes(self, shares: Floats) -> Floats:
        if len(self._places) == len(self.classes_):
            return shares
        spread = np.zeros((len(shares), len(self.classes_)))
        spread[:, self._places] = shares
        return spread


def kept_cuts(model: Any) -> Cuts:
    """The bins of a search that counts states, which are none if there was no measurement."""
    return model.cuts or Cuts({}, "none")
