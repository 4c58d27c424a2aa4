import os

# Tests run side by side, where BLAS threads only fight one another.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Some tests import ONNX Runtime before the package can turn its telemetry off.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from alcs_cdtm._numerics import neighbors, tiles
from alcs_cdtm.cli import main
from alcs_cdtm.features.encoders import pictures, sentences
from tests.commands import words_of
from tests.small_models import tickets


@pytest.fixture(autouse=True, scope="session")
def _own_vector_cache(tmp_path_factory):
    os.environ["ALCS_CDTM_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(autouse=True)
def _no_download(monkeypatch):
    """Text that no test gives an encoder gets TF-IDF, as it does without the extra."""
    monkeypatch.setattr("alcs_cdtm.features.encoders.choice.has_extra", lambda extra: False)


@pytest.fixture
def pool(tmp_path, monkeypatch):
    """Sixty rows of mixed columns with shuffled ids, saved as pool.csv in the working folder."""
    monkeypatch.chdir(tmp_path)
    rng = np.random.default_rng(0)
    truth = rng.permutation(["ok"] * 42 + ["fraud"] * 11 + ["007"] * 7)
    frame = pd.DataFrame(
        {
            "ticket": rng.permutation(60) + 500,
            "amount": (rng.normal(100, 10, 60) + 200 * (truth == "fraud")).round(2),
            "age": (rng.normal(30, 2, 60) + 40 * (truth == "007")).round(1),
            "region": rng.choice(["north", "south"], 60),
            "truth": truth,
        }
    )
    frame.to_csv("pool.csv", index=False)
    return frame


@pytest.fixture
def run():
    """Run a command line, typing the answers given, and check its exit status."""

    def invoke(command, *typed, status=0):
        text = "".join(f"{line}\n" for line in typed)
        result = CliRunner().invoke(main, words_of(command), input=text, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def cells():
    return lambda path: pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def small_blocks(monkeypatch):
    """Make a small pool span many tiles."""
    monkeypatch.setattr(tiles, "BLOCK_ROWS", 16)
    monkeypatch.setattr(neighbors, "BLOCK_ROWS", 16)


@pytest.fixture
def cases(tmp_path, monkeypatch):
    """Work in a folder with the small made-up files of tests/cases."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("cases"), tmp_path / "cases"))


@pytest.fixture
def own_folder(tmp_path, monkeypatch):
    """Work in an empty folder, with an empty vector cache and no encoder loaded."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALCS_CDTM_CACHE", str(tmp_path / "cache"))
    sentences._model.cache_clear()
    pictures._model.cache_clear()


@pytest.fixture
def ticket_pool(own_folder):
    """Ninety support tickets, saved as pool.csv; forty others are saved as new.csv."""
    tickets(40, seed=1).to_csv("new.csv", index=False)
    frame = tickets()
    frame.to_csv("pool.csv", index=False)
    return frame


@pytest.fixture
def share_right(cells):
    """A function that gives the share of the tickets in new.csv that were predicted right."""
    return lambda: (cells("new.predictions.csv").prediction == cells("new.csv").topic).mean()


@pytest.fixture
def encoded(monkeypatch):
    """The texts that have gone through a sentence model."""
    texts = []
    encode = sentences.SentenceModel.encode

    def recording(model, batch):
        texts.extend(batch)
        return encode(model, batch)

    monkeypatch.setattr(sentences.SentenceModel, "encode", recording)
    return texts
