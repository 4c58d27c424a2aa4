"""Turning a session to an audit, whose rows are drawn by the model of the labels so far."""

import numpy as np

from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.labeling.audit import draw_audit
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.wording import counted


def start_audit(session: FileSession, size: int, positive: str | None = None) -> None:
    """Ask for `size` audited rows in all, and draw those that earlier audits leave wanting.

    With `positive`, the rows are drawn for that class against all the others.
    """
    file = session.file
    session.audit_size = size
    session.restart()
    if len(file.audit_rows) >= size:
        return
    predicted, probabilities = _strata_model(session, positive)
    with file.changing() as journal:
        shown, batched = file.refresh()
        taken = [*session.known, *file.audit_rows, *shown, *batched]
        candidates = np.setdiff1d(np.arange(len(session.X)), taken)
        if (n_wanted := size - len(file.audit_rows)) > 0 and len(candidates):
            seed = session.settings.seed + len(journal.audits)
            audit = draw_audit(predicted, probabilities, candidates, n_wanted, seed)
            journal.stage(audit=audit)
            drawn = counted(len(audit["rows"]), "row")
            file.note(f"Drew {drawn} for an audit. They test the model, so it will not learn them.")


def _strata_model(
    session: FileSession, positive: str | None
) -> tuple[np.ndarray, np.ndarray | None]:
    labels = session.training_labels()
    classes = sorted(set(labels.values()))
    if positive is not None and positive not in classes:
        raise InputError(f"No label is '{positive}'. {suggestion(positive, classes)}")
    if len(classes) < 2:
        session.file.note("With fewer than two classes known, the audit is a plain random sample.")
        return np.zeros(len(session.X), dtype=int), None
    codes = [classes.index(label) for label in labels.values()]
    model = BalancedBlend(
        random_state=session.settings.seed, embedding_width=session.embedding_width
    )
    probabilities = model.fit(session.X[list(labels)], codes, pool=session.X).predict_proba(
        session.X
    )
    predicted = model.cut_.apply(probabilities)
    if positive is None:
        return predicted, probabilities
    own = probabilities[:, classes.index(positive)]
    return (predicted == classes.index(positive)).astype(int), np.column_stack([1 - own, own])
