"""A model's weights as a function from named inputs to a state for each token, or to one vector."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.model_files import ModelFiles

Inputs = dict[str, np.ndarray]
Network = Callable[[Inputs], np.ndarray]

# By preference. A model that pools its tokens itself knows best how.
_OUTPUTS = ("sentence_embedding", "image_embeds", "last_hidden_state", "pooler_output")
_ONLY_FATAL_ERRORS = 4


def load_network(files: ModelFiles, weights: str) -> Network:
    _, path = files.path(weights)
    config = files.settings("config.json")
    try:
        network = _onnx(path) if path.suffix == ".onnx" else _safetensors(path, config)
    except Exception as error:  # neither library's errors have another common base
        raise files.damaged(error) from None

    def checked(inputs: Inputs) -> np.ndarray:
        try:
            return network(inputs)
        except MemoryError:
            raise
        except Exception as error:
            raise files.damaged(error) from None

    return checked


def check_runnable(files: ModelFiles, weights: str) -> None:
    from alcs_cdtm.features.encoders.transformer import ARCHITECTURES

    kind = files.settings("config.json").get("model_type", "unnamed")
    if not weights.endswith(".onnx") and kind not in ARCHITECTURES:
        raise InputError(
            f"The encoder {files.name} has no ONNX file, and its architecture ({kind}) is not one "
            f"that runs without: {', '.join(ARCHITECTURES)}. Give `encoder` an ONNX export of it."
        )


def _onnx(path: Path) -> Network:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _ONLY_FATAL_ERRORS
    threads = os.environ.get("OMP_NUM_THREADS", "")  # which the other libraries obey
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    wanted = [each.name for each in session.get_inputs()]
    offered = [each.name for each in session.get_outputs()]
    output = next((name for name in _OUTPUTS if name in offered), offered[0])
    return lambda inputs: session.run([output], {name: inputs[name] for name in wanted})[0]


def _safetensors(path: Path, config: dict) -> Network:
    from safetensors.numpy import load_file

    from alcs_cdtm.features.encoders.transformer import ARCHITECTURES

    return ARCHITECTURES[config["model_type"]](load_file(path), config)
