"""Turn a table into a model small enough to read."""

from discerna._kernels.bitset import kernel_path
from discerna.cuts.find import find_cuts
from discerna.information.decomposition import decompose
from discerna.information.measures import conditional_entropy, entropy, mutual_information
from discerna.information.tuples import search_tuples
from discerna.models.condition import Condition, Interval
from discerna.models.cuts import Cuts
from discerna.models.ranking import ScoredTuple, TupleRanking
from discerna.models.rule import Rule, Rules
from discerna.models.tree import Split, Tree
from discerna.rules.find import find_rules
from discerna.rules.ranges import find_ranges
from discerna.table.histogram import Histogram, histogram
from discerna.table.table import Table

__version__ = "0.1.0"

__all__ = [
    "Condition",
    "Cuts",
    "Histogram",
    "Interval",
    "Rule",
    "Rules",
    "ScoredTuple",
    "Split",
    "Table",
    "Tree",
    "TupleRanking",
    "conditional_entropy",
    "decompose",
    "entropy",
    "find_cuts",
    "find_ranges",
    "find_rules",
    "histogram",
    "kernel_path",
    "mutual_information",
    "search_tuples",
]
