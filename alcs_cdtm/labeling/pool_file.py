"""Opening a pool with its labels: the one way in for `label`, `predict` and the page.

Nothing here loads a selector or a learner, so a pool that is too large is refused quickly.
"""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.encoders.record import NO_MODEL
from alcs_cdtm.features.schema import FeatureOptions, Schema
from alcs_cdtm.files import check_folder, check_output, default_output_path, journal_path, real
from alcs_cdtm.io.formats.file import ReadOptions
from alcs_cdtm.io.joined_table import joined_pool
from alcs_cdtm.io.kinds import IMAGE, find_id
from alcs_cdtm.io.labels import Labels, read_labels
from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.references import read_references, reference_columns, text_columns
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.class_names import lookalike
from alcs_cdtm.labeling.screening.duplicates import duplicate_groups
from alcs_cdtm.labeling.store.answers import FileStore
from alcs_cdtm.labeling.store.fingerprint import Fingerprint
from alcs_cdtm.labeling.store.journal import Journal, load_journal
from alcs_cdtm.labeling.store.settings import OwnVectors, Settings, name_from, named_in
from alcs_cdtm.labeling.store.version1 import old_spellings
from alcs_cdtm.limits import check_limits
from alcs_cdtm.registry import DEFAULT_SELECTOR, SEEKER, find_selector
from alcs_cdtm.wording import listed


@dataclass
class PoolFile:
    """A pool's `table`, and its `settings`: the options given now over the `saved_settings`.

    Call `learn_schema` and then `label_store`, as the labels are matched by the id that is found.
    """

    path: Path
    reading: ReadOptions | None
    table: Table
    label_path: Path | None
    journal: Journal | None
    saved_settings: Settings
    settings: Settings
    oracle: str | None
    encoder: str | None
    embeddings: Path | None
    more_paths: Sequence[Path] = ()  # the files whose rows follow those of the first
    schema: Schema | None = None  # once it is learned

    @property
    def paths(self) -> list[Path]:
        return [self.path, *self.more_paths]

    @property
    def method(self) -> str:
        """The name of the selector that chooses the rows to label."""
        return find_selector(self.settings.method or DEFAULT_SELECTOR)[0]

    @property
    def n_classes(self) -> int:
        if self.settings.classes is None:
            raise InputError(
                "Give `classes`, the number of classes you expect (a guess will do), or their "
                "names with commas between them."
            )
        return self.settings.classes

    @property
    def earlier_preparation(self) -> FeatureOptions | None:
        """How the columns were prepared when the pool was last labelled, if it ever was."""
        return self.saved_settings.preparation if self.journal and self.journal.pool else None

    @property
    def sought(self) -> str | None:
        """The class that is screened for, if the pool's method is the one that screens."""
        return self.settings.positive if self.settings.method == SEEKER else None

    @cached_property
    def holds_references(self) -> bool:
        """Whether the rows are read as references. A pool that an earlier release began is not."""
        earlier = self.earlier_preparation
        return (earlier is None or earlier.references) and bool(reference_columns(self.table))

    @property
    def joins_duplicates(self) -> bool:
        return self.holds_references and not self.settings.keep_duplicates

    @cached_property
    def duplicate_groups(self) -> list[list[int]]:
        """The rows of each reference that the pool holds more than once."""
        return duplicate_groups(read_references(self.table)) if self.joins_duplicates else []

    def labels_in(self, column: str) -> Labels:
        """Return the labels in one of the pool's columns, under the classes' present names."""
        return read_labels(self.table, column).renamed(self.settings.renamed)

    def learn_schema(
        self, preparation: FeatureOptions, accept_changes: bool
    ) -> tuple[Table, Schema]:
        """Return the table with the user's vectors, and its schema. The settings record both."""
        settings = self.settings
        table = self.with_own_vectors(accept_changes)
        self.schema = schema = Schema.learn(
            table,
            ignore=settings.no_features(),
            declared=settings.declared_kinds(),
            options=preparation,
            choice=EncoderChoice(self.encoder, settings.encoders, accept_changes),
        )
        if schema.named(IMAGE) and len({path.resolve().parent for path in self.paths}) > 1:
            raise InputError(
                "Tables that name pictures can be one pool only if they share a folder."
            )
        settings.image = list(dict.fromkeys([*settings.image, *schema.named(IMAGE)]))
        settings.id = settings.id or find_id(table, [*schema.ids, *settings.image])
        settings.encoders = self.saved_settings.encoders | schema.encoders
        return table, schema

    def encoder_changes(self) -> list[str]:
        """Return a note on each encoder, or file of vectors, that replaces the last run's."""
        notes = []
        for kind, now in self.settings.encoders.items():
            was = self.saved_settings.encoders.get(kind, now)
            if was.identity != now.identity:
                model = was.sha256[:12] or "no model"
                notes.append(f"The encoder was {was.name} ({model}); {now.name} takes over.")
        old, new = self.saved_settings.vectors, self.settings.vectors
        if old and new and old.sha256 != new.sha256:
            notes.append(f"The vectors in {new.file} take over from those of the last run.")
        return notes

    def label_store(
        self,
        accept_changes: bool,
        labeller: str | None = None,
        *,
        takes_an_earlier_pool: bool = False,
    ) -> FileStore:
        """Match the label file to the pool's rows as they are now. Nothing is written yet."""
        assert self.label_path and self.journal
        return FileStore(
            self.label_path,
            self.journal,
            self.table,
            self.settings,
            labeller=labeller,
            accept_changes=accept_changes,
            takes_an_earlier_pool=takes_an_earlier_pool,
        )

    def read_again(self) -> "PoolFile":
        return open_for_labeling(
            self.path, self.label_path, reading=self.reading, oracle=self.oracle
        )

    def with_own_vectors(self, accept_changes: bool) -> Table:
        """Add the vectors that are named now, or else those of the last run, to the table."""
        path, earlier = self.embeddings, self.settings.vectors
        if not path and earlier and self.label_path:
            path = real(self.label_path).parent / earlier.file
            if not path.is_file():
                raise InputError(
                    f"The pool was labelled with the vectors in {path}, which is gone. Say where "
                    "they are now with `embeddings`."
                )
        table = with_vectors(self.table, path)
        if path and self.label_path and table.vectors is not None:
            records = Fingerprint.of(table, self.settings.label, None).hashes("records")
            now = OwnVectors(
                file=name_from(path, self.label_path),
                sha256=hashlib.sha256(table.vectors.data).hexdigest(),
                order=hashlib.sha256(records.data).hexdigest(),
            )
            if earlier and earlier.file == now.file and not accept_changes:
                _check_in_step(earlier, now, path)
            self.settings.vectors = now
        return table


def open_pool(
    path: Path,
    label_path: Path | None,
    options: Mapping[str, Any],
    reading: ReadOptions | None = None,
    *,
    more_paths: Sequence[Path] = (),
    oracle: str | None = None,
    check_size: Callable[[Settings, int, int], None] | None = None,
    revise_options: Callable[[Table], Mapping[str, Any]] | None = None,
) -> PoolFile:
    """Read a pool and the journal of its label file, if it has one, once each.

    `options` are keys of `Settings`, `encoder` and `embeddings`. The `oracle` column is hidden from
    people and models. `check_size` is given the saved settings and the numbers of rows and
    features, as early as the file's format allows. `revise_options` returns the options that must
    first see the table. The rows of `more_paths`, by default the last run's, come after the first
    file's.
    """
    options = dict(options)
    encoder, embeddings = options.pop("encoder", None), options.pop("embeddings", None)
    journal = load_journal(label_path) if label_path else None
    saved = journal.settings if journal else Settings()
    named = {*named_in(options), *saved.named_columns()}
    if oracle:
        named.add(oracle)

    def check_shape(n_rows: int, names: Sequence[str]) -> None:
        if check_size:
            check_size(saved, n_rows, max(len(names) - len(named), 1))

    if label_path:
        more_paths = more_paths or _remembered_paths(path, label_path, saved)
        options["more_files"] = [name_from(each, label_path) for each in more_paths]
    paths = [path, *more_paths]
    _check_several(paths)
    table = joined_pool(
        [read_table(each, reading, expected=named, check_size=check_shape) for each in paths]
    )
    if journal and journal.pool and not saved.preparation.containers:
        # A pool that an earlier release began keeps its cells, its ids and its classes.
        table = table.with_containers_as_text()
    if revise_options:
        options |= revise_options(table)
    settings = saved.merged(table, options)
    if oracle and (oracle := table.resolve_name(oracle)) not in settings.hidden:
        settings.hidden.append(oracle)
    if journal and journal.version == 1:
        settings.renamed |= old_spellings(table, settings, journal.answers.values())
    return PoolFile(
        path,
        reading,
        table,
        label_path,
        journal,
        saved,
        settings,
        oracle,
        encoder,
        embeddings,
        more_paths,
    )


def _remembered_paths(path: Path, label_path: Path, saved: Settings) -> list[Path]:
    paths = [Path(os.path.normpath(label_path.parent / name)) for name in saved.more_files]
    if gone := [each for each in paths if not each.exists()]:
        raise InputError(
            f"The labels in {label_path} are also for the rows of {listed(gone)}, which is gone. "
            f"Put it back, or give 'label' all the pool's files, with {path} first."
        )
    return paths


def _check_several(paths: Sequence[Path]) -> None:
    for place, path in enumerate(paths[1:], start=1):
        if any(path.samefile(earlier) for earlier in paths[:place]):
            raise InputError(f"{path} is named twice. Name each of the pool's files once.")
        if path.is_dir() or paths[0].is_dir():
            raise InputError("A folder is a pool by itself. Put all its files in one folder.")
        if journal_path(path).exists():
            raise InputError(f"{path} is a label file, not a part of the pool. Name it with `out`.")


def open_for_labeling(
    path: Path,
    label_path: Path | None = None,
    options: Mapping[str, Any] | None = None,
    *,
    more_paths: Sequence[Path] = (),
    reading: ReadOptions | None = None,
    oracle: str | None = None,
) -> PoolFile:
    """Open a pool whose label file will be written, and settle the method that chooses its rows."""
    if label_path is None:
        _refuse_reordered_files(path, more_paths)
    label_path = _label_path(path, label_path)
    options = dict(options or {})
    check_output(label_path, [options.get("embeddings"), *more_paths], labels=True)
    is_method_named = bool(options.get("method") and options.get("positive"))
    if options.get("method"):
        options["method"] = find_selector(options["method"])[0]
    elif options.get("positive"):
        options["method"] = SEEKER
    if options.get("method") != SEEKER:
        options.pop("positive", None)

    def check_size(saved: Settings, n_rows: int, n_features: int) -> None:
        name = options.get("method") or saved.method or DEFAULT_SELECTOR
        method, entry = find_selector(name)
        check_limits(method, entry.limits, n_rows, n_features, is_selector=True)

    pool = open_pool(
        path,
        label_path,
        options,
        reading,
        more_paths=more_paths,
        oracle=oracle,
        check_size=check_size,
    )
    settings = pool.settings
    if settings.label and settings.label == pool.oracle:
        raise InputError("`label` and `oracle` name the same column: nothing is left to ask.")
    settings.method = pool.method
    is_screening = pool.sought is not None
    if not is_screening and (given := [key for key in ("recall", "words") if options.get(key)]):
        mend = (
            "Leave `method` out"
            if is_method_named
            else "Name the class to look for with `positive`"
        )
        raise InputError(f"`{given[0]}` is for screening. {mend}.")
    _refuse_misspelt_positive(pool)
    is_encoder_open = not (pool.encoder or settings.encoders or pool.embeddings or settings.vectors)
    if is_screening and is_encoder_open and pool.holds_references and _reads_abstracts(pool):
        pool.encoder = NO_MODEL  # a sentence model takes minutes, and adds nothing to this order
    if settings.classes is None and pool.method == SEEKER:
        settings.classes = 2
    settings.classes = pool.n_classes
    return pool


def _refuse_misspelt_positive(pool: PoolFile) -> None:
    earlier, now = pool.saved_settings.positive, pool.settings.positive
    labels = set(pool.journal.answers.values()) if pool.journal else set()
    if earlier and now and earlier in labels and now not in labels and lookalike(now, [earlier]):
        raise InputError(
            f"No label is '{now}', and the screening so far looked for '{earlier}'. Give that as "
            "`positive`, or change its name with `rename`."
        )


def _refuse_reordered_files(path: Path, more_paths: Sequence[Path]) -> None:
    """The label file is named after the first file, so another order would silently start over."""
    if default_output_path(path, "labels.csv").exists():
        return
    for other in more_paths:
        if (labels := default_output_path(other, "labels.csv")).exists():
            raise InputError(
                f"{labels} holds labels for {other}. To go on with them, name {other} first. To "
                "start afresh, name a new label file with `out`."
            )


def _reads_abstracts(pool: PoolFile) -> bool:
    abstracts = reference_columns(pool.table).get("abstract")
    return abstracts in set(text_columns(pool.table)) - pool.settings.no_features()


def _label_path(pool: Path, out: Path | None) -> Path:
    out = out or default_output_path(pool, "labels.csv")
    check_folder(out)
    check_output(out, [pool], labels=True)
    if out.suffix.lower() in (".xlsx", ".tsv", ".gz", ".parquet", ".jsonl"):
        raise InputError("The label file is CSV, so name it *.csv. For a workbook, use `batch`.")
    if real(journal_path(out)) == real(pool):
        raise InputError(f"The journal of {out} would overwrite the pool. Choose another name.")
    return out


def _check_in_step(earlier: OwnVectors, now: OwnVectors, path: Path) -> None:
    """A pool and its vectors may change together, as when rows are added, but not alone."""
    if earlier.sha256 != now.sha256 and earlier.order == now.order:
        raise InputError(
            f"{path} holds other vectors than when the pool was last labelled. Put those back, or "
            "go on with these: `accept_changes`."
        )
    if earlier.sha256 == now.sha256 and earlier.order != now.order:
        raise InputError(
            f"The pool has changed, and {path} has not. If rows were sorted, sort the vectors "
            "alike. If each row still has its own, go on: `accept_changes`."
        )
