"""A sentence model's vector for each text."""

import math
from collections.abc import Callable, Container, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any

import numpy as np

from alcs_cdtm.features.encoders.record import (
    TEXT_MODEL,
    Encoder,
    Network,
    load_network,
    require_extra,
)
from alcs_cdtm.features.encoders.vector_cache import cached_vectors

DEFAULT_MODEL = TEXT_MODEL  # for English
_CHARACTERS_A_TOKEN = 20  # ample; it spares the tokenizer most of a huge cell
_ENGLISH_TOKENS = 30_522
_TOKENS_A_BATCH = 512
_TEXTS_A_STEP = 1024
# Each takes an array of texts by tokens by width.
_POOLINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "lasttoken": lambda states: states[:, -1],
    "max": lambda states: states.max(axis=1),
    "weightedmean": lambda states: np.average(states, 1, 1 + np.arange(states.shape[1])),
}


def sentence_vectors(
    encoder: Encoder, texts: Sequence[str], digests: Sequence[bytes]
) -> np.ndarray:
    """Return a row for each of the distinct `texts`, whose `digests` find them in the cache."""
    require_extra("text", encoder.name)
    model = _model(encoder)
    order = np.argsort([len(text) for text in texts], kind="stable")
    # A step then holds few different lengths, and so few batches.
    texts, digests = [texts[i] for i in order], [digests[i] for i in order]

    def encode(places: Sequence[int]) -> dict[int, np.ndarray]:
        return dict(zip(places, model.encode([texts[place] for place in places]), strict=True))

    return cached_vectors(encoder, digests, encode, _TEXTS_A_STEP)[np.argsort(order)]


def english_vocabulary(encoder: Encoder) -> Container[str] | None:
    """Return the tokens that a model knows, if they are those of BERT for English."""
    files = _model(encoder).files
    if files.settings("config.json").get("vocab_size") != _ENGLISH_TOKENS:
        return None
    return files.settings("tokenizer.json").get("model", {}).get("vocab")


class SentenceModel:
    """A sentence model. Its files are checked at once, but loaded only to encode a text."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self.files = encoder.files()
        pooling = self.files.settings("1_Pooling/config.json")
        earlier_pooling = "cls" if pooling.get("pooling_mode_cls_token") else "mean"
        self._pool = _POOLINGS[encoder.pooling or earlier_pooling]

    def encode(self, texts: Sequence[str]) -> list[np.ndarray]:
        """Return each text's vector. Texts of one length go together, so nothing is padded."""
        most = self.encoder.size * _CHARACTERS_A_TOKEN
        texts = [self.encoder.prompt + text[:most] for text in texts]
        if self.encoder.lowers_case:
            texts = [text.lower() for text in texts]
        encodings = self._tokenizer.encode_batch(texts)
        tokens = [encoding.ids or [0] for encoding in encodings]
        vectors: dict[int, np.ndarray] = {}
        by_length = sorted(range(len(texts)), key=lambda place: len(tokens[place]))
        for length, group in groupby(by_length, key=lambda place: len(tokens[place])):
            places = list(group)
            for batch in np.array_split(places, math.ceil(len(places) * length / _TOKENS_A_BATCH)):
                ids = np.array([tokens[place] for place in batch], dtype=np.int64)
                vectors.update(zip(batch.tolist(), self._pooled(ids), strict=True))
        return [vectors[place] for place in range(len(texts))]

    def _pooled(self, ids: np.ndarray) -> np.ndarray:
        others = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._network({"input_ids": ids, **others})
        return states if states.ndim == 2 else self._pool(states)

    @cached_property
    def _network(self) -> Network:
        return load_network(self.files, self.encoder.weights)

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer, Truncation

        path = self.files.path("tokenizer.json")
        try:
            tokenizer = Tokenizer.from_file(path)
            tokenizer.padding = None
            tokenizer.truncation = Truncation(self.encoder.size)
            return tokenizer.compile()
        except ValueError as error:
            raise self.files.damaged(error) from None


# A program that predicts one text at a time loads its model once.
_model = lru_cache(maxsize=1)(SentenceModel)
