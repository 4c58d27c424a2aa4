"""Rows of text, as each file format hands them to the table reader."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cells:
    """Equally long rows of stripped text under their names, with each row's line number.

    `levels` holds the values that a KEEL or ARFF header lists for a nominal column, and `label`
    the column that it declares as the output. `notes` tell the user what the reader decided.
    """

    names: list[str]
    rows: list[list[str]]
    lines: list[int]
    levels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    label: str | None = None
    notes: tuple[str, ...] = ()
