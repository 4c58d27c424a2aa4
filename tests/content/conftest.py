import pytest

from alcs_cdtm.features.encoders import pictures, sentences
from tests.small_models import tickets


@pytest.fixture(autouse=True)
def _own_folder_and_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ALCS_CDTM_CACHE", str(tmp_path / "cache"))
    sentences._model.cache_clear()
    pictures._model.cache_clear()


@pytest.fixture
def frame():
    """Tickets in pool.csv, and others in new.csv."""
    tickets(40, seed=1).to_csv("new.csv", index=False)
    (made := tickets()).to_csv("pool.csv", index=False)
    return made


@pytest.fixture
def right(cells):
    """The share of new.csv that was predicted right."""
    return lambda: (cells("new.predictions.csv").prediction == cells("new.csv").topic).mean()
