"""Fitting a linear or quadratic form that sets one class apart."""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement

import numpy as np

from discerna.models.form import Factor, Form, Term
from discerna.table.arrays import Floats, Mask

_ROWS_A_TERM = 5
_MOST_STEPS = 20
_NEGLIGIBLE = 0.01


class Sample:
    """A node's rows in columns of numbers, standardized. A gap stands at the column's mean."""

    def __init__(self, columns: dict[str, Floats], weights: Floats) -> None:
        self.weights, self.total = weights, float(weights.sum())
        self.names: list[str] = []
        self.centres: list[float] = []
        self.spreads: list[float] = []
        scaled = []
        for name, values in columns.items():
            known = np.isfinite(values) & (np.abs(values) < 1e100)
            if not known.any():
                continue
            mean = np.average(values[known], weights=weights[known])
            spread = math.sqrt(np.average((values[known] - mean) ** 2, weights=weights[known]))
            if spread > max(1e-14 * abs(mean), 1e-100):
                # A round centre reads better, and 0 best.
                centre = float(round(mean, -math.floor(math.log10(spread)))) * (abs(mean) > spread)
                self.names.append(name)
                self.centres.append(float(centre))
                self.spreads.append(spread)
                scaled.append((np.where(known, values, mean) - centre) / spread)
        self.scaled = np.array(scaled).reshape(len(scaled), len(weights))

    def column_sets(self, wanted: Mask, degree: int, most: int) -> Iterator[list[int]]:
        """Growing sets of columns, each adding the one that best explains what is left."""
        chosen: list[int] = []
        left = wanted - np.average(wanted, weights=self.weights)
        while len(chosen) < min(most, len(self.names)):
            design = self._design(chosen, _terms(len(chosen), degree))
            options = [self.scaled]
            if degree == 2:
                options += [self.scaled**2, *(self.scaled * self.scaled[j] for j in chosen)]
            merits = np.sum([self._explained(design, option, left) for option in options], axis=0)
            merits[chosen] = -1
            pick = [int(np.argmax(merits.round(10)))]
            if degree == 2 and not chosen and most > 1:
                # Two columns may matter only as a product.
                products = np.triu((self.scaled * (left * self.weights)) @ self.scaled.T, 1) ** 2
                if products.max() / self.total**2 > merits.max():
                    pick = [int(j) for j in np.unravel_index(products.argmax(), products.shape)]
            chosen = sorted(chosen + pick)
            terms = _terms(len(chosen), degree)
            if self.total < _ROWS_A_TERM * (len(terms) + 1):
                return
            if len(terms) > 1:
                yield chosen
            design = self._design(chosen, terms)
            left = wanted - self._solve(design, self.weights, wanted * self.weights) @ design

    def fit(self, wanted: Mask, chosen: list[int], degree: int) -> list[tuple[float, list[int]]]:
        """Logistic regression: the coefficient and the columns of each term that matters."""
        terms = _terms(len(chosen), degree)
        design, coefficients = self._design(chosen, terms), np.zeros(len(terms) + 1)
        for _ in range(_MOST_STEPS):
            scores = coefficients @ design
            chances = 0.5 + 0.5 * np.tanh(scores / 2)
            curvature = self.weights * chances * (1 - chances)
            updated = self._solve(
                design, curvature, curvature * scores + self.weights * (wanted - chances)
            )
            settled = np.abs(updated - coefficients).max() < 0.01 * np.abs(updated).max()
            coefficients = updated
            if settled:
                break
        sizes = np.abs(coefficients[1:])
        return [
            (float(coefficients[1 + at]), [chosen[j] for j in terms[at]])
            for at in np.argsort(-sizes.round(8), kind="stable")
            if sizes[at] > _NEGLIGIBLE * sizes.max()
        ]

    def form(self, fitted: list[tuple[float, list[int]]], digits: int) -> Form:
        """The fit in the columns' own units, with its leading coefficient 1."""
        raw = [value / math.prod(self.spreads[j] for j in members) for value, members in fitted]
        centred = any(len(members) > 1 for _, members in fitted)
        return Form(
            tuple(
                Term(
                    float(f"{value / raw[0]:.{digits}g}"),
                    tuple(
                        Factor(self.names[j], self.centres[j] if centred else 0.0) for j in members
                    ),
                )
                for value, (_, members) in zip(raw, fitted, strict=True)
            )
        )

    def _design(self, chosen: list[int], terms: list[tuple[int, ...]]) -> Floats:
        own = self.scaled[chosen]
        return np.array([np.ones(len(self.weights)), *(own[list(t)].prod(axis=0) for t in terms)])

    def _solve(self, design: Floats, weights: Floats, pull: Floats) -> Floats:
        """Weighted least squares. A slight ridge keeps separable classes finite."""
        gram = (design * weights) @ design.T + 1e-7 * self.total * np.eye(len(design))
        return np.asarray(np.linalg.solve(gram, design @ pull.T), np.float64)

    def _explained(self, design: Floats, options: Floats, left: Floats) -> Floats:
        """The mean square of `left` that each option explains beyond the design."""
        fresh = options - self._solve(design, self.weights, options * self.weights).T @ design
        sizes = fresh**2 @ self.weights + 1e-9 * self.total
        return np.asarray((fresh @ (left * self.weights)) ** 2 / sizes / self.total)


def _terms(count: int, degree: int) -> list[tuple[int, ...]]:
    return [
        term
        for size in range(1, degree + 1)
        for term in combinations_with_replacement(range(count), size)
    ]
