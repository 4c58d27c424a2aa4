"""The page's edits to the session: one at a time, each checked against what the page saw."""

import hashlib
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.class_names import checked_class_name, checked_text, lookalike, tidy
from alcs_cdtm.labeling.declared_classes import LONGEST_NAME, checked_description
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.store.answers import PoolMoved
from alcs_cdtm.web import forms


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

    def answer(self, form: forms.Answer) -> str | None:
        """Label a row, which need not be the one that is asked. Return any warning."""
        with self.locked(form.pool) as session:
            session.store.check_row(form.row)
            if form.act not in session.store.journal.acts:
                self._vote(form, _label_of(form, session))
            return _disagreement(session, form)

    def correct(self, form: forms.Correction) -> str | None:
        """A label that the page has not seen is not overwritten: that is a disagreement."""
        with self.locked(form.pool) as session:
            store = session.store
            if form.act not in store.journal.acts:
                label = _label_of(form, session)
                if session.known.get(form.row) == (form.was and store.present_name(form.was)):
                    store.correct(form.row, label, form.act)
                else:
                    self._vote(form, label)
            return _disagreement(session, form)

    def _vote(self, form: forms.Answer, label: str | None) -> None:
        session, row = self._session, form.row
        now = session.known.get(row)
        if now is not None and (label is None or row not in session.store.answers):
            raise StaleRequest(
                f"Row {row} was labelled '{now}' in the meantime, and stays so. You can correct it "
                "under Review."
            )
        session.tell(row, label, form.act, is_new_class=form.new is not None)

    def undo(self, form: forms.Undo) -> None:
        author = form.act.rpartition("/")[0] if form.act else None
        with self.locked(form.pool) as session:
            named = session.store.journal.acts.get(form.undoes)
            if named and named.is_undone:  # the reply to this very request was lost
                return
            if named is None or named is not session.store.last_act(author):
                raise StaleRequest("That is no longer your last act, so nothing was undone.")
            session.undo(author)

    def annotate(self, form: forms.Note) -> None:
        with self.locked(form.pool) as session:
            text = checked_text(form.text, "note") if form.text.strip() else ""
            session.store.annotate(form.row, text)

    def rename(self, form: forms.Renaming) -> None:
        with self.locked(form.pool) as session:
            new = _class_name(form.new)
            if new == form.old or form.act in session.store.journal.acts:
                return
            if new in session.store.classes() and not form.merges:
                raise StaleRequest(f"'{new}' is a class already, so renaming would merge the two.")
            session.rename(form.old, new, form.act)

    def describe(self, form: forms.Guideline) -> None:
        with self.locked(form.pool) as session:
            text, now = checked_description(form.text), session.settings.declared.get(form.name, "")
            if now not in (form.was, text):
                raise StaleRequest(
                    f"Somebody has changed that guideline in the meantime, to: {now}"
                )
            session.store.describe(form.name, text)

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
            if session.rule_says_stop:  # the person chooses to read on
                session.stops_by_rule = False
            session.budget = form.budget
            session.restart()

    def _catch_up(self) -> None:
        try:
            self._session.refresh()
        except PoolMoved:
            self._session.restart()
            self._session.ask()  # which reads the pool again


def _disagreement(session: FileSession, form: forms.Answer) -> str | None:
    journal = session.store.journal
    if not (others := journal.disputes.get(form.row)):
        return None
    first = journal.votes[form.row][0]
    if first.act == form.act or (form.act and all(vote.act != form.act for vote in others)):
        return None
    return (
        f"{first.by or 'Somebody'} labelled row {form.row} '{first.label}' in the meantime. That "
        f"counts, and your '{others[-1].label}' is kept as a disagreement. Settle it under Review."
    )


def _label_of(form: forms.Answer, session: FileSession) -> str | None:
    classes = session.classes()
    if form.label is None or form.label in classes:
        return form.label
    if form.new is None:
        if (name := session.store.present_name(form.label)) in classes:
            return name
        raise StaleRequest(f"There is no class '{form.label}' any more. Choose again.")
    label = _class_name(form.label)
    if form.new == "typed" and (known := lookalike(label, classes)):
        raise LookalikeClass(known)
    return label


def _class_name(typed: str) -> str:
    if len(tidy(typed)) > LONGEST_NAME:
        raise InputError(f"A class's name can have {LONGEST_NAME} characters. Shorten it.")
    return checked_class_name(typed)
