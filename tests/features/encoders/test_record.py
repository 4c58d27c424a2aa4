"""What is fetched of a model, and what is sent. A server of the test's own plays the hub."""

import hashlib
import json
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from alcs_cdtm.features.encoders.record import PINNED_REVISIONS, TEXT_MODEL
from tests.small_models import sentence_model

pytest.importorskip("huggingface_hub")

NEWEST = "f" * 40
MPNET = "someone/mpnet"
PROGRAM = f"""
import json, sys
hosts = set()
def listen(event, args):
    if event == "socket.connect":
        hosts.add(args[1][0])
    if event == "socket.getaddrinfo":
        hosts.add(args[0])
sys.addaudithook(listen)
from alcs_cdtm import InputError
from alcs_cdtm.prediction import Model
from tests.small_models import tickets
frame = tickets(30)
Model.train(frame, "topic").save("saved.model")
try:
    Model.train(frame, "topic", encoder="{MPNET}")
except InputError as error:
    print(json.dumps({{"hosts": sorted(hosts), "refusal": str(error)}}))
"""


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Train with the default model and then with an mpnet, in a process with an empty home."""
    folder = tmp_path_factory.mktemp("hub")
    model = Path(sentence_model(folder / "model"))
    small = {path.name: path.read_bytes() for path in model.iterdir()} | {"config.json": b"{}"}
    mpnet = {"config.json": b'{"model_type": "mpnet"}', "tokenizer.json": b"{}"}
    models = {TEXT_MODEL: small, MPNET: mpnet | {"model.safetensors": b"weights"}}
    requests = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            path = urlsplit(self.path).path
            requests.append((path, self.headers["User-Agent"]))
            name = TEXT_MODEL if TEXT_MODEL in path else MPNET
            pinned = PINNED_REVISIONS[TEXT_MODEL]
            commit = pinned if pinned in path else NEWEST
            files = models[name]
            if "/resolve/" in path:
                body = files[path.rpartition("/")[2]]
            elif "/tree/" in path:
                entries = (
                    {"type": "file", "path": file, "size": len(content), "oid": sha1(content)}
                    for file, content in files.items()
                )
                body = json.dumps(list(entries)).encode()
            else:
                body = json.dumps({"id": name, "sha": commit}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("X-Repo-Commit", commit)
            self.send_header("ETag", sha1(body))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

    (folder / "home").mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parents[3]), *sys.path]),
            "HOME": str(folder / "home"),
            "HF_HOME": str(folder / "hub"),
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "ALCS_CDTM_CACHE": str(folder / "cache"),
            "OMP_NUM_THREADS": "1",
        }
        environment |= {key: os.environ[key] for key in ("SYSTEMROOT",) if key in os.environ}
        command = [sys.executable, "-c", PROGRAM]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        server.shutdown()
    assert done.returncode == 0, done.stderr
    return {"folder": folder, "requests": requests, **json.loads(done.stdout)}


def sha1(content):
    return hashlib.sha1(content).hexdigest()


def test_the_default_model_is_fetched_at_its_pinned_revision_and_recorded(trained):
    description = json.loads(zipfile.ZipFile(trained["folder"] / "saved.model").read("model.json"))
    (feature,) = description["columns"]["features"]
    assert feature["encoder"]["revision"] == PINNED_REVISIONS[TEXT_MODEL]


def test_a_model_that_cannot_run_is_refused_before_its_weights_are_fetched(trained):
    assert "architecture (mpnet)" in trained["refusal"]
    assert not [path for path, _ in trained["requests"] if "safetensors" in path]


def test_nothing_is_asked_for_but_the_models_and_no_device_id_is_written(trained):
    assert trained["hosts"] == ["127.0.0.1"]
    assert all(TEXT_MODEL in path or MPNET in path for path, _ in trained["requests"])
    assert not [agent for _, agent in trained["requests"] if "agent/" in agent or "torch" in agent]
    assert list((trained["folder"] / "home").rglob("*")) == []
