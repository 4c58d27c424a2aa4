"""DoubtCover on an embedding: greedy kernel coverage of the uncertain rows."""

from itertools import islice
from math import ceil

import numpy as np
from scipy.special import softmax

from alcs_cdtm.learners.blend.sampling import row_sample
from alcs_cdtm.learners.feature_blocks import BlockWeights, FeatureBlocks, coded_labels
from alcs_cdtm.learners.name_model import NameModel, are_names_useful, embedding_of
from alcs_cdtm.learners.quick_model import fit_on_embedding
from alcs_cdtm.name_vectors import NameVectors

_SAMPLE_ROWS = 8000
_CANDIDATES = 200
_OPENING = 10  # answers, before the model is asked
_ROUND = 20  # answers, after which a large pool is sampled again and the blocks are weighed again
_COVERING_ANSWERS = 800  # the latest; the model knows the older ones
_NAME_ROWS = 4000  # toward which the names' prototypes are drawn
_SEARCH_INTERVAL = 3  # one query in this many looks for a named class that has no label
_PATIENCE = 20  # answers
_LEAST_COUNT = 0.5  # of labels, for a class that has none
_TINY = 1e-12


class Herding:
    """Greedy coverage under a Gaussian kernel, of rows that are weighted by their *need*.

    A row's need is high if a ridge model is torn between two classes for it, if its likely class
    is rare in the pool and has few labels, and if no asked row is near. So the same rule finds new
    classes and sharpens old ones. The idea is UHerding's (Bae, Oliveira and Sutherland, 2025).

    If the classes have names, the model is joined with a `NameModel`, and some queries go to the
    rows that are likeliest to be of a class with no label.
    """

    covered: np.ndarray  # each sampled row's similarity to the nearest asked one
    n_covering: int

    def __init__(
        self, X: np.ndarray, blocks: FeatureBlocks, names: NameVectors | None = None
    ) -> None:
        """The first class numbers are those of the `names`."""
        self.X = X
        self.names = names
        self.blocks = blocks
        self.answers: dict[int, int | None] = {}
        self.round_start: int | None = None

    def record(self, row: int, answer: int | None) -> None:
        self.answers[row] = answer

    def next_row(self) -> int:
        self._catch_up()
        is_open = ~np.isin(self.sample, list(self.answers))
        if not is_open.any():
            return next(row for row in range(len(self.X)) if row not in self.answers)
        needs = np.where(is_open, self._needs() + _TINY, 0).astype(np.float32)
        draws = np.random.default_rng(len(self.answers)).exponential(size=len(needs))
        candidates = np.flatnonzero(is_open)
        candidates = candidates[np.argsort(draws[is_open] / needs[is_open])[:_CANDIDATES]]
        gains = self._similarity(self.Z[candidates])
        gains -= self.covered
        np.maximum(gains, 0, out=gains)
        return int(self.sample[candidates[(gains @ needs).argmax()]])

    def _catch_up(self) -> None:
        """Depend only on the answers, so that a resumed run goes on as an unbroken one would."""
        start = len(self.answers) // _ROUND * _ROUND
        if start != self.round_start:
            self._begin_round(start)
        for row in islice(self.answers, self.n_covering, None):
            np.maximum(self.covered, self._similarity(self._points([row]))[0], out=self.covered)
        self.n_covering = len(self.answers)

    def _begin_round(self, start: int) -> None:
        self.round_start = self.n_covering = start
        rows = np.arange(len(self.X))
        self.sample = row_sample(rows, _SAMPLE_ROWS, np.random.default_rng(start))
        earlier = dict(islice(self.answers.items(), start))
        parts = self.blocks.transform(self.X[self.sample])
        self.weights = BlockWeights(self.blocks, self.X, parts, earlier)
        self.Z = self.weights.join(parts)
        if self.names:
            self.texts = parts.embedding.astype(np.float32)
        self.squares = np.einsum("ij,ij->i", self.Z, self.Z)
        covering = self._points(list(earlier)[-_COVERING_ANSWERS:])
        self.covered = self._similarity(covering).max(axis=0, initial=0)

    def _points(self, rows: list[int]) -> np.ndarray:
        return self.weights.join(self.blocks.transform(self.X[rows]))

    def _similarity(self, points: np.ndarray) -> np.ndarray:
        exponents = 2 * points @ self.Z.T
        exponents -= self.squares
        exponents -= np.einsum("ij,ij->i", points, points)[:, None]
        return np.exp(exponents, out=exponents)

    def _needs(self) -> np.ndarray:
        rows, codes = coded_labels(self.answers)
        novelty = (1 - self.covered).clip(0)
        scores = None
        if len(self.answers) >= _OPENING and codes.any():
            scores = fit_on_embedding(self._points(rows), codes, self.Z).scores(self.Z)
        if name_model := self._name_model(rows):
            probabilities = name_model.probabilities(name_model.scores(self.texts), scores)
            is_missing = name_model.counts == 0
            if is_missing.any() and self._is_time_to_search():
                return probabilities[:, is_missing].sum(axis=1) * novelty
            return _doubts(probabilities, name_model.counts.clip(_LEAST_COUNT)) * novelty
        if scores is None:
            return novelty
        counts = np.bincount(codes)
        probabilities = softmax(scores + np.log(counts, dtype=scores.dtype), axis=1)
        return _doubts(probabilities, counts) * novelty

    def _is_time_to_search(self) -> bool:
        """The opening is all search. A later search dies down once it finds no new class."""
        answers = list(self.answers.values())
        if len(answers) < _OPENING:
            return True
        found_of_late = set(answers[-_PATIENCE:]).difference(answers[:-_PATIENCE], [None])
        return bool(found_of_late) and len(answers) % _SEARCH_INTERVAL == 0

    def _name_model(self, rows: list[int]) -> NameModel | None:
        """Return None if there are no names, or if the labels contradict them."""
        if self.names is None:
            return None
        codes = np.array([self.answers[row] for row in rows], dtype=int)
        n_classes = max(len(self.names.labels), codes.max(initial=0) + 1)
        names = self.names.numbered().for_classes(range(n_classes))
        texts = embedding_of(self.X[rows], names.width).astype(np.float32)
        if n_classes < 2 or not are_names_useful(names, texts, codes):
            return None
        return NameModel.fit(names, texts, codes, self.texts[:: ceil(len(self.texts) / _NAME_ROWS)])


def _doubts(probabilities: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return how torn the model is on each row, and how rare and little labelled its class is."""
    lifts = probabilities / probabilities.mean(axis=0).clip(_TINY)
    second, first = np.partition(lifts, -2, axis=1)[:, -2:].T
    # Summed lifts give each class the same mass. Here each counts by 1 / its labels.
    rarity = lifts @ (1 / counts)
    # Of two classes, favouring the rarer would only ask for more of what is known of it.
    return second / first * rarity ** (1 - 2 / lifts.shape[1])
