"""The one way in which an HTML template is filled. Users' text is escaped, so it stays text."""

from typing import Any

from jinja2 import Environment, PackageLoader


def render(package: str, template: str, **content: Any) -> str:
    """Fill a template that lies in the folder of `package`, such as "alcs_cdtm.reporting"."""
    environment = Environment(loader=PackageLoader(package, "."), autoescape=True)
    return environment.get_template(template).render(**content)
