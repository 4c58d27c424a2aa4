import struct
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


DEEP = np.arange(1000, 1400, dtype=np.float32).reshape(20, 20)


@pytest.mark.parametrize(
    ("outliers", "tags"),
    [
        ([-3.4028235e38], {}),
        ([-9999] * 150, {}),
        ([np.nan, np.inf], {}),
        ([-9999, 65535, 60000], {}),
        ([0], {42113: "0"}),
    ],
)
def test_a_pixel_with_no_data_does_not_blank_the_others(outliers, tags):
    levels = DEEP.copy()
    levels.flat[1 : 1 + len(outliers)] = outliers
    Image.fromarray(levels).save("p.tif", tiffinfo=tags)
    expected = np.round((DEEP - 1000) * 255 / 399)
    np.testing.assert_allclose(pixels(Path("p.tif"), 20)[10:, :, 0], expected[10:], atol=1)


def test_a_picture_with_no_outlier_is_stretched_as_by_earlier_releases():
    Image.fromarray(np.random.default_rng(0).gamma(2, 500, (40, 40)).astype("u2")).save("p.png")
    earlier = pixels(Path("p.png"), 40, ignores_outliers=False)
    assert np.array_equal(pixels(Path("p.png"), 40), earlier)


def test_an_odd_exif_tag_does_not_stop_a_picture_from_being_turned():
    # The orientation, and a resolution that is stored as text.
    entries = struct.pack("<HHII", 274, 3, 1, 6) + struct.pack("<HHI4s", 282, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + entries + bytes(4)
    Image.fromarray(np.rot90(LEVELS)).save("p.png", exif=exif)
    assert np.array_equal(pixels(Path("p.png"), 8), LEVELS)


@pytest.mark.parametrize("suffix", ["avif", "webp", "jp2", "bmp", "gif"])
def test_each_format_that_the_manual_names_is_read(suffix):
    Image.new("RGB", (16, 16), (200, 0, 0)).save(f"p.{suffix}")
    np.testing.assert_allclose(pixels(Path(f"p.{suffix}"), 1)[0, 0], [200, 0, 0], atol=5)
