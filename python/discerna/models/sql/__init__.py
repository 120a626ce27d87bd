"""Models as SQL that gives what `predict` gives, or else is refused."""

from discerna.models.sql.dialects import DIALECTS, dialect_named
from discerna.models.sql.expressions import case, kept_columns, outcomes
from discerna.models.sql.literals import identifier, literal
from discerna.models.sql.predicates import conjunction, predicate

__all__ = [
    "DIALECTS",
    "case",
    "conjunction",
    "dialect_named",
    "identifier",
    "kept_columns",
    "literal",
    "outcomes",
    "predicate",
]
