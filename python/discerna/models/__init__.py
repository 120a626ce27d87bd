"""Immutable results, all made of conditions. They hold counts, never training rows."""
