"""The figures of an earlier report, kept wherever nothing that they show has changed.

Drawing is most of the time that a report takes, and a new metric leaves the others' figures alone.
"""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from alcs_cdtm import stats
from alcs_cdtm.reporting.output_folder import read_manifest
from alcs_cdtm.reporting.report import FigureFiles
from alcs_cdtm.runner.result_cells import digest

_KEY = "figures"


class FigureCache:
    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._earlier = read_manifest(folder).get(_KEY, {}) if folder else {}
        self._entries: dict[str, list[list[Any]]] = {}

    def figures(
        self, inputs: Iterable[Any], draw: Callable[[], Iterable[FigureFiles]]
    ) -> list[FigureFiles]:
        """Return what `draw` gives. `inputs` must hold all that its figures depend on."""
        shown = [each.to_csv() if isinstance(each, pd.DataFrame) else each for each in inputs]
        key = digest(_drawing_code(), shown)
        figures = self._kept(key) or list(draw())
        self._entries[key] = list(map(_entry, figures))
        return figures

    def as_manifest(self) -> dict[str, Any]:
        return {_KEY: self._entries}

    def _kept(self, key: str) -> list[FigureFiles]:
        """Return the earlier figures, unless a file is gone or was edited."""
        with suppress(OSError, KeyError, TypeError, ValueError):
            entries = self._earlier[key]
            figures = [
                FigureFiles(name, caption, width, self._read(name, "png"), self._read(name, "pdf"))
                for name, caption, width, _ in entries
            ]
            if list(map(_entry, figures)) == entries:
                return figures
        return []

    def _read(self, name: str, suffix: str) -> bytes:
        if self._folder is None or not name.replace("_", "").isalnum():
            raise ValueError(f"'{name}' is no figure of this folder.")
        return (self._folder / f"{name}.{suffix}").read_bytes()


def _entry(figure: FigureFiles) -> list[Any]:
    content = hashlib.sha256(figure.png + figure.pdf).hexdigest()
    return [figure.name, figure.caption, figure.width, content]


@cache
def _drawing_code() -> str:
    packages = (Path(__file__).parent, Path(stats.__file__).parent)
    sources = [path.read_bytes() for each in packages for path in sorted(each.rglob("*.py"))]
    return hashlib.sha256(b"".join(sources)).hexdigest() + version("matplotlib")
