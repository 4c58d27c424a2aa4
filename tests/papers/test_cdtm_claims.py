import re

import numpy as np
import pandas as pd
from sklearn.cluster import DBSCAN
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import minmax_scale

from alcs_cdtm.data import load_dataset
from alcs_cdtm.papers.cdtm_claims import Clustering, Trial, verdicts_table
from alcs_cdtm.reporting.comparisons import RankComparison
from tests.commands import read, run

RULES = ["Baseline", "THR", "OTHR", "ODOC", "CDTM"]


def trial(cdtm_wins):
    """Forty datasets, on which ODOC is best unless CDTM is."""
    g_means = pd.DataFrame(np.tile([0.5, 0.6, 0.7, 0.8, 0.75], (40, 1)), columns=RULES)
    g_means.loc[: cdtm_wins - 1, "CDTM"] = 0.85
    comparison = RankComparison(g_means, "CDTM", higher_is_better=True)
    folds = g_means.assign(fallback=[0] * 12 + [1] * 28).rename_axis("dataset")
    seconds = pd.Series([1, 2, 3, 4, 5], RULES)
    return Trial(g_means, comparison, seconds, pd.Series([10] * 40), Clustering(folds))


def test_each_seed_gets_a_verdict():
    def judged(*wins):
        table = verdicts_table({"SVM": [trial(count) for count in wins]}, has_all_datasets=True)
        return {claim: verdict for _, claim, _, _, verdict in table.rows}

    assert judged(16, 20)["CDTM is best on 18 datasets"] == "holds (2 of 2)"
    assert judged(18, 21)["CDTM is best on 18 datasets"] == "mixed (1 of 2)"
    assert judged(15, 40)["CDTM is best on 18 datasets"] == "fails (0 of 2)"
    assert judged(19, 21)["CDTM beats ODOC"] == "mixed (1 of 2)"
    assert judged(21, 35)["A significant lead over ODOC at high imbalance"] == "mixed (1 of 2)"
    assert judged(21, 38)["CDTM is not significantly better than ODOC"] == "mixed (1 of 2)"
    assert judged(18)["Every moved threshold beats the baseline"] == "holds"
    assert judged(19, 21)["CDTM has the lowest mean rank"] == "mixed (1 of 2)"


def test_a_run_is_judged_seed_by_seed_and_a_verdict_needs_the_papers_forty(tmp_path):
    protocols = ", ".join(
        f"{{name: thresholding, repeats: 1, learners: [SVM], seed: {seed}}}" for seed in (0, 1)
    )
    datasets = "[glass0, glass4, ecoli3, haberman]"
    said = run(tmp_path, f"extends: cdtm_claims\nprotocols: [{protocols}]\ndatasets: {datasets}")
    lines = {
        re.split("  +", line)[1]: line for line in said.stdout.splitlines() if line[:2] == "4."
    }
    means = read(tmp_path / "out", "summary").groupby(["method", "learner"])["mean"].mean()
    gains = means["ODOC"] - means["THR"]
    assert f"{gains.min():+.3f} to {gains.max():+.3f}" in lines["ODOC beats THR significantly"]
    assert lines["CDTM is best on 18 datasets"].endswith("needs 40 datasets")
    assert all(line.endswith("needs 40 datasets") for line in lines.values())


def test_clusters_are_recorded_by_fold_and_stand_beside_the_verdict(tmp_path):
    protocol = "{name: thresholding, repeats: 1, learners: [SVM]}"
    names = ["glass0", "haberman", "ecoli3", "pima"]
    said = run(tmp_path, f"extends: cdtm_claims\nprotocol: {protocol}\ndatasets: {names}").stdout
    expected = []
    for data in map(load_dataset, names):
        for train, _ in StratifiedKFold(5, shuffle=True, random_state=0).split(data.X, data.y):
            majority = minmax_scale(data.X[train])[data.y[train] == np.bincount(data.y).argmax()]
            expected.append(DBSCAN(0.15).fit_predict(majority).max() + 1)
    details = pd.read_csv(tmp_path / "out/details.csv")
    assert list(details.query("name == 'clusters'")["value"]) == expected
    n_fallbacks, text = sum(count < 2 for count in expected), " ".join(said.split())
    assert 0 < n_fallbacks < 20 and f"in {n_fallbacks} of a seed's 20 folds" in text
    folds = Clustering(
        pd.DataFrame({"fallback": [0, 1], "CDTM": [0.9, 0.1]}, pd.Index(["d", "d"], name="dataset"))
    )
    assert folds.clustered.at["d", "CDTM"] == 0.9 and "On the other folds its gain on ODOC" in text
    assert "SVM alone has a G-mean of 0 on 4 of 4 datasets" in text


def test_the_grid_is_set_against_odoc_in_a_table_and_a_heat_map(tmp_path):
    grid = "{eps: [0.1, 0.2, 9], min_samples: [3, 5]}"
    text = f"""
extends: cdtm_parameters
protocol: {{name: thresholding, repeats: 1, learners: [ELM]}}
datasets: [glass0, glass4, ecoli4]
methods: [ODOC, {{name: CDTM, sweep: {grid}}}]
control: ODOC
figures: [heat_map]
"""
    lines = {line.split("  ")[0]: line for line in run(tmp_path, text).stdout.splitlines()}
    means = read(tmp_path / "out", "summary").groupby("method")["mean"].mean()
    name = "CDTM eps=0.2 min_samples=3"
    assert f"{means[name] - means['ODOC']:+.4f}" in lines[name]
    assert lines["CDTM eps=9 min_samples=5"].split()[3:5] == ["100%", "+0.0000"]
    assert (tmp_path / "out/heat_map_CDTM_g_mean.pdf").exists()


def test_a_table_of_the_paper_opens_with_the_claims_of_its_section(tmp_path):
    protocol = "{name: thresholding, repeats: 1, learners: [SVM]}"
    text = f"extends: cdtm_table4\nprotocol: {protocol}\ndatasets: [glass0, glass4, ecoli3]"
    said = run(tmp_path, text).stdout
    assert said.splitlines()[2] == "The CDTM paper's claims beside our results"
    assert "not significantly better than ODOC" in said and "is best on" not in said
    assert "holds" not in said and "fails" not in said
