"""From exports to a stop, and back to a reference manager."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rispy
from buscarpy import calculate_h0

from tests.made_up_references import as_ris, references

SCREEN = "label a.ris b.csv --positive relevant"
ONE_FILE = "label refs.csv --positive relevant --oracle truth"


@pytest.fixture
def papers(own_folder):
    """200 papers: all in refs.csv, and in a.ris and b.csv, which share 40."""
    frame = references(200, 25)
    frame.assign(Volume="1-2", Pages="1 January").to_csv("refs.csv", index=False)
    Path("a.ris").write_text(as_ris(frame[:120]))
    second = frame[80:].assign(title=frame.title.str.upper(), doi="https://doi.org/" + frame.doi)
    names = {"title": "Article Title", "journal": "Source title", "truth": "C1"}
    second.rename(columns=names).to_csv("b.csv", index=False)
    return frame


def paper_of(row):
    return row if row < 120 else row - 40


def test_two_exports_are_screened_to_the_stop_and_the_counts_add_up(papers, run, cells):
    result = run(f"{SCREEN} --oracle C1 --recall 0.9 --export out.ris")
    assert result.stderr.startswith("a.ris, b.csv: 240 rows, with 40 duplicates among them;")
    assert "Row 120 is a duplicate of row 80" in result.stderr
    labels = cells("a.labels.csv")
    asked = [paper_of(int(row)) for row in labels.row]
    assert len(set(asked)) == len(asked) < 170
    read = (labels.label == "relevant").to_numpy(int)
    assert read.sum() >= 0.9 * 25
    assert calculate_h0(read, 200, 0.9) < 0.05 <= calculate_h0(read[:-1], 200, 0.9)
    assert "You can stop" in result.stderr and "holds only" not in result.stderr
    assert (
        f"Records identified: 240. Duplicates removed: 40. Left unread: {200 - len(read)}. "
        f"Skipped, with no decision: 0. Records screened: {len(read)}. "
        f"Records excluded: {len(read) - read.sum()}. Records included: {read.sum()}."
    ) in result.stdout

    exported = rispy.loads(Path("out.ris").read_text())
    assert len(exported) == 240
    for row, record in enumerate(exported):
        paper = papers.iloc[paper_of(row)]
        assert (record["doi"], record["abstract"]) == (paper.doi, paper.abstract)
        assert record["authors"] == paper.authors.split("; ")
        assert (f"Screening decision: {paper.truth}" in record["notes"]) == (paper_of(row) in asked)
    report = Path("out.html").read_text()
    assert "rejected a recall under 90% with 95% confidence" in report
    assert "removed 40 duplicates, which left 200" in report and "This was a simulation" in report
    assert report.count('<td class="text wrapped">') == 80

    run("label a.ris --oracle C1")  # the second file and the rule are remembered
    assert len(cells("a.labels.csv")) == len(read)
    run(f"label a.ris --oracle C1 --budget {len(read) + 3}")
    assert len(cells("a.labels.csv")) == len(read) + 3


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_table_of_records_keeps_their_fields_and_gains_ours(papers, run, name):
    run(f"{SCREEN} --correct 120 relevant --correct 3 ?")
    lines = Path("a.labels.csv").read_text().splitlines()
    Path("a.labels.csv").write_text(f"{lines[0]},note\n{lines[1]},=check this\n{lines[2]},\n")
    for _ in range(2):
        run(f"{SCREEN} --export {name}")
    read = pd.read_csv if name == "out.csv" else pd.read_excel
    table = read(name, dtype=str).fillna("")
    assert table.title[120] == papers.title[80].upper() and len(table) == 240
    ours = table[["decision", "status", "duplicate_of", "file"]]
    assert ours.iloc[[3, 4, 80, 120]].to_numpy().tolist() == [
        ["", "skipped", "", "a.ris"],
        ["", "unread", "", "a.ris"],
        ["relevant", "screened", "", "a.ris"],
        ["relevant", "duplicate", "80", "b.csv"],
    ]
    assert table.note[80] == ("'=check this" if name == "out.csv" else "=check this")


def test_only_titles_and_abstracts_are_learned_from_unless_more_is_named(papers, run):
    said = run(ONE_FILE).stderr
    assert "read as free text: title, abstract, by TF-IDF" in said and "scaled" not in said
    assert "scaled 1 number column (year)" in run(f"{ONE_FILE} --numeric year").stderr


def test_a_decision_takes_one_letter(papers, run, cells):
    said = run(SCREEN, "y", "n", "irrelevant", "Yes", "maybe", "/quit").stderr
    assert "'maybe' is a new class, and counts as excluded" in said
    assert "Type y for 'relevant' or n for 'irrelevant'." in said and "Did you mean" not in said
    assert cells("a.labels.csv").label.tolist() == [
        "relevant",
        "irrelevant",
        "irrelevant",
        "relevant",
        "maybe",
    ]


def test_a_few_words_start_the_search(papers, run, cells):
    run(f'{ONE_FILE} --words "zebras grazing" --budget 8')
    assert set(cells("refs.labels.csv").label) == {"relevant"}
    assert "No row has any of the --words" in run(f"{ONE_FILE} --words qqqq", status=2).stderr


def test_known_records_start_it_and_are_no_evidence_for_the_stop(papers, run, cells):
    known = papers[papers.truth == "relevant"][:3]
    Path("known.ris").write_text(as_ris(known[2:]) + as_ris(references(1, 1, seed=5)))
    named = f'--known {known.doi.iloc[0]} --known "{known.title.iloc[1]}" --known known.ris'
    said = run(f"{ONE_FILE} {named} --recall 0.95 --budget 8").stderr
    labels = cells("refs.labels.csv")
    assert labels.row[:3].tolist() == list(map(str, known.index))
    assert set(labels.label) == {"relevant"} and "the search missed" in said
    assert "leaves out 3 labels chosen by search" in said


def test_labels_from_outside_the_order_do_not_meet_the_rule(papers, run):
    first = papers.truth.where((papers.truth == "irrelevant") & (papers.index < 190))
    first[papers.truth.eq("relevant").idxmax()] = "relevant"
    papers.assign(first=first).to_csv("refs.csv", index=False)
    said = run("label refs.csv --positive relevant --label first --recall 0.95").stderr
    assert "Question 1" in said and "You can stop" not in said and "holds only" in said


def test_a_later_export_joins_the_pool_and_the_evidence_starts_afresh(papers, run, cells):
    assert "You can stop" in run("label a.ris --positive relevant --oracle C1 --recall 0.8").stderr
    before = cells("a.labels.csv")
    pd.read_csv("b.csv").assign(Publisher="A press").to_csv("b.csv", index=False)
    said = run("label a.ris b.csv", "/quit").stderr
    assert "Question" in said and f"Records joined the pool after {len(before)} answers" in said
    run("label a.ris b.csv --report r.html")
    report = Path("r.html").read_text()
    assert "Records were added after" in report and "Outside that order" not in report
    assert "name a.ris first" in run("label b.csv a.ris --positive relevant", status=2).stderr
    assert cells("a.labels.csv").equals(before)


def test_a_look_for_another_class_does_not_cost_the_stop(papers, run):
    run(f"{ONE_FILE} --recall 0.8")
    assert "looked for 'relevant'" in run("label refs.csv --positive Relevant", status=2).stderr
    run("label refs.csv --positive irrelevant")
    assert "You can stop" in run("label refs.csv --positive relevant").stderr
    assert "You can stop" in run("label refs.csv --rename relevant in").stderr


def test_an_audit_gives_no_recall_once_records_have_joined(papers, run):
    run("label a.ris --positive relevant --oracle C1 --words zebra")
    assert "review's recall" in run("label a.ris --oracle C1 --audit 20").stdout
    said = run("label a.ris b.csv").stdout
    assert "does not cover 80 unread records" in said and "review's recall" not in said


def test_batches_end_at_the_stop(papers, run, cells):
    for _ in range(12):
        said = run(f"{SCREEN} --recall 0.8 --batch next.csv --batch-size 20").stderr
        if not Path("next.csv").exists():
            break
        batch = cells("next.csv")
        batch["label"] = [papers.truth[paper_of(int(row))] for row in batch.row]
        batch.to_csv("next.csv", index=False)
    assert "You can stop" in said and len(cells("a.labels.csv")) < 200


def test_an_audit_estimates_the_reviews_recall_and_not_the_classifiers(papers, run, cells):
    run(f"{ONE_FILE} --words zebra --budget 12")
    said = run(f"{ONE_FILE} --audit 80").stdout
    n_found = (cells("refs.labels.csv").label == "relevant").sum()
    low, high = map(int, re.search(r"still unread \(95% interval: (\d+) to (\d+)", said).groups())
    assert low <= 25 - n_found <= high and "the review's recall is about" in said
    run(f"{ONE_FILE} --budget 40")
    predicted = run("predict refs.csv --labels refs.labels.csv").stdout
    assert "the review's recall" in predicted and "classifier's recall" in predicted
    assert not re.search(r"class +recall", predicted)


def test_a_duplicate_takes_its_twins_decision_in_the_predictions(papers, run, cells):
    run(f"{SCREEN} --oracle C1 --budget 30 --correct 80 relevant")
    run("predict a.ris --labels a.labels.csv")
    predictions = cells("a.predictions.csv")
    assert len(predictions) == 240
    assert predictions.label[120:160].tolist() == predictions.label[80:120].tolist()


def test_duplicates_can_be_kept_apart(papers, run):
    assert "Duplicates removed: 0" in run(f"{SCREEN} --keep-duplicates").stdout


def test_ordinary_tables_with_the_same_columns_are_one_pool(pool, run, cells):
    pool[:30].to_csv("a.csv", index=False)
    pool[30:].to_csv("b.csv", index=False)
    run("label a.csv b.csv --classes 3 --oracle truth")
    run("label pool.csv --classes 3 --oracle truth")
    assert cells("a.labels.csv").equals(cells("pool.labels.csv"))
    assert np.max(cells("a.labels.csv").row.astype(int)) >= 30


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("label refs.csv --classes 2 --recall 0.95", "--recall is for screening"),
        (f"{SCREEN} --recall 95", "not in the range"),
        (f"{SCREEN} --export b.csv", "overwrite a file in use"),
        (f"{SCREEN} --export a.labels.csv", "overwrite a file in use"),
        (f"{SCREEN} --export out.bib", "exported as .ris"),
        ("label a.ris a.ris --positive x", "named twice"),
        ("label a.ris plain.csv --positive x", "cannot be one pool"),
        ("label plain.csv --positive x --export out.ris", "RIS holds references"),
        ("label plain.csv --positive x --words zebra", "free text"),
        ("label refs.csv --classes 2 --report r.html", "is on a screening"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(papers, run, command, message):
    Path("plain.csv").write_text("a,b\n1,2\n3,5\n")
    assert message in run(command, status=2).stderr
    assert not list(Path().glob("*.labels.csv"))
