"""Everything that the page reads. Slow work is done without the session, so answers never wait."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar
from urllib.parse import quote

from flask import Response, request, send_file
from pydantic import BaseModel

from alcs_cdtm.files import default_output_path
from alcs_cdtm.io.picture_files import Unreadable
from alcs_cdtm.labeling.class_keys import class_keys
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.screening.output_files import ScreeningFiles
from alcs_cdtm.labeling.stopping import check_counts
from alcs_cdtm.prediction.doubts import doubted_labels
from alcs_cdtm.prediction.report import MOST_SHOWN, report_as_json
from alcs_cdtm.web import forms, review
from alcs_cdtm.web.advice import Adviser
from alcs_cdtm.web.cards import Cards, picture_to_show
from alcs_cdtm.web.edits import SharedSession, StaleRequest
from alcs_cdtm.web.model import ModelCache, tradeoffs
from alcs_cdtm.web.progress import PoolMap, discoveries, screening_progress, stopping_chart
from alcs_cdtm.web.search import PoolSearch, Term

Json = dict[str, Any]
Form = TypeVar("Form", bound=BaseModel)
Wording = Callable[[str], str]  # spells the options that a message names

_MOST_COMPARED = 8


class _PoolViews:
    """What is computed once for a pool, and anew if the session reads a changed one."""

    def __init__(self, session: FileSession) -> None:
        self.table = session.pool
        self.cards = Cards(session)
        self.map = PoolMap(session.scaled_pool)
        self.search = PoolSearch(session.pool, self.cards.columns)
        self.follow_declared_classes(session)

    def follow_declared_classes(self, session: FileSession) -> None:
        """The models learn from the classes' names and descriptions, which can be edited."""
        self.declared = dict(session.settings.declared)
        self.adviser = Adviser(session.scaled_pool)
        self.models = ModelCache(session.source)


class Views:
    """A method for each thing that the page asks for."""

    def __init__(self, shared: SharedSession, wording: Wording) -> None:
        self._shared, self._wording = shared, wording
        with shared.locked() as session:
            self._pool_views = _PoolViews(session)

    def state(self) -> Json:
        with self._shared.locked() as session:
            author = forms.Author(author=request.headers.get("Author")).author
            state = _session_state(session, self._card, author)
            notes = list(map(self._wording, session.store.take_notes()))
            return state | {"pool": self._shared.pool_key, "notes": notes}

    def row(self, row: int) -> Json:
        return self._card(row, whole="whole" in request.args, pool_key=request.args.get("pool"))

    def _card(self, row: int, *, whole: bool = False, pool_key: str | None = None) -> Json:
        with self._shared.locked(pool_key) as session:
            session.store.check_row(row)
            card = self._views_of(session).cards.card(row, whole=whole)
            return review.row_status(session, [row])[0] | card | {"pool": self._shared.pool_key}

    def advice(self, row: int) -> Json:
        with self._shared.locked() as session:
            session.store.check_row(row)
            # A suggestion would sway the very labels that are to test the model.
            if session.audit_size is not None or row in session.store.audit_rows:
                return {"suggestions": [], "reason": {"kind": "audit"}}
            adviser, labels = self._views_of(session).adviser, session.training_labels()
            method, sought = session.source.method, session.sought
        return adviser.advise(row, labels, sought) | {"method": method}

    def history(self) -> Json:
        form = _query(forms.HistoryFilter)
        with self._shared.locked() as session:
            search = self._views_of(session).search
            rows = review.history_rows(session, search, form)
            return self._listing(rows, search.terms(form.words), form.start)

    def search(self) -> Json:
        form = _query(forms.Search)
        with self._shared.locked() as session:
            pool_views, pool_key = self._views_of(session), self._shared.pool_key
            duplicates = session.twins
        rows = review.pool_rows(pool_views.search, len(pool_views.table), form.words)
        rows = [row for row in rows if row not in duplicates]
        return self._listing(rows, pool_views.search.terms(form.words), form.start, pool_key)

    def doubts(self) -> Json:
        models, version = self._models()
        found = doubted_labels(models.result(version, forms.ObjectiveQuery()), MOST_SHOWN)
        # The balanced cut also goes against some labels that the model itself finds likely.
        doubted = {each.row: each for each in found if (each.probability or 0) < 0.5}
        with self._shared.locked() as session:
            known = session.known
            rows = [row for row, each in doubted.items() if known.get(row) == each.label]
            listing = self._listing(rows, [], 0)
        for line in listing["rows"]:
            each = doubted[line["row"]]
            line["doubt"] = {"prediction": each.prediction, "probability": each.probability}
        return listing

    def progress(self) -> Json:
        with self._shared.locked() as session:
            answers = session.store.answers
            found = {"found": discoveries(session.initial_labels, answers), "answers": len(answers)}
            pool_map = self._views_of(session).map
            labels = {row: label for row, label in session.known.items() if label is not None}
        return found | {"map": pool_map.draw(labels)}

    def stopping(self) -> Json:
        """Return the terminal's advice, the count of labels at the next check, and a chart."""
        with self._shared.locked() as session:
            labels = session.training_labels()
            n_initial = len(labels.keys() & session.initial_labels)
            advise, screening = session.stopping_adviser(), session.screening()
        found: Json = {"next": check_counts(len(labels))[-1], "advice": None}
        if advice := advise():
            # The page has no flags: its audit is a button.
            found["advice"] = [part.replace("`", "") for part in advice]
        if screening:
            found |= screening_progress(screening)
        elif "chart" in request.args:
            found |= stopping_chart(session, labels, n_initial)
        return found

    def model(self) -> Json:
        models, version = self._models()
        result = models.result(version, _query(forms.ObjectiveQuery))
        compared = request.args.getlist("compare")[:_MOST_COMPARED]
        found = report_as_json(result) | tradeoffs(result, compared)
        return found | {
            "warnings": list(map(self._wording, found["warnings"])),
            "revision": version,
        }

    def download(self, kind: str) -> Response:
        if kind == "labels":
            with self._shared.locked() as session:
                name, content = session.store.path.name, session.store.path.read_bytes()
        else:
            models, version = self._models()
            if request.args.get("revision", version, type=int) != version:
                raise StaleRequest("The labels have changed since this model. Train it again.")
            name, content = models.file(kind, version, _query(forms.ObjectiveQuery))
        return _attachment(name, content)

    def export(self, suffix: str) -> Response:
        """Return the records with their decisions or, as html, the report on the screening."""
        with self._shared.locked() as session, TemporaryDirectory() as folder:
            name = default_output_path(session.source.path.absolute(), f"screened.{suffix}").name
            path = Path(folder, name)
            files = ScreeningFiles(None, path) if suffix == "html" else ScreeningFiles(path, None)
            files.check(session.source, [])
            files.write(session)
            return _attachment(name, path.read_bytes())

    def picture(self, row: int) -> Response:
        """A picture is asked for by its row, so no request can name a file."""
        form = _query(forms.PictureQuery)
        with self._shared.locked(form.pool) as session:
            path = session.image_path(row) if row < len(session.pool) else None
        if path is None:
            raise Unreadable("the row has none")
        content, kind = picture_to_show(path, form.size)
        return Response(content, mimetype=kind)

    def _listing(
        self, rows: list[int], terms: list[Term], start: int, pool_key: str | None = None
    ) -> Json:
        with self._shared.locked(pool_key) as session:
            listing = review.listing(session, self._views_of(session).cards, rows, terms, start)
            return listing | {"pool": self._shared.pool_key}

    def _models(self) -> tuple[ModelCache, int]:
        """Return the cache, and the revision of the labels."""
        with self._shared.locked() as session:
            return self._views_of(session).models, session.store.revision

    def _views_of(self, session: FileSession) -> _PoolViews:
        if self._pool_views.table is not session.pool:
            self._pool_views = _PoolViews(session)
        if self._pool_views.declared != session.settings.declared:
            self._pool_views.follow_declared_classes(session)
        return self._pool_views


def _attachment(name: str, content: bytes) -> Response:
    response = send_file(BytesIO(content), "application/octet-stream", True, name)
    response.headers["File-Name"] = quote(name)  # which a script can read without parsing
    return response


def _query(form: type[Form]) -> Form:
    return form.model_validate(request.args.to_dict())


def _session_state(
    session: FileSession, card_of: Callable[[int], Json], author: str | None
) -> Json:
    """Ask for the next row, and describe it with the counts so far."""
    keys = class_keys(session)
    row = session.ask()
    store = session.store
    done, total = session.progress()
    last = store.last_act(author)
    drawn, declared = store.audit_rows, session.settings.declared
    named = session.names.labels if session.names else ()
    counts, offered = session.counts(), set(session.classes())
    return {
        "name": ", ".join(path.absolute().name for path in session.source.paths),
        "label_file": str(store.path),
        "rows": len(session.pool),
        "revision": store.journal.n_records,
        "labels_revision": store.revision,
        "classes": [
            {
                "name": name,
                "count": counts[name],
                "key": key,
                "place": place,
                "guideline": declared.get(name),
            }
            for place, (name, key) in enumerate(keys.items())
            if name in offered
        ],
        "trained_classes": sorted({*session.training_labels().values(), *map(str, named)}),
        "disputes": len(store.journal.disputes),
        "sought": session.sought,
        "is_review": session.is_review,
        "duplicates": len(session.twins),
        "expected": session.n_classes,
        "labels": counts.total(),
        "skipped": sum(label is None for label in store.answers.values()),
        "done": done,
        "total": total,
        "audit": {
            "size": session.audit_size,
            "drawn": len(drawn),
            "answered": sum(each in store.answers for each in drawn),
        },
        "last": None
        if last is None
        else {
            "id": last.id,
            "kind": last.kind,
            "row": last.row,
            "label": last.label,
            "words": str(last),
        },
        "question": None if row is None else card_of(row),
        "end": _why_no_row(session) if row is None else None,
    }


def _why_no_row(session: FileSession) -> str:
    if session.audit_size is not None:
        return "audit" if session.budget_reached else "held"
    if len(session.known) == len(session.pool):
        return "pool"
    if session.rule_says_stop:
        return "rule"
    return "budget" if session.budget_reached else "held"
