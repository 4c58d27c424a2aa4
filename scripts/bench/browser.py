"""A real server and a real browser, for the benchmark and the tests of the page."""

import shutil
import subprocess
import sys
from pathlib import Path

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


class PageProcess:
    """`label --web` in a process of its own. What it says on standard error goes to `log`."""

    def __init__(self, arguments: list[str], log: Path, python: str = sys.executable) -> None:
        command = [python, "-m", "alcs_cdtm", "label", *arguments, "--web", "--no-browser"]
        with log.open("a") as errors:
            self.process = subprocess.Popen(
                [*command, "--port", "0"], stdout=subprocess.PIPE, stderr=errors, text=True
            )
        self.url = self.process.stdout.readline().strip()
        if not self.url:
            raise RuntimeError(log.read_text())

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
