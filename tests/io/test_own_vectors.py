import numpy as np
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.features.schema import FeatureOptions, Schema
from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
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


VECTORS = np.random.default_rng(0).normal(size=(12, 1536)).astype(np.float32)
TICKETS = [503 + 7 * n for n in range(12)]
NAMED = pd.DataFrame(VECTORS[:, :4], columns=list("abcd"))
POOL = Table.from_frame(pd.DataFrame({"ticket": TICKETS}), "pool")


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("v.parquet", lambda path: NAMED.set_axis(TICKETS).to_parquet(path)),
        ("v.parquet", lambda path: NAMED.set_axis(pd.Index(TICKETS, name="k")).to_parquet(path)),
        ("v.csv", lambda path: NAMED.assign(doc_id=TICKETS).to_csv(path, index=False)),
        ("v.csv", lambda path: NAMED.assign(ticket=TICKETS).to_csv(path, index=False)),
        ("v.csv", lambda path: NAMED.set_axis(list("mnopqrstuvwx")).to_csv(path, header=False)),
        ("v.csv", lambda path: NAMED.to_csv(path, header=False)),
        ("v.npz", lambda path: np.savez(path, index=TICKETS, X=NAMED)),
    ],
)
def test_what_names_a_row_is_no_part_of_its_vector(name, write):
    write(name)
    table = with_vectors(POOL, name)
    np.testing.assert_allclose(table.vectors, NAMED, rtol=1e-6)
    assert "out of the vectors" in table.notes[0]


def test_vectors_in_another_order_are_matched_by_the_pools_ids():
    table = with_vectors(POOL, NAMED.assign(ticket=TICKETS).sample(frac=1, random_state=0))
    assert np.array_equal(table.vectors, NAMED) and "by 'ticket'" in table.notes[1]


@pytest.mark.parametrize("name", ["v.parquet", "v.jsonl", "v.json"])
def test_wide_lists_are_read_whole(name):
    frame = pd.DataFrame({"ticket": TICKETS, "vector": list(VECTORS)})
    if name == "v.parquet":
        frame.to_parquet(name)
    else:
        frame.to_json(name, orient="records", lines=name == "v.jsonl")
    np.testing.assert_allclose(with_vectors(POOL, name).vectors, VECTORS, atol=1e-6)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda: pd.DataFrame({"v": list(VECTORS)}).to_csv("v"), r"line 2, .* with '\.\.\.'"),
        (lambda: pd.DataFrame({"v": [[1, 2]] * 11 + [None]}).to_parquet("v"), "row 11, .* has 0"),
        (lambda: NAMED.astype(str).replace(str(NAMED.a[3]), "x").to_csv("v"), "line 5, .*'x'"),
    ],
)
def test_a_faulty_vector_is_named(write, message):
    write()
    with pytest.raises(InputError, match=message):
        with_vectors(POOL, "v")


def test_a_model_of_an_earlier_release_keeps_the_index_that_it_learned_from():
    NAMED.set_axis(TICKETS).to_parquet("v.parquet")
    table = with_vectors(POOL, "v.parquet")
    schema = Schema.learn(table, ignore=["ticket"], options=FeatureOptions(texts=True))
    found = schema.features[0].contents
    keys = schema.read(table)[:, 0]
    assert np.array_equal(found.vectors(keys, 5), np.column_stack([NAMED, TICKETS]))


def test_truth_values_in_a_dataframe_are_numbers():
    assert np.array_equal(with_vectors(POOL, NAMED > 0).vectors, NAMED > 0)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("around", ["Report,,,\n{}", "# Exported today\n{}", "```csv\n{}```\n"])
def test_a_title_or_a_fence_is_no_vector(saved, around, header):
    path = saved(around.format(NAMED.to_csv(header=header, index=False)))
    np.testing.assert_allclose(with_vectors(POOL, path).vectors, NAMED, rtol=1e-6)
