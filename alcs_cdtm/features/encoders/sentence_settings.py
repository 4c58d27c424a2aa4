"""How a sentence model wants its texts, as the files of Sentence Transformers describe it."""

import re
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.record import ModelFiles

_USUAL_TOKENS = 256
_MOST_TOKENS = 512  # time and memory grow with the square
# The names that 1_Pooling/config.json uses, as `pooling_mode` or after `pooling_mode_`. Dividing
# by the root of the length gives the direction of the mean.
_POOLINGS = {
    "mean": "mean",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
    "cls": "cls",
    "cls_token": "cls",
    "max": "max",
    "max_tokens": "max",
    "weightedmean": "weightedmean",
    "weightedmean_tokens": "weightedmean",
    "lasttoken": "lasttoken",
}
_MODULES = ("Transformer", "Pooling", "Normalize")
# These models were trained with a prompt that only their model card mentions.
_CARD_PROMPTS = {
    r"e5-(small|base|large)(?!-instruct)": "query: ",
    r"nomic-embed-text": "classification: ",
}


def sentence_settings(files: ModelFiles, weights: str) -> dict[str, Any]:
    """Return those fields of an `Encoder`, or refuse settings that cannot be followed."""
    pooling = files.settings("1_Pooling/config.json")
    modes = pooling.get("pooling_mode") or []
    modes = [modes] if isinstance(modes, str) else modes
    flags = (key for key, is_on in pooling.items() if key.startswith("pooling_mode_") and is_on)
    modes = [flag.removeprefix("pooling_mode_") for flag in flags] or modes or ["mean"]
    if len(modes) > 1 or modes[0] not in _POOLINGS:
        raise _cannot_follow(files, f"pools its tokens by {' and '.join(map(str, modes))}")
    prompt = _prompt(files)
    if prompt and pooling.get("include_prompt") is False:
        raise _cannot_follow(files, "leaves its prompt out of the pooling")
    kinds = (str(module.get("type")).rpartition(".")[2] for module in files.modules())
    if (others := [k for k in kinds if k not in _MODULES]) and not files.pools_itself(weights):
        raise _cannot_follow(files, f"has a further module ({others[0]})")
    own = files.settings("sentence_bert_config.json")
    limits = (
        own.get("max_seq_length") or _USUAL_TOKENS,
        files.settings("config.json").get("max_position_embeddings"),
        _MOST_TOKENS,
    )
    return {
        "size": min(limit for limit in limits if isinstance(limit, int) and limit > 0),
        "pooling": _POOLINGS[modes[0]],
        "prompt": prompt,
        "lowers_case": bool(own.get("do_lower_case")),
    }


def _prompt(files: ModelFiles) -> str:
    """Return what goes before each text: the default prompt, or the one for classification."""
    settings = files.settings("config_sentence_transformers.json")
    prompts = settings.get("prompts") or {}
    for name in (settings.get("default_prompt_name"), "classification", "Classification"):
        if prompts.get(name):
            return str(prompts[name])
    # A model that marks both queries and documents has seen no text without a prompt.
    marks_documents = prompts.get("passage") or prompts.get("document")
    if prompts.get("query") and (marks_documents or prompts["query"] == "query: "):
        return str(prompts["query"])
    names = f"{files.name} {files.settings('config.json').get('_name_or_path')}".lower()
    return next((text for model, text in _CARD_PROMPTS.items() if re.search(model, names)), "")


def _cannot_follow(files: ModelFiles, what: str) -> InputError:
    return InputError(
        f"The encoder {files.name} {what}, which is not supported. Name another with `encoder`."
    )
