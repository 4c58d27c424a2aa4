"""Telling free text from names, codes and the values of a category."""

import numpy as np
import pyarrow.compute as pc

from alcs_cdtm.io.column import Column

# For a regular expression's brackets: the scripts that put no spaces between words.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = rf"(?:^|\s)\pP*[^\PL{UNSPACED}][\pL\pM'’-]*"
_PLAIN_WORD = rf"(?:^|\s)(?:\p{{Ll}}|[^\P{{Lo}}{UNSPACED}])"  # unlike a name, it has no capital
_UNSPACED_CHARACTERS_A_WORD = 2.5
_JUDGED_TEXTS, _JUDGED_CHARACTERS = 1000, 500
_MOST_LEVELS = 20
# The mean number of words in a sentence, and in a phrase such as "screen is broken".
_SENTENCE_WORDS, _PHRASE_WORDS = 5, 2.5


def is_prose(column: Column) -> bool:
    """Return whether the cells are sentences of many kinds, or phrases that seldom repeat."""
    if not column.is_text:
        return False
    texts, _, counts = column.spellings
    is_filled = np.asarray(pc.not_equal(texts, ""))
    texts, n_filled = texts.filter(is_filled), counts[is_filled].sum()
    seldom_repeat = 2 * len(texts) > n_filled
    if len(texts) < 2 or not (seldom_repeat or len(texts) > _MOST_LEVELS):
        return False
    sample = texts[:: 1 + len(texts) // _JUDGED_TEXTS]
    sample = pc.utf8_slice_codeunits(sample, 0, _JUDGED_CHARACTERS)
    words, plain_words, unspaced = (
        np.mean(pc.count_substring_regex(sample, pattern))
        for pattern in (_WORD, _PLAIN_WORD, f"[{UNSPACED}]")
    )
    words, plain_words = np.array([words, plain_words]) + unspaced / _UNSPACED_CHARACTERS_A_WORD
    are_phrases = words >= _PHRASE_WORDS and 3 * plain_words >= words
    return bool(words >= _SENTENCE_WORDS or (are_phrases and seldom_repeat))
