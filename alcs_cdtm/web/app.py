"""The page's routes: each hands a checked request to an edit of the session, or to a view."""

import mimetypes
from collections.abc import Callable
from io import BytesIO
from typing import Any, TypeVar
from urllib.parse import quote

from flask import Flask, Response, abort, request, send_file
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import HTTPException

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.picture_files import Unreadable
from alcs_cdtm.web import forms
from alcs_cdtm.web.edits import LookalikeClass, ServerStopping, SharedSession, StaleRequest
from alcs_cdtm.web.views import Json, Views

Form = TypeVar("Form", bound=BaseModel)
Wording = Callable[[str], str]  # spells the options that a message names

MOST_REQUEST_BYTES = 32 * 1024
_MOST_COMPARED = 8
# Windows takes these from its registry, where they are often wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def build_app(shared: SharedSession, wording: Wording = str) -> Flask:
    for ending, kind in _TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES
    views = Views(shared)
    _add_session(app, shared, views, wording)
    _add_views(app, views, wording)
    _add_errors(app, wording)
    return app


def _add_session(app: Flask, shared: SharedSession, views: Views, wording: Wording) -> None:
    changes: dict[str, tuple[type[forms.Edit], Callable[[Any], None]]] = {
        "answer": (forms.Answer, shared.answer),
        "correct": (forms.Correction, shared.correct),
        "undo": (forms.Undo, shared.undo),
        "note": (forms.Note, shared.annotate),
        "rename": (forms.Renaming, shared.rename),
        "audit": (forms.AuditRequest, shared.audit),
        "budget": (forms.Budget, shared.set_budget),
    }

    @app.get("/api/state")
    def state() -> Json:
        now = views.state()
        return now | {"notes": list(map(wording, now["notes"]))}

    @app.post("/api/<name>")
    def change(name: str) -> Json:
        if name not in changes:
            abort(404)
        if not request.is_json:
            abort(415)
        form, make = changes[name]
        make(form.model_validate_json(request.get_data()))
        return state()


def _add_views(app: Flask, views: Views, wording: Wording) -> None:
    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/rows/<int:row>")
    def card(row: int) -> Json:
        return views.card(row, whole="whole" in request.args, pool_key=request.args.get("pool"))

    @app.get("/api/rows/<int:row>/advice")
    def advice(row: int) -> Json:
        return views.advice(row)

    @app.get("/api/history")
    def history() -> Json:
        return views.history(_query(forms.HistoryFilter))

    @app.get("/api/search")
    def search() -> Json:
        return views.search(_query(forms.Search))

    @app.get("/api/doubts")
    def doubts() -> Json:
        return views.doubts()

    @app.get("/api/progress")
    def progress() -> Json:
        return views.progress()

    @app.get("/api/stopping")
    def stopping() -> Json:
        return views.stopping(whole="whole" in request.args)

    @app.get("/api/model")
    def model() -> Json:
        found = views.model(
            _query(forms.ObjectiveQuery), request.args.getlist("compare")[:_MOST_COMPARED]
        )
        return found | {"warnings": list(map(wording, found["warnings"]))}

    @app.get("/pictures/<int:row>")
    def picture(row: int) -> Response:
        content, kind = views.picture(row, _query(forms.PictureQuery))
        return Response(content, mimetype=kind)

    @app.get("/download/<any(labels, predictions, model, report):kind>")
    def download(kind: str) -> Response:
        name, content = views.download(kind, _query(forms.ObjectiveQuery))
        response = send_file(BytesIO(content), "application/octet-stream", True, name)
        response.headers["File-Name"] = quote(name)  # which a script can read without parsing
        return response


def _add_errors(app: Flask, wording: Wording) -> None:
    @app.errorhandler(Exception)
    def explain(error: Exception) -> tuple[Json, int]:
        match error:
            case LookalikeClass():
                return {"error": "That resembles a known class.", "known": error.known}, 409
            case StaleRequest():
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


def _query(form: type[Form]) -> Form:
    return form.model_validate(request.args.to_dict())
