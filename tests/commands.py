"""Driving the command as a user does."""

import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
from click.testing import CliRunner

from alcs_cdtm.cli import main

COMMAND = [sys.executable, "-m", "alcs_cdtm"]


def words_of(command):
    """Split a command line, keeping the backslashes of a Windows path."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", ""
    return list(lexer)


def invoke(*args):
    """Run in this process, which is quick. Any traceback fails the test."""
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def spawn(*args, **options):
    """Run in a process of its own, for tests whose code on disk changes or dies."""
    return subprocess.run([*COMMAND, *map(str, args)], capture_output=True, text=True, **options)


def write_config(folder, text, name="experiment"):
    path = Path(folder) / f"{name}.yaml"
    path.write_text(text + "\nfigures: []\n" * ("figures:" not in text), encoding="utf-8")
    return path


def run(folder, text, *options):
    return invoke("run", write_config(folder, text), "--out", folder / "out", *options)


def read(folder, name="scores"):
    """Return an output file without its timings, in a fixed order."""
    frame = pd.read_csv(folder / f"{name}.csv", dtype={"learner": str}).fillna({"learner": ""})
    frame = frame[frame["metric"] != "seconds"]
    return frame.sort_values(list(frame.columns[:6])).reset_index(drop=True)
