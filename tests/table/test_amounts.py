import sys

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import discerna as dc
from tests.calls import CALLS

NUMBERS = np.tile(np.arange(275) * 7.25, 4)
Y = (NUMBERS > 1000).astype(int)
REFUSAL = r"'rate' holds amounts as text, such as .*27\d labels.*convert it to numbers"


def written(form):
    return [form.format(number) for number in NUMBERS]


@pytest.mark.parametrize(
    "texts",
    [
        *map(written, ["{}%", " {:.2f} %", "-{}%", "${:,.2f}", "-${}", "$-{}", "(${:,.2f})"]),
        *map(written, ["£{}k", "R$ {}", "{} €", "USD {}", "{} kr"]),
        [text.replace(".", ",") for text in written("{}\u00a0€")],
        [None, "n/a", "free", 0, *written("${}")[4:]],
    ],
    ids=lambda texts: texts[-1],
)
def test_amounts_in_any_notation_are_refused(texts, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ValueError, match=REFUSAL):
        dc.grow_tree({"rate": texts}, Y)


@pytest.mark.parametrize(
    "container",
    [
        pd.DataFrame,
        lambda data: pd.DataFrame(data).astype({"rate": "category"}),
        lambda data: dd.from_pandas(pd.DataFrame(data), npartitions=3),
        pl.DataFrame,
        pa.table,
    ],
)
def test_amounts_are_refused_in_any_container_and_role(container):
    data = container({"rate": written("{}%"), "y": Y})
    for target, columns in [("y", None), ("y", ["rate"]), ("rate", None)]:
        with pytest.raises(ValueError, match=REFUSAL):
            dc.search_tuples(data, target, columns=columns)


@pytest.mark.parametrize("name", ["grow_tree", "find_rules", "forest", "goal forest", "mdlp cuts"])
def test_every_family_refuses_amounts(name):
    with pytest.raises(ValueError, match=REFUSAL):
        CALLS[name]({"rate": written("{}%"), "x1": NUMBERS}, Y)


def test_a_model_of_the_numbers_refuses_their_text():
    tree = dc.grow_tree({"rate": NUMBERS}, Y)
    with pytest.raises(
        TypeError, match="'rate' holds text, but the model compares it with numbers"
    ):
        tree.predict({"rate": written("{}%")})


@pytest.mark.parametrize(
    "data",
    [
        dc.Table({"rate": written("{}%")}, nominal=["rate"]),
        {"rate": np.where(Y, "20%", "5%")},
        *({"rate": written(form)} for form in ["${0}-${0}", "0-{}%", "{}% cotton", "A{}", "{}"]),
    ],
)
def test_labels_stay_labels(data):
    assert dc.search_tuples(data, Y, columns=["rate"])[0].entropy == 0
