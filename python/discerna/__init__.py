"""Turn a table into a model small enough to read."""

from discerna._kernels.bitset import kernel_path
from discerna.cuts.boolean import all_minimal_cuts, candidate_cuts, check_cuts, discernibility_table
from discerna.cuts.find import find_cuts
from discerna.files import read_table
from discerna.frugal.find import grow_forest
from discerna.information.decomposition import decompose
from discerna.information.measures import conditional_entropy, entropy, mutual_information
from discerna.information.selection import column_information, select_columns
from discerna.information.tuples import search_tuples
from discerna.models.condition import Condition, Interval
from discerna.models.cuts import Cuts
from discerna.models.evaluation import Evaluation
from discerna.models.forest import Forest
from discerna.models.frugal_tree import FrugalTree
from discerna.models.groups import Groups
from discerna.models.ranking import ScoredTuple, TupleRanking
from discerna.models.reduct import Reduct
from discerna.models.rule import Rule, Rules
from discerna.models.selection import Selection
from discerna.models.storage import from_json, load
from discerna.models.tree import Split, Tree
from discerna.roughsets.approximations import approximate
from discerna.roughsets.grouping import group_values
from discerna.roughsets.hitting_sets import prime_implicants
from discerna.roughsets.reducts import all_reducts, find_core, find_reduct
from discerna.roughsets.trees import grow_tree
from discerna.rules.find import find_rules
from discerna.rules.ranges import find_ranges
from discerna.table.histogram import Histogram, histogram
from discerna.table.table import Table

__version__ = "0.1.0"

__all__ = [
    "Condition",
    "Cuts",
    "Evaluation",
    "Forest",
    "FrugalTree",
    "Groups",
    "Histogram",
    "Interval",
    "Reduct",
    "Rule",
    "Rules",
    "ScoredTuple",
    "Selection",
    "Split",
    "Table",
    "Tree",
    "TupleRanking",
    "all_minimal_cuts",
    "all_reducts",
    "approximate",
    "candidate_cuts",
    "check_cuts",
    "column_information",
    "conditional_entropy",
    "decompose",
    "discernibility_table",
    "entropy",
    "find_core",
    "find_cuts",
    "find_ranges",
    "find_reduct",
    "find_rules",
    "from_json",
    "group_values",
    "grow_forest",
    "grow_tree",
    "histogram",
    "kernel_path",
    "load",
    "mutual_information",
    "prime_implicants",
    "read_table",
    "search_tuples",
    "select_columns",
]
