"""Correcting a model's probabilities for a table in which the classes have other shares."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.io.spelling import matcher
from alcs_cdtm.learners.blend.sampling import row_sample

ESTIMATE = "estimate"
Shares = Mapping[Any, float] | str  # by class, or `ESTIMATE`

_FEWEST_ROWS, _SAMPLE_VALUES = 30, 400_000
_MOST_ROUNDS, _SETTLED = 2000, 1e-7
_PRIOR_ROWS = 0.5  # of each class, so that no estimate is 0
_ROUNDING = 0.011  # by which shares for all classes may miss 1, as 0.33 three times does


def typed_shares(texts: Sequence[str]) -> Shares | None:
    """Read texts such as "fraud=0.1", "fraud=10%,error=2%" or "estimate"."""
    if [text.strip().casefold() for text in texts] == [ESTIMATE]:
        return ESTIMATE
    shares = {}
    for text in texts:
        for pair in text.split(",") if text.count("=") > 1 else [text]:
            name, _, number = (part.strip() for part in pair.rpartition("="))
            try:
                shares[name] = float(number.removesuffix("%")) / (100 if "%" in number else 1)
            except ValueError:
                name = ""
            if not name:
                raise InputError(f"`shares` takes CLASS=0.1 or the word {ESTIMATE}, not '{pair}'.")
    return shares or None


def new_shares(
    shares: Shares, classes: Sequence[Any], priors: np.ndarray, probabilities: np.ndarray
) -> np.ndarray:
    """Return every class's share. Those that are not given keep their proportions."""
    if isinstance(shares, str) and shares.casefold() == ESTIMATE:
        return estimated_shares(probabilities, priors)
    if not isinstance(shares, Mapping):
        raise InputError(f"`shares` takes a share by class, or '{ESTIMATE}'; not {shares!r}.")
    names = list(map(str, classes))
    given = np.full(len(names), np.nan)
    for name, share in shares.items():
        if (place := matcher(names)(str(name))) is None:
            raise InputError(f"The model has no class '{name}'. {suggestion(str(name), names)}")
        if not isinstance(share, int | float | np.number) or not 0 < share < 1:
            raise InputError(
                f"The share of '{name}' must lie between 0 and 1, such as 0.1; not {share}."
            )
        given[place] = share
    is_open, rest = np.isnan(given), 1 - np.nansum(given)
    if rest <= 0 if is_open.any() else abs(rest) > _ROUNDING:
        raise InputError(
            f"The `shares` add up to {1 - rest:g}. They must make 1, or leave room for the other "
            "classes."
        )
    given[is_open] = rest * priors[is_open] / (priors[is_open].sum() or 1)
    return given / given.sum()


def estimated_shares(probabilities: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """Return the likeliest shares, by the EM of Saerens, Latinne and Decaestecker (2002).

    It assumes that each class looks as it did in training, and that only the shares have changed.
    """
    if len(probabilities) < _FEWEST_ROWS:
        raise InputError(
            f"Estimating the `shares` takes at least {_FEWEST_ROWS} rows. Give them instead, as in "
            "CLASS=0.1."
        )
    sample = row_sample(probabilities, _SAMPLE_VALUES // len(priors), np.random.default_rng(0))
    lifts, shares = sample * share_ratios(np.ones(len(priors)), priors), priors
    for _ in range(_MOST_ROUNDS):
        sizes = shares * (1 / (lifts @ shares) @ lifts) + _PRIOR_ROWS * (priors > 0)
        earlier, shares = shares, sizes / sizes.sum()
        if np.abs(shares - earlier).max() < _SETTLED:
            break
    return shares


def share_ratios(shares: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """A class that the model never predicts has no prior, and stays as it is."""
    return np.divide(shares, priors, out=np.ones(len(priors)), where=priors > 0)
