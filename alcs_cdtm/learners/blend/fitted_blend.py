"""What a fitted BalancedBlend is made of, and how it predicts. It needs nothing but NumPy."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from alcs_cdtm._numerics.softmax import softmax
from alcs_cdtm._numerics.threads import on_every_core, one_blas_thread
from alcs_cdtm.learners.arrays import flattened, numbers, rebuilt, require
from alcs_cdtm.learners.blend.members import EMBEDDING_MEMBERS, member_scores, members_for
from alcs_cdtm.learners.blend.sampling import row_batches
from alcs_cdtm.learners.feature_blocks import FeatureBlocks
from alcs_cdtm.learners.robust_scaling import RobustScaling
from alcs_cdtm.thresholds.objectives import Cut, Objective

_MANY_ROWS = 30_000  # from which shortcuts through the trees, and threads, repay their start
_SHORTCUT_SAMPLE_ROWS = 1000
# As model files spell them.
_SCALING_KEY = "taming"
_WIDTH_KEY = "embedded"


class FittedBlend:
    """The base of `BalancedBlend`, which documents the attributes, and the form of a loaded one."""

    classes_: np.ndarray
    priors_: np.ndarray
    weights_: dict[str, float]
    cut_: Cut
    n_features_in_: int
    _blocks: FeatureBlocks
    _members: dict[str, Any]
    _offsets: np.ndarray

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._probabilities(X)

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Return the fitted model as arrays of numbers and text, for `from_arrays`."""
        arrays = {
            "classes": np.array(self.classes_.tolist()),
            "priors": self.priors_,
            "offsets": self._offsets,
            "members": np.array(list(self.weights_)),
            "weights": np.array(list(self.weights_.values())),
        }
        if self._blocks.embedding_width:
            arrays[_WIDTH_KEY] = np.array(self._blocks.embedding_width)
        parts = {_SCALING_KEY: self._blocks.scaling, "cut": self.cut_, **self._members}
        for name, part in parts.items():
            arrays |= flattened(part, name)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        """Return the model that `to_arrays` described, or raise ValueError or KeyError."""
        classes, names = np.asarray(arrays["classes"]), np.asarray(arrays["members"])
        require(classes.ndim == 1 and classes.size > 1, "classes")
        weights = numbers(arrays, "weights")
        require(names.ndim == 1 and names.size > 0 and weights.shape == names.shape, "weights")
        cut = stored_cut(arrays, len(classes))
        model = cls()
        model.classes_ = classes
        model.cut_ = cut
        model.priors_, model._offsets = numbers(arrays, "priors"), numbers(arrays, "offsets")
        require(model.priors_.shape == model._offsets.shape == classes.shape, "classes")
        scaling = rebuilt(RobustScaling, arrays, _SCALING_KEY)
        scaling.check()
        width = int(numbers(arrays, _WIDTH_KEY).item()) if _WIDTH_KEY in arrays else 0
        model._blocks = blocks = FeatureBlocks(scaling, width)
        model.n_features_in_ = blocks.n_columns + width
        model.weights_ = dict(zip(names.tolist(), weights.tolist(), strict=True))
        kinds = members_for(blocks)
        model._members = {name: rebuilt(kinds[name], arrays, name) for name in model.weights_}
        for name, member in model._members.items():
            member.check(width if name in EMBEDDING_MEMBERS else blocks.n_columns, len(classes))
        return model

    def _probabilities(self, X: np.ndarray) -> np.ndarray:
        n_classes = len(self.classes_)
        weights = np.array(list(self.weights_.values()))
        probabilities = np.empty((len(X), n_classes))

        def predict(batch: slice) -> None:
            scores = member_scores(self._members, self._blocks.transform(X[batch]), n_classes)
            probabilities[batch] = self._blended(weights, scores)

        with one_blas_thread():
            if len(X) < _MANY_ROWS:
                for batch in row_batches(len(X)):
                    predict(batch)
            else:
                sample = self._blocks.transform(X[:: len(X) // _SHORTCUT_SAMPLE_ROWS]).columns
                for member in self._members.values():
                    if hasattr(member, "trees"):
                        member.trees.prepare_for_many_rows(sample)
                on_every_core(predict, row_batches(len(X)))
        return probabilities

    def _blended(self, weights: np.ndarray, scores: np.ndarray) -> np.ndarray:
        return softmax(np.tensordot(weights, scores, 1) + self._offsets)


def stored_cut(arrays: Mapping[str, np.ndarray], n_classes: int) -> Cut:
    weights = numbers(arrays, "cut.weights")
    names = ("positive", "precision", "recall", "reached")
    positive, precision, recall, reached = (numbers(arrays, f"cut.{name}").item() for name in names)
    require(weights.shape == (n_classes,) and (weights >= 0).all(), "cut")
    require(positive in range(n_classes), "cut")
    objective = str(Objective.parse(str(arrays["cut.objective"])))
    return Cut(objective, tuple(weights), int(positive), precision, recall, bool(reached))
