"""In Chromium: references are screened with two keys, to the stop and the export."""

from pathlib import Path

import rispy

from tests.made_up_references import references
from tests.web.driver import answer, assert_usable, expect, keys, shown_row


def test_a_review_from_the_first_record_to_its_export(start_server, new_page):
    papers = references(24, 6)
    papers.loc[24] = papers.loc[0]
    papers["title"] += " <b>bold</b>"
    papers.to_csv("pool.csv", index=False)
    server = start_server(classes=2, positive="relevant", recall=0.7, words="zebra")
    page = new_page(server.url)
    paper = papers.iloc[shown_row(page)]
    assert keys(page) == {"relevant": "1", "irrelevant": "2"}
    expect(page.locator(".reference h2")).to_have_text(paper.title)
    expect(page.locator(".reference .abstract")).to_have_text(paper.abstract)
    expect(page.locator(".reference a")).to_have_attribute("href", f"https://doi.org/{paper.doi}")
    assert_usable(page)
    answer(page, papers.truth.get)
    expect(page.locator(".outlook:visible")).to_contain_text("For 70% recall, you can stop after")
    n_read = 1
    while not server.session.rule_says_stop:
        answer(page, papers.truth.get)
        n_read += 1
    expect(page.locator(".question")).to_contain_text("You can stop here")
    page.get_by_role("link", name="Export the records").click()
    expect(page.get_by_role("row", name="Left unread")).to_contain_text(str(24 - n_read))
    assert n_read < 24 and "classifier" not in page.locator("main").inner_text()
    assert_usable(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the records as ris").click()
    records = rispy.loads(Path(download.value.path()).read_text())
    assert len(records) == 25
    assert sum("Screening status: screened" in record["notes"] for record in records) == n_read

    page.goto(f"{page.url.partition('#')[0]}#label")
    page.get_by_role("button", name="Read 25 more").click()
    shown_row(page)


def test_a_label_from_a_search_is_named_as_outside_the_rule(start_server, new_page):
    references(24, 6).to_csv("pool.csv", index=False)
    server = start_server(classes=2, positive="relevant", recall=0.95)
    server.session.tell(next(row for row in (0, 1) if row != server.session.ask()), "relevant")
    page = new_page(f"{server.url}#progress")
    expect(page.locator(".notice:visible")).to_contain_text("1 label chosen by search")
    expect(page.get_by_role("heading", name="How many are still to be found?")).to_be_visible()
