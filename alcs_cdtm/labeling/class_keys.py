"""The key of each class. It is given once and kept in the journal, so it is the same everywhere."""

import re
from collections.abc import Sequence

from alcs_cdtm.labeling.file_session import FileSession

_DIGITS = "1234567890"
_LIKE_A_NUMBER = re.compile(r"[-+.]?\d")


def class_keys(session: FileSession) -> dict[str, str]:
    """Return each class that there ever was, in order, with its key or "". New ones get theirs."""
    if _without_entry(session):
        with session.store.changing():  # another page may be giving out keys too
            names = _without_entry(session)
            keys = with_keys_for(names, session.settings.keys, session.n_classes)
            session.store.share_settings({"keys": keys})
    return session.settings.keys


def _without_entry(session: FileSession) -> list[str]:
    return [name for name in session.classes() if name not in session.settings.keys]


def with_keys_for(names: Sequence[str], keys: dict[str, str], n_expected: int) -> dict[str, str]:
    """Add the classes to `keys`. A key is never given twice, even if its class has gone."""
    keys = dict(keys)
    initials = {name[0] for name in (*keys, *names)}  # such a digit is needed for typing
    for name in names:
        free = [digit for digit in _DIGITS if digit not in keys.values()]
        if len(name) == 1 and name in _DIGITS:
            fitting = [name] if name in free else []
        elif not _LIKE_A_NUMBER.match(name):
            fitting = [digit for digit in free if digit not in initials]
        elif n_expected <= len(_DIGITS):  # beside -1, the classes 0 and 1 may well turn up
            fitting = sorted(set(free) - initials, reverse=True)
        else:  # beside 12, so may every digit
            fitting = []
        keys[name] = fitting[0] if fitting else ""
    return keys
