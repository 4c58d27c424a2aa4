"""Which encoder a table's texts and pictures get: the named one, the remembered, or the default."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders import pictures, sentences
from alcs_cdtm.features.encoders.record import (
    NO_MODEL,
    WEIGHTS,
    Encoder,
    ModelFiles,
    check_runnable,
    has_extra,
    require_extra,
)
from alcs_cdtm.features.encoders.sentence_settings import sentence_settings
from alcs_cdtm.io.kinds import IMAGE, TEXT

_EXTRAS = {TEXT: "text", IMAGE: "images"}
_INPUT_FILES = {TEXT: "tokenizer.json", IMAGE: "preprocessor_config.json"}


@dataclass(frozen=True)
class EncoderChoice:
    """`name` overrules the encoder that is `remembered` for its kind of column.

    New files under a remembered name are refused, unless the choice `accepts_changes`.
    """

    name: str | None = None
    remembered: Mapping[str, Encoder] = field(default_factory=dict)
    accepts_changes: bool = False

    def encoders(self, kinds: Sequence[str], paths: Sequence[Path] = ()) -> dict[str, Encoder]:
        """Return an encoder for each of the `kinds`. `paths` are those of the pictures."""
        named = self._kind_named(kinds)
        return {
            kind: self._encoder(kind, self.name if kind == named else None, paths) for kind in kinds
        }

    def _kind_named(self, kinds: Sequence[str]) -> str | None:
        """Return the kind of column that the encoder `name` is for."""
        if not self.name:
            return None
        if not kinds:
            raise InputError(
                "`encoder` is for text and pictures, and no column is read as either. Name one "
                "with `text` or `image`."
            )
        if self.name.casefold() == NO_MODEL:
            if TEXT not in kinds:
                raise InputError(f"The `encoder` {NO_MODEL} is for text. Pictures need a model.")
            return TEXT
        if len(kinds) == 1:
            return kinds[0]
        require_extra(_EXTRAS[IMAGE], self.name)
        return IMAGE if ModelFiles(self.name).has(_INPUT_FILES[IMAGE]) else TEXT

    def _encoder(self, kind: str, name: str | None, paths: Sequence[Path]) -> Encoder:
        earlier = self.remembered.get(kind)
        if not name:
            name = earlier.name if earlier else _default(kind)
        if name.casefold() == NO_MODEL:
            return Encoder()
        require_extra(_EXTRAS[kind], name)
        files = ModelFiles(name)
        if earlier and earlier.name == files.name:
            files = ModelFiles(name, earlier.revision)
            if earlier.at(files).identity == earlier.identity:
                return earlier
            if not self.accepts_changes:
                raise earlier.changed()
        files.first_of(_INPUT_FILES[kind])  # refuses a model for the other kind of column
        weights = files.first_of(*WEIGHTS)
        check_runnable(files, weights)
        if kind == TEXT:
            return Encoder(weights=weights, **sentence_settings(files, weights)).at(files)
        side = pictures.side_for(files, weights, paths)
        return Encoder(weights=weights, size=side, pixel_version=2).at(files)


def _default(kind: str) -> str:
    if kind == IMAGE:
        return pictures.DEFAULT_MODEL
    return sentences.DEFAULT_MODEL if has_extra("text") else NO_MODEL


def moved(encoder: Encoder, name: str) -> Encoder | None:
    """Return the encoder under this other name, if its very files are there."""
    if name.casefold() == NO_MODEL or not encoder.is_model:
        return encoder if name.casefold() == encoder.name else None
    if name == encoder.name:
        return encoder
    if not Path(name).expanduser().is_dir():
        return None
    there = encoder.at(ModelFiles(name))
    return there if there.identity == encoder.identity else None
