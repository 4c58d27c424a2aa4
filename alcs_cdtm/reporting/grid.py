"""A table of text, and its form for the terminal, Markdown and LaTeX. Users' text stays text."""

import re
import textwrap
import unicodedata
from dataclasses import dataclass, field

from tabulate import SEPARATING_LINE, tabulate

from alcs_cdtm.wording import printable


class Best(str):
    """A cell to be marked as the best of its row."""


@dataclass
class Grid:
    name: str  # the stem of its files
    title: str
    header: list[str]
    rows: list[list[str]]
    footer: list[list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    text_columns: int = 1  # how many columns, from the left, hold words and not numbers

    @property
    def alignments(self) -> list[str]:
        return ["left" if i < self.text_columns else "right" for i in range(len(self.header))]


def file_stem(*parts: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", " ".join(parts)))[:120]


def terminal(grid: Grid) -> str:
    rows = [[f"*{cell}" if isinstance(cell, Best) else cell for cell in row] for row in grid.rows]
    lines = [[printable(cell) for cell in row] for row in (grid.header, *rows, *grid.footer)]
    header, body = lines[0], lines[1 : 1 + len(rows)]
    footer = [SEPARATING_LINE, *lines[1 + len(rows) :]] if grid.footer else []
    table = tabulate(body + footer, header, colalign=grid.alignments, disable_numparse=True)
    marked = any(isinstance(cell, Best) for row in grid.rows for cell in row)
    return "\n".join(
        [printable(grid.title), table, *wrapped(["* best in its row"] * marked + grid.notes)]
    )


def wrapped(notes: list[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(100, break_long_words=False, break_on_hyphens=False)
    return [line for note in notes for line in wrapper.wrap(printable(note))]


def markdown(grid: Grid, notes: list[str]) -> str:
    def cell(text: str) -> str:
        return f"**{_markdown_text(text)}**" if isinstance(text, Best) else _markdown_text(text)

    rows = [[cell(text) for text in row] for row in (*grid.rows, *grid.footer)]
    header = [cell(text) for text in grid.header]
    table = tabulate(rows, header, "pipe", colalign=grid.alignments, disable_numparse=True)
    paragraphs = [_markdown_text(note) for note in (*grid.notes, *notes)]
    return "\n\n".join([f"## {_markdown_text(grid.title)}", table, *paragraphs]) + "\n"


def markdown_page(title: str, grids: list[Grid], notes: list[str]) -> str:
    opening = "\n\n".join([f"# {_markdown_text(title)}", *map(_markdown_text, notes)]) + "\n"
    return "\n".join([opening, *(markdown(grid, []) for grid in grids)])


def latex(grid: Grid, notes: list[str]) -> str:
    """Return a float that needs booktabs. With graphicx loaded, a wide one shrinks to fit."""

    def line(row: list[str]) -> str:
        cells = (
            rf"\textbf{{{_latex_text(c)}}}" if isinstance(c, Best) else _latex_text(c) for c in row
        )
        return " & ".join(cells) + r" \\"

    lines = [
        r"\begin{table}[htbp]",
        r"\providecommand{\resizebox}[3]{#3}",
        r"\centering\small",
        rf"\caption{{{_latex_text(grid.title)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{''.join(side[0] for side in grid.alignments)}}}",
        r"\toprule",
        line(grid.header),
        r"\midrule",
        *map(line, grid.rows),
        *([r"\midrule", *map(line, grid.footer)] if grid.footer else []),
        r"\bottomrule",
        r"\end{tabular}}",
        rf"\par\smallskip\raggedright\footnotesize {_latex_text(' '.join([*grid.notes, *notes]))}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


_GREEK = "αβγδεζηθικμνξπρστυφχψω"
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After a line break, LaTeX would read a bracket or a star as an option.
    | {character: f"{{{character}}}" for character in "[]*"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {character: f"${character}$" for character in "<>|"}
    | {"±": r"$\pm$", "×": r"$\times$", "≥": r"$\geq$", "≤": r"$\leq$", "−": "$-$"}
    | {letter: rf"$\{unicodedata.name(letter).split()[-1].lower()}$" for letter in _GREEK}
    | {"λ": r"$\lambda$"}  # Unicode spells it "lamda"
)


def _latex_text(text: str) -> str:
    return printable(text).translate(_LATEX)


def _markdown_text(text: str) -> str:
    # An underscore inside a word has no meaning in Markdown.
    escaped = re.sub(r"[\\`*\[\]|#~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", printable(text))
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
