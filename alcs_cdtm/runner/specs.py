"""The building blocks of a config: strict sections, and named datasets, methods and learners."""

import json
import re
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    InstanceOf,
    PlainSerializer,
    PositiveInt,
    model_validator,
)

from alcs_cdtm.errors import suggestion
from alcs_cdtm.limits import MAX_REPEATS, MAX_TUNING_FOLDS

Name = Annotated[str, Field(min_length=1)]
Repeats = Annotated[int, Field(gt=0, le=MAX_REPEATS)]
Imbalance = Annotated[float, Field(ge=1, allow_inf_nan=False)]


@dataclass(frozen=True, eq=False)
class PythonObject:
    """An object that a program put into a config. It is wrapped, as an empty one would be false."""

    value: Any

    def __str__(self) -> str:
        kind = type(self.value)
        named = getattr(self.value, "func", self.value)  # the function inside a partial
        is_scorer = kind.__module__.startswith("sklearn.metrics")
        return repr(self.value) if is_scorer else getattr(named, "__name__", kind.__name__)


def is_plain(value: Any) -> bool:
    """Tell what YAML could have held from an object that a program gave."""
    return value is None or isinstance(value, str | int | float | list | dict)


def _wrapped(value: Any) -> Any:
    return value if is_plain(value) or isinstance(value, PythonObject) else PythonObject(value)


def _as_json(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str, skipkeys=True))


_SHOWN = PlainSerializer(_as_json, when_used="json")
Source = Annotated[Name | InstanceOf[PythonObject] | None, BeforeValidator(_wrapped), _SHOWN]
Params = Annotated[dict[str, Any], _SHOWN]
Values = Annotated[dict[str, Annotated[list[Any], Field(min_length=1)]], _SHOWN]


def combinations(values: dict[str, list[Any]]) -> list[dict[str, Any]]:
    """Return every way to give each parameter one of its values; the last changes fastest."""
    distinct = [{str(value): value for value in each}.values() for each in values.values()]
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*distinct)]


class Section(BaseModel):
    """A part of a config. An unknown key is refused, with the nearest spelling."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, content: Any) -> Any:
        if isinstance(content, str) and "name" in cls.model_fields:
            return {"name": content}
        content = cls._completed(content)
        if isinstance(content, dict):
            keys = [field.alias or name for name, field in cls.model_fields.items()]
            for key in content:
                if key not in keys:
                    raise ValueError(f"Unknown key '{key}'. {suggestion(str(key), keys)}")
        return content

    @classmethod
    def _completed(cls, content: Any) -> Any:
        """Spell out a section's own short forms."""
        return content


def _named_after(key: str, content: Any) -> Any:
    """Let an object stand for the mapping that holds it under `key`, which then needs no name."""
    if not (is_plain(content) or isinstance(content, Section)):
        content = {key: content}
    if isinstance(content, dict) and content.get(key) is not None:
        return {"name": str(_wrapped(content[key]))} | content
    return content


class DatasetSpec(Section):
    """A built-in dataset, your own files, or the `data` of a program. Paths start from the config's
    folder.

    Attributes
    ----------
    name
        A built-in dataset's name, or else the name that the tables show.
    builtin
        A built-in dataset, which the tables show under your `name`.
    openml
        A dataset's number on openml.org. Its default target is the label, and its categories and
        blanks are prepared.
    path
        Your file. With a folder or a pattern such as `data/*.csv`, each table is a dataset that is
        named after its file.
    data
        From Python only: a DataFrame, a tuple `(X, y)` or a `Dataset`.
    label
        The column of labels. By default it is a KEEL file's `@outputs`, or else the last column.
    ignore
        The columns that are no features, such as an id.
    header
        Whether the first row names the columns. By default that is judged from the cells.
    encoding
        The encoding of a text file that is not UTF-8.
    sheet
        The sheet to read, if a workbook holds several tables.
    prepare
        Treats the columns as `predict` does, and leaves out the rows with no label. Without it, a
        blank or a word among the features is refused.
    text
        The columns to read as free text. This implies `prepare`, as do the next three keys.
    image
        The columns to read as the paths of pictures.
    encoder
        The model that turns texts or pictures into numbers, or `tfidf`.
    embeddings
        A file with a vector of your own for each row. It does not go with a `test` file.
    class_names
        Lets the names of the classes inform the learner and the order, for texts in the protocol
        `active_learning`. With `true` the labels are the names, and a mapping gives each label a
        description. `shuffled` and `codes` spoil the names, as a control.
    test
        A test file, in place of folds. Its columns and classes are matched by name.
    partitions
        A list of `[training file, test file]`, each of which is a fold.
    groups
        A column, such as the patient, whose rows stay together in one fold. It is no feature.
    group_copies
        Keeps rows that are copies of one another in one fold.
    imbalance
        The protocol's `imbalance`, for this dataset alone.
    repeats
        The protocol's `repeats`, for this dataset alone.
    """

    name: Name
    builtin: Name | None = None
    openml: PositiveInt | None = None
    imbalance: Imbalance | None = None
    repeats: Repeats | None = None
    class_names: bool | Literal["shuffled", "codes"] | dict[Name, str] = False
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
    groups: Name | None = None
    group_copies: bool = False
    test: Path | None = None
    partitions: list[tuple[Path, Path]] = Field(default_factory=list)
    data: Annotated[InstanceOf[PythonObject] | None, BeforeValidator(_wrapped), _SHOWN] = None

    @classmethod
    def _completed(cls, content: Any) -> Any:
        if isinstance(name := getattr(content, "name", None), str) and hasattr(content, "X"):
            return {"name": name, "data": content}  # a Dataset
        if isinstance(content, dict) and content.get("openml"):
            return {"name": f"openml-{content['openml']}"} | content
        return _named_after("data", content)

    @property
    def is_own(self) -> bool:
        return bool(self.path or self.partitions or self.data or self.openml)

    @property
    def files(self) -> list[Path]:
        halves = [path for pair in self.partitions for path in pair]
        return list(filter(None, [self.path, self.test, self.embeddings, *halves]))

    @property
    def file_options(self) -> dict[str, Any]:
        where = {"name", "builtin", "openml", "path", "test", "partitions", "data"}
        return self.model_dump(
            exclude=where | {"imbalance", "repeats", "group_copies", "class_names"},
            exclude_defaults=True,
        )

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        keys = [*self.file_options, "test"] if self.test else list(self.file_options)
        if keys and not self.is_own:
            raise ValueError(f"'{min(keys)}' describes a file, so give a 'path'.")
        sources = ("path", "partitions", "data", "openml", "builtin")
        for rivals in (sources, ("test", "partitions", "groups", "group_copies")):
            if len(given := [key for key in rivals if getattr(self, key)]) > 1:
                raise ValueError(f"Give '{given[0]}' or '{given[1]}', not both.")
        return self


class MetricSpec(Section):
    """A built-in metric, a scikit-learn scorer, or a function of your own.

    Attributes
    ----------
    name
        A built-in metric or a scorer's name, or else the name that the tables show.
    function
        The import path, `module:function`, of a scorer or of a function `(y_true, y_pred)`.
    direction
        Whether `higher` or `lower` is better. By default lower is better if the function's name
        ends in `_loss`, `_error` or `_deviance`.
    needs
        What the function's second argument is: `predictions`, `scores` or `probabilities`. By
        default the argument's name decides, as in `y_score` and `y_prob`.
    params
        Further arguments of the function.
    """

    name: Name
    function: Source = None
    direction: Literal["higher", "lower"] | None = None
    needs: Literal["predictions", "scores", "probabilities"] | None = None
    params: Params = Field(default_factory=dict)

    @classmethod
    def _completed(cls, content: Any) -> Any:
        return _named_after("function", content)


class SplitterSpec(Section):
    """A scikit-learn splitter, which makes the folds.

    Attributes
    ----------
    class
        The splitter's import path, such as `sklearn.model_selection:TimeSeriesSplit`.
    params
        The arguments of the splitter.
    """

    source: Annotated[Name | InstanceOf[PythonObject], BeforeValidator(_wrapped), _SHOWN] = Field(
        alias="class"
    )
    params: Params = Field(default_factory=dict)

    @classmethod
    def _completed(cls, content: Any) -> Any:
        return content if isinstance(content, dict | Section) else {"class": content}


class EstimatorSpec(Section):
    """A built-in name, an import path or a pipeline's steps.

    Attributes
    ----------
    name
        A built-in name, or else the name that the tables show.
    class
        An import path, `module:Class`, or a built-in name to run under another `name`.
    params
        The arguments of the class.
    steps
        The steps of a pipeline, in place of `class`.
    """

    name: Name
    source: Source = Field(default=None, alias="class")
    params: Params = Field(default_factory=dict)
    steps: list["EstimatorSpec"] = Field(default_factory=list)

    @classmethod
    def _completed(cls, content: Any) -> Any:
        if isinstance(content, dict) and "steps" in content:
            if "class" in content:
                raise ValueError("Give 'class' or 'steps', not both.")
            return {"name": "Pipeline"} | content
        return _named_after("class", content)

    @property
    def step_name(self) -> str:
        """The name that it was given, or else its class's in lower case, as in `make_pipeline`."""
        is_given = self.source is not None and self.name != str(self.source)
        return self.name if is_given else re.split(r"[:.]", self.name)[-1].lower()


class Tuning(Section):
    """How the values under `tune` are compared.

    Attributes
    ----------
    metric
        The metric by which the best values are chosen.
    folds
        The number of inner folds.
    """

    metric: MetricSpec = MetricSpec(name="balanced_accuracy")
    folds: int = Field(default=3, ge=2, le=MAX_TUNING_FOLDS)


class TunableSpec(EstimatorSpec):
    """A learner: the classifier that is trained on the labelled rows.

    Attributes
    ----------
    tune
        Arguments with lists of values. The best combination is chosen inside each training fold.
    tuning
        The metric and the inner folds by which it is chosen.
    """

    tune: Values = Field(default_factory=dict)
    tuning: Tuning = Tuning()


class MethodSpec(TunableSpec):
    """A method under comparison.

    Attributes
    ----------
    per_dataset
        Further arguments, by the name of the dataset. Every table and report lists them.
    sweep
        Arguments with lists of values. Each combination runs as a method of its own.
    repeats
        The method's own number of repeats. It applies only if the protocol has no folds and no
        `test_size`, as those must be the same for every method.
    learner
        The method's own learner, in place of the protocol's.
    learners
        Several learners of its own. The method runs once with each, under a name such as "Random +
        Forest".
    start
        The selector that picks the first rows, before this method takes over.
    start_labels
        How many rows the `start` picks. By default it is the protocol's number, or else two for
        each class.
    batch_size
        How many rows the method picks before it is told their labels. By default it is the
        protocol's number, or else 1.
    model
        The classifier that guides a strategy. By default it is the method's learner.
    """

    per_dataset: dict[str, Params] = Field(default_factory=dict)
    sweep: Values = Field(default_factory=dict)
    repeats: Repeats | None = None
    learner: TunableSpec | None = None
    learners: list[TunableSpec] = Field(default_factory=list)
    start: EstimatorSpec | None = None
    start_labels: PositiveInt | None = None
    batch_size: PositiveInt | None = None
    model: EstimatorSpec | None = None

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if self.learner and self.learners:
            raise ValueError("Give 'learner' or 'learners', not both.")
        if both := self.sweep.keys() & self.tune.keys():
            raise ValueError(f"'{min(both)}' is under both 'sweep' and 'tune'. Keep one.")
        return self

    @property
    def staging_keys(self) -> list[str]:
        return [
            key for key in ("start", "start_labels", "batch_size", "model") if getattr(self, key)
        ]

    def with_each_learner(self) -> list["MethodSpec"]:
        """Return a method for each of its `learners`, or the method itself."""
        return [
            self._renamed(f"{self.name} + {learner.name}", learner=learner, learners=[])
            for learner in self.learners
        ] or [self]

    def variants(self) -> list["MethodSpec"]:
        """Return a method for each combination of its sweep's values, or the method itself."""
        if not self.sweep:
            return [self]
        return [
            self._renamed(
                " ".join([self.name, *(f"{key}={value}" for key, value in values.items())]),
                params=self.params | values,
            )
            for values in combinations(self.sweep)
        ]

    def _renamed(self, name: str, **changes: Any) -> "MethodSpec":
        return self.model_copy(update={"name": name, "source": self.source or self.name} | changes)
