"""The figures that any config can ask for."""
