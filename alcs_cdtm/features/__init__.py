"""From the values of a table to the matrix that methods take."""
