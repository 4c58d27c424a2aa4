"""In Chromium: no key or click gives a label that was not meant, and undo takes back one's own."""

import pandas as pd
import pytest

from tests.web.driver import SKIP, UNDO, answer, expect, hold_next, keys, saved, shown_row

TOPICS = ["billing", "bug", "usage", "sales", "login", "refund", "privacy", "shipping", "account"]
TOPICS += ["app", "zero", "état", "2fa"]


@pytest.fixture
def many_classes(pool, start_server):
    given = TOPICS + [""] * (len(pool) - len(TOPICS))
    pool.assign(given=given).to_csv("pool.csv", index=False)
    return start_server(label="given", classes=len(TOPICS))


def test_typing_only_searches_also_while_an_answer_is_saved(many_classes, new_page):
    page = new_page(many_classes.url)
    field = page.get_by_label("Find or add a class")
    expected = {answer(page, lambda _: "bug"): "bug"}
    for text in ("using 1 or 3 apples", "abcdefghijklmnopqrstuvwxyz", "2fa"):
        row = shown_row(page)
        page.keyboard.type(text)
        expect(field).to_have_value(text)
        page.keyboard.press("Escape")
    page.keyboard.type("fund\n")
    expect(page.locator(".choice.active")).to_contain_text("Add “fund”")
    page.keyboard.press("Escape")
    # A French keyboard has this letter on the key of a digit.
    page.locator("main").dispatch_event("keydown", {"key": "é", "code": "Digit1"})
    expect(field).to_be_focused()
    page.keyboard.press("Escape")
    assert saved() == expected

    release = hold_next(page, "answer")
    page.keyboard.press(keys(page)["billing"])
    page.keyboard.type("/usage\n")
    expect(page.locator(".message")).to_contain_text("Not taken")
    release()
    expect(page.locator(".last")).to_contain_text(f"Saved row {row}:")
    expected[row] = "billing"
    row = shown_row(page)
    expect(field).to_have_value("usage")
    assert saved() == expected
    page.keyboard.press("Enter")
    expect(page.locator(".last")).to_contain_text(f"Saved row {row}:")
    expected[row] = "usage"

    # Neither do a note's words become keys when the next row comes in the middle of them.
    row, release = shown_row(page), hold_next(page, "answer")
    page.keyboard.press(SKIP)
    page.keyboard.press("Alt+n")
    page.keyboard.type("see ")
    release()
    expect(page.locator(".last")).to_contain_text(f"Saved row {row}:")
    noted = shown_row(page)
    page.keyboard.type("1 or 3\n")
    expect(page.locator(".note")).to_contain_text("Note saved")
    assert saved() == expected | {row: ""}
    assert many_classes.session.store.journal.row_notes == {noted: "see 1 or 3"}


def test_on_a_phone_the_row_stays_in_sight_and_hidden_classes_are_hinted_at(many_classes, page):
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(many_classes.url)
    for typed in ("/zero", "eta"):
        row = shown_row(page)
        expect(page.locator(".more")).to_contain_text("13 to choose from")
        expect(page.locator(".more")).to_be_in_viewport()
        page.keyboard.type(typed)
        expect(page.locator(".choice.active")).to_be_in_viewport(ratio=0.9)
        assert page.evaluate("scrollY") == 0
        page.keyboard.press("Enter")
        expect(page.locator(".last")).to_contain_text(f"Saved row {row}:")
        expect(page.get_by_role("heading", level=1)).to_be_in_viewport(ratio=1)
    assert list(saved().values()) == ["zero", "état"]


def test_enter_takes_the_class_that_matches_and_space_scrolls(pool, start_server, new_page):
    wide = pd.DataFrame({f"x{n}": pool.amount + n * pool.age for n in range(60)})
    wide.assign(truth=pool.truth).to_csv("pool.csv", index=False)
    page = new_page(start_server().url)
    answer(page, lambda _: "not spam")
    row = shown_row(page)
    page.keyboard.type("no\n")
    expect(page.locator(".last")).to_contain_text(f"Saved row {row}:")
    row = shown_row(page)
    page.keyboard.type("spam\n")
    expect(page.locator(".message")).to_contain_text("Press Enter again to add")
    assert list(saved().values()) == ["not spam"] * 2
    page.keyboard.press("Enter")
    expect(page.locator(".last")).to_contain_text(f"Saved row {row}:")

    for name in ("spam", "Skip"):
        row = shown_row(page)
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator(".last")).to_contain_text(f"Saved row {row}:")
        shown_row(page)
        page.keyboard.press("Enter")
        page.keyboard.press("Space")
        expect(page.get_by_role("navigation", name="Screens")).not_to_be_in_viewport()
    assert list(saved().values()) == ["not spam", "not spam", "spam", "spam", ""]


def test_a_class_keeps_its_key_through_every_change(pool, start_server, new_page, run):
    server = start_server()
    page = new_page(server.url)
    first, *_ = [answer(page, lambda _, name=name: name) for name in ("cat", "dog", "eel", "1")]
    assert keys(page) == {"cat": "1", "dog": "2", "eel": "3", "1": None}
    run("label pool.csv --rename dog 3 --rename eel hen")
    run(f"label pool.csv --correct {first} ant")
    page.reload()
    expect(page.locator(".choice")).to_have_count(4)
    assert keys(page) == {"3": "2", "hen": "3", "ant": "4", "1": None}
    run("label pool.csv --rename 3 ant --correct 0 cat")
    server.stop()
    other = new_page(start_server(labeller="Bo").url)
    shown_row(other)
    assert keys(other) == {"cat": "1", "hen": "3", "ant": "4", "1": None}


def test_undo_takes_back_ones_own_acts_in_turn_and_names_them(pool, start_server, new_page, run):
    server = start_server()
    page, colleague = new_page(server.url), new_page(server.url)
    rows = [answer(page, lambda _, name=name: name) for name in ("cat", "dog", "dog", "cat")]
    release = hold_next(page, "undo")
    page.keyboard.press(UNDO)
    page.keyboard.press(UNDO)
    release()
    expect(page.locator(".toast").last).to_contain_text(f"the answer 'dog' to row {rows[2]}")
    assert list(saved()) == rows[:2] and shown_row(page) == rows[2]

    page.keyboard.press("Alt+r")
    page.get_by_role("button", name=f"Change row {rows[0]}", exact=True).click()
    expect(page.get_by_label("Find or add a class")).to_be_focused()
    page.keyboard.type("2\n")
    expect(page.get_by_role("dialog")).to_have_count(0)
    colleague.reload()
    theirs = answer(colleague, lambda _: "dog")
    run("label pool.csv", "dog")
    before = saved()
    assert len(before) == 4 and before[theirs] == before[rows[0]] == "dog"

    # While the server is down nothing is undone, and the page says just that.
    release = hold_next(page, "undo")
    page.keyboard.press(UNDO)
    server.stop()
    release()
    expect(page.locator("#outage")).to_contain_text("Your undo is not saved yet")
    page.keyboard.press(UNDO)
    expect(page.locator(".toast.error")).to_contain_text("stopped, so nothing was undone")
    assert saved() == before
    start_server(port=server.port)
    took_back = f"Took back the correction of row {rows[0]} from 'cat' to 'dog'."
    expect(page.locator("#toasts")).to_contain_text(took_back)
    assert saved() == before | {rows[0]: "cat"}

    run(f"label pool.csv --correct {rows[1]} cat --labeller Bo")
    page.keyboard.press(UNDO)
    expect(page.locator(".toast").last).to_contain_text("Bo has changed that row since")
    assert saved() == before | {rows[0]: "cat", rows[1]: "cat"}
