"""A file's bytes with the user's options: what every format's reader is given."""

import codecs
import gzip
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.file_size import GZIP_START, ZIP_START, blocks_within_limit, check_bytes

SizeCheck = Callable[[int, Sequence[str]], None]

_HEAD_BYTES = 4096
# Bells, backspaces and escapes stray into text; the other control codes hardly ever do.
_BINARY = re.compile(rb"[\x00-\x06\x0e-\x19\x1c-\x1f]")
_OPENING_FENCE = re.compile(rb"```\w*(?=[\r\n])")
_WIDE_TEXT = re.compile(rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){4}|(?:\0[^\0]){4}")


def any_size(n_rows: int, names: Sequence[str]) -> None:
    """The `SizeCheck` that refuses nothing."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file.

    Attributes
    ----------
    header : whether the first row holds names. By default the cells decide.
    encoding : the encoding of a text file.
    sheet : the sheet of a workbook that holds several tables.
    has_encoding_option : whether the user can name this file's encoding, so a refusal may say so.
    keeps_summary_row : the caller deals with a last row such as "Total", which is else refused.
    """

    header: bool | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    has_encoding_option: bool = True
    keeps_summary_row: bool = False


@dataclass(frozen=True)
class File:
    """A file's unpacked `data`, and what its reader should know.

    Attributes
    ----------
    source : the file's name in messages.
    expected : column names that the caller looks for. A first row with one of them is the header.
    check_size : gets the number of rows and the column names as early as they are known.
    may_be_numbers : the `expected` columns whose text is not needed. In a large file the other
        expected columns keep their text, while columns of decimals are kept only as numbers.
    text_column : the only column of the model that the file is for, if that is free text.
    """

    source: str
    data: bytes
    reading: ReadOptions
    expected: Collection[str] = ()
    check_size: SizeCheck = any_size
    may_be_numbers: Collection[str] = ()
    text_column: str | None = None

    def has_suffix(self, *suffixes: str) -> bool:
        """Return whether the name ends with one of the suffixes, before any .gz."""
        return self.source.lower().removesuffix(".gz").endswith(suffixes)

    @cached_property
    def members(self) -> list[str]:
        """The names in a zip archive; none for any other file."""
        if not self.data.startswith(ZIP_START):
            return []
        try:
            entries = zipfile.ZipFile(io.BytesIO(self.data)).infolist()
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise damaged(self.source, "an xlsx workbook", error) from None
        check_bytes(self.source, sum(entry.file_size for entry in entries))
        return [entry.filename for entry in entries]

    @property
    def is_text(self) -> bool:
        head = self.data[:_HEAD_BYTES].rstrip(b"\0")
        if _WIDE_TEXT.match(head) or self._codec.startswith(("utf-16", "utf-32")):
            return True
        return len(_BINARY.findall(head)) <= 1 + len(head) // 50 and head[:4] != b"%PDF"

    @cached_property
    def utf8(self) -> bytes:
        """The text as UTF-8, its accents composed, with no byte-order mark."""
        if self._codec == "utf-8" and self.data.isascii():
            text = self.data
        else:
            text = unicodedata.normalize("NFC", self._decode().removeprefix("\ufeff")).encode()
        if text.count(b"\0", 0, 6) > 1:
            raise InputError(f"{self.source} needs another `encoding`, such as utf-16-le.")
        if (opening := _OPENING_FENCE.match(text)) and text.rstrip().endswith(b"```"):
            return text[opening.end() :].rstrip()[:-3]  # copied from Markdown; the lines stay
        return text

    def lines(self) -> io.TextIOWrapper:
        """Return the text's lines, whatever their ends."""
        return io.TextIOWrapper(io.BytesIO(self.utf8), encoding="utf-8")

    @property
    def _codec(self) -> str:
        try:
            return codecs.lookup(self.reading.encoding).name
        except LookupError:
            return ""

    def _decode(self) -> str:
        encoding = self.reading.encoding
        try:
            return self.data.decode(encoding)
        except LookupError:
            raise InputError(f"Unknown encoding '{encoding}'. Try cp1252 or utf-16.") from None
        except UnicodeError as error:
            before = self.data[: getattr(error, "start", 0)].decode(encoding, errors="replace")
            line = 1 + len(re.findall(r"\r\n?|\n", before))
            advice = "Save the file as 'CSV UTF-8'"
            if self.reading.has_encoding_option and self._codec == "utf-8":
                advice += (
                    ", or name its `encoding`: cp1252 for Western Windows text, utf-16 for "
                    "'Unicode text'"
                )
            elif self.reading.has_encoding_option:
                advice += " and leave `encoding` out, or name the one that it was saved in"
            raise InputError(
                f"{self.source}, line {line} is not text in the encoding {encoding}. {advice}."
            ) from None


def damaged(source: object, kind: str, error: BaseException) -> InputError:
    reason = str(error).partition("\n")[0][:200]
    return InputError(f"{source} is damaged, or is not {kind} ({reason}). Save it again.")


def read_bytes(path: Path) -> bytes:
    """Return a file's content, unpacked if it is gzipped."""
    try:
        check_bytes(path, path.stat().st_size)
        data = path.read_bytes() if path.is_file() else _up_to_the_limit(path.open("rb"), path)
        if data.startswith(GZIP_START):
            data = _up_to_the_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), path)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file ({error}). Get a whole copy.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    return data


def _up_to_the_limit(stream: io.BufferedIOBase, path: Path) -> bytes:
    content = io.BytesIO()
    content.writelines(blocks_within_limit(stream, path))
    return content.getvalue()
