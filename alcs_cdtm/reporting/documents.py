"""Tables and figures as files."""

from dataclasses import dataclass

from alcs_cdtm.reporting.grid import Grid, latex, markdown


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    width: int  # in CSS pixels
    png: bytes
    pdf: bytes


def documents(grids: list[Grid], pictures: list[Picture], notes: list[str]) -> dict[str, bytes]:
    files = {}
    for grid in grids:
        files[f"{grid.name}.md"] = markdown(grid, notes).encode()
        files[f"{grid.name}.tex"] = latex(grid, notes).encode()
    for picture in pictures:
        files |= {f"{picture.name}.png": picture.png, f"{picture.name}.pdf": picture.pdf}
    return files
