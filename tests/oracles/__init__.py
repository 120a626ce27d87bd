"""Slow, obvious versions of every method, on dicts of plain lists. None is missing."""
