"""In Chromium: two pages, a terminal and a batch on one label file."""

import random
import re

import pytest

from tests.web.driver import (
    SKIP,
    UNDO,
    answer,
    assert_usable,
    catch_up,
    expect,
    keys,
    saved,
    shown_row,
)


@pytest.fixture
def servers(pool, start_server):
    pool.assign(given=["cat", "dog", "eel"] + [""] * 57).to_csv("pool.csv", index=False)
    return [start_server(label="given", labeller=name) for name in ("Ann", "Bo")]


def test_a_disagreement_is_recorded_shown_and_settled(servers, new_page, run):
    ann, bo = (new_page(server.url) for server in servers)
    row = shown_row(bo)
    ann.keyboard.press("Alt+r")
    ann.get_by_role("link", name="Pool").click()
    ann.get_by_label("Search the pool").fill(f"row {row}")
    expect(ann.locator(".row-list li")).to_have_count(1)
    ann.get_by_role("button", name=f"Label row {row}", exact=True).click()
    ann.get_by_role("button", name="cat", exact=True).click()
    expect(ann.locator(".signature")).to_contain_text(re.compile(r"by Ann, .*\d{4}"))

    bo.keyboard.press(keys(bo)["dog"])
    expect(bo.locator(".toast.error")).to_contain_text("kept as a disagreement")
    assert saved() == {row: "cat"}
    assert "'cat' (Ann) against 'dog' (Bo)" in run("label pool.csv", "/quit").stderr
    bo.get_by_role("link", name="1 disagreement to settle").click()
    expect(bo.locator(".dispute")).to_contain_text(re.compile("Ann says “cat”.*Bo says “dog”"))
    assert_usable(bo)
    bo.get_by_role("button", name=f"Change row {row}").click()
    bo.get_by_role("button", name="Settle on “dog”").click()
    expect(bo.get_by_role("heading", name="No answer fits")).to_be_visible()
    assert saved() == {row: "dog"} and "Disagreement" not in run("label pool.csv", "/quit").stderr
    catch_up(ann)
    expect(ann.locator(".signature")).to_contain_text("by Bo")


def test_every_view_follows_a_renamed_or_merged_class(servers, new_page, run, cells, monkeypatch):
    ann, bo = new_page(f"{servers[0].url}#review/classes"), new_page(servers[1].url)
    run("label pool.csv --batch next.csv --batch-size 2")
    row = shown_row(bo)

    def change_classes_during_the_question(*_, **__):
        if saved():
            return "/quit"
        ann.get_by_role("button", name="Rename cat").click()
        ann.keyboard.type("lion\n")
        expect(ann.get_by_role("dialog")).to_have_count(0)
        ann.get_by_role("button", name="Merge eel").click()
        ann.get_by_label("Merge into").select_option("dog")
        ann.get_by_role("dialog").get_by_role("button", name="Merge").click()
        expect(ann.locator(".class-list li")).to_have_count(2)
        return "cat"

    with monkeypatch.context() as patched:
        patched.setattr("click.prompt", change_classes_during_the_question)
        said = run("label pool.csv")
    assert "lion (2), dog (2)" in said.stdout
    catch_up(bo)
    expect(bo.locator(".choice")).to_have_count(2)
    assert keys(bo) == {"lion": "1", "dog": "2"} and answer(bo, lambda _: "lion") == row
    cells("next.csv").assign(label=["cat", "eel"]).to_csv("next.csv", index=False)
    assert "lion (4), dog (3)" in run("label pool.csv --batch next.csv").stdout
    assert list(saved().values()) == ["lion", "lion", "lion", "dog"]


# Keeps every edit that the server acknowledged.
RECORD_EDITS = """
const plainFetch = fetch;
window.edits = [];
window.nSending = 0;
window.fetch = async (path, options) => {
  if (options?.method !== "POST") return plainFetch(path, options);
  nSending += 1;
  const response = await plainFetch(path, options);
  if (response.ok) edits.push({ name: path.slice(4), ...JSON.parse(options.body) });
  setTimeout(() => (nSending -= 1), 50);
  return response;
};
"""
CENTRES = """all => all.map((one) => one.getBoundingClientRect())
    .filter((box) => box.width && box.bottom < innerHeight)
    .map((box) => [box.x + box.width / 2, box.y + box.height / 2])"""
KEYS = [*"123123123123", SKIP, UNDO, UNDO, *"su/", "Space", "Enter", "Escape", "Escape", "Escape"]


def act_at_random(page, rng):
    if (draw := rng.random()) < 0.06:
        page.keyboard.press("Escape")
        page.keyboard.press(rng.choice(["Alt+l", "Alt+l", "Alt+r"]))
    elif draw < 0.12:
        page.keyboard.type(rng.choice(["ca\n", "dog\n", "e\n"]))
    elif draw < 0.4:
        front = "dialog" if page.locator("dialog").count() else "main"
        buttons = page.locator(f"{front} :is(.answers, .verdict) button")
        if centres := buttons.evaluate_all(CENTRES):
            page.mouse.click(*rng.choice(centres), click_count=rng.choice([1, 1, 2]))
    else:
        page.keyboard.press(rng.choice(KEYS))


def replayed(edits):
    """Return the labels that the edits add up to, by the manual's rules and none of the code."""
    votes, replaced, rows = {}, {}, {}
    for edit in edits:
        if edit["name"] == "undo":
            row, act = rows[edit["undoes"]], edit["undoes"]
            votes[row] = replaced.get(act, []) + [vote for vote in votes[row] if vote[0] != act]
        else:
            row = rows[edit["act"]] = edit["row"]
            earlier = votes.setdefault(row, [])
            vote = edit["act"], edit["label"]
            if edit["name"] == "correct" and (not earlier or earlier[0][1] == edit["was"]):
                replaced[edit["act"]], votes[row] = earlier, [vote]
            else:
                earlier.append(vote)
        votes[row].sort(key=lambda vote: vote[1] is None)
    return {row: given[0][1] or "" for row, given in votes.items() if given}


def test_random_keys_and_buttons_leave_what_was_acknowledged(servers, new_page):
    pages, rng = [new_page(), new_page()], random.Random(1)
    for page, server in zip(pages, servers, strict=True):
        page.add_init_script(RECORD_EDITS)
        page.goto(server.url)
        shown_row(page)
    for _ in range(140):
        act_at_random(page := rng.choice(pages), rng)
        page.wait_for_timeout(rng.choice([0, 0, 20, 250]))
    edits = []
    for page in pages:
        page.wait_for_function("() => nSending === 0")
        own = page.evaluate("edits")
        acts = {edit["act"] for edit in own}
        assert own and all(edit.get("undoes", edit["act"]) in acts for edit in own)
        edits += own
    order = servers[0].session.store.journal.path.read_text().splitlines()

    def line_of(edit):
        """The journal gives only the order in which the two servers took the edits."""
        sought = f'"undoes": "{edit["undoes"]}"' if "undoes" in edit else f'"{edit["act"]}"'
        return next(number for number, line in enumerate(order) if sought in line)

    assert saved() == replayed(sorted(edits, key=line_of))
    assert {"answer", "undo"} <= {edit["name"] for edit in edits}
