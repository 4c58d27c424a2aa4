"""Everything that the page reads. Slow work is done without the session, so answers never wait."""

from collections.abc import Sequence

from alcs_cdtm.io.picture_files import Unreadable
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.prediction.insights import doubted_labels
from alcs_cdtm.web import forms, lists
from alcs_cdtm.web.advice import Adviser
from alcs_cdtm.web.cards import Cards
from alcs_cdtm.web.desk import Desk
from alcs_cdtm.web.figures import figures
from alcs_cdtm.web.pictures import picture_to_show
from alcs_cdtm.web.pool_map import PoolMap
from alcs_cdtm.web.results import Results
from alcs_cdtm.web.state import Json, session_state, standing
from alcs_cdtm.web.tradeoffs import tradeoffs
from alcs_cdtm.web.trends import Stopping, discoveries, finds


class _OfPool:
    """What is computed once for a pool, and anew if the session reads a changed one."""

    def __init__(self, session: FileSession) -> None:
        self.table, pool = session.pool, session.scaled_pool
        self.cards, self.adviser, self.map = Cards(session), Adviser(pool), PoolMap(pool)
        self.stopping, self.results = Stopping(pool), Results(session.source)


class Views:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        with desk.session() as session:
            self._of_pool = _OfPool(session)

    def state(self) -> Json:
        with self._desk.session() as session:
            state = session_state(session, self.card)
            return state | {"pool": self._desk.pool_key, "notes": session.file.take_notes()}

    def card(self, row: int, *, whole: bool = False, pool_key: str | None = None) -> Json:
        with self._desk.session(pool_key) as session:
            session.file.check_row(row)
            card = self._of(session).cards.card(row, whole=whole)
            return standing(session, [row])[0] | card | {"pool": self._desk.pool_key}

    def advice(self, row: int) -> Json:
        with self._desk.session() as session:
            session.file.check_row(row)
            # A suggestion would sway the very labels that are to test the model.
            if session.audit_size is not None or row in session.file.audit_rows:
                return {"suggestions": [], "reason": {"kind": "audit"}}
            adviser, labels = self._of(session).adviser, session.training_labels()
            method, sought = session.source.method, session.sought
        advice = adviser.advise(row, labels) | {"method": method}
        if sought in (classes := set(labels.values())) and len(classes) > 1:
            advice["reason"] = {"kind": "sought", "classes": [sought]}
        return advice

    def history(self, form: forms.HistoryFilter) -> Json:
        with self._desk.session() as session:
            return self._listing(lists.history_rows(session, self._of(session).cards, form), form)

    def search(self, form: forms.Search) -> Json:
        with self._desk.session() as session:
            of_pool, pool_key = self._of(session), self._desk.pool_key
        rows = lists.pool_rows(of_pool.table, of_pool.cards, form.words)
        return self._listing(rows, form, pool_key)

    def doubts(self) -> Json:
        results, version = self._results()
        found = doubted_labels(results.outcome(version, forms.Goal()))
        # The balanced cut also goes against some labels that the model itself finds likely.
        doubted = {each.row: each for each in found if (each.probability or 0) < 0.5}
        with self._desk.session() as session:
            known = session.known
            rows = [row for row, each in doubted.items() if known.get(row) == each.label]
            listing = self._listing(rows, forms.Search())
        for line in listing["rows"]:
            each = doubted[line["row"]]
            line["doubt"] = {"prediction": each.prediction, "probability": each.probability}
        return listing

    def progress(self) -> Json:
        with self._desk.session() as session:
            answers = session.file.answers
            found = {"found": discoveries(session.seeds, answers), "answers": len(answers)}
            pool_map = self._of(session).map
            labels = {row: label for row, label in session.known.items() if label is not None}
        return found | {"map": pool_map.draw(labels)}

    def stopping(self, *, whole: bool) -> Json:
        with self._desk.session() as session:
            stopping, labels = self._of(session).stopping, session.training_labels()
            n_seeds = len(labels.keys() & session.seeds)
            if session.sought is not None:
                return finds(labels, session.sought)
        return stopping.signal(labels, n_seeds, whole=whole)

    def model(self, goal: forms.Goal, compared: Sequence[str]) -> Json:
        results, version = self._results()
        outcome = results.outcome(version, goal)
        return figures(outcome) | tradeoffs(outcome, compared)

    def download(self, kind: str, goal: forms.Goal) -> tuple[str, bytes]:
        """Return a file's name and content."""
        if kind == "labels":
            with self._desk.session() as session:
                return session.file.path.name, session.file.path.read_bytes()
        results, version = self._results()
        return results.file(kind, version, goal)

    def picture(self, row: int, form: forms.Picture) -> tuple[bytes, str]:
        """A picture is asked for by its row, so no request can name a file."""
        with self._desk.session(form.pool) as session:
            path = session.image_path(row) if row < len(session.pool) else None
        if path is None:
            raise Unreadable("the row has none")
        return picture_to_show(path, form.size)

    def _listing(self, rows: list[int], form: forms.Search, pool_key: str | None = None) -> Json:
        with self._desk.session(pool_key) as session:
            listing = lists.listing(session, self._of(session).cards, rows, form)
            return listing | {"pool": self._desk.pool_key}

    def _results(self) -> tuple[Results, int]:
        with self._desk.session() as session:
            version = hash((tuple(session.known.items()), tuple(session.file.audit_rows)))
            return self._of(session).results, version

    def _of(self, session: FileSession) -> _OfPool:
        if self._of_pool.table is not session.pool:
            self._of_pool = _OfPool(session)
        return self._of_pool
