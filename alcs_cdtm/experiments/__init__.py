"""Experiments from Python: `run` does what the command of that name does."""

from alcs_cdtm.experiments.running import run

__all__ = ["run"]
