import sys

import duckdb
import pyarrow as pa
import pytest

import discerna as dc
from discerna.sklearn import RuleClassifier
from tests.calls import CALLS, small_table

DATA, Y = small_table(40)
ROWS = pa.table(DATA)


class Once:
    """Has nothing but the protocol, and fails if it is read again."""

    def __init__(self, rows):
        self.left = [rows]

    def __arrow_c_stream__(self, requested_schema=None):
        return self.left.pop().__arrow_c_stream__(requested_schema)


STREAMS = {
    "bare": Once,
    "reader": lambda rows: rows.to_reader(max_chunksize=7),
    "duckdb": duckdb.from_arrow,
}


@pytest.mark.parametrize("stream", STREAMS.values(), ids=STREAMS)
@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_function_takes_a_stream(call, stream):
    assert str(call(stream(ROWS), Y)) == str(call(DATA, Y))


def shown(result):
    rows = result.to_numpy() if isinstance(result, dc.Table) else result
    return str(rows.tolist() if hasattr(rows, "tolist") else rows)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_every_model_reads_a_stream_once(call):
    result, has_classes = call(DATA, Y), not {"maximize", "minimize"} & set(call.fixed)
    names = ["predict", "matches", "apply", "derived", "evaluate"] + ["predict_proba"] * has_classes
    models = [result, *(result[:1] if isinstance(result, dc.Rules) else [])]
    for model in [*models, getattr(result, "best", None)]:
        for name in names:
            if method := getattr(model, name, None):
                more = [Y] if name == "evaluate" and has_classes else []
                assert shown(method(Once(ROWS), *more)) == shown(method(DATA, *more))


@pytest.mark.parametrize("stream", STREAMS.values(), ids=STREAMS)
def test_a_target_or_an_estimator_takes_a_stream(stream):
    target = stream(pa.table({"target": Y}))
    assert str(dc.grow_tree(DATA, target)) == str(dc.grow_tree(DATA, Y))
    found = RuleClassifier().fit(stream(ROWS), Y).predict(stream(ROWS))
    assert found.tolist() == RuleClassifier().fit(ROWS, Y).predict(ROWS).tolist()


def test_a_stream_of_values_is_a_column():
    values = pa.chunked_array([["a"], [None, "b"]])
    assert dc.Table({"x": Once(values)})["x"].tolist() == ["a", None, "b"]
    with pytest.raises(ValueError, match="pass a single column as"):
        dc.Table(Once(values))


def test_the_types_of_a_query():
    query = "select 1.25::decimal(4, 2) d, 7::hugeint h, 'b'::enum('b', 'a') e, date '2024-01-02' t"
    table = dc.Table(duckdb.sql(query))
    assert [str(table[name][0]) for name in table] == ["1.25", "7.0", "b", "2024-01-02"]


def test_a_spent_stream_is_refused_and_an_empty_one_is_not():
    reader = ROWS.to_reader()
    tree = dc.grow_tree(reader, Y)
    with pytest.raises(ValueError, match=r"earlier call.*pyarrow\.table\(stream\)"):
        tree.predict(reader)
    assert tree.predict(duckdb.from_arrow(ROWS).limit(0)).tolist() == []


def test_a_relation_is_read_afresh_by_each_call():
    with duckdb.connect() as database:
        database.execute("create table t as select 1 x")
        relation = database.table("t")
        assert dc.Table(relation)["x"].tolist() == [1]
        database.execute("insert into t values (2)")
        assert dc.Table(relation)["x"].tolist() == [1, 2]


def test_a_stream_without_pyarrow_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ImportError, match=r"reading a Once needs pyarrow.*\[files\]"):
        dc.Table(Once(ROWS))
