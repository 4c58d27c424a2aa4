"""Reading anyone's scores: a wide table, a long one, or the scores.csv or summary.csv of a run."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import ReadOptions
from alcs_cdtm.io.numerals import is_number
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.table import Table
from alcs_cdtm.io.writing import unescape_formula
from alcs_cdtm.reporting import printed_tables
from alcs_cdtm.reporting.scores import CELL, Scores, summarise
from alcs_cdtm.runner.metric_catalog import METRICS
from alcs_cdtm.wording import listed

UNNAMED_METRIC = "score"
_RUN = ["repeat", "fold"]
_OWN_HEADERS = ([*CELL, *_RUN, "value"], [*CELL, "mean", "std", "n"])
# What other tools call each column, the surest name first. A closing "name" or "id" is ignored.
_SPELLINGS = {
    "method": "method algorithm classifier estimator model approach strategy learner",
    "dataset": "dataset data task problem",
    "learner": "learner",
    "metric": "metric measure",
    "repeat": "repeat repetition run seed resample",
    "fold": "fold split",
    "value": "value score mean result",
    "std": "std sd",
    "n": "n",
}


@dataclass
class ScoreFile:
    scores: Scores
    is_ours: bool  # it has the columns of a run's file, so its metrics are on the run's scales
    remarks: list[str] = field(default_factory=list)  # what was assumed in reading it


def read_scores(
    paths: Sequence[Path], reading: ReadOptions, named: dict[str, str], *, allow_gaps: bool = False
) -> ScoreFile:
    """Read and join files. `named` gives the columns of a long table's dataset, method or value."""
    parts, remarks, are_ours = [], [], []
    for path in paths:
        table = read_table(path, replace(reading, keeps_summary_row=True))
        rows, own_remarks = _rows_of(table, named, fewest_methods=2 if len(paths) == 1 else 1)
        gaps = rows[rows["value"].isna()]
        if len(gaps) and not allow_gaps:
            gap = next(gaps.itertuples())
            raise InputError(
                f"{table.locate(gap.column, gap.row)}: '{gap.dataset}' has no score. Paired tests "
                "need every cell, so fill it in, or give `skip_incomplete` to drop the dataset."
            )
        parts.append(rows.assign(file=str(path)))
        remarks += [f"{path}: {remark}" for remark in own_remarks] if paths[1:] else own_remarks
        are_ours.append(list(table) in _OWN_HEADERS)
    rows = parts[0] if len(parts) == 1 else _joined(parts, remarks)
    return ScoreFile(_as_scores(rows), all(are_ours), remarks)


def _rows_of(
    table: Table, named: dict[str, str], fewest_methods: int
) -> tuple[pd.DataFrame, list[str]]:
    """Return a row for each score in the table, and remarks on what was assumed."""
    roles = _roles(table, named)
    if named or ("method" in roles and {"dataset", "fold"} & set(roles)):
        rows, remarks = _long_rows(table, roles)
    else:
        rows, remarks = _wide_rows(table, roles, fewest_methods)
    rows = rows.assign(**dict.fromkeys(set(_RUN) - set(rows), ""))
    _refuse_repeats(table, rows)
    return rows, remarks


def _joined(parts: list[pd.DataFrame], remarks: list[str]) -> pd.DataFrame:
    """Stack several files' rows. A method that is in two of them must score the same in both."""
    rows = pd.concat(parts, ignore_index=True)
    for key in CELL:
        rows[key] = rows[key].groupby(rows[key].str.casefold()).transform("first")
    is_time = rows["metric"].map(lambda name: name in METRICS and METRICS[name].is_time)
    for key, unnamed in (("metric", UNNAMED_METRIC), ("learner", "")):
        names = rows.loc[~is_time, key].unique().tolist()
        if len(names) == 2 and unnamed in names:
            names.remove(unnamed)
            rows[key] = rows[key].replace(unnamed, names[0])
            remarks.append(f"Scores that name no {key} are taken to be those of '{names[0]}'.")
    first_file = rows.groupby(CELL, sort=False)["file"].transform("first")
    means = rows[~is_time].groupby([*CELL, "file"], sort=False)["value"].mean()
    for (dataset, _, method, _), of_files in means.groupby(CELL, sort=False):
        if not np.allclose(of_files, of_files.iloc[0], rtol=1e-9, atol=0, equal_nan=True):
            files = listed(of_files.index.get_level_values("file"))
            raise InputError(
                f"'{method}' has different scores on '{dataset}' in {files}. Keep one of them, or "
                "give the method another name in one file."
            )
    return rows[rows["file"] == first_file]


def _roles(table: Table, named: dict[str, str]) -> dict[str, str]:
    """Find the column that plays each part."""
    roles = {role: table.resolve_name(name) for role, name in named.items()}
    if len(set(roles.values())) < len(roles):
        raise InputError("The dataset, the method and the score each need a column of their own.")
    plain = {re.sub(r"[\W_]|(name|id)$", "", name.casefold()): name for name in reversed([*table])}
    for role, spellings in _SPELLINGS.items():
        for column in (plain[word] for word in spellings.split() if word in plain):
            # In a wide table, a column called "Model" holds that model's scores.
            is_scores = role == "method" and table[column].holds_only_numbers
            if column not in roles.values() and not is_scores:
                roles.setdefault(role, column)
    return roles


def _long_rows(table: Table, roles: dict[str, str]) -> tuple[pd.DataFrame, list[str]]:
    if "method" not in roles:
        raise InputError(
            f"{table.source}: say which column names the methods, with `method_column`."
        )
    keys = {role: _names(table, roles[role], role) for role in (*CELL, *_RUN) if role in roles}
    keys = {"dataset": Path(table.source).stem, "learner": ""} | keys
    spare = [name for name in table if name not in roles.values() and not table[name].is_nameless]
    candidates = [roles["value"]] if "value" in roles else spare
    naming = [roles[role] for role in ("dataset", *_RUN) if role in roles]
    table, summaries, remarks = _without_print(table, naming, candidates)
    # Without a column of values, each column of numbers is a metric.
    columns = [name for name in spare if _is_mostly_numbers(table, name)]
    columns = [roles["value"]] if "value" in roles else columns
    if not columns or ("metric" in roles and len(columns) > 1):
        raise InputError(f"{table.source}: say which column holds the scores, with `score_column`.")
    spreads = {
        role: table.numbers(roles[role]) for role in ("std", "n") if {role, "value"} <= set(roles)
    }
    frames = []
    for column in columns:
        is_unnamed = column.casefold() in _SPELLINGS["value"].split()
        metric = {"metric": UNNAMED_METRIC if is_unnamed else column}
        frames.append(_scores_in(table, column, metric | keys | spreads))
    if ignored := [name for name in spare if name not in columns]:
        remarks.append(f"Ignored the columns {listed(ignored)}.")
    rows = pd.concat(frames)
    return rows[~rows["row"].isin(summaries)], remarks


def _without_print(
    table: Table, naming: list[str], columns: list[str]
) -> tuple[Table, list[int], list[str]]:
    """Return the table with bare scores in `columns`, its summary rows, and remarks on both.

    A summary row is known by its cell in one of the `naming` columns.
    """
    summaries: dict[int, str] = {}
    for column in naming:
        cells = table[column].tolist()
        names = set(filter(printed_tables.is_summary_name, set(cells)))
        summaries |= {row: cell for row, cell in enumerate(cells) if cell in names}
    table = printed_tables.with_rows_blanked(table, columns, list(summaries))
    table, remarks = printed_tables.with_bare_scores(table, columns)
    return table, list(summaries), remarks + _summaries_remark(summaries.values())


def _summaries_remark(names: Iterable[str]) -> list[str]:
    distinct = list(dict.fromkeys(names))
    return [f"Left out the rows that sum up the others: {listed(distinct)}."] if distinct else []


def _wide_rows(
    table: Table, roles: dict[str, str], fewest_methods: int
) -> tuple[pd.DataFrame, list[str]]:
    source, columns = table.source, list(table)
    # A column called "Split" or "Seed" may be a method's scores, so these must be whole numbers.
    runs = {
        role: roles[role]
        for role in _RUN
        if role in roles and all(map(_may_number_a_run, table[roles[role]].tolist()))
    }
    first, *others = columns
    if roles.get("dataset") in others and not _is_mostly_numbers(table, roles["dataset"]):
        first = roles["dataset"]
        others = [name for name in columns if name != first and not table[name].is_nameless]
    if list(runs.values()) == [first]:
        runs = {}  # the rows can only be taken as datasets
    keys = {role: _names(table, column, role) for role, column in runs.items()}
    methods = [name for name in others if name not in runs.values()]
    if len(methods) < fewest_methods or len(table) < fewest_methods:
        raise InputError(
            f"{source} needs a header, two or more datasets (one to a row, its name first) and two "
            "or more methods (one to a column)."
        )
    if all(re.fullmatch(r"column\d+", method) for method in methods):
        raise InputError(
            f"{source} has no header. Begin it with: dataset, then the methods' names."
        )
    names = table[first].tolist()
    if all(map(is_number, names)) and not all(map(str.isdigit, names)):
        raise InputError(
            f"The first column of {source} holds scores. Put the datasets' names first."
        )
    if len(set(names)) < len(names) and not any(map(is_number, table[methods[0]].tolist())):
        raise InputError(
            f"{source} looks like a long table, with a row for each score. Name its columns with "
            "`dataset_column` and `method_column`."
        )
    datasets = Path(source).stem if first in runs.values() else _names(table, first, "dataset")
    keys |= {"dataset": datasets, "learner": "", "metric": UNNAMED_METRIC}
    table, kept_rows, methods, remarks = _only_scores(table, [first, *runs.values()], methods)
    if len(methods) < fewest_methods:
        raise InputError(f"{source} needs two or more methods. {' '.join(remarks)}")
    frames = [
        _scores_in(table, method, keys | {"method": unescape_formula(method)}) for method in methods
    ]
    rows = pd.concat(frames)
    return rows[rows["row"].isin(kept_rows)], [*remarks, *_doubts_about_rows(first, roles, runs)]


def _may_number_a_run(cell: str) -> bool:
    return cell.isdigit() or printed_tables.is_summary_name(cell)


def _only_scores(
    table: Table, naming: list[str], columns: list[str]
) -> tuple[Table, list[int], list[str], list[str]]:
    """Return a wide table with bare scores, the rows and columns that hold them, and remarks."""
    table, summaries, remarks = _without_print(table, naming, columns)
    rows = sorted(set(range(len(table))) - set(summaries))
    numeric = [name for name in columns if not printed_tables.holds_no_score(table[name])]
    names = [table[naming[0]][row] for row in rows]
    scores = pd.DataFrame(
        {name: table.numbers(name, allow_infinite=True)[rows] for name in numeric}, index=names
    )
    no_methods, doubts = printed_tables.columns_without_scores(scores)
    methods = [name for name in numeric if name not in no_methods]
    if left_out := [name for name in columns if name not in methods]:
        remarks.append(f"Left out the columns that hold no method's scores: {listed(left_out)}.")
    places, row_doubts = printed_tables.summary_rows(scores[methods])
    remarks += [*_summaries_remark(names[place] for place in places), *doubts, *row_doubts]
    return table, [row for place, row in enumerate(rows) if place not in places], methods, remarks


def _doubts_about_rows(first: str, roles: dict[str, str], runs: dict[str, str]) -> Iterator[str]:
    taken = f"Each row is taken as a dataset, though the first column is called '{first}'."
    if first == roles.get("method"):
        yield f"{taken} If the rows are methods, swap the file's rows and columns."
    elif first == roles.get("fold") and not runs:
        yield f"{taken} To test them as the folds of one dataset, put a column 'dataset' first."


def _is_mostly_numbers(table: Table, column: str) -> bool:
    """A stray word among scores is to be refused by line, and must not hide their column."""
    cells = [cell for cell in table[column].tolist() if cell]
    return 2 * sum(map(is_number, cells)) > len(cells)


def _scores_in(table: Table, column: str, keys: dict[str, object]) -> pd.DataFrame:
    values = table.numbers(column, allow_infinite=True)
    return pd.DataFrame(keys | {"value": values, "column": column, "row": range(len(table))})


def _names(table: Table, column: str, role: str) -> object:
    """Return a column's names. Those that differ only in case or width get their first spelling."""
    codes, spellings = pd.factorize(np.array(table[column].tolist(), dtype=object))
    first_spellings: dict[str, str] = {}
    for code, name in enumerate(spellings):
        if not name and role != "learner":
            where = table.locate(column, int(np.argmax(codes == code)))
            raise InputError(f"{where}: the {role} has no name.")
        first_spellings.setdefault(_folded(name), unescape_formula(name))
    return np.array([first_spellings[_folded(name)] for name in spellings], dtype=object)[codes]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _refuse_repeats(table: Table, rows: pd.DataFrame) -> None:
    repeats = rows[rows.duplicated([*CELL, *_RUN])]
    if len(repeats):
        again = next(repeats.itertuples())
        where = table.locate(again.column, again.row)
        raise InputError(
            f"{where}: the dataset '{again.dataset}' is repeated for '{again.method}'. Give it one "
            "row, or tell its rows apart in a column called repeat, fold, learner or metric."
        )


def _lacks_folds(rows: pd.DataFrame, summary: pd.DataFrame) -> np.ndarray:
    """Find the means that miss a fold which another method has. Repeats alone may differ."""
    keys = ["dataset", "learner", "metric"]
    folds = rows.drop_duplicates([*keys, *_RUN]).groupby(keys)["fold"].agg(["size", "nunique"])
    expected = summary.join(folds, on=keys)
    return ((expected["nunique"] > 1) & (expected["n"] < expected["size"])).to_numpy()


def _as_scores(rows: pd.DataFrame) -> Scores:
    """Summarise the rows. A gap leaves its whole mean blank, as a failure does in a run."""
    summary = summarise(rows, CELL)
    has_gap = rows["value"].isna().groupby([rows[key] for key in CELL], sort=False).any()
    summary.loc[has_gap.to_numpy() | _lacks_folds(rows, summary), ["mean", "std"]] = np.nan
    if len(summary) == len(rows):
        for column in ("std", "n"):
            summary[column] = rows[column].to_numpy() if column in rows else np.nan
    return Scores(rows[[*CELL, *_RUN, "value"]], summary, pd.DataFrame(), {}, set(), {})
