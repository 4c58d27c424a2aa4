"""The figures' common look, and their form as files."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from alcs_cdtm.reporting.documents import Picture
from alcs_cdtm.reporting.findings import Results

Drawing = Callable[[Results], Iterator[Picture]]

# Okabe and Ito's palette, which stays distinct under every common colour blindness.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
MARKERS = "os^vDP"
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "pdf.fonttype": 42,
}


def styled(draw: Drawing) -> Callable[[Results], list[Picture]]:
    """Give the common look to every figure that `draw` yields."""

    @wraps(draw)
    def draw_in_style(results: Results) -> list[Picture]:
        with rc_context(STYLE):
            return list(draw(results))

    return draw_in_style


def panels(count: int, columns: int = 3, height: float = 2.5) -> tuple[Figure, list[Axes]]:
    columns = min(count, columns)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(max(3.2 * columns, 5.5), height * rows + 0.8), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def save(figure: Figure, name: str, caption: str, footnote: str = "") -> Picture:
    if footnote:
        wrapped = textwrap.fill(footnote, int(17 * figure.get_figwidth()))
        figure.supxlabel(wrapped, fontsize=7, color="#555555")
    png, pdf = io.BytesIO(), io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(png, format="png", dpi=150)
        figure.set_layout_engine("none")  # solved once, for the first file
        figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return Picture(
        name, caption, round(100 * figure.get_figwidth()), png.getvalue(), pdf.getvalue()
    )
