"""The regression check: a run against our expected results and against the printed ones."""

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
    "balanced_accuracy": 0.1,
}
# `make reproduce` leaves these out, so they are checked only where they were run or are named.
_LONG_STUDIES = {"alcs_seeds", "cdtm_parameters", "cdtm_multiclass"}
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
    for name in configs:
        if name not in expected:
            raise InputError(f"'{name}' has no expected results. {suggestion(name, expected)}")
    is_one_run = (folder / MANIFEST).is_file()
    manifests = [folder / MANIFEST] if is_one_run else sorted(folder.glob(f"*/{MANIFEST}"))
    runs = [(_config_name(manifest), manifest.parent) for manifest in manifests]
    due = {name for name, _ in runs} | (set() if is_one_run else expected.keys() - _LONG_STUDIES)
    scope = list(configs) or [name for name in expected if name in due]
    checked = []
    for name in scope:
        places = [place for ran, place in runs if ran == name]
        if not places:
            checked.append(CheckResult(name, missing=["it has not been run"]))
        for place in places:
            result = _check_run(name, read_run(name, place), read_summary(expected[name]), datasets)
            if len(places) > 1:
                result.name += f" in {place.name}"
            checked.append(result)
    if not any(each.n_expected for each in checked):
        raise InputError(
            f"{folder} holds nothing to check. Run one of these configs first, and check the "
            f"datasets that it has: {', '.join(expected)}."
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
        if config.published and (printed := printed_cells().get((dataset, method, metric))):
            checked.n_printed += 1
            checked.n_matching += printed.matches(mean)
            versus = f"{label}: {mean:.2f} against a printed {printed.mean:.2f} ± {printed.std:.2f}"
            is_listed = (dataset, method, metric) in known_gaps()
            if is_listed == printed.matches(mean):
                fault = "matches, yet is listed as a gap" if is_listed else "is no listed gap"
                checked.problems.append(f"{versus} {fault}")
    ran = set(ours.index.get_level_values("dataset"))
    checked.missing = [
        f"{dataset} lacks {', '.join(methods)}" if dataset in ran else f"{dataset} is absent"
        for dataset, methods in absent.items()
    ]
    return checked
