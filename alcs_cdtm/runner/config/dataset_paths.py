"""The files that an entry under `datasets` stands for: one, a folder's, or a pattern's."""

import re
from collections import defaultdict
from glob import glob
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError

_TABLE_NAME = re.compile(
    r"(?P<stem>[^.~].*?)\.(csv|tsv|dat|data|arff|parquet|jsonl|npy|npz|xlsx|xls|ods)(\.gz)?", re.I
)
# As in glass1-5-3tra.dat, the third training file of five folds; or 5x2, or 5dobscv.
_KEEL_PART = re.compile(
    r"(?P<name>.+)-(?P<scheme>\d+(x\d+|dobscv)?)-(?P<fold>\d+)(?P<role>tra|tst)"
)


def located(entry: Any, folder: Path) -> list[Any]:
    """Return the entry with its paths under `folder`; or one for each dataset that it names."""
    is_a_path = isinstance(entry, str) and (re.search(r"[/\\*]", entry) or _stem(Path(entry)))
    if is_a_path or isinstance(entry, Path):
        entry = {"path": entry}
    if not isinstance(entry, dict):
        return [entry]
    written = entry.get("path")
    entry = entry | {
        key: under(folder, entry[key])
        for key in ("path", "test", "embeddings", "partitions")
        if key in entry
    }
    if not isinstance(path := entry.get("path"), Path):
        return [entry]
    if not (files := _tables(path, folder, str(written))):
        return [{"name": _stem(path) or path.name} | entry]  # for the reader to open or refuse
    if "test" in entry:
        raise InputError(
            f"'test' goes with one training file, and {path} is a folder or a pattern."
        )
    datasets, given = _datasets(files), entry.get("name")
    if given and len(datasets) == 1:
        return [entry | {"path": None} | datasets[0][1]]
    prefix = f"{given} " if given else ""
    return [entry | {"name": prefix + name, "path": None} | where for name, where in datasets]


def under(folder: Path, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [under(folder, item) for item in value]
    if isinstance(value, str | Path):
        return folder / Path(str(value).replace("\\", "/")).expanduser()
    return value


def _stem(path: Path) -> str | None:
    match = _TABLE_NAME.fullmatch(path.name)
    return match["stem"] if match else None


def _tables(path: Path, folder: Path, written: str) -> list[Path]:
    """Return the tables in a folder or a pattern, at any depth; none for a single file."""
    places = [path] if path.is_dir() else []
    if not path.exists() and re.search(r"[*?[]", written):
        pattern = str(under(Path(), written))
        # Path.glob takes no absolute pattern.
        places = [folder / each for each in glob(pattern, root_dir=folder, recursive=True)]  # noqa: PTH207
    files = {file for file in places if file.is_file()}
    files |= {file for place in places for file in place.rglob("*") if _stem(file)}
    if not files and re.search(r"[*?]", written):
        raise InputError(f"No table matches {path}.")
    return sorted(files)


def _datasets(files: list[Path]) -> list[tuple[str, dict[str, Any]]]:
    """Return each dataset's name and files. KEEL's partitions stand for the whole file."""
    whole, parts = [], defaultdict[str, dict[tuple[str, int], dict[str, Path]]](dict)
    for file in files:
        stem = _stem(file) or file.stem
        if part := _KEEL_PART.fullmatch(stem):
            fold = part["scheme"], int(part["fold"])
            parts[part["name"]].setdefault(fold, {})[part["role"]] = file
        else:
            whole.append((stem, {"path": file}))
    split = [(name, {"partitions": _partitions(name, folds)}) for name, folds in parts.items()]
    return [*(each for each in whole if each[0] not in parts), *split]


def _partitions(name: str, folds: dict[tuple[str, int], dict[str, Path]]) -> list[list[Path]]:
    if len(schemes := sorted({scheme for scheme, _ in folds})) > 1:
        raise InputError(
            f"'{name}' is partitioned in several ways. Choose one, as in {name}-{schemes[0]}-*.dat."
        )
    for pair in folds.values():
        if len(pair) < 2:
            raise InputError(f"{next(iter(pair.values()))} lacks its other half: tra or tst.")
    return [[folds[fold]["tra"], folds[fold]["tst"]] for fold in sorted(folds)]
