"""Finding a config and those that it extends. No numerical library loads, so refusals are quick."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path
from typing import Any

from alcs_cdtm.bundled import bundled
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.limits import MAX_REPEATS, MAX_SWEEP_VALUES
from alcs_cdtm.runner.config.dataset_paths import located, under
from alcs_cdtm.runner.config.yaml_file import read_mapping

_GIVEN_NAME = "study"
# Replacing an inherited key also drops those that spoke about it.
_OUTDATES = {
    "protocol": ("protocols", "metrics", "pooled", "reach", "title"),
    "protocols": ("protocol", "metrics", "pooled", "reach", "title"),
    "methods": ("control", "title"),
    "datasets": ("title",),
    "published": ("tolerance",),
}


@dataclass(frozen=True)
class ConfigFile:
    """A config's keys, not yet validated, on top of those that it inherits."""

    name: str
    paths: list[Path]  # its own, unless a program gave it; then its parent's, and so on
    content: dict[str, Any]
    where: str  # what a message calls it


def find_config(given: str, folder: Path = Path()) -> Path:
    """Return the file `given` if it exists, else the bundled config of that name."""
    if (folder / given).is_file():
        return folder / given
    shipped = {path.stem: path for path in sorted(bundled("configs").glob("*.yaml"))}
    stem = Path(given).stem
    # A mistyped folder must not quietly run the bundled config in place of the user's.
    if stem in shipped and Path(given).parent in (Path(), Path("configs")):
        return shipped[stem]
    raise InputError(f"No config '{given}', on disk or bundled. {suggestion(stem, shipped)}")


def read_config(path: Path, children: tuple[Path, ...] = ()) -> ConfigFile:
    if path.resolve() in children:
        raise InputError(f"{path} extends itself. Give your config a name of its own.")
    file = ConfigFile(path.stem, [path], read_mapping(path), str(path))
    return _completed(file, path.parent, (*children, path.resolve()))


def given_config(content: Mapping[str, Any]) -> ConfigFile:
    """Take a program's config, whose paths start from the working folder."""
    return _completed(ConfigFile(_GIVEN_NAME, [], dict(content), "The config"), Path(), ())


def _completed(file: ConfigFile, folder: Path, children: tuple[Path, ...]) -> ConfigFile:
    content = file.content
    _refuse_endless_work(file.where, content)
    if isinstance(content.get("datasets"), list | tuple):
        content["datasets"] = [each for one in content["datasets"] for each in located(one, folder)]
    if isinstance(printed := content.get("published"), str | Path) and Path(printed).suffix:
        content["published"] = str(under(folder, printed))
    if not isinstance(content.get("extends"), str):
        return file
    parent = read_config(find_config(content["extends"], folder), children)
    outdated = {old for key in content for old in _OUTDATES.get(key, ())}
    inherited = {key: value for key, value in parent.content.items() if key not in outdated}
    if isinstance(content.get("notes"), list) and isinstance(inherited.get("notes"), list):
        # Notes carry disclosures, so a child adds to them and cannot drop them.
        content["notes"] = inherited["notes"] + content["notes"]
    return replace(file, paths=[*file.paths, *parent.paths], content=inherited | content)


def _refuse_endless_work(where: str, content: dict[str, Any]) -> None:
    for key in ("protocol", "protocols", "methods"):
        for section in _mappings(content.get(key)):
            repeats = section.get("repeats")
            if isinstance(repeats, int | float) and repeats > MAX_REPEATS:
                raise InputError(f"{where}: 'repeats' is at most {MAX_REPEATS:,}, not {repeats:,}.")
            for grid in ("sweep", "tune"):
                by_name = section[grid] if isinstance(section.get(grid), dict) else {}
                count = prod(len(values) for values in by_name.values() if isinstance(values, list))
                if count > MAX_SWEEP_VALUES:
                    raise InputError(
                        f"{where}: a {grid} has at most {MAX_SWEEP_VALUES:,} values, not {count:,}."
                    )


def _mappings(value: Any) -> list[dict[str, Any]]:
    """Return the mappings that a key holds, alone or in a list. Validation refuses the rest."""
    entries = value if isinstance(value, list) else [value]
    return [entry for entry in entries if isinstance(entry, dict)]
