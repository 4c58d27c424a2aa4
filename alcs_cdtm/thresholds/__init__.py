"""Threshold moving: shift a classifier's scores so that it predicts rare classes too."""

from typing import TYPE_CHECKING

from alcs_cdtm.exports import loaded_on_use

if TYPE_CHECKING:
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
else:
    __getattr__ = loaded_on_use(
        __name__,
        {
            "Rule": "base",
            "CDTM": "cdtm",
            "Baseline": "global_rules.baseline",
            "ObjectiveCut": "global_rules.objective_cut",
            "ODOC": "global_rules.odoc",
            "OTHR": "global_rules.othr",
            "Sweep": "global_rules.sweep",
            "THR": "global_rules.thr",
            "LocalThreshold": "local.local_threshold",
            "NeighborScore": "local.neighbor_score",
            "ThresholdMover": "mover",
            "Training": "training",
        },
    )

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
