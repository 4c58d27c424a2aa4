"""Serving the page on loopback: its address, who may use it, and the server itself.

The address is remembered, so that an open tab finds a new server.
"""

import getpass
import hashlib
import logging
import os
import secrets
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from pydantic import BaseModel, Field, ValidationError
from waitress import create_server
from werkzeug.wrappers import Response

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import real
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.web.app import MOST_REQUEST_BYTES, build_app
from alcs_cdtm.web.edits import SharedSession
from alcs_cdtm.web.views import Wording

LOOPBACK = "127.0.0.1"
_USUAL_PORT, _FREE_PORT = 8765, 0
_TOKEN_BYTES = 24
_PRIVATE = 0o600
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = "This is not the page's address. Open the whole one that 'alcs-cdtm label' printed.\n"
_THREADS = 12  # a browser makes six requests at once, and an answer must not queue behind them
_SWITCH_SECONDS = 0.0005  # an answer waits this long for a busy thread, at each step that blocks


class Address(BaseModel):
    port: int = Field(ge=1, le=65535)
    token: str = Field(pattern=r"^[A-Za-z0-9_-]{32}$")

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/{self.token}/"

    @property
    def hosts(self) -> tuple[str, ...]:
        ending = "" if self.port == 80 else f":{self.port}"  # browsers leave that port out
        return f"{LOOPBACK}{ending}", f"localhost{ending}"


def listen(labels: Path, labeller: str | None, port: int | None) -> tuple[socket.socket, Address]:
    """Listen on `port`, or else on a free one: the last that served these labels, if it is."""
    path = _memory_path(labels, labeller)
    earlier = _recall(path)
    usual = _USUAL_PORT if port is None else _FREE_PORT
    ports = [port] if port else [earlier.port if earlier else usual, _FREE_PORT]
    listener = _bound(ports)
    token = earlier.token if earlier else secrets.token_urlsafe(_TOKEN_BYTES)
    address = Address(port=listener.getsockname()[1], token=token)
    if address != earlier:
        _remember(path, address)
    return listener, address


def _bound(ports: list[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((LOOPBACK, port))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
    raise InputError(f"Port {ports[0]} cannot be used: {reason}. Give another `port`, or 0.")


def _memory_path(labels: Path, labeller: str | None) -> Path:
    """People who share a label file each get an address of their own."""
    user = ""
    with suppress(OSError, KeyError):
        user = getpass.getuser()
    person = hashlib.sha256(ascii((user, labeller)).encode()).hexdigest()[:8]
    return real(labels).with_name(f".{real(labels).name}.{person}.page")


def _recall(path: Path) -> Address | None:
    """A token that somebody else could have read or planted is not used again."""
    with suppress(OSError, ValidationError), path.open("rb") as file:
        status = os.fstat(file.fileno())
        if os.name == "nt" or (status.st_uid == os.getuid() and not status.st_mode & 0o077):
            return Address.model_validate_json(file.read())
    return None


def _remember(path: Path, address: Address) -> None:
    with suppress(OSError):  # the page works without it, but gets a new address next time
        path.unlink(missing_ok=True)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, _PRIVATE), "w") as file:
            file.write(address.model_dump_json())


class AccessGuard:
    """Passes on only requests under the token, from our own host and origin.

    The token is the first part of the path. A cookie would also go to every other port.
    """

    def __init__(self, app: WSGIApplication, address: Address) -> None:
        self._app, self._address = app, address

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        def start(status: str, headers: list[tuple[str, str]], error: Any = None) -> Any:
            others = [header for header in headers if header[0] not in _HEADERS]
            return start_response(status, [*others, *_HEADERS.items()], error)

        token, slash, path = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        if not self._admits(environ, token):
            return Response(_REFUSAL, 403)(environ, start)
        inner = environ | {"SCRIPT_NAME": f"/{token}", "PATH_INFO": slash + path}
        return self._app(inner, start)

    def _admits(self, environ: WSGIEnvironment, token: str) -> bool:
        host = environ.get("HTTP_HOST")
        return (
            host in self._address.hosts
            and environ.get("HTTP_ORIGIN") in (None, f"http://{host}")
            and secrets.compare_digest(token.encode(), self._address.token.encode())
        )


class PageServer:
    """Listens from the moment it is made, at `address`."""

    def __init__(self, session: FileSession, port: int | None, wording: Wording = str) -> None:
        self._shared = SharedSession(session)
        listener, self.address = listen(session.store.path, session.store.labeller, port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(
            AccessGuard(build_app(self._shared, wording), self.address),
            sockets=[listener],
            threads=_THREADS,
            max_request_body_size=MOST_REQUEST_BYTES,
            max_request_header_size=MOST_REQUEST_BYTES,
            ident=None,
        )

    def run(self) -> None:
        """Return after KeyboardInterrupt, when no request has the session any more."""
        usual_switch = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            # The limit holds for the whole process. If each thread set and lifted it for itself,
            # the rounding, and with it the order of the rows, would depend on timing.
            with one_blas_thread():
                self._server.run()
        finally:
            self._shared.close()
            self._server.close()
            sys.setswitchinterval(usual_switch)
