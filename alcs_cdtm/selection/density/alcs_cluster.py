"""One of the clusters through which ALCS cycles."""

import numpy as np

from alcs_cdtm._numerics.density_peaks import Peaks
from alcs_cdtm._numerics.ties import first_smallest
from alcs_cdtm._numerics.tiles import distances
from alcs_cdtm.selection.density.candidate_count import gamma_criteria


class Cluster:
    """A cluster's rows in γ order, with the answers given for them so far."""

    def __init__(self, peaks: Peaks, answers: dict[int, int | None], adaptive: bool) -> None:
        self._peaks = peaks
        self._answers = answers  # by place
        self._labels = set(answers.values()) - {None}
        self._adaptive = adaptive
        self._rank = 0  # of the first unasked row, in γ order
        self._skip_answered()
        self.limit = len(peaks.rows)
        if adaptive:
            self.limit = gamma_criteria(peaks.gamma[peaks.by_gamma]).n_candidates

    def has_candidate(self) -> bool:
        return self._rank < self.limit

    def is_spent(self) -> bool:
        return self._rank == len(self._peaks.rows)

    def next_row(self) -> int:
        return int(self._peaks.rows[self._peaks.by_gamma[self._rank]])

    def record(self, label: int | None) -> None:
        """Take the answer for `next_row`."""
        self._answers[int(self._peaks.by_gamma[self._rank])] = label
        if label is not None:
            self._labels.add(label)
        self._skip_answered()

    def split(self, X: np.ndarray) -> list["Cluster"]:
        """Return a part for each label, without the spent ones; a pure cluster stays whole."""
        if len(self._labels) < 2:
            return [self]
        peaks, answers = self._peaks, self._answers
        centres = np.array(sorted(place for place in answers if answers[place] is not None))
        labels = np.empty(len(peaks.rows), dtype=np.intp)
        labels[centres] = np.array([answers[place] for place in centres])
        if centres[0] != 0:
            to_centres = distances(X[peaks.rows[:1]], X[peaks.rows[centres]])[0]
            labels[0] = labels[centres[first_smallest(to_centres)]]
        labels = labels[peaks.follow(centres)]
        parts = []
        for densest in np.sort(np.unique(labels, return_index=True)[1]):
            is_member = labels == labels[densest]
            moved = np.cumsum(is_member) - 1
            kept = {int(moved[place]): answers[place] for place in answers if is_member[place]}
            if len(kept) < is_member.sum():
                parts.append(Cluster(peaks.part(X, is_member), kept, self._adaptive))
        return parts

    def _skip_answered(self) -> None:
        while not self.is_spent() and self._peaks.by_gamma[self._rank] in self._answers:
            self._rank += 1
