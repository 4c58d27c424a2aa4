"""Everything that knows a paper: printed cells, claims, special figures and the check."""
