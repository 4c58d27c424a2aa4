"""Who may ask the server anything, and what a browser may do with its answers."""

import secrets
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Response

from alcs_cdtm.web.address import Address

MOST_REQUEST_BYTES = 32 * 1024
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


class Guard:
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
