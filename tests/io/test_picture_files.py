from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from alcs_cdtm.io.picture_files import pixels

pytestmark = pytest.mark.usefixtures("own_folder")

LEVELS = np.random.default_rng(0).integers(0, 256, (8, 8, 3), dtype=np.uint8)


@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, 1), (8, 3)])
def test_exif_turns_a_picture_upright(orientation, turns):
    (exif := Image.Exif())[0x0112] = orientation
    Image.fromarray(np.rot90(LEVELS, turns)).save("p.png", exif=exif)
    assert np.array_equal(pixels(Path("p.png"), 8), LEVELS)


def test_grey_deep_grey_and_alpha():
    grey = np.linspace(0, 255, 64).round().astype(np.uint8).reshape(8, 8)
    for levels in (grey, grey.astype(np.uint16) * 257):
        Image.fromarray(levels).save("p.png")
        assert np.array_equal(pixels(Path("p.png"), 8), np.dstack([grey] * 3))
    is_solid = grey > 100
    Image.fromarray(np.dstack([LEVELS, 255 * is_solid.astype(np.uint8)])).save("p.png")
    assert np.array_equal(pixels(Path("p.png"), 8), np.where(is_solid[..., None], LEVELS, 128))
