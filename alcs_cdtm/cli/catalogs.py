"""``alcs-cdtm datasets`` and ``alcs-cdtm methods``"""

from pathlib import Path

import click

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import MAX_SVM_ROWS
from alcs_cdtm.registry import LEARNERS, RULES, SELECTORS


@click.command()
@click.argument("name", required=False)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save dataset NAME as CSV, TSV or xlsx, with its label in a last column, 'class'.",
)
def datasets(name: str | None, out: Path | None) -> None:
    """List the built-in datasets, or describe or save one."""
    from tabulate import tabulate

    from alcs_cdtm.data.catalog import catalog, load_dataset, local_file
    from alcs_cdtm.data.writing import write_table

    if name is None:
        if out:
            raise InputError("Name the dataset to save: alcs-cdtm datasets NAME --out FILE.")
        rows = []
        for entry in catalog().values():
            counts = entry.class_counts.values()
            where = "bundled" if entry.bundled else "on disk" if local_file(entry) else "download"
            shape = (entry.rows, entry.features, len(counts), max(counts) / min(counts))
            rows.append([entry.name, entry.group, *shape, where])
        header = ["Name", "Group", "Rows", "Features", "Classes", "Imbalance", "Where"]
        click.echo(tabulate(rows, header, floatfmt=".2f"))
        return
    if out and out.exists():
        raise InputError(f"{out} exists. Remove it, or give another --out.")
    dataset = load_dataset(name)
    entry = catalog()[dataset.name]
    counts_text = ", ".join(f"{label} ({count})" for label, count in entry.class_counts.items())
    click.echo(f"{entry.name}: {entry.rows:,} rows, {entry.features} features")
    click.echo(f"Classes: {counts_text}\nCredit: {entry.credit}\nLicence: {entry.licence}")
    click.echo(f"Source: {entry.source}\nSHA-256 of the values: {entry.digest}")
    if out:
        labelled = zip(dataset.X.tolist(), dataset.y, strict=True)
        body = ([*row, dataset.classes[code]] for row, code in labelled)
        write_table(out, [[*dataset.feature_names, "class"], *body])
        click.echo(f"Wrote {out}.", err=True)


@click.command()
def methods() -> None:
    """List the built-in methods and learners, with their limits."""
    from tabulate import tabulate

    for heading, entries in {"Cold start": SELECTORS, "Thresholds": RULES}.items():
        rows = [[name, entry.summary, entry.limits] for name, entry in entries.items()]
        click.echo(tabulate(rows, [heading, "", "At most"]) + "\n")
    learners = [[name, entry.summary] for name, entry in LEARNERS.items()]
    click.echo(tabulate(learners, ["Learners", ""]))
    click.echo(f"\n'predict' trains an SVM on at most {MAX_SVM_ROWS:,} labelled rows.")
