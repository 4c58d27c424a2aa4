"""A folder of pictures as a table: each file's path, and the folder that it lies in."""

import os
from pathlib import Path, PurePosixPath

import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import SizeCheck
from alcs_cdtm.io.kinds import IMAGE
from alcs_cdtm.io.table import Table

PATH_COLUMN, FOLDER_COLUMN = "image", "folder"
# HEIC is not read, but whoever has such files should be told so.
_SUFFIXES = {
    *(".jpg", ".jpeg", ".jfif", ".png", ".webp", ".gif", ".bmp", ".tif", ".tiff", ".avif"),
    *(".ppm", ".pgm", ".pbm", ".heic", ".heif"),
}


def read_picture_folder(folder: Path, check_size: SizeCheck) -> Table:
    """Hidden files are passed over. A folder's name is often the class, so it is no feature."""
    paths = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        inside = PurePosixPath(Path(parent).relative_to(folder).as_posix())
        paths += [
            inside / name
            for name in files
            if not name.startswith(".") and Path(name).suffix.lower() in _SUFFIXES
        ]
    if not paths:
        raise InputError(f"{folder} is a folder with no pictures, such as .jpg or .png files.")
    check_size(len(paths), [PATH_COLUMN])
    paths.sort(key=str)
    columns = {PATH_COLUMN: list(map(str, paths))}
    kinds = {PATH_COLUMN: IMAGE}
    if any(path.parent.name for path in paths):
        columns[FOLDER_COLUMN] = [str(path.parent) if path.parent.name else "" for path in paths]
        kinds[FOLDER_COLUMN] = "where a picture lies"
    return Table.from_frame(pd.DataFrame(columns), str(folder), folder=folder, kinds=kinds)
