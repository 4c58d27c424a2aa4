import os
import sys
from pathlib import Path

import pytest
from PIL import Image

from alcs_cdtm.io.reader import read_table
from tests.small_models import picture_model, pictures

pytestmark = pytest.mark.usefixtures("own_folder")


def test_pictures_are_known_by_their_content_too_and_the_rest_is_named():
    for name in ("p/a/1.png", "p/a/no-suffix", "p/a/.hidden.png", "elsewhere/2.png"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("L", (2, 2)).save(name, "PNG")
    Path("p/a/drawing.svg").write_text("<svg/>")
    Path("p/b").symlink_to("../elsewhere")
    Path("p/a/loop").symlink_to("..")
    table = read_table("p")
    assert table["image"].tolist() == ["a/1.png", "a/no-suffix", "b/2.png"]
    assert table.notes == (
        "passed over a/drawing.svg (no picture), a/.hidden.png (hidden), a/loop (a link to what is "
        "read anyway)",
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf8_is_read_and_shown(run, cells):
    pictures("p")
    for number in range(14):
        Path(f"p/red/{number}.png").rename(os.fsdecode(b"p/red/caf\xe9%d.png" % number))
    asked = run(f"label p --classes 3 --budget 4 --encoder {picture_model('m')}", *["ab"] * 4)
    assert "left out red" not in asked.stderr and "caf\\udce9" in asked.output
    assert cells("p.labels.csv").image.str.startswith("red/caf\\xe9").any()
