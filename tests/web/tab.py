from pathlib import Path

from werkzeug.test import Client

from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling
from alcs_cdtm.web.app import build_app
from alcs_cdtm.web.edits import SharedSession
from alcs_cdtm.web.server import AccessGuard, Address

ADDRESS = Address(port=8765, token="t" * 32)


def open_session(path="pool.csv", *, oracle="truth", budget=None, labeller=None, **options):
    """The `oracle` is only there to hide the column of true labels."""
    source = open_for_labeling(Path(path), options={"classes": 3, **options}, oracle=oracle)
    source.oracle = None
    return FileSession(source, budget=budget, labeller=labeller)


class Tab:
    """Asks the application as the page does, with no socket and no browser."""

    def __init__(self, **options):
        self.session = open_session(**options)
        self.client = Client(AccessGuard(build_app(SharedSession(self.session)), ADDRESS))
        self.state = self.get("state")

    def open(self, path, status=200, **more):
        response = self.client.open(f"/{ADDRESS.token}/{path}", "http://127.0.0.1:8765", **more)
        assert response.status_code == status, response.text
        return response

    def get(self, path, status=200, **query):
        return self.open(f"api/{path}", status, query_string=query).json

    def post(self, name, /, status=200, **data):
        data = {"pool": self.state["pool"], **data}
        said = self.open(f"api/{name}", status, method="POST", json=data).json
        self.state = said if status == 200 else self.state
        return said

    @property
    def row(self):
        return self.state["question"]["row"]

    def answer(self, truth, count):
        for _ in range(count):
            self.post("answer", row=self.row, label=truth[self.row], new="confirmed")
