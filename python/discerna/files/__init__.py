"""Reading tables from files."""

from discerna.files.read import read_table

__all__ = ["read_table"]
