"""Strategies that choose by the labels so far, or by a model that is fitted on them."""
