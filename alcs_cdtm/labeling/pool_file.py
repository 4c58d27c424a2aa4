"""A pool that is a file, with its settings. No selector is loaded yet, so refusals are quick."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.files import beside, check_folder, check_output, journal_path, real
from alcs_cdtm.io.formats.file import Reading
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.labeling.first_journal import old_spellings
from alcs_cdtm.labeling.saved_labels import load_journal
from alcs_cdtm.labeling.settings import named_in
from alcs_cdtm.limits import check_limits
from alcs_cdtm.registry import DEFAULT_SELECTOR, SEEKER, SELECTORS, canonical_name


class PoolFile:
    """The `table` in `path`, and its `settings`: the `options` over the `remembered` ones."""

    def __init__(
        self,
        path: Path,
        out: Path | None = None,
        options: Mapping[str, Any] | None = None,
        *,
        reading: Reading | None = None,
        oracle: str | None = None,
    ) -> None:
        self.path, self.out, self.reading = path, _label_path(path, out), reading
        journal, options = load_journal(self.out), dict(options or {})
        self.encoder, self.embeddings = (
            options.pop("encoder", None),
            options.pop("embeddings", None),
        )
        if self.embeddings:
            check_output(self.out, [self.embeddings], labels=True)
        self.is_begun = journal.pool is not None
        self.remembered = remembered = journal.settings
        method = options.get("method") or (SEEKER if options.get("positive") else remembered.method)
        self.method = options["method"] = canonical_name(method or DEFAULT_SELECTOR, SELECTORS)
        if self.method != SEEKER:
            options.pop("positive", None)
        elif not (options.get("classes") or remembered.classes):
            options["classes"] = 2
        hidden = [*remembered.hidden, *filter(None, [oracle])]
        named = {*named_in(options), *hidden, *remembered.named_columns()}

        def refuse_too_large(n_rows: int, names: Sequence[str]) -> None:
            shape = n_rows, max(len(names) - len(named), 1)
            check_limits(self.method, SELECTORS[self.method].limits, *shape, is_selector=True)

        self.table = table = read_table(path, reading, expected=named, check_size=refuse_too_large)
        self.oracle = oracle and table.column(oracle)
        options["hidden"] = list(filter(table.find, hidden))
        self.settings = settings = remembered.merged(table, options)
        if settings.label and settings.label == self.oracle:
            raise InputError("`label` and `oracle` name the same column: nothing is left to ask.")
        if settings.classes is None:
            raise InputError("Give `classes`, the number of classes you expect. A guess will do.")
        self.n_classes = settings.classes
        settings.renamed |= old_spellings(table, settings, journal)

    def read_again(self) -> "PoolFile":
        return PoolFile(self.path, self.out, reading=self.reading, oracle=self.oracle)


def _label_path(pool: Path, out: Path | None) -> Path:
    out = out or beside(pool, "labels.csv")
    check_folder(out)
    check_output(out, [pool], labels=True)
    if out.suffix.lower() in (".xlsx", ".tsv", ".gz", ".parquet", ".jsonl"):
        raise InputError("The label file is CSV, so name it *.csv. For a workbook, use `batch`.")
    if real(journal_path(out)) == real(pool):
        raise InputError(f"The journal of {out} would overwrite the pool. Choose another name.")
    return out
