"""What journals and model files record of an encoder, so that it never changes unnoticed."""

from pydantic import BaseModel, ConfigDict, NonNegativeInt

from alcs_cdtm.errors import InputError
from alcs_cdtm.features.encoders.model_files import NO_MODEL, ModelFiles

# How a model takes its input and gives its output.
SETTINGS_FILES = (
    "config.json",
    "tokenizer.json",
    "1_Pooling/config.json",
    "preprocessor_config.json",
)


class Encoder(BaseModel):
    """A pretrained model, or none for TF-IDF alone.

    Attributes
    ----------
    name, revision : a folder, or a model on the hub and its commit.
    weights, sha256 : the file of weights, and its hash.
    size : the tokens that are read of a text, or the side in pixels that a picture is given.
    """

    model_config = ConfigDict(frozen=True)

    name: str = NO_MODEL
    revision: str | None = None
    weights: str = ""
    sha256: str = ""
    settings_sha256: str = ""
    size: NonNegativeInt = 0

    @classmethod
    def of(cls, files: ModelFiles, weights: str, size: int) -> "Encoder":
        # An ONNX model of over 2 GB keeps its weights in a second file.
        sha256 = files.digest(weights, f"{weights}_data")
        return cls(
            name=files.name,
            revision=files.revision,
            weights=weights,
            sha256=sha256,
            settings_sha256=files.digest(*SETTINGS_FILES),
            size=size,
        )

    @property
    def is_model(self) -> bool:
        return bool(self.weights)

    @property
    def identity(self) -> str:
        """Equal for two encoders that give the same vectors, wherever their files lie."""
        return f"{self.sha256[:24]}-{self.settings_sha256[:12]}-{self.size}"

    def files(self) -> ModelFiles:
        """Return the model's files, unless they are no longer those that were recorded."""
        files = ModelFiles(self.name, self.revision)
        if Encoder.of(files, self.weights, self.size).identity != self.identity:
            raise self.changed()
        return files

    def changed(self) -> InputError:
        return InputError(
            f"The files of the encoder {self.name} are not those that were recorded (its weights "
            f"had the SHA-256 {self.sha256[:12]}...). Give `encoder` a folder with those. A pool, "
            "but not a saved model, may instead go on with the new ones: `accept_changes`."
        )
