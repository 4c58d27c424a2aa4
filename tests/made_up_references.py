"""References made of nonsense words, of which the relevant ones share a topic."""

import numpy as np
import pandas as pd

TOPIC = ["zebra", "stripes", "savanna", "grazing", "herd", "foal"]


def references(n_rows=300, n_relevant=30, seed=0):
    rng = np.random.default_rng(seed)
    syllables = [a + b for a in "bdklmnprst" for b in "aeiou"]
    words = ["".join(rng.choice(syllables, 3)) for _ in range(600)]
    rows = []
    for row, is_relevant in enumerate(rng.permutation(n_rows) < n_relevant):
        abstract = list(rng.choice(words, 60))
        if is_relevant:
            abstract[::10] = rng.choice(TOPIC, 6)
        rows.append(
            {
                "title": " ".join(rng.choice(words, 7)).capitalize(),
                "abstract": " ".join(abstract).capitalize() + ".",
                "authors": f"{words[row].title()}, A.; {words[row + 1].title()}, B.",
                "year": 2000 + row % 20,
                "journal": f"Journal of {words[row % 9].title()}",
                "doi": f"10.5555/made.{seed}.{row}",
                "truth": "relevant" if is_relevant else "irrelevant",
            }
        )
    return pd.DataFrame(rows)


def as_ris(frame):
    return "".join(
        f"TY  - JOUR\nTI  - {row.title}\nAB  - {row.abstract}\n"
        + "".join(f"AU  - {name}\n" for name in row.authors.split("; "))
        + f"PY  - {row.year}\nT2  - {row.journal}\nDO  - {row.doi}\nC1  - {row.truth}\nER  - \n\n"
        for row in frame.itertuples()
    )
