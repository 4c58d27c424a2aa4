"""From a config to stored results: plan the cells, compute those that are missing, keep them."""
