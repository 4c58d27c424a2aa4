"""How long a person waits: from a key press to the next row in Chromium, and on a long journal."""

import time
from pathlib import Path

import numpy as np
import pandas as pd

from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling
from scripts.bench.browser import PageProcess, find_chromium
from scripts.bench.commands import _QUESTIONS, _forget_labels, generated_table

_LATER_ACTS = 150  # enough to pass from one round of chosen rows to the next
_GLANCE_SECONDS = 0.25

# From the key event's own time stamp to the end of the first frame that shows another row.
_TIMER = """() => {
  const question = document.querySelector(".question");
  let pressed = 0;
  window.waits = [];
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  const painted = () => waits.push(performance.now() - pressed);
  new MutationObserver(() => requestAnimationFrame(() => setTimeout(painted)))
    .observe(question, { attributeFilter: ["data-row"] });
}"""
_READY = """async (count) => {
  const answers = document.querySelector(".answers");
  while (waits.length < count || answers.ariaDisabled !== "false") {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const keys = [...document.querySelectorAll(".choice")].map((choice) => choice.dataset.label);
  return [Number(document.querySelector(".question").dataset.row), keys];
}"""


def key_to_row(name: str, n_rows: int, n_columns: int) -> list[str]:
    """Answer as fast as the page allows, with its suggestions and its checks running."""
    if (chromium := find_chromium()) is None:
        return [name, "skipped: no Chromium on PATH", "", ""]
    from playwright.sync_api import sync_playwright

    path = Path(generated_table(n_rows, n_columns))
    _forget_labels()
    truth = pd.read_csv(path, usecols=["y"], dtype=str).y
    server = PageProcess([str(path), "--classes", "3", "--ignore", "y"], path.with_suffix(".log"))
    try:
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.goto(server.url)
            page.wait_for_selector(".question[data-row]")
            page.evaluate(_TIMER)
            for count in range(_QUESTIONS):
                row, classes = page.evaluate(_READY, count)
                if truth[row] in classes:
                    page.keyboard.press(truth[row])  # a class that is a digit has it as its key
                else:
                    page.get_by_role("textbox", name="class").fill(truth[row])
                    page.keyboard.press("Enter")
                    if classes:  # adding a class to others is a step of its own
                        page.keyboard.press("Enter")
            page.evaluate(_READY, _QUESTIONS)
            waits = np.array(page.evaluate("waits")) / 1000
    finally:
        server.kill()
    return [name, *(f"{wait:.3f}" for wait in np.quantile(waits, [0.5, 0.95, 1]))]


def many_answers(name: str, n_rows: int, n_answers: int) -> list[str]:
    """Time answers and undos on a long journal, each after the pause that the page asks for."""
    path = Path(generated_table(n_rows, 20))
    _forget_labels()
    truth = pd.read_csv(path, usecols=["y"], dtype=str).y
    given = truth.sample(n_answers, random_state=0).rename("label")
    given.to_csv(path.with_suffix(".labels.csv"), index_label="row")
    session = FileSession(open_for_labeling(path, options={"classes": 3, "ignore": ["y"]}))
    answers, undos, row = [], [], session.ask()
    for count in range(1, _LATER_ACTS + 1):
        time.sleep(_GLANCE_SECONDS)
        is_undo, start = count % 10 == 0, time.perf_counter()
        if is_undo:
            session.undo()
        else:
            session.tell(row, truth[row])
        row = session.ask()
        (undos if is_undo else answers).append(time.perf_counter() - start)
    session.close()
    return [name, *(f"{wait:.3f}" for wait in (np.median(answers), max(answers), max(undos)))]
