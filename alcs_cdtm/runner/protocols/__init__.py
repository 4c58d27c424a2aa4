"""The ways of measuring a method, one to a file."""

from typing import Any

from alcs_cdtm.runner.protocols.active_curve import ActiveCurve
from alcs_cdtm.runner.protocols.active_learning import ActiveLearning
from alcs_cdtm.runner.protocols.base import Protocol
from alcs_cdtm.runner.protocols.classification import Classification
from alcs_cdtm.runner.protocols.coverage import Coverage
from alcs_cdtm.runner.protocols.learning_curve import LearningCurve
from alcs_cdtm.runner.protocols.screening import ScreeningProtocol
from alcs_cdtm.runner.protocols.thresholding import Thresholding

PROTOCOLS: dict[str, type[Protocol]] = {
    "coverage": Coverage,
    "classification": Classification,
    "learning_curve": LearningCurve,
    "active_learning": ActiveLearning,
    "thresholding": Thresholding,
    "screening": ScreeningProtocol,
}


def protocol_class(name: str, options: dict[str, Any]) -> type[Protocol]:
    """A list of budgets gives a table for each, and any other form of them gives a curve."""
    if name == "active_learning" and isinstance(options.get("budgets"), str | dict):
        return ActiveCurve
    return PROTOCOLS[name]
