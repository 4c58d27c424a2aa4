"""`predict`, run on the labels so far. The page shows its outcome, and hands out its files."""

import tempfile
import threading
from pathlib import Path

from alcs_cdtm.files import beside
from alcs_cdtm.io.formats.file import Reading
from alcs_cdtm.labeling.pool_file import PoolFile
from alcs_cdtm.prediction.job import Job
from alcs_cdtm.prediction.outcome import Outcome
from alcs_cdtm.prediction.output_files import OutputFiles
from alcs_cdtm.web.forms import Goal

ENDINGS = {"predictions": "predictions.csv", "model": "model", "report": "predictions.html"}


class _NoFiles(OutputFiles):
    def check(self, inputs: list[Path | None]) -> None:
        """Nothing is written, so nothing can be in the way."""

    def write(self, outcome: Outcome) -> list[str]:
        return []


class Results:
    """Trains one model at a time, and keeps the last, so that a download is what was shown."""

    def __init__(self, source: PoolFile) -> None:
        self._source = source
        self._lock = threading.RLock()
        self._last: tuple[tuple[int, Goal], Outcome] | None = None
        self._files: dict[str, bytes] = {}

    def outcome(self, labels_version: int, goal: Goal) -> Outcome:
        with self._lock:
            if self._last is None or self._last[0] != (labels_version, goal):
                self._last, self._files = None, {}  # free the memory before the next fit
                source = self._source
                reading = source.reading or Reading()
                job = Job(source.path, reading, labels=source.out, **goal.model_dump())
                self._last = (labels_version, goal), job.run(_NoFiles(Path()))
            return self._last[1]

    def file(self, kind: str, labels_version: int, goal: Goal) -> tuple[str, bytes]:
        """Return the name and the content of one of the files that `predict` would write."""
        with self._lock:
            outcome = self.outcome(labels_version, goal)
            if not self._files:
                with tempfile.TemporaryDirectory() as folder:
                    paths = {key: Path(folder, f"pool.{end}") for key, end in ENDINGS.items()}
                    files = OutputFiles(paths["predictions"], paths["report"], None, paths["model"])
                    files.write(outcome)
                    self._files = {key: path.read_bytes() for key, path in paths.items()}
            return beside(self._source.path.absolute(), ENDINGS[kind]).name, self._files[kind]
