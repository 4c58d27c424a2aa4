"""The report on a screening: PRISMA's counts, the recall curve, and a paragraph on the method."""

from pathlib import Path

from alcs_cdtm import __version__
from alcs_cdtm.html import render
from alcs_cdtm.io.references import reference_at
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.screening.recall_rule import SIGNIFICANCE
from alcs_cdtm.labeling.screening.status import CONFIDENCE, Screening, rounded_down
from alcs_cdtm.wording import counted, listed

GENERATOR = "alcs-cdtm label"


def render_report(session: FileSession, screening: Screening) -> str:
    pool = session.pool
    return render(
        "alcs_cdtm.labeling.screening",
        "page.html",
        generator=GENERATOR,
        files=_files(pool),
        screening=screening,
        advice=str(screening.advice() or "No record has a decision yet.").replace("`", ""),
        method=methods_paragraph(session, screening),
        joined=[
            (_described(pool, row), _described(pool, twin))
            for row, twin in sorted(screening.twins.items())
        ],
    )


def _files(pool: Table) -> list[tuple[str, int]]:
    return [(Path(part.source).name, len(part)) for part in pool.parts or [pool]]


def _described(pool: Table, row: int) -> dict[str, object]:
    return {"row": row, "place": pool.place(row), "reference": reference_at(pool, row)}


def methods_paragraph(session: FileSession, screening: Screening) -> str:
    """Say what was done, from the settings and the answers as they are."""
    sentences = [
        _sources(session, screening),
        *_order(session, screening),
        _stop(screening),
        _outcome(screening),
        screening.audit_finding(),
    ]
    return " ".join(filter(None, sentences))


def _sources(session: FileSession, screening: Screening) -> str:
    files = _files(session.pool)
    names = listed((f"{name}: {n_rows:,}" for name, n_rows in files), most=len(files))
    identified = f"The search gave {counted(screening.n_rows, 'record')} ({names})."
    if not session.source.joins_duplicates:
        return f"{identified} The software did not look for duplicates."
    return (
        f"{identified} Matching by DOI and by title removed "
        f"{counted(len(screening.twins), 'duplicate')}, which left {screening.n_records:,}."
    )


def _order(session: FileSession, screening: Screening) -> list[str]:
    columns = listed(session.schema.names, most=len(session.schema.names))
    model = session.selector.model_in_words(session.X)
    said = [
        f"Records were screened in the order set by alcs-cdtm {__version__}, which ranks the "
        f"unread records with {model} (columns read: {columns}) and refits it as decisions come "
        "in."
    ]
    if "embedding" in model:
        encoders = listed(each.name for each in session.schema.encoders.values())
        made = f"made with the encoder {encoders}" if encoders else "supplied as vectors"
        said.append(f"The embedding was {made}.")
    if words := session.settings.words:
        said.append(f'The words "{words}" were given as a first example of a relevant record.')
    if screening.n_out_of_order:
        said.append(
            f"Outside that order, {counted(screening.n_out_of_order, 'record')} got a decision, "
            "for example as known beforehand or found by a search."
        )
    if screening.before_growth:
        said.append(
            f"Records were added after {len(screening.before_growth):,} had been read, and only "
            "the reading since then counted as evidence for stopping."
        )
    if hidden := listed(session.settings.hidden):
        said.append(f"This was a simulation, with answers taken from the column {hidden}.")
    return said


def _stop(screening: Screening) -> str:
    if screening.n_unread == 0:
        return "No record was left unread."
    if screening.test is None:
        return "No statistical stopping rule was used."
    rule = (
        "the hypergeometric test of Callaghan and Müller-Hansen (2020, "
        "doi:10.1186/s13643-020-01521-4)"
    )
    p_value = rounded_down(screening.test.p_value())
    if screening.is_rule_met:
        return (
            f"At the end of screening, {rule} rejected a recall under {screening.target_in_words} "
            f"with {CONFIDENCE} confidence (p = {p_value})."
        )
    return (
        f"The stopping rule was not met: {rule} could not reject a recall under "
        f"{screening.target_in_words} (p = {p_value}, against a limit of {SIGNIFICANCE})."
    )


def _outcome(screening: Screening) -> str:
    n_screened, n_found = len(screening.decisions), len(screening.finds)
    skipped = f" and {screening.n_skipped:,} skipped" if screening.n_skipped else ""
    return (
        f"Screening covered {counted(n_screened, 'record')}, with {n_found:,} included and "
        f"{n_screened - n_found:,} excluded, and left {screening.n_unread:,} unread{skipped}."
    )
