"""``alcs-cdtm datasets`` and ``alcs-cdtm methods``"""

from pathlib import Path

import click

from alcs_cdtm.cli.help import GroupedCommand, option_group
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import check_folder
from alcs_cdtm.limits import MAX_SVM_ROWS
from alcs_cdtm.registry import LEARNERS, RULES, SELECTORS
from alcs_cdtm.wording import printable

_EXAMPLES = [
    ("List the built-in datasets", ""),
    ("Save one as a table", "glass --out glass.csv"),
]


@click.command(cls=GroupedCommand, examples=_EXAMPLES)
@click.argument("name", required=False)
@option_group(
    "What is written",
    click.option(
        "--out",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Save the dataset NAME to this CSV, TSV, xlsx or Parquet file, with its label in the "
        "last column.",
    ),
)
def datasets(name: str | None, out: Path | None) -> None:
    """List the built-in datasets, or describe or save one."""
    from alcs_cdtm.data.catalog import dataset_rows, find_entry
    from alcs_cdtm.io.writing import write_table

    if name is None:
        if out:
            raise InputError("Name the dataset to save: alcs-cdtm datasets NAME --out FILE.")
        _list_datasets()
        return
    entry = find_entry(name)
    if out:
        if out.exists():
            raise InputError(f"{out} exists. Remove it, or give another --out.")
        check_folder(out)
    counts_text = ", ".join(f"{label} ({count})" for label, count in entry.class_counts.items())
    click.echo(f"{entry.name}: {entry.rows:,} rows, {entry.features} features")
    click.echo(f"Classes: {counts_text}\nCredit: {entry.credit}\nLicence: {entry.licence}")
    pinned = f"the values: {entry.digest}" if entry.digest else f"the file: {entry.sha256}"
    click.echo(f"Source: {entry.source}\nSHA-256 of {pinned}")
    if entry.url:
        click.echo(f"Download: {entry.url}")
        click.echo(f"To work offline, save it as {entry.file} in the folder $ALCS_CDTM_DATA names.")
    if out:
        saved = dataset_rows(name)
        write_table(out, saved)
        click.echo(printable(f"Wrote {out}. Its label is the column '{saved[0][-1]}'."), err=True)


def _list_datasets() -> None:
    from tabulate import tabulate

    from alcs_cdtm.data.catalog import catalog, local_file

    rows = []
    for entry in catalog().values():
        if entry.bundled:
            where = "bundled"
        elif local_file(entry):
            where = "on disk"
        else:
            where = "not installed" if entry.installed else "download"
        counts = entry.class_counts.values()
        ratio = max(counts) / min(counts)
        rows.append(
            [entry.name, entry.group, entry.rows, entry.features, len(counts), ratio, where]
        )
    header = ["Name", "Group", "Rows", "Features", "Classes", "Imbalance", "Where"]
    click.echo(tabulate(rows, header, floatfmt=".2f"))


@click.command(cls=GroupedCommand, examples=[("List them", "")])
def methods() -> None:
    """List the built-in methods and learners, with their limits."""
    from tabulate import tabulate

    for heading, entries in {"Choosing rows": SELECTORS, "Threshold rules": RULES}.items():
        rows = [[name, entry.summary, entry.limits] for name, entry in entries.items()]
        click.echo(tabulate(rows, [heading, "", "At most"]) + "\n")
    learners = [[name, entry.summary] for name, entry in LEARNERS.items()]
    click.echo(tabulate(learners, ["Learners", ""]))
    click.echo(f"\n'predict' trains an SVM on at most {MAX_SVM_ROWS:,} labelled rows.")
