import datetime
import sqlite3
import sys
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sqlglot

import discerna as dc
from discerna.models import sql
from tests.models import zoo
from tests.models.databases import ENGINES, run

MODELS = zoo.models() | zoo.prepared_models()
ROWS = pd.concat([zoo.table(), zoo.table(300, shift=500, words=[*zoo.WORDS, "unseen"])])
PORTABLE = [engine for engine in ENGINES if engine != "mariadb"]
SIGNS = ["<", "<=", ">", ">=", "=", "!="]
GROW = {
    "tree": dc.grow_tree,
    "decomposition": dc.decompose,
    "forest": partial(dc.grow_forest, goal=True),
    "rules": partial(dc.find_rules, goal=True),
    "cuts": dc.find_cuts,
    "groups": partial(dc.group_values, columns="x"),
}


def on(*engines):
    """Each engine in its own dialect, and in none where that runs."""
    cases = [(e, e) for e in ENGINES] + [(e, None) for e in PORTABLE]
    return pytest.mark.parametrize(
        ("engine", "dialect"), [case for case in cases if not engines or case[0] in engines]
    )


def assert_agrees(model, rows, engine, dialect, **options):
    expressions = model.to_sql(dialect)
    for output, expected in zoo.outputs(model, rows).items():
        expression = expressions[output] if output else expressions
        assert run(engine, expression, rows, **options) == expected, expression


def assert_matches(text, rows, engine, dialect, **options):
    rule = dc.Rule.parse(text)
    found = run(engine, rule.where_sql(dialect), rows, **options)
    assert found == rule.matches(rows).tolist(), rule.where_sql(dialect)


@on()
@pytest.mark.parametrize("name", MODELS)
def test_sql_gives_what_the_model_does(name, engine, dialect):
    model = MODELS[name]
    rows = ROWS.replace({zoo.REAL: {np.inf: 1e100}}) if engine == "mariadb" else ROWS
    if isinstance(model, dc.Reduct | dc.Selection | dc.TupleRanking):
        for column, expression in model.to_sql(dialect).items():
            assert run(engine, expression, rows) == run(engine, "*", rows[[column]])
    else:
        assert_agrees(model, rows, engine, dialect)


def expressions_of(model, dialect):
    expressions = model.to_sql(dialect)
    return list(expressions.values()) if isinstance(expressions, dict) else [expressions]


if "mariadb" in ENGINES:

    @pytest.mark.parametrize("name", [*MODELS, "backslash"])
    def test_mariadb_stops_at_sql_of_no_dialect(name):
        import pymysql

        model = MODELS.get(name) or dc.Rule.parse('`a\\") OR 1 -- ` > 1')
        for expression in expressions_of(model, None):
            with pytest.raises(pymysql.ProgrammingError, match="syntax"):
                run("mariadb", expression, ROWS[["whole"]])


@pytest.mark.parametrize("dialect", sql.DIALECTS)
def test_every_dialect_parses_and_reads_only_the_models_columns(dialect):
    written = 'x is missing and f <= 0.1 and f < inf and t >= 2024-01-01T12:00 and s = "a\\\\\'"'
    zoned = dc.grow_tree(pd.DataFrame({"t": hours("Europe/Oslo")}), np.arange(48) > 20)
    for model in (*MODELS.values(), dc.Rule.parse(written), zoned):
        for expression in expressions_of(model, dialect):
            query = sqlglot.parse_one(f"SELECT {expression}", read=dialect)
            names = {column.name for column in query.find_all(sqlglot.exp.Column)}
            assert len(query.expressions) == 1
            assert names
            assert names <= {*ROWS, "x", "f", "t", "s"}


AWKWARD = ["a\\", "\\' OR 1 -- ", "a\\nb", "a\nb", "50%", 'q"`]', "é😀", "'''"]


@pytest.mark.parametrize("dialect", ["duckdb", "bigquery", "snowflake", "spark", "tsql"])
@pytest.mark.parametrize("text", AWKWARD)
def test_text_parses_back_as_itself(text, dialect):
    assert sqlglot.parse_one(sql.literal(text, dialect), read=dialect).name == text


@on()
def test_text_stays_text(engine, dialect):
    rows = pd.DataFrame({'a\\"` b': AWKWARD})
    tree = dc.grow_tree(rows, AWKWARD[::-1], criterion="gini")
    assert tree.predict(rows).tolist() == AWKWARD[::-1]
    assert_agrees(tree, rows, engine, dialect)
    other_escapes = {
        "postgres": "SET standard_conforming_strings = off",
        "mariadb": "SET sql_mode = 'NO_BACKSLASH_ESCAPES'",
    }
    if dialect in other_escapes:
        assert_agrees(tree, rows, engine, dialect, before=[other_escapes[dialect]])


@on()
def test_a_case_blind_collation_changes_nothing(engine, dialect):
    blind = (
        "CREATE COLLATION blind (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"
    )
    options = {
        "sqlite": {"declared": "TEXT COLLATE NOCASE"},
        "duckdb": {"declared": "TEXT COLLATE NOCASE.NOACCENT"},
        "postgres": {"declared": "TEXT COLLATE blind", "before": [blind]},
        "mariadb": {"declared": "VARCHAR(9) CHARACTER SET latin1"},
    }[engine]
    labels = ["AA", "Aa", "aa", "aa ", "e", "é"]
    tree = dc.grow_tree({"x": labels}, range(6), criterion="gini")
    rows = pd.DataFrame({"x": [*labels, " E", "aA", None]})
    if (engine, dialect) == ("duckdb", None):
        with pytest.raises(Exception, match="different collation"):
            assert_agrees(tree, rows, engine, dialect, **options)
        plain = dc.grow_tree({"x": ["aa", "e"]}, [0, 1], criterion="gini")
        assert_agrees(plain, rows.drop(5), engine, dialect, **options)
        return
    assert_agrees(tree, rows, engine, dialect, **options)
    for text in ("x = aa", "x != 'é'"):
        assert_matches(text, rows, engine, dialect, **options)


@on()
@pytest.mark.parametrize(
    "x",
    [
        [0.3, np.nextafter(0.3, 1)],
        np.array([0.1, np.nextafter(np.float32(0.1), 1)], "f4"),
        np.array(["2024-01-01", "2024-01-02"], "M8[s]"),
        np.array(["2024-01-01T00:00:00.5", "2024-01-01T00:00:00.500001"], "M8[us]"),
    ],
)
def test_neighbouring_values_stay_apart(x, engine, dialect):
    frame = pd.DataFrame({"x": x})
    rule = dc.find_rules(frame, [1, 0], goal=1)[0]
    assert run(engine, rule.where_sql(dialect), frame) == [1, 0]
    assert run(engine, f"NOT {rule.where_sql(dialect)}", frame) == [0, 1]


@on()
def test_infinities(engine, dialect):
    rows = pd.DataFrame({"x": [-np.inf, -1e308, 0, np.inf, None]})
    learned = dc.find_rules(rows[:2], [1, 0], goal=1)[0]
    rows = rows[~np.isinf(rows.x)] if engine == "mariadb" else rows
    if (engine, dialect) == ("postgres", None):
        with pytest.raises(Exception, match="out of range"):
            run(engine, learned.to_sql(), rows)
        return
    assert_agrees(learned, rows, engine, dialect)
    for sign in SIGNS:
        for bound in ("inf", "-inf"):
            assert_matches(f"x {sign} {bound}", rows, engine, dialect)


@on("duckdb", "postgres")
@pytest.mark.parametrize("missing_goes_with", [1.0, 3.0, None])
@pytest.mark.parametrize("name", GROW)
def test_nan_is_missing(name, missing_goes_with, engine, dialect):
    x = np.array([1, 2, 3, np.nan])
    data, labels = pa.table({"x": x}), (x == missing_goes_with) | np.isnan(x)
    assert_agrees(GROW[name](data, labels), data, engine, dialect)


@on()
@pytest.mark.parametrize(
    "x",
    [
        [1.5, np.nan, -np.nan, None],
        pa.array([1.5, np.nan, None], pa.float32()),
        ["nan", "NaN", None],
        [1, None],
        [datetime.date(2024, 1, 1), None],
    ],
)
@pytest.mark.parametrize("text", ["x is missing", "x is known"])
def test_a_written_test_for_missing_fits_any_type(text, x, engine, dialect):
    if (engine, dialect) == ("postgres", None):
        with pytest.raises(Exception, match="function typeof"):
            assert_matches(text, pa.table({"x": x}), engine, dialect)
    else:
        assert_matches(text, pa.table({"x": x}), engine, dialect)


@on()
@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("bound", [0.1, 0.7, -27.1, 10000000.7])
def test_a_written_decimal_means_the_nearest_of_the_columns_type(bound, dtype, engine, dialect):
    nearest = np.array(bound, dtype)
    x = [nearest, np.nextafter(nearest, np.inf), np.nextafter(nearest, -np.inf)]
    # SQLite keeps no sign that a value had 32 bits, so there its digits decide.
    if engine != "sqlite" or bound > 1e7:
        x.append(np.float32(bound))
    if engine == "sqlite" and bound > 1e7:
        dtype = "f8"
    rows = pd.DataFrame({"x": np.array(x, dtype)})
    for sign in SIGNS:
        assert_matches(f"x {sign} {bound}", rows, engine, dialect)
    assert_matches(f"x < {bound} or x > {bound} or missing", rows, engine, dialect)


def hours(zone=None):
    """Across the night on which Europe's clocks go back."""
    return pd.date_range("2024-10-26", periods=48, freq="h", tz="UTC").tz_convert(zone)


@on()
@pytest.mark.parametrize("name", GROW)
def test_zoned_times_do_not_depend_on_the_session(name, engine, dialect):
    rows = pd.DataFrame({"x": hours("Europe/Oslo").repeat(8)})
    model = GROW[name](rows, np.arange(len(rows)) >= 25 * 8)
    if (engine, dialect) == ("sqlite", None):
        with pytest.raises(sqlite3.OperationalError, match="syntax"):
            assert_agrees(model, rows, engine, dialect)
    else:
        assert_agrees(model, rows, engine, dialect)


@on()
@pytest.mark.parametrize("kind", ["date", "s", "us", "zoned"])
@pytest.mark.parametrize("bound", ["2024-10-27", "2024-10-27T12:00", "2024-10-27T11:59:59.75"])
def test_a_written_time_fits_any_type_of_time(bound, kind, engine, dialect):
    zone = "UTC" if (engine, dialect) == ("sqlite", None) else "Europe/Oslo"
    x = {
        "date": [datetime.date(2024, 10, day) for day in (26, 27, 28)],
        "s": hours().as_unit("s"),
        "us": hours().append(hours() - pd.Timedelta("250ms")),
        "zoned": hours(zone),
    }[kind]
    rows = pd.DataFrame({"x": x})
    for sign in SIGNS:
        rule = dc.Rule.parse(f"x {sign} {bound}")
        # MariaDB shows its clients a TIMESTAMP as a naive time of the session.
        is_shown = engine == "mariadb" and kind == "zoned"
        read = {"x": x.tz_convert("Asia/Tokyo").tz_localize(None)} if is_shown else rows
        assert run(engine, rule.where_sql(dialect), rows) == rule.matches(read).tolist(), sign


@on("duckdb", "postgres")
def test_durations(engine, dialect):
    rows = pd.DataFrame({"x": np.array([1, 2, 3], "m8[us]")})
    for sign in SIGNS:
        for bound in ("2 microseconds", "2500 nanoseconds"):
            assert_matches(f"x {sign} {bound}", rows, engine, dialect)


@on()
def test_times_of_day(engine, dialect):
    times = [datetime.time(9), datetime.time(9, 0, 0, 500), datetime.time(17, 30), None]
    rows = pd.DataFrame({"x": times})
    tree = dc.grow_tree(rows, range(4), criterion="gini")
    assert len(tree.leaves) == 4
    assert_agrees(tree, rows, engine, dialect)


@on()
def test_a_deep_tree_and_several_targets(engine, dialect):
    frame = pd.DataFrame({"x": range(120), "a": np.arange(120) % 2, "b": np.arange(120) % 3 == 0})
    expressions = dc.grow_tree(frame, ["a", "b"], criterion="gini").to_sql(dialect)
    found = {name: run(engine, own, frame) for name, own in expressions.items()}
    assert found == frame[["a", "b"]].to_dict("list")


@pytest.mark.parametrize("name", ["tree", "written_rule", "cuts", "reduct"])
def test_an_absent_column_is_an_error_in_sqlite(name):
    for expression in expressions_of(MODELS[name], "sqlite"):
        with pytest.raises(sqlite3.OperationalError, match="no such column"):
            run("sqlite", expression, ROWS[["cost"]])


@on()
@pytest.mark.parametrize("kind", ["tree", "decomposition", "forest", "rules", "cuts"])
def test_intervals_are_tested_as_their_text(kind, engine, dialect):
    ages = np.arange(1, 91)
    rows = pd.DataFrame({"x": pd.cut(ages, [0, 18, 65, 120])})
    model = GROW[kind](rows, (ages > 18) & (ages <= 65))
    expected = model.apply(rows)["x"] if kind == "cuts" else model.predict(rows)
    assert len(set(expected)) > 1
    assert run(engine, expressions_of(model, dialect)[0], rows.astype(str)) == expected.tolist()


@pytest.mark.parametrize("dialect", [None, *sql.DIALECTS])
def test_what_sql_cannot_know_is_refused(dialect):
    with pytest.raises(ValueError, match="order of the labels of 'size'; list those"):
        dc.Rule.parse("size <= M").where_sql(dialect)
    bins = pd.period_range("2024", periods=2, freq="M").repeat(20).astype(object)
    for x, y in ((bins, np.arange(40) < 20), (np.arange(40) // 20, bins)):
        with pytest.raises(TypeError, match=r"no literal for Period.*astype\(str\)"):
            dc.grow_tree({"x": x}, y).to_sql(dialect)
    with pytest.raises(TypeError, match="times of day as text"):
        sql.literal(datetime.time(9, tzinfo=datetime.UTC), dialect)


@pytest.mark.parametrize(
    ("value", "dialect", "message"),
    [
        (np.inf, "mysql", "finite"),
        (np.timedelta64(1, "s"), "sqlite", "durations as numbers"),
        ("${user}", "spark", "cannot hold"),
        ("a\\\nb", "tsql", "cannot hold"),
        ("a\0", None, "NUL"),
    ],
)
def test_a_value_that_a_dialect_lacks_is_refused(value, dialect, message):
    with pytest.raises((TypeError, ValueError), match=message):
        sql.literal(value, dialect)


def test_the_names_of_dialects():
    tree = MODELS["tree"]
    for alias, name in {"PostgreSQL": "postgres", "MariaDB": "mysql", "sqlserver": "tsql"}.items():
        assert tree.to_sql(alias) == tree.to_sql(name) != tree.to_sql()
    for wrong in ("oracle", "", 3):
        with pytest.raises(ValueError, match="dialect must be one of 'sqlite'"):
            tree.to_sql(wrong)


def test_only_a_named_dialect_needs_sqlglot(monkeypatch):
    monkeypatch.setitem(sys.modules, "sqlglot", None)
    assert sql.identifier("a b") == '"a b"'
    assert MODELS["oblique_tree"].to_sql().startswith("CASE")
    with pytest.raises(ImportError, match=r"needs sqlglot.*\[sql\]"):
        MODELS["tree"].to_sql("mysql")
