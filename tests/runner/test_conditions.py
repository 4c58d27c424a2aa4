"""Label noise, a chosen imbalance, a user's splitter, and where else datasets come from."""

import gzip
import hashlib
import json
import threading
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit, TimeSeriesSplit, cross_val_score

from alcs_cdtm import InputError, experiments
from alcs_cdtm.data import load_dataset
from alcs_cdtm.experiments.running import plan_configs
from alcs_cdtm.runner.sampling import thinned


def planned(**config):
    config = {"protocol": "coverage", "methods": ["Random"]} | config
    return plan_configs([config], notify=lambda note: None)[0]


def all_picks(folder, dataset, **options):
    protocol = {"name": "active_learning", "test_size": 0.3, "budgets": [1000], "learner": "ELM"}
    config = {"protocol": protocol | options, "datasets": [dataset], "figures": []}
    return experiments.run(config | {"methods": ["Random", "Core-Set"]}, folder, jobs=1).picks


def test_the_same_share_of_answers_is_wrong_for_every_method(tmp_path):
    picks, data = all_picks(tmp_path, "glass", label_noise=0.2), load_dataset("glass")
    wrong = picks[picks["label"] != np.array(data.classes)[data.y[picks["row"]]]]
    first, second = (
        set(zip(own["row"], own["label"], strict=True)) for _, own in wrong.groupby("method")
    )
    assert first == second and len(first) == round(0.2 * 149)


def test_only_the_training_rows_are_thinned_to_the_imbalance(tmp_path):
    picks = all_picks(tmp_path, {"name": "pima", "imbalance": 20}, budgets=[1000], max_rows=None)
    sizes = picks.query("method == 'Random'")["label"].value_counts()
    assert sizes.iloc[1] == round(sizes.iloc[0] / 20) and sizes.iloc[0] > 330


@pytest.mark.parametrize(
    ("sizes", "ratio", "kept"),
    [([90, 10], 3, [30, 10]), ([50, 100, 80], 4, [25, 100, 50]), ([20, 20], 1000, [20, 1])],
)
def test_thinning_drops_as_few_rows_as_it_can(sizes, ratio, kept):
    y = np.repeat(np.arange(len(sizes)), sizes)
    rows = thinned(np.arange(len(y)), y, ratio, np.random.default_rng(0))
    assert np.bincount(y[rows]).tolist() == kept


@pytest.mark.parametrize(
    ("given", "splitter"),
    [
        ({"class": "sklearn.model_selection:TimeSeriesSplit"}, TimeSeriesSplit()),
        (ShuffleSplit(3, random_state=7), ShuffleSplit(3, random_state=7)),
    ],
)
def test_a_splitters_folds_are_scikit_learns(tmp_path, given, splitter):
    protocol = {"name": "thresholding", "splitter": given, "scale": "none"}
    config = {"protocol": protocol, "datasets": ["haberman"], "methods": [LogisticRegression()]}
    scores = experiments.run(config | {"metrics": ["accuracy"], "figures": []}, tmp_path, 1).scores
    data = load_dataset("haberman")
    expected = 100 * cross_val_score(LogisticRegression(), data.X, data.y, cv=splitter)
    assert scores.query("metric == 'accuracy'")["value"].tolist() == pytest.approx(expected)


def test_another_splitter_is_another_cell_and_a_faulty_one_is_refused():
    def keys(splitter):
        plan = planned(protocol={"name": "coverage", "splitter": splitter}, datasets=["glass"])
        return {(cell.key, cell.picks_key) for _, cell in plan.cells}

    assert keys(TimeSeriesSplit(3)) == keys(TimeSeriesSplit(3))
    assert not keys(TimeSeriesSplit(3)) & keys(TimeSeriesSplit(3, gap=2))
    with pytest.raises(InputError, match="under the dataset's 'groups'"):
        keys("sklearn.model_selection:GroupKFold")
    with pytest.raises(InputError, match="cannot be built"):
        keys("sklearn.model_selection:Nothing")


def test_a_group_of_the_catalog_stands_for_its_datasets():
    names = list(planned(datasets=["extra", "glass"]).inputs)
    assert names == [
        "yeast",
        "page-blocks",
        "newthyroid",
        "dermatology",
        "segment",
        "balance",
        "glass",
    ]


def test_copies_are_named_and_can_be_kept_in_one_fold(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(40, 3))).assign(y=rng.integers(2, size=40))
    nearest = {"class": "sklearn.neighbors:KNeighborsClassifier", "params": {"n_neighbors": 1}}
    config = {
        "protocol": {"name": "thresholding", "repeats": 1},
        "methods": [nearest],
        "figures": [],
    }

    def outcome(**options):
        dataset = {"name": "thrice", "data": pd.concat([frame] * 3)} | options
        result = experiments.run(config | {"datasets": [dataset]}, tmp_path, jobs=1)
        return result.summary.query("metric == 'g_mean'")["mean"].item(), " ".join(
            repr(result).split()
        )

    inflated, said = outcome()
    assert inflated > 0.9 and "'thrice' repeats 80 rows" in said
    honest, said = outcome(group_copies=True)
    assert honest < 0.7 and "repeats 80 rows" not in said


ARFF = (
    "@relation toy\n@attribute age numeric\n@attribute class {bad,good}\n"
    "@attribute job {a,b}\n@data\n"
    + "".join(f"{20 + n % 7},{'bad' if n % 3 else 'good'},{'ab'[n % 2]}\n" for n in range(30))
).encode()


class OpenML(BaseHTTPRequestHandler):
    def do_GET(self):
        kinds = {"age": "numeric", "class": "nominal", "job": "nominal"}
        flags = dict.fromkeys(["is_ignore", "is_row_identifier"], "false")
        features = [
            {"index": str(place), "name": name, "data_type": kind, "number_of_missing_values": "0"}
            | flags
            | {"is_target": str(name == "class").lower()}
            for place, (name, kind) in enumerate(kinds.items())
        ]
        description = {"id": "31", "name": "toy", "version": "1", "status": "active"}
        description |= {"format": "ARFF", "file_id": "31", "description": ""}
        description |= {"md5_checksum": hashlib.md5(ARFF).hexdigest()}
        description |= {"url": "https://openml.test/data/v1/download/31/toy.arff"}
        answers = {
            "data/31": {"data_set_description": description},
            "features/31": {"data_features": {"feature": features}},
            "qualities/31": {"data_qualities": {"quality": []}},
        }
        known = [
            json.dumps(body).encode() for end, body in answers.items() if self.path.endswith(end)
        ]
        bodies = [ARFF] if "/download/31" in self.path else known
        self.send_response(200 if bodies else 503)
        self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        self.wfile.write(gzip.compress(b"".join(bodies)))

    def log_message(self, *_):
        pass


@pytest.fixture
def openml(tmp_path, monkeypatch):
    """Send every request of urllib to a stand-in for OpenML on loopback, and none elsewhere."""
    server = HTTPServer(("127.0.0.1", 0), OpenML)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    class ToLoopback(urllib.request.BaseHandler):
        def https_request(self, request):
            request.full_url = f"http://127.0.0.1:{server.server_port}{request.selector}"
            return request

        http_request = https_request
        handler_order = 1

    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), ToLoopback)
    monkeypatch.setattr(urllib.request, "_opener", opener)
    yield
    server.shutdown()
    server.server_close()


def test_a_dataset_comes_from_openml_with_its_target_and_its_categories(openml):
    plan = planned(datasets=[{"name": "credit", "openml": 31}, {"openml": 32}])
    data = plan.datasets["credit"]
    assert data.classes == ("bad", "good") and np.bincount(data.y).tolist() == [20, 10]
    assert data.feature_names == ("age", "job") and data.schema.features[1].levels == ("a", "b")
    [note] = plan.absence_notes()
    assert "The OpenML dataset 32 could not be downloaded" in note
