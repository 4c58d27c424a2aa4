"""Turning scores into tables, tests, figures and a report, and checking them."""
