"""From scores to pairs, marks and words."""

import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from alcs_cdtm.reporting.conclusions import conclusions
from alcs_cdtm.reporting.csv_files import statistics_files
from alcs_cdtm.reporting.tables import means_table
from alcs_cdtm.stats import holm
from tests.commands import run
from tests.reporting.scores import fold_scores, score_table_of

DATASETS = [f"d{number}" for number in range(12)]
VALUES = fold_scores(DATASETS, "ABCD")


def written(score_table, name):
    return pd.read_csv(io.BytesIO(statistics_files([score_table])[name]))


def corrected_p(gains, n_folds):
    t = gains.mean() / np.sqrt(gains.var(ddof=1) * (1 / len(gains) + 1 / (n_folds - 1)))
    return 2 * stats.t.sf(abs(t), len(gains) - 1)


def test_all_pairs_equal_scipy_with_statsmodels_holm():
    score_table = score_table_of(VALUES)
    pairs, means = written(score_table, "pairs.csv"), score_table.means
    names = list(combinations("ABCD", 2))
    p_values = [stats.wilcoxon(means[a], means[b]).pvalue for a, b in names]
    assert list(zip(pairs["method"], pairs["other"], strict=True)) == names
    assert list(pairs["holm_p"]) == pytest.approx(multipletests(p_values, method="holm")[1])
    assert list(pairs["wins"]) == [(means[a] > means[b]).sum() for a, b in names]


def test_the_direction_turns_the_verdicts_round_but_not_the_differences():
    higher, lower = (
        written(score_table_of(VALUES, higher_is_better=each), "effects.csv")
        for each in (True, False)
    )
    same = ["difference", "low", "high", "holm_p"]
    pd.testing.assert_frame_equal(higher[same], lower[same])
    assert higher["wins"].equals(lower["losses"]) and higher.at[0, "wins"] == 12
    assert list(higher["p_better"]) == pytest.approx(list(lower["p_worse"]), abs=0.02)


def test_a_cell_is_marked_where_its_folds_differ_from_the_controls():
    values = fold_scores(DATASETS, "ABCD", step=0.04)
    table, seen = means_table(score_table_of(values, control="B")), set()
    for dataset, *cells in table.rows:
        folds = values[values["dataset"] == dataset].pivot(index="fold", columns="method")["value"]
        gains = [folds[method] - folds["B"] for method in "ACD"]
        differs = holm(np.array([corrected_p(each, 5) for each in gains])) < 0.05
        expected = [
            ("◦" if g.mean() > 0 else "•") if d else "0"
            for g, d in zip(gains, differs, strict=True)
        ]
        assert [cells[place][0] for place in (0, 2, 3)] == expected
        seen.update(expected)
    assert seen == {"◦", "•", "0"}
    assert table.footer[-1] == ["Win/tie/loss", "• 12/0/0", "control", "◦ 0/0/12", "◦ 0/0/12"]


def test_the_layout_changes_the_table_and_no_test():
    layout = {"decimals": {"g_mean": 2}, "transpose": True, "marks": False, "spread": False}
    plain, chosen = score_table_of(VALUES), score_table_of(VALUES, layout=layout)
    table = means_table(chosen)
    assert table.header == ["Method", *DATASETS, "Mean", "Mean rank", "Win/tie/loss"]
    assert table.rows[0][:13] == ["A", *(f"{mean:.2f}" for mean in plain.means["A"])]
    assert table.rows[0][-1] == "12/0/0"
    assert statistics_files([plain]) == statistics_files([chosen])


def test_the_words_say_who_is_better_worse_and_not_told_apart():
    values = fold_scores(DATASETS, "ABC", step=0.05)
    values = pd.concat([values.query("method == 'B'").assign(method="Twin"), values])
    [words] = conclusions([score_table_of(values, control="B", statistics={"rope": 0.2})])
    assert "Over 12 datasets, C has the best mean rank (1.00), and Friedman's test finds a" in words
    assert "B is better than A; it is worse than C; it is not shown to differ from Twin." in words
    assert (
        "Against C, the best of the others, B wins on 0 datasets, ties on 0 and loses on 12"
        in words
    )
    assert "within ±0.2 count as equivalent, the" in words and "> 0.99 that they are equiv" in words


@pytest.mark.parametrize(("n_datasets", "is_said"), [(6, True), (7, False)])
def test_the_words_say_when_the_datasets_are_too_few_for_any_verdict(n_datasets, is_said):
    [words] = conclusions([score_table_of(fold_scores(DATASETS[:n_datasets], "ABC", step=0.1))])
    assert ("could not have shown a difference" in words) == is_said
    assert ("C is better than A and B" in words) != is_said


def test_one_dataset_without_folds_is_not_tested():
    repeats = fold_scores(["d"], "AB").rename(columns={"fold": "repeat", "repeat": "fold"})
    score_table = score_table_of(repeats)
    assert "Nothing was tested" in conclusions([score_table])[0]
    assert written(score_table, "tests.csv").empty


def test_a_run_on_one_dataset_ends_with_the_corrected_t_test(tmp_path):
    text = "protocol: {name: thresholding, folds: 3, repeats: 2, learner: SVM-scale}\n"
    said = run(tmp_path, text + "datasets: [haberman]\nmethods: [Baseline, THR]", "-j1").stdout
    scores = pd.read_csv(tmp_path / "out/scores.csv").query("metric == 'g_mean'")
    folds = scores.pivot(index=["repeat", "fold"], columns="method", values="value")
    [test] = pd.read_csv(tmp_path / "out/tests.csv").itertuples()
    assert (test.test, test.method, test.n_datasets) == ("corrected_t", "Baseline", 1)
    assert test.p_value == pytest.approx(corrected_p(folds["THR"] - folds["Baseline"], 3))
    assert said.strip().split("\n\n")[-1].startswith("G-mean, SVM-scale. Over 6 folds of haberman")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("layout: {column_width: 8.5}", "Write one as 8.5cm"),
        ("layout: {column_width: 1cm}", "from 5cm to 60cm"),
        ("layout: {column_width: 9cm, text_width: 8cm}", "wider than the text"),
        ("layout: {decimals: {mnik: 1}}", "Did you mean 'mnic'?"),
        ("statistics: {rope: -1}", "greater than 0"),
    ],
)
def test_a_bad_presentation_key_is_refused_before_any_work(tmp_path, keys, message):
    result = run(tmp_path, f"protocol: coverage\ndatasets: [glass]\nmethods: [Random]\n{keys}")
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()
