"""The figures' common look, and their form as files. They are drawn at their size in print."""

import io
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

from alcs_cdtm.reporting.report import PIXELS_PER_INCH, FigureFiles
from alcs_cdtm.reporting.score_tables import RunResults
from alcs_cdtm.reporting.wrapping import wrap
from alcs_cdtm.runner.config.presentation import POINTS_PER_INCH, Layout
from alcs_cdtm.wording import printable

Drawing = Callable[[RunResults], Iterator[FigureFiles]]

# Okabe and Ito's palette, which stays distinct under every common colour blindness.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000")
MARKERS = "os^vDP"
TEXT_SIZE, SMALL_SIZE = 7.5, 6.5
LINE_SPACING = 1.25
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a dollar sign in a user's name is a dollar sign
    "text.hinting": "none",  # so that text is as wide in the layout as in the PDF
    "font.size": TEXT_SIZE,
    "axes.titlesize": TEXT_SIZE,
    "axes.titlepad": 3,
    "axes.labelpad": 2,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.labelsize": TEXT_SIZE,
    "legend.frameon": False,
    "pdf.fonttype": 42,
} | {
    f"{axis}tick.{key}": value
    for axis in "xy"
    for key, value in {
        "labelsize": SMALL_SIZE,
        "major.size": 2.5,
        "major.width": 0.6,
        "major.pad": 2,
    }.items()
}
_DPI = 250
# In inches. A panel grows no higher beyond the second, and `panels` takes its height at the third.
_NARROWEST_PANEL, _WIDEST_PANEL, _NOMINAL_PANEL = 1.4, 2.5, 3.2
_AROUND_PANELS = 0.35
_SHARE_OF_PAGE = 0.86  # the caption needs the rest

_layout: ContextVar[Layout] = ContextVar("layout")
_FONT_POINTS_PER_INCH = 72


@contextmanager
def drawing_for(layout: Layout) -> Iterator[None]:
    """Give the common look, and this page's sizes, to the figures that are drawn meanwhile."""
    token = _layout.set(layout)
    try:
        with rc_context(STYLE):
            yield
    finally:
        _layout.reset(token)


def styled(draw: Drawing) -> Callable[[RunResults], list[FigureFiles]]:
    """Give the common look to every figure that `draw` yields."""

    @wraps(draw)
    def draw_in_style(results: RunResults) -> list[FigureFiles]:
        with drawing_for(results.plan.config.layout):
            return list(draw(results))

    return draw_in_style


def page_inches() -> tuple[float, float, float]:
    """Return the width of a column and of the text, and the most that a figure may be high."""
    layout = _layout.get(Layout())
    column, text, height = layout.column_points, layout.text_points, layout.height_points
    return (
        column / POINTS_PER_INCH,
        text / POINTS_PER_INCH,
        _SHARE_OF_PAGE * height / POINTS_PER_INCH,
    )


def panel_grid(count: int, columns: int = 3, height: float = 2.5) -> tuple[float, int, float]:
    """Return the figure's width, the panels in a row, and the height of a row."""
    column, text, _ = page_inches()
    columns = max(1, min(count, columns, int(text / _NARROWEST_PANEL)))
    width = column if columns == 1 else text
    return width, columns, min(width / columns, _WIDEST_PANEL) * height / _NOMINAL_PANEL


def panels(count: int, columns: int = 3, height: float = 2.5) -> tuple[Figure, list[Axes]]:
    """Return a figure of the page's width, with at most `columns` panels in a row."""
    width, columns, row_height = panel_grid(count, columns, height)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(width, row_height * rows + _AROUND_PANELS), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, place + 1) for place in range(count)]


def inches_of_lines(text: str, size: float) -> float:
    return (text.count("\n") + 1) * size * LINE_SPACING / POINTS_PER_INCH if text else 0.0


def fitted_footnote(footnote: str, width: float) -> str:
    return fitted(footnote, width - 0.1, SMALL_SIZE)


def save(figure: Figure, name: str, caption: str, footnote: str = "") -> FigureFiles:
    """Wrap the titles of a figure from `panels`, add the footnote, and keep it to a page."""
    width, height = figure.get_size_inches()
    for ax in figure.axes:
        place = ax.get_subplotspec()
        n_columns = place.get_gridspec().ncols if place else 1
        lines = ax.get_title().split("\n")
        ax.title.set_text("\n".join(fitted(x, width / n_columns - 0.35, TEXT_SIZE) for x in lines))
    if footnote := fitted_footnote(footnote, width):
        figure.supxlabel(footnote, fontsize=SMALL_SIZE, color="#444444")
    figure.set_figheight(min(height + inches_of_lines(footnote, SMALL_SIZE), page_inches()[2]))
    return as_files(figure, name, caption)


def as_files(figure: Figure, name: str, caption: str) -> FigureFiles:
    png, pdf = io.BytesIO(), io.BytesIO()
    if engine := figure.get_layout_engine():
        # Solve it once, here: each file would otherwise draw the figure twice.
        figure.set_dpi(_DPI)
        engine.execute(figure)
        figure.set_layout_engine(None)
    figure.savefig(png, format="png", dpi=_DPI)
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    pixels = round(PIXELS_PER_INCH * figure.get_figwidth())
    return FigureFiles(name, caption, pixels, png.getvalue(), pdf.getvalue())


def fitted(text: str, inches: float, size: float) -> str:
    """Wrap text of a font `size`. A character that the font lacks shows as its Unicode number."""
    lines = wrap(legible(text), inches, lambda line: inches_of(line, size))
    return "\n".join(lines)


def legible(text: str) -> str:
    return "".join(c if _ems(c) is not None else f"(U+{ord(c):04X})" for c in printable(text))


def inches_of(text: str, size: float) -> float:
    """Return the width of the longest line."""
    ems = max(sum(_ems(character) or 0 for character in line) for line in text.split("\n"))
    return ems * size / _FONT_POINTS_PER_INCH


@cache
def _ems(character: str) -> float | None:
    font = _font()
    if not font.get_char_index(ord(character)):
        return None
    # The advance is a 16.16 fixed-point number of pixels, and `_font` makes an em 100 of them.
    return font.load_char(ord(character)).linearHoriAdvance / 2**16 / 100


@cache
def _font() -> FT2Font:
    font = FT2Font(font_manager.findfont(font_manager.FontProperties()))
    font.set_size(100, _FONT_POINTS_PER_INCH)
    return font
