"""In Chromium: searching, the dialog that changes a label, and pictures."""

from pathlib import Path

import numpy as np
import pytest

from tests.web.driver import assert_usable, expect, saved


def listed_rows(page):
    return page.locator(".row-list li").evaluate_all("all => all.map((one) => +one.dataset.row)")


def test_a_search_takes_whole_values_first_and_a_dialog_explains_in_place(
    pool, start_server, new_page
):
    sex = ["Female"] * 56 + ["Male"] * 4
    town = ["Malente", "Zürich", "São Paulo"] + ["Bern", "Basel"] * 28 + ["Male"]
    pool.assign(sex=sex, **{"home town": town}).to_csv("pool.csv", index=False)
    page = new_page(f"{start_server().url}#review/pool")
    searches = {
        "male": [56, 57, 58, 59, 0],
        '"Home Town":male': [59, 0],
        "zurich": [1],
        "sex:MALE bern": [57],
        '"sao paulo"': [2],
    }
    for words, rows in searches.items():
        with page.expect_response("**/api/search?words=*"):
            page.get_by_label("Search the pool").fill(words)
            page.keyboard.press("Enter")
        expect(page.locator(".row-list:not([aria-busy]) li")).to_have_count(len(rows))
        assert listed_rows(page) == rows
    expect(page.locator("mark")).to_have_text("São Paulo")

    page.get_by_role("button", name="Label row 2").click()
    field, message = page.get_by_label("Name this row’s class"), page.locator("dialog .message")
    expect(field).to_be_focused()
    page.keyboard.type("#REF!\n")
    expect(message).to_contain_text("stands for no label")
    expect(field).to_be_focused()
    expect(field).to_have_value("#REF!")
    above, below = field.bounding_box(), message.bounding_box()
    assert above["x"] == below["x"] and 0 <= below["y"] - above["y"] - above["height"] < 12
    assert saved() == {}


def test_pictures_are_reviewed_in_a_grid_by_class(start_server, new_page):
    image = pytest.importorskip("PIL.Image")
    Path("pool").mkdir()
    noise = np.random.default_rng(0).integers(0, 255, (8, 40, 40, 3), dtype=np.uint8)
    for row, pixels in enumerate(noise):
        image.fromarray(pixels).save(f"pool/{row}.png")
    np.save("vectors.npy", np.random.default_rng(0).normal(size=(8, 16)))
    server = start_server(path="pool", oracle=None, embeddings=Path("vectors.npy"))
    for row in range(6):
        server.session.tell(row, "odd" if row % 2 else "even")
    Path("pool/4.png").write_bytes(Path("pool/4.png").read_bytes()[:900])
    Path("pool/5.png").unlink()
    page = new_page(f"{server.url}#review")
    expect(page.locator(".class-group h2")).to_have_text(["even", "odd"])
    assert listed_rows(page) == [4, 2, 0, 5, 3, 1]
    expect(page.locator(".no-picture")).to_contain_text(["damaged", "no such file"])
    first, second = (page.locator(".thumbnail").nth(n).bounding_box() for n in (0, 1))
    assert first["y"] == second["y"] and first["width"] >= 160
    assert_usable(page)
    page.get_by_role("button", name="Change row 4").click()
    expect(page.get_by_role("dialog")).to_contain_text("damaged")
