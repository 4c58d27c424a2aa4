"""The building blocks of a config: strict sections, and named datasets, methods and learners."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from alcs_cdtm.errors import suggestion
from alcs_cdtm.experiments.size_limits import MAX_REPEATS

Name = Annotated[str, Field(min_length=1)]
Repeats = Annotated[int, Field(gt=0, le=MAX_REPEATS)]


class Section(BaseModel):
    """A part of a config. An unknown key is refused, with the nearest spelling."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, content: Any) -> Any:
        if isinstance(content, str) and "name" in cls.model_fields:
            return {"name": content}
        if isinstance(content, dict):
            keys = [field.alias or name for name, field in cls.model_fields.items()]
            for key in content:
                if key not in keys:
                    raise ValueError(f"Unknown key '{key}'. {suggestion(str(key), keys)}")
        return content


class DatasetSpec(Section):
    """A built-in dataset by name, or a user's file."""

    name: Name
    path: Path | None = None
    label: Name | None = None
    ignore: list[Name] = Field(default_factory=list)
    header: bool | None = None
    encoding: Name | None = None
    sheet: Name | None = None
    prepare: bool = False
    text: list[Name] | Name = Field(default_factory=list)
    image: list[Name] | Name = Field(default_factory=list)
    encoder: Name | None = None
    embeddings: Path | None = None
    test: Path | None = None

    @property
    def file_options(self) -> dict[str, Any]:
        return self.model_dump(exclude={"name", "path"}, exclude_defaults=True)

    @model_validator(mode="after")
    def _file_options_need_a_file(self) -> "DatasetSpec":
        if self.path is None and self.file_options:
            raise ValueError(f"'{min(self.file_options)}' describes a file, so give a 'path'.")
        return self


class EstimatorSpec(Section):
    """A built-in name or an import path, with parameters. `name` is what the tables show."""

    name: Name
    source: Name | None = Field(default=None, alias="class")
    params: dict[str, Any] = Field(default_factory=dict)


class MethodSpec(EstimatorSpec):
    """A method under comparison."""

    per_dataset: dict[str, dict[str, Any]] = Field(default_factory=dict)
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        default_factory=dict, max_length=1
    )
    repeats: Repeats | None = None
    learner: EstimatorSpec | None = None
    learners: list[EstimatorSpec] = Field(default_factory=list)

    @model_validator(mode="after")
    def _one_way_to_name_learners(self) -> "MethodSpec":
        if self.learner and self.learners:
            raise ValueError("Give 'learner' or 'learners', not both.")
        return self

    def with_each_learner(self) -> list["MethodSpec"]:
        """Return a method for each of its `learners`, or the method itself."""
        return [
            self._renamed(f"{self.name} + {learner.name}", learner=learner, learners=[])
            for learner in self.learners
        ] or [self]

    def variants(self) -> list["MethodSpec"]:
        """Return a method for each value of its sweep, or the method itself."""
        return [
            self._renamed(self.variant_name(key, value), params=self.params | {key: value})
            for key, values in self.sweep.items()
            for value in {str(value): value for value in values}.values()
        ] or [self]

    def variant_name(self, parameter: str, value: Any) -> str:
        return f"{self.name} {parameter}={value}"

    def _renamed(self, name: str, **changes: Any) -> "MethodSpec":
        return self.model_copy(update={"name": name, "source": self.source or self.name} | changes)
