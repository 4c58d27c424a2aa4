import gzip
import hashlib
import socket
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

import alcs_cdtm.data.catalog as module
from alcs_cdtm import InputError
from alcs_cdtm.bundled import bundled
from alcs_cdtm.data.catalog import DatasetUnavailable, catalog, load_dataset
from tests.commands import invoke
from tests.data.available import load_or_skip

GLASS = gzip.decompress(bundled("datasets/uci/glass.data.gz").read_bytes())


@pytest.mark.parametrize("name", catalog())
def test_every_dataset_is_as_the_catalog_says(name):
    entry, dataset = catalog()[name], load_or_skip(name)
    assert dataset.X.shape == (entry.rows, entry.features) == (len(dataset.y), entry.features)
    assert len(dataset.feature_names) == entry.features
    assert dataset.X.dtype == np.float64 and dataset.X.flags.c_contiguous
    assert dict(zip(dataset.classes, np.bincount(dataset.y), strict=True)) == entry.class_counts


def test_values_equal_numpys_reading():
    raw = np.loadtxt(GLASS.decode().splitlines(), delimiter=",")
    glass = load_dataset("GLASS")
    assert np.array_equal(glass.X, raw[:, 1:-1])
    assert [float(glass.classes[code]) for code in glass.y] == list(raw[:, -1])


def test_the_datasets_folder_holds_the_shipped_files_and_no_download():
    root = bundled("datasets")
    files = {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()}
    assert files == {"catalog.yaml"} | {e.file for e in catalog().values() if e.bundled}


def test_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean 'pendigits'"):
        load_dataset("pendigit")


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """Make glass the only dataset, to be downloaded from a port on loopback into an empty cache."""
    monkeypatch.delenv(module.DATA_VARIABLE, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(module, "_download_folder", lambda: tmp_path / "cache")
    glass = catalog()["glass"]

    def at(port, **fields):
        entry = replace(glass, file="glass.data", url=f"http://127.0.0.1:{port}/g", **fields)
        monkeypatch.setattr(module, "catalog", lambda: {"glass": entry})

    return at


@contextmanager
def serving(handler):
    with HTTPServer(("127.0.0.1", 0), handler) as web:
        threading.Thread(target=web.serve_forever, args=[0.01]).start()
        try:
            yield web.server_port
        finally:
            web.shutdown()


@pytest.fixture
def port(tmp_path):
    with serving(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as port:
        yield port


def test_a_download_is_verified_by_its_values_and_cached(remote, port, tmp_path):
    remote(port)
    (tmp_path / "g").write_bytes(GLASS.replace(b"\n", b"\r\n"))
    assert load_dataset("glass").X.shape == (214, 9)
    (tmp_path / "g").unlink()
    assert load_dataset("glass").X.shape == (214, 9)


@pytest.mark.parametrize(
    ("served", "sha256"),
    [(GLASS.replace(b"13.64", b"13.65"), None), (b"<html>", None), (None, None), (GLASS, "0" * 64)],
    ids=["one value differs", "a login page", "404", "the pinned hash differs"],
)
def test_a_bad_download_is_not_cached(remote, port, tmp_path, served, sha256):
    remote(port, sha256=sha256)
    if served:
        (tmp_path / "g").write_bytes(served)
    with pytest.raises(DatasetUnavailable):
        load_dataset("glass")
    assert not list((tmp_path / "cache").glob("*"))


@pytest.mark.parametrize("silent", [False, True])
def test_without_a_network_the_message_says_how_to_supply_the_file(remote, monkeypatch, silent):
    monkeypatch.setattr(module, "_SILENCE_SECONDS", 0.1)
    monkeypatch.setattr(module.time, "sleep", (pauses := []).append)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if silent:
            dead.listen()
        remote(dead.getsockname()[1])
        with pytest.raises(DatasetUnavailable, match=r"as glass\.data .* set ALCS_CDTM_DATA"):
            load_dataset("glass")
    assert len(pauses) == (2 if silent else 0)


@pytest.mark.parametrize("trouble", ["busy", "hangs up", "cut short", "slow"])
def test_a_server_that_stumbles_still_gives_the_dataset(remote, monkeypatch, trouble):
    monkeypatch.setattr(module, "_PAUSES_SECONDS", (0, 0))
    monkeypatch.setattr(module, "_CONNECT_SECONDS", 0.2)
    requests = []

    class Stumbling(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            now = trouble if len(requests) == 1 else None
            if now == "hangs up":
                return
            time.sleep(0.4 if now == "slow" else 0)  # longer than a connection may take
            self.send_response(503 if now == "busy" else 200)
            self.send_header("Content-Length", str(len(GLASS)))
            self.end_headers()
            self.wfile.write(GLASS[:100] if now == "cut short" else GLASS)

    with serving(Stumbling) as port:
        remote(port)
        assert load_dataset("glass").X.shape == (214, 9)
    assert len(requests) == (1 if trouble == "slow" else 2)


def test_the_supplied_folder_comes_first_and_is_verified(remote, port, tmp_path, monkeypatch):
    remote(port)
    monkeypatch.setenv(module.DATA_VARIABLE, str(tmp_path))
    (tmp_path / "glass.data").write_bytes(GLASS)
    assert load_dataset("glass").X.shape == (214, 9)
    (tmp_path / "glass.data").write_bytes(GLASS.replace(b"13.64", b"13.65"))
    with pytest.raises(InputError, match="does not hold the values"):
        load_dataset("glass")


def test_a_prepared_table_is_pinned_by_its_bytes_and_saved_with_its_cells(
    remote, port, tmp_path, run
):
    rows = [f"{n},T{n},{'ab'[n % 2]},{'Oslo' if n % 3 else ''},{n % 7 or ''}" for n in range(1, 41)]
    served = "\n".join(["rownames,ticket,churn,town,age", *rows]).encode()
    (tmp_path / "g").write_bytes(served)
    fields = {"label": "churn", "id": "ticket", "ignore": ["rownames"], "feature_names": ()}
    remote(port, digest=None, sha256=hashlib.sha256(served).hexdigest(), prepare=True, **fields)
    assert load_dataset("glass").schema.names == ["town", "age"]
    run(f"datasets glass --out {tmp_path / 'saved.csv'}")
    saved = (tmp_path / "saved.csv").read_text().splitlines()
    assert (saved[0], saved[3], saved[7]) == ("ticket,town,age,churn", "T3,,3,b", "T7,Oslo,,b")
    (tmp_path / "cache/glass.data").write_bytes(served.replace(b"Oslo", b"Rome", 1))
    with pytest.raises(InputError, match="does not hold the values"):
        load_dataset("glass")


def test_a_dataset_that_is_downloaded_gives_its_address_and_its_file_name():
    entry = catalog()["r15"]
    said = invoke("datasets", "r15").stdout
    assert f"Download: {entry.url}" in said
    assert f"save it as {entry.file}" in said
    assert "Download:" not in invoke("datasets", "glass").stdout
