"""Telling the user how a table was understood. The kinds are guesses, so they must be shown."""

import numpy as np

from alcs_cdtm.features.encoders.sentences import DEFAULT_MODEL
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import CITATION_DETAIL, Schema
from alcs_cdtm.features.tfidf import MOST_CHARACTERS
from alcs_cdtm.io.containers import LISTS
from alcs_cdtm.io.dates import day_orders
from alcs_cdtm.io.formats.layout import LABEL_NAMES
from alcs_cdtm.io.kinds import CATEGORY, DATE, IMAGE, NUMBER, TEXT, VECTORS, names_pictures
from alcs_cdtm.io.table import Table
from alcs_cdtm.wording import counted, listed


def summary(schema: Schema, preparation: Preparation, values: np.ndarray) -> str:
    """Say in a line what is done to the columns."""
    steps = _embedding_steps(schema)
    if scaled := schema.named(NUMBER):
        steps.append(f"scaled {counted(len(scaled), 'number column')} ({listed(scaled)})")
    if encoded := schema.named(CATEGORY):
        steps.append(f"encoded as categories: {listed(encoded)}")
    shortened = []
    for source, levels, has_others in preparation.one_hot_:
        feature = schema.features[source]
        n_others = len(feature.levels) - len(levels)
        if has_others and n_others > 1:
            shortened.append(f"the {n_others:,} rarest values of {feature.name}")
    if shortened:
        steps.append(f"counted as one value: {listed(shortened)}")
    if dated := schema.named(DATE):
        steps.append(f"took time, weekday and season from {listed(dated)}")
    if schema.respelt:
        steps.append(f"merged spellings such as A and a in {listed(schema.respelt)}")
    steps += _filling_steps(schema, values)
    reasons = schema.left_out.items()
    if left_out := [f"{name} ({why})" for name, why in reasons if why != CITATION_DETAIL]:
        steps.append(f"left out {listed(left_out)}")
    if details := [name for name, why in reasons if why == CITATION_DETAIL]:
        steps.append(
            f"the rows look like references, so left out {listed(details, most=3)} (to learn "
            "from such a column, name it with `text`, `numeric` or `categorical`)"
        )
    return "; ".join(steps)


def table_notes(table: Table, schema: Schema, steps: str, n_duplicates: int = 0) -> list[str]:
    """Return the lines about the table that the schema was learned from."""
    size = counted(len(table), "row")
    if n_duplicates:
        size += f", with {counted(n_duplicates, 'duplicate')} among them"
    notes = [f"{table.source}: {'; '.join([size, *table.notes, steps])}."]
    notes += [
        f"'{name}' is used as a feature. If it holds labels, give `label` or `ignore`."
        for name in schema.names
        if name.casefold() in LABEL_NAMES or name == table.label
    ]
    notes += schema.unread_columns(table.source)
    if LISTS in schema.left_out.values():
        notes.append(
            "To read the items of lists as free text, name their column with `text`. Give lists "
            "of numbers as `embeddings`."
        )
    for name in schema.left_out:
        if table.vectors is None and name in table.columns and names_pictures(table, name):
            notes.append(f"'{name}' names pictures. To learn from them too, name it with `image`.")
    return notes + schema.faults(table.source)


def later_table_notes(
    table: Table, schema: Schema, preparation: Preparation, values: np.ndarray
) -> list[str]:
    """Return a line on what is unusual in a table that is read with an earlier schema."""
    steps = [*table.notes, *_filling_steps(schema, values)]
    for feature in schema.features:
        if feature.day_first is not None:
            orders = day_orders(table[table.resolve_name(feature.name)])
            if orders == {not feature.day_first}:
                first = "month" if feature.day_first else "day"
                steps.append(
                    f"the dates in {feature.name} put the {first} first, unlike in training"
                )
    for source, levels, has_others in preparation.one_hot_:
        has_every_level = has_others or len(levels) == len(schema.features[source].levels)
        is_new = values[:, source] < 0 if has_every_level else ~np.isin(values[:, source], levels)
        if is_new.any():
            column = table[table.resolve_name(schema.names[source])]
            unseen = column.distinct.texts.take(np.unique(column.distinct.codes_by_row[is_new]))
            shown = listed(map(repr, sorted(unseen.to_pylist())))
            steps.append(f"no training row has these values of {schema.names[source]}: {shown}")
    notes = [f"{table.source}: {'; '.join(steps)}."] if steps else []
    return notes + schema.faults(table.source)


def _embedding_steps(schema: Schema) -> list[str]:
    steps = [
        f"took your vectors of {f.width:,} numbers" for f in schema.features if f.kind == VECTORS
    ]
    if encoder := schema.encoders.get(TEXT):
        how = f"TF-IDF (the first {MOST_CHARACTERS:,} characters)"
        if encoder.is_model:
            language = "a model for English, " if encoder.name == DEFAULT_MODEL else ""
            how += f" and {encoder.name} ({language}the first {encoder.size} tokens)"
            if encoder.prompt:
                how += f" with its prompt {encoder.prompt!r}"
        steps.append(f"read as free text: {listed(schema.named(TEXT))}, by {how}")
    if encoder := schema.encoders.get(IMAGE):
        how = f"{encoder.name} at {encoder.size} pixels"
        steps.append(f"read as pictures: {listed(schema.named(IMAGE))}, by {how}")
    return steps


def _filling_steps(schema: Schema, values: np.ndarray) -> list[str]:
    counts = np.isnan(values).sum(axis=0)
    counts[schema.embedded] = 0
    where = listed(name for name, count in zip(schema.names, counts, strict=True) if count)
    if not where:
        return []
    return [f"filled {counted(int(counts.sum()), 'blank')} with the median ({where})"]
