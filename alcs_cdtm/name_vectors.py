"""The names of the classes as directions in the embedding of the texts."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class NameVectors:
    """A row of `vectors` for each of the `labels`: of length 1, or zero if its name says nothing.

    A class that `is_catch_all`, such as "other", has no vector. It takes the texts near no name.
    """

    labels: tuple[Hashable, ...]
    vectors: np.ndarray
    is_catch_all: np.ndarray

    @property
    def width(self) -> int:
        return int(self.vectors.shape[1])

    @property
    def is_named(self) -> np.ndarray:
        """Whether each class can be recognised before it has a label."""
        return self.vectors.any(axis=1) | self.is_catch_all

    def for_classes(self, classes: Iterable[Hashable]) -> Self:
        """Return the names of these classes in their order. One that has no name gets zeros."""
        labels = tuple(classes)
        place_of = {label: place for place, label in enumerate(self.labels)}
        places = [place_of.get(label, -1) for label in labels]
        vectors = np.vstack([self.vectors, np.zeros_like(self.vectors[:1])])[places]
        return type(self)(labels, vectors, np.append(self.is_catch_all, False)[places])

    def numbered(self) -> Self:
        """Return the same names for classes that are known by their positions."""
        return replace(self, labels=tuple(range(len(self.labels))))
