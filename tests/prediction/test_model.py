"""Python gets from `Model` what the command gets."""

from pathlib import Path

import pandas as pd

from alcs_cdtm.labeling.store import journal
from alcs_cdtm.prediction import Model

LABEL = "label pool.csv --classes 3 --oracle truth --out l.csv"


def test_a_model_of_a_label_file_gives_the_commands_predictions_and_notes(pool, run):
    run(f"{LABEL} --budget 25")
    run(f"{LABEL} --audit 10")
    said = run("predict pool.csv --labels l.csv --out p.csv")
    model = Model.train_on_file("pool.csv", "l.csv")
    result = model.predict_file("pool.csv")
    written = pd.read_csv("p.csv", dtype=str).prediction.tolist()
    assert [model.classes[code] for code in result.scored.codes] == written
    assert [each.source for each in result.evaluations] == ["truth", "audit", "cross_validation"]
    assert all(each.title in said.stdout for each in result.evaluations)
    assert model.notes[0] in said.stderr
    assert model.predict(pool).prediction.tolist() == written


def test_a_loaded_model_classifies_the_file_that_is_named(pool):
    Model.train(pool[:40], "truth").save("m.model")
    pool[40:].to_csv("new.csv", index=False)
    model = Model.load("m.model")
    [evaluation] = model.predict_file("new.csv").evaluations
    assert evaluation.title == "Against the column 'truth', on 20 rows"


def test_training_reads_the_journal_once(pool, run, monkeypatch):
    run(f"{LABEL} --budget 25")
    read, catch_up = [], journal.Journal.catch_up
    monkeypatch.setattr(
        journal.Journal, "catch_up", lambda self: read.append(self.path) or catch_up(self)
    )
    Model.train_on_file("pool.csv", "l.csv")
    assert read == [Path("l.csv.journal")]
