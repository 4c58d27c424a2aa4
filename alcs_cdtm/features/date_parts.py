"""The numbers that a date becomes, from its days since 1970."""

from collections.abc import Callable

import numpy as np

_DAYS_A_YEAR = 365.2425
_FIRST_WEEKDAY = 3  # 1 January 1970 was a Thursday


def _turn(days: np.ndarray, period: float) -> np.ndarray:
    return 2 * np.pi * (days % period) / period


# Seasons and hours lie on a circle, so that December is near January, and 23:00 near 1:00.
DATE_PARTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "time": lambda days: days,
    "weekday": lambda days: (np.floor(days) + _FIRST_WEEKDAY) % 7,
    "season sine": lambda days: np.sin(_turn(days, _DAYS_A_YEAR)),
    "season cosine": lambda days: np.cos(_turn(days, _DAYS_A_YEAR)),
    "hour sine": lambda days: np.sin(_turn(days, 1)),
    "hour cosine": lambda days: np.cos(_turn(days, 1)),
}
