"""A folder of results: its manifest, and replacing its files without harm to any input."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import check_output, write_atomically

MANIFEST = "run.json"
MANIFEST_VERSION = 1
REPORT = "report.html"
_ALWAYS_WRITTEN = ("scores.csv", "summary.csv", "tests.csv", REPORT, MANIFEST)


def read_manifest(folder: Path) -> dict[str, Any]:
    """Return what a folder's run recorded; nothing if there was none, or the file is damaged."""
    with suppress(FileNotFoundError, ValueError):
        if isinstance(found := json.loads((folder / MANIFEST).read_bytes()), dict):
            return found
    return {}


@dataclass(frozen=True)
class OutputFolder:
    path: Path
    inputs: list[Path]  # files that were read, and so must stay as they are

    def check(self) -> None:
        """Refuse, before any work, a folder that a run could not be written to."""
        self._check_names(_ALWAYS_WRITTEN)
        self._previous_files()

    def write(self, files: dict[str, bytes]) -> None:
        """Write all of the files, or none if one of them is refused."""
        self._check_names(files)
        self.path.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            write_atomically(self.path / name, content)

    def replace_run(self, files: dict[str, bytes], manifest: dict[str, Any]) -> None:
        """Write the files, and remove those that only the previous run wrote, as they are stale."""
        stale = self._previous_files() - set(files)
        manifest = {"format": MANIFEST_VERSION} | manifest | {"files": list(files)}
        self.write(files | {MANIFEST: json.dumps(manifest, indent=1).encode()})
        for path in self.path.iterdir():
            if path.name in stale:
                with suppress(InputError):  # it has since become an input or a label file
                    check_output(path, self.inputs)
                    path.unlink()

    def _check_names(self, names: Iterable[str]) -> None:
        for name in names:
            check_output(self.path / name, self.inputs)

    def _previous_files(self) -> set[str]:
        names, is_newer = set(), False
        with suppress(KeyError, TypeError):
            found = read_manifest(self.path)
            is_newer = found["format"] > MANIFEST_VERSION
            names = set(found["files"])
        if is_newer:
            raise InputError(f"A newer release wrote {self.path}. Upgrade, or give another `out`.")
        return names
