"""Which rows an audit still needs, given the earlier audits and today's pool and model."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil

import numpy as np

from alcs_cdtm.labeling.audit import (
    Audit,
    draw_audit,
    draw_simple_audit,
    draws_by_class,
    n_covered,
)
from alcs_cdtm.wording import counted

Prediction = tuple[np.ndarray, np.ndarray]  # as `predict_for_audit` returns it

_CHANGED_LABELS = 0.1  # the share of further labels from which the model counts as another
_FEWEST_LACKING = 5  # rows; a smaller top-up is not worth asking for


@dataclass
class AuditPlan:
    """Draws the audits that bring the `earlier` ones up to date, and to `size` rows in all.

    Attributes
    ----------
    candidates : the rows that may be drawn.
    joined : the rows that have joined the pool since the last audit.
    n_labels : how many labels the model now learns from.
    predict : fits that model, which is slow, and so is called only if rows are to be drawn.
    audits, notes : the result of `draw`, and what to tell the user of it.
    """

    earlier: Sequence[Audit]
    size: int
    candidates: np.ndarray
    joined: Collection[int]
    n_labels: int
    predict: Callable[[], Prediction | None]
    seed: int
    audits: list[Audit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def draw(self) -> list[Audit]:
        if earlier_rows := [row for audit in self.earlier for row in audit["rows"]]:
            self._extend_to_the_joined_rows(len(earlier_rows))
        n_drawn = len(earlier_rows) + sum(len(audit["rows"]) for audit in self.audits)
        if n_drawn < self.size:
            self._draw(self.candidates, self.size - n_drawn, "for an audit")
        elif not self.audits and self._has_model_changed():
            self._top_up_the_lacking_classes(earlier_rows)
        return self.audits

    @cached_property
    def _prediction(self) -> Prediction | None:
        return self.predict()

    def _extend_to_the_joined_rows(self, n_earlier: int) -> None:
        """Sample them as densely as the older rows were."""
        joined = np.intersect1d(self.candidates, list(self.joined))
        n_rows = min(ceil(n_earlier * len(joined) / n_covered(self.earlier)), self.size)
        self._draw(joined, n_rows, "from those that have joined the pool since its audit", [])

    def _has_model_changed(self) -> bool:
        n_then = self.earlier[-1].get("n_labels")  # earlier releases did not record it
        return n_then is not None and abs(self.n_labels - n_then) > _CHANGED_LABELS * n_then

    def _top_up_the_lacking_classes(self, earlier_rows: list[int]) -> None:
        """Draw from each predicted class that has under half of the rows it would get today."""
        if self._prediction is None or not len(self.candidates):
            return
        predicted, probabilities = self._prediction
        wanted = draws_by_class(predicted, probabilities, self.candidates, self.size)
        held = np.bincount(predicted[earlier_rows], minlength=len(wanted))
        is_lacking = held < wanted / 2
        if (n_rows := round((wanted - held)[is_lacking].sum())) >= _FEWEST_LACKING:
            rows = self.candidates[is_lacking[predicted[self.candidates]]]
            overlap = [row for row in earlier_rows if is_lacking[predicted[row]]]
            purpose = "of predictions that the earlier audit hardly tests, as the model has changed"
            self._draw(rows, n_rows, purpose, overlap)

    def _draw(
        self, rows: np.ndarray, n: int, purpose: str, overlap: list[int] | None = None
    ) -> None:
        if not (n and len(rows)):
            return
        seed = self.seed + len(self.earlier) + len(self.audits)
        if self._prediction is None:
            audit = draw_simple_audit(rows, n, seed)
        else:
            audit = draw_audit(*self._prediction, rows, n, seed)
        audit["n_labels"] = self.n_labels
        if overlap is not None:
            audit["overlap"] = overlap
        self.audits.append(audit)
        self.candidates = np.setdiff1d(self.candidates, audit["rows"])
        self.notes.append(f"Drew {counted(len(audit['rows']), 'row')} {purpose}.")


def rows_to_ask(audits: Sequence[Audit], size: int) -> int:
    """Return `size`, or more if that would leave out rows which bring the audit up to date."""
    n_rows = 0
    for audit in audits:
        n_rows += len(audit["rows"])
        if "overlap" in audit:
            size = max(size, n_rows)
    return size
