"""The page's edits to the session: one at a time, each checked against what the page saw."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.class_names import checked_class_name, checked_text, lookalike, tidy
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.store.answers import PoolMoved
from alcs_cdtm.web import forms

_LONGEST_CLASS = 200


class StaleRequest(Exception):
    """The page acted on something that has changed since. Nothing was saved."""


class LookalikeClass(Exception):
    """A new class resembles a `known` one, so the person must say which was meant."""

    def __init__(self, known: str) -> None:
        self.known = known


class ServerStopping(Exception):
    """The server is stopping."""


class SharedSession:
    """The session that the server's threads share, with a method for each edit that a page sends.

    An edit is on the disk when its method returns, and repeating it does no harm.
    """

    def __init__(self, session: FileSession) -> None:
        self._session = session
        self._lock = threading.RLock()
        self._is_closed = False
        self._keyed: tuple[Table, str] | None = None

    @contextmanager
    def locked(self, pool_key: str | None = None) -> Iterator[FileSession]:
        """Have the session to oneself, with what others have saved taken in."""
        with self._lock:
            if self._is_closed:
                raise ServerStopping
            self._catch_up()
            if pool_key not in (None, self.pool_key):
                raise StaleRequest(
                    "The pool has changed, so nothing was saved. Look at the row again."
                )
            yield self._session

    def close(self) -> None:
        """Wait for the request that has the session, and let no other one have it."""
        with self._lock:
            self._is_closed = True

    @property
    def pool_key(self) -> str:
        """A name for the pool's records in their present order."""
        session = self._session
        if self._keyed is None or self._keyed[0] is not session.pool:
            described = session.store.fingerprint.model_dump_json().encode()
            self._keyed = session.pool, hashlib.sha256(described).hexdigest()[:16]
        return self._keyed[1]

    def answer(self, form: forms.Answer) -> None:
        """Label a row that has no label. It need not be the row that the session asks for."""
        with self.locked(form.pool) as session:
            row = form.row
            session.store.check_row(row)
            label = _label_of(form, session)
            if session.known.get(row) is None:
                session.tell(row, label)
            now = session.known.get(row)
            if now != label and form.pool == self.pool_key:
                raise StaleRequest(
                    f"Row {row} was labelled '{now}' in the meantime, and stays so. You can "
                    "correct it under Review."
                )

    def correct(self, form: forms.Correction) -> None:
        with self.locked(form.pool) as session:
            label = _label_of(form, session)
            now = session.known.get(form.row)
            if now not in (form.was, label):
                said = "has no label" if now is None else f"is '{now}'"
                raise StaleRequest(f"Row {form.row} {said} by now, so it was not changed.")
            session.correct(form.row, label or "?")

    def undo(self, form: forms.Undo) -> None:
        with self.locked(form.pool) as session:
            if form.row != session.store.last_own_row():
                raise StaleRequest(
                    f"Row {form.row} is no longer your last answer, so none was undone."
                )
            session.undo()

    def annotate(self, form: forms.Note) -> None:
        with self.locked(form.pool) as session:
            text = checked_text(form.text, "note") if form.text.strip() else ""
            session.store.annotate(form.row, text)

    def rename(self, form: forms.Renaming) -> None:
        with self.locked(form.pool) as session:
            new = _class_name(form.new)
            if new == form.old:
                return
            if new in session.counts() and not form.merges:
                raise StaleRequest(f"'{new}' is a class already, so renaming would merge the two.")
            session.rename(form.old, new)

    def audit(self, form: forms.AuditRequest) -> None:
        with self.locked(form.pool) as session:
            before = session.audit_size
            session.audit_size = None
            session.restart()
            if form.size is None:
                return
            try:
                session.start_audit(form.size, form.positive)
                if not session.store.audit_rows:
                    raise InputError("No row without a label is left to draw for an audit.")
            except InputError:
                session.audit_size = before
                raise

    def set_budget(self, form: forms.Budget) -> None:
        with self.locked(form.pool) as session:
            session.budget = form.budget
            session.restart()

    def _catch_up(self) -> None:
        try:
            self._session.refresh()
        except PoolMoved:
            self._session.restart()
            self._session.ask()  # which reads the pool again


def _label_of(form: forms.Answer, session: FileSession) -> str | None:
    classes = session.counts()
    if form.label in (None, session.sought) or form.label in classes:
        return form.label
    if form.new is None:
        raise StaleRequest(f"There is no class '{form.label}' any more. Choose again.")
    label = _class_name(form.label)
    if form.new == "typed" and (known := lookalike(label, classes)):
        raise LookalikeClass(known)
    return label


def _class_name(typed: str) -> str:
    if len(tidy(typed)) > _LONGEST_CLASS:
        raise InputError(f"A class's name can have {_LONGEST_CLASS} characters. Shorten it.")
    return checked_class_name(typed)
