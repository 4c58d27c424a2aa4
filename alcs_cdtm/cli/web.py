"""``alcs-cdtm label --web``: serve the page, say where it is, and open it."""

import os
import signal
import sys
import threading
import webbrowser
from contextlib import suppress
from functools import partial

import click

from alcs_cdtm.cli.options import warn, with_flags
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.web.server import PageServer


def serve_page(session: FileSession, port: int | None, *, opens_browser: bool) -> None:
    """Return when the user presses Ctrl-C, or the process is asked to end."""
    wording = partial(with_flags, command=click.get_current_context().command)
    server = PageServer(session, port, wording)
    url = server.address.url
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        warn(["Label on this page. Every answer is saved at once; Ctrl-C stops the server."])
        click.echo(url)
        if opens_browser and _has_screen():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        elif "SSH_CONNECTION" in os.environ:
            tunnel = f"{server.address.port}:127.0.0.1:{server.address.port}"
            warn([f"From your own machine, reach it with: ssh -N -L {tunnel} USER@THIS-MACHINE"])
        server.run()
    click.echo(err=True)


def _has_screen() -> bool:
    """Without one, Python would start a text browser in this very terminal."""
    names = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, names))
