"""The kinds of the columns, inferred from the training table. Later tables are read with them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, Field, PrivateAttr

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.contents import UNREADABLE, ContentLookup, picture_paths
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.io import dates
from alcs_cdtm.io.containers import BYTES, LISTS, STRUCTS
from alcs_cdtm.io.kinds import (
    CATEGORY,
    DATE,
    EMBEDDED,
    ID,
    IMAGE,
    NUMBER,
    TEXT,
    VARIED,
    VECTORS,
    column_kind,
    feature_numbers,
    is_named_like_an_id,
    is_numbered_index,
    is_prose,
    names_pictures,
)
from alcs_cdtm.io.numerals import Mark, are_blank, matches
from alcs_cdtm.io.odd_cells import OddCells, is_citation_part, is_incidental
from alcs_cdtm.io.references import text_columns
from alcs_cdtm.io.spelling import matcher, normalize_text
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import listed

UNSEEN = -1
# Above this, squares overflow in every distance and variance.
LARGEST = 1e150
_MOST_FAULTS = 100
# Above these shares of cells that are no numbers, a column is left out, and then refused.
_ODD_SHARE_LEFT_OUT, _ODD_SHARE_REFUSED = 0.1, 0.5
_UNCLEAR_DATES = "dates whose day and month cannot be told apart"
_NOT_NUMBERS = "not all numbers"
_TOO_VARIED = "short and seldom repeated"
_HAS_VECTORS = "the embeddings stand for it"
CITATION_DETAIL = "neither title nor abstract"


class FeatureOptions(BaseModel, frozen=True):
    """Which features are made of the columns. Journals and model files record it."""

    dates: bool = True
    grouping_ids: bool = True  # whether a column such as shop_id, with few values, is a category
    marks_blanks: bool = True
    most_levels: int = Field(default=1000, ge=2)
    texts: bool = False  # whether free text is recognised; files that lack the key meant no
    containers: bool = False  # whether lists, structs and bytes are unpacked; likewise
    references: bool = False  # whether a table of references is recognised; likewise

    def with_texts_of(self, other: "FeatureOptions") -> "FeatureOptions":
        """Copy what is recognised from the other options: a pool stays as it began."""
        return self.model_copy(update=other.model_dump(include=set(_RECOGNISED)))


_RECOGNISED = {"texts": True, "containers": True, "references": True}
FULL = FeatureOptions.model_validate(_RECOGNISED)
# For the methods of the first release, whose picks and predictions new features would change.
PLAIN = FeatureOptions.model_validate({"dates": False, "marks_blanks": False, **_RECOGNISED})
# For the pools that the first release began.
FIRST_RELEASE = FeatureOptions(dates=False, grouping_ids=False, marks_blanks=False, most_levels=30)


class Feature(BaseModel, frozen=True):
    """One column, as numbers: its values, each row's position among `levels`, days, or keys.

    `contents` holds the texts and vectors that keys stand for. `width` is that of a user's vectors.
    """

    name: str
    kind: Annotated[str, Field(pattern="^(number|category|dates|text|image|embeddings)$")]
    mark: Mark | None = None
    levels: tuple[str, ...] = ()
    folds_case: bool = False
    day_first: bool | None = None
    encoder: Encoder | None = None
    width: int | None = None
    _contents: ContentLookup = PrivateAttr(default_factory=ContentLookup)

    @property
    def contents(self) -> ContentLookup:
        return self._contents

    def read(
        self, table: Table, *, trusts_mark: bool = True, blanks_odd_cells: bool = True
    ) -> np.ndarray:
        self.contents.notes = []
        if self.kind == VECTORS:
            return self.contents.read_vectors(self._vectors(table))
        name = table.resolve_name(self.name)
        if self.encoder:
            read = self.contents.read_texts if self.kind == TEXT else self.contents.read_pictures
            return read(table, name, self.encoder)
        if self.kind == CATEGORY:
            return self._positions(table, name)
        if self.kind == DATE:
            return self._days(table, name)
        mark = self.mark if trusts_mark else None
        try:
            values = feature_numbers(table, name, mark)
        except InputError:
            if not blanks_odd_cells:
                raise
            odd = OddCells(table, name, mark)
            if len(odd.rows) > 1 and odd.share > _ODD_SHARE_REFUSED and not is_citation_part(name):
                raise
            values = odd.values
            self.contents.notes = [f"in '{name}', took what is no number as blank: {odd.examples}"]
        if (huge := np.abs(values) > LARGEST).any():
            where = table.locate(name, int(huge.argmax()))
            raise InputError(f"{where}: the number is too large to compute with. Correct the cell.")
        return values

    def _vectors(self, table: Table) -> np.ndarray:
        if table.vectors is None or table.vectors.shape[1] != self.width:
            found = "none" if table.vectors is None else f"vectors of {table.vectors.shape[1]:,}"
            raise InputError(
                f"The model learned from vectors of {self.width:,} numbers, and {table.source} has "
                f"{found}. Give `embeddings` that were made in the same way."
            )
        return table.vectors

    def _positions(self, table: Table, name: str) -> np.ndarray:
        texts, codes_by_row, _ = table[name].distinct
        find = matcher(self.levels)
        places = (
            find(normalize_text(text) if self.folds_case else text) for text in texts.to_pylist()
        )
        return np.array([UNSEEN if place is None else place for place in places], float)[
            codes_by_row
        ]

    def _days(self, table: Table, name: str) -> np.ndarray:
        orders = dates.day_orders(table[name])
        if len(orders) == 2 and self.day_first is None:
            raise InputError(
                f"{table.source}, column '{name}' holds {_UNCLEAR_DATES}. Write them as 2024-01-31."
            )
        day_first = orders.pop() if len(orders) == 1 else bool(self.day_first)
        days = dates.days_since_1970(table[name], day_first)
        texts, codes_by_row, _ = table[name].distinct
        is_filled = ~are_blank(texts)[codes_by_row]
        is_other = is_filled & ~dates.are_dates(texts)[codes_by_row]
        if is_other.sum() > is_filled.sum() / 2:
            row = int(is_other.argmax())
            raise InputError(f"{table.locate(name, row)}: {table[name][row][:60]!r} is not a date.")
        return days


class Schema(BaseModel, frozen=True):
    """The features of a table, and why each other column is `left_out`.

    `respelt` names the categories in which spellings such as Oslo and oslo were merged.
    """

    features: tuple[Feature, ...]
    options: FeatureOptions = FULL
    left_out: dict[str, str] = Field(default_factory=dict)
    respelt: tuple[str, ...] = ()

    @classmethod
    def learn(
        cls,
        table: Table,
        *,
        ignore: Collection[str] = (),
        declared: Mapping[str, str] | None = None,
        options: FeatureOptions = FULL,
        choice: EncoderChoice | None = None,
    ) -> Self:
        """Judge every column that is not to be ignored, unless its kind is `declared`."""
        features = []
        left_out = {}
        respelt = []
        if not options.containers:
            table = table.with_containers_as_text()
        declared = table.kinds | dict(declared or {})
        kinds = _kinds(table, ignore, declared, options)
        if table.vectors is not None:
            for name, kind in kinds.items():
                # A user's vectors stand for the texts and pictures that the user has not named.
                if kind in (TEXT, IMAGE) and (name not in declared or name in table.kinds):
                    kinds[name] = _HAS_VECTORS
        encoders = _encoders(table, kinds, choice or EncoderChoice())
        for name, kind in kinds.items():
            if kind in encoders:
                features.append(Feature(name=name, kind=kind, encoder=encoders[kind]))
            elif kind == NUMBER:
                mark = None if table[name].stores_numbers else table.mark(name)
                features.append(Feature(name=name, kind="number", mark=mark))
            elif kind == CATEGORY:
                feature = _category(table, name, name in declared or table[name].is_category)
                features.append(feature)
                if len(feature.levels) < len(table[name].distinct.texts):
                    respelt.append(name)
            elif kind == DATE and options.dates:
                day_first = next(iter(dates.day_orders(table[name])), None)
                features.append(Feature(name=name, kind="dates", day_first=day_first))
            else:
                left_out[name] = kind
        if table.vectors is not None:
            features.append(Feature(name=VECTORS, kind=VECTORS, width=table.vectors.shape[1]))
        if not features:
            reasons = listed(f"{name} ({kind})" for name, kind in left_out.items())
            ending = f": {reasons}" if reasons else ""
            raise InputError(
                f"{table.source} has no column of numbers or categories, and no text, to learn from"
                f"{ending}. Check its separator and its header, or name a column with `numeric`, "
                "`categorical`, `text` or `image`."
            )
        return cls(
            features=tuple(features), options=options, left_out=left_out, respelt=tuple(respelt)
        )

    def named(self, kind: str) -> list[str]:
        return [feature.name for feature in self.features if feature.kind == kind]

    def kind_of(self, column: str) -> str | None:
        """Return "number", "category", "dates", "text" or "image"; None for any other column."""
        return next((f.kind for f in self.features if f.name == column and f.kind != VECTORS), None)

    @property
    def embedded(self) -> list[int]:
        """The positions of the texts, the pictures and the user's vectors."""
        return [place for place, feature in enumerate(self.features) if feature.kind in EMBEDDED]

    @property
    def encoders(self) -> dict[str, Encoder]:
        return {feature.kind: feature.encoder for feature in self.features if feature.encoder}

    def without_contents(self, encoders: Mapping[str, Encoder] | None = None) -> Self:
        """Return a copy that holds no table's contents, perhaps with other encoders by kind."""
        encoders = self.encoders | dict(encoders or {})
        fields = (dict(f) | {"encoder": encoders.get(f.kind)} for f in self.features)
        features = map(Feature.model_validate, fields)
        return self.model_copy(update={"features": tuple(features)})

    def unusable(self, values: np.ndarray) -> np.ndarray:
        """Mark the rows with an unreadable picture, or whose only features are missing pictures."""
        pictures = values[:, [feature.kind == IMAGE for feature in self.features]]
        has_nothing = np.isnan(pictures).sum(axis=1) == len(self.features)
        return (pictures == UNREADABLE).any(axis=1) | has_nothing

    def faults(self, source: str) -> list[str]:
        """Return a line for each picture or number that could not be read in the latest table."""
        faults = [note for feature in self.features for note in feature.contents.notes]
        lines = [f"{source}: {note}." for note in faults[:_MOST_FAULTS]]
        n_others = len(faults) - _MOST_FAULTS
        if n_others > 0:
            lines.append(f"{source}: left out {n_others:,} more pictures that cannot be read.")
        return lines

    def unread_columns(self, source: str) -> list[str]:
        """Return a line on the columns that are left out because they cannot be read, if any."""
        unread = [
            f"{name} ({why})"
            for name, why in self.left_out.items()
            if why in (LISTS, STRUCTS, BYTES) or why.startswith(_NOT_NUMBERS)
        ]
        return [f"{source}: left out {listed(unread, most=_MOST_FAULTS)}."] if unread else []

    @property
    def ids(self) -> list[str]:
        return [name for name, reason in self.left_out.items() if reason == ID]

    @property
    def names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def only_text(self) -> str | None:
        """The name of the only column that is read, if it holds free text."""
        columns = [feature for feature in self.features if feature.kind != VECTORS]
        return columns[0].name if len(columns) == 1 and columns[0].kind == TEXT else None

    def read(self, table: Table) -> np.ndarray:
        """Return a row of values for each row of the table, matching its columns by name."""
        if not self.options.containers:
            table = table.with_containers_as_text()
        columns = [feature.name for feature in self.features if feature.kind != VECTORS]
        if table.vectors is not None and len(columns) == len(self.features):
            raise InputError(
                "`embeddings` are given, but the model's training rows had none. Give those too "
                "(`train_embeddings`), or neither."
            )
        if missing := [name for name in columns if table.find_name(name) is None]:
            raise InputError(
                f"{table.source} lacks columns that the model needs: {listed(missing)}. It has "
                f"{listed(table)}. Add or rename them, or train without them: `ignore`."
            )
        trusts_mark = not self._has_other_marks(table)
        values = np.empty((len(table), len(self.features)), order="F")
        has_content = bool(self.embedded)
        for place, feature in enumerate(self.features):
            blanks = is_incidental(feature.name, has_content)
            values[:, place] = feature.read(table, trusts_mark=trusts_mark, blanks_odd_cells=blanks)
        return values

    def rows_of_texts(self, texts: Sequence[str]) -> np.ndarray:
        """Return, as `read` would, rows that hold one of the texts in every column of free text."""
        values = np.full((len(texts), len(self.features)), np.nan)
        for place, feature in enumerate(self.features):
            if texts and feature.kind == TEXT and feature.encoder:
                distinct, codes_by_row = np.unique(np.array(texts, object), return_inverse=True)
                keys = feature.contents.add_texts(distinct.tolist(), feature.encoder)
                values[:, place] = keys[codes_by_row]
        return values

    def with_training_column_names(
        self, table: Table, declared: Mapping[str, str] | None = None
    ) -> Table:
        """Let a table's only declared text or picture column stand for ours, whatever its name."""
        kinds = table.kinds | dict(declared or {})
        columns = dict(table.columns)
        for kind in (TEXT, IMAGE):
            ours = self.named(kind)
            theirs = [name for name in kinds if kinds[name] == kind]
            if len(ours) == len(theirs) == 1:
                columns[ours[0]] = table[theirs[0]]
        return replace(table, columns=columns)

    def _has_other_marks(self, table: Table) -> bool:
        """Return whether the table proves to be saved with other decimal marks."""
        marked = ((f.mark, table[table.resolve_name(f.name)]) for f in self.features if f.mark)
        return any(
            column.proven_mark not in (None, mark) and not column.stores_numbers
            for mark, column in marked
        )


def _kinds(
    table: Table, ignore: Collection[str], declared: Mapping[str, str], options: FeatureOptions
) -> dict[str, str]:
    """Return each column's kind, or else the reason for which it is left out."""
    kinds = {}
    refusals = {}
    settled = {*ignore, *(name for name in declared if name not in table.kinds)}
    reference_texts = text_columns(table) if options.references else []
    if all(name in ignore for name in reference_texts):  # then the other columns are what counts
        reference_texts = []
    for name in table:
        if name in ignore:
            continue
        if reference_texts and name not in declared:
            kinds[name] = _kind_among_references(table, name, reference_texts)
            continue
        if table[name].field_of in settled and name not in declared:  # it goes with its struct
            settled.add(name)
            continue
        try:
            kinds[name] = declared.get(name) or _kind(table, name, options)
        except InputError as refusal:
            kinds[name], refusals[name] = NUMBER, refusal
    if options.containers and not reference_texts:
        kinds |= dict.fromkeys(_picture_columns(table, kinds, declared), IMAGE)
    has_content = table.vectors is not None or any(kind in EMBEDDED for kind in kinds.values())
    for name, kind in kinds.items():
        if name in refusals:
            if not is_incidental(name, has_content):
                raise refusals[name]
            kinds[name] = _kind_despite_odd_cells(table, name, refusals[name])
        elif kind == NUMBER and name in declared and is_incidental(name, has_content):
            feature_numbers(table, name)  # the user has said that it matters
    return kinds


def _kind_among_references(table: Table, name: str, reference_texts: Collection[str]) -> str:
    if name in reference_texts:
        return TEXT
    is_unique_id = is_named_like_an_id(name) and len(table[name].distinct.texts) == len(table)
    return ID if is_unique_id else CITATION_DETAIL


def _picture_columns(
    table: Table, kinds: Mapping[str, str], declared: Collection[str]
) -> list[str]:
    """Beside other features, the name of a picture is taken for an id unless it is a number."""
    unnamed = (name for name in kinds if name not in declared and kinds[name] != NUMBER)
    found = [name for name in unnamed if names_pictures(table, name)]
    others = {kind for name, kind in kinds.items() if name not in found}
    if not others & {NUMBER, CATEGORY, DATE, *EMBEDDED}:
        return found
    return [name for name in found if matches(table[name].cells, r"\d+\.\w+").mean() > 0.5]


def _kind_despite_odd_cells(table: Table, name: str, refusal: InputError) -> str:
    """Units, in a row of their own or in most cells, are no stray cells and are still refused."""
    try:
        odd = OddCells(table, name)
    except InputError:
        return f"{_NOT_NUMBERS}: a mark could be a decimal mark or group thousands"
    if odd.is_unit_row or (odd.share > _ODD_SHARE_REFUSED and not is_citation_part(name)):
        raise refusal
    is_mostly_sound = len(odd.rows) == 1 or odd.share <= _ODD_SHARE_LEFT_OUT
    if is_mostly_sound and np.fmin.reduce(odd.values) < np.fmax.reduce(odd.values):
        return NUMBER
    return f"{_NOT_NUMBERS}: {odd.examples}"


def _kind(table: Table, name: str, options: FeatureOptions) -> str:
    kind = column_kind(table, name)
    if kind == STRUCTS and any(table[other].field_of == name for other in table):
        return "its fields are columns"
    if kind == NUMBER and options.containers and is_numbered_index(table[name]):
        return ID
    if not options.grouping_ids and is_named_like_an_id(name) and not table[name].is_category:
        return ID
    if kind == DATE and options.dates and len(dates.day_orders(table[name])) == 2:
        return _UNCLEAR_DATES
    if options.texts and kind in (ID, VARIED, CATEGORY) and not table[name].is_category:
        if not is_named_like_an_id(name) and is_prose(table[name]):
            return TEXT
        return _TOO_VARIED if kind == VARIED else kind
    return kind


def _encoders(table: Table, kinds: Mapping[str, str], choice: EncoderChoice) -> dict[str, Encoder]:
    pictured = [name for name, kind in kinds.items() if kind == IMAGE]
    paths = [path for name in pictured for path in picture_paths(table, name).values()]
    return choice.encoders([kind for kind in (TEXT, IMAGE) if kind in kinds.values()], paths)


def _category(table: Table, name: str, is_declared: bool) -> Feature:
    """Spellings such as Oslo and oslo are one level, unless the column is a declared category."""
    texts = table[name].distinct.texts.to_pylist()
    levels = sorted(set(texts if is_declared else map(normalize_text, texts)))
    return Feature(name=name, kind="category", levels=tuple(levels), folds_case=not is_declared)
