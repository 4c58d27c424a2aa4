"""Every --train and every --labels that is given trains the model."""

from pathlib import Path

import pandas as pd
import pytest

QUICK = "--learner Logistic --method Baseline --out p.csv"


@pytest.fixture
def months(pool):
    pool[:30].to_csv("jan.csv", index=False)
    pool[30:].to_csv("feb.csv", index=False)
    return pool


def write_labels(name, labels):
    labels.rename("label").to_csv(name, index_label="row")


def test_two_files_train_as_their_rows_in_one_file_do(months, run, cells):
    run(f"predict pool.csv --train pool.csv --label truth {QUICK}")
    expected = cells("p.csv").score
    february = months[30:].assign(remark="late").rename(columns=str.title).iloc[:, ::-1]
    february.to_csv("feb.csv", index=False, sep=";", decimal=",")
    said = run(f"predict pool.csv --train jan.csv --train feb.csv --label truth {QUICK}")
    assert cells("p.csv").score.equals(expected) and "on 60 labels" in said.stdout
    assert "Remark (not in every training file)" in said.stderr


@pytest.mark.parametrize(
    ("options", "n_labels"),
    [
        ("--train jan.csv --labels j.csv --train feb.csv --labels f.csv", 35),
        ("--train jan.csv --train feb.csv --labels j.csv --labels f.csv", 35),
        ("--labels j.csv --train jan.csv --labels f.csv --train feb.csv", 35),
        ("--train old.csv --label kind --train feb.csv --labels f.csv", 45),
        ("--train feb.csv --labels f.csv --labels f.csv --train old.csv --label kind", 45),
    ],
)
def test_each_label_file_goes_with_its_pool(months, run, cells, options, n_labels):
    months[:30].rename(columns={"truth": "kind"}).to_csv("old.csv", index=False)
    write_labels("j.csv", months.truth[:20])
    write_labels("f.csv", months.truth[30:45].reset_index(drop=True))
    said = run(f"predict feb.csv {options} --ignore truth {QUICK}").stdout
    assert f"on {n_labels} labels" in said
    written = cells("p.csv")
    assert list(written.label) == [*months.truth[30:45], *[""] * 15]
    assert list(written.ticket) == list(map(str, months.ticket[30:]))
    assert list(written.decision) == list(months.truth[30:])


def test_two_label_files_of_one_pool_are_both_used_and_hide_what_either_hid(pool, run, cells):
    run("label pool.csv --classes 3 --oracle truth --budget 12 --method Random --out b.csv")
    second = cells("b.csv")
    disputed, others = int(second.row[0]), pool.truth.drop(second.row.astype(int))[:10]
    write_labels("a.csv", pd.concat([pd.Series({disputed: "other"}), others]))
    said = run(f"predict pool.csv --labels a.csv --labels b.csv {QUICK}")
    assert "on 22 labels" in said.stdout and "categories: region." in said.stderr
    assert f"so the first counts: {disputed}." in said.stderr
    assert cells("p.csv").decision[disputed] == "other"


def test_each_pool_keeps_its_own_audit(months, run):
    for month in ("jan", "feb"):
        write_labels(f"{month}.labels.csv", pd.read_csv(f"{month}.csv").truth[:1])
        run(f"label {month}.csv --classes 3 --oracle truth --method Random --audit 8")
        run(f"label {month}.csv --oracle truth --budget 12")
    files = "--train jan.csv --labels jan.labels.csv --train feb.csv --labels feb.labels.csv"
    said = run(f"predict pool.csv {files} --metrics m.csv {QUICK}").stdout
    assert "on 24 labels" in said
    for month in ("jan", "feb"):
        assert (
            f"By an audit of 8 rows of {month}.csv, for the 18 rows that the model was not "
            "trained on" in said
        )
    assert set(pd.read_csv("m.csv").query("source == 'audit'").file) == {"jan.csv", "feb.csv"}


def test_a_fault_is_named_in_its_own_file(months, run):
    command = f"predict pool.csv --train jan.csv --train feb.csv --label truth {QUICK}"
    assert "Did you mean 'age'" in run(f"{command} --ignore agee", status=2).stderr
    assert "overwrite" in run(f"{command} --save jan.csv", status=2).stderr
    months[30:].assign(age=["old", *months.age[31:]]).to_csv("feb.csv", index=False)
    assert "feb.csv, line 2, column 'age': 'old'" in run(command, status=2).stderr
    assert not Path("p.csv").exists()


def test_the_classified_pools_audit_leads_and_also_tests_a_saved_model(pool, run, cells):
    for month, rows in (("jan", pool[:30]), ("feb", pool[30:])):
        rows.to_csv(f"{month}.csv", index=False)
        run(f"label {month}.csv --classes 3 --oracle truth --budget 12")
    run("label jan.csv --oracle truth --audit 8")
    run("predict jan.csv --labels jan.labels.csv --save jan.model")
    saved = "predict feb.csv --model jan.model --labels feb.labels.csv --metrics m.csv"
    assert "they cannot test the model" in run(saved).stderr

    run("label feb.csv --oracle truth --audit 18")  # every other row, so the audit is exact
    assert run(saved).stdout.startswith("How good is it? By an audit of 18 rows of this file")
    predicted, labels = cells("feb.predictions.csv"), cells("feb.labels.csv")
    assert list(predicted.decision) == list(pool.truth[30:])
    audited = predicted.iloc[labels.row[12:].astype(int)]
    recalls = (audited.prediction == audited.label).groupby(audited.label).mean()
    reported = cells("m.csv").query("source == 'audit' and metric == 'recall' and value != ''")
    assert dict(zip(reported["class"], reported.value.astype(float), strict=True)) == pytest.approx(
        recalls.to_dict(), abs=1e-3
    )

    both = "--train jan.csv --labels jan.labels.csv --train feb.csv --labels feb.labels.csv"
    headline = run(f"predict feb.csv {both}").stdout.splitlines()[0]
    assert "of feb.csv" in headline and "jan.csv" not in headline


def test_an_estimate_of_the_shares_is_doubted_beside_a_changed_column(pool, run):
    run("predict pool.csv --label truth --save my.model")
    pool.assign(amount=pool.amount * 1000 + 1e6).to_csv("new.csv", index=False)
    doubt = "the estimate is wrong"
    assert doubt in run("predict new.csv --model my.model --shares estimate").stderr
    assert "The column &#39;unusual&#39; marks" in Path("new.predictions.html").read_text("utf-8")
    assert doubt not in run("predict pool.csv --model my.model --shares estimate").stderr
