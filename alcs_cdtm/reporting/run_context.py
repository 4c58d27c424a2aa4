"""What a run's manifest tells `compare` about the scores beside it."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from alcs_cdtm.experiments.metric_catalog import Metric
from alcs_cdtm.reporting.output_folder import read_manifest

_KEY = "context"
_METRIC_FIELDS = ("title", "decimals", "higher_is_better", "is_time")


@dataclass(frozen=True)
class RunContext:
    control: str | None = None
    notes: list[str] = field(default_factory=list)  # to be shown wherever the results are
    metrics: dict[str, Metric] = field(default_factory=dict)

    def as_manifest(self) -> dict[str, Any]:
        metrics = {
            name: {key: getattr(about, key) for key in _METRIC_FIELDS}
            for name, about in self.metrics.items()
        }
        return {_KEY: {"control": self.control, "notes": self.notes, "metrics": metrics}}

    @classmethod
    def beside(cls, path: Path) -> "RunContext":
        """Return the context of a file that a run wrote; an empty one for any other."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            manifest = read_manifest(path.parent)
            if path.name in manifest["files"]:
                found = manifest[_KEY]
                metrics = {name: Metric(**fields) for name, fields in found["metrics"].items()}
                return cls(found["control"], list(map(str, found["notes"])), metrics)
        return cls()
