"""The model file: a zip archive of model.json and plain arrays. See the manual's stored formats.

Nothing in it is code or a library's own state, so it is safe to open and outlives an upgrade.
"""

import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import BaseModel, NonNegativeInt, StrictBool, StrictFloat, StrictInt, StrictStr

from alcs_cdtm import __version__, file_size
from alcs_cdtm.copies import ignoring_copies
from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.choice import moved
from alcs_cdtm.features.preparation import Preparation, State
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.files import check_output, write_atomically
from alcs_cdtm.io.formats.file import read_bytes
from alcs_cdtm.learners.blend.fitted_blend import FittedBlend
from alcs_cdtm.prediction.classifier import ClassifierSpec, cut_basis_of
from alcs_cdtm.prediction.training_summary import TrainingSummary
from alcs_cdtm.progress import busy
from alcs_cdtm.thresholds.cut_basis import CutBasis

if TYPE_CHECKING:
    from alcs_cdtm.prediction.model import Model

# Version 2 added texts, pictures and vectors. Version 3 added keys that change what is predicted:
# for containers, for an encoder's settings, and `refit_groups_copies`. Version 4 added models that
# use the classes' names, the summary of the training data, and the basis of the cut.
VERSION = 4
_FORMAT, _DESCRIPTION = "alcs-cdtm model", "model.json"
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    EOFError,
    MemoryError,
    RuntimeError,
    OSError,
    zipfile.BadZipFile,
    zlib.error,
)


class ColumnRoles(BaseModel):
    """The training table's label and id columns, which a later table may have too."""

    label: str | None = None
    id: str | None = None
    renamed: dict[str, str] = {}  # the classes that the label column calls otherwise


class _ModelJson(BaseModel):
    format: str = _FORMAT
    version: int = VERSION
    written_by: str = __version__
    columns: Schema
    preparation: State
    recipe: ClassifierSpec
    classes: tuple[StrictStr | StrictBool | StrictInt | StrictFloat, ...]
    positive: NonNegativeInt
    roles: ColumnRoles
    refit_groups_copies: bool = False  # earlier releases dealt copies to different folds
    uses_names: bool = False
    verdict: str | None = None


def write_model_file(model: "Model", path: Path) -> None:
    check_output(path)
    if model.spec.own_estimator is not None:
        raise InputError(
            "A model file holds only data, so it cannot hold a classifier of your own. Keep this "
            "model with pickle or joblib."
        )
    classes = tuple(c.item() if isinstance(c, np.generic) else c for c in model.classes)
    if odd := [label for label in classes if not isinstance(label, str | int | float)]:
        raise InputError(f"Only text and numbers can be saved as labels, not {odd[0]!r}.")
    description = _ModelJson(
        columns=model.schema,
        preparation=model.preparation.state(),
        recipe=model.spec,
        classes=classes,
        positive=model.positive,
        roles=model.roles,
        refit_groups_copies=model.refit_groups_copies,
        uses_names=hasattr(model.classifier, "name_model_"),
        verdict=model.verdict,
    )
    arrays = {"marks": model.checksums}
    if model.refit_data:
        # Other libraries' classifiers have no lasting form, so they are fitted again when loaded.
        arrays["X"], arrays["y"] = model.refit_data
    else:
        arrays |= model.classifier.to_arrays()
        arrays |= model.cut_basis.to_arrays() if model.cut_basis else {}
    if model.summary:
        arrays |= model.summary.to_arrays()
    if model.preparation.embedding_:
        arrays |= model.preparation.embedding_.to_arrays()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        with archive.open(_DESCRIPTION, "w") as member:
            member.write(description.model_dump_json(indent=1).encode())
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
        _check_size(sum(entry.file_size for entry in archive.infolist()), f"{path} would hold")
    write_atomically(path, content.getvalue())


@busy("Loading the model")
def read_model_file(path: Path, encoder: str | None = None) -> dict[str, Any]:
    """Return the fields of a `Model`. `encoder` may say where the model's own encoder is now."""
    if path.is_file():
        _check_size(path.stat().st_size, f"{path} holds")
    content = read_bytes(path)
    try:
        found, arrays = _unpacked(content, path)
        if encoder:
            found.columns = _with_encoder(found.columns, encoder, path)
        return _restored(found, arrays)
    except _Refusal:
        raise
    except _DAMAGE as error:
        reason = str(error).partition("\n")[0][:120] or type(error).__name__
        raise InputError(
            f"{path} is damaged, or is not a model file of alcs-cdtm ({reason}). Train it again "
            "with `save`."
        ) from None


class _Refusal(InputError):
    """Told apart from the errors of a damaged file, which are ValueErrors too."""


def _check_size(n_bytes: int, subject: str) -> None:
    if n_bytes > file_size.MAX_FILE_BYTES:
        raise _Refusal(
            f"{subject} more than {file_size.MAX_FILE_BYTES / 1e6:,.0f} MB, the most that a model "
            "file may hold. Train on fewer rows or columns, and with no `learner` or `method`: a "
            "model with either holds all its training rows."
        )


def _unpacked(content: bytes, path: Path) -> tuple[_ModelJson, dict[str, np.ndarray]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        _check_size(sum(entry.file_size for entry in archive.infolist()), f"{path} holds")
        found = json.loads(archive.read(_DESCRIPTION))
        if found["format"] != _FORMAT:
            raise ValueError("another format")
        if found["version"] > VERSION:
            raise _Refusal(
                f"{path} has format version {found['version']}, and this alcs-cdtm reads up to "
                f"{VERSION}. Upgrade alcs-cdtm."
            )
        arrays = {
            name.removesuffix(".npy"): np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
            for name in archive.namelist()
            if name != _DESCRIPTION
        }
    return _ModelJson.model_validate(found), arrays


def _with_encoder(schema: Schema, name: str, path: Path) -> Schema:
    there = {kind: moved(encoder, name) for kind, encoder in schema.encoders.items()}
    if not (found := {kind: encoder for kind, encoder in there.items() if encoder}):
        own = " and ".join(encoder.name for encoder in schema.encoders.values()) or "no encoder"
        raise _Refusal(
            f"{path} was trained with {own}, and {name} is not a folder with the same files. Leave "
            "`encoder` out, or train the model again."
        )
    return schema.without_contents(found)


def _restored(found: _ModelJson, arrays: dict[str, np.ndarray]) -> dict[str, Any]:
    preparation = Preparation.restored(found.columns, found.preparation, arrays)
    refit_data = None
    classifier: Any
    basis = CutBasis.from_arrays(arrays, len(found.classes))
    if found.uses_names:
        from alcs_cdtm.learners.blend.named_blend import NamedBlend

        classifier = NamedBlend.from_arrays(arrays)
    elif found.recipe.uses_builtin_threshold:
        classifier = FittedBlend.from_arrays(arrays)
    else:
        refit_data = arrays["X"], arrays["y"]
        found.recipe.check_size(*arrays["X"].shape)
        classifier = found.recipe.classifier(found.positive, preparation.embedding_width)
        with ignoring_copies(not found.refit_groups_copies):
            classifier.fit(arrays["X"], arrays["y"])
        basis = cut_basis_of(classifier, arrays["y"])
    codes = list(range(len(found.classes)))
    is_whole = classifier.classes_.tolist() == codes and found.positive in codes
    if not is_whole or classifier.n_features_in_ != preparation.n_features_out_:
        raise ValueError("its parts do not fit together")
    return {
        "schema": found.columns,
        "preparation": preparation,
        "spec": found.recipe,
        "classifier": classifier,
        "classes": found.classes,
        "positive": found.positive,
        "roles": found.roles,
        "checksums": arrays["marks"].astype(float),
        "refit_data": refit_data,
        "refit_groups_copies": found.refit_groups_copies,
        "summary": TrainingSummary.from_arrays(found.columns, preparation, arrays),
        "cut_basis": basis,
        "verdict": found.verdict,
    }
