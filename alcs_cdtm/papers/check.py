"""The regression check: a run against our expected results and against the printed ones."""

import csv
import json
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from alcs_cdtm.bundled import bundled
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.papers.alcs_printed import known_gaps, printed_cells
from alcs_cdtm.reporting.output_folder import MANIFEST
from alcs_cdtm.reporting.published import PRINTED_CELLS, PrintedCell
from alcs_cdtm.reporting.scores import CELL
from alcs_cdtm.runner.config.keys import load_config

EXPECTED_DECIMALS = 6
# The most that a mean may drift: room for another CPU's rounding to flip a rare tie.
_DRIFT = {
    "accuracy": 0.02,
    "f1_macro": 0.02,
    "alc_accuracy": 0.005,
    "alc_f1_macro": 0.005,
    "g_mean": 0.001,
    "aubc": 0.0005,
    "balanced_accuracy": 0.1,
}
# `make reproduce` leaves these out, so they are checked only where they were run or are named.
_LONG_STUDIES = {"alcs_seeds", "cdtm_parameters", "cdtm_multiclass", "ntu"}
_CHECKED_DETAILS = {"cdtm_claims": ["clusters", "fallback"]}


@dataclass
class CheckResult:
    """What the check found for one config."""

    name: str
    n_expected: int = 0  # cells compared with the expected results
    n_printed: int = 0  # cells compared with the paper
    n_matching: int = 0
    problems: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # the config's disclosures

    def fails(self, *, strict: bool) -> bool:
        return bool(self.problems or (strict and self.missing))


def read_summary(path: Path) -> pd.Series:
    """Return the means of a summary.csv, times left out, by dataset, learner, method and metric."""
    try:
        frame = pd.read_csv(path, dtype=dict.fromkeys(CELL, str), keep_default_na=False)
        means = frame.set_index(CELL)["mean"].replace("", np.nan).astype(float)
    except (ValueError, KeyError) as error:
        raise InputError(f"{path} is not a summary that `run` wrote ({error}).") from error
    if means.index.has_duplicates:
        raise InputError(f"{path} repeats the cell {means.index[means.index.duplicated()][0]}.")
    return means[means.index.get_level_values("metric") != "seconds"]


def read_run(name: str, folder: Path) -> pd.Series:
    """Return the means that are checked of a config's output: its scores, and some details."""
    means, path = read_summary(folder / "summary.csv"), folder / "details.csv"
    if name not in _CHECKED_DETAILS or not path.is_file():
        return means
    try:
        details = pd.read_csv(path, dtype=str, keep_default_na=False)
        details = details[details["name"].isin(_CHECKED_DETAILS[name])].astype({"value": float})
        by_cell = details.rename(columns={"name": "metric"}).groupby(CELL, sort=False)
    except (ValueError, KeyError) as error:
        raise InputError(f"{path} is not a file that `run` wrote ({error}).") from error
    return pd.concat([means, by_cell["value"].mean()]).rename("mean")


def check(folder: Path, configs: Collection[str], datasets: Collection[str]) -> list[CheckResult]:
    """Check one run's folder, or a folder of runs. `configs` and `datasets` narrow the scope."""
    expected = {path.stem: path for path in sorted(bundled("results/expected").glob("*.csv"))}
    is_one_run = (folder / MANIFEST).is_file()
    manifests = [folder / MANIFEST] if is_one_run else sorted(folder.glob(f"*/{MANIFEST}"))
    runs = [(_config_name(manifest), manifest.parent) for manifest in manifests]
    with_printed = [name for name, place in runs if (place / PRINTED_CELLS).is_file()]
    checkable = list(dict.fromkeys([*expected, *with_printed]))
    for name in configs:
        if name not in checkable:
            raise InputError(f"'{name}' has no expected results. {suggestion(name, checkable)}")
    due = {name for name, _ in runs} | (set() if is_one_run else expected.keys() - _LONG_STUDIES)
    if with_printed and not any(name in expected for name, _ in runs):
        due = set(with_printed)  # a folder of one's own studies need not hold the two papers'
    scope = list(configs) or [name for name in checkable if name in due]
    checked = []
    for name in scope:
        places = [place for ran, place in runs if ran == name]
        if not places:
            checked.append(CheckResult(name, missing=["it has not been run"]))
        for place in places:
            result = CheckResult(name)
            if name in expected:
                wanted = read_summary(expected[name])
                result = _check_run(name, read_run(name, place), wanted, datasets)
            _check_published(result, place, datasets)
            if len(places) > 1:
                result.name += f" in {place.name}"
            checked.append(result)
    if not any(each.n_expected or each.n_printed for each in checked):
        raise InputError(
            f"{folder} holds nothing to check. Run one of these configs first, and check the "
            f"datasets that it has: {', '.join(expected)}. A config of your own needs a "
            "file of printed scores under 'published'."
        )
    return checked


def _config_name(manifest: Path) -> str:
    try:
        return str(json.loads(manifest.read_bytes())["config"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{manifest} is not a file that `run` wrote.") from error


def _check_run(
    name: str, ours: pd.Series, expected: pd.Series, datasets: Collection[str]
) -> CheckResult:
    config = load_config(bundled(f"configs/{name}.yaml"))
    checked = CheckResult(name, notes=config.notes)
    absent: dict[str, dict[str, None]] = {}
    present = ours.to_dict()
    for cell, wanted in expected.items():
        dataset, _, method, metric = cell
        if datasets and dataset not in datasets:
            continue
        if cell not in present:
            absent.setdefault(dataset, {})[method] = None
            continue
        mean, label = present[cell], " ".join(filter(None, cell))
        checked.n_expected += 1
        tolerance = _DRIFT.get(metric, 0) + 10**-EXPECTED_DECIMALS
        if not np.isclose(mean, wanted, rtol=0, atol=tolerance):
            checked.problems.append(f"{label}: {mean:.4f}, but {wanted:.4f} is expected")
        if config.published == "alcs" and (
            printed := printed_cells().get((dataset, method, metric))
        ):
            gap = known_gaps().get((dataset, method, metric), "")
            _check_printed(checked, label, mean, printed._replace(gap=gap))
    ran = set(ours.index.get_level_values("dataset"))
    checked.missing = [
        f"{dataset} lacks {', '.join(methods)}" if dataset in ran else f"{dataset} is absent"
        for dataset, methods in absent.items()
    ]
    return checked


def _check_published(checked: CheckResult, folder: Path, datasets: Collection[str]) -> None:
    """Hold the run's means to the printed ones that it was shown beside, if it names a file."""
    if not (path := folder / PRINTED_CELLS).is_file():
        return
    ours = read_summary(folder / "summary.csv")
    try:
        rows = list(csv.DictReader(path.read_text("utf-8").splitlines(keepends=True)))
        cells = {
            tuple(row[key] for key in CELL): PrintedCell(
                float(row["printed"]), float(row["tolerance"]), int(row["decimals"]), row["gap"]
            )
            for row in rows
        }
    except (ValueError, KeyError, TypeError, csv.Error) as error:
        raise InputError(f"{path} is not a file that `run` wrote ({error}).") from error
    if not cells:
        checked.missing.append("no score has the dataset and the method of a printed one")
    for cell, printed in cells.items():
        if not datasets or cell[0] in datasets:
            _check_printed(checked, " ".join(filter(None, cell)), ours.get(cell, np.nan), printed)


def _check_printed(checked: CheckResult, label: str, mean: float, printed: PrintedCell) -> None:
    checked.n_printed += 1
    checked.n_matching += printed.matches(mean)
    if bool(printed.gap) == printed.matches(mean):
        ours, theirs, tolerance = (f"{each:.{printed.decimals}f}" for each in (mean, *printed[:2]))
        fault = "matches, yet is listed as a gap" if printed.gap else "is no listed gap"
        checked.problems.append(f"{label}: {ours} against a printed {theirs} ± {tolerance} {fault}")
