"""Copy the latest runs' summaries to results/expected and their tables to results/tables."""

import json
import shutil
from pathlib import Path

from alcs_cdtm.papers.check import EXPECTED_DECIMALS, read_run
from alcs_cdtm.reporting.output_folder import MANIFEST

RESULTS = Path("results")
# The other paper configs show these same cells in another way.
CHECKED = {"table2", "table3", "table4", "k_sensitivity", "alcs_ablation", "alcs_seeds"} | {
    f"cdtm_{name}"
    for name in ("table2", "table3", "svm_scale", "claims", "parameters", "multiclass")
}


def main() -> None:
    (RESULTS / "tables").mkdir(exist_ok=True)
    for config in sorted(Path("configs").glob("*.yaml")):
        folder = RESULTS / config.stem
        if not (folder / MANIFEST).is_file():
            print(f"{config.stem}: not run, left as it is")
            continue
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["absent"]:
            raise SystemExit(f"{config.stem} ran without {manifest['absent']}. Run it in full.")
        if config.stem in CHECKED:
            means = read_run(config.stem, folder).round(EXPECTED_DECIMALS)
            means.to_csv(RESULTS / "expected" / f"{config.stem}.csv")
        if "tables.md" in manifest["files"]:
            shutil.copy(folder / "tables.md", RESULTS / "tables" / f"{config.stem}.md")


if __name__ == "__main__":
    main()
