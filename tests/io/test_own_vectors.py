import numpy as np
import pandas as pd
import pytest

from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.reader import read_table
from tests.small_models import topic_vectors

pytestmark = pytest.mark.usefixtures("own_folder")


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("v.npy", lambda v, path: np.save(path, v.astype(np.float16))),
        ("v.npz", lambda v, path: np.savez(path, vectors=v)),
        ("v.csv", lambda v, path: np.savetxt(path, v, delimiter=",")),
        ("v.csv", lambda v, path: pd.DataFrame(v).to_csv(path)),
        ("v.csv", lambda v, path: pd.DataFrame({"vector": v.tolist()}).to_csv(path, index=False)),
        ("v.parquet", lambda v, path: pd.DataFrame({"vector": list(v)}).to_parquet(path)),
    ],
)
def test_each_form_of_file_gives_the_vectors(ticket_pool, name, write):
    write(expected := topic_vectors("pool.csv"), name)
    np.testing.assert_allclose(
        with_vectors(read_table("pool.csv"), name).vectors, expected, atol=1e-3
    )
