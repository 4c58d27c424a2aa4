"""A run that is left alone: cells that hang, Ctrl-C, and what is recorded of it."""

import json
import os
import shutil
import signal
import subprocess
import time

import pytest

from tests.commands import COMMAND, read, run, write_config

HANGS = """
import re
from pathlib import Path

class Hangs:
    def fit(self, X, y):
        Path(__file__).with_name("hanging").touch()
        re.match("(a+)+$", "a" * 60 + "b")  # compiled code, which no signal handler interrupts

    def predict(self, X):
        return [0] * len(X)
"""
STUDY = "datasets: [haberman]\nmethods: [Baseline, {name: Stuck, class: 'hangs:Hangs'}, THR]\n"


def test_a_cell_that_hangs_is_ended_and_named_and_the_others_go_on(tmp_path):
    (tmp_path / "hangs.py").write_text(HANGS)
    protocol = "protocol: {name: thresholding, repeats: 1, learner: ELM, timeout: 3}\n"
    result = run(tmp_path, protocol + STUDY, "-j", "1")
    assert result.exit_code == 1
    assert "Failed: Stuck on haberman" in result.stderr and "after 3 seconds" in result.stderr
    timed = read(tmp_path / "out")
    assert set(timed["method"]) == {"Baseline", "THR"}
    untimed = protocol.replace(", timeout: 3", "") + STUDY
    assert "0 cells computed" in run(tmp_path, untimed, "--methods", "Baseline,THR").stderr
    run(tmp_path, untimed, "--methods", "Baseline,THR", "--force")
    assert read(tmp_path / "out").equals(timed)


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
def test_ctrl_c_names_the_cell_that_was_running(tmp_path):
    (tmp_path / "hangs.py").write_text(HANGS)
    config = write_config(tmp_path, "protocol: {name: thresholding, repeats: 1}\n" + STUDY)
    command = [*COMMAND, "run", config, "--out", tmp_path / "out", "-j", "1"]
    # Tests that were started in the background ignore Ctrl-C, and the command would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    running = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0)
    signal.signal(signal.SIGINT, before)
    try:
        while not (tmp_path / "hanging").exists() and running.poll() is None:
            time.sleep(0.05)
        os.killpg(running.pid, signal.SIGINT)
        said = running.communicate(timeout=60)[1]
    finally:
        if running.poll() is None:
            os.killpg(running.pid, signal.SIGKILL)
    assert "Was running: Stuck on haberman" in said and "Traceback" not in said


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_manifest_records_the_commit_of_the_configs_repository(tmp_path):
    def git(*arguments):
        command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)

    def recorded(text):
        run(tmp_path, text)
        return json.loads((tmp_path / "out/run.json").read_text())

    write_config(tmp_path, text := "protocol: coverage\ndatasets: [glass]\nmethods: [Random]")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "A study"]):
        git(*arguments)
    manifest, commit = recorded(text), git("rev-parse", "HEAD").stdout.strip()
    assert manifest["git"] == {"commit": commit, "has_uncommitted_changes": False}
    assert len(manifest["datasets"]["glass"]) == 64 and "scikit-learn" in manifest["versions"]
    assert recorded(text + "\ntitle: Edited")["git"]["has_uncommitted_changes"]
