"""Selectors that spread their picks over the pool."""
