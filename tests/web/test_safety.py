"""The address, and what is refused."""

import os
import socket
from pathlib import Path

import pytest

from alcs_cdtm.errors import InputError
from alcs_cdtm.web.server import listen
from tests.web.tab import ADDRESS

OURS = "http://127.0.0.1:8765"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test:8765"},
        {"Host": "127.0.0.1:8766"},
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:8766"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused(tab, headers):
    answer = {"pool": tab.state["pool"], "row": tab.row, "label": None}
    tab.open("", 403, headers=headers)
    tab.open("api/answer", 403, method="POST", json=answer, headers=headers)
    assert tab.session.known == {}
    tab.open("api/answer", method="POST", json=answer, headers={"Origin": OURS})


def test_nothing_is_served_without_the_token(tab):
    for path in ("/", "/api/state", "/static/icon.svg", f"/{ADDRESS.token[:-1]}/", "/ü/"):
        response = tab.client.get(path, OURS)
        assert response.status_code == 403 and ADDRESS.token not in response.text
    bare = tab.client.get(f"/{ADDRESS.token}", OURS)
    assert bare.location == ADDRESS.url


def test_every_response_carries_a_strict_policy(tab):
    for path, status in {"": 200, "api/state": 200, "static/icon.svg": 200, "nothing": 404}.items():
        with tab.open(path, status) as response:
            policy = response.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_large_or_malformed_requests_and_other_files_are_refused(tab):
    tab.post("note", 413, row=0, text="x" * 40_000)
    tab.post("note", 400, row=0, text="x" * 2001)
    tab.open("api/note", 415, method="POST", data="{}")
    tab.open("api/note", 400, method="POST", data="[" * 5000, content_type="application/json")
    for path in ("static/../app.py", "static/%2e%2e/app.py", "pictures/pool.csv", "download/pool"):
        tab.open(path, 404)
    assert tab.session.store.journal.row_notes == {}


def test_a_cell_that_names_no_picture_gives_no_file(tab, monkeypatch):
    pytest.importorskip("PIL")
    query = {"pool": tab.state["pool"]}
    tab.open("pictures/0", 404, query_string=query)
    monkeypatch.setattr(tab.session, "image_path", lambda row: Path("pool.csv"))
    assert "ticket" not in tab.open("pictures/0", 404, query_string=query).text


def address_for(labels, labeller=None, port=0):
    listener, address = listen(labels, labeller, port)
    with listener:
        assert listener.getsockname() == ("127.0.0.1", address.port)
    return address


def test_each_person_and_label_file_keeps_an_address_of_its_own(tmp_path):
    first = address_for(tmp_path / "a.csv")
    assert address_for(tmp_path / "a.csv") == first
    others = address_for(tmp_path / "b.csv"), address_for(tmp_path / "a.csv", "second")
    assert len({first.token, *(other.token for other in others)}) == 3


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_a_token_that_others_could_read_is_replaced(tmp_path):
    first = address_for(tmp_path / "a.csv")
    [memory] = tmp_path.iterdir()
    assert memory.stat().st_mode & 0o777 == 0o600
    memory.chmod(0o644)
    assert address_for(tmp_path / "a.csv").token != first.token


def test_a_port_in_use_is_refused_only_if_it_was_named(tmp_path):
    port = address_for(tmp_path / "a.csv").port
    with socket.create_server(("127.0.0.1", port)):
        with pytest.raises(InputError, match=f"Port {port} cannot be used"):
            address_for(tmp_path / "a.csv", port=port)
        assert address_for(tmp_path / "a.csv", port=None).port != port
