"""The most that is read of a file. It needs no heavy library, so a refusal can come at once."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from alcs_cdtm.errors import InputError

MAX_FILE_BYTES = 500_000_000
GZIP_START, ZIP_START = b"\x1f\x8b", b"PK\x03\x04"


def check_bytes(source: object, n_bytes: int) -> None:
    if n_bytes > MAX_FILE_BYTES:
        raise InputError(
            f"{source} holds more than {MAX_FILE_BYTES / 1e6:,.0f} MB once unpacked, the most that "
            "is read. Use a sample of its rows, or pass an array from Python."
        )


def check_file(path: Path) -> None:
    """Refuse a file by the size that it states. A damaged one is left for its reader to name."""
    if not path.is_file():
        return
    with suppress(OSError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError):
        check_bytes(path, path.stat().st_size)
        with path.open("rb") as file:
            start = file.read(len(ZIP_START))
            file.seek(-len(start), io.SEEK_END)
            stated = int.from_bytes(file.read(), "little")
        if start == ZIP_START:
            with suppress(UnicodeError), zipfile.ZipFile(path) as archive:
                check_bytes(path, sum(entry.file_size for entry in archive.infolist()))
        elif start.startswith(GZIP_START) and stated > MAX_FILE_BYTES:
            for _ in blocks_within_limit(gzip.GzipFile(path), path):
                pass  # a file that was cut short states any size, so count


def blocks_within_limit(stream: io.BufferedIOBase, source: object) -> Iterator[bytes]:
    n_bytes = 0
    with stream:
        while block := stream.read(2**20):
            n_bytes += len(block)
            check_bytes(source, n_bytes)
            yield block
