"""Turn a table into a model small enough to read."""

from importlib import import_module

__version__ = "0.1.0"

# A name's module is loaded on first use, so a package that embeds this one starts no slower.
_NAMES = {
    "_kernels.bitset": "kernel_path",
    "cuts.boolean": "all_minimal_cuts candidate_cuts check_cuts discernibility_table",
    "cuts.find": "find_cuts",
    "files.read": "read_table",
    "frugal.find": "grow_forest",
    "information.decomposition": "decompose",
    "information.measures": "conditional_entropy entropy mutual_information",
    "information.selection": "column_information select_columns",
    "information.tuples": "search_tuples",
    "models.condition": "Condition",
    "models.cuts": "Cuts",
    "models.evaluation": "Evaluation",
    "models.forest": "Forest",
    "models.frugal_tree": "FrugalTree",
    "models.groups": "Groups",
    "models.intervals": "Interval",
    "models.ranking": "ScoredTuple TupleRanking",
    "models.reduct": "Reduct",
    "models.rule": "Rule Rules",
    "models.selection": "Selection",
    "models.storage": "from_json load",
    "models.tree": "Split Tree",
    "roughsets.approximations": "approximate",
    "roughsets.grouping": "group_values",
    "roughsets.hitting_sets": "prime_implicants",
    "reducts.find": "all_reducts find_core find_reduct",
    "roughsets.trees": "grow_tree",
    "rules.find": "find_rules",
    "rules.ranges": "find_ranges",
    "table.histogram": "Histogram histogram",
    "table.table": "Table",
}
_MODULES = {name: module for module, names in _NAMES.items() for name in names.split()}

__all__ = sorted(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'discerna' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"discerna.{_MODULES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
