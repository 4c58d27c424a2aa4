"""The real command, and the real page in Chromium.

ALCS_CDTM_PYTHON names the Python that serves, such as one with an installed wheel. With it, a
missing browser is a failure and no reason to skip.
"""

import os
import re
import signal
import sys

import numpy as np
import pandas as pd
import pytest

from scripts.bench.browser import PageProcess
from tests.web.driver import SKIP, UNDO, answer, assert_usable, expect, shown_row

PYTHON = os.environ.get("ALCS_CDTM_PYTHON")
LABELS = "pool.labels.csv"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def serve(tmp_path):
    servers, log = [], tmp_path / "server.log"

    def start(arguments="pool.csv --classes 3 --ignore truth"):
        servers.append(PageProcess(arguments.split(), log, PYTHON or sys.executable))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()
    assert "Traceback" not in log.read_text()


def test_from_the_first_row_to_predictions_with_the_server_killed(pool, page, serve, cells):
    server = serve()
    page.goto(server.url)
    rows = [answer(page, pool.truth.get) for _ in range(8)]
    expect(page.locator(".suggestions li").first).to_be_visible()
    expect(page.locator(".choice.active, .choice:focus")).to_have_count(0)
    assert_usable(page)

    page.keyboard.press("Alt+p")
    page.get_by_label("Rows to draw").fill("4")
    expect(page.locator(".map .shape")).to_have_count(8)
    assert_usable(page)
    page.keyboard.press("Enter")
    expect(page.locator(".advice")).to_contain_text("suggestion is hidden")
    rows.append(answer(page, pool.truth.get))

    # The server dies while an answer is on its way.
    rows.append(shown_row(page))
    held = []
    page.route("**/api/answer", lambda route: held.append(route), times=1)
    with page.expect_request("**/api/answer"):
        page.locator(f'.choice[data-label="{pool.truth[rows[-1]]}"]').click()
    expect(page.locator(".labelling.saving")).to_be_visible()
    server.kill()
    held[0].continue_()
    expect(page.locator("#outage")).to_contain_text("not saved yet")
    assert len(cells(LABELS)) == 9
    server = serve()
    expect(page.locator(".turn")).to_contain_text("Audit 3 of 4")
    rows += [answer(page, pool.truth.get) for _ in range(2)]
    page.get_by_role("link", name="See the intervals").click()
    expect(page.locator(".evaluation")).to_contain_text("By an audit of 4 rows")

    page.keyboard.press("Alt+f")
    page.get_by_role("radio", name="Most rows right").check()
    expect(page.locator(".sentence")).to_contain_text(re.compile("Expect to find|By the audit"))
    assert_usable(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the predictions").click()
    assert download.value.suggested_filename == "pool.predictions.csv"
    assert (cells(download.value.path()).prediction == pool.truth).mean() > 0.9
    assert list(cells(LABELS).row) == list(map(str, rows))
    assert list(cells(LABELS).label) == list(pool.truth[rows])
    if os.name != "nt":
        server.process.send_signal(signal.SIGTERM)
        assert server.process.wait() == 0 and "Answers in" in server.process.stdout.read()


def test_no_slip_labels_a_row_that_was_not_seen(pool, page, serve, cells):
    page.clock.install()
    page.goto(url := serve().url)
    first = answer(page, lambda _: "not spam")
    second = shown_row(page)
    stale = page.context.new_page()
    stale.goto(url)
    assert shown_row(stale) == second

    # The clock stands, so the second press comes 150 ms later, however slow the machine is.
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.keyboard.press("1")
    expect(page.locator(".last")).to_contain_text(f"Saved row {second}:")
    page.clock.run_for(150)
    page.keyboard.press("1")
    page.clock.resume()
    third = shown_row(page)
    page.reload()
    assert shown_row(page) == third

    assert shown_row(stale) == second
    stale.keyboard.press(SKIP)
    expect(stale.locator(".toast.error")).to_contain_text("in the meantime")
    assert list(cells(LABELS).row) == [str(first), str(second)]

    assert answer(page, lambda _: "spam") == third
    assert list(cells(LABELS).label) == ["not spam", "not spam", "spam"]
    shown_row(page)
    page.keyboard.press(UNDO)
    expect(page.locator(f'.question[data-row="{third}"]')).to_be_visible()
    assert len(cells(LABELS)) == 2


def test_texts_stay_text_through_labelling_and_review(pool, page, serve, cells):
    texts = [f"{MARKUP} שלום 🙂 order {n} came late and was broken" for n in range(60)]
    given = [f"class_{n}" if n < 12 else "" for n in range(60)]
    pd.DataFrame({"message": texts, "given": given}).to_csv("pool.csv", index=False)
    page.goto(serve("pool.csv --classes 13 --label given --text message --encoder tfidf").url)
    row = shown_row(page)
    expect(page.locator(".text p")).to_have_text(texts[row])
    page.keyboard.press("Alt+n")
    page.keyboard.insert_text(MARKUP)
    page.keyboard.press("Enter")
    answer(page, lambda _: MARKUP)
    other = shown_row(page)
    page.keyboard.press("/")
    page.keyboard.insert_text("cl 11")
    page.keyboard.press("Enter")
    expect(page.locator(".last")).to_contain_text("class_11")
    assert_usable(page)

    page.keyboard.press("Alt+r")
    page.get_by_role("combobox", name="Class").select_option("class_11")
    expect(page.locator(".row-list li")).to_have_count(2)
    page.get_by_role("button", name=f"Change row {other}", exact=True).click()
    expect(page.get_by_role("dialog")).to_contain_text(texts[other])
    assert_usable(page)
    page.keyboard.type("2\n")
    expect(page.locator(".row-list li")).to_have_count(1)

    page.get_by_role("link", name="Classes").click()
    page.get_by_role("button", name="Merge class_1", exact=True).click()
    page.get_by_label("Merge into").select_option("class_0")
    page.get_by_role("dialog").get_by_role("button", name="Merge").click()
    expect(page.locator(".class-list li")).to_have_count(12)
    page.get_by_role("link", name="Pool").click()
    page.get_by_label("Search the pool").fill("<img order")
    expect(page.locator("mark").first).to_have_text("<img")
    assert_usable(page)
    expect(page.locator("main img")).to_have_count(0)
    assert cells(LABELS)[["label", "note"]].to_numpy().tolist() == [[MARKUP] * 2, ["class_0", ""]]


def test_pictures_are_shown_and_a_sought_class_has_a_key(page, serve, cells, tmp_path, monkeypatch):
    image = pytest.importorskip("PIL.Image")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pool").mkdir()
    for row in range(9):
        image.new("RGB", (20 + row, 20), "teal").save(f"pool/{row}.png")
    np.save("vectors.npy", np.random.default_rng(0).normal(size=(9, 16)))
    page.goto(serve("pool --embeddings vectors.npy --positive wide --budget 2").url)
    row = shown_row(page)
    picture = page.get_by_role("img", name=f"The picture of row {row}")
    expect(picture).to_have_js_property("naturalWidth", 20 + row)
    assert_usable(page)
    page.keyboard.press("1")
    expect(page.locator(".outlook:visible")).to_contain_text("Found 1")
    answer(page, lambda _: "narrow")
    expect(page.get_by_role("heading", name="The budget is spent")).to_be_visible()
    page.keyboard.press("Alt+r")
    expect(page.locator(".thumbnail").first).to_have_js_property("naturalWidth", 20 + row)
    assert cells(LABELS).iloc[0].tolist() == [str(row), "wide", f"{row}.png"]
