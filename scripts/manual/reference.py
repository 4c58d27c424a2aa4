"""Write the manual's pages on the commands, the config keys and the public Python names.

python -m scripts.manual.reference
"""

import inspect
import json
import pkgutil
import re
from pathlib import Path
from typing import Any

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from alcs_cdtm.cli import main
from alcs_cdtm.cli.help import GroupedCommand
from alcs_cdtm.runner import specs
from alcs_cdtm.runner.config.keys import Config
from alcs_cdtm.runner.config.presentation import Layout, Statistics
from alcs_cdtm.runner.protocols import PROTOCOLS
from alcs_cdtm.runner.protocols.base import Protocol

FOLDER = Path(__file__).parents[2] / "docs" / "reference"
PUBLIC_MODULES = [
    f"alcs_cdtm{name}"
    for name in (
        *(".workflows", ".prediction", ".experiments", ".data"),
        *(".selection", ".learners", ".thresholds", ""),
    )
]
# The methods that programs may rely on, besides those that scikit-learn's conventions imply.
_PUBLIC_METHODS = {
    "PoolLabeling": "ask tell tell_many undo audit advice answers classes_not_found duplicates",
    "Model": "train load save predict predict_record with_objective metrics doubts",
    "Labeling": "ask tell undo run",
    "Selector": "queries queries_after",
    "BatchSelector": "select",
    "Strategy": "query",
    "DoubtCover": "provisional_predictions",
    "BalancedBlend": "fit to_arrays from_arrays",
    "ThresholdMover": "fit decision_function",
    "ObjectiveCut": "probabilities",
    "Rule": "fit offsets fit_training move_scores checked_features",
    "Training": "out_of_fold_scores refit",
}
_NOT_CALLED = ("Model", "Selector", "BatchSelector", "Strategy", "Rule")
_CONFIG_PARTS: dict[str, type[BaseModel]] = {
    "The config": Config,
    "A dataset": specs.DatasetSpec,
    "A method": specs.MethodSpec,
    "A learner": specs.TunableSpec,
    "Tuning": specs.Tuning,
    "A metric": specs.MetricSpec,
    "Statistics": Statistics,
    "Layout": Layout,
    "A splitter": specs.SplitterSpec,
}
_GENERATED = "<!-- `make manual` writes this page from the code. Edit the code, not the page. -->"
_HEADING = re.compile(r"^(\w+)\n-{3,}\n", re.MULTILINE)
_ENTRY = re.compile(r"^(\S.*)\n?((?: .*\n?)*)", re.MULTILINE)


def pages() -> dict[str, str]:
    blocks = {
        "commands.md": _commands(),
        "config-keys.md": _config_keys(),
        "python-names.md": _python_names(),
    }
    return {
        name: "\n\n".join(filter(None, [*page, _GENERATED])) + "\n" for name, page in blocks.items()
    }


def _commands() -> list[str]:
    blocks = [
        "# Commands",
        "This page has the text of `alcs-cdtm COMMAND --help` for every command. Each command ends "
        "with the exit status 0 when it is done, 1 if a task or a check failed, and 2 for bad "
        "input.",
    ]
    parent = click.Context(main, info_name="alcs-cdtm", **main.context_settings)
    for name, command in main.commands.items():
        assert isinstance(command, GroupedCommand)
        context = click.Context(command, parent, name)
        usage = " ".join(["alcs-cdtm", name, *command.collect_usage_pieces(context)])
        blocks += [f"## {name}", _code("text", usage), inspect.cleandoc(command.help or "")]
        for title, options in command.option_groups(context).items():
            # click adds an option's range in brackets, in its own shorthand.
            rows = [[f"`{flags}`", re.sub(r" +\[[^]]*\]$", "", text)] for flags, text in options]
            if title != "Help":
                blocks.append(_table([title, "Meaning"], rows))
        examples = [f"# {why}\nalcs-cdtm {name} {words}".strip() for why, words in command.examples]
        blocks.append(_code("sh", "\n".join(examples)))
    return blocks


def _config_keys() -> list[str]:
    blocks = [
        "# Config keys",
        "A config is the YAML file that describes an experiment, and [Experiments](experiments.md) "
        "explains how its parts work together. Where a part has a `name`, that name alone may "
        "stand for the whole mapping.",
    ]
    for title, section in _CONFIG_PARTS.items():
        blocks += [f"## {title}", _sections(section)[""], _keys(section, section.model_fields)]
    common = Protocol.model_fields
    blocks += ["## Every protocol", "Every protocol takes these options.", _keys(Protocol, common)]
    for name, protocol in PROTOCOLS.items():
        fields = protocol.model_fields
        own = {
            key: field
            for key, field in fields.items()
            if key not in common or field.default != common[key].default
        }
        blocks += [f"## The protocol {name}", _sections(protocol)[""], _keys(protocol, own)]
    return blocks


def _keys(section: type[BaseModel], fields: dict[str, FieldInfo]) -> str:
    """A key that no docstring describes raises a KeyError, which fails the test of the pages."""
    meanings: dict[str, str] = {}
    for ancestor in reversed(section.__mro__[: section.__mro__.index(BaseModel)]):
        meanings |= _entries(_sections(ancestor).get("Attributes", ""))
    keys = {field.alias or name: field for name, field in fields.items()}
    rows = [[f"`{key}`", meanings[key], _default(keys[key].default)] for key in keys]
    order = [f"`{key}`" for key in meanings]
    return _table(["Key", "Meaning", "Default"], sorted(rows, key=lambda row: order.index(row[0])))


def _default(value: Any) -> str:
    if isinstance(value, list):
        return f"`[{', '.join(_default(item).strip('`') for item in value)}]`"
    value = getattr(value, "name", value)
    if isinstance(value, str):
        return f"`{value}`"
    return f"`{json.dumps(value)}`" if isinstance(value, int | float) else ""


def _python_names() -> list[str]:
    blocks = [
        "# Python names",
        "These are all the public names, with the methods that you may rely on. Every other name "
        "and module is private, and may change. The estimators also have the methods that "
        "scikit-learn's conventions imply. [Working from Python](from-python.md) shows how the "
        "names fit together.",
    ]
    for module in map(pkgutil.resolve_name, PUBLIC_MODULES):
        blocks += [f"## {module.__name__}", module.__doc__.splitlines()[0]]
        for name in sorted(module.__all__, key=str.casefold):
            public = getattr(module, name)
            blocks.append(f"### {name}")
            if name not in _NOT_CALLED and not name.endswith(("Error", "Unavailable")):
                blocks.append(_code("python", _call(name, public)))
            blocks += _docstring(public)
            for method in _PUBLIC_METHODS.get(name, "").split():
                member = getattr(public, method)
                shown = f"{name}.{method}"
                blocks.append(f"**`{_call(shown, member) if callable(member) else shown}`**")
                blocks += _docstring(member)
    return blocks


def _call(name: str, function: Any) -> str:
    """Annotations are left out, as they name private types and the docstring says more."""
    parameters = inspect.signature(function).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return f"{name}{inspect.Signature(plain)}"


def _docstring(public: Any) -> list[str]:
    blocks = []
    for heading, text in _sections(public).items():
        if heading == "Examples":
            blocks.append(_code("pycon", text))
        elif heading in ("Parameters", "Attributes", "Returns"):
            rows = []
            for head, meaning in _entries(text).items():
                name, _, kind = head.partition(" : ")
                rows.append([f"`{name}`", " ".join(filter(None, [kind and f"*{kind}*", meaning]))])
            blocks.append(_table([heading, "Meaning"], rows))
        else:
            blocks.append(text)
    return blocks


def _sections(documented: Any) -> dict[str, str]:
    """Split a docstring in NumPy's style at its headings. The first part has the heading ""."""
    parts = ["", *_HEADING.split(inspect.cleandoc(documented.__doc__ or "") + "\n")]
    return {heading: text.strip() for heading, text in zip(parts[::2], parts[1::2], strict=True)}


def _entries(section: str) -> dict[str, str]:
    return {head: " ".join(text.split()) for head, text in _ENTRY.findall(section)}


def _table(header: list[str], rows: list[list[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(text: str) -> str:
    return text.replace("|", ", ")


def _code(language: str, code: str) -> str:
    return f"```{language}\n{code}\n```"


if __name__ == "__main__":
    for file_name, content in pages().items():
        (FOLDER / file_name).write_text(content, encoding="utf-8")
