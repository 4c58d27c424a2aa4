"""Each row's main reasons: the cells and words without which its predicted class loses most.

A cell is replaced by typical values of its column, a word is left out, and a picture is blanked.
"""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.kinds import CATEGORY, EMBEDDED, NUMBER, TEXT, VECTORS
from alcs_cdtm.io.table import Table
from alcs_cdtm.prediction.classifier import ClassScores
from alcs_cdtm.prediction.column_summary import ColumnSummary
from alcs_cdtm.progress import tracked

if TYPE_CHECKING:
    from alcs_cdtm.prediction.model import Model

N_REASONS = 3
MOST_CELLS, MOST_TEXTS = 2_000_000, 20_000
_MOST_WORK = 2_000_000_000  # rows times columns squared, as each removal predicts a whole row
_TRIED_WORDS = 6  # of a text: those that, standing alone, speak most for its class
_LEAST_EFFECT = 0.01  # in log odds
_CHARACTERS = 2000  # of a text, in which words are looked for
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")


class _Removal(NamedTuple):
    """How far each row's log odds fall without a feature, or without one of its `words`."""

    place: int
    effects: np.ndarray
    words: list[str] | None = None


def check_size(n_rows: int, model: "Model") -> None:
    n_columns = len(model.schema.features)
    most = min(MOST_CELLS // n_columns, _MOST_WORK // n_columns**2)
    if model.schema.named(TEXT):
        most = min(most, MOST_TEXTS)
    if n_rows > most:
        raise InputError(
            f"`explain` predicts each row many times over, so with this model it takes at most "
            f"{most:,} rows, not {n_rows:,}. Give it only the rows that you need reasons for."
        )


def reason_columns(
    model: "Model", summary: ColumnSummary, table: Table, values: np.ndarray, scored: ClassScores
) -> dict[str, list[str]]:
    """Return reason_1, reason_2 and so on. A row with fewer reasons gets empty texts."""
    removals: list[_Removal] = []
    for place, feature in enumerate(tracked(model.schema.features, "Explaining")):
        if feature.kind == TEXT:
            removals += _word_removals(model, values, scored, place)
        elif feature.kind in EMBEDDED:
            removals.append(_Removal(place, _effects(model, values, scored, place, np.nan)))
        else:
            typical, shares = summary.typical_values(place, feature.kind)
            each = np.array([_effects(model, values, scored, place, value) for value in typical])
            # The odds against are averaged, not their logs, so a value that would turn it counts.
            effects = np.logaddexp.reduce(each + np.log(shares)[:, None], axis=0)
            removals.append(_Removal(place, effects))

    def worded(removal: _Removal, row: int) -> str:
        if removal.effects[row] < _LEAST_EFFECT:
            return ""
        if removal.words is not None:
            return removal.words[row]
        feature, value = model.schema.features[removal.place], values[row, removal.place]
        if feature.kind == VECTORS:
            return feature.name
        cell = table[table.resolve_name(feature.name)][row]
        if np.isnan(value) or (feature.kind == CATEGORY and not cell):
            return f"{feature.name} is blank"
        side = ""
        if feature.kind == NUMBER and value != (median := summary.median(removal.place)):
            side = " (high)" if value > median else " (low)"
        return f"{feature.name} = {cell}{side}"

    ranked = np.argsort([-removal.effects for removal in removals], axis=0, kind="stable")[
        :N_REASONS
    ]
    columns = [
        [worded(removals[at], row) for row, at in enumerate(best.tolist())] for best in ranked
    ]
    columns += [[""] * len(values)] * (N_REASONS - len(columns))
    return {f"reason_{rank}": column for rank, column in enumerate(columns, start=1)}


def _effects(
    model: "Model", values: np.ndarray, scored: ClassScores, place: int, instead: float | np.ndarray
) -> np.ndarray:
    changed = values.copy()
    changed[:, place] = instead
    return scored.margins(scored.codes) - model.classify(changed).margins(scored.codes)


def _word_removals(
    model: "Model", values: np.ndarray, scored: ClassScores, place: int
) -> Iterator[_Removal]:
    texts = model.schema.features[place].contents.texts(values[:, place])
    words_by_row = [
        list(dict.fromkeys(_WORD.findall(text[:_CHARACTERS].lower()))) for text in texts
    ]
    vocabulary = sorted({word for words in words_by_row for word in words})
    alone = np.repeat(values[:1], len(vocabulary) + 1, axis=0)
    alone[:, place] = model.schema.rows_of_texts([*vocabulary, ""])[:, place]
    scores = model.classify(alone).scores
    scores_of = dict(zip(vocabulary, scores - scores.mean(axis=1, keepdims=True), strict=False))
    for words, code in zip(words_by_row, scored.codes.tolist(), strict=True):
        words.sort(key=lambda word: -scores_of[word][code])
    for rank in range(_TRIED_WORDS):
        tried = [words[rank] if rank < len(words) else "" for words in words_by_row]
        keys = model.schema.rows_of_texts(list(map(_without, texts, tried)))[:, place]
        effects = _effects(model, values, scored, place, keys)
        yield _Removal(place, np.where(list(map(bool, tried)), effects, 0), tried)


def _without(text: str, word: str) -> str:
    return _WORD.sub(lambda found: "" if found[0].lower() == word else found[0], text).strip()
