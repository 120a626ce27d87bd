"""How many joint states a Dask table has, and how much conflict is left within them."""

import math
from typing import Any

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd

from discerna._kernels.histogram import joint_keys
from discerna._kernels.impurity import block_impurities
from discerna.table.arrays import Array, Floats
from discerna.table.counts import Seen, joint_states, minorities
from discerna.table.spread.blocks import SummedBlocks
from discerna.table.spread.parts import summed
from discerna.table.states import Coding, Codings, code_columns, number_states

_MOST_GATHERED = 1_000_000
_MOST_UNMERGED_COPIES = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def census(root: SummedBlocks, codings: Codings) -> tuple[int, float, float]:
    """(the states that occur, the pairs of rows that share a state but not a class, the errors)

    There can be a state for every row. Then Dask's shuffle brings equal states together.
    """
    parts, sizes = root.parts, [coding.cardinality for coding in codings]
    if min(math.prod(sizes) * len(root.class_counts(None)[1]), root.starts[-1]) <= _MOST_GATHERED:
        states, pairs, wrong = parts.add_up_all([(parts.seen([*codings, root.labels]), _tally)])[0]
        return states, pairs, wrong
    no_rows = [Coding(np.empty(0, np.uint8), size) for size in [*sizes, 1]]
    empty = _as_frame(no_rows[:-1], no_rows[-1], None)
    own = parts.each(_as_frame, list(codings), root.labels, parts.weights).tasks()
    frames = [dask.delayed(_or_empty)(task, empty) for task in own]
    frame = dd.from_delayed(frames, empty, verify_meta=False).shuffle("word0")
    states, pairs, wrong = summed(
        [dask.delayed(_tally_frame)(f) for f in frame.to_delayed()]
    ).compute()
    return states, pairs, wrong


def _tally(seen: Seen) -> tuple[int, float, float]:
    starts = seen.starts()
    return (
        len(starts) - 1,
        float(block_impurities(seen.counts, starts, "conflict").sum()),
        minorities(seen.counts, starts),
    )


def _as_frame(codings: list[Coding], labels: Coding, weights: Floats | None) -> Any:
    """Each row's state, class and weight. Rows are merged unless nearly all states differ."""
    classes, words = labels.codes, _packed(codings, len(labels.codes))
    if len(_repeated(words[0], _MOST_UNMERGED_COPIES)):
        (*codes, classes), weights, sizes = Seen.of([*codings, labels], len(classes), weights)
        words = _packed(list(map(Coding, codes, sizes)), len(classes))
    columns = {f"word{at}": word for at, word in enumerate(words)}
    counts = np.ones(len(classes)) if weights is None else weights
    return pd.DataFrame(columns | {"label": classes.astype("u4"), "count": counts}, copy=False)


def _packed(codings: list[Coding], rows: int) -> list[Array]:
    """Each state in as few 64-bit words as hold it. The first word is also a hash of them all."""
    groups: list[list[Coding]] = [[]]
    for coding in codings:
        if math.prod(c.cardinality for c in [*groups[-1], coding]) >= 1 << 63:
            groups.append([])
        groups[-1].append(coding)
    first, *others = (joint_keys(code_columns(group, rows)) for group in groups)
    # Given the other words, each step can be undone, so no two states become one.
    for word in others:
        first *= _MIXER
        first += word
    return [first, *others]


def _repeated(words: Array, most: int) -> Array:
    """The words that occur more than `most` times."""
    words = np.sort(words)
    return np.asarray(words[most:][words[most:] == words[:-most]])


def _or_empty(frame: Any, empty: Any) -> Any:
    return empty if frame is None else frame


def _tally_frame(frame: Any) -> tuple[int, float, float]:
    shared = frame[frame["word0"].isin(_repeated(frame["word0"].to_numpy(), 1))]
    if not len(shared):
        return len(frame), 0.0, 0.0
    *words, labels = (number_states(shared[name].to_numpy(), None) for name in frame.columns[:-1])
    seen = Seen.of(
        [joint_states(words, len(shared)), labels], len(shared), shared["count"].to_numpy()
    )
    states, pairs, wrong = _tally(seen)
    return len(frame) - len(shared) + states, pairs, wrong
