"""Minimal sets of columns."""
