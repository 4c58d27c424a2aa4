"""ASReview's default model as a selector, run by its own package (extra: asreview)."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from typing import Any, Self

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import LINEAR
from alcs_cdtm.selection.base import Queries, Selector


def _default_cycle() -> Any:
    try:
        from asreview import ActiveLearningCycle
        from asreview.models.models import get_ai_config
    except ImportError as error:
        raise InputError(
            f"This method needs ASReview ({error}), which takes pandas back to version 2. Install "
            'it with: pip install ".[asreview]"'
        ) from error
    return ActiveLearningCycle.from_meta(get_ai_config()["value"])


class ASReview(Selector):
    """Refits after every label. Until it has a relevant row and another, it asks at random."""

    limits = LINEAR
    _features: Any = None

    def __init__(self, *, positive: Hashable = None, random_state: int | None = None) -> None:
        self.positive = positive
        self.random_state = random_state

    def check_installed(self) -> None:
        _default_cycle()

    @property
    def first_label(self) -> Hashable:
        """`Labeling` gives this label the class number 0."""
        return self.positive

    def with_texts(self, texts: Sequence[str]) -> Self:
        informed = copy(self)
        # ASReview joins the title and the abstract, as these texts already are.
        informed._features = _default_cycle().transform(
            pd.DataFrame({"title": "", "abstract": texts})
        )
        return informed

    def queries(self, X: np.ndarray, n_classes: int) -> Queries:
        return self.queries_after(X, n_classes, {})

    def queries_after(
        self, X: np.ndarray, n_classes: int, known: Mapping[int, int | None]
    ) -> Queries:
        if self._features is None:
            raise InputError("ASReview runs only under the protocol 'screening', on free text.")
        cycle, rng = _default_cycle(), np.random.default_rng(self.random_state)
        answers = dict(known)
        while len(unread := np.setdiff1d(np.arange(len(X)), list(answers))):
            is_relevant = {
                row: int(label == 0) for row, label in answers.items() if label is not None
            }
            if len(set(is_relevant.values())) < 2:
                row = int(rng.choice(unread))
            else:
                cycle.fit(self._features[list(is_relevant)], np.array(list(is_relevant.values())))
                row = int(unread[cycle.rank(self._features[unread])[0]])
            answers[row] = yield row
