"""What a class's name and description say, as a text that is embedded like those of the pool."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from alcs_cdtm.features.embedding import Embedding
from alcs_cdtm.features.preparation import Preparation
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.name_vectors import NameVectors

Descriptions = Mapping[Any, str]  # of the declared classes, by name; each may be empty

_CATCH_ALL = re.compile(
    r"(all |any )?others?( topics?)?|misc|miscellaneous|none|none of (these|the above)|neither"
    r"|(something|anything|everything) else|off topic|out of scope|oos|unknown|unrelated"
    r"|sonstiges?|andere|autres?|otr[oa]s?|outr[oa]s?|altr[oi]|overige?"
)
_CODE = re.compile(r"((class|label|category|group|type|cluster) ?)?([a-z]|[a-z]? ?[\d ]+)?")
_FEWEST_WITH_A_PREFIX = 4  # among fewer names, a shared first word may be chance


def name_texts(descriptions: Descriptions) -> list[str]:
    """Return a text for each class; an empty one for a catch-all, and for a bare code such as 3."""
    texts = []
    for words, description in zip(_words_of(descriptions), descriptions.values(), strict=True):
        if _CATCH_ALL.fullmatch(words):
            texts.append("")
        elif _CODE.fullmatch(words):
            texts.append(description)
        else:
            texts.append(f"{words}: {description}" if description else words)
    return texts


def can_use_names(schema: Schema, descriptions: Descriptions) -> bool:
    """Names inform a model only if some name has a meaning, and there is text to match it with."""
    return bool(schema.named(TEXT)) and len(descriptions) > 1 and any(name_texts(descriptions))


def fit_with_names(
    preparation: Preparation, values: np.ndarray, descriptions: Descriptions
) -> NameVectors | None:
    """Fit the preparation, and return the names' vectors if a model can use them."""
    schema = preparation.schema
    if schema is None or not can_use_names(schema, descriptions):
        preparation.fit(values)
        return None
    preparation.fit(values, name_texts=name_texts(descriptions))
    return name_vectors(schema, preparation.embedding_, descriptions)


def name_vectors(
    schema: Schema, embedding: Embedding | None, descriptions: Descriptions
) -> NameVectors | None:
    if embedding is None or not can_use_names(schema, descriptions):
        return None
    vectors = embedding.directions(schema, schema.rows_of_texts(name_texts(descriptions)))
    is_catch_all = [bool(_CATCH_ALL.fullmatch(words)) for words in _words_of(descriptions)]
    return NameVectors(tuple(descriptions), vectors.astype(np.float32), np.array(is_catch_all))


def _words_of(descriptions: Descriptions) -> list[str]:
    """Turn faq_lostCard into "lost card", if every name begins with faq."""
    spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name)) for name in descriptions)
    names = [re.sub(r"[-_/:#.\s]+", " ", name).lower().split() for name in spaced]
    if len(names) >= _FEWEST_WITH_A_PREFIX and len({tuple(words[:1]) for words in names}) == 1:
        names = [words[1:] or words for words in names]
    return list(map(" ".join, names))
