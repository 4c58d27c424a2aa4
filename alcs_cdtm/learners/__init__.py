"""The default learner, and the two papers' classifiers that scikit-learn lacks."""

from alcs_cdtm.learners.blend.balanced_blend import BalancedBlend
from alcs_cdtm.learners.elm import ELMClassifier
from alcs_cdtm.learners.logistic import OneVsRestLogistic

__all__ = ["BalancedBlend", "ELMClassifier", "OneVsRestLogistic"]
