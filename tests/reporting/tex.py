"""Compiling the LaTeX that a run writes, as an author would."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

# The tables shrink to fit as a last resort. This notes in the log when one does.
_NOTE_SHRINKING = r"""
\let\plainresizebox\resizebox
\renewcommand{\resizebox}[3]{\sbox0{#3}%
  \ifdim\wd0>\linewidth\typeout{Shrunk: \the\wd0\space to \the\linewidth}\fi
  \plainresizebox{#1}{#2}{#3}}
"""


def compile_article(folder, *tex_files, options="twocolumn", packages="booktabs,graphicx"):
    """Put the files, unedited, into folder/article.tex, compile that, and return the log.

    A file's path is absolute or relative to `folder`. An error fails the test, and a machine
    without pdflatex skips it.
    """
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed, so the LaTeX was not compiled")
    lines = [
        rf"\documentclass[{options}]{{article}}",
        rf"\usepackage{{{packages}}}",
        _NOTE_SHRINKING * ("graphicx" in packages),
        r"\begin{document}",
        *(rf"\input{{{Path(file).as_posix()}}}\clearpage" for file in tex_files),
        r"\end{document}",
    ]
    Path(folder, "article.tex").write_text("\n".join(lines), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "article.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = Path(folder, "article.log").read_text(encoding="utf-8", errors="replace")
    assert done.returncode == 0, log[-1500:]
    return log


def faults(log):
    """Return the log's lines about anything that overflowed, was shrunk or was lost."""
    signs = "Overfull|Float too large|Shrunk:|Missing character|multiply defined"
    return re.findall(rf"^.*(?:{signs}).*$", log, re.MULTILINE)
