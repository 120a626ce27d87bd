"""Databases to run SQL in. PostgreSQL and MariaDB take part once `.ci/databases` starts them."""

import os
import sqlite3
from contextlib import closing
from decimal import Decimal

import duckdb
import pandas as pd
import pyarrow as pa

SERVERS = os.environ.get("DISCERNA_TEST_SERVERS", "").split()
ENGINES = ["sqlite", "duckdb", *(["postgres", "mariadb"] if SERVERS else [])]

# Arrow's type: (PostgreSQL's, MariaDB's)
_TYPES = {
    "double": ("DOUBLE PRECISION", "DOUBLE"),
    "float": ("REAL", "FLOAT"),
    "int64": ("BIGINT", "BIGINT"),
    "bool": ("BOOLEAN", "BOOLEAN"),
    "string": ("TEXT", "TEXT"),
    "large_string": ("TEXT", "TEXT"),
    "date32": ("DATE", "DATE"),
    "time64": ("TIME", "TIME(6)"),
    "duration": ("INTERVAL", None),
    "timestamp": ("TIMESTAMP", "DATETIME(6)"),
    "zoned": ("TIMESTAMPTZ", "TIMESTAMP(6) NULL"),
}


def run(engine, expression, rows, *, before=(), declared=None):
    """The value of an expression for each row of a pandas or Arrow table.

    The statements `before` run first. `declared` is the type of every column. No session is in UTC.
    """
    if isinstance(rows, pd.DataFrame):
        rows = rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))
        rows = pa.Table.from_pandas(rows, preserve_index=False)
    connect = {"sqlite": _sqlite, "duckdb": _duckdb, "postgres": _postgres, "mariadb": _mariadb}
    with closing(connect[engine](rows, before, declared)) as database:
        cursor = database if engine == "duckdb" else database.cursor()
        cursor.execute(f"SELECT {expression} FROM t")
        return [float(v) if isinstance(v, Decimal) else v for (v,) in cursor.fetchall()]


def _sqlite(rows, before, declared):
    database = sqlite3.connect(":memory:")
    rows.to_pandas().to_sql("t", database, index=False, dtype=declared)
    return database


def _duckdb(rows, before, declared):
    database = duckdb.connect()
    for statement in ("SET TimeZone = 'Asia/Tokyo'", *before):
        database.execute(statement)
    database.register("given" if declared else "t", rows)
    if declared:
        database.execute(f"CREATE TABLE t (x {declared}); INSERT INTO t FROM given")
    return database


def _postgres(rows, before, declared):
    import psycopg

    port, _, password = SERVERS
    database = psycopg.connect(
        host="127.0.0.1", port=port, user="discerna", password=password, dbname="postgres"
    )
    _fill(database, rows, ["SET TIME ZONE 'Asia/Tokyo'", *before], declared, 0, '"')
    return database


def _mariadb(rows, before, declared):
    import pymysql

    _, port, password = SERVERS
    database = pymysql.connect(
        host="127.0.0.1", port=int(port), user="discerna", password=password, database="discerna"
    )
    # The driver drops a time's zone, and MariaDB has no NaN.
    frame = rows.to_pandas()
    for name in frame.select_dtypes("datetimetz"):
        frame[name] = frame[name].dt.tz_convert("Asia/Tokyo")
    rows = pa.Table.from_pandas(frame, preserve_index=False)
    _fill(database, rows, ["SET time_zone = '+09:00'", *before], declared, 1, "`")
    return database


def _fill(database, rows, before, declared, which, quote):
    def column(field):
        kind = "zoned" if getattr(field.type, "tz", None) else str(field.type).partition("[")[0]
        name = quote + field.name.replace(quote, 2 * quote) + quote
        return f"{name} {declared or _TYPES[kind][which]}"

    cursor = database.cursor()
    for statement in before:
        cursor.execute(statement)
    options = ("", "CHARACTER SET utf8mb4")[which]
    cursor.execute(f"CREATE TEMPORARY TABLE t ({', '.join(map(column, rows.schema))}) {options}")
    marks = ", ".join(["%s"] * rows.num_columns)
    cursor.executemany(f"INSERT INTO t VALUES ({marks})", [[*r.values()] for r in rows.to_pylist()])
