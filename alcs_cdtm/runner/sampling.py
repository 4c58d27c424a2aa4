"""Which rows and labels a method is given: hold-out, a user's splitter, imbalance and noise."""

import inspect
import pkgutil
from copy import deepcopy
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.folds import Split
from alcs_cdtm.runner.result_cells import Workspace
from alcs_cdtm.runner.specs import PythonObject, SplitterSpec


def held_out_split(workspace: Workspace, test_size: float, rng: np.random.Generator) -> Split:
    """Shuffle the rows, or their groups, and train on the first. Classes are not stratified."""
    groups = np.arange(len(workspace.y)) if workspace.groups is None else workspace.groups
    shuffled = rng.permutation(groups.max() + 1)
    n_training = int(round((1 - test_size) * len(shuffled), 6))  # 0.7 × 90 must not give 62
    places = np.argsort(shuffled)[groups]
    rows = np.argsort(places, kind="stable")
    train, test = rows[places[rows] < n_training], rows[places[rows] >= n_training]
    if len(train) < 2 or not len(test):
        raise InputError(f"a test_size of {test_size:g} leaves too few rows to train or test on.")
    return train, test


def built_splitter(spec: SplitterSpec, seed: int) -> Any:
    """Return the splitter. One that shuffles and has no seed of its own gets this seed."""
    try:
        source = spec.source
        found = source.value if isinstance(source, PythonObject) else pkgutil.resolve_name(source)
        splitter: Any = found(**spec.params) if inspect.isclass(found) else deepcopy(found)
    except Exception as error:  # importing and building run the user's code
        raise InputError(
            f"The splitter '{spec.source}' cannot be built ({type(error).__name__}: {error}). "
            "Write one as {class: 'sklearn.model_selection:TimeSeriesSplit', params: {...}}."
        ) from error
    if not hasattr(splitter, "split"):
        raise InputError(f"The splitter '{spec.source}' needs a method split(X, y, groups).")
    if is_unseeded(splitter):
        splitter.random_state = seed
    return splitter


def is_unseeded(splitter: Any) -> bool:
    return getattr(splitter, "random_state", 0) is None and getattr(splitter, "shuffle", True)


def splitters_splits(spec: SplitterSpec, workspace: Workspace, seed: int) -> list[Split]:
    splitter = built_splitter(spec, seed)
    try:
        splits = list(splitter.split(workspace.X, workspace.y, workspace.groups))
    except ValueError as error:
        advice = " Name a column under the dataset's 'groups'." if "groups" in str(error) else ""
        raise InputError(f"The splitter '{spec.source}' failed: {error}{advice}") from error
    if not splits or not all(len(train) and len(test) for train, test in splits):
        raise InputError(f"The splitter '{spec.source}' left no training rows or no test rows.")
    return [(np.asarray(train), np.asarray(test)) for train, test in splits]


def sample(rows: np.ndarray, most: int | None, rng: np.random.Generator) -> np.ndarray:
    if most is None or len(rows) <= most:
        return rows
    return np.sort(rng.choice(rows, most, replace=False))


def thinned(rows: np.ndarray, y: np.ndarray, ratio: float, rng: np.random.Generator) -> np.ndarray:
    """Drop random rows until the commonest class has `ratio` times the rows of the rarest.

    The classes keep the order of their sizes in `y`, and fall geometrically in between. As few rows
    as possible are dropped, and each class keeps one.
    """
    by_size = np.argsort(-np.bincount(y), kind="stable")
    members = [rows[y[rows] == label] for label in by_size]
    shares = np.geomspace(1, 1 / ratio, len(members))
    largest = min(len(own) / share for own, share in zip(members, shares, strict=True) if len(own))
    sizes = np.maximum(np.rint(largest * shares), 1).astype(int)
    kept = [sample(own, size, rng) for own, size in zip(members, sizes, strict=True)]
    return rows[np.isin(rows, np.concatenate(kept))]


def with_noise(y: np.ndarray, n_classes: int, share: float, rng: np.random.Generator) -> np.ndarray:
    """Return the labels, with this share of them changed to another class, drawn evenly."""
    wrong = rng.choice(len(y), round(share * len(y)), replace=False)
    noisy = y.copy()
    noisy[wrong] = (y[wrong] + rng.integers(1, n_classes, size=len(wrong))) % n_classes
    return noisy
