"""Rules with one offset for every row."""
