"""The files that `label` writes when it stops: the export and the report."""

from dataclasses import dataclass
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import (
    check_folder,
    check_output,
    default_output_path,
    journal_path,
    write_atomically,
)
from alcs_cdtm.html import is_page_by
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.labeling.screening.export import DecidedPool, check_export
from alcs_cdtm.labeling.screening.report import GENERATOR, render_report


@dataclass(frozen=True)
class ScreeningFiles:
    """With no name of its own, a screening's `report` goes beside the `export`."""

    export: Path | None
    report: Path | None

    def check(self, pool: PoolFile, others: list[Path | None]) -> None:
        """Refuse, before any question, what could not be written or would replace a file in use."""
        assert pool.label_path
        in_use = [
            *pool.paths,
            pool.label_path,
            journal_path(pool.label_path),
            pool.embeddings,
            *others,
        ]
        if self.export:
            check_export(self.export, pool.table)
            # An earlier export has the pool's columns, of which one may well be named 'label'.
            is_no_label_file = not journal_path(self.export).exists() and _is_export(self.export)
            check_output(self.export, in_use, labels=is_no_label_file)
        if self.report:
            if pool.sought is None:
                raise InputError(
                    "The `report` is on a screening, which needs `positive`. For a report on a "
                    "model, run 'predict'."
                )
            check_folder(self.report)
            check_output(self.report, [*in_use, self.export])

    def write(self, session: FileSession) -> list[str]:
        """Return what to tell the user."""
        notes = []
        report = self.report
        screening = session.screening()
        if self.export:
            decided = DecidedPool(
                session.pool, session.known, session.twins, session.store.journal.row_notes
            )
            decided.write(self.export)
            notes.append(
                f"Wrote all {len(session.pool):,} records, with their decisions, to {self.export}."
            )
            if screening and not report and self.export.is_file():
                report = default_output_path(self.export, "html")
                if report.exists() and not is_page_by(GENERATOR, report):
                    return [*notes, f"{report} is a file of yours, so name the `report` yourself."]
        if screening and report:
            write_atomically(report, render_report(session, screening))
            notes.append(f"Report, with the PRISMA counts and a methods paragraph: {report}")
        return notes


def _is_export(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"duplicate_of" in file.readline()
