"""Screening: finding nearly all rows of one class, as for a systematic review."""
