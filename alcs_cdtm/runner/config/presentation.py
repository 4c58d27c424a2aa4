"""The keys of a config that say how results are tested and shown. They change no score."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, model_validator

from alcs_cdtm.runner.specs import Name, Section
from alcs_cdtm.stats import ALPHA, WilcoxonMethod

POINTS_PER_INCH = 72.27  # TeX's points, in which \the\columnwidth answers
_POINTS = {"pt": 1.0, "in": POINTS_PER_INCH, "cm": POINTS_PER_INCH / 2.54}
_POINTS["mm"] = _POINTS["cm"] / 10
_SHORTEST_CM, _LONGEST_CM = 5, 60
# LaTeX's article class at 10pt: one of two columns, and the text of its one-column page.
_COLUMN_WIDTH, _TEXT_WIDTH = "229pt", "345pt"
EVERY = "*"


def _points(length: str) -> float:
    parts = re.fullmatch(r"(\d+\.?\d*) *(pt|in|cm|mm)", length.casefold())
    if not parts:
        raise ValueError(f"'{length}' is no length. Write one as 8.5cm, 85mm, 3.3in or 240pt.")
    return float(parts[1]) * _POINTS[parts[2]]


def _on_a_page(length: str) -> str:
    if not _SHORTEST_CM <= round(_points(length) / _POINTS["cm"], 6) <= _LONGEST_CM:
        raise ValueError(f"Give a length from {_SHORTEST_CM}cm to {_LONGEST_CM}cm, not {length}.")
    return length


def by_name(given: Any) -> Any:
    """Let a single value stand for every metric, or for every method."""
    if given is None:
        return {}
    return given if isinstance(given, dict) else {EVERY: given}


Length = Annotated[str, AfterValidator(_on_a_page)]
_Rope = Annotated[float, Field(gt=0, allow_inf_nan=False)]
_Decimals = Annotated[int, Field(ge=0, le=12)]


class Statistics(Section):
    """The settings of the significance tests.

    Attributes
    ----------
    alpha
        The significance level of the tests, the marks and the intervals.
    rope
        The region of practical equivalence: a difference up to this size counts as none. Give one
        number in the metric's units, or one for each metric.
    post_hoc
        The test behind the bars of the rank diagram: `nemenyi`, or `wilcoxon` for all pairs with
        Holm's correction.
    wilcoxon
        How the Wilcoxon test computes its p-value: `exact`, by the `normal` approximation, or
        `auto`, which is exact for few datasets.
    decimals
        Rounds the means to this many decimals before they are ranked and tested.
    """

    wilcoxon: WilcoxonMethod = "auto"
    decimals: NonNegativeInt | None = None
    alpha: float = Field(default=ALPHA, ge=1e-6, le=0.5)
    rope: Annotated[dict[str, _Rope], BeforeValidator(by_name)] = Field(default_factory=dict)
    post_hoc: Literal["nemenyi", "wilcoxon"] = "nemenyi"

    def rope_of(self, metric: str) -> float | None:
        return self.rope.get(metric, self.rope.get(EVERY))


class Layout(Section):
    """How the tables and figures look. Lengths are in `pt`, `cm`, `mm` or `in`.

    Attributes
    ----------
    decimals
        The decimals that the tables show: one number, or one for each metric. No test changes.
    transpose
        Gives each method a row in the table `scores`, and each setting a row in `overview`.
    marks
        Marks a score with • if it is significantly worse than the control's, and with ◦ if it is
        better.
    spread
        Shows the standard deviation beside each mean.
    band
        The band around a curve: `std` (one standard deviation), `sem` (one standard error) or
        `none`.
    column_width
        The width of a column in your paper, by default 229pt. If you give no `text_width`,
        everything keeps to this width.
    text_width
        The width that a table or a figure may span if a column is too narrow, by default 345pt.
    text_height
        The height at which long tables and figures are cut into parts.
    captions
        Your own LaTeX captions, as plain text, by the name of the file.
    """

    decimals: Annotated[dict[str, _Decimals], BeforeValidator(by_name)] = Field(
        default_factory=dict
    )
    transpose: bool = False
    marks: bool = True
    spread: bool = True
    band: Literal["std", "sem", "none"] = "std"
    column_width: Length | None = None
    text_width: Length | None = None
    text_height: Length = "550pt"
    captions: dict[str, Name] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _a_column_fits_the_text(self) -> Self:
        if self.column_width and _points(self.column_width) > self.text_points:
            raise ValueError("The column is wider than the text. Swap the two widths.")
        return self

    def decimals_of(self, metric: str, default: int) -> int:
        return self.decimals.get(metric, self.decimals.get(EVERY, default))

    @property
    def column_points(self) -> float:
        return min(_points(self.column_width or _COLUMN_WIDTH), self.text_points)

    @property
    def text_points(self) -> float:
        """The most that anything may span. Given a column alone, everything keeps to it."""
        return _points(self.text_width or self.column_width or _TEXT_WIDTH)

    @property
    def height_points(self) -> float:
        return _points(self.text_height)


class Presentation(Section):
    statistics: Statistics = Statistics()
    layout: Layout = Layout()

    @property
    def metrics_with_settings(self) -> dict[str, set[str]]:
        """The metrics that are named under each key that takes a value by metric."""
        return {
            "statistics.rope": set(self.statistics.rope) - {EVERY},
            "layout.decimals": set(self.layout.decimals) - {EVERY},
        }
