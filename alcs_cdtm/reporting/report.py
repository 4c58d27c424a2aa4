"""The one report writer: tables, figures and conclusions as Markdown, LaTeX, PNG, PDF and HTML."""

from base64 import b64encode
from dataclasses import dataclass, field
from typing import Any

from alcs_cdtm.html import render
from alcs_cdtm.reporting.latex import floats
from alcs_cdtm.reporting.text_table import TextTable, markdown, markdown_section
from alcs_cdtm.runner.config.presentation import POINTS_PER_INCH, Layout

# On a screen, a figure is shown at about twice its size in print.
PIXELS_PER_INCH = 180


@dataclass(frozen=True)
class FigureFiles:
    """A finished figure. `name` is the stem of its files."""

    name: str
    caption: str
    width: int  # in CSS pixels
    png: bytes
    pdf: bytes

    @property
    def png_base64(self) -> str:
        return b64encode(self.png).decode()


@dataclass(frozen=True)
class Report:
    """What `run` and `compare` show of their results.

    Attributes
    ----------
    name : goes into every LaTeX label.
    sections : the tables under each heading, in the order in which they are shown.
    notes : what must stand wherever the results do, such as the disclosure of a calibration.
    conclusions : the results in words.
    leading_tables : the tables that come before all else, as a paper's own table does.
    remarks : what its author should know of this report. They go into no caption.
    """

    name: str
    title: str
    sections: dict[str, list[TextTable]]
    figures: list[FigureFiles]
    notes: list[str]
    conclusions: list[str]
    layout: Layout
    leading_tables: list[TextTable] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    @property
    def later_tables(self) -> list[TextTable]:
        return [table for tables in self.sections.values() for table in tables]

    @property
    def tables(self) -> list[TextTable]:
        return [*self.leading_tables, *self.later_tables]

    def separate_files(self) -> dict[str, bytes]:
        """Return each table, each figure and the conclusions as files that a paper can take in."""
        files = {}
        for table in self.tables:
            latex = floats.table_float(table, self.notes, self.name, self.layout)
            files[f"{table.name}.md"] = markdown(table, self.notes).encode()
            files[f"{table.name}.tex"] = latex.encode()
        for figure in self.figures:
            points = figure.width / PIXELS_PER_INCH * POINTS_PER_INCH
            latex = floats.figure_float(figure.name, figure.caption, points, self.name, self.layout)
            files[f"{figure.name}.png"] = figure.png
            files[f"{figure.name}.pdf"] = figure.pdf
            files[f"{figure.name}.tex"] = latex.encode()
        if self.conclusions:
            files["conclusions.tex"] = floats.paragraphs([*self.conclusions, *self.notes]).encode()
        return files

    def markdown_page(self) -> bytes:
        """Return all tables on one page. The notes stand once, before the general tables."""
        if self.leading_tables:
            parts = [markdown_section("#", self.title, [])]
            parts += [markdown(table, []) for table in self.leading_tables]
            if self.notes:
                parts.append(markdown_section("##", "Notes", self.notes))
        else:
            parts = [markdown_section("#", self.title, self.notes)]
        parts += [markdown(table, []) for table in self.later_tables]
        if self.conclusions:
            parts.append(markdown_section("##", "In words", self.conclusions))
        return "\n".join(parts).encode()

    def html_page(self, **of_a_run: Any) -> bytes:
        """Return one page that needs no other file. A run adds its failures and its provenance."""
        return render("alcs_cdtm.reporting", "report.html", report=self, **of_a_run).encode()
