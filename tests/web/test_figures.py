"""In Chromium: figures and advice are the command's, and say when they rest on little."""

import re

import numpy as np
import pandas as pd

from tests.web.driver import answer, assert_usable, catch_up, expect, shown_row
from tests.web.tab import open_session


def tell(labels, **options):
    session = open_session(**options)
    for row, label in labels.items():
        session.tell(row, label)
    return session


def test_two_rows_of_a_rare_class_are_no_ground_to_stop(start_server, new_page, run):
    rng = np.random.default_rng(0)
    truth = pd.Series(["rare"] * 12 + ["common"] * 288)
    x = rng.normal(size=300) + 30 * (truth == "rare")
    pd.DataFrame({"x": x, "truth": truth}).to_csv("pool.csv", index=False)
    tell(truth[[0, 1, *range(20, 78)]], classes=2)
    page = new_page(start_server(classes=2).url)
    expect(page.locator(".outlook:visible")).to_contain_text("Too few labels to tell")
    text = page.locator(".outlook:visible .muted").inner_text()
    assert "'rare' has 2" in text and text in run("label pool.csv", "/quit").stderr

    tell(truth[[*range(2, 12), *range(100, 150)]], classes=2)
    catch_up(page)
    expect(page.locator(".outlook:visible")).to_contain_text("You could stop here")
    assert "You could stop here" in run("label pool.csv", "/quit").stderr


def test_the_reason_for_a_row_agrees_with_the_bars(start_server, new_page):
    rng = np.random.default_rng(0)
    truth = pd.Series(rng.choice(["common", "rare"], 400, p=[0.9, 0.1]))
    x = rng.normal(size=400) + 2 * (truth == "rare")
    pd.DataFrame({"x": x, "truth": truth}).to_csv("pool.csv", index=False)
    tell(truth[:120], classes=2)
    page, reasons = new_page(start_server(classes=2).url), []
    for _ in range(6):
        shown_row(page)
        expect(page.locator(".advice:not([aria-busy]) .suggestions")).to_be_visible()
        said = page.locator(".advice").inner_text()
        bars, reason = said.split("Why this row")
        bars = {name: int(share) for name, share in re.findall(r"(\w+)\s+[<>]?(\d+)%", bars)}
        named = {name: int(n) for name, n in re.findall(r"(\w+) \([<>]?(\d+)%\)", reason)}
        assert named.items() <= bars.items()
        if "torn" in reason or "border" in reason:
            assert max(bars.values()) <= 72
        elif "leans" in reason:
            assert named[next(iter(named))] == max(bars.values()) >= 71
        reasons.append(reason)
        answer(page, truth.get)
    assert any("likelier here" in reason for reason in reasons)


def test_finish_keeps_its_objective_and_knows_when_it_is_out_of_date(pool, start_server, new_page):
    page = new_page(f"{start_server().url}#progress")
    expect(page.get_by_text("First label rows of at least two classes")).to_be_visible()
    expect(page.get_by_role("button", name="Start an audit")).to_have_count(0)
    tell(pool.truth[:30])
    catch_up(page)
    page.keyboard.press("Alt+f")
    page.get_by_label("The class that matters most").select_option("fraud")
    with page.expect_request(re.compile(r"objective=precision%3D0\.7&")):
        page.get_by_label("A precision of").fill("0.7")
        page.keyboard.press("Enter")
    page.reload()
    expect(page.get_by_role("radio", name="Reach a precision")).to_be_checked()
    expect(page.get_by_label("A precision of")).to_have_value("70")
    expect(page.locator(".headline")).to_contain_text("precision=0.7")
    expect(page.get_by_text(re.compile(r"rest on only \d labels of “fraud”"))).to_be_visible()

    download = page.get_by_role("button", name="Download the predictions")
    answer(other_tab(page), pool.truth.get)
    catch_up(page)
    expect(page.locator(".outdated")).to_be_visible()
    expect(download).to_be_disabled()
    assert_usable(page)
    page.get_by_role("button", name="Train it again").click()
    expect(page.get_by_text("from 31 labels")).to_be_visible()
    expect(page.locator(".outdated")).to_be_hidden()
    expect(download).to_be_enabled()


def other_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url.partition("#")[0])
    return tab


def test_an_audit_leads_and_says_which_classes_it_did_not_measure(
    pool, start_server, new_page, run, cells
):
    spies = pool.truth[pool.truth == "007"]
    session = tell({**pool.truth[:20], **spies})
    session.start_audit(20)
    drawn = list(session.store.audit_rows)
    newcomer = next(row for row in drawn if pool.truth[row] == "ok")
    for row in drawn:
        session.tell(row, "alien" if row == newcomer else pool.truth[row])
    page = new_page(f"{start_server().url}#progress")
    printed = run("predict pool.csv --labels pool.labels.csv").stdout
    for screen in ("Progress", "Finish"):
        page.get_by_role("link", name=screen, exact=True).click()
        expect(page.get_by_role("heading", name=screen)).to_be_visible()
        line = page.locator(".evaluation tbody tr").filter
        expect(line(has_text="007")).to_contain_text("not measured")
        expect(line(has_text="alien")).to_contain_text(re.compile("missed by the model0%"))
        expect(line(has_text="Mean")).to_contain_text("Mean of the 3 measured")
        recalls = page.locator(".evaluation td:nth-child(2) b").all_inner_texts()
        *of_classes, mean = (int(text.strip("%<>")) for text in recalls)
        assert abs(mean - np.mean(of_classes)) <= 1
        assert_usable(page)
    lead = page.locator(".headline").inner_text().partition(" BalancedBlend")[0]
    assert lead.startswith("How good is it? By an audit of 20 rows") and lead in printed
    chooser = page.get_by_label("The class that matters most")
    expect(chooser).not_to_contain_text("alien")
    chooser.select_option("fraud")
    expect(page.locator(".sentence")).to_contain_text("By the audit, the model finds")
    n_frauds = (pool.truth[drawn] == "fraud").sum()
    expect(page.get_by_text(f"The audit met only {n_frauds} row")).to_be_visible()

    with page.expect_download() as file:
        page.get_by_role("button", name="Download the predictions").click()
    predictions = cells(file.value.path())
    is_answered = predictions.label != ""
    assert predictions.decision.equals(predictions.label.where(is_answered, predictions.prediction))
    assert predictions.decision[newcomer] == "alien" != predictions.prediction[newcomer]


def test_ninety_labels_over_eighty_classes_train_a_model(start_server, new_page):
    truth = pd.Series([f"kind {row % 80}" for row in range(160)])
    points = np.random.default_rng(0).normal(size=(160, 2)) / 9 + np.c_[np.arange(160) % 80]
    pd.DataFrame(points, columns=["x", "y"]).to_csv("pool.csv", index=False)
    truth[:90].rename("label").to_csv("pool.labels.csv", index_label="row")
    page = new_page(f"{start_server(classes=80, oracle=None).url}#finish")
    expect(page.get_by_text("from 90 labels")).to_be_visible()
    expect(page.get_by_text("Too few labels to measure: 70 classes")).to_be_visible()
    assert_usable(page)
    page.keyboard.press("Alt+r")
    page.get_by_role("link", name="Doubted").click()
    expect(page.locator(".doubt").first).to_contain_text("The model would say")
