import os
import threading

import pytest
from werkzeug.serving import WSGIRequestHandler, make_server

from alcs_cdtm.web.app import build_app
from alcs_cdtm.web.edits import SharedSession
from alcs_cdtm.web.server import LOOPBACK, AccessGuard, Address
from scripts.bench.browser import find_chromium
from tests.web.tab import Tab, open_session

# The first are pages of Chromium's own, which would double the cost of each window. The others
# reach for the network, and this list replaces Playwright's.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying"
)
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--disable-smooth-scrolling",
    f"--disable-features={UNUSED_FEATURES}",
]


@pytest.fixture
def tab(pool):
    return Tab()


@pytest.fixture(scope="package")
def browser():
    """With ALCS_CDTM_PYTHON, as in CI, a missing browser is a failure and no reason to skip."""
    from playwright.sync_api import expect, sync_playwright

    chromium = find_chromium()
    if not (chromium or os.environ.get("ALCS_CDTM_PYTHON")):
        pytest.skip("the page's tests in a browser need Chromium on PATH")
    assert chromium, "Chromium is not on PATH"
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def new_page(browser):
    """Opens a page in a browser of its own.

    The test fails on a script error, a breach of the policy or a request that goes elsewhere.
    """
    contexts, faults = [], []

    def is_ours(url):
        return url.removeprefix("blob:").startswith("http://127.0.0.1:")

    def note_breach(said):
        if "Content Security" in said.text:
            faults.append(said.text)

    def open_page(url=None):
        contexts.append(context := browser.new_context())
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", note_breach)
        context.on("request", lambda request: is_ours(request.url) or faults.append(request.url))
        page = context.new_page()
        if url:
            page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


class _Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


class ThreadServer:
    """The page's application in a thread of the test, which saves starting Python again."""

    def __init__(self, port=0, **options):
        self.session = open_session(**options)
        self._shared = SharedSession(self.session)
        self._server = make_server(LOOPBACK, port, None, threaded=True, request_handler=_Quiet)
        self.port = self._server.port
        address = Address(port=self.port, token="t" * 32)
        self._server.app = AccessGuard(build_app(self._shared), address)
        self.url = address.url
        self._thread = threading.Thread(target=self._server.serve_forever, args=[0.01])
        self._thread.start()

    def stop(self):
        if self._thread.is_alive():
            self._server.shutdown()
            self._thread.join()
            self._shared.close()
            self.session.close()


@pytest.fixture
def start_server(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    servers = []

    def start(**options):
        servers.append(ThreadServer(**options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
    assert [record for record in caplog.get_records("call") if record.exc_info] == []
