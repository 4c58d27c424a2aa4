"""A saved model on next month's table: changed columns, unusual rows, shares, goals and reasons."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score

from alcs_cdtm import InputError
from alcs_cdtm.io.in_memory import InMemory
from alcs_cdtm.prediction import Model
from alcs_cdtm.prediction.shares import estimated_shares, typed_shares
from tests.small_models import TOPICS, picture_model, pictures, sentence_model, tickets

pytestmark = pytest.mark.filterwarnings("ignore::alcs_cdtm.notes.NoteWarning")
RELEASED = Path(__file__).parents[1] / "released/stored/d9c5dc1/labels"


def month(n_rows=1500, share=0.1, seed=0):
    """Fraud shows in the amount and the channel. The age, the region and the date say nothing."""
    rng = np.random.default_rng(seed)
    is_fraud = rng.random(n_rows) < share
    return pd.DataFrame(
        {
            "amount": np.exp(rng.normal(4 + 1.2 * is_fraud, 0.5)).round(2),
            "age": rng.integers(18, 80, n_rows),
            "channel": np.where(rng.random(n_rows) < 0.1 + 0.6 * is_fraud, "web", "shop"),
            "region": rng.choice(["north", "south", "east"], n_rows),
            "day": pd.Timestamp("2024-01-01")
            + pd.to_timedelta(30 * seed + rng.integers(0, 30, n_rows), "D"),
            "truth": np.where(is_fraud, "fraud", "ok"),
        }
    )


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m.model"
    Model.train(month().drop(columns="day"), "truth").save(path)
    return path


@pytest.fixture
def model(trained):
    return Model.load(trained)


def changes(model, frame):
    with pytest.warns(UserWarning) as caught:
        model.predict(frame.assign(region=["west", *frame.region[1:]]))  # so that one is raised
    return [str(each.message) for each in caught if "has changed" in str(each.message)]


def test_fresh_samples_raise_no_warning_and_a_twentieth_of_their_rows_is_unusual():
    model = Model.train(month(), "truth")
    fresh = [month(n_rows, seed=seed) for seed in range(1, 6) for n_rows in (12, 100, 2000)]
    assert [said for frame in fresh for said in changes(model, frame)] == []
    assert 0.035 < model.predict(pd.concat(fresh, ignore_index=True)).unusual.mean() < 0.07


@pytest.mark.parametrize(
    ("column", "change", "said"),
    [
        ("amount", lambda frame: frame.amount * 100, "most values are from"),
        ("amount", lambda frame: frame.amount.where(frame.index % 3 > 0), "of its cells are blank"),
        (
            "age",
            lambda frame: frame.age.where(frame.index % 20 > 0, 999),
            "5% of its values are above 79",
        ),
        ("channel", lambda frame: frame.channel.replace("web", "online"), "new ones"),
        (
            "region",
            lambda frame: frame.region.replace("east", "north"),
            "'east' is in 0% of the rows",
        ),
    ],
)
def test_a_changed_column_is_named_alone(model, column, change, said):
    frame = month(600, seed=1)
    [warning] = changes(model, frame.assign(**{column: change}))
    assert f"'{column}'" in warning and said in warning


def test_impossible_values_are_unusual(model):
    usual = {"amount": 55.0, "age": 45, "channel": "shop", "region": "north"}
    odd = [{}, {"amount": -1.0}, {"age": 250}, {"region": "mars"}]
    assert model.predict([usual | each for each in odd]).unusual.tolist() == [0, 1, 1, 1]


def test_the_summary_holds_no_training_row(model):
    prepared = model.preparation.transform(model.schema.read(InMemory(month(), "").table))
    [part] = model.summary.novelty.parts.values()
    assert not np.isclose(part.centres[:, None], prepared, atol=1e-4).all(axis=2).any()


@pytest.mark.parametrize(("encoder", "least"), [("tfidf", 0.8), ("model", 0.4)])
def test_texts_of_a_withheld_class_are_unusual(own_folder, encoder, least):
    """The small model's random vectors part the topics poorly. The benchmark tries the real one."""
    encoder = sentence_model("model") if encoder == "model" else encoder
    frame, later = tickets(600), tickets(900, seed=1)
    model = Model.train(frame[frame.topic != "app"], "topic", encoder=encoder)
    model.save("m.model")
    shares = Model.load("m.model").predict(later).unusual.groupby(later.topic == "app").mean()
    assert shares[False] < 0.1 and shares[True] > least
    with pytest.warns(UserWarning, match="'body' has changed since training: in .* unlike any"):
        model.predict(later[later.topic == "app"])


def test_strange_pictures_are_unusual(own_folder):
    pictures("all")
    paths = sorted(Path("all").rglob("*.png"))
    frame = pd.DataFrame({"path": list(map(str, paths)), "colour": [p.parent.name for p in paths]})
    model = Model.train(
        frame[frame.colour != "blue"], "colour", image=["path"], encoder=picture_model("model")
    )
    found = model.predict(frame, explain=True)
    assert found.unusual[frame.colour == "blue"].all() and found.unusual.mean() < 0.3
    assert found.reason_1[frame.colour == "green"].str.startswith("path = ").all()


@pytest.mark.parametrize("shares", [{"fraud": 0.35}, "estimate"])
def test_shares_correct_the_probabilities_and_a_cost_follows_them(model, shares):
    later = month(4000, share=0.35, seed=1)
    plain, shifted = model.predict(later), model.predict(later, shares=shares)
    assert abs(shifted.p_fraud.mean() - 0.35) < 0.02 < abs(plain.p_fraud.mean() - 0.35)
    assert shifted.prediction.equals(plain.prediction)  # the balanced objective ignores the shares
    accurate = model.with_objective("accuracy")
    right = [
        (accurate.predict(later, shares=s).prediction == later.truth).mean() for s in (None, shares)
    ]
    assert right[1] > right[0] + 0.01
    precise = model.with_objective("precision=0.9").predict(later, shares=shares).prediction
    assert precision_score(later.truth, precise, pos_label="fraud") == pytest.approx(0.9, abs=0.04)


def test_estimated_shares_are_the_likeliest_on_a_grid():
    rng = np.random.default_rng(0)
    odds = np.exp(2 * rng.normal(2 * (rng.random(5000) < 0.3)) - 2) / 9  # calibrated for 0.1
    probabilities = np.column_stack([1 / (1 + odds), odds / (1 + odds)])
    grid = np.linspace(0.01, 0.99, 981)
    likeliest = grid[np.log(np.outer(grid, 9 * odds) + (1 - grid)[:, None]).sum(axis=1).argmax()]
    assert estimated_shares(probabilities, np.array([0.9, 0.1]))[1] == pytest.approx(
        likeliest, abs=0.002
    )


def test_shares_as_people_type_them():
    assert typed_shares(["a=0.1, b = 5%", "c, d=0.2"]) == {"a": 0.1, "b": 0.05, "c, d": 0.2}
    assert typed_shares(["Estimate"]) == "estimate" and typed_shares([]) is None


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--shares 0.1", "takes CLASS=0.1"),
        ("--shares fraud=10", "between 0 and 1"),
        ("--shares fraud=nan", "between 0 and 1"),
        ("--shares fruad=0.1", "Did you mean 'fraud'"),
        ("--shares fraud=0.5,ok=0.8", "add up to 1.3"),
        ("--shares estimate", "at least 30 rows"),
        ("--positive theft", "no class 'theft'"),
        ("--doubts d.csv", "--doubts is for training"),
    ],
)
def test_bad_options_are_refused(own_folder, trained, run, options, said):
    month(10).to_csv("new.csv", index=False)
    assert said in run(f"predict new.csv --model {trained} {options}", status=2).stderr


@pytest.mark.parametrize("objective", ["recall=0.95", "precision=0.8", "f1", "cost=3"])
@pytest.mark.parametrize("learner", [None, "Logistic"])
def test_a_moved_threshold_is_the_one_that_training_gives(tmp_path, objective, learner):
    frame, later = month(400).drop(columns="day"), month(seed=1)
    Model.train(frame, "truth", objective="balanced", learner=learner).save(tmp_path / "a.model")
    loaded = Model.load(tmp_path / "a.model")
    before = loaded.predict(later)
    loaded.with_objective(objective).save(tmp_path / "b.model")
    wanted = Model.train(frame, "truth", objective=objective, learner=learner).predict(later)
    assert Model.load(tmp_path / "b.model").predict(later).prediction.equals(wanted.prediction)
    assert loaded.predict(later).equals(before)


def test_a_cost_is_set_beside_its_alternatives(own_folder, trained, run, cells):
    month(1000, seed=1).to_csv("new.csv", index=False)
    said = run(f"predict new.csv --model {trained} --objective cost=20").stdout
    truth, predicted = (
        cells("new.csv").truth == "fraud",
        cells("new.predictions.csv").prediction == "fraud",
    )
    cost = 20 * (truth & ~predicted).sum() + (~truth & predicted).sum()
    lines = {line[:12]: line.split() for line in said.splitlines()}
    assert lines["cost=20 (cho"][2::4] == ["0.0476", f"{cost:.1f}"]
    assert lines["flag no row "][-1] == f"{20 * truth.sum():,.1f}"
    assert "The threshold and its cost" in Path("new.predictions.html").read_text()


def test_reasons_name_the_columns_that_decide(model):
    later = month(600, seed=1)
    found = model.predict(later, explain=True)
    for _, rows in found.groupby("prediction"):
        assert rows.reason_1.str.match("amount|channel").mean() > 0.95
    flagged = found[(found.p_fraud > 0.9) & (later.channel == "shop")]
    assert flagged.reason_1.tolist() == [
        f"amount = {x} (high)" for x in later.amount[flagged.index]
    ]


def test_reasons_are_the_words_that_decide(own_folder):
    later = tickets(60, seed=1)
    found = Model.train(tickets(200), "topic").predict(later, explain=True)
    pairs = zip(found.reason_1, later.topic, later.body, strict=True)
    assert (
        np.mean([word in TOPICS[topic].split() and word in text for word, topic, text in pairs])
        > 0.9
    )


def test_an_id_keeps_a_name_that_we_would_use(own_folder, trained, run, cells):
    month(30).assign(unusual=range(30)).to_csv("new.csv", index=False)
    run(f"predict new.csv --model {trained} --id unusual --explain")
    assert list(cells("new.predictions.csv"))[-5:] == [
        "decision",
        "label_unusual",
        "reason_1",
        "reason_2",
        "reason_3",
    ]


def test_an_older_model_says_what_needs_saving_afresh(own_folder, run):
    command = f"predict {RELEASED / 'pool.csv'} --model {RELEASED / 'blend.model'} --out p.csv"
    assert (
        "saved by an earlier release"
        in run(f"{command} --objective accuracy --shares estimate").stderr
    )
    for option in ("--explain", "--objective recall=0.9"):
        assert "save it again" in run(f"{command} {option}", status=2).stderr


def test_a_saved_model_leads_with_what_training_found(own_folder, trained, run):
    month(30).drop(columns="truth").to_csv("new.csv", index=False)
    first = run(f"predict new.csv --model {trained}").stdout.splitlines()[0]
    assert first.startswith("How good is it?") and "cross-validation on 1,500 labels" in first


def test_a_saved_model_of_a_table_loads_neither_scikit_learn_nor_scipys_parts(own_folder, trained):
    script = (
        "import sys; from alcs_cdtm.cli import main; "
        f"main(['predict', 'new.csv', '--model', r'{trained}'], standalone_mode=False); "
        "print(sorted({'scipy.stats', 'scipy.linalg', 'sklearn'} & set(sys.modules)))"
    )
    month(30).drop(columns="truth").to_csv("new.csv", index=False)
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines()[-1] == "[]", done.stderr


def test_one_record_gets_what_its_row_of_a_table_gets():
    frame = month(300).assign(
        is_new=lambda f: f.age < 30, amount=lambda f: f.amount.where(f.age > 20)
    )
    model = Model.train(frame, "truth")
    whole = model.predict(frame[:40], explain=True)
    for row in range(0, 40, 3):
        wanted = whole.loc[row].to_dict()
        assert model.predict_record(frame.loc[row].to_dict(), explain=True) == pytest.approx(wanted)
        assert model.predict(frame.loc[[row]], explain=True).loc[row].to_dict() == pytest.approx(
            wanted
        )


def test_python_brings_its_own_estimator_and_gets_the_metrics(tmp_path):
    model = Model.train(month(), "truth", learner=LogisticRegression(), objective="recall=0.9")
    later = month(seed=1)
    recall = recall_score(later.truth, model.predict(later).prediction, pos_label="fraud")
    found = model.metrics(later, "truth").set_index(["source", "class", "metric"]).value
    assert found["truth", "fraud", "recall"] == pytest.approx(recall) and abs(recall - 0.9) < 0.06
    assert set(model.metrics().source) == {"cross_validation"}
    with pytest.raises(InputError, match="classifier of your own"):
        model.save(tmp_path / "m.model")
    with pytest.raises(InputError, match="such as LogisticRegression"):
        Model.train(month(), "truth", learner=LogisticRegression)


def test_doubts_list_every_label_with_the_flipped_ones_first(pool, run, cells):
    flipped = pool.index[pool.truth == "ok"][:2]
    pool.loc[flipped, "truth"], pool.loc[pool.index[pool.truth == "ok"][0], "truth"] = "007", "lone"
    pool.to_csv("pool.csv", index=False)
    run("predict pool.csv --label truth --doubts d.csv")
    doubts = cells("d.csv")
    assert list(doubts) == ["row", "ticket", "label", "prediction", "doubt"] and len(doubts) == 60
    assert set(flipped) <= set(doubts.row[:3].astype(int))
    assert doubts.iloc[-1][["label", "doubt"]].tolist() == ["lone", ""]
    assert (
        Model.train(pool, "truth", ignore=["ticket"]).doubts().index.tolist()
        == doubts.row.astype(int).tolist()
    )
