import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from alcs_cdtm import InputError
from alcs_cdtm.prediction import Model
from alcs_cdtm.workflows import label_pool

TRAIN = "predict test.csv --train train.csv --label churn --out trained.csv --save m.model"


@pytest.mark.parametrize(
    "options",
    ["--objective recall=0.9", "--method LocalThreshold", "--learner ELM --objective f1 --seed 3"],
)
def test_a_saved_model_predicts_alike_from_columns_in_another_order_and_style(
    customers, run, cells, options
):
    run(f"{TRAIN} {options}")
    other = customers[1500:].iloc[:, ::-1].rename(columns={"spend": "Spend"})
    other.to_csv("other.csv", index=False, sep=";", decimal=",")
    said = run("predict other.csv --model m.model --out loaded.csv").stdout
    assert cells("loaded.csv").equals(cells("trained.csv"))
    assert "Against the column 'churn'" in said and "too good" not in said
    assert "too good" in run("predict train.csv --model m.model").stdout
    assert (
        "--learner is for training"
        in run("predict train.csv --model m.model --learner ELM", status=2).stderr
    )


def test_python_and_the_command_share_their_models(customers, run):
    run(TRAIN)
    by_command, test = pd.read_csv("trained.csv"), customers[1500:]
    for model in (Model.load("m.model"), Model.train(customers[:1500], "churn")):
        predicted = model.predict(test)
        assert predicted.index.equals(test.index) and model.classes == ("no", "yes")
        assert list(predicted.prediction) == list(by_command.prediction)
        np.testing.assert_allclose(predicted.p_yes, by_command.p_yes, atol=1e-6)


def test_chosen_labels_of_any_type_come_back(customers):
    pool, truth = customers.set_index("id").drop(columns="churn"), customers.set_index("id").churn
    answers = label_pool(pool, 2, (truth == "yes").get, budget=60)
    Model.train(pool, answers, objective="cost=5", positive=True).save("m.model")
    predicted = Model.load("m.model").predict(pool).prediction
    assert predicted.dtype == bool and predicted[truth == "yes"].mean() > 0.6 > predicted.mean()
    with pytest.raises(InputError, match="4,500 labels"):
        Model.train(pool, [1, 2])


def rewritten(change):
    with zipfile.ZipFile("m.model") as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    description = json.loads(members["model.json"])
    change(description, members)
    with zipfile.ZipFile("other.model", "w") as archive:
        for name, content in (members | {"model.json": json.dumps(description)}).items():
            archive.writestr(name, content)


class Touches:
    def __reduce__(self):
        return Path.touch, (Path("ran"),)


def pickled():
    np.save(file := io.BytesIO(), np.array([Touches()]), allow_pickle=True)
    return file.getvalue()


def test_a_damaged_newer_or_hostile_file_is_refused(pool, run):
    run("predict pool.csv --label truth --save m.model")
    changes = [
        ("Upgrade", lambda found, _: found.update(version=5)),
        ("damaged", lambda found, _: found["classes"].pop()),
        ("damaged", lambda found, _: found["preparation"][0].pop()),
        ("damaged", lambda found, _: found["columns"]["features"].pop()),
        ("damaged", lambda found, _: found["recipe"].update(learner="os:system")),
        ("damaged", lambda _, members: members.pop("weights.npy")),
        ("damaged", lambda _, members: members.update({"priors.npy": pickled()})),
    ]
    for message, change in changes:
        rewritten(change)
        assert message in run("predict pool.csv --model other.model", status=2).stderr
    assert not Path("ran").exists()


def test_no_flipped_byte_changes_a_prediction_or_escapes_as_another_error(pool):
    model = Model.train(pool, "truth")
    model.save("m.model")
    whole, expected, n_refused = Path("m.model").read_bytes(), model.predict(pool), 0
    for place in np.random.default_rng(0).integers(len(whole), size=100):
        Path("m.model").write_bytes(
            whole[:place] + bytes([whole[place] ^ 255]) + whole[place + 1 :]
        )
        try:
            assert Model.load("m.model").predict(pool).equals(expected)
        except InputError:
            n_refused += 1
    assert n_refused > 50


def test_a_later_label_column_is_read_as_the_training_one_was(pool, run):
    run("label pool.csv --classes 3 --oracle truth --budget 30")
    run("label pool.csv --rename ok fine")
    run("predict pool.csv --labels pool.labels.csv --save m.model")
    assert "\nok " not in run("predict pool.csv --model m.model").stdout
    pool.assign(truth="NA").to_csv("new.csv", index=False)
    assert "Against" not in run("predict new.csv --model m.model").stdout


def test_a_model_file_past_the_limit_is_refused_for_what_it_is(pool, run, monkeypatch):
    train = "predict pool.csv --label truth --learner Logistic --method Baseline"
    run(f"{train} --save m.model")
    packed = Path("m.model").stat().st_size
    assert Path("pool.csv").stat().st_size < packed - 1
    for limit in (packed - 1, packed + 1):
        monkeypatch.setattr("alcs_cdtm.file_size.MAX_FILE_BYTES", limit)
        for command in ("predict pool.csv --model m.model", f"{train} --save other.model"):
            said = run(command, status=2).stderr
            assert "the most that a model file may hold" in said and "--learner" in said
            assert "sample" not in said and "damaged" not in said
    assert not Path("other.model").exists()
