"""Labels that are no numbers, text or dates are saved, printed and recognized like any other."""

import datetime
import ipaddress
import uuid
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import discerna as dc
from discerna.models.encoding import decode, encode

STEPS = np.arange(60) % 4
DAYS = pd.date_range("2024-03-29", periods=5)
EAST = datetime.timezone(datetime.timedelta(hours=2))


def _cut(edges, **options):
    return pd.cut(edges[STEPS] + (edges[1] - edges[0]) / 2, edges, **options)


def _objects(labels):
    return pd.Series([labels[step] for step in STEPS], dtype=object)


COLUMNS = {
    "cut": _cut(np.array([0, 5, 10, 20, 100])),
    "cut with infinities": pd.cut(STEPS, [-np.inf, 0.5, 1.5, 2.5, np.inf], right=False),
    "qcut": pd.qcut(STEPS / 3, 4),
    "unordered cut": pd.cut(STEPS, 4).as_unordered(),
    "cut of dates": _cut(DAYS),
    "cut across a clock change": _cut(DAYS.tz_localize("Europe/Oslo")),
    "cut at an offset": _cut(DAYS.tz_localize(EAST)),
    "cut of durations": _cut(DAYS - DAYS[0]),
    "time": _objects([datetime.time(8 + step, 30, 0, step) for step in range(4)]),
    "zoned time": _objects([datetime.time(8 + step, tzinfo=EAST) for step in range(4)]),
    "uuid": _objects([uuid.UUID(int=step) for step in range(4)]),
    "period": _objects(list(pd.period_range("2024Q1", periods=4, freq="Q"))),
    "decimal among text": _objects([Decimal("0.1"), Decimal("0.2"), "low", "high"]),
}
SEARCHES = [dc.grow_tree, dc.decompose, dc.find_rules, dc.grow_forest]


def _frame(name):
    return pd.DataFrame({"x": COLUMNS[name], "y": STEPS < 2})


@pytest.mark.parametrize("name", COLUMNS)
@pytest.mark.parametrize("search", SEARCHES)
def test_a_saved_model_predicts_from_the_labels_or_their_text(name, search):
    frame = _frame(name)
    model = search(frame, "y")
    again = dc.from_json(model.to_json())
    assert (again.to_text(), again.to_json()) == (model.to_text(), model.to_json())
    for rows in (frame, {"x": [str(label) for label in frame["x"]]}):
        assert again.predict(rows).tolist() == frame["y"].tolist()


@pytest.mark.parametrize("name", COLUMNS)
def test_saved_cuts_groups_and_classes(name):
    frame = _frame(name)
    for model in (dc.find_cuts(frame, "y"), dc.group_values(frame, "y", columns="x")):
        again = dc.from_json(model.to_json())
        assert again.apply(frame)["x"].tolist() == model.apply(frame)["x"].tolist()
    tree = dc.from_json(dc.grow_tree({"step": STEPS}, frame["x"]).to_json())
    assert tree.predict({"step": STEPS}).tolist() == frame["x"].tolist()


@pytest.mark.parametrize("name", COLUMNS)
def test_a_printed_tree_reads_back(name):
    frame = _frame(name)
    tree = dc.FrugalTree.parse(str(dc.grow_forest(frame, "y").best))
    assert tree.predict(frame).tolist() == frame["y"].tolist()


@pytest.mark.parametrize("zone", ["Europe", "Nowhere/Else", "../Oslo"])
def test_an_interval_in_an_unknown_zone_counts_as_damage(zone):
    plain = encode(COLUMNS["cut across a clock change"][0], [])
    plain["interval"][-1] = zone
    with pytest.raises((LookupError, ValueError)):
        decode(plain, [])


def test_a_label_that_cannot_be_saved_is_named():
    hosts = _objects([ipaddress.ip_address(step) for step in range(4)])
    with pytest.raises(TypeError, match=r"type IPv4Address; convert .*astype\(str\)"):
        dc.grow_tree({"x": hosts}, STEPS < 2).to_json()
    assert dc.from_json(dc.grow_tree({"x": hosts.astype(str)}, STEPS < 2).to_json())
