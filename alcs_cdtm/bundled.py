"""Where the shipped configs, datasets and expected results are."""

from pathlib import Path


def bundled(relative: str) -> Path:
    """Return the path of a shipped file: inside an installed wheel, else in the repository."""
    package = Path(__file__).parent
    root = package / "_bundled"
    return (root if root.is_dir() else package.parent) / relative
