"""BERT and DINOv2 in NumPy, for models that come without an ONNX file. It spares users PyTorch."""

from collections.abc import Mapping
from typing import Any

import numpy as np

_GELU_SCALE, _GELU_CUBE = (2 / np.pi) ** 0.5, 0.044715
_MASKED = -1e9
_BICUBIC = -0.75  # the kernel's parameter in PyTorch, with which DINOv2 was trained


class _Transformer:
    """The layers that both share. States are arrays of items by tokens by width."""

    def __init__(self, weights: Mapping[str, np.ndarray], config: Mapping[str, Any]) -> None:
        prefix = f"{config['model_type']}."  # that of a model with a task's head on top
        self.weights = {
            name.removeprefix(prefix): array.astype(np.float32, copy=False)
            for name, array in weights.items()
        }
        self.layers = [f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])]
        self.n_heads = config["num_attention_heads"]
        self.epsilon = config["layer_norm_eps"]
        if config["hidden_act"] != "gelu":
            raise ValueError(f"its activation is {config['hidden_act']}")

    def linear(self, name: str, states: np.ndarray) -> np.ndarray:
        weight = self.weights[f"{name}.weight"]
        product = states.reshape(-1, states.shape[-1]) @ weight.reshape(len(weight), -1).T
        product += self.weights[f"{name}.bias"]
        return product.reshape(*states.shape[:-1], -1)

    def normed(self, name: str, states: np.ndarray) -> np.ndarray:
        states = states - states.mean(axis=-1, keepdims=True)
        variances = np.einsum("itw,itw->it", states, states)[..., None] / states.shape[-1]
        states *= (variances + self.epsilon) ** -0.5
        states *= self.weights.get(f"{name}.weight", self.weights.get(f"{name}.gamma"))
        states += self.weights.get(f"{name}.bias", self.weights.get(f"{name}.beta"))
        return states

    def attended(self, name: str, states: np.ndarray, mask: np.ndarray | None = None) -> np.ndarray:
        by_head = (*states.shape[:2], self.n_heads, -1)
        queries, keys, values = (
            self.linear(f"{name}.{part}", states).reshape(by_head).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.swapaxes(2, 3)
        if mask is not None:
            scores += np.where(mask, np.float32(0), np.float32(_MASKED))[:, None, None]
        scores -= scores.max(axis=-1, keepdims=True)
        np.exp(scores, out=scores)
        mixed = scores @ values / scores.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(1, 2).reshape(states.shape)


class Bert(_Transformer):
    """Devlin, Chang, Lee and Toutanova (2019). MiniLM, E5 and BGE are of this kind."""

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        words, places, segments = (
            self.weights[f"embeddings.{kind}_embeddings.weight"]
            for kind in ("word", "position", "token_type")
        )
        ids = inputs["input_ids"]
        states = self.normed(
            "embeddings.LayerNorm", words[ids] + places[: ids.shape[1]] + segments[0]
        )
        for layer in self.layers:
            mixed = self.attended(f"{layer}.attention.self", states, inputs["attention_mask"])
            states += self.linear(f"{layer}.attention.output.dense", mixed)
            states = self.normed(f"{layer}.attention.output.LayerNorm", states)
            wide = _gelu(self.linear(f"{layer}.intermediate.dense", states))
            states += self.linear(f"{layer}.output.dense", wide)
            states = self.normed(f"{layer}.output.LayerNorm", states)
        return states


class Dinov2(_Transformer):
    """Oquab and others (2023), on square pictures whose side is a multiple of the patch's."""

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        states = self._embedded(inputs["pixel_values"])
        for layer in self.layers:
            normed = self.normed(f"{layer}.norm1", states)
            mixed = self.attended(f"{layer}.attention.attention", normed)
            change = self.linear(f"{layer}.attention.output.dense", mixed)
            states += change * self.weights[f"{layer}.layer_scale1.lambda1"]
            wide = _gelu(self.linear(f"{layer}.mlp.fc1", self.normed(f"{layer}.norm2", states)))
            change = self.linear(f"{layer}.mlp.fc2", wide)
            states += change * self.weights[f"{layer}.layer_scale2.lambda1"]
        return self.normed("layernorm", states)

    def _embedded(self, pixels: np.ndarray) -> np.ndarray:
        projection = "embeddings.patch_embeddings.projection"
        patch = self.weights[f"{projection}.weight"].shape[-1]
        n_items, across = len(pixels), pixels.shape[-1] // patch
        patches = pixels.reshape(n_items, 3, across, patch, across, patch)
        patches = patches.transpose(0, 2, 4, 1, 3, 5).reshape(n_items, across**2, -1)
        places = self.weights["embeddings.position_embeddings"][0]
        trained = round((len(places) - 1) ** 0.5)
        resizing = _bicubic_weights(trained, across)
        grid = np.kron(resizing, resizing) @ places[1:]
        first = np.tile(self.weights["embeddings.cls_token"] + places[0], (n_items, 1, 1))
        return np.concatenate([first, self.linear(projection, patches) + grid], axis=1)


ARCHITECTURES: dict[str, type[Bert | Dinov2]] = {"bert": Bert, "dinov2": Dinov2}


def _gelu(values: np.ndarray) -> np.ndarray:
    """The usual approximation by tanh, which is within 0.001 and several times as fast as erf."""
    gates = values * values
    gates *= _GELU_SCALE * _GELU_CUBE
    gates += _GELU_SCALE
    gates *= values
    np.tanh(gates, out=gates)
    gates += 1
    values *= 0.5
    return np.multiply(values, gates, out=values)


def _bicubic_weights(old: int, new: int) -> np.ndarray:
    """Return the matrix that resamples `old` points to `new`, repeating those at the edges."""
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    taps = np.floor(centres)[:, None] + np.arange(-1, 3)
    gaps = np.abs(taps - centres[:, None])
    near = ((_BICUBIC + 2) * gaps - (_BICUBIC + 3)) * gaps**2 + 1
    far = _BICUBIC * (((gaps - 5) * gaps + 8) * gaps - 4)
    weights = np.zeros((new, old), np.float32)
    cells = np.arange(new)[:, None], taps.clip(0, old - 1).astype(int)
    np.add.at(weights, cells, np.where(gaps <= 1, near, far))
    return weights
