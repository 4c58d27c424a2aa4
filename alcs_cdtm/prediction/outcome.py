"""What `predict` found, for the files and the reports to show."""

from dataclasses import dataclass, field

import numpy as np

from alcs_cdtm.io.table import Table
from alcs_cdtm.prediction.evaluation import Evaluation
from alcs_cdtm.prediction.labelled_file import LabelledFile
from alcs_cdtm.prediction.trained import Trained
from alcs_cdtm.prediction.verdicts import Verdicts


@dataclass(frozen=True, eq=False)
class Outcome:
    """The `verdicts` on the rows of `table`. The most trustworthy evaluation comes first."""

    model: Trained
    table: Table
    values: np.ndarray
    verdicts: Verdicts
    id_column: str | None
    file: LabelledFile | None  # None if the model was loaded
    is_training_table: bool
    evaluations: list[Evaluation] = field(default_factory=list)

    @property
    def is_classified(self) -> np.ndarray:
        """False for each row that is left out, as its picture cannot be read."""
        return ~self.model.schema.unusable(self.values)

    @property
    def predicted_counts(self) -> dict[str, int]:
        codes = self.verdicts.codes[self.is_classified]
        counts = np.bincount(codes, minlength=len(self.model.classes))
        return dict(zip(map(str, self.model.classes), counts.tolist(), strict=True))
