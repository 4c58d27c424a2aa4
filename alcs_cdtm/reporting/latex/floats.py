"""Tables, figures and paragraphs as pieces of a LaTeX document."""

from alcs_cdtm.reporting.latex.table_layout import INDENT, Lines, Row, TablePart, fit, notes_height
from alcs_cdtm.reporting.latex.text import NON_LATIN_MACRO, escaped, label, paragraph
from alcs_cdtm.reporting.text_table import Best, TextTable
from alcs_cdtm.runner.config.presentation import Layout

# Notes that need more of the page's height than this are set as text, which can break.
_MOST_FOR_NOTES = 0.4


def table_float(table: TextTable, notes: list[str], study: str, layout: Layout) -> str:
    """Return one float, or one for each part, with the notes below each."""
    caption = layout.captions.get(table.name, table.caption or table.title)
    below = [*table.notes, *notes]
    after = ""
    if notes_height(" ".join(below), layout.text_points) > _MOST_FOR_NOTES * layout.height_points:
        after = paragraphs([f"Notes on the table '{table.title}'.", *below])
        below = ["The notes on this table are in the text."]
    # The stand-in has the width of the words that number a part.
    fitted = fit(table, f"Table 00: {caption} Part 00 of 00.", " ".join(below), layout)
    floats = []
    for number, part in enumerate(fitted.parts, start=1):
        key = label("tab", study, table.name)
        if number > 1:
            key += f":{number}"
        which = f" Part {number} of {len(fitted.parts)}." if len(fitted.parts) > 1 else ""
        lines = [
            r"\providecommand{\resizebox}[3]{#3}",
            _caption(_sentence(caption) + which, key),
            rf"\smallskip\{fitted.size.command}\setlength{{\tabcolsep}}{{{fitted.size.gap}pt}}",
            *_tabular(part),
        ]
        if below:
            lines.append(rf"\par\smallskip\raggedright\footnotesize {paragraph(' '.join(below))}")
        floats.append(_float("table", lines, is_wide=fitted.is_wide))
    return "\n".join(floats) + after


def figure_float(name: str, caption: str, points: float, study: str, layout: Layout) -> str:
    """Return a float for `name`.pdf, which is found beside this file wherever that lies."""
    natural = f"{points:.1f}pt"
    lines = [
        r"\providecommand{\CurrentFilePath}{.}",
        rf"\IfFileExists{{\CurrentFilePath/{name}.pdf}}"
        r"{\graphicspath{{\CurrentFilePath/}}}{}",
        rf"\ifdim\linewidth>{natural}\setlength{{\linewidth}}{{{natural}}}\fi",
        rf"\includegraphics[width=\linewidth,height=0.88\textheight,keepaspectratio]{{{name}.pdf}}",
        _caption(_sentence(layout.captions.get(name, caption)), label("fig", study, name)),
    ]
    return _float("figure", lines, is_wide=points > layout.column_points + 1)


def paragraphs(texts: list[str]) -> str:
    body = "\n\n".join(map(paragraph, texts))
    return "\n".join([r"\begin{sloppypar}", *_macros(body), body, r"\end{sloppypar}", ""])


def _float(kind: str, lines: list[str], *, is_wide: bool) -> str:
    environment, placement = (f"{kind}*", "tp") if is_wide else (kind, "htbp")
    body = "\n".join(lines)
    opening = [rf"\begin{{{environment}}}[{placement}]", *_macros(body), r"\centering"]
    return "\n".join([*opening, body, rf"\end{{{environment}}}", ""])


def _macros(latex: str) -> list[str]:
    return [NON_LATIN_MACRO] if r"\nonlatin" in latex else []


def _sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _caption(text: str, key: str) -> str:
    return f"\\caption{{{paragraph(text)}}}\n\\label{{{key}}}"


def _tabular(part: TablePart) -> list[str]:
    sides = "".join(side[0] for side in part.alignments)

    def line(row: Row, anchor: str = "t") -> str:
        cells = (_cell(lines, side, anchor) for lines, side in zip(row, sides, strict=True))
        return " & ".join(cells) + r" \\"

    return [
        # It fits as it is, unless the page is narrower or the font larger than was assumed.
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}",
        r"\toprule",
        line(part.header, "b"),
        r"\midrule",
        *map(line, part.rows),
        *([r"\midrule", *map(line, part.footer)] if part.footer else []),
        r"\bottomrule",
        r"\end{tabular}}",
    ]


def _cell(lines: Lines, side: str, anchor: str) -> str:
    texts = [rf"\textbf{{{escaped(x)}}}" if isinstance(x, Best) else escaped(x) for x in lines]
    if len(texts) == 1:
        return texts[0]
    stacked = (rf"\\\hspace*{{{INDENT}em}}" if side == "l" else r"\\").join(texts)
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"
