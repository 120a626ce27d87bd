"""Discretization: where to cut ordered columns."""
