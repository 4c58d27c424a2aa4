"""Reading YAML as people mean it, and explaining what is wrong with it."""

import math
import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from alcs_cdtm.errors import InputError
from alcs_cdtm.limits import MAX_CONFIG_BYTES, MAX_CONFIG_DEPTH, MAX_CONFIG_VALUES


class _Loader(yaml.SafeLoader):
    """Takes `1e-3` for a number and `no`, `007` or a date for text. Refuses a repeated key."""

    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    _depth = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self._depth > MAX_CONFIG_DEPTH:
            raise _TooDeep(self.peek_event().start_mark.line + 1)
        self._depth += 1
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key '{key.value}' is repeated; keep one"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node

    def construct_document(self, node: yaml.Node) -> Any:
        _count_values(node, {})
        return super().construct_document(node)


class _TooDeep(Exception):
    """Its argument is the line at which the nesting passes the limit."""


class _TooManyValues(Exception):
    """Aliases of aliases let a few lines stand for billions of values."""


def _count_values(node: yaml.Node, counts: dict[int, float]) -> float:
    """Count the values that a node stands for, visiting each node once."""
    if id(node) not in counts:
        counts[id(node)] = math.inf  # what an alias inside itself stands for
        if isinstance(node, yaml.MappingNode):
            children = [child for pair in node.value for child in pair]
        else:
            children = node.value if isinstance(node, yaml.SequenceNode) else []
        counts[id(node)] = 1 + sum(_count_values(child, counts) for child in children)
    if counts[id(node)] > MAX_CONFIG_VALUES:
        raise _TooManyValues
    return counts[id(node)]


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]*(_[0-9]{3})*)",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+)",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"^({_pattern})$"), None)


def read_mapping(path: Path) -> dict[str, Any]:
    """Return the keys and values of a YAML file."""
    if path.stat().st_size > MAX_CONFIG_BYTES:
        raise InputError(f"{path} is too large: a config has at most {MAX_CONFIG_BYTES:,} bytes.")
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except _TooDeep as error:
        raise InputError(
            f"{path}, line {error}: a config nests its lists and keys at most {MAX_CONFIG_DEPTH} "
            "deep. Look for brackets that are opened and not closed."
        ) from None
    except _TooManyValues:
        raise InputError(
            f"{path}: a config has at most {MAX_CONFIG_VALUES:,} values, with its aliases spelt "
            "out. Nest fewer of them."
        ) from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}.{hint}") from error
    except yaml.YAMLError as error:
        reason = str(error).splitlines()[0]
        raise InputError(f"{path} is not YAML saved as UTF-8: {reason}.") from error
    except ValueError as error:  # such as `!!int x`, or a number of thousands of digits
        raise InputError(f"{path} has a value that cannot be read: {error}.") from error
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold keys such as 'protocol', 'datasets' and 'methods'.")
    return content
