"""The runner: from a config, through its plan of cells, to stored results."""
