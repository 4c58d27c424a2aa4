"""Threshold moving: shift a classifier's scores so that it predicts rare classes too."""

from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.baseline import Baseline
from alcs_cdtm.thresholds.cdtm import CDTM
from alcs_cdtm.thresholds.local_threshold import LocalThreshold
from alcs_cdtm.thresholds.mover import ThresholdMover
from alcs_cdtm.thresholds.neighbor_score import NeighborScore
from alcs_cdtm.thresholds.odoc import ODOC
from alcs_cdtm.thresholds.othr import OTHR
from alcs_cdtm.thresholds.sweep import Sweep
from alcs_cdtm.thresholds.thr import THR

__all__ = [
    "CDTM",
    "ODOC",
    "OTHR",
    "THR",
    "Baseline",
    "LocalThreshold",
    "NeighborScore",
    "Rule",
    "Sweep",
    "ThresholdMover",
]
