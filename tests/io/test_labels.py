import pandas as pd
import pytest

from alcs_cdtm.io.labels import read_labels
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        ("0 1 NA", ("0", "1")),
        ("1.5 nan NULL 2", ("1.5", "2")),
        ("EU NA ?", ("EU", "NA")),
        ("a #REF! b", ("a", "b")),
    ],
)
def test_which_cells_are_no_label(saved, cells, classes):
    labels = read_labels(read_table(saved("\n".join(["class", *cells.split()]))), "class")
    assert labels.classes == classes and bool(labels.notes) == ("EU" not in cells)


@pytest.mark.parametrize("joined", ["billing;login", "Login | other", "billing, login"])
def test_several_labels_in_a_cell_are_pointed_out(joined):
    frame = pd.DataFrame({"y": ["billing", "login", joined, "food, drink", "1", "5", "1,5"]})
    (note,) = read_labels(Table.from_frame(frame, "t"), "y").notes
    assert f"several labels in one cell: '{joined}'." in note
