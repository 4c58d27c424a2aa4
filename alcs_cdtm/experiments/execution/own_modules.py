"""Letting a config import the modules that lie beside it."""

import re
import sys
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.experiments.config.keys import Config
from alcs_cdtm.experiments.execution.fingerprint import (
    fingerprint,
    forget_edited_modules,
    is_library,
    module_location,
)


def make_importable(config: Config, folders: list[Path]) -> None:
    """Let the config's own modules be found, and refuse one that another would stand in for."""
    sys.path += [str(folder) for folder in dict.fromkeys(folders) if str(folder) not in sys.path]
    forget_edited_modules()
    learners = [spec for each in config.all_protocols for spec in getattr(each, "learners", [])]
    learners += [method.learner for method in config.methods if method.learner]
    sources = [spec.source or spec.name for spec in (*config.methods, *learners)]
    for source in (*sources, *(spec.function or spec.name for spec in config.metrics or [])):
        named = isinstance(source, str) and re.match(r"(\w+)[.:]", source)
        if not named or named[1] == "alcs_cdtm" or is_library(named[1]):
            continue
        fingerprint(str(source).partition(":")[0])  # which notes its files, to see a later edit
        files = (f"{named[1]}.py", f"{named[1]}/__init__.py")
        own = [folder / file for folder in folders for file in files if (folder / file).is_file()]
        if own and (found := module_location(named[1])) and not own[0].samefile(found):
            raise InputError(f"{found} would be imported in place of {own[0]}. Rename one.")
