"""Where databases differ in meaning. sqlglot knows how each spells names, text and types.

In a template, {0} stands for the column or the value.
"""

from dataclasses import dataclass, replace
from typing import Any

from discerna.table.extras import require
from discerna.table.options import one_of


@dataclass(frozen=True)
class Dialect:
    name: str = ""
    is_null: str = "{0} IS NULL"
    is_known: str = "{0} IS NOT NULL"
    always: str = "TRUE"
    never: str = "FALSE"
    booleans: tuple[str, str] = ("FALSE", "TRUE")

    infinity: str | None = None
    """{0} is the sign."""
    is_nan: str | None = None
    """For a column of numbers. None where NaN cannot be stored."""
    is_nan_of_any_type: str | None = None
    nan_is_greatest: bool = True
    is_single: str | None = None
    """Whether a column holds 32-bit floats. None where all floats have 64 bits."""
    is_widened_single: str | None = "TRUE"
    """The same, for a value that no one would write. None if `is_single` serves there too."""

    as_text: str = "{0}"
    exactly: str = "{0}"
    """Text that compares letter for letter, whatever its collation."""
    exact_label: str = "{0}"
    unwritable_name: str = "\0"
    unwritable_text: str = "\0"

    time_column: str = "{0}"
    time: str | None = None
    """None for bare text, which takes the type of the column that it meets."""
    time_digits: int = 6
    zoned_column: str | None = None
    zoned_time: str | None = None
    """{1} is the seconds since 1970. None if `time` serves."""
    time_of_day: str | None = "CAST('{0}' AS TIME)"
    duration: str | None = None
    """{0} is in microseconds."""


# NaN sorts above all numbers, and so does its negative. This needs no function of any one database.
_ABOVE_BOTH_WAYS = "({0} > 0 AND 0e0 - {0} > 0)"

_DUCKDB = Dialect(
    "duckdb",
    infinity="{0}9e999",
    is_nan="ISNAN({0})",
    is_nan_of_any_type=(
        "(TYPEOF({0}) IN ('FLOAT', 'DOUBLE') AND CAST({0} AS TEXT) IN ('nan', '-nan'))"
    ),
    is_single="TYPEOF({0}) = 'FLOAT'",
    is_widened_single=None,
    as_text="CAST({0} AS TEXT)",
    exactly='{0} COLLATE "C"',
    time_digits=9,
    duration="INTERVAL '{0} microseconds'",
)

PORTABLE = replace(
    _DUCKDB,
    name="",
    # MySQL, Spark and BigQuery take a name in double quotes for text. These words stop them.
    is_null="{0} ISNULL",
    is_known="{0} NOTNULL",
    is_nan=_ABOVE_BOTH_WAYS,
    # COALESCE gives a number the column's type. SQLite's REAL has 64 bits, and others' has 32.
    is_single="COALESCE(16777217, {0}) = 16777216",
    is_widened_single="COALESCE(0.1, {0}) = CAST(0.1 AS REAL)",
    as_text="{0}",
    exactly="{0} || ''",
    # SQLite stops at this too, where it would compare times of different offsets as text.
    zoned_time="TIMESTAMPTZ '{0}+00:00'",
    time_of_day="'{0}'",
)

_NAMED = (
    Dialect(
        "sqlite",
        infinity="{0}9e999",
        exactly="{0} COLLATE BINARY",
        # In UTC, with the fraction set aside, since DATETIME would round it.
        time_column=(
            "DATETIME(SUBSTR({0}, 1, 19) || LTRIM(SUBSTR({0}, 20), '.0123456789')) "
            "|| SUBSTR(PRINTF('%.9f', '0' || SUBSTR({0}, 20)), 2)"
        ),
        time="'{0}'",
        time_digits=9,
        time_of_day="'{0}'",
    ),
    _DUCKDB,
    replace(
        _DUCKDB,
        name="postgres",
        infinity="CAST('{0}Infinity' AS DOUBLE PRECISION)",
        is_nan="{0} = CAST('NaN' AS DOUBLE PRECISION)",
        is_nan_of_any_type=(
            "(CAST(PG_TYPEOF({0}) AS TEXT) IN ('real', 'double precision', 'numeric') "
            "AND CAST({0} AS TEXT) = 'NaN')"
        ),
        is_single="CAST(PG_TYPEOF({0}) AS TEXT) = 'real'",
        time_digits=6,
    ),
    Dialect(
        "mysql",
        # Only a FLOAT loses digits as text.
        is_single="CAST({0} AS CHAR) + 0e0 <> {0}",
        is_widened_single=None,
        as_text="CONVERT({0} USING utf8mb4)",
        exactly="CAST({0} AS BINARY)",
        exact_label="CONVERT({0} USING utf8mb4)",
        time="CAST('{0}' AS DATETIME(6))",
        zoned_column="UNIX_TIMESTAMP({0})",
        zoned_time="{1}",
        time_of_day="CAST('{0}' AS TIME(6))",
    ),
    Dialect(
        "bigquery",
        infinity="CAST('{0}inf' AS FLOAT64)",
        is_nan="IS_NAN({0})",
        # Only NaN differs from itself.
        is_nan_of_any_type="{0} <> {0}",
        nan_is_greatest=False,
        exactly="COLLATE({0}, '')",
        unwritable_name=r"[\0`\\]",
        time_column="CAST({0} AS TIMESTAMP)",
        time="CAST('{0}+00:00' AS TIMESTAMP)",
        duration="INTERVAL {0} MICROSECOND",
    ),
    Dialect(
        "snowflake",
        infinity="CAST('{0}inf' AS DOUBLE)",
        is_nan=_ABOVE_BOTH_WAYS,
        is_nan_of_any_type="(TYPEOF(TO_VARIANT({0})) = 'DOUBLE' AND TO_VARCHAR({0}) = 'NaN')",
        exactly="COLLATE({0}, '')",
        time="CAST('{0}' AS TIMESTAMP_NTZ)",
        time_digits=9,
        zoned_time="CAST('{0} +00:00' AS TIMESTAMP_TZ)",
    ),
    Dialect(
        "spark",
        infinity="CAST('{0}Infinity' AS DOUBLE)",
        is_nan="ISNAN({0})",
        is_nan_of_any_type="(TYPEOF({0}) IN ('float', 'double') AND CAST({0} AS STRING) = 'NaN')",
        is_single="TYPEOF({0}) = 'float'",
        is_widened_single=None,
        exactly="CAST({0} AS BINARY)",
        exact_label="CAST({0} AS BINARY)",
        # Spark fills in ${variables} even inside quotes.
        unwritable_name=r"\0|\$\{",
        unwritable_text=r"\0|\$\{",
        time="CAST('{0}' AS TIMESTAMP_NTZ)",
        zoned_time="CAST('{0}+00:00' AS TIMESTAMP)",
        time_of_day=None,
        duration="INTERVAL '{0} microseconds'",
    ),
    Dialect(
        "tsql",
        always="1 = 1",
        never="1 = 0",
        booleans=("0", "1"),
        is_single="SQL_VARIANT_PROPERTY({0}, 'BaseType') = 'real'",
        is_widened_single=None,
        # Even a binary collation ignores trailing spaces.
        as_text="CAST({0} AS NVARCHAR(MAX))",
        exactly="CAST({0} AS VARBINARY(MAX))",
        exact_label="CAST({0} AS VARBINARY(MAX))",
        # A backslash at the end of a line joins it to the next.
        unwritable_text=r"\0|\\\r?\n",
        time="CAST('{0}+00:00' AS DATETIMEOFFSET)",
        time_digits=7,
    ),
)
_BY_NAME = {dialect.name: dialect for dialect in _NAMED}
_ALIASES = {"postgresql": "postgres", "mariadb": "mysql", "sqlserver": "tsql"}

DIALECTS = tuple(_BY_NAME)


def dialect_named(name: "str | Dialect | None") -> Dialect:
    if isinstance(name, Dialect):
        return name
    if name is None:
        return PORTABLE
    if isinstance(name, str):
        name = _ALIASES.get(name.lower(), name.lower())
    dialect = _BY_NAME[one_of("dialect", name, DIALECTS)]
    sqlglot()
    return dialect


def sqlglot() -> Any:
    return require("sqlglot", "sql", "SQL in a named dialect")
