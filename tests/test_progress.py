import io
import sys
import time

import pytest

from alcs_cdtm import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("stream", [Terminal, io.StringIO])
def test_progress_shows_only_on_a_terminal_and_only_when_asked_for(monkeypatch, stream):
    def work():
        with progress.busy("Reading"):
            for _ in progress.tracked(range(3), "Training"):
                time.sleep(0.11)  # tqdm draws at most ten times a second

    monkeypatch.setattr(sys, "stderr", screen := stream())
    monkeypatch.setattr(progress, "_DELAY_SECONDS", 0)
    work()
    assert screen.getvalue() == ""
    with progress.shown():
        work()
    for text in ("Reading: 00:0", "Training", "1/3"):
        assert (text in screen.getvalue()) == (stream is Terminal)
