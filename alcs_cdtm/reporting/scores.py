"""A run's scores as data frames, in the config's order whatever order they were computed in."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from alcs_cdtm._numerics.ties import TOLERANCE
from alcs_cdtm.reporting.areas import area
from alcs_cdtm.wording import counted

if TYPE_CHECKING:
    from alcs_cdtm.runner.execution.runner import Run

CELL = ["dataset", "learner", "method", "metric"]
_DETAILS = [*CELL[:3], "repeat", "fold", "name", "value"]
_TIME_PARTS = ["base_seconds", "total_seconds"]
_CURVE = ["dataset", "learner", "method"]


@dataclass(frozen=True)
class Scores:
    values: pd.DataFrame  # CELL, repeat, fold, value
    summary: pd.DataFrame  # CELL, mean, std, n; a mean that a failure left partial is absent
    curves: pd.DataFrame  # CELL, labels, value (the mean), std, n
    queries: dict[tuple[str, str, str], int]  # how many were made where MNIC was not reached
    failed: set[tuple[str, str, str]]
    notes: dict[str, list[str]]  # by learner
    details: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=_DETAILS))
    picks: pd.DataFrame = field(default_factory=pd.DataFrame)  # of active_learning

    @staticmethod
    def without_time_parts(frame: pd.DataFrame) -> pd.DataFrame:
        return frame[~frame["metric"].isin(_TIME_PARTS)].reset_index(drop=True)

    def table(self, learner: str, metric: str, column: str = "mean") -> pd.DataFrame:
        """Return one column of the summary as a datasets-by-methods table."""
        summary = self.summary
        rows = summary[(summary["learner"] == learner) & (summary["metric"] == metric)]
        return rows.pivot(index="dataset", columns="method", values=column).reindex(
            index=rows["dataset"].unique(), columns=rows["method"].unique()
        )


def collect(run: "Run") -> Scores:
    values, curves, details, failed = [], [], [], set()
    queries: dict[tuple[str, str, str], int] = {}
    notes: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    position = {name: place for place, name in enumerate(run.plan.inputs)}
    by_run: dict[tuple[Any, ...], list[tuple[int, float]]] = defaultdict(list)
    for protocol, cell in sorted(run.plan.cells, key=lambda pair: position[pair[1].dataset]):
        names = (cell.dataset, cell.setting, cell.method.name)
        if (result := run.results.get(cell.key)) is None:
            failed |= {names, (cell.dataset, cell.curve, cell.method.name)}
            continue
        values += [(*names, metric, cell.repeat, *rest) for metric, *rest in result.scores]
        details += [(*names, cell.repeat, *detail) for detail in result.details]
        for metric, points in result.curves.items():
            curve = (cell.dataset, cell.curve, cell.method.name, metric, cell.repeat)
            curves += [(*curve, *point) for point in points]
            if protocol.name == "active_learning":
                by_run[*curve, cell.fold or 0] += points
        if result.queries is not None:
            queries[names] = min(result.queries, queries.get(names, result.queries))
        for note in result.notes:
            notes[cell.setting, cell.method.name, note][cell.dataset] += 1
    points = pd.DataFrame(curves, columns=[*CELL, "repeat", "labels", "value"])
    points, config = points.astype({"value": float}), run.plan.config
    values += _areas(by_run, config.areas)
    for name, (metric, target) in config.targets.items():
        own = _whole(points[points["metric"] == metric], failed)
        needed = labels_needed(own, target, config.metric(metric).higher_is_better)
        values += [(*index[:3], name, index[3], 0, count) for index, count in needed.items()]
        queries |= own.groupby(CELL[:3])["labels"].max().to_dict()
    # Two protocols that share a selection both report its seconds.
    frame = pd.DataFrame(values, columns=[*CELL, "repeat", "fold", "value"])
    frame = frame.drop_duplicates([*CELL, "repeat", "fold"]).astype({"value": float})
    mean_curves = summarise(points, [*CELL, "labels"]).rename(columns={"mean": "value"})
    summary = summarise(_whole(frame, failed), CELL)
    by_fold = pd.DataFrame(details, columns=_DETAILS, dtype=object).drop_duplicates(_DETAILS[:-1])
    by_fold = by_fold.astype({"repeat": int, "fold": int})
    return Scores(
        frame, summary, mean_curves, queries, failed, _worded(notes), by_fold, _picks(run)
    )


def _picks(run: "Run") -> pd.DataFrame:
    """Return every labelled row. A batch selector's are those of its largest budget."""
    cells = {
        (cell.dataset, cell.method.name, cell.repeat, cell.fold or 0, cell.curve): cell
        for _, cell in run.plan.cells
        if cell.picks_key in run.picks and cell.key in run.results
    }
    if not cells:
        return pd.DataFrame()
    stored = [run.picks[cell.picks_key] for cell in cells.values()]
    runs = pd.DataFrame(list(cells), columns=["dataset", "method", "repeat", "fold", "learner"])
    frame = runs.loc[runs.index.repeat([len(each["rows"]) for each in stored])]
    classes = {
        name: np.array(data.classes, dtype=object) for name, data in run.plan.datasets.items()
    }
    labels = [
        classes[name][each["labels"]] for name, each in zip(runs["dataset"], stored, strict=True)
    ]
    frame = frame.assign(
        step=np.concatenate([each["steps"] for each in stored]),
        row=np.concatenate([each["dataset_rows"] for each in stored]),
        label=np.concatenate(labels),
    )
    learners = frame.pop("learner")
    if learners.nunique() > 1:
        frame["learner"] = learners
    return frame.reset_index(drop=True)


def _areas(
    curves: dict[tuple[Any, ...], list[tuple[int, float]]], metric_of_area: dict[str, str]
) -> Iterator[tuple[Any, ...]]:
    """Yield a row of scores for each area that is asked for, under each run's curve."""
    for (dataset, learner, method, metric, repeat, fold), points in curves.items():
        for name in metric_of_area:
            if metric_of_area[name] == metric and points:
                budgets, scores = np.array(points, dtype=float).T
                yield dataset, learner, method, name, repeat, fold, area(name, budgets, scores)


def _whole(frame: pd.DataFrame, failed: set[tuple[str, str, str]]) -> pd.DataFrame:
    return frame[~pd.MultiIndex.from_frame(frame[CELL[:3]]).isin(failed)] if failed else frame


def summarise(values: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Return the mean, std and n of `value` in each group, in order of first appearance."""
    groups = values.groupby(keys, sort=False)["value"]
    # pandas' compensated mean turns an infinite MNIC into NaN, and its maximum does not.
    mean = groups.mean().mask(groups.max() == float("inf"), float("inf"))
    return pd.DataFrame({"mean": mean, "std": groups.std(ddof=0), "n": groups.size()}).reset_index()


def _worded(notes: dict[tuple[str, str, str], Counter[str]]) -> dict[str, list[str]]:
    worded = defaultdict(list)
    for (learner, method, note), counts in notes.items():
        where = ", ".join(counts) if len(counts) <= 4 else f"{len(counts)} datasets"
        times = counted(counts.total(), "time")
        worded[learner].append(f"{method}: {note} ({times}, on {where}).")
    return dict(worded)


def labels_needed(points: pd.DataFrame, target: float | str, higher_is_better: bool) -> pd.Series:
    """Return for each curve and repeat the first budget whose mean over folds reaches the target.

    `points` are those of one metric. A `target` that names a method is its mean at the last budget.
    Infinity stands for a curve that never gets there.
    """
    means = points.groupby([*_CURVE, "repeat", "labels"], sort=False)["value"].mean().reset_index()
    means["target"] = target
    if isinstance(target, str):
        own = means[means["method"] == target]
        last = own[own["labels"] == own.groupby(_CURVE)["labels"].transform("max")]
        last = last[["dataset", "learner", "repeat", "value"]].rename(columns={"value": "target"})
        means = means.drop(columns="target").merge(last)
    lead = (means["value"] - means["target"]) * (1 if higher_is_better else -1)
    means["value"] = means["labels"].where(lead >= -TOLERANCE * means["target"].abs(), np.inf)
    return means.groupby([*_CURVE, "repeat"], sort=False)["value"].min()
