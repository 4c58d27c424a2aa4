"""The one preparation: from a table's values to the matrix that every method takes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from alcs_cdtm.features.embedding import Embedding
from alcs_cdtm.features.schema import FIRST_RELEASE, LARGEST, Schema
from alcs_cdtm.io.kinds import CATEGORY, DATE, EMBEDDED, NUMBER

# Categories get more than the least number of columns only within these bounds.
_FEWEST_LEVELS = FIRST_RELEASE.most_levels
_MOST_LEVEL_COLUMNS = 2000
_MOST_LEVEL_VALUES = 40_000_000
_BLOCK_VALUES = 100_000
_FEWEST_BLOCK_ROWS = 500
_EMBEDDED_ROWS = 5000  # at a time
_NO_SPREAD = 1e-14  # a column that varies by less than this share of its size is constant

_DAYS_A_YEAR = 365.2425
_FIRST_WEEKDAY = 3  # 1 January 1970 was a Thursday


def _angle(days: np.ndarray, period: float) -> np.ndarray:
    return 2 * np.pi * (days % period) / period


# The numbers that a date becomes, from its days since 1970. Seasons and hours lie on a circle, so
# that December is near January, and 23:00 near 1:00.
DATE_PARTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "time": lambda days: days,
    "weekday": lambda days: (np.floor(days) + _FIRST_WEEKDAY) % 7,
    "season sine": lambda days: np.sin(_angle(days, _DAYS_A_YEAR)),
    "season cosine": lambda days: np.cos(_angle(days, _DAYS_A_YEAR)),
    "hour sine": lambda days: np.sin(_angle(days, 1)),
    "hour cosine": lambda days: np.cos(_angle(days, 1)),
}


class NumberScaling(NamedTuple):
    """One output column: (value / 2 ** exponent - centre) * factor + offset, with blanks filled."""

    source: int
    date_part: str | None
    fill: float
    exponent: int = 0
    centre: float = 0.0
    factor: float = 1.0
    offset: float = 0.0


class OneHotEncoding(NamedTuple):
    """A 0/1 column for each of a category's kept `levels`, then perhaps one for all the others."""

    source: int
    levels: list[int]
    has_others: bool

    @property
    def width(self) -> int:
        return len(self.levels) + 1 if self.has_others else len(self.levels)

    def write(self, codes: np.ndarray, zeros: np.ndarray) -> None:
        """Put a 1 in each row of `zeros`, in the column of its level."""
        n_levels = len(self.levels)
        if len(codes) == 1:  # for one record, NumPy's calls would take most of the time
            code = float(codes[0])
            position = self.levels.index(int(code)) if code in self.levels else n_levels
            zeros[0, position : position + 1] = 1
            return
        positions = np.searchsorted(self.levels, codes)
        is_kept = np.append(self.levels, np.nan)[positions] == codes
        rows = np.flatnonzero(is_kept | self.has_others)
        zeros[rows, np.where(is_kept, positions, n_levels)[rows]] = 1


class State(NamedTuple):
    """All that a preparation has learned, as plain data for a model file."""

    scaled: list[NumberScaling]
    encoded: list[OneHotEncoding]
    marked: list[int]


class Preparation:
    """Fill blanks with the median, scale numbers, take dates apart, encode categories and texts.

    Parameters
    ----------
    schema : Schema, optional
        What the columns are, as `Schema.read` returns them. By default all are numbers.
    scale : {"standard", "minmax", "none"}, default="standard"

    Attributes
    ----------
    scaled_, one_hot_, missing_indicators_ : the output columns, in this order. The last lists the
        number columns whose blanks get a 0/1 column.
    embedding_ : the last output columns, which hold all texts, pictures and vectors; or None.
    """

    def __init__(
        self,
        schema: Schema | None = None,
        *,
        scale: Literal["standard", "minmax", "none"] = "standard",
    ) -> None:
        self.schema = schema
        self.scale = scale

    def fit(self, X: ArrayLike, *, name_texts: Sequence[str] = ()) -> Self:
        """`name_texts` stand for the classes, and get a place in the embedding of the texts."""
        values = np.asarray(X, dtype=float)
        if self.schema:
            kinds: list[str] = [feature.kind for feature in self.schema.features]
        else:
            kinds = [NUMBER] * values.shape[1]
        self.scaled_: list[NumberScaling] = []
        self.missing_indicators_: list[int] = []
        counts = {}
        for source, (kind, column) in enumerate(zip(kinds, values.T, strict=True)):
            if kind in EMBEDDED:
                continue
            if kind == CATEGORY:
                counts[source] = np.bincount(column[column >= 0].astype(int))
                continue
            if kind == DATE:
                for part, take in DATE_PARTS.items():
                    numbers = take(column)
                    if part == "time" or np.fmin.reduce(numbers) < np.fmax.reduce(numbers):
                        self.scaled_.append(self._scaling(source, part, numbers))
            else:
                self.scaled_.append(self._scaling(source, None, column))
            if self.schema and self.schema.options.marks_blanks and np.isnan(column).any():
                self.missing_indicators_.append(source)
        most = self._most_levels([int((each > 0).sum()) for each in counts.values()], len(values))
        self.one_hot_ = [_encoding(source, each, most) for source, each in counts.items()]
        self.embedding_: Embedding | None = None
        if self.schema and self.schema.embedded:
            others = self.transform(values[:: 1 + len(values) // _EMBEDDED_ROWS])
            self.embedding_ = Embedding.fit(
                self.schema, values, others.var(axis=0).sum(), name_texts
            )
        return self

    def fit_transform(self, X: ArrayLike) -> np.ndarray:
        return self.fit(X).transform(X)

    def transform(self, X: ArrayLike) -> np.ndarray:
        values = np.asarray(X, dtype=float)
        matrix, n_plain = np.zeros((len(values), self.n_features_out_)), self.n_plain_columns
        self.plain_columns(values, matrix[:, :n_plain])
        if self.embedding_ and self.schema:
            for start in range(0, len(values), _EMBEDDED_ROWS):
                rows = slice(start, start + _EMBEDDED_ROWS)
                matrix[rows, n_plain:] = self.embedding_(self.schema, values[rows])
        return matrix

    def plain_columns(self, values: np.ndarray, zeros: np.ndarray | None = None) -> np.ndarray:
        """Return all the output columns but the embedding, in `zeros` if those are given."""
        matrix = np.zeros((len(values), self.n_plain_columns)) if zeros is None else zeros
        step = max(_FEWEST_BLOCK_ROWS, _BLOCK_VALUES // max(matrix.shape[1], 1))
        for start in range(0, len(values), step):  # so that the rows stay in the cache
            self._write(values[start : start + step], matrix[start : start + step])
        return matrix

    @property
    def n_plain_columns(self) -> int:
        n_levels = sum(encoding.width for encoding in self.one_hot_)
        return len(self.scaled_) + n_levels + len(self.missing_indicators_)

    @property
    def embedding_width(self) -> int | None:
        """How many of the last output columns are an embedding.

        None if that is unknown: numbers that pass through unscaled may be an embedding already.
        """
        if self.embedding_:
            return self.embedding_.width
        return None if self.scale == "none" else 0

    def _write(self, values: np.ndarray, matrix: np.ndarray) -> None:
        place = len(self.scaled_)
        if self.scaled_:
            matrix[:, :place] = _scaled(values, self.scaled_)
        for encoding in self.one_hot_:
            encoding.write(values[:, encoding.source], matrix[:, place : place + encoding.width])
            place += encoding.width
        matrix[:, place:] = np.isnan(values[:, self.missing_indicators_])

    def sources(self) -> list[int]:
        """Return the input column that each output column comes from, or the first of several."""
        sources = [scaling.source for scaling in self.scaled_]
        for encoding in self.one_hot_:
            sources += [encoding.source] * encoding.width
        sources += self.missing_indicators_
        if self.embedding_:
            sources += [min(self.embedding_.blocks)] * self.embedding_.width
        return sources

    @property
    def n_features_out_(self) -> int:
        return self.n_plain_columns + (self.embedding_.width if self.embedding_ else 0)

    def state(self) -> State:
        return State(self.scaled_, self.one_hot_, self.missing_indicators_)

    @classmethod
    def restored(
        cls, schema: Schema, state: State, arrays: Mapping[str, np.ndarray] | None = None
    ) -> Self:
        """Return a fitted preparation from its `state`, and the `arrays` of any embedding."""
        preparation = cls(schema)
        preparation.scaled_, preparation.one_hot_, preparation.missing_indicators_ = state
        embedding = Embedding.from_arrays(schema, arrays or {}) if schema.embedded else None
        preparation.embedding_ = embedding
        # A state that does not fit the schema fails here, and not on the user's rows.
        row = np.zeros((1, len(schema.features)))
        row[:, schema.embedded] = np.nan
        preparation.transform(row)
        return preparation

    def _scaling(self, source: int, part: str | None, column: np.ndarray) -> NumberScaling:
        is_blank = np.isnan(column)
        has_blanks = is_blank.any()
        known = column[~is_blank] if has_blanks else column
        fill = _median(known) if len(known) else 0.0
        if self.scale == "none" or not len(known):
            return NumberScaling(source, part, fill)
        # Dividing by a power of two is exact, and keeps tiny values' squares from vanishing.
        exponent = int(np.frexp(max(known.max(), -known.min()))[1])
        filled = np.ldexp(np.where(is_blank, fill, column) if has_blanks else column, -exponent)
        spread = float(filled.std() if self.scale == "standard" else np.ptp(filled))
        if spread <= _NO_SPREAD:
            return NumberScaling(source, part, fill, centre=fill)
        if self.scale == "standard":
            return NumberScaling(source, part, fill, exponent, float(filled.mean()), 1 / spread)
        factor = 1 / spread
        return NumberScaling(
            source, part, fill, exponent, 0.0, factor, -float(filled.min()) * factor
        )

    def _most_levels(self, sizes: list[int], n_rows: int) -> int:
        most = self.schema.options.most_levels if self.schema else _FEWEST_LEVELS
        room = min(_MOST_LEVEL_COLUMNS, _MOST_LEVEL_VALUES // n_rows)
        while most > _FEWEST_LEVELS and np.minimum(sizes, most).sum() > room:
            most -= 1
        return most


def _encoding(source: int, counts: np.ndarray, most: int) -> OneHotEncoding:
    """Keep the most frequent levels. Past `_FEWEST_LEVELS`, a level needs at least two rows."""
    levels = np.flatnonzero(counts)
    most = min(most, max(_FEWEST_LEVELS, int((counts > 1).sum()) + 1))
    if len(levels) < most:
        return OneHotEncoding(source, levels.tolist(), has_others=False)
    kept = levels[np.argsort(counts[levels], kind="stable")[-(most - 1) :]]
    return OneHotEncoding(source, sorted(kept.tolist()), has_others=True)


def _median(values: np.ndarray) -> float:
    """Return the median by one partition. `np.median` makes three, and is several times slower."""
    middle = len(values) // 2
    parted = np.partition(values, middle)
    lower = parted[middle] if len(values) % 2 else parted[:middle].max()
    return float((lower + parted[middle]) / 2)


def _scaled(values: np.ndarray, steps: list[NumberScaling]) -> np.ndarray:
    sources, date_parts, *numbers = zip(*steps, strict=True)
    fills, exponents, centres, factors, offsets = (np.array(each)[:, None] for each in numbers)
    columns = values.T[list(sources)]
    for column, part in zip(columns, date_parts, strict=True):
        if part:
            column[:] = DATE_PARTS[part](column)
    np.copyto(columns, fills, where=np.isnan(columns))
    with np.errstate(over="ignore"):  # a new row may lie ever so far from tiny training values
        np.ldexp(columns, -exponents.astype(np.int32), out=columns)
        columns -= centres
        columns *= factors
    columns += offsets
    return np.clip(columns, -LARGEST, LARGEST, out=columns).T
