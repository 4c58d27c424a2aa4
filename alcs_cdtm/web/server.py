"""Serving the page until the process is interrupted."""

import logging
import sys

from waitress import create_server

from alcs_cdtm._numerics.threads import one_blas_thread
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.web.address import listen
from alcs_cdtm.web.app import Wording, build_app
from alcs_cdtm.web.desk import Desk
from alcs_cdtm.web.guard import MOST_REQUEST_BYTES, Guard

_THREADS = 12  # a browser makes six requests at once, and an answer must not queue behind them
_SWITCH_SECONDS = 0.0005  # an answer waits this long for a busy thread, at each step that blocks


class PageServer:
    """Listens from the moment it is made, at `address`."""

    def __init__(self, session: FileSession, port: int | None, wording: Wording = str) -> None:
        self._desk = Desk(session)
        listener, self.address = listen(session.file.path, session.file.labeller, port)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server = create_server(
            Guard(build_app(self._desk, wording), self.address),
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
            self._desk.close()
            self._server.close()
            sys.setswitchinterval(usual_switch)
