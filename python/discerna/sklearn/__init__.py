"""scikit-learn estimators: thin adapters over the searches, each exposing its `model_`."""

from discerna.table.extras import require

require("sklearn", "sklearn", "discerna.sklearn")

from discerna.sklearn.discretizer import Discretizer  # noqa: E402
from discerna.sklearn.one_goal import FrugalTreeClassifier, RuleClassifier  # noqa: E402
from discerna.sklearn.selectors import InformationSelector, ReductSelector, TupleSelector  # noqa: E402
from discerna.sklearn.trees import DecompositionClassifier, DiscernibilityTreeClassifier  # noqa: E402

__all__ = [
    "DecompositionClassifier",
    "DiscernibilityTreeClassifier",
    "Discretizer",
    "FrugalTreeClassifier",
    "InformationSelector",
    "ReductSelector",
    "RuleClassifier",
    "TupleSelector",
]
