"""The page's routes: each hands a checked request to an edit of the session, or to a view."""

import mimetypes
from collections.abc import Callable
from typing import Any

from flask import Flask, abort, request
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.picture_files import Unreadable
from alcs_cdtm.labeling.store.answers import CannotUndo
from alcs_cdtm.web import forms
from alcs_cdtm.web.edits import LookalikeClass, ServerStopping, SharedSession, StaleRequest
from alcs_cdtm.web.views import Json, Views, Wording

MOST_REQUEST_BYTES = 32 * 1024
# Windows takes these from its registry, where they are often wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def build_app(shared: SharedSession, wording: Wording = str) -> Flask:
    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    views = Views(shared, wording)
    changes: dict[str, tuple[type[forms.Edit], Callable[[Any], str | None]]] = {
        "answer": (forms.Answer, shared.answer),
        "correct": (forms.Correction, shared.correct),
        "undo": (forms.Undo, shared.undo),
        "note": (forms.Note, shared.annotate),
        "rename": (forms.Renaming, shared.rename),
        "describe": (forms.Guideline, shared.describe),
        "audit": (forms.AuditRequest, shared.audit),
        "budget": (forms.Budget, shared.set_budget),
    }
    routes: dict[str, Callable[..., Any]] = {
        "/": lambda: app.send_static_file("index.html"),
        "/api/state": views.state,
        "/api/rows/<int:row>": views.row,
        "/api/rows/<int:row>/advice": views.advice,
        "/api/history": views.history,
        "/api/search": views.search,
        "/api/doubts": views.doubts,
        "/api/progress": views.progress,
        "/api/stopping": views.stopping,
        "/api/model": views.model,
        "/pictures/<int:row>": views.picture,
        "/download/<any(labels, predictions, model, report):kind>": views.download,
        "/download/screened.<any(ris, csv, xlsx, html):suffix>": views.export,
    }
    for path, view in routes.items():
        app.add_url_rule(path, view_func=view)

    @app.post("/api/<name>")
    def change(name: str) -> Json:
        if name not in changes:
            abort(404)
        if not request.is_json:
            abort(415)
        form, make = changes[name]
        warning = make(form.model_validate_json(request.get_data()))
        return views.state() | {"warning": warning}

    _add_errors(app, wording)
    return app


def _add_errors(app: Flask, wording: Wording) -> None:
    @app.errorhandler(Exception)
    def explain(error: Exception) -> tuple[Json, int]:
        match error:
            case LookalikeClass():
                return {"error": "That resembles a known class.", "known": error.known}, 409
            case StaleRequest() | CannotUndo():
                return {"error": str(error)}, 409
            case Unreadable():
                return {"error": f"The picture cannot be shown: {error}."}, 404
            case ValidationError():
                first = error.errors()[0]
                where = "".join(f"{part}: " for part in first["loc"])
                return {"error": f"That cannot be used. {where}{first['msg']}."}, 400
            case InputError():
                return {"error": wording(str(error))}, 400
            case OSError():
                return {"error": f"{error.filename or 'A file'}: {error.strerror or error}."}, 400
            case MemoryError():
                return {"error": "There is not enough memory. Close other programs."}, 400
            case ServerStopping():
                return {"error": "The server is stopping."}, 503
            case HTTPException():
                return {"error": f"{error.name}."}, error.code or 400
        app.logger.exception("A request failed.")
        return {"error": "Something went wrong. The terminal has the details."}, 500
