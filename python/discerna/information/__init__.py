"""Entropy, and the searches that lower it."""
