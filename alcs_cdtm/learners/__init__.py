"""The default learner, and the two papers' classifiers that scikit-learn lacks."""

from typing import TYPE_CHECKING

from alcs_cdtm.exports import loaded_on_use

if TYPE_CHECKING:
    from alcs_cdtm.learners.blend.balanced_blend import BalancedBlend
    from alcs_cdtm.learners.elm import ELMClassifier
    from alcs_cdtm.learners.logistic import OneVsRestLogistic
else:
    __getattr__ = loaded_on_use(
        __name__,
        {
            "BalancedBlend": "blend.balanced_blend",
            "ELMClassifier": "elm",
            "OneVsRestLogistic": "logistic",
        },
    )

__all__ = ["BalancedBlend", "ELMClassifier", "OneVsRestLogistic"]
