"""The built-in datasets by name: most are shipped, and the others are downloaded on first use."""

import gzip
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import yaml

from alcs_cdtm.bundled import bundled
from alcs_cdtm.data.dataset import Dataset, read_dataset
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.features.encoders import vector_cache
from alcs_cdtm.features.encoders.pictures import DEFAULT_MODEL
from alcs_cdtm.features.encoders.record import EncoderUnavailable, require_extra
from alcs_cdtm.io.reader import read_table

DATA_VARIABLE = "ALCS_CDTM_DATA"
_YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)  # ten times as fast
_CONNECT_SECONDS = 3
_SILENCE_SECONDS = 20  # how long a server that took the call may send nothing
_PAUSES_SECONDS = (0.5, 2)  # before each new attempt
_TEMPORARY_STATUSES = {408, 429, 500, 502, 503, 504}

# Fashion-MNIST
_LABEL_FILE = "train-labels-idx1-ubyte.gz"
_CLASSES = (
    *("t-shirt", "trouser", "pullover", "dress", "coat"),
    *("sandal", "shirt", "sneaker", "bag", "ankle-boot"),
)
_SIDE = 28
_PICTURES_START, _LABELS_START = 16, 8  # the bytes in each file's header


class DatasetUnavailable(InputError):
    """A dataset that is not shipped could be neither found nor downloaded.

    Examples
    --------
    >>> from alcs_cdtm.data import DatasetUnavailable, load_dataset
    >>> try:
    ...     dataset = load_dataset("glass")
    ... except DatasetUnavailable as error:
    ...     advice = str(error)  # where to get the file, and where to put it
    """


@dataclass(frozen=True)
class CatalogEntry:
    """One dataset of datasets/catalog.yaml, whose first lines explain the fields."""

    name: str
    group: str
    file: str
    source: str
    credit: str
    licence: str
    rows: int
    features: int
    class_counts: dict[str, int]
    digest: str | None = None
    url: str | None = None
    sha256: str | None = None
    label: str | None = None
    id: str | None = None
    prepare: bool = False
    ignore: tuple[str, ...] = ()
    feature_names: tuple[str, ...] = ()
    thinned: bool = False
    installed: str | None = None

    @property
    def bundled(self) -> bool:
        return self.url is None and self.installed is None


@cache
def catalog() -> dict[str, CatalogEntry]:
    """Return every built-in dataset's entry, by name."""
    entries = yaml.load(bundled("datasets/catalog.yaml").read_bytes(), _YAML_LOADER)
    return {name: CatalogEntry(name, **fields) for name, fields in entries.items()}


def load_dataset(name: str) -> Dataset:
    """Return a built-in dataset, whatever the letter case of its name.

    One that is not shipped is looked for in the folder ``ALCS_CDTM_DATA``, then in the user's
    cache, and is then downloaded. If all of that fails, `DatasetUnavailable` is raised.

    Examples
    --------
    >>> from alcs_cdtm.data import load_dataset
    >>> load_dataset("glass").X.shape
    (214, 9)
    """
    entry = find_entry(name)
    try:
        return _read_verified(entry, local_file(entry) or _download(entry))
    except EncoderUnavailable as error:
        raise DatasetUnavailable(f"The dataset '{entry.name}' cannot be encoded. {error}") from None


def find_entry(name: str) -> CatalogEntry:
    if not (entry := catalog().get(name.casefold())):
        raise InputError(f"Unknown dataset '{name}'. {suggestion(name, catalog())}")
    return entry


def group_members(name: str) -> list[str]:
    """Return the datasets of a group, such as keel; none if there is no such group."""
    return [entry.name for entry in catalog().values() if entry.group == name.casefold()]


def dataset_rows(name: str) -> list[Sequence[object]]:
    """Return a header and the rows of a built-in dataset, with the label last.

    A table that is to be prepared keeps its own column names, id, categories and blanks.
    """
    entry = find_entry(name)
    if not entry.prepare:
        dataset = load_dataset(name)
        labelled = zip(dataset.X.tolist(), dataset.y, strict=True)
        body = ([*row, dataset.classes[code]] for row, code in labelled)
        return [[*dataset.feature_names, "class"], *body]
    table = read_table(_verified_source(entry, local_file(entry) or _download(entry)))
    names = [column for column in table if column not in (*entry.ignore, entry.label)]
    names.append(str(entry.label))
    columns = [table[column].tolist() for column in names]
    if entry.installed:
        columns[0] = [str(table.path_of(cell)) for cell in columns[0]]
    rows = list(zip(*columns, strict=True))
    return [names, *(rows[row] for row in _kept_rows(entry, np.array(columns[-1])))]


def local_file(entry: CatalogEntry) -> Path | None:
    """Return the dataset's file if it can be had without the network."""
    if entry.bundled:
        return bundled("datasets") / entry.file
    folders = []
    if supplied := os.environ.get(DATA_VARIABLE):
        folders.append(Path(supplied).expanduser())
    if entry.installed:
        folders.append(Path(entry.installed))
    paths = (folder / entry.file for folder in (*folders, _download_folder()))
    return next((path for path in paths if path.is_file()), None)


def _download_folder() -> Path:
    import pooch

    return Path(pooch.os_cache("alcs-cdtm"))


def _wrong_file(entry: CatalogEntry, path: Path) -> InputError:
    return InputError(
        f"{path} does not hold the values of the dataset '{entry.name}'. Delete it, or replace "
        f"it with the file from {entry.url or 'a fresh installation'}."
    )


def _verified_source(entry: CatalogEntry, path: Path) -> Path:
    """Check a file whose bytes are pinned, and return what the reader takes."""
    if not entry.digest and hashlib.sha256(path.read_bytes()).hexdigest() != entry.sha256:
        raise _wrong_file(entry, path)
    return _fashion_mnist_folder(entry, path) if entry.installed else path


def _kept_rows(entry: CatalogEntry, labels: np.ndarray) -> np.ndarray:
    """Return all rows, or of a thinned dataset evenly spaced ones of each class."""
    if not entry.thinned:
        return np.arange(len(labels))
    by_class = ((np.flatnonzero(labels == name), n) for name, n in entry.class_counts.items())
    return np.sort(np.concatenate([rows[np.arange(n) * len(rows) // n] for rows, n in by_class]))


def _read_verified(entry: CatalogEntry, path: Path) -> Dataset:
    ignore = [*entry.ignore, entry.id] if entry.id else entry.ignore
    dataset = read_dataset(
        _verified_source(entry, path),
        name=entry.name,
        label=entry.label,
        ignore=ignore,
        prepare=entry.prepare,
    )
    if entry.digest and dataset.digest != entry.digest:
        raise _wrong_file(entry, path)
    if entry.thinned:
        rows = _kept_rows(entry, np.array(dataset.classes)[dataset.y])
        dataset = replace(dataset, X=dataset.X[rows], y=dataset.y[rows])
    return replace(dataset, feature_names=tuple(entry.feature_names) or dataset.feature_names)


def _download(entry: CatalogEntry) -> Path:
    if entry.installed:
        raise DatasetUnavailable(
            f"The dataset '{entry.name}' is not installed. Get it from {entry.source}, or set "
            f"{DATA_VARIABLE} to a folder with {entry.file} and its labels."
        )
    # Imported here because pooch brings in an HTTP stack that most runs never need.
    import pooch

    def fetch_verified(url: str, aside: str, _: object) -> None:
        # pooch moves the file into the cache only if this returns, so nothing wrong is kept.
        _fetch(url, aside)
        if entry.digest:
            _read_verified(entry, Path(aside))
        else:
            _verified_source(entry, Path(aside))

    store = pooch.create(
        _download_folder(), "", registry={entry.file: entry.sha256}, urls={entry.file: entry.url}
    )
    level = pooch.get_logger().level
    pooch.get_logger().setLevel("ERROR")
    try:
        path = store.fetch(entry.file, downloader=fetch_verified)
    except (OSError, ValueError) as error:
        cause = type(error).__name__ if isinstance(error, OSError) else "other contents came back"
        raise DatasetUnavailable(
            f"The dataset '{entry.name}' could not be downloaded from "
            f"{urlsplit(entry.url or '').netloc} ({cause}). Save {entry.url} as {entry.file} in a "
            f"folder, and set {DATA_VARIABLE} to that folder."
        ) from None
    finally:
        pooch.get_logger().setLevel(level)
    return Path(path)


def _fetch(url: str, destination: str) -> None:
    """Download a file, trying again if a server is there but busy."""
    import pooch

    download = pooch.HTTPDownloader(timeout=(_CONNECT_SECONDS, _SILENCE_SECONDS))
    for pause in _PAUSES_SECONDS:
        try:
            return download(url, destination, None)
        except OSError as error:
            if not _is_temporary(error):
                raise
        time.sleep(pause)
    return download(url, destination, None)


def _is_temporary(error: OSError) -> bool:
    """Tell a busy server or a cut transfer from a missing network or file."""
    from requests import exceptions
    from urllib3.exceptions import ProtocolError, ReadTimeoutError

    if isinstance(error, exceptions.HTTPError):
        return getattr(error.response, "status_code", None) in _TEMPORARY_STATUSES
    return any(isinstance(cause, ProtocolError | ReadTimeoutError) for cause in error.args)


def _fashion_mnist_folder(entry: CatalogEntry, pictures: Path) -> Path:
    """Unpack the first pictures of each class into the cache, to be read as a user's folder is."""
    require_extra("images", DEFAULT_MODEL)
    from PIL import Image

    folder = vector_cache.cache_folder() / entry.name
    if folder.is_dir():
        return folder
    if not pictures.with_name(_LABEL_FILE).is_file():
        raise InputError(f"{_LABEL_FILE} must lie beside {pictures}.")
    pixels = _idx_values(pictures, _PICTURES_START).reshape(-1, _SIDE, _SIDE)
    labels = _idx_values(pictures.with_name(_LABEL_FILE), _LABELS_START)
    folder.parent.mkdir(parents=True, exist_ok=True)
    aside = Path(tempfile.mkdtemp(dir=folder.parent))
    for label, count in entry.class_counts.items():
        (aside / label).mkdir()
        for row in np.flatnonzero(labels == _CLASSES.index(label))[:count]:
            Image.fromarray(pixels[row]).save(aside / label / f"{row:05}.png")
    with suppress(OSError):  # another process was first
        aside.rename(folder)
    shutil.rmtree(aside, ignore_errors=True)
    return folder


def _idx_values(path: Path, start: int) -> np.ndarray:
    return np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=start)
