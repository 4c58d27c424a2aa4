"""The files in a folder, and a folder of pictures as a table."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import real
from alcs_cdtm.io.formats.file import SizeCheck
from alcs_cdtm.io.kinds import IMAGE
from alcs_cdtm.io.picture_files import PICTURE_SUFFIXES, is_picture
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed

PATH_COLUMN, FOLDER_COLUMN = "image", "folder"
_HEAD_BYTES = 32


class Folder:
    """The `files` in and below a folder, relative to it. Links to other folders are followed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: list[Path] = []
        self._skipped: dict[Path, str] = {}  # with the reason
        walked = [real(path)]

        def skip_unreadable(error: OSError) -> None:
            self._skipped[Path(error.filename).relative_to(path)] = str(error.strerror).lower()

        for parent, folders, files in os.walk(path, onerror=skip_unreadable, followlinks=True):
            inside = Path(parent).relative_to(path)
            for name in sorted([*folders, *files]):
                if name.startswith("."):
                    self._skipped[inside / name] = "hidden"
            for link in (Path(parent, name) for name in sorted(folders)):
                if link.is_symlink():
                    there = real(link)
                    if any(there.is_relative_to(w) or w.is_relative_to(there) for w in walked):
                        self._skipped[inside / link.name] = "a link to what is read anyway"
                    else:
                        walked.append(there)
            folders[:] = sorted(name for name in folders if inside / name not in self._skipped)
            self.files += [inside / name for name in files if not name.startswith(".")]

    def head(self, file: Path) -> bytes:
        """Return a file's first bytes; none of a pipe, or of a file that cannot be opened."""
        path = self.path / file
        if not (path.is_file() and os.access(path, os.R_OK)):
            return b""
        with path.open("rb") as content:
            return content.read(_HEAD_BYTES)

    def passed_over(self, used: Iterable[Path], why: str) -> tuple[str, ...]:
        """Return a note that names all but the `used` files, if there are any others."""
        reasons = dict.fromkeys(sorted(set(self.files) - set(used)), why) | self._skipped
        names = listed(f"{_as_cell(path)} ({reason})" for path, reason in reasons.items())
        return (f"passed over {names}",) if names else ()


def picture_files(folder: Folder) -> list[Path]:
    return [
        path
        for path in folder.files
        if path.suffix.lower() in PICTURE_SUFFIXES or is_picture(folder.head(path))
    ]


def read_picture_folder(folder: Folder, pictures: list[Path], check_size: SizeCheck) -> Table:
    """The table has each file's path and its folder, which is often the class and so no feature."""
    notes = folder.passed_over(pictures, "no picture")
    if not pictures:
        raise InputError(
            f"{folder.path} is a folder with no pictures, such as .jpg or .png files, and no "
            f"Parquet files{''.join(f': {note}' for note in notes)}."
        )
    check_size(len(pictures), [PATH_COLUMN])
    pictures = sorted(pictures, key=Path.as_posix)
    cells = list(map(_as_cell, pictures))
    columns = {PATH_COLUMN: cells}
    kinds = {PATH_COLUMN: IMAGE}
    if any(path.parent.name for path in pictures):
        columns[FOLDER_COLUMN] = [cell.rpartition("/")[0] for cell in cells]
        kinds[FOLDER_COLUMN] = "where a picture lies"
    paths = {cell: folder.path / path for cell, path in zip(cells, pictures, strict=True)}
    more = {"folder": folder.path, "kinds": kinds, "paths": paths, "notes": notes}
    return Table.from_frame(pd.DataFrame(columns), str(folder.path), **more)


def _as_cell(path: Path) -> str:
    r"""A byte that is not UTF-8 is written as \xe9, so that the name can be shown and saved."""
    name = path.as_posix().encode(errors="surrogateescape").decode(errors="backslashreplace")
    return name.strip()
