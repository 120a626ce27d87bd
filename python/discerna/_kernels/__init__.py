"""Compiled kernels: they count, and know nothing of names or options."""
