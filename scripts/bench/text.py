"""Encoding beside a bare ONNX Runtime loop, and labelling large pools of texts."""

import os
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from alcs_cdtm.data.catalog import dataset_rows
from alcs_cdtm.features.encoders import sentences
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.encoders.vector_cache import CACHE_VARIABLE
from alcs_cdtm.features.schema import Feature
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.file_session import FileSession
from alcs_cdtm.labeling.pool_file import open_for_labeling
from scripts.bench.measure import mebibytes

ENCODED = [
    ("Encoding 3,000 short texts", "banking77", "text", 3000),
    ("Encoding 200 long texts", "nagtegaal", "abstract", 200),
]
ENCODING_HEADER = ["Job", "Our s", "Bare loop's s", "Ratio"]
LABELLED = [
    ("label, 100,000 short texts", 100_000, False),
    ("label, 100,000 short texts, with 77 names", 100_000, True),
]
SCREENED = [("label, screening 50,000 references", 50_000)]
_REVIEWS = ("nagtegaal", "kitchenham", "bannach-brown", "antipsychotics", "calcium-blockers")
LABELLING_HEADER = [
    "Job",
    "Start s",
    "Resume s",
    "Median wait",
    "95th percentile",
    "Longest",
    "MiB",
]
_RUNS, _BATCH, _QUESTIONS = 3, 32, 300


def encoding(name: str, dataset: str, column: str, n_texts: int) -> list[str]:
    """Least CPU time from texts to vectors. Ours also checks the weights and fills its cache."""
    cells = dataset_frame(dataset)[column]
    ours, bare = _in_a_process(_encode_both_ways, list(cells[cells != ""].unique()[:n_texts]))
    return [name, f"{ours:.3g}", f"{bare:.3g}", f"{ours / bare:.2f}"]


def labelling(name: str, n_rows: int, has_names: bool) -> list[str]:
    """CPU time and peak memory from an empty cache. Each text is Banking77's, with a new ending."""
    rows = dataset_frame("banking77").sample(n_rows, replace=True, random_state=0)
    rows["text"] += [f" #{number}" for number in range(n_rows)]
    declared = dict.fromkeys(rows.category, "") if has_names else {}
    options = {"classes": 77, "declared": declared, "encoder": sentences.DEFAULT_MODEL}
    return _timed_labelling(name, rows, options)


def screening(name: str, n_rows: int) -> list[str]:
    """Each abstract is the first half of a real one and the second half of another."""
    real = pd.concat(map(dataset_frame, _REVIEWS))
    first, second = (real.sample(n_rows, replace=True, random_state=seed) for seed in (0, 1))
    halves = zip(first.abstract, second.abstract, strict=True)
    rows = pd.DataFrame(
        {
            "title": [f"{title} {number}" for number, title in enumerate(first.title)],
            "abstract": [one[: len(one) // 2] + other[len(other) // 2 :] for one, other in halves],
            "category": first.label_included.tolist(),
        }
    )
    return _timed_labelling(name, rows, {"positive": "1", "recall": 0.95})


def _timed_labelling(name: str, rows: pd.DataFrame, options: dict) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(path := Path(folder, "pool.csv"), index=False)
        start, waits, mib = _in_a_process(_label, path, options, _QUESTIONS)
        resume, _, _ = _in_a_process(_label, path, options, 0)
    quantiles = (f"{wait:.3f}" for wait in np.quantile(waits, [0.5, 0.95, 1]))
    return [name, f"{start:.3g}", f"{resume:.3g}", *quantiles, f"{mib:,.0f}"]


def dataset_frame(dataset: str) -> pd.DataFrame:
    header, *rows = dataset_rows(dataset)
    return pd.DataFrame(rows, columns=header)


def _in_a_process(job, *arguments):
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    with (
        patch.dict(os.environ, one_thread),
        ProcessPoolExecutor(1, get_context("spawn")) as process,
    ):
        return process.submit(job, *arguments).result()


def _encode_both_ways(texts: list[str]) -> tuple[float, float]:
    encoder = EncoderChoice(sentences.DEFAULT_MODEL).encoders(["text"])["text"]
    paths = [encoder.files().path(file) for file in (encoder.weights, "tokenizer.json")]
    times = []
    for _ in range(_RUNS):
        sentences._model.cache_clear()
        table = Table.from_frame(pd.DataFrame({"text": texts}), "texts")
        with tempfile.TemporaryDirectory() as os.environ[CACHE_VARIABLE]:
            start = time.process_time()
            Feature(name="text", kind="text", encoder=encoder).read(table)
            middle = time.process_time()
        _bare_loop(texts, *paths, encoder.size)
        times.append((middle - start, time.process_time() - middle))
    return tuple(np.min(times, axis=0))


def _bare_loop(texts: list[str], weights: Path, vocabulary: Path, most_tokens: int) -> None:
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options)
    tokenizer = Tokenizer.from_file(vocabulary).compile()
    encoded = tokenizer.encode_batch(texts, padding=None, truncation=Truncation(most_tokens))
    tokens = sorted((each.ids for each in encoded), key=len)
    for start in range(0, len(tokens), _BATCH):
        batch = tokens[start : start + _BATCH]
        ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
        mask = np.sign(ids)
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids}
        np.einsum("itw,it->iw", session.run(None, inputs)[0], mask.astype(np.float32))


def _label(path: Path, options: dict, n_questions: int) -> tuple[float, list[float], float]:
    os.environ[CACHE_VARIABLE] = str(path.parent)
    session = FileSession(open_for_labeling(path, options=options, oracle="category"), budget=10**6)
    waits, row = [], session.ask()
    opened = time.process_time()
    for _ in range(n_questions):
        start = time.process_time()
        session.tell(row, session.pool["category"][row])
        row = session.ask()
        waits.append(time.process_time() - start)
    session.close()
    return opened, waits, mebibytes(resource.getrusage(resource.RUSAGE_SELF))
