import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"


def text_of(page):
    return (DOCS / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def variables_of(page):
    """Run a page's Python blocks in order."""
    variables = {}
    for block in blocks(page, "python"):
        exec(block, variables)
    return variables
