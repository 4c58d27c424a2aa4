"""Finding a config and those that it extends. No numerical library loads, so refusals are quick."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alcs_cdtm.bundled import bundled
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.experiments.config.yaml_file import read_mapping
from alcs_cdtm.experiments.size_limits import MAX_REPEATS, MAX_SWEEP_VALUES

# Replacing an inherited key also drops those that spoke about it.
_OUTDATES = {
    "protocol": ("protocols", "metrics", "title"),
    "protocols": ("protocol", "metrics", "title"),
    "methods": ("control", "title"),
    "datasets": ("title",),
}


@dataclass(frozen=True)
class ConfigFile:
    """A config's keys, not yet validated, on top of those that it inherits."""

    paths: list[Path]  # its own, then its parent's, and so on
    content: dict[str, Any]

    @property
    def path(self) -> Path:
        return self.paths[0]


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
    content = read_mapping(path)
    _refuse_endless_work(path, content)
    for dataset in _mappings(content.get("datasets")):
        for key in ("path", "test"):
            if isinstance(dataset.get(key), str):
                dataset[key] = path.parent / Path(dataset[key].replace("\\", "/")).expanduser()
    if not isinstance(content.get("extends"), str):
        return ConfigFile([path], content)
    if path.resolve() in children:
        raise InputError(f"{path} extends itself. Give your config a name of its own.")
    parent = read_config(find_config(content["extends"], path.parent), (*children, path.resolve()))
    outdated = {old for key in content for old in _OUTDATES.get(key, ())}
    inherited = {key: value for key, value in parent.content.items() if key not in outdated}
    if isinstance(content.get("notes"), list) and isinstance(inherited.get("notes"), list):
        # Notes carry disclosures, so a child adds to them and cannot drop them.
        content["notes"] = inherited["notes"] + content["notes"]
    return ConfigFile([path, *parent.paths], inherited | content)


def _refuse_endless_work(path: Path, content: dict[str, Any]) -> None:
    for key in ("protocol", "protocols", "methods"):
        for section in _mappings(content.get(key)):
            repeats = section.get("repeats")
            if isinstance(repeats, int | float) and repeats > MAX_REPEATS:
                raise InputError(f"{path}: 'repeats' is at most {MAX_REPEATS:,}, not {repeats:,}.")
            sweep = section.get("sweep")
            for values in sweep.values() if isinstance(sweep, dict) else []:
                if isinstance(values, list) and len(values) > MAX_SWEEP_VALUES:
                    raise InputError(
                        f"{path}: a sweep has at most {MAX_SWEEP_VALUES:,} values, "
                        f"not {len(values):,}."
                    )


def _mappings(value: Any) -> list[dict[str, Any]]:
    """Return the mappings that a key holds, alone or in a list. Validation refuses the rest."""
    entries = value if isinstance(value, list) else [value]
    return [entry for entry in entries if isinstance(entry, dict)]
