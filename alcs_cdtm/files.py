"""The one guard and the one safe write that every output goes through."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from alcs_cdtm.errors import InputError

_PICKS_START = b"dataset,method,repeat,fold,step,row,label"  # a run's picks.csv
_JOURNAL_START = re.compile(rb'\{"version": \d+, "pool"')
_HEAD_BYTES = 4096


def check_output(path: Path, inputs: Iterable[Path | None] = (), *, labels: bool = False) -> None:
    """Refuse to write over an input, a journal, or a label file unless writing `labels`."""
    for other in filter(None, inputs):
        if real(path) == real(other) or (path.exists() and other.exists() and path.samefile(other)):
            raise InputError(f"Writing {path} would overwrite a file in use. Choose another name.")
    if not path.is_file():
        return
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if _JOURNAL_START.match(head):
        raise InputError(f"Writing {path} would overwrite a journal. Choose another name.")
    names = header_names(head)
    is_our_output = b"prediction" in names or head.startswith(_PICKS_START)
    holds_labels = b"label" in names and not is_our_output
    if not labels and (journal_path(path).exists() or holds_labels):
        raise InputError(f"{path} is a label file, so it is not overwritten. Choose another name.")


def check_folder(path: Path) -> None:
    """Refuse, before any work, a file that could not be created."""
    folder = path.parent
    if not folder.is_dir():
        raise InputError(f"There is no folder {path.parent} to write {path.name} in. Create it.")
    is_device = path.exists() and not path.is_file()
    if not (is_device or os.access(folder, os.W_OK)):
        raise InputError(f"{path} cannot be written: its folder is read-only.")


def check_not_open(path: Path) -> None:
    """Refuse a sheet that Excel or LibreOffice has marked as open."""
    for marker in (f"~${path.name}", f".~lock.{path.name}#"):
        if path.exists() and path.with_name(marker).exists():
            raise InputError(
                f"{path} is open in a spreadsheet program. Save and close it, and run this again. "
                f"If it is not open, delete {marker}."
            )


def default_output_path(path: Path, ending: str) -> Path:
    """Return a default output: for pool.csv.gz and the ending labels.csv, pool.labels.csv."""
    return path.with_name(f"{Path(path.name.removesuffix('.gz')).stem}.{ending}")


def journal_path(labels: Path) -> Path:
    return labels.with_name(f"{labels.name}.journal")


def header_names(head: bytes) -> set[bytes]:
    """Return the column names on the first line of a text, in lower case."""
    first_line = re.split(rb"[\r\n]", head.lower())[0]
    return {name.strip(b'\xef\xbb\xbf" ') for name in re.split(rb"[,;\t]", first_line)}


def real(path: Path) -> Path:
    """Follow links. Unlike `Path.resolve`, leave a loop for the system to report."""
    return Path(os.path.realpath(path))


def write_atomically(path: Path, content: str | bytes, *, like: Path | None = None) -> None:
    """Write beside `path`, flush to the disk, then rename over it. Text is UTF-8.

    The file keeps its permissions, or gets those of `like`. A link keeps leading to it.
    """
    data = content.encode() if isinstance(content, str) else content
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(data)
            return
        target = real(path)
        aside = target.with_name(f".{target.name[:100]}.{os.getpid()}.tmp")
        try:
            with aside.open("wb") as file:
                if like or target.exists():
                    shutil.copymode(like or target, aside)
                file.write(data)
                file.flush()
                sync_to_disk(file.fileno())
            aside.replace(target)
        finally:
            with suppress(OSError):
                aside.unlink()
    # The rename must survive a power cut too. Windows cannot open a folder, and needs no such step.
    with suppress(OSError):
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            sync_to_disk(descriptor)
        finally:
            os.close(descriptor)


def sync_to_disk(descriptor: int) -> None:
    """Return once what was written is on the disk. On macOS, `fsync` stops at the drive's cache."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # some file systems, such as a network's, offer only fsync
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a system error into one line that names the user's file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        # On Windows, a spreadsheet program locks the file that it shows.
        may_be_open = isinstance(error, PermissionError) and path.exists()
        advice = " If it is open in another program, close it and try again." if may_be_open else ""
        raise InputError(f"{path} cannot be written: {error.strerror}.{advice}") from error
