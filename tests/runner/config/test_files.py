import subprocess
import sys

import pytest

from alcs_cdtm import InputError
from alcs_cdtm.runner.config.files import read_config
from tests.commands import write_config


def nested(opening, closing):
    """Nine levels that each name the one before ten times."""
    levels = (
        f"a{n}: &a{n} {opening}{', '.join([f'*a{n - 1}'] * 10)}{closing}" for n in range(1, 9)
    )
    return "\n".join(["a0: &a0 {b: 1}", *levels])


ENDLESS = {
    "repeats": ("protocol: {name: coverage, repeats: 1000000000}", "at most 10,000"),
    "a method's repeats": ("methods: [{name: Random, repeats: 1e9}]", "at most 10,000"),
    "sweep": (f"methods: [{{name: ALCS, sweep: {{k: {[*range(5000)]}}}}}]", "at most 1,000 values"),
    "aliases": (nested("[", "]"), "at most 100,000 values"),
    "merges": (nested("{<<: [", "]}"), "at most 100,000 values"),
    "an alias in itself": ("a: &a [*a]", "at most 100,000 values"),
    "bytes": ("# " + "x" * 200_000, "at most 200,000 bytes"),
}


@pytest.mark.parametrize(("text", "limit"), ENDLESS.values(), ids=ENDLESS)
def test_endless_work_is_refused_with_its_limit(tmp_path, text, limit):
    with pytest.raises(InputError, match=limit):
        read_config(write_config(tmp_path, text))


def test_such_a_refusal_waits_for_no_numerical_library(tmp_path):
    config = write_config(tmp_path, ENDLESS["repeats"][0])
    command = [sys.executable, "-X", "importtime", "-m", "alcs_cdtm", "run", config]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "yaml" in done.stderr and "numpy" not in done.stderr


def test_ordinary_aliases_work(tmp_path):
    content = read_config(write_config(tmp_path, "a: &a {b: 1}\nc: {<<: *a, d: *a}")).content
    assert content["c"] == {"b": 1, "d": {"b": 1}}
