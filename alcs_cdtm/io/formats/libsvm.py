"""LIBSVM's sparse text format: on each line a label, then index:value for what is not zero."""

import io
import re

import numpy as np
import pandas as pd

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.formats.file import File, damaged
from alcs_cdtm.io.table import Table
from alcs_cdtm.limits import MAX_VALUES

LABEL = "label"
_HEAD_BYTES = 100_000
_MOST_COLUMNS = 100_000
_NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_LINE = re.compile(rb"%s(?:[ \t]+qid:\d+)?(?:[ \t]+[1-9]\d*:%s|[ \t]+0:%s)*" % ((_NUMBER,) * 3))


def is_libsvm(file: File) -> bool:
    """Its first lines must all fit. Times of day, as in "7 12:30", have no index 0, 1 or 2."""
    if not file.is_text or b":" not in file.data[:_HEAD_BYTES]:
        return False
    head = file.utf8[:_HEAD_BYTES]
    if len(head) == _HEAD_BYTES:
        head = head[: head.rfind(b" ")]  # the last pair may be cut
    lines = [bare for line in head.splitlines()[:50] if (bare := line.partition(b"#")[0].strip())]
    has_several_pairs = any(line.count(b":") > 1 for line in lines)
    has_a_first_index = any(re.search(rb"\s[012]:", line) for line in lines)
    return (has_several_pairs or has_a_first_index) and all(map(_LINE.fullmatch, lines))


def read_libsvm(file: File) -> Table:
    """Name each column after its index, as feature1, feature2, …, and put the label last."""
    from sklearn.datasets import load_svmlight_file

    try:
        sparse, labels = load_svmlight_file(io.BytesIO(file.utf8), zero_based=True)
    except (ValueError, OverflowError) as error:
        raise damaged(file.source, "a LIBSVM file", error) from None
    # A test file may lack the last columns of its training file, as zeros are not written.
    expected = [int(name[7:]) for name in file.expected if re.fullmatch(r"feature\d+", name)]
    first = 0 if 0 in expected or (sparse.indices == 0).any() else 1
    last = max([sparse.shape[1] - 1, *expected])
    if sparse.shape[0] * last > MAX_VALUES or last > _MOST_COLUMNS:
        raise InputError(
            f"{file.source} has {sparse.shape[0]:,} rows by {last:,} columns. With its zeros "
            f"filled in, a table holds at most {_MOST_COLUMNS:,} columns and {MAX_VALUES:,} "
            "values."
        )
    names = [f"feature{index}" for index in range(first, last + 1)]
    file.check_size(sparse.shape[0], [*names, LABEL])
    sparse.resize(sparse.shape[0], last + 1)
    frame = pd.DataFrame(sparse[:, first:].toarray(), columns=names)
    frame[LABEL] = labels.astype(np.int64) if (labels % 1 == 0).all() else labels
    return Table.from_frame(frame, file.source, label=LABEL)
