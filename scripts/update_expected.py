"""Refresh all that is committed under results/ from the latest runs, and the README's Table 2."""

import json
import re
import shutil
from pathlib import Path
from typing import NamedTuple

from PIL import Image
from tabulate import tabulate

from alcs_cdtm.papers.check import EXPECTED_DECIMALS, read_run, read_summary
from alcs_cdtm.reporting.output_folder import MANIFEST

RESULTS = Path("results")
README = Path("README.md")
# The other paper configs show these same cells in another way.
CHECKED = {"table2", "table3", "table4", "k_sensitivity", "alcs_ablation", "alcs_seeds", "ntu"} | {
    f"cdtm_{name}"
    for name in ("table2", "table3", "svm_scale", "claims", "parameters", "multiclass")
}
RUN_IN_PART = {"ntu", "ntu_ours"}  # their larger datasets take days
FIGURE_WIDTH, FIGURE_COLOURS = 900, 64  # so that the committed files stay small
DIAGRAM = "A diagram, with nothing to compute."


class Item(NamedTuple):
    """A table or a figure of a paper. Without a `verdict`, the config's run gives it."""

    name: str
    shows: str
    config: str | None = None
    figure: str | None = None  # the stem of its file in the run's folder
    verdict: str | None = None


PAPERS = {
    "ALCS": [
        Item("Figure 1", "the two stages of ALCS", verdict=DIAGRAM),
        Item(
            "Figure 2",
            "how many candidates a cluster gets",
            "figure2",
            "gamma_criteria",
            "An illustration, drawn on generated data; it has no number to check.",
        ),
        Item("Table 1", "the nine datasets", "table1"),
        Item("Figure 3", "the share of the classes found", "figure3", "curves_dcc"),
        Item("Table 2", "labels needed to find every class", "table2"),
        Item("Table 3", "accuracy and F1 with five labels per class", "table3"),
        Item("Table 4", "areas under the learning curves", "table4"),
        Item("Table 5", "significance tests against ALCS", "table5"),
        Item(
            "Figure 4",
            "the rows that ALCS picks",
            "figure4",
            "picks_ALCS",
            "As the paper says, the picks spread evenly over the classes; each panel counts them.",
        ),
    ],
    "CDTM": [
        Item("Figure 1", "why one threshold is not enough", verdict=DIAGRAM),
        Item("Figure 2", "how DBSCAN clusters", verdict=DIAGRAM),
        Item("Figure 3", "the flow of training", verdict=DIAGRAM),
        Item(
            "Figure 4",
            "one threshold against one per cluster",
            "cdtm_figure4",
            "boundaries",
            "An illustration on data of our own design; it is no evidence that CDTM gains.",
        ),
        Item(
            "Table 1",
            "the 40 datasets",
            "cdtm_table1",
            verdict="Our reconstruction, as our text of the paper lacks the list.",
        ),
        Item("Table 2", "G-mean with an SVM", "cdtm_table2"),
        Item("Table 3", "G-mean with an ELM", "cdtm_table3"),
        Item("Table 4", "significance tests with an SVM", "cdtm_table4"),
        Item("Table 5", "significance tests with an ELM", "cdtm_table5"),
        Item("Table 6", "running time with an SVM", "cdtm_table6"),
        Item("Table 7", "running time with an ELM", "cdtm_table7"),
    ],
}
INDEX_OPENING = """\
# The papers' tables and figures

Each command writes its files and a report into `results/<name>/`, and `make reproduce` runs them
all. The files that are linked here are committed copies, which `make expected` refreshes together
with this page. [The manual](../docs/results/papers.md) gives the cause of each difference.
"""
PAPER_NOTES = {
    "ALCS": "A cell matches if our mean lies within the printed standard deviation. The paper "
    "prints no K, ALCS's number of neighbours. We chose one per dataset by looking at Table 2, so "
    "agreement in ALCS's own cells is a calibration.",
    "CDTM": "Our text of this paper has no tables, so we check the claims of its prose, at seed 0. "
    "[cdtm_claims](tables/cdtm_claims.md) tries each claim under five seeds. With an SVM, "
    "several claims for CDTM hold at seed 0 alone, the pattern of Table 4 among them.",
}


def main() -> None:
    manifests = {}
    for config in sorted(Path("configs").glob("*.yaml")):
        if (path := RESULTS / config.stem / MANIFEST).is_file():
            manifests[config.stem] = json.loads(path.read_bytes())
        else:
            print(f"{config.stem}: not run, left as it is")
    for name, manifest in manifests.items():
        if manifest["absent"] or (manifest.get("narrowed") and name not in RUN_IN_PART):
            raise SystemExit(f"{RESULTS / name} holds only a part of its study. Run it in full.")

    for name, manifest in manifests.items():
        if name in CHECKED:
            means = read_run(name, RESULTS / name).round(EXPECTED_DECIMALS)
            means.to_csv(RESULTS / "expected" / f"{name}.csv")
        if "tables.md" in manifest["files"]:
            shutil.copy(RESULTS / name / "tables.md", RESULTS / "tables" / f"{name}.md")

    computed = [item for items in PAPERS.values() for item in items if item.config]
    if not all(item.config in manifests for item in computed):
        print("The index and the figures are left as they are, since they need `make reproduce`.")
        return
    for item in computed:
        if item.figure:
            copy_figure(
                RESULTS / f"{item.config}/{item.figure}.png", RESULTS / committed_file(item)
            )
    verdicts = {name: manifest.get("verdict", "") for name, manifest in manifests.items()}
    verdicts["figure3"] = coverage_verdict()
    (RESULTS / "README.md").write_text(index(verdicts), encoding="utf-8")
    put_table_2_into_the_readme()


def committed_file(item: Item) -> str:
    return f"figures/{item.config}.png" if item.figure else f"tables/{item.config}.md"


def copy_figure(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    with Image.open(source) as image:
        image.thumbnail((FIGURE_WIDTH, 10 * FIGURE_WIDTH), Image.Resampling.LANCZOS)
        image.convert("RGB").quantize(FIGURE_COLOURS).save(target, optimize=True)


def coverage_verdict() -> str:
    """The paper gives Figure 3's curves only as pictures, and says that ALCS's lead."""
    means = read_summary(RESULTS / "figure3/summary.csv").xs("dcc", level="metric")
    found = means.droplevel("learner").unstack("method")
    n_leading = int((found["ALCS"].round(2) >= found.max(axis=1).round(2)).sum())
    return f"ALCS finds the classes soonest, or ties, on {n_leading} of {len(found)} datasets."


def index(verdicts: dict[str, str]) -> str:
    parts = [INDEX_OPENING]
    for paper, items in PAPERS.items():
        rows = []
        for item in items:
            command = file = ""
            if item.config:
                command = f"`alcs-cdtm run {item.config}`"
                file = f"[{Path(committed_file(item)).name}]({committed_file(item)})"
            verdict = item.verdict or verdicts[str(item.config)]
            rows.append([item.name, item.shows, command, file, verdict])
        header = ["", "Shows", "Command", "File", "Verdict"]
        table = re.sub(" +", " ", tabulate(rows, header, "github"))
        parts.append(
            f"## The {paper} paper\n\n{PAPER_NOTES[paper]}\n\n{re.sub('--+', '---', table)}\n"
        )
    return "\n".join(parts)


def put_table_2_into_the_readme() -> None:
    """Replace the README's table of datasets with the first table of Table 2's page."""
    a_table = re.compile(r"^\| Dataset .*\n(\|.*\n)+", re.MULTILINE)
    found = a_table.search((RESULTS / "tables/table2.md").read_text(encoding="utf-8"))
    assert found, "results/tables/table2.md has no table of datasets"
    text = a_table.sub(lambda _: found[0], README.read_text(encoding="utf-8"), count=1)
    README.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
