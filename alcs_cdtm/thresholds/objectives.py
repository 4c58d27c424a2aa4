"""What the user wants of a classifier, and the cut through its probabilities that gives it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.thresholds.tradeoff import Tradeoff, best_macro_f1, one_against_rest

_PLAIN_GOALS = ("balanced", "f1", "accuracy")
_EXAMPLE_TARGETS = {"precision": 0.8, "recall": 0.9, "cost": 20}
_LEAST_PRIOR = 1e-12  # keeps the weight of a class that never occurs finite


@dataclass(frozen=True)
class Objective:
    """A goal, its number if it takes one, and the position of the class that it is about.

    `positive=None` stands for the rarest class.
    """

    goal: str = "balanced"
    target: float | None = None
    positive: int | None = None

    @classmethod
    def parse(cls, text: str, positive: int | None = None) -> Self:
        """Read `balanced`, `f1`, `accuracy`, `precision=0.8`, `recall=0.9` or `cost=20`."""
        if not isinstance(text, str):
            raise InputError(f"The objective must be text, such as 'recall=0.9', not {text!r}.")
        goal, equals, number = (part.strip() for part in text.casefold().partition("="))
        if goal in _EXAMPLE_TARGETS:
            return cls(goal, _read_target(goal, number), positive)
        if goal not in _PLAIN_GOALS:
            examples = [f"{name}={target}" for name, target in _EXAMPLE_TARGETS.items()]
            choices = [*_PLAIN_GOALS, *examples]
            raise InputError(f"Unknown objective {text!r}. {suggestion(text, choices)}")
        if equals:
            raise InputError(f"The objective {goal} takes no number. Write just '{goal}'.")
        return cls(goal, None, positive)

    def __str__(self) -> str:
        return self.goal if self.target is None else f"{self.goal}={self.target:.15g}"


@dataclass(frozen=True)
class Cut:
    """Predicts the class with the largest probability times its weight.

    It is plain data: `Cut(**dataclasses.asdict(cut))` gives it back, also by way of JSON.

    Attributes
    ----------
    objective : str
        The goal, as `Objective.parse` reads it.
    weights : tuple of float
        One for each class.
    positive : int
        The position of the class that the objective names, or else of the rarest.
    precision, recall : float
        What that class is expected to get on new rows. Precision is 0 if it is never predicted.
    reached : bool
        False if the asked precision or recall is out of reach, and this is the nearest cut.
    """

    objective: str
    weights: tuple[float, ...]
    positive: int
    precision: float
    recall: float
    reached: bool

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", tuple(float(weight) for weight in self.weights))

    def apply(self, probabilities: ArrayLike) -> np.ndarray:
        """Return the position of each row's predicted class."""
        return (np.asarray(probabilities) * self.weights).argmax(axis=1)

    def shortfall(self, classes: Sequence[object] | np.ndarray) -> str | None:
        """Return a sentence on a target that is out of reach, or None if it is reached."""
        if self.reached:
            return None
        asked = Objective.parse(self.objective)
        figures = {"precision": self.precision, "recall": self.recall}
        nearest = figures.pop(asked.goal)
        other_goal, other_figure = figures.popitem()
        # Rounded down, so that the nearest value never reads as the target itself.
        shown = math.floor(nearest * 100) / 100
        return (
            f"A {asked.goal} of {asked.target:g} for '{classes[self.positive]}' is out of reach. "
            f"The nearest is {shown:.2f}, with a {other_goal} of {other_figure:.2f}."
        )


def choose_cut(
    objective: Objective,
    probabilities: ArrayLike,
    truth: ArrayLike | None = None,
    priors: ArrayLike | None = None,
) -> Cut:
    """Return the cut that serves `objective` best.

    Parameters
    ----------
    probabilities : array of shape (n_rows, n_classes)
        Calibrated probabilities. With `truth` they must be out of fold.
    truth : array of shape (n_rows,) or None
        Each row's class, as a position. Give it only if the rows are a fair sample. Without it
        the rows are a pool's, and each counts toward each class by its probability.
    priors : array of shape (n_classes,) or None
        The classes' shares, which set the weights of `balanced` and say which class is the
        rarest. By default they are the shares in `truth`, or else the mean probabilities.
    """
    table = np.asarray(probabilities, dtype=float)
    codes = None if truth is None else np.asarray(truth, dtype=int)
    shares = _class_shares(table, codes, priors)
    positive = objective.positive
    if positive is None:
        positive = int(np.flatnonzero(shares == shares.min())[-1])  # the last of the rarest

    weights = np.ones(len(shares))
    reached = True
    if objective.goal == "balanced":
        weights = shares.max() / shares
    elif objective.goal == "f1" and len(shares) > 2:
        weights = best_macro_f1(table, shares)
    elif objective.goal == "cost" and len(shares) == 2:
        weights[positive] = objective.target
    elif objective.goal != "accuracy":
        weights[positive], reached = _search(objective, Tradeoff(table, codes, positive))

    flagged = (table * weights).argmax(axis=1) == positive
    precision, recall = one_against_rest(table, codes, positive, flagged)
    return Cut(str(objective), tuple(weights), positive, precision, recall, reached)


def _search(objective: Objective, tradeoff: Tradeoff) -> tuple[float, bool]:
    """Return the positive class's weight, and whether it reaches the target."""
    if objective.target is None:
        return tradeoff.best_f1(), True
    if objective.goal == "cost":
        return tradeoff.least_cost(objective.target), True
    if objective.goal == "precision":
        return tradeoff.at_precision(objective.target)
    return tradeoff.at_recall(objective.target)


def _read_target(goal: str, number: str) -> float:
    example = f"{goal}={_EXAMPLE_TARGETS[goal]}"
    try:
        target = float(number)
    except ValueError:
        given = f", not {number!r}" if number else ""
        raise InputError(f"The objective {goal} needs a number{given}. Write {example}.") from None
    if goal == "cost":
        if not 0 < target < math.inf:
            raise InputError(
                f"The cost must be a finite number above 0, not {number}. "
                f"{example} says that a miss costs {_EXAMPLE_TARGETS[goal]} false alarms."
            )
    elif not 0 < target <= 1:
        if 1 < target <= 100:
            example = f"{goal}={target / 100:g}"
        raise InputError(f"A {goal} is above 0 and at most 1, not {number}. Write {example}.")
    return target


def _class_shares(
    probabilities: np.ndarray, truth: np.ndarray | None, priors: ArrayLike | None
) -> np.ndarray:
    if priors is not None:
        sizes = np.asarray(priors, dtype=float)
    elif truth is not None:
        # A class that the rows lack is taken to be rarer than one row, not impossible.
        sizes = np.maximum(np.bincount(truth, minlength=probabilities.shape[1]), 0.5)
    else:
        sizes = probabilities.sum(axis=0)
    return np.maximum(sizes / sizes.sum(), _LEAST_PRIOR)


def position_of_positive(positive: object, classes: np.ndarray) -> int | None:
    """Return where an estimator's `positive` label stands among its classes, if it names one."""
    if positive is None:
        return None
    if positive not in (labels := classes.tolist()):
        raise InputError(
            f"The `positive` class {positive!r} is not among the labels. "
            f"Choose from: {', '.join(map(repr, labels))}."
        )
    return labels.index(positive)
