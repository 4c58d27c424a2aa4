"""Figures of docs/text-and-images.md that no config gives: `tfidf` and `screening`."""

import sys
import warnings

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score
from tabulate import tabulate

from alcs_cdtm.data import load_dataset
from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.tfidf import term_matrix
from alcs_cdtm.folds import stratified_splits
from alcs_cdtm.io.table import Table
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.selection import DoubtCover, Labeling
from alcs_cdtm.selection.seek import Seek

TEXTS = ("banking77-tail", "sms-spam", "nagtegaal", "kitchenham")
SEEDS = range(3)
COSTS = (0.1, 1, 10, 100)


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


def tfidf(name):
    """Balanced accuracy on the folds of real_text. Random labels are drawn with each seed."""
    data = load_dataset(name)
    (schema, values), texts = without_model(data), np.array(joined_texts(data), dtype=object)
    chosen, drawn, stock = [], [], {}
    for train, test in stratified_splits(data.y, 3, 0, 0):
        preparation, y = Preparation(schema).fit(values[train]), data.y[train]
        X, X_test = preparation.transform(values[train]), preparation.transform(values[test])
        samples = [np.random.default_rng(seed).permutation(len(y))[:300] for seed in SEEDS]
        asked = list(Labeling(DoubtCover(), X, len(data.classes), budget=100).run(y.item))
        for scores, rows in [(chosen, asked), *((drawn, rows) for rows in samples)]:
            predicted = BalancedBlend().fit(X[rows], y[rows], pool=X).predict(X_test)
            scores.append(balanced_accuracy_score(data.y[test], predicted))
        for longest in (1, 2):
            vectorizer = TfidfVectorizer(ngram_range=(1, longest), sublinear_tf=True, min_df=2)
            terms = vectorizer.fit_transform(texts[train])
            test_terms = vectorizer.transform(texts[test])
            for cost in COSTS:
                for rows in samples:
                    used = np.unique(terms[rows].indices)  # the others get no weight
                    model = LogisticRegression(C=cost, class_weight="balanced", max_iter=1000)
                    predicted = model.fit(terms[rows][:, used], y[rows]).predict(
                        test_terms[:, used]
                    )
                    score = balanced_accuracy_score(data.y[test], predicted)
                    stock.setdefault((longest, cost), []).append(score)
    best = max(map(np.mean, stock.values()))
    return [name, *(100 * score for score in (np.mean(chosen), np.mean(drawn), best))]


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
    warnings.filterwarnings("ignore", "The number of unique classes|y_pred contains")
    if sys.argv[1:] == ["tfidf"]:
        header = ["", "100 chosen", "300 random", "300 random, best stock logistic"]
        print(tabulate(map(tfidf, TEXTS), header, "github", floatfmt=".1f"))
    elif sys.argv[1:] == ["screening"]:
        print(tabulate(map(screening, TEXTS[2:]), ["", "Default", "TF-IDF alone"], "github"))
    else:
        sys.exit(__doc__)
