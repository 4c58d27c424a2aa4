"""Using the page in Chromium as a person does."""

import pandas as pd
import pytest

sync_api = pytest.importorskip("playwright.sync_api", reason="the page's tests need playwright")
expect = sync_api.expect

UNDO, SKIP = "ControlOrMeta+z", "ArrowRight"


def saved(path="pool.labels.csv"):
    """Return the label file's labels by row, in order."""
    lines = pd.read_csv(path, dtype={"label": str}, keep_default_na=False)
    return dict(zip(lines.row.tolist(), lines.label, strict=True))


def shown_row(page):
    """Wait until the page takes an answer."""
    expect(page.locator(".labelling .answers")).to_have_attribute("aria-disabled", "false")
    return int(page.locator(".question").get_attribute("data-row"))


def keys(page):
    """Return each class that the page offers, with its key."""
    pairs = "all => all.map((one) => [one.dataset.label, one.ariaKeyShortcuts])"
    return dict(page.locator(".choice").evaluate_all(pairs))


def answer(page, label_of):
    """Use the keyboard alone."""
    row = shown_row(page)
    label, offered = label_of(row), keys(page)
    if offered.get(label):
        page.keyboard.press(offered[label])
    else:
        if offered:
            page.keyboard.press("/")
        page.keyboard.insert_text(label)
        page.keyboard.press("Enter")
        if offered and label not in offered:
            page.keyboard.press("Enter")
    expect(page.locator(".labelling .last")).to_contain_text(f"Saved row {row}:")
    return row


def catch_up(page):
    """Come back to the window, which saves waiting for its next poll."""
    with page.expect_response("**/api/state"):
        page.evaluate("dispatchEvent(new Event('focus'))")


def hold_next(page, name):
    """Keep the next request of this name from the server. Return a function that lets it go."""
    held = []
    page.route(f"**/api/{name}", lambda route: held.append(route), times=1)

    def release():
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()

    return release


def assert_usable(page):
    """Nothing is loading, nothing overflows a phone, and every control has a name."""
    expect(page.locator(".spinner, [aria-busy=true]")).to_have_count(0)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.set_viewport_size({"width": 1280, "height": 800})
    nameless = """all => all.filter(
        (one) => !(one.ariaLabel || one.labels?.length || one.matches("a, button") && one.innerText)
    ).map((one) => one.outerHTML)"""
    controls = page.locator(":is(a, button, input, select):visible")
    assert controls.evaluate_all(nameless) == []
