"""Selectors that walk a hierarchy of clusters."""
