"""The classes that a user names beforehand, each with a description that may be empty."""

from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.name_texts import Descriptions, can_use_names
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.io.class_file import read_class_file
from alcs_cdtm.io.kinds import TEXT
from alcs_cdtm.io.spelling import matcher, normalize_text
from alcs_cdtm.labeling.class_names import checked_class_name, tidy
from alcs_cdtm.limits import MAX_CLASSES
from alcs_cdtm.wording import counted, listed

LONGEST_NAME, LONGEST_DESCRIPTION = 200, 2000


def declared_classes(
    classes: Iterable[Any] | Mapping[Any, str] | None, class_file: Path | None = None
) -> dict[Any, str]:
    """Return the checked descriptions by name, from names, a mapping of them, or a file."""
    if classes is not None and class_file:
        raise InputError("`classes` and `class_file` are two ways to name the classes. Give one.")
    if class_file:
        return _checked(read_class_file(class_file), str(class_file))
    if classes is None:
        return {}
    if isinstance(classes, str | bytes) or not isinstance(classes, Iterable):
        raise InputError("`classes` takes a list of names, or a mapping from name to description.")
    pairs = classes.items() if isinstance(classes, Mapping) else [(name, "") for name in classes]
    return _checked(list(pairs), "`classes`")


def checked_description(typed: str) -> str:
    if len(description := tidy(typed)) > LONGEST_DESCRIPTION:
        raise InputError(f"A description can have {LONGEST_DESCRIPTION:,} characters. Shorten it.")
    if typed.strip() and not description:
        raise InputError(f"The description {typed[:60]!r} holds a control code. Remove it.")
    return description


def spelt_as_labels(declared: Descriptions, labels: Collection[Any]) -> dict[Any, str]:
    """Let the declared Refund be the refund that the labels have, and "1" their 1."""
    in_use = list(labels)
    find = matcher([str(label) for label in in_use])
    places = {name: find(str(name)) for name in declared}
    return {name if at is None else in_use[at]: declared[name] for name, at in places.items()}


def not_found_note(declared: Iterable[Any], labels: Collection[Any]) -> list[str]:
    missing = [f"'{name}'" for name in declared if name not in labels]
    return [f"Declared classes with no label yet: {listed(missing, most=20)}."] if missing else []


def notes_on_encoder(schema: Schema, declared: Descriptions) -> list[str]:
    """Say what a sentence model would add, if names are matched with texts without one."""
    if not can_use_names(schema, declared) or schema.encoders[TEXT].is_model:
        return []
    return [
        "With TF-IDF alone, a class's name matches only texts that use its words. A sentence model "
        "also matches their meaning: on the Banking77 messages, it raises the mean recall from "
        "names alone from about 0.5 to almost 0.7. It is the default `encoder` wherever the extra "
        'for texts is installed (pip install ".[text]").'
    ]


def _checked(pairs: list[tuple[Any, Any]], source: str) -> dict[Any, str]:
    if not 2 <= len(pairs) <= MAX_CLASSES:
        raise InputError(
            f"{source} names {counted(len(pairs), 'class')}. Name from 2 to {MAX_CLASSES:,}: with "
            "commas between them in `classes`, or one on each row of a `class_file`."
        )
    declared: dict[Any, str] = {}
    spellings: set[str] = set()
    for name, description in pairs:
        if isinstance(name, str):
            if not name.strip():
                raise InputError(f"{source} has a class with no name. Name it, or remove it.")
            if len(name := checked_class_name(name)) > LONGEST_NAME:
                raise InputError(f"{source}: '{name[:60]}...' is too long for the name of a class.")
        if (spelling := normalize_text(str(name))) in spellings:
            raise InputError(f"{source} names the class '{name}' twice. Name each class once.")
        spellings.add(spelling)
        declared[name] = checked_description(str(description or ""))
    return declared
