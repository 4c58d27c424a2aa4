"""A real scheduler and two worker processes, all on loopback."""

import json
import subprocess
import sys
import time

import pandas as pd
import pytest

from tests.commands import COMMAND, invoke, read, spawn, write_config

pytest.importorskip("distributed")

OWN_METHOD = """
import os
from pathlib import Path
from own_helper import backwards

class Mine:
    def queries(self, X, n_classes):
        try:
            Path(MARK).unlink()
        except FileNotFoundError:
            pass
        else:
            os.kill(os.getpid(), 9)
        for row in backwards(len(X)):
            yield row
"""


@pytest.fixture
def scheduler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    common += ["--scheduler-file", "scheduler.json"]
    worker = ["worker", *common, "--nthreads", "1", "--no-nanny"]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *args], cwd=folder)
        for args in (["scheduler", *common, "--port", "0"], worker, worker)
    ]
    try:
        from distributed import Client

        deadline = time.monotonic() + 60
        while not (folder / "scheduler.json").exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        with Client(scheduler_file=folder / "scheduler.json") as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "scheduler.json").read_text())["address"], *processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_local_scores_though_a_worker_is_killed(tmp_path, scheduler):
    address, _, *workers = scheduler
    mark = tmp_path / "kill a worker"
    (tmp_path / "own.py").write_text(f"MARK = {str(mark)!r}\n{OWN_METHOD}")
    (tmp_path / "own_helper.py").write_text("def backwards(n):\n    return range(n)[::-1]\n")
    (tmp_path / "own.csv").write_text("x,y\n" + "".join(f"{i},{i % 3}\n" for i in range(40)))
    config = write_config(
        tmp_path,
        "protocol: {name: classification, folds: 3}\nmetrics: [mcc, roc_auc]\n"
        "datasets: [glass, {name: own, path: own.csv}]\n"
        "methods: [HSAL, ALCS, {name: Mine, class: 'own:Mine'},\n"
        "  {steps: ['sklearn.decomposition:PCA', SVM], tune: {svm__C: [1, 100]}}]",
    )
    assert spawn("run", config, "--out", tmp_path / "local").returncode == 0
    mark.touch()
    result = spawn("run", config, "--out", tmp_path / "dask", "--scheduler", address, timeout=180)
    assert result.returncode == 0, result.stderr
    assert {worker.poll() for worker in workers} == {None, -9}
    scores = read(tmp_path / "local"), read(tmp_path / "dask")
    pd.testing.assert_frame_equal(*scores, check_exact=True)


SLOW_METHOD = """
import os, time
from pathlib import Path

class Slow:
    def queries(self, X, n_classes):
        Path(FOLDER, f"ran in {os.getpid()}").touch()
        time.sleep(600)
        yield 0
"""


def test_one_worker_is_used_and_the_loss_of_it_or_of_the_scheduler_takes_a_line(
    tmp_path, scheduler
):
    address, scheduler_process, spare, worker = scheduler
    spare.kill()
    (tmp_path / "slow.py").write_text(f"FOLDER = {str(tmp_path)!r}\n{SLOW_METHOD}")
    config = write_config(tmp_path, "protocol: coverage\ndatasets: [glass]\nmethods: ['slow:Slow']")
    command = [*COMMAND, "run", config, "--out", tmp_path / "out", "--scheduler", address]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as client:
        try:
            while not (marks := list(tmp_path.glob("ran in *"))) and client.poll() is None:
                time.sleep(0.1)
            assert [mark.name for mark in marks] == [f"ran in {worker.pid}"]
            worker.kill()
            assert client.stderr.readline().startswith("Waiting for workers")
            scheduler_process.kill()
            said = client.communicate(timeout=90)[1]
        finally:
            client.kill()
    assert len(said.splitlines()) == 1, said
    assert "was lost" in said and "run the same command again" in said
    assert client.returncode == 1


def test_a_bad_address_is_bad_input(tmp_path):
    result = invoke("run", "figure2", "--out", tmp_path, "--scheduler", "nonsense://127.0.0.1:9")
    assert result.exit_code == 2
    assert "No Dask scheduler" in result.stderr
