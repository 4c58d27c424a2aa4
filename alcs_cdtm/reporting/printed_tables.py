"""What a paper prints among its scores: spreads, marks, summary rows and columns of remarks.

Ranking a row of means as one more dataset would bias every test. So a row or a column is left out
if it is surely no score, and is named in a remark if it only might be none.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from alcs_cdtm.io.column import Column
from alcs_cdtm.io.numerals import is_blank, is_number
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed

_MARKS = r"(?:[\s*†‡•◦●○↑↓${}]|\\textbf|\\mathbf|\\underline)*"
_NUMBER = r"[-+−]?[\d.,]*\d(?:[eE][-+]?\d+)?"
_SPREAD = rf"(?:±|\+/?-|\\pm){_MARKS}{_NUMBER}\s*%?|[(\[][-+−±–\d.,;eE%\s]*[)\]]"
_PRINTED_SCORE = re.compile(rf"{_MARKS}({_NUMBER})\s*%?{_MARKS}(?:(?:{_SPREAD}){_MARKS})*")

_SUMMARY_WORD = (
    "means?|average|avg|ave|median|total|sum|overall|ranks?|ranking|wins?|won|loss|losses|ties?|"
    "w ?t ?l|w ?d ?l|best|worst|std|sd|stdev|deviation|min|max|p ?values?|friedman"
)
_DATASET_FACT = (
    "n|rows|size|samples|instances|examples|features|attributes|classes|ir|imbalance|year"
)
# These say nothing by themselves, as in "No. of wins" or "Average accuracy".
_FILLER_WORD = (
    "no|number|of|times|count|all|the|over|datasets|score|accuracy|error|geometric|standard|dev|"
    "ratio"
)
_SPREAD_COLUMN = re.compile(r"(.*[\W_])?(std|sd|stdev|sem|±)\W*(\d+)?", re.I)
_FEWEST_TO_SUM_UP = 3


def with_bare_scores(table: Table, columns: list[str]) -> tuple[Table, list[str]]:
    """Cut cells such as 63.5 ± 1.2, 63.5(1.2) or **63.5** down to the score, and say so."""
    shortened: dict[str, str] = {}
    bare_columns = {}
    for name in columns:
        if table[name].holds_only_numbers:
            continue
        cells = table[name].tolist()
        if found := {cell: bare for cell in cells if (bare := _bare_score(cell)) != cell}:
            shortened |= found
            bare_columns[name] = [found.get(cell, cell) for cell in cells]
    if not shortened:
        return table, []
    cell, bare = next(iter(shortened.items()))
    remark = f"A cell such as '{cell}' counts as {bare}. Spreads and marks are not used."
    return _with_cells(table, bare_columns), [remark]


def _bare_score(cell: str) -> str:
    printed = None if is_number(cell) else _PRINTED_SCORE.fullmatch(cell)
    return printed[1] if printed else cell


def with_rows_blanked(table: Table, columns: list[str], rows: list[int]) -> Table:
    """Return the table without these cells, which need not be numbers: 3/1/4, say."""
    blanked = {}
    for name in columns:
        if rows and table[name].is_text:
            blanked[name] = table[name].tolist()
            for row in rows:
                blanked[name][row] = ""
    return _with_cells(table, blanked)


def _with_cells(table: Table, cells: dict[str, list[str]]) -> Table:
    columns = {name: Column.of(pd.Series(texts, dtype=object)) for name, texts in cells.items()}
    return replace(table, columns=table.columns | columns)


def holds_no_score(column: Column) -> bool:
    """Tell remarks from scores with a stray word, which is to be refused by its line."""
    cells = [cell for cell in column.tolist() if not is_blank(cell)]
    return 2 * sum(map(is_number, cells)) < len(cells) or not cells


def is_summary_name(name: str) -> bool:
    """Tell whether a name, such as "Avg. rank" or "W/T/L", can only be that of a summary."""
    return _is_made_of(name, _SUMMARY_WORD)


def _is_made_of(name: str, pattern: str) -> bool:
    """Tell whether the name has a word that matches the pattern, and else only filler words."""
    rest = re.sub(rf"\b({pattern}|{_FILLER_WORD})\b", "", _words(name))
    return _has_word(name, pattern) and not rest.strip()


def _has_word(name: str, pattern: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", _words(name)))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def summary_rows(scores: pd.DataFrame) -> tuple[list[int], list[str]]:
    """Return the places of the last rows that sum up the others, and remarks on doubtful ones.

    `scores` has a row for each dataset. Those that are summaries by name alone are gone already.
    """
    places, remarks = [], []
    for place in range(len(scores) - 1, 0, -1):
        name = scores.index[place]
        is_named_so = _has_word(name, _SUMMARY_WORD)
        sums_up = _sums_up(scores.iloc[place], scores.iloc[:place])
        if is_named_so and sums_up:
            places.append(place)
        elif is_named_so or sums_up:
            remarks.append(
                f"The row '{name}' is taken as a dataset. If it is a summary, remove it."
            )
        else:
            break
    return places, remarks


def columns_without_scores(scores: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Return the columns of numbers that are no method's scores, and remarks on doubtful ones."""
    is_whole = (scores.fillna(0) % 1 == 0).all()
    left_out = [name for name in scores if _is_a_spread(name, scores)]
    scores = scores.drop(columns=left_out)
    suspects = [name for name in scores if _is_made_of(name, f"{_SUMMARY_WORD}|{_DATASET_FACT}")]
    methods, doubtful = scores.drop(columns=suspects), []
    for name in suspects:
        is_a_count = is_whole[name] and not is_whole[methods.columns].all()
        if is_a_count or _sums_up(scores[name], methods.T, fewest=2):
            left_out.append(name)
        else:
            doubtful.append(name)
    if not doubtful:
        return left_out, []
    return left_out, [
        f"Taken as methods: {listed(doubtful)}. If that is wrong, name the others with `methods`."
    ]


def _is_a_spread(name: str, scores: pd.DataFrame) -> bool:
    """A method may be called "SVM std" too, but its scores are then as large as the others'."""
    if not _SPREAD_COLUMN.fullmatch(name):
        return False
    return bool(scores[name].abs().median() < scores.abs().median().max() / 4)


def _sums_up(line: pd.Series, others: pd.DataFrame, fewest: int = _FEWEST_TO_SUM_UP) -> bool:
    """Tell whether the line is the other lines' mean, sum, mean rank or the like, as printed."""
    is_usable = np.isfinite(line).all() and np.isfinite(others).all(axis=None)
    if len(others) < fewest or not is_usable or (others.nunique() == 1).all():
        return False
    decimals = next((n for n in range(12) if (line.round(n) == line).all()), 12)
    summaries = [others.agg(how) for how in ("mean", "median", "sum", "std", "min", "max")]
    for is_ascending in (True, False):
        ranks = others.rank(axis=1, ascending=is_ascending)
        summaries += [ranks.mean(), ranks.eq(ranks.min(axis=1), axis=0).sum()]
    return any(((line - summary).abs() <= 0.6 * 10.0**-decimals).all() for summary in summaries)
