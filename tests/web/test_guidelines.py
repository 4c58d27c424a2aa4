from tests.small_models import TOPICS
from tests.web.driver import assert_usable, expect
from tests.web.tab import Tab

OPTIONS = {"oracle": "topic", "declared": TOPICS}


def test_declared_classes_have_keys_suggestions_and_a_model_from_the_first_row(ticket_pool):
    tab = Tab(**OPTIONS)
    assert [(c["name"], c["key"]) for c in tab.state["classes"]] == list(
        zip(TOPICS, "123", strict=True)
    )
    [best, *_] = tab.get(f"rows/{tab.row}/advice")["suggestions"]
    assert best["label"] == ticket_pool.topic[tab.row]
    assert "unmeasured until an audit" in " ".join(tab.get("model")["warnings"])
    assert tab.get("doubts")["rows"] == []


def test_an_edited_guideline_reaches_the_models_and_outlasts_the_same_command(ticket_pool):
    tab, other = Tab(**OPTIONS), Tab(**OPTIONS)
    row = int(ticket_pool.topic.eq("app").idxmax())
    for name, text in (("app", TOPICS["card"]), ("card", TOPICS["app"])):
        tab.post("describe", name=name, text=text, was=TOPICS[name])
    assert other.get(f"rows/{row}/advice")["suggestions"][0]["label"] == "card"
    refusal = other.post("describe", 409, name="app", text="Mine", was=TOPICS["app"])
    assert "in the meantime" in refusal["error"]
    assert Tab(**OPTIONS).state["classes"][2]["guideline"] == TOPICS["card"]


def test_a_guideline_is_shown_as_text_and_edited_on_the_page(ticket_pool, start_server, new_page):
    page = new_page(start_server(**OPTIONS).url)
    expect(page.locator(".guidelines")).to_contain_text(TOPICS["refund"])
    assert_usable(page)
    page.get_by_label("Edit the guideline of refund").click()
    page.get_by_label("What belongs in this class").fill("<b>Money</b> 2 back")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".guidelines")).to_contain_text("<b>Money</b> 2 back")
    page.keyboard.press("Alt+p")
    expect(page.locator(".tiles")).to_contain_text("Not found yet: card, refund, app")
