"""Keeping a pool to the encoders and the vectors that its journal records."""

import hashlib
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.files import real
from alcs_cdtm.io.own_vectors import with_vectors
from alcs_cdtm.io.table import Table
from alcs_cdtm.labeling.fingerprint import Fingerprint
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
        records = Fingerprint.of(table, settings.label, None).hashes("records")
        order = hashlib.sha256(records.data).hexdigest()
        settings.vectors = OwnVectors(file=name_from(given, labels), sha256=sha256, order=order)
        if earlier and earlier.file == settings.vectors.file and not accepts:
            _check_in_step(earlier, settings.vectors, given)
    return table


def _check_in_step(earlier: OwnVectors, now: OwnVectors, path: Path) -> None:
    """A pool and its vectors may change together, as when rows are added, but not alone."""
    if earlier.sha256 != now.sha256 and earlier.order == now.order:
        raise InputError(
            f"{path} holds other vectors than when the pool was last labelled. Put those back, or "
            "go on with these: `accept_changes`."
        )
    if earlier.sha256 == now.sha256 and earlier.order != now.order:
        raise InputError(
            f"The pool has changed, and {path} has not. If rows were sorted, sort the vectors "
            "alike. If each row still has its own, go on: `accept_changes`."
        )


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
