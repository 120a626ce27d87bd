"""Models as plain JSON values. Only the classes listed here are ever built from them."""

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from discerna.models.bin_table import BinCounts
from discerna.models.binary_branches import BinaryBranches
from discerna.models.binning import Binning
from discerna.models.condition import Condition
from discerna.models.costs import Costs
from discerna.models.cuts import Cuts, Step
from discerna.models.domain import Domain
from discerna.models.forest import Forest
from discerna.models.form import Factor, Form, Term
from discerna.models.frugal_tree import FrugalTree
from discerna.models.goal import Goal
from discerna.models.groups import Groups, Merge
from discerna.models.heaven import Heaven, Objective
from discerna.models.intervals import Interval
from discerna.models.leaves import Leaf
from discerna.models.nodes import Nodes
from discerna.models.objects import BUILDERS, as_plain
from discerna.models.ranking import ScoredTuple, TupleRanking
from discerna.models.reduct import Reduct
from discerna.models.rule import Rule, Rules
from discerna.models.scoring import Goals
from discerna.models.selection import Selection
from discerna.models.separation import Separation
from discerna.models.soundness import built, field_types
from discerna.models.source import Source
from discerna.models.state_branches import StateBranches
from discerna.models.tree import Tree
from discerna.table.values import Written, as_numpy_time

# A file names a part by its tag, and its fields as the class does. To rename or drop a field, or
# to change its meaning, add a step to migrations.py. A new field needs only a default.
KINDS: dict[str, Any] = {
    "BinCounts": BinCounts,
    "BinaryBranches": BinaryBranches,
    "Binning": Binning,
    "Condition": Condition,
    "Costs": Costs,
    "Cuts": Cuts,
    "Domain": Domain,
    "Factor": Factor,
    "Forest": Forest,
    "Form": Form,
    "FrugalTree": FrugalTree,
    "Goal": Goal,
    "Goals": Goals,
    "Groups": Groups,
    "Heaven": Heaven,
    "Interval": Interval,
    "Leaf": Leaf,
    "Merge": Merge,
    "Nodes": Nodes,
    "Objective": Objective,
    "Reduct": Reduct,
    "Rule": Rule,
    "Rules": Rules,
    "ScoredTuple": ScoredTuple,
    "Selection": Selection,
    "Separation": Separation,
    "Source": Source,
    "StateBranches": StateBranches,
    "Step": Step,
    "Term": Term,
    "Tree": Tree,
    "TupleRanking": TupleRanking,
}
_TAGS = {kind: tag for tag, kind in KINDS.items()}
_SHARED = (Goal, Heaven, Source)
_ARRAY_TYPE = re.compile(r"[<>|]([biuf][1248]|O|[mM]8\[([1-9]\d{0,3})?(D|h|m|s|ms|us|ns)\])")


def encode(value: Any, shared: list[Any]) -> Any:
    """`shared` lists the goals and sources written so far, to which later parts refer back."""
    kind: Any = type(value)
    if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
        return value
    if kind in (float, Written):
        return {"float" if kind is float else "written": repr(float(value))}
    if kind in _TAGS:
        if kind in _SHARED and value in shared:
            return {"same": shared.index(value)}
        fields = {name: encode(getattr(value, name), shared) for name in field_types(kind)}
        if kind in _SHARED:
            shared.append(value)
        return {"kind": _TAGS[kind], **fields}
    if isinstance(value, tuple | list):
        return [encode(item, shared) for item in value]
    if isinstance(value, Mapping):
        return {"map": [encode(item, shared) for item in value.items()]}
    if isinstance(value, str | bytes):
        return str(value) if isinstance(value, str) else {"bytes": value.hex()}
    if (plain := as_plain(value)) is not None:
        return {plain[0]: encode(plain[1], shared)}
    return _encode_array(value if isinstance(value, np.ndarray) else as_numpy_time(value), shared)


def _encode_array(value: Any, shared: list[Any]) -> dict[str, Any]:
    if not isinstance(value, np.ndarray | np.generic) or not _ARRAY_TYPE.fullmatch(value.dtype.str):
        raise TypeError(
            f"cannot save the value {value!r}, of the type {type(value).__name__}; convert its "
            "column to text, as by .astype(str), and train again"
        )
    flat = np.ravel(value)
    items = (flat.view(np.int64) if flat.dtype.kind in "mM" else flat).tolist()
    if flat.dtype.kind in "fO":
        items = encode(items, shared)
    return {"array": flat.dtype.str, "shape": list(value.shape), "values": items}


def decode(value: Any, shared: list[Any]) -> Any:
    if isinstance(value, list):
        return tuple(decode(item, shared) for item in value)
    if not isinstance(value, dict):
        return value
    if "kind" in value:
        kind = KINDS[value["kind"]]
        given = [name for name in field_types(kind) if name in value]
        part = built(kind, {name: decode(value[name], shared) for name in given})
        if kind in _SHARED:
            shared.append(part)
        return part
    if "array" in value:
        return _decode_array(value, shared)
    ((tag, content),) = value.items()
    if tag in BUILDERS:
        return BUILDERS[tag](*decode(content, shared))
    readers: dict[str, Any] = {
        "float": float,
        "written": Written,
        "bytes": bytes.fromhex,
        "same": shared.__getitem__,
        "map": lambda pairs: dict(decode(pairs, shared)),
    }
    return readers[tag](content)


def _decode_array(value: dict[str, Any], shared: list[Any]) -> Any:
    if not _ARRAY_TYPE.fullmatch(value["array"]):
        raise ValueError(f"no array has the type {value['array']!r}")
    dtype, items = np.dtype(value["array"]).newbyteorder("="), value["values"]
    # An axis of length 0 would let the others be any length at no cost to the file.
    if any(length > len(items) for length in value["shape"]):
        raise ValueError("an array is longer than its values")
    items = decode(items, shared) if dtype.kind in "fO" else items
    with np.errstate(over="raise"):
        flat = np.fromiter(items, np.int64 if dtype.kind in "mM" else dtype)
    array = (flat.view(dtype) if dtype.kind in "mM" else flat).reshape(value["shape"])
    return array if array.ndim else array[()]
