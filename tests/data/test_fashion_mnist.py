import gzip
import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from alcs_cdtm.data import DatasetUnavailable, catalog
from alcs_cdtm.features.encoders import pictures as encoding
from tests.small_models import picture_model

pytestmark = pytest.mark.usefixtures("own_folder")


def test_fashion_mnist_is_thinned_to_a_tail_or_said_to_be_absent(monkeypatch):
    monkeypatch.setattr(encoding, "DEFAULT_MODEL", picture_model("m"))
    images = np.random.default_rng(0).integers(0, 256, (20, 28, 28), dtype=np.uint8)
    packed = gzip.compress(bytes(16) + images.tobytes())
    entry = replace(
        catalog.find_entry("fashion-mnist-tail"),
        installed="here",
        sha256=hashlib.sha256(packed).hexdigest(),
        class_counts={"t-shirt": 2, "bag": 1},
    )
    monkeypatch.setattr(catalog, "catalog", lambda: {entry.name: entry})
    monkeypatch.delenv(catalog.DATA_VARIABLE, raising=False)
    with pytest.raises(DatasetUnavailable, match="dataset-fashion-mnist"):
        catalog.load_dataset(entry.name)
    Path("here").mkdir()
    Path("here", entry.file).write_bytes(packed)
    Path("here/train-labels-idx1-ubyte.gz").write_bytes(
        gzip.compress(bytes([0] * 8 + [*range(10)] * 2))
    )
    assert catalog.load_dataset(entry.name).y.tolist() == [0, 1, 1]
    path, label = catalog.dataset_rows(entry.name)[1]
    assert label == "bag" and np.array_equal(Image.open(path), images[8])
