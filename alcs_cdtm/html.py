"""The one way in which an HTML template is filled. Users' text is escaped, so it stays text."""

from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader


def render(package: str, template: str, **content: Any) -> str:
    """Fill a template that lies in the folder of `package`, such as "alcs_cdtm.reporting"."""
    loader = ChoiceLoader([PackageLoader(package, "."), PackageLoader("alcs_cdtm", ".")])
    environment = Environment(loader=loader, autoescape=True)
    return environment.get_template(template).render(**content)


def is_page_by(generator: str, path: Path) -> bool:
    """Return whether the file is a page that this command of ours wrote, and so may replace."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return f'<meta name="generator" content="{generator}">'.encode() in file.read(1000)
