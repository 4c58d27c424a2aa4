"""Tables, figures and conclusions as files."""

from dataclasses import dataclass

from alcs_cdtm.experiments.config.presentation import POINTS_PER_INCH, Layout
from alcs_cdtm.reporting.grid import Grid, markdown
from alcs_cdtm.reporting.latex import floats

# On a screen, a figure is shown at about twice its size in print.
PIXELS_PER_INCH = 180


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    width: int  # in CSS pixels
    png: bytes
    pdf: bytes


def documents(
    grids: list[Grid],
    pictures: list[Picture],
    conclusions: list[str],
    *,
    notes: list[str],
    study: str,
    layout: Layout,
) -> dict[str, bytes]:
    """`notes` go below every table and conclusion, and `study` into every LaTeX label."""
    texts = {}
    files: dict[str, bytes] = {}
    for grid in grids:
        texts[f"{grid.name}.md"] = markdown(grid, notes)
        texts[f"{grid.name}.tex"] = floats.table(grid, notes, study, layout)
    for picture in pictures:
        files |= {f"{picture.name}.png": picture.png, f"{picture.name}.pdf": picture.pdf}
        points = picture.width / PIXELS_PER_INCH * POINTS_PER_INCH
        snippet = floats.figure(picture.name, picture.caption, points, study, layout)
        texts[f"{picture.name}.tex"] = snippet
    if conclusions:
        texts["conclusions.tex"] = floats.paragraphs([*conclusions, *notes])
    return {name: text.encode() for name, text in texts.items()} | files
