"""Whole commands on generated files, beside what a user would run in their place."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling
from scripts.bench.measure import Cost, mebibytes

_RUNS = 3
_QUESTIONS = 400
_LABEL = "--classes 3 --method BalancedCover --oracle y --budget 50"
_FOREST = """
import sys, pandas
from imblearn.ensemble import BalancedRandomForestClassifier
table = pandas.read_csv(sys.argv[1])
X = pandas.get_dummies(table.drop(columns="y"))
predicted = BalancedRandomForestClassifier(100, random_state=0).fit(X, table.y).predict(X)
pandas.Series(predicted).to_csv(sys.argv[1] + ".out")
"""
_folder = cache(tempfile.TemporaryDirectory)


def label(name: str, n_rows: int, n_columns: int) -> list[str]:
    path = generated_table(n_rows, n_columns)
    ours = cost_of("-m", "alcs_cdtm", "label", path, *_LABEL.split())
    return line_of(name, "pandas.read_csv", ours, _reading(path))


def predict(name: str, n_rows: int, n_columns: int) -> list[str]:
    path = generated_table(n_rows, n_columns)
    ours = cost_of("-m", "alcs_cdtm", "predict", path, "--label", "y")
    return line_of(name, "BalancedRandomForest", ours, cost_of("-c", _FOREST, path))


def train(name: str, n_rows: int, n_columns: int) -> list[str]:
    """Train on the file, and predict a thousand rows."""
    path, new = generated_table(n_rows, n_columns), generated_table(1000, n_columns)
    ours = cost_of("-m", "alcs_cdtm", "predict", new, "--train", path, "--label", "y", runs=1)
    return line_of(name, "pandas.read_csv", ours, _reading(path))


def waiting(name: str, n_rows: int, n_columns: int) -> list[str]:
    """Time the wait from one answer to the next question, saving included."""
    path = Path(generated_table(n_rows, n_columns))
    _forget_labels()
    truth = pd.read_csv(path, usecols=["y"], dtype=str).y
    session = FileSession(
        open_for_labeling(path, options={"classes": 3, "ignore": ["y"]}), budget=_QUESTIONS + 1
    )
    waits, row = [], session.ask()
    for _ in range(_QUESTIONS):
        start = time.perf_counter()
        session.tell(row, truth[row])
        row = session.ask()
        waits.append(time.perf_counter() - start)
    session.close()
    return [name, *(f"{wait:.3f}" for wait in np.quantile(waits, [0.5, 0.95, 1]))]


def _reading(path: str) -> Cost:
    return cost_of("-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", path)


def line_of(name: str, peer_name: str, ours: Cost, peer: Cost) -> list[str]:
    times = (f"{ours.seconds:.3g}", f"{peer.seconds:.3g}", f"{ours.seconds / peer.seconds:.1f}")
    sizes = (f"{ours.mib:,.0f}", f"{peer.mib:,.0f}", f"{ours.mib / peer.mib:.2f}")
    return [name, peer_name, *times, *sizes]


def cost_of(*arguments: str, runs: int = _RUNS) -> Cost:
    """Return the least CPU time and peak memory of a Python process, start-up included."""
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    costs = []
    for _ in range(runs):
        _forget_labels()
        process = subprocess.Popen(
            [sys.executable, *arguments], env=os.environ | one_thread, **quiet
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            raise RuntimeError(f"{arguments} failed.")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, mebibytes(usage)))
    return min(costs)


def _forget_labels() -> None:
    for path in Path(_folder().name).glob("*.labels.csv*"):
        path.unlink()


@cache
def generated_table(n_rows: int, n_columns: int, *, has_labels: bool = True) -> str:
    """Write the file in another process, since a child's peak memory starts at its parent's."""
    path = str(Path(_folder().name, f"{n_rows}x{n_columns}{'' if has_labels else '-new'}.csv"))
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        process.submit(_write, path, n_rows, n_columns, has_labels).result()
    return path


def _write(path: str, n_rows: int, n_columns: int, has_labels: bool) -> None:
    """Three overlapping Gaussian classes, of 90, 8 and 2 per cent, with six decimals."""
    rng = np.random.default_rng(0)
    y = rng.choice(3, n_rows, p=[0.9, 0.08, 0.02])
    centres = np.random.default_rng(1).normal(0, 0.5, (n_columns, 3))  # the same for any size
    X = rng.normal(size=(n_columns, n_rows)) + centres[:, y]
    columns = {f"x{place}": column.round(6) for place, column in enumerate(X)}
    pyarrow.csv.write_csv(pa.table(columns | {"y": y} if has_labels else columns), path)
