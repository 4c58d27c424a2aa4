import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.encoders.pictures import picture_vectors
from tests.small_models import picture_model

pytestmark = pytest.mark.usefixtures("own_folder")

LEVELS = np.random.default_rng(0).integers(20, 200, (28, 28)).astype(np.float32)


def vectors(folder, paths, **changes):
    encoder = EncoderChoice(folder).encoders(["image"], paths)["image"]
    return picture_vectors(encoder.model_copy(update=changes), paths).vectors.astype(float)


def test_an_earlier_releases_record_keeps_its_vectors_in_the_same_cache():
    folder, paths = picture_model("m"), [Path("sound.tif"), Path("gap.tif")]
    Image.fromarray(LEVELS).save(paths[0])
    Image.fromarray(np.where(np.eye(28, k=27), np.float32(-3e38), LEVELS)).save(paths[1])
    earlier, now = vectors(folder, paths, pixel_version=1), vectors(folder, paths)
    assert np.array_equal(earlier[0], now[0])
    assert now[0] @ now[1] > 0.999 > earlier[0] @ earlier[1]


def test_a_models_own_scaling_is_followed():
    folder, paths = picture_model("m"), [Path("p.png")]
    Image.fromarray(LEVELS.astype(np.uint8)).save(paths[0])
    found = []
    for settings in ({"do_normalize": False}, {"image_mean": [0] * 3, "image_std": [1] * 3}):
        Path("m/preprocessor_config.json").write_text(json.dumps({"size": 28} | settings))
        found.append(vectors(folder, paths))
    assert np.array_equal(*found)
