"""Follow a page of the guide as a reader would, and compare its output with what the page shows.

    python -m scripts.manual.guide docs/guide/*.md    # write today's output into the pages

A block whose first line is a comment with a file's name is saved as that file. In a `console`
block, a line that starts with "$ " is a command, and the lines below it are its output. There,
"..." stands for any lines, and what follows "Label: " is typed as an answer.
"""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from click.testing import CliRunner

from alcs_cdtm.cli import main

_BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
_FILE_NAME = re.compile(r"[#%] (\S+\.\w+)\n")
_COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
_ANY_LINES = "..."
_NUMBER = r"\*?[-−]?\d[\d,]*(?:\.\d+)?"  # a star marks the best score


class Step(NamedTuple):
    command: str
    shown: str  # the output, as the page has it
    printed: str
    position: int  # of the shown output in the page

    def trimmed(self) -> str | None:
        """Return the printed lines that the page shows, or None if they differ from the page's.

        Numbers may differ, as their last digits depend on the machine and on library versions.
        """
        pattern = "".join(map(_line_pattern, self.shown.splitlines()))
        if not (match := re.fullmatch(pattern, self.printed)):
            return None
        kept = []
        for shown, printed in zip(self.shown.splitlines(), match.groups(), strict=True):
            kept.append(_ANY_LINES if shown == _ANY_LINES else printed)
        return "".join(f"{line}\n" for line in kept)


def _line_pattern(line: str) -> str:
    if line == _ANY_LINES:
        return r"((?:.*\n)*?)"
    words = []
    for word in line.split():
        parts = map(re.escape, re.split(_NUMBER, word))
        words.append("-+" if set(word) == {"-"} else _NUMBER.join(parts))
    return f"( *{' +'.join(words)})\n"


def follow(page: Path, folder: Path) -> Iterator[Step]:
    """Save the page's files in the folder and run its commands there, in the page's order."""
    for block in _BLOCK.finditer(page.read_text(encoding="utf-8")):
        language, content = block.groups()
        if name := _FILE_NAME.match(content):
            (folder / name[1]).write_text(content, encoding="utf-8")
        elif language == "console":
            for step in _COMMAND.finditer(content):
                command, shown = step.groups()
                answers = re.findall(r"^Label: (.*\n)", shown, re.MULTILINE)
                with chdir(folder):
                    printed = _run(shlex.split(command), "".join(answers))
                printed = "".join(f"{line.rstrip()}\n" for line in printed.strip("\n").splitlines())
                yield Step(command, shown, printed, block.start(2) + step.start(2))


def _run(words: list[str], typed: str) -> str:
    program, *arguments = words
    if program == "alcs-cdtm" and arguments[0] != "run":  # in this process, which is quicker
        result = CliRunner().invoke(main, arguments, input=typed, catch_exceptions=False)
        status, printed = result.exit_code, result.output
    else:
        python = {"alcs-cdtm": [sys.executable, "-m", "alcs_cdtm"], "python": [sys.executable]}
        done = subprocess.run(
            [*python.get(program, [program]), *arguments],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
        )
        status, printed = done.returncode, done.stdout
    if status:
        raise RuntimeError(f"{shlex.join(words)} ended with the status {status}:\n{printed}")
    return printed


def refresh(page: Path) -> None:
    """Update the numbers. An output with other words is written whole, to be cut by hand."""
    text = page.read_text(encoding="utf-8")
    with TemporaryDirectory() as folder:
        steps = list(follow(page, Path(folder)))
    for step in reversed(steps):
        if (output := step.trimmed()) is None:
            print(f"{page}: the output of '{step.command}' has changed, and is written whole.")
            output = step.printed
        text = text[: step.position] + output + text[step.position + len(step.shown) :]
    page.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    for path in sys.argv[1:]:
        refresh(Path(path))
