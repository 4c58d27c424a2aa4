"""Labelling a pool: the session, and the files that keep its answers."""
