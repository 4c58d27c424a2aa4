import numpy as np
import pandas as pd

from alcs_cdtm.papers.cdtm_claims import Trial, verdicts
from alcs_cdtm.reporting.comparison import Comparison
from tests.experiments.commands import read, run

RULES = ["Baseline", "THR", "OTHR", "ODOC", "CDTM"]


def trial(cdtm_wins):
    """Forty datasets, on which ODOC is best unless CDTM is."""
    g_means = pd.DataFrame(np.tile([0.5, 0.6, 0.7, 0.8, 0.75], (40, 1)), columns=RULES)
    g_means.loc[: cdtm_wins - 1, "CDTM"] = 0.85
    comparison = Comparison(g_means, "CDTM", higher_is_better=True)
    return Trial(g_means, comparison, pd.Series([1, 2, 3, 4, 5], RULES), pd.Series([10] * 40))


def test_each_seed_gets_a_verdict():
    def judged(*wins):
        grid = verdicts({"SVM": [trial(count) for count in wins]}, n_datasets=40)
        return {claim: verdict for claim, _, _, verdict in grid.rows}

    assert judged(16, 20)["CDTM is best on 18 datasets"] == "holds (2 of 2)"
    assert judged(18, 21)["CDTM is best on 18 datasets"] == "mixed (1 of 2)"
    assert judged(15, 40)["CDTM is best on 18 datasets"] == "fails (0 of 2)"
    assert judged(21, 35)["CDTM beats ODOC"] == "mixed (1 of 2)"
    assert judged(19, 21)["CDTM has the lowest mean rank"] == "mixed (1 of 2)"


def test_a_run_is_judged_seed_by_seed_and_a_count_needs_the_papers_forty(tmp_path):
    protocols = ", ".join(
        f"{{name: thresholding, repeats: 1, learners: [SVM], seed: {seed}}}" for seed in (0, 1)
    )
    datasets = "[glass0, glass4, ecoli3, haberman]"
    said = run(tmp_path, f"extends: cdtm_claims\nprotocols: [{protocols}]\ndatasets: {datasets}")
    lines = {line.split("  ")[0]: line for line in said.stdout.splitlines()}
    means = read(tmp_path / "out", "summary").groupby(["method", "learner"])["mean"].mean()
    gains = means["ODOC"] - means["THR"]
    assert f"{gains.min():+.3f} to {gains.max():+.3f}" in lines["ODOC beats THR"]
    assert lines["CDTM is best on 18 datasets"].endswith("needs 40 datasets")
