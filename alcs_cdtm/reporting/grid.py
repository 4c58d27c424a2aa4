"""A table of text, and its form for the terminal and Markdown. Users' text stays text."""

import re
import textwrap
from dataclasses import dataclass, field, replace

from tabulate import SEPARATING_LINE, tabulate

from alcs_cdtm.wording import printable


class Best(str):
    """A cell to be marked as the best of its row or column."""


@dataclass
class Grid:
    name: str  # the stem of its files
    title: str
    header: list[str]
    rows: list[list[str]]
    footer: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    text_columns: int = 1  # how many columns, from the left, hold words and not numbers
    caption: str = ""  # for a paper, if the title says too little
    best_in: str = "row"

    @property
    def alignments(self) -> list[str]:
        return ["left" if i < self.text_columns else "right" for i in range(len(self.header))]

    def transposed(self, corner: str) -> "Grid":
        """Swap rows and columns. The footer becomes the last columns."""
        (_, *header), *rows = map(list, zip(self.header, *self.rows, *self.footer, strict=True))
        best_in = "column" if self.best_in == "row" else "row"
        return replace(self, header=[corner, *header], rows=rows, footer=[], best_in=best_in)


def file_stem(*parts: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", " ".join(parts)))[:120]


def terminal(grid: Grid) -> str:
    rows = [[f"*{cell}" if isinstance(cell, Best) else cell for cell in row] for row in grid.rows]
    lines = [[printable(cell) for cell in row] for row in (grid.header, *rows, *grid.footer)]
    header, body = lines[0], lines[1 : 1 + len(rows)]
    footer = [SEPARATING_LINE, *lines[1 + len(rows) :]] if grid.footer else []
    table = tabulate(body + footer, header, colalign=grid.alignments, disable_numparse=True)
    marked = any(isinstance(cell, Best) for row in grid.rows for cell in row)
    legend = [f"* best in its {grid.best_in}"] * marked
    return "\n".join([printable(grid.title), table, *wrapped(legend + grid.notes)])


def wrapped(notes: list[str]) -> list[str]:
    """Return the notes' lines. An empty note gives an empty line."""
    wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    return [line for note in notes for line in wrapper.wrap(printable(note)) or [""]]


def markdown(grid: Grid, notes: list[str]) -> str:
    def cell(text: str) -> str:
        return f"**{_markdown_text(text)}**" if isinstance(text, Best) else _markdown_text(text)

    rows = [[cell(text) for text in row] for row in (*grid.rows, *grid.footer)]
    header = [cell(text) for text in grid.header]
    table = tabulate(rows, header, "pipe", colalign=grid.alignments, disable_numparse=True)
    paragraphs = [_markdown_text(note) for note in (*grid.notes, *notes)]
    return "\n\n".join([f"## {_markdown_text(grid.title)}", table, *paragraphs]) + "\n"


def markdown_page(title: str, grids: list[Grid], notes: list[str], closing: list[str]) -> str:
    parts = [_section(f"# {_markdown_text(title)}", notes), *(markdown(grid, []) for grid in grids)]
    return "\n".join(parts + [_section("## In words", closing)] * bool(closing))


def _section(heading: str, paragraphs: list[str]) -> str:
    return "\n\n".join([heading, *map(_markdown_text, paragraphs)]) + "\n"


def _markdown_text(text: str) -> str:
    # An underscore inside a word has no meaning in Markdown.
    escaped = re.sub(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
