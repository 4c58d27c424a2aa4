"""The report as one HTML file."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader

from alcs_cdtm.reporting.grid import Best


def html_page(**content: Any) -> bytes:
    """Fill report.html. Without a `manifest`, the page does not say how it was made."""
    return _filled("report.html", content).encode()


def html_fragment(**content: Any) -> str:
    """Fill notebook.html, which takes its look from the page that shows it."""
    return _filled("notebook.html", content)


def _filled(template: str, content: dict[str, Any]) -> str:
    environment = Environment(loader=PackageLoader("alcs_cdtm.reporting", "."), autoescape=True)
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    environment.filters["base64"] = lambda image: b64encode(image).decode()
    return environment.get_template(template).render(**content)
