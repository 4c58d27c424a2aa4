import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import replace

import pandas as pd
import psutil
import pytest

from alcs_cdtm.data import catalog
from alcs_cdtm.runner.execution.workers import Workers
from tests.commands import COMMAND, invoke, read, run, spawn, write_config

TABLE = "x,y,no\n" + "".join(f"{i},{i * i % 7},{'fraud' if i > 24 else 'ok'}\n" for i in range(30))
OWN_METHOD = """
import os, time
from pathlib import Path
from helper import STEP

class Mine:
    def __init__(self, trouble=None, random_state=None):
        self.trouble = trouble

    def queries(self, X, n_classes):
        print("chatter")
        if Path(__file__).with_name("trouble").exists() and len(X) == 214:
            if self.trouble == "raise":
                raise RuntimeError("broken on purpose")
            if self.trouble == "die":
                os._exit(1)
            if self.trouble == "hang":
                Path(__file__).with_name("hanging").touch()
                time.sleep(60)
        for row in range(len(X))[::STEP]:
            yield row
"""


def own_experiment(folder, *troubles):
    (folder / "mine.py").write_text(OWN_METHOD)
    (folder / "helper.py").write_text("STEP = 1\n")
    (folder / "trouble").touch()
    methods = [f"{{name: {t}, class: 'mine:Mine', params: {{trouble: {t}}}}}" for t in troubles]
    return write_config(
        folder,
        "protocol: {name: coverage, repeats: 2}\ndatasets: [glass, ecoli]\n"
        f"methods: [Random, ALCS, {', '.join(methods)}]",
    )


def test_job_count_and_order_change_nothing(tmp_path):
    text = "protocols: [{name: coverage, repeats: 2}, {name: classification, folds: 3}]\n"
    scores = []
    for jobs, datasets, methods in [
        (1, "glass, ecoli", "Random, HSAL, ALCS"),
        (2, "ecoli, glass", "alcs, hsal, random"),
    ]:
        (folder := tmp_path / str(jobs)).mkdir()
        run(folder, text + f"datasets: [{datasets}]\nmethods: [{methods}]", "--jobs", jobs)
        scores.append(read(folder / "out"))
    assert len(scores[0]) == 2 * (5 * 2 + 3 * 3 * 2)
    pd.testing.assert_frame_equal(*scores, check_exact=True)


def test_only_what_changed_is_recomputed(tmp_path):
    def computed(methods, *options):
        datasets = "[glass, {name: mine, path: mine.csv, label: no}]"
        text = f"protocol: coverage\ndatasets: {datasets}\nmethods: [{methods}]"
        return int(run(tmp_path, text, *options).stderr.split(" cells computed")[0].split()[-1])

    (tmp_path / "mine.csv").write_text(TABLE)
    assert computed("ALCS") == 2
    assert computed("ALCS") == 0
    assert computed("{name: ALCS, params: {candidates: all}}") == 0
    assert computed("ALCS, ALEC") == 2
    assert computed("{name: ALCS, per_dataset: {mine: {n_neighbors: 3}}}, ALEC") == 1
    (tmp_path / "mine.csv").write_text(TABLE.replace(",", ";"))
    assert computed("ALCS, ALEC") == 0
    (tmp_path / "mine.csv").write_text(TABLE + "31,2,ok\n")
    assert computed("ALCS, ALEC") == 2
    assert computed("ALCS, ALEC", "--force") == 4


def test_editing_what_a_method_imports_recomputes_that_method(tmp_path):
    command = ("run", own_experiment(tmp_path, "calm"), "--out", tmp_path / "out")
    first = spawn(*command)
    assert "10 cells computed" in first.stderr
    assert "chatter" not in first.stdout
    (tmp_path / "helper.py").write_text('"""Only words."""\nSTEP = 1  # more words\n')
    assert ": 0 cells computed" in spawn(*command).stderr
    (tmp_path / "helper.py").write_text("STEP = -1\n")
    assert ": 4 cells computed, 6 reused" in spawn(*command).stderr


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_task_that_raises_or_dies_is_named_and_the_rest_is_kept(tmp_path, jobs):
    command = ("run", own_experiment(tmp_path, "raise", "die"), "--out", tmp_path, "--jobs", jobs)
    result = spawn(*command)
    assert result.returncode == 1
    for text in ("Failed: raise on glass", "on purpose", "Failed: die on glass", "process died"):
        assert text in result.stderr
    assert "10 cells computed, 0 reused, 4 failed" in result.stderr
    assert result.stdout.count("failed") == 2 * 2  # on Glass, in the MNIC and the DCC table
    assert read(tmp_path, "tests").empty
    (tmp_path / "trouble").unlink()
    result = spawn(*command)
    assert result.returncode == 0
    assert "4 cells computed, 10 reused, 0 failed" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_run_leaves_no_worker_and_resumes_to_the_same_table(tmp_path):
    config, out = own_experiment(tmp_path, "hang"), tmp_path / "out"
    process = subprocess.Popen([*COMMAND, "run", config, "--out", out, "--jobs", "2"])

    def stored():
        with closing(sqlite3.connect(out / "store.sqlite")) as connection:
            return connection.execute("SELECT count(*) FROM results").fetchone()[0]

    deadline = time.monotonic() + 120
    while not ((tmp_path / "hanging").exists() and stored() == 8):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    workers = psutil.Process(process.pid).children()
    process.send_signal(signal.SIGKILL)
    process.wait()
    (tmp_path / "trouble").unlink()
    resumed = spawn("run", config, "--out", out)
    assert "2 cells computed, 8 reused" in resumed.stderr
    assert resumed.stdout == spawn("run", config, "--out", tmp_path / "fresh").stdout
    assert all(not w.is_running() or w.status() == psutil.STATUS_ZOMBIE for w in workers)


def test_a_dataset_that_cannot_be_had_is_an_absent_row(tmp_path, monkeypatch):
    closed_port = replace(catalog.catalog()["jain"], url="http://127.0.0.1:9/jain.arff")
    monkeypatch.setitem(catalog.catalog(), "jain", closed_port)
    monkeypatch.setattr(catalog, "_download_folder", lambda: tmp_path / "cache")
    monkeypatch.delenv("ALCS_CDTM_DATA", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    text = "protocol: coverage\ndatasets: [glass, jain, ecoli]\nmethods: [ALEC, ALCS]"
    result = run(tmp_path, text)
    assert result.exit_code == 0
    assert "absent" in next(line for line in result.stdout.splitlines() if line.startswith("jain"))
    assert "n = 2 datasets" in result.stdout
    assert "ALCS_CDTM_DATA" in result.stdout
    assert "ALCS_CDTM_DATA" in result.stderr


def test_configs_share_a_store(tmp_path):
    result = invoke("run", "cdtm_table3", "cdtm_table7", "--datasets", "iris0", "--out", tmp_path)
    assert "cdtm_table3: 50 cells computed" in result.stderr
    assert "cdtm_table7: 0 cells computed, 50 reused" in result.stderr
    assert "our reconstruction" in (tmp_path / "cdtm_table7" / "tables.md").read_text("utf-8")


def test_large_tasks_run_fewer_at_a_time():
    assert [Workers(8).width(gib, free_gib=10) for gib in (0.1, 3, 50)] == [8, 2, 1]


def test_a_parents_module_is_found_and_a_namesake_is_refused(tmp_path):
    configs = []
    for name in "ab":
        (tmp_path / name).mkdir()
        configs.append(own_experiment(tmp_path / name, "calm"))
    child = write_config(tmp_path, "extends: a/experiment.yaml", name="child")
    result = spawn("run", child, configs[1], "--out", tmp_path / "out")
    assert result.returncode == 2
    assert f"{tmp_path / 'a' / 'mine.py'} would be imported in place of" in result.stderr


def test_outputs_that_would_be_lost_are_kept(tmp_path):
    config = write_config(tmp_path, "protocol: coverage\ndatasets: [glass]\nmethods: [ALEC]")
    assert "would share a folder" in invoke("run", config, config, "--out", tmp_path).stderr
    (tmp_path / "run.json").write_text('{"format": 99}')
    assert "A newer release" in invoke("run", config, "--out", tmp_path).stderr
    assert (tmp_path / "run.json").read_text() == '{"format": 99}'
