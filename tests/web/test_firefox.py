"""The main keyboard path in the system's Firefox, which Playwright cannot drive.

Firefox's own remote protocol, Marionette, carries WebDriver's commands as LENGTH:JSON.
"""

import json
import shutil
import socket
import subprocess
import time

import pytest

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
ENTER, ARROW_RIGHT, CONTROL = "\ue007", "\ue014", "\ue009"
PREFERENCES = {
    "marionette.port": 0,
    # With these it looks no name up, and so contacts nothing but the page.
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
}

pytestmark = pytest.mark.skipif(not FIREFOX, reason="this test needs Firefox on PATH")


def eventually(find):
    deadline = time.monotonic() + 90
    while not (found := find()):
        assert time.monotonic() < deadline, "Firefox did not get there"
        time.sleep(0.05)
    return found


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self.send("NewSession")

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def send(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value")

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])

    def type(self, text, held=None):
        strokes = [(kind, key) for key in text for kind in ("keyDown", "keyUp")]
        if held:
            strokes = [("keyDown", held), *strokes, ("keyUp", held)]
        actions = [{"type": kind, "value": key} for kind, key in strokes]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])


@pytest.fixture
def firefox(tmp_path):
    (profile := tmp_path / "profile").mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("\n".join(lines))
    command = [FIREFOX, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            port = int(eventually(lambda: port_file.exists() and port_file.read_text()))
            with socket.create_connection(("127.0.0.1", port), timeout=90) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


def test_typing_keys_skip_and_undo_in_firefox(pool, start_server, firefox, cells):
    firefox.send("Navigate", url=start_server().url)

    def wait_for_query(number):
        ready = '.labelling:has(.answers[aria-disabled="false"]) .turn'
        text = f"document.querySelector('{ready}')?.textContent"
        eventually(lambda: firefox.evaluate(text) == f"Question {number}")

    answers = [f"usual{ENTER}", f"fraud{ENTER}{ENTER}", "1", f"/fr{ENTER}", ARROW_RIGHT, "2"]
    for number, typed in enumerate(answers, start=1):
        wait_for_query(number)
        firefox.type(typed)
    wait_for_query(7)
    firefox.type("z", held=CONTROL)
    wait_for_query(6)
    assert list(cells("pool.labels.csv").label) == ["usual", "fraud", "usual", "fraud", ""]
