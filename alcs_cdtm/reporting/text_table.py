"""A table of text, and its form for the terminal and Markdown. Users' text stays text."""

import re
import textwrap
from dataclasses import dataclass, field, replace

from tabulate import SEPARATING_LINE, tabulate

from alcs_cdtm.wording import printable


class Best(str):
    """A cell to be marked as the best of its row or column."""

    is_best = True  # for the HTML templates, which cannot ask for a type


@dataclass
class TextTable:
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

    def transposed(self, corner: str) -> "TextTable":
        """Swap rows and columns. The footer becomes the last columns."""
        (_, *header), *rows = map(list, zip(self.header, *self.rows, *self.footer, strict=True))
        best_in = "column" if self.best_in == "row" else "row"
        return replace(self, header=[corner, *header], rows=rows, footer=[], best_in=best_in)


def file_stem(*parts: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", " ".join(parts)))[:120]


def terminal(table: TextTable) -> str:
    rows = [[f"*{cell}" if isinstance(cell, Best) else cell for cell in row] for row in table.rows]
    lines = [[printable(cell) for cell in row] for row in (table.header, *rows, *table.footer)]
    header, body = lines[0], lines[1 : 1 + len(rows)]
    footer = [SEPARATING_LINE, *lines[1 + len(rows) :]] if table.footer else []
    laid_out = tabulate(body + footer, header, colalign=table.alignments, disable_numparse=True)
    has_best = any(isinstance(cell, Best) for row in table.rows for cell in row)
    legend = [f"* best in its {table.best_in}"] if has_best else []
    return "\n".join([printable(table.title), laid_out, *wrapped(legend + table.notes)])


def wrapped(notes: list[str]) -> list[str]:
    """Return the lines that the notes take in a terminal."""
    wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    return [line for note in notes for line in wrapper.wrap(printable(note))]


def markdown(table: TextTable, notes: list[str]) -> str:
    def cell(text: str) -> str:
        return f"**{_markdown_text(text)}**" if isinstance(text, Best) else _markdown_text(text)

    rows = [[cell(text) for text in row] for row in (*table.rows, *table.footer)]
    header = [cell(text) for text in table.header]
    laid_out = tabulate(rows, header, "pipe", colalign=table.alignments, disable_numparse=True)
    paragraphs = [_markdown_text(note) for note in (*table.notes, *notes)]
    return "\n\n".join([f"## {_markdown_text(table.title)}", laid_out, *paragraphs]) + "\n"


def markdown_section(level: str, heading: str, paragraphs: list[str]) -> str:
    """`level` is the heading's mark, such as "##"."""
    heading = f"{level} {_markdown_text(heading)}"
    return "\n\n".join([heading, *map(_markdown_text, paragraphs)]) + "\n"


def _markdown_text(text: str) -> str:
    # An underscore inside a word has no meaning in Markdown.
    escaped = re.sub(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
