"""Keeping a pool to the encoders and the vectors that its journal records."""

import hashlib
from pathlib import Path

from alcs_cdtm.data.own_vectors import with_vectors
from alcs_cdtm.data.schema import Schema
from alcs_cdtm.data.table import Table
from alcs_cdtm.errors import InputError
from alcs_cdtm.files import real
from alcs_cdtm.labeling.settings import OwnVectors, Settings, name_from


def with_own_vectors(
    table: Table, settings: Settings, given: Path | None, labels: Path | None, accepts: bool
) -> Table:
    """Add the vectors that are `given`, or else remembered, and record them in the settings."""
    earlier = settings.vectors
    if not given and earlier and labels:
        given = real(labels).parent / earlier.file
        if not given.is_file():
            raise InputError(
                f"The pool was labelled with the vectors in {given}, which is gone. Say where they "
                "are now with `embeddings`."
            )
    table = with_vectors(table, given)
    if given and labels and table.vectors is not None:
        sha256 = hashlib.sha256(table.vectors.data).hexdigest()
        now = OwnVectors(file=name_from(given, labels), rows=len(table), sha256=sha256)
        is_same_place = earlier and (earlier.file, earlier.rows) == (now.file, now.rows)
        if is_same_place and earlier != now and not accepts:
            raise InputError(
                f"{given} holds other vectors than when the pool was last labelled. Put those "
                "back, or go on with these: `accept_changes`."
            )
        settings.vectors = now
    return table


def record_encoders(schema: Schema, settings: Settings, remembered: Settings) -> list[str]:
    """Put the schema's encoders in the settings, and return a note on each change."""
    settings.encoders = remembered.encoders | schema.encoders
    notes = [
        f"The encoder was {was.name} ({was.sha256[:12] or 'no model'}); {now.name} takes over."
        for kind, now in schema.encoders.items()
        if (was := remembered.encoders.get(kind, now)).identity != now.identity
    ]
    old, new = remembered.vectors, settings.vectors
    if old and new and old.sha256 != new.sha256:
        notes.append(f"The vectors in {new.file} take over from those of the last run.")
    return notes
