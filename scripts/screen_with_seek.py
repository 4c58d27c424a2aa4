"""The screening figures of docs/text-and-images.md. The runner has no protocol for screening."""

import numpy as np
import pandas as pd
from tabulate import tabulate

from alcs_cdtm.data import load_dataset
from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.tfidf import term_matrix
from alcs_cdtm.io.table import Table
from alcs_cdtm.selection import Labeling
from alcs_cdtm.selection.seek import Seek

REVIEWS = ("nagtegaal", "kitchenham")
SEEDS = range(3)


def joined_texts(data):
    columns = (
        f.contents.texts(keys) for f, keys in zip(data.schema.features, data.X.T, strict=True)
    )
    return [" ".join(cells) for cells in zip(*columns, strict=True)]


def without_model(data):
    """Return the schema and the values that `encoder` tfidf gives."""
    pairs = zip(data.schema.features, data.X.T, strict=True)
    frame = pd.DataFrame({f.name: f.contents.texts(keys) for f, keys in pairs})
    schema = data.schema.without_contents({"text": Encoder()})
    return schema, schema.read(Table.from_frame(frame, data.name))


def screening(name):
    """The share read to find 95% of the relevant rows, from one relevant and one other label."""
    data = load_dataset(name)
    y, selector = data.y, Seek(positive=1, terms=term_matrix(joined_texts(data)))
    line = [name]
    for schema, values in ((data.schema, data.X), without_model(data)):
        X, shares = Preparation(schema).fit_transform(values), []
        for rng in map(np.random.default_rng, SEEDS):
            known = {int(rng.choice(np.flatnonzero(y == label))): label for label in (1, 0)}
            loop = Labeling(selector, X, 2, known=known)
            while sum(loop.answers.values()) < 0.95 * y.sum():
                loop.tell(y.item(loop.ask()))
            shares.append(f"{100 * len(loop.answers) / len(y):.1f}")
        line.append(", ".join(shares))
    return line


if __name__ == "__main__":
    print(tabulate(map(screening, REVIEWS), ["", "Default", "TF-IDF alone"], "github"))
