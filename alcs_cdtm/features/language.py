"""Noticing texts that a sentence model for English cannot read."""

import re
from collections.abc import Sequence

import numpy as np

from alcs_cdtm.features.encoders.record import Encoder
from alcs_cdtm.features.encoders.sentences import english_vocabulary
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.kinds import TEXT

MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_TEXTS, _CHARACTERS = 300, 500  # that are looked at
_FEWEST_WORDS = 40
_WORD = re.compile(r"[^\W\d_]{2,}")
# Frequent in English, and no common word of its neighbours, as "in", "was" and "is" are.
_ENGLISH_WORDS = frozenset(
    "the and my you your with this that what how have has are not for from can it".split()  # noqa: SIM905
)
_LEAST_ENGLISH_SHARE = 0.03
_LEAST_KNOWN_SHARE = 0.6


def language_notes(schema: Schema, values: np.ndarray) -> list[str]:
    """Return a note on each column of free text that is plainly not in its model's language."""
    sample = values[:: 1 + len(values) // _TEXTS]
    return [
        f"The texts in '{feature.name}' do not look like English, the only language that "
        f"{feature.encoder.name} reads. For other languages, give `encoder` {MULTILINGUAL_MODEL}."
        for place, feature in enumerate(schema.features)
        if feature.kind == TEXT
        and feature.encoder
        and _is_foreign_to(feature.encoder, feature.contents.texts(sample[:, place]))
    ]


def _is_foreign_to(encoder: Encoder, texts: Sequence[str]) -> bool:
    """Titles and keywords lack small words too, so the model must also know few of the words."""
    words = [word for text in texts for word in _WORD.findall(text[:_CHARACTERS].lower())]
    if not encoder.is_model or len(words) < _FEWEST_WORDS:
        return False
    if np.mean([word in _ENGLISH_WORDS for word in words]) >= _LEAST_ENGLISH_SHARE:
        return False
    known = english_vocabulary(encoder)
    return bool(known and np.mean([word in known for word in words]) < _LEAST_KNOWN_SHARE)
