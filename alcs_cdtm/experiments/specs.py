"""The building blocks of a config: strict sections, and named datasets, methods and learners."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, model_validator

from alcs_cdtm.errors import suggestion

Name = Annotated[str, Field(min_length=1)]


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
    repeats: PositiveInt | None = None

    def variant_name(self, parameter: str, value: Any) -> str:
        return f"{self.name} {parameter}={value}"
