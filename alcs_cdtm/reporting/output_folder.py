"""A folder of results: its manifest, and replacing its run without harm to an input or a study."""

import csv
import json
import shutil
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import check_output, write_atomically, writing
from alcs_cdtm.runner.metric_catalog import Metric

MANIFEST = "run.json"
MANIFEST_VERSION = 1
REPORT = "report.html"
_SUMMARY = "summary.csv"
_ALWAYS_WRITTEN = ("scores.csv", _SUMMARY, "tests.csv", REPORT, MANIFEST)
_METRIC_FIELDS = ("title", "decimals", "higher_is_better", "is_time")

# What a run holds: each cell's mean and each dataset's hash, as its files give them, by name.
_Holdings = dict[tuple[str, ...], str]


def read_manifest(folder: Path) -> dict[str, Any]:
    """Return what a folder's run recorded; nothing if there was none, or the file is damaged."""
    with suppress(FileNotFoundError, NotADirectoryError, ValueError):
        if isinstance(found := json.loads((folder / MANIFEST).read_bytes()), dict):
            return found
    return {}


@dataclass(frozen=True)
class OutputFolder:
    """Where a run or a comparison is written.

    Attributes
    ----------
    inputs : files that were read, and so must stay as they are.
    is_shared : other studies get this folder by default too, so a run must not replace theirs.
    """

    path: Path
    inputs: list[Path]
    is_shared: bool = False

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

    def replace_run(
        self, files: dict[str, bytes], manifest: dict[str, Any], *, is_partial: bool
    ) -> str | None:
        """Write a run in place of the folder's last one. Say so if that one had to be kept."""
        self._check_names(files)
        note = None
        if self._would_lose_results(_holdings(files[_SUMMARY], manifest), is_partial):
            kept = self._keep_previous_run()
            note = f"{self.path} held results that this run lacks. That run is kept in {kept}."
        stale = self._previous_files() - set(files)
        manifest = {"format": MANIFEST_VERSION} | manifest | {"files": list(files)}
        self.write(files | {MANIFEST: json.dumps(manifest, indent=1).encode()})
        for path in self.path.iterdir():
            if path.name in stale:
                with suppress(InputError):  # it has since become an input or a label file
                    check_output(path, self.inputs)
                    path.unlink()
        return note

    def _would_lose_results(self, new: _Holdings, is_partial: bool) -> bool:
        old = _holdings_in(self.path)
        if self.is_shared:  # another study may give the same names to other things
            return not old.items() <= new.items()
        return is_partial and not old.keys() <= new.keys()

    def _keep_previous_run(self) -> Path:
        """Copy the folder's run to `<folder>-full`, or to `-full-2` and so on. Delete none.

        The plain name goes to the newer run only if it has all the cells of the one that is there.
        """
        folder = self.path.resolve() if self.path.name in ("", "..") else self.path
        full = folder.with_name(f"{folder.name}-full")
        holdings, target = _holdings_in(folder), full
        for number in count(2):
            if not target.exists():
                break
            if holdings.items() <= _holdings_in(target).items():
                return target  # it is kept already
            target = full.with_name(f"{full.name}-{number}")
        with writing(full), tempfile.TemporaryDirectory(dir=full.parent, prefix=".") as scratch:
            copy = Path(scratch, "run")
            copy.mkdir()
            names = {MANIFEST, *self._previous_files()}
            for path in folder.iterdir():
                if path.name in names:
                    shutil.copy2(path, copy)
            in_full = _holdings_in(full)
            if in_full and in_full.keys() <= holdings.keys():
                full.rename(target)
                target = full
            copy.rename(target)
        return target

    def _check_names(self, names: Iterable[str]) -> None:
        for name in names:
            check_output(self.path / name, self.inputs)

    def _previous_files(self) -> set[str]:
        manifest = read_manifest(self.path)
        try:
            if manifest["format"] > MANIFEST_VERSION:
                raise InputError(
                    f"A newer release wrote {self.path}. Upgrade, or give another `out`."
                )
            return set(manifest["files"])
        except (KeyError, TypeError):
            return set()


def _holdings(summary: bytes, manifest: dict[str, Any]) -> _Holdings:
    holdings: _Holdings = {(name,): digest for name, digest in manifest["datasets"].items()}
    for row in csv.DictReader(summary.decode().splitlines(keepends=True)):
        if row["metric"] != "seconds":
            holdings[row["dataset"], row["learner"], row["method"], row["metric"]] = row["mean"]
    return holdings


def _holdings_in(folder: Path) -> _Holdings:
    """Return nothing if the folder holds no run."""
    manifest = read_manifest(folder)
    if not isinstance(manifest.get("datasets"), dict):
        return {}
    try:
        return _holdings((folder / _SUMMARY).read_bytes(), manifest)
    except (OSError, ValueError, KeyError, csv.Error):
        return {("an edited or missing summary",): ""}  # which no new run has, so this one is kept


@dataclass(frozen=True)
class RunContext:
    """What a run's manifest tells `compare` about the scores beside it."""

    control: str | None = None
    notes: list[str] = field(default_factory=list)  # to be shown wherever the results are
    metrics: dict[str, Metric] = field(default_factory=dict)

    def as_manifest(self) -> dict[str, Any]:
        metrics = {
            name: {key: getattr(metric, key) for key in _METRIC_FIELDS}
            for name, metric in self.metrics.items()
        }
        return {"context": {"control": self.control, "notes": self.notes, "metrics": metrics}}

    @classmethod
    def beside(cls, path: Path) -> "RunContext":
        """Return the context of a file that a run wrote; an empty one for any other."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            manifest = read_manifest(path.parent)
            if path.name in manifest["files"]:
                found = manifest["context"]
                metrics = {name: Metric(**fields) for name, fields in found["metrics"].items()}
                return cls(found["control"], list(map(str, found["notes"])), metrics)
        return cls()
