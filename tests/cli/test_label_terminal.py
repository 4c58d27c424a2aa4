"""Labelling in the terminal."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

LABEL = "label pool.csv --classes 3 --out l.csv"
ORACLE = f"{LABEL} --oracle truth"
BY_HAND = f"{LABEL} --ignore truth"


def test_each_answer_is_on_disk_before_the_next_question(pool, run, cells):
    run(f"{ORACLE} --budget 8 --out whole.csv")
    answers = list(cells("whole.csv").label)
    command = [sys.executable, "-m", "alcs_cdtm", *BY_HAND.split()]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:
        process.stdin.write("\n".join(answers[:4]) + "\n")
        process.stdin.flush()
        assert any(line.startswith("Question 5") for line in process.stderr)
        process.kill()
    run(BY_HAND, *answers[4:])
    assert Path("l.csv").read_text() == Path("whole.csv").read_text()


def test_skip_undo_quit_and_more_classes_than_expected(pool, run, cells):
    typed = ["/undo", "NA", "", "/skip", "wrong", "/u", "None", "=1+1", "-1", "/q", "unread"]
    result = run(BY_HAND, *typed)
    assert list(cells("l.csv").label) == ["NA", "", "None", "'=1+1", "-1"]
    first = pool.iloc[int(cells("l.csv").row[0])]
    assert f"ticket  {first.ticket}\n  amount  {first.amount}\n" in result.stderr
    result = run(BY_HAND, "/undo")
    assert "(3; 3 expected): NA (1), None (1), =1+1 (1)" in result.stdout


def test_a_near_duplicate_is_queried(pool, run, cells):
    run(BY_HAND, "fraud", "Fraud", "y", "fruad", "n", "class1", "class2", "quit", "y", "unread")
    assert list(cells("l.csv").label) == ["fraud", "fraud", "fruad", "class1", "class2"]


def test_enter_alone_never_merges_two_words_and_short_codes_are_not_queried(pool, run, cells):
    run(BY_HAND, "normal", "abnormal", "", "n", "NORMAL", "", "im", "imU")
    assert list(cells("l.csv").label) == ["normal", "abnormal", "normal", "im", "imU"]


@pytest.mark.parametrize("code", ["\x1b[2J", "\x9b2J"])
def test_control_codes_are_shown_as_text(pool, run, code):
    odd = pool.assign(truth=pool.truth + code, region=pool.region + code)
    odd.rename(columns={"age": f"age{code}"}).to_csv("pool.csv", index=False, encoding="utf-8")
    results = [
        run(BY_HAND, "ok"),
        run(f"{BY_HAND} --show nothing", status=2),
        run("predict pool.csv --label truth"),
    ]
    for result in results:
        assert code[0] not in result.output and ascii(code)[1:-1] in result.output


def test_labels_are_corrected_and_classes_renamed_or_merged(pool, run, cells):
    run(BY_HAND, "ok", "bad", "odd one")
    row = cells("l.csv").row[0]
    typed = [f"/correct {row} very good", '/rename "odd one" bad', "/rename no x", "/correct x"]
    said = run(BY_HAND, *typed).stderr
    assert list(cells("l.csv").label) == ["very good", "bad", "bad"]
    assert "merged into 'bad'" in said and "no class 'no'" in said and "Write /correct" in said
    assert "Question" not in run(f"{BY_HAND} --rename bad fraud --correct {row} ?").stderr
    assert list(cells("l.csv").label) == ["", "fraud", "fraud"]


def test_the_terminal_keeps_its_layout_and_shows_the_named_column_first(pool, run):
    rng = np.random.default_rng(0)
    wide = {f"c{place}": rng.integers(0, 10 ** rng.integers(1, 7, 60)) for place in range(20)}
    pool.assign(**wide).to_csv("pool.csv", index=False)
    screens = run(f"{BY_HAND} --show region", "a", "b", "c").stderr.split("Question")[1:]
    assert {screen.splitlines()[1].split()[0] for screen in screens} == {"region"}
    places = {tuple(line.find(" c19 ") for line in screen.splitlines()[1:9]) for screen in screens}
    assert len(screens) == 4 and len(places) == 1 and max(places.pop()) > 0
