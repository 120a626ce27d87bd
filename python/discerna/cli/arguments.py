"""The commands and their options. An option that is not given keeps its function's default."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

import numpy as np

import discerna
from discerna.cuts.find import METHODS as CUT_METHODS
from discerna.models.sql import DIALECTS

Options = dict[str, dict[str, Any]]


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"discerna: {' '.join(message.split())}; see {self.prog} --help\n")


def _whole_or(**words: Any) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        try:
            return words[text] if text in words else int(text)
        except ValueError:
            wanted = " or ".join(["a whole number", *words])
            raise argparse.ArgumentTypeError(f"give {wanted}, not {text!r}") from None

    return parse


def _whole(purpose: str, **words: Any) -> dict[str, Any]:
    return {"type": _whole_or(**words), "metavar": "N", "help": purpose}


def _real(purpose: str) -> dict[str, Any]:
    return {"type": float, "metavar": "X", "help": purpose}


def _risk(text: str) -> float | None:
    try:
        return None if text == "none" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"give a number or none, not {text!r}") from None


def _several(purpose: str, metavar: str = "NAME") -> dict[str, Any]:
    return {"nargs": "+", "action": "extend", "metavar": metavar, "help": purpose}


class _Assignments(argparse.Action):
    """NAME=VALUE words, as a dict."""

    def __call__(self, _: Any, namespace: Any, values: Any, option: Any = None) -> None:
        setattr(namespace, self.dest, getattr(namespace, self.dest, {}) | dict(values))


def _assigned(purpose: str, metavar: str, read: Callable[[str], Any]) -> dict[str, Any]:
    def parse(text: str) -> tuple[str, Any]:
        name, _, value = text.rpartition("=")
        with suppress(ValueError):
            if name:
                return name, read(value)
        raise argparse.ArgumentTypeError(f"give {metavar}, not {text!r}")

    return _several(purpose, metavar) | {"action": _Assignments, "type": parse}


def _cuts(text: str) -> list[Any]:
    try:
        return [int(cut) if cut.lstrip("-").isdigit() else float(cut) for cut in text.split(",")]
    except ValueError:
        return list(np.array(text.split(","), "datetime64"))


def _switch(purpose: str) -> dict[str, Any]:
    return {"action": argparse.BooleanOptionalAction, "help": purpose}


def _choice(*choices: str) -> dict[str, Any]:
    return {"choices": choices, "help": f"default: {choices[0]}"}


_BEAM = _whole("the candidates kept at each step, or auto or all", auto="auto", all=None)
_CRITERION = _choice("discernibility", "entropy", "gini")
_GOAL = {"metavar": "CLASS", "help": "the class to look for"}
_SECONDS = _real("seconds for the exact search")
_TOLERANCE = _real("the share of pairs that may stay undiscerned")
_ALPHA = {
    "type": _risk,
    "metavar": "X",
    "help": "the risk of reporting what is only chance, or none for no such test",
}
_LEAF_SIZE = _real("at least this many rows a leaf, or this share of the rows")
_CANDIDATES = _whole("choose among only this many quantiles a column")
_SEED = _whole("the seed of a random method")
_BINNING: Options = {
    "bin": {
        "choices": list(CUT_METHODS),
        "metavar": "METHOD",
        "help": f"first bin numbers and dates by one of: {', '.join(CUT_METHODS)}",
    },
    "bins": _whole("at most this many bins a column"),
}

READING: Options = {
    "header": {"choices": ["names", "goals", "none"], "help": "goals: + - ! X mark the columns"},
    "separator": {"metavar": "CHAR", "help": "a character, or tab"},
    "decimal": {"choices": [".", ","], "metavar": "MARK", "help": "a point or a comma"},
    "date_format": {"metavar": "FORMAT", "help": "such as %%d/%%m/%%Y"},
    "encoding": {"metavar": "NAME", "help": "such as cp1251"},
    "sheet": {"metavar": "NAME", "help": "a workbook's sheet, or its place from 0"},
    "skip": _whole("the lines above the header"),
    "skip_footer": _whole("the lines below the last row"),
    "missing": _several("further markers of a missing value", "TEXT"),
    "not_missing": _several("usual markers that are values here", "TEXT"),
    "text": _several("columns to keep as they are written"),
    "nominal": _several("columns of numbers or dates that are labels"),
    "weights": {"metavar": "NAME", "help": "the column of row weights"},
}
EVERY_SEARCH: Options = {
    "target": {"metavar": "NAME", "help": "the column of classes"},
    "columns": _several("search only these columns"),
    "exclude": _several("search all but these columns"),
    "n_jobs": _whole("threads"),
    "progress": _switch("show a progress bar"),
}
SEARCHES: dict[str, tuple[str, Options]] = {
    "cuts": (
        "cut the columns of numbers and dates into bins",
        {
            "method": _choice(*CUT_METHODS),
            "criterion": _CRITERION,
            "bins": _BINNING["bins"],
            "candidates": _CANDIDATES,
            "min_bin_size": _real("at least this many rows a bin, or this share of the rows"),
            "max_cuts": _whole("at most this many cuts in all"),
            "tolerance": _TOLERANCE,
            "prune": _switch("drop the cuts that others make needless"),
            "fixed": _assigned("cuts that always stay", "NAME=CUT,CUT", _cuts),
            "alpha": _real("ChiMerge's significance level"),
            "max_depth": _whole("for local, at most this many levels"),
            "min_bucket": _whole("for oner, the least rows of a bin's largest class"),
            "depth": _whole("for natural, how often a range is divided"),
            "sevens": _choice("equal", "2-3-2"),
            "random_state": _SEED,
            "time_limit": _SECONDS,
        },
    ),
    "tuples": (
        "rank small sets of columns by what they tell about the target",
        {
            "max_size": _whole("at most this many columns a tuple"),
            "beam": _BEAM,
            "top": _whole("the tuples to keep"),
            "rank": _choice("reliable", "entropy"),
            "alpha": _ALPHA,
            **_BINNING,
        },
    ),
    "reduct": (
        "find a minimal set of columns that discerns the classes",
        {
            "exact": {"action": "store_true", "help": "seek the smallest"},
            "max_size": _whole("at most this many columns"),
            "criterion": _choice("discernibility", "entropy"),
            "tolerance": _TOLERANCE,
            "time_limit": _SECONDS,
            **_BINNING,
        },
    ),
    "tree": (
        "grow a decision tree",
        {
            "criterion": _CRITERION,
            "max_depth": _whole("at most this many levels"),
            "min_leaf_size": _LEAF_SIZE,
            "alpha": _ALPHA,
            "degree": _whole("1 allows hyperplanes, and 2 quadrics"),
            "max_size": _whole("at most this many columns in one of those"),
            "prune": _switch("drop the splits that change no prediction"),
        },
    ),
    "rules": (
        "find short rules for one class",
        {
            "goal": _GOAL,
            "method": _choice("search", "ranges"),
            "score": _choice("balanced", "accuracy", "plan", "monitor", "novel", "either"),
            "support": _real("the least share of the rows that a rule selects"),
            "alpha": _ALPHA,
            "max_conditions": _whole("at most this many conditions a rule"),
            "top": _whole("the rules to keep"),
            "cut": _real("drop rules that score under this share of the best"),
            "max_overlap": _real("the most that a rule may repeat a better one"),
            "candidates": _CANDIDATES,
            "bins": _whole("for ranges, the bins a column"),
            "edges": _choice("width", "quantile"),
            "beam": _BEAM,
        },
    ),
    "forest": (
        "grow fast-and-frugal trees, for a class or for goals",
        {
            "goal": _GOAL,
            "maximize": _several("goals that are better higher"),
            "minimize": _several("goals that are better lower"),
            "method": _choice("search", "polarize"),
            "max_depth": _whole("at most this many levels, or none", none=None),
            "min_leaf_size": _LEAF_SIZE,
            "alpha": _ALPHA,
            "aim": _choice("balanced_accuracy", "accuracy", "cost"),
            "cue_costs": _assigned("what it costs to look at a column", "NAME=COST", float),
            "outcome_costs": _assigned(
                "what a hit, false_alarm, miss or correct_rejection costs", "OUTCOME=COST", float
            ),
            "sensitivity_weight": _real("the weight of sensitivity against specificity"),
            "coverage": _real("for goals, the least share of rows in the best leaf"),
            "scale": _choice("auto", "range", "rank"),
            "beam": _BEAM,
            "candidates": _CANDIDATES,
            "cohen": _real("for polarize, the least span of a bin, in standard deviations"),
            "support": _real("for polarize, the exponent of a range's score"),
            "random_state": _SEED,
        },
    ),
}
_FILE_HELP = "a CSV, TSV, Excel, ARFF or Parquet file, gzipped or not"


def build_parser() -> Parser:
    parser = Parser(prog="discerna", description=discerna.__doc__)
    parser.add_argument("--version", action="version", version=discerna.__version__)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (purpose, options) in SEARCHES.items():
        search = commands.add_parser(name, help=purpose, description=purpose)
        search.add_argument("file", metavar="FILE", help=_FILE_HELP)
        _add(search.add_argument_group("search"), EVERY_SEARCH | options)
        output = search.add_argument_group("output")
        form = output.add_mutually_exclusive_group()
        form.add_argument("--json", action="store_true", help="print the model as JSON")
        form.add_argument("--sql", action="store_true", help="print the model as SQL")
        output.add_argument(
            "--dialect", metavar="NAME", help=f"the SQL of one of: {', '.join(DIALECTS)}"
        )
        output.add_argument("--save", metavar="PATH", help="save the model, for predict")
        search.set_defaults(plot=None)
        if name != "reduct":
            output.add_argument("--plot", metavar="PATH", help="draw it, as .png, .svg or .pdf")
        _add(search.add_argument_group("reading"), READING)
    purpose = "apply a saved model to a file, and print the result as CSV"
    predict = _using_a_model(commands, "predict", purpose, "weights")
    predict.add_argument("--json", action="store_true", help="print a JSON object for each row")
    predict.add_argument("--proba", action="store_true", help="add each class's probability")
    predict.add_argument("--keep", default=[], **_several("columns to print too, as written"))
    purpose = "score a saved model on a file that has the answers"
    evaluate = _using_a_model(commands, "evaluate", purpose)
    evaluate.add_argument("--target", metavar="NAME", help="default: as in training")
    evaluate.add_argument("--goal", **_GOAL)
    return parser


def _using_a_model(commands: Any, name: str, purpose: str, *without: str) -> Any:
    command = commands.add_parser(name, help=purpose, description=purpose)
    command.add_argument("model", metavar="MODEL", help="a file made by --save")
    command.add_argument("file", metavar="FILE", help=_FILE_HELP)
    command.add_argument(
        "--values",
        choices=["raw", "bins"],
        help="for a model of binned columns: what the file holds",
    )
    # The model says what each column is.
    reading = {n: own for n, own in READING.items() if n not in ("text", "nominal", *without)}
    _add(command.add_argument_group("reading"), reading)
    return command


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(arguments: argparse.Namespace, options: Options) -> dict[str, Any]:
    return {name: value for name, value in vars(arguments).items() if name in options}


def reading_options(arguments: argparse.Namespace) -> dict[str, Any]:
    options = given(arguments, READING)
    if options.get("header") == "none":
        options["header"] = None
    if options.get("separator") in ("tab", r"\t"):
        options["separator"] = "\t"
    return options


def _add(group: Any, options: Options) -> None:
    for name, settings in options.items():
        group.add_argument(flag(name), default=argparse.SUPPRESS, **settings)
