"""The two papers' classifiers that scikit-learn lacks."""

from alcs_cdtm.learners.elm import ELMClassifier
from alcs_cdtm.learners.logistic import OneVsRestLogistic

__all__ = ["ELMClassifier", "OneVsRestLogistic"]
