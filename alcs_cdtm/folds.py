"""Every way in which rows are split into folds."""

import warnings
from collections.abc import Iterator
from itertools import islice

import numpy as np

from alcs_cdtm.errors import InputError

FOLDS = 5
NEVER_HELD_OUT = -1

Split = tuple[np.ndarray, np.ndarray]  # the training rows and the held-out rows


def seeded_generator(seed: object) -> np.random.Generator:
    """Return the generator of an estimator's `random_state`."""
    if seed is not None and not (isinstance(seed, int | np.integer) and seed >= 0):
        raise InputError(f"random_state must be None or a whole number from 0, not {seed!r}.")
    return np.random.default_rng(seed)


def assign_folds(
    codes: np.ndarray,
    seed: int | np.random.Generator | None,
    n_folds: int = FOLDS,
    *,
    groups: np.ndarray | None = None,
) -> np.ndarray:
    """Deal each class's rows round the folds, and return each row's fold.

    A class's only row gets `NEVER_HELD_OUT`. scikit-learn's stratified splitter would hold it out,
    and so train without its class. Rows with the same number in `groups`, such as copies, get the
    same fold, and count as one row.
    """
    if groups is not None:
        return _assign_groups(codes, groups, seed, n_folds)
    _, first_rows, classes, sizes = np.unique(
        codes, return_index=True, return_inverse=True, return_counts=True
    )
    rows = np.flatnonzero(sizes[classes] > 1)
    shuffle = np.random.default_rng(seed).random(len(rows))
    # Ordering the classes by first appearance makes the folds independent of their names.
    dealt = rows[np.lexsort((shuffle, first_rows[classes[rows]]))]
    folds = np.full(len(codes), NEVER_HELD_OUT)
    folds[dealt] = np.arange(len(dealt)) % n_folds
    return folds


def _assign_groups(
    codes: np.ndarray, groups: np.ndarray, seed: int | np.random.Generator | None, n_folds: int
) -> np.ndarray:
    _, classes, sizes = np.unique(codes, return_inverse=True, return_counts=True)
    # A group whose labels differ is dealt as one of its rarest class.
    by_rarity = np.argsort(sizes[classes], kind="stable")
    _, firsts = np.unique(groups[by_rarity], return_index=True)
    group_folds = assign_folds(codes[by_rarity[firsts]], seed, n_folds)
    folds = group_folds[np.unique(groups, return_inverse=True)[1]]
    for code in range(len(sizes)):
        is_member = classes == code
        if np.ptp(folds[is_member]) == 0:  # holding that fold out would train without the class
            folds[np.isin(groups, groups[is_member])] = NEVER_HELD_OUT
    return folds


def splits(folds: np.ndarray) -> Iterator[Split]:
    """Yield the training rows and the held-out rows of each fold that holds any."""
    for fold in np.unique(folds[folds != NEVER_HELD_OUT]):
        yield np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)


def stratified_splits(codes: np.ndarray, n_folds: int, seed: int, repeat: int) -> list[Split]:
    """Return one repeat of scikit-learn's stratified, shuffled folds.

    Experiments use these, so that anyone can score another method on the same rows.
    """
    from sklearn.model_selection import RepeatedStratifiedKFold

    splitter = RepeatedStratifiedKFold(n_splits=n_folds, n_repeats=repeat + 1, random_state=seed)
    with warnings.catch_warnings():
        # Classes with fewer rows than folds are what the experiments are about.
        warnings.filterwarnings("ignore", "The least populated class")
        return list(islice(splitter.split(codes, codes), repeat * n_folds, None))


def group_splits(
    codes: np.ndarray, groups: np.ndarray, n_folds: int, seed: int | None
) -> list[Split]:
    """Return scikit-learn's stratified, shuffled folds that keep each group whole."""
    from sklearn.model_selection import StratifiedGroupKFold

    n_folds = min(n_folds, len(np.unique(groups)), int(np.bincount(codes).max()))
    if n_folds < 2:
        return []
    splitter = StratifiedGroupKFold(n_folds, shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return [split for split in splitter.split(codes, codes, groups) if len(split[1])]
