"""Files as commit d9c5dc1 wrote them under pyarrow 17. Never write them again.

That commit read lists and structs as their text, and that pyarrow took Korean syllables apart.
"""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def _stored(own_folder):
    shutil.copytree(
        Path(__file__).with_name("stored") / "d9c5dc1/containers", ".", dirs_exist_ok=True
    )


@pytest.mark.parametrize("file", ["pool.jsonl", "korean.csv"])
def test_a_model_predicts_as_it_did(run, file):
    name = Path(file).stem
    run(f"predict {file} --model {name}.model --out now.csv")
    now, then = pd.read_csv("now.csv"), pd.read_csv(f"{name}.expected.csv")
    assert now.prediction.equals(then.prediction)
    np.testing.assert_allclose(now.confidence, then.confidence, atol=1e-4)


def test_a_pool_keeps_its_ids_and_classes_and_says_so(run, cells):
    before = Path("pool.labels.csv").read_text()
    said = run("label pool.jsonl --oracle topic --budget 14").stderr
    assert "as their printed text" in said
    assert Path("pool.labels.csv").read_text().startswith(before)
    assert len(cells("pool.labels.csv")) == 14 and cells("pool.labels.csv").label.nunique() == 3
