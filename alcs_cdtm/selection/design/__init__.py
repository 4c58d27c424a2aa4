"""Selectors that choose the rows which best reconstruct the pool."""
