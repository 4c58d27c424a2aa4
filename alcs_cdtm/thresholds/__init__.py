"""Threshold moving: shift a classifier's scores so that it predicts rare classes too."""

from alcs_cdtm.thresholds.base import Rule
from alcs_cdtm.thresholds.cdtm import CDTM
from alcs_cdtm.thresholds.global_rules.baseline import Baseline
from alcs_cdtm.thresholds.global_rules.objective_cut import ObjectiveCut
from alcs_cdtm.thresholds.global_rules.odoc import ODOC
from alcs_cdtm.thresholds.global_rules.othr import OTHR
from alcs_cdtm.thresholds.global_rules.sweep import Sweep
from alcs_cdtm.thresholds.global_rules.thr import THR
from alcs_cdtm.thresholds.local.local_threshold import LocalThreshold
from alcs_cdtm.thresholds.local.neighbor_score import NeighborScore
from alcs_cdtm.thresholds.mover import ThresholdMover
from alcs_cdtm.thresholds.training import Training

__all__ = [
    "CDTM",
    "ODOC",
    "OTHR",
    "THR",
    "Baseline",
    "LocalThreshold",
    "NeighborScore",
    "ObjectiveCut",
    "Rule",
    "Sweep",
    "ThresholdMover",
    "Training",
]
