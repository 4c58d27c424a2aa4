"""The labelling session for Python, on an array or a DataFrame of mixed columns."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

from alcs_cdtm.alignment import aligned
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.prepared import Prepared
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.features.table_warnings import table_warnings
from alcs_cdtm.io.in_memory import InMemory
from alcs_cdtm.io.spelling import duplicate_class_warnings
from alcs_cdtm.labeling.class_names import positive_not_found
from alcs_cdtm.labeling.declared_classes import declared_classes, notes_on_encoder
from alcs_cdtm.labeling.selectors import (
    build_selector,
    preparation_for,
    with_texts,
)
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.notes import warn_of
from alcs_cdtm.registry import DEFAULT_SELECTOR, SEEKER
from alcs_cdtm.selection.base import with_declared_classes, with_sought_class
from alcs_cdtm.selection.labeling import Labeling, checked_label

_MERGE_TWINS = "give them one spelling"


class PoolLabeling:
    """Asks which row of a pool to label next, and adapts to each answer.

    Numbers are standardised, blanks filled and categories and free text encoded. A DataFrame's
    id-like columns are left out. To keep a matrix as it is, use `selection.Labeling`.

    Parameters
    ----------
    pool : DataFrame, array-like of shape (n_rows, n_features), or list of str
        A DataFrame's rows are known by their index, an array's by their position.
    n_classes : int
        The expected number of classes. Finding more is fine.
    classes : list of names, or mapping from name to description, optional
        In place of `n_classes`. For texts, the names guide the search for each class.
    method : str or selector, default="DoubtCover"
        A built-in method's name, seeded with 0 if it draws random numbers, or a selector.
    known : mapping of row to label, optional
        Labels held already. Passing an earlier loop's `answers` resumes it.
    budget : int, optional
        The most queries to make, `known` not counted.
    text, image : iterable of str
        Columns to read as free text, and as the paths of pictures.
    encoder : str, optional
        `tfidf`, a model on the Hugging Face hub, or a folder that holds one.
    embeddings : array-like of shape (n_rows, width), optional
        Your own vectors. They stand for the texts that `text` does not name.
    positive : label, optional
        Ask for the rows that are likeliest to be of this class, as in screening.

    Attributes
    ----------
    preparation : str
        What was done to the columns.
    """

    def __init__(
        self,
        pool: Any,
        n_classes: int | None = None,
        *,
        classes: Iterable[Any] | Mapping[Any, str] | None = None,
        method: Any = DEFAULT_SELECTOR,
        known: Mapping[Any, Hashable] | None = None,
        budget: int | None = None,
        text: Iterable[str] = (),
        image: Iterable[str] = (),
        encoder: str | None = None,
        embeddings: Any = None,
        positive: Hashable = None,
    ) -> None:
        if positive is not None and method not in (DEFAULT_SELECTOR, SEEKER):
            raise InputError(f"`positive` goes with the method {SEEKER}, so name no other.")
        self._declared = declared_classes(classes)
        if n_classes is None and classes is None:
            raise InputError("Give `n_classes`, the number of classes you expect, or `classes`.")
        n_classes = len(self._declared) if n_classes is None else n_classes
        method = method if positive is None else SEEKER
        selector = build_selector(method, seed=0) if isinstance(method, str) else method
        self._data = data = InMemory(pool, "The pool", aligned(embeddings, pool, "`embeddings`"))
        options = preparation_for(selector)
        declared = data.declared(text=text, image=image)
        choice = EncoderChoice(encoder)
        schema = Schema.learn(data.table, declared=declared, options=options, choice=choice)
        prepared = Prepared.of(data.table, schema, selector, self._declared)
        self.preparation = "\n".join([prepared.steps, *schema.faults("The pool")])
        selector = with_texts(with_sought_class(selector, positive), data.table, schema)
        by_position = data.by_position({} if known is None else known)
        by_position |= dict.fromkeys(prepared.unusable)
        selector = with_embedding_width(selector, prepared.embedding_width)
        selector = with_declared_classes(selector, prepared.name_vectors(self._declared))
        self._loop = Labeling(selector, prepared.X, n_classes, known=by_position, budget=budget)
        self._classes = dict.fromkeys(map(str, self._declared))
        warn_of(table_warnings(data.table, schema, prepared.steps))
        warn_of([*prepared.notes, *notes_on_encoder(schema, self._declared)])
        warn_of(self._notes_on_new_classes(self._loop.answers.values()))

    @property
    def answers(self) -> dict[Any, Hashable]:
        """`known`, then every answer in order, by row. None stands for "cannot tell"."""
        answers = self._loop.answers
        return dict(zip(self._data.index[list(answers)].tolist(), answers.values(), strict=True))

    @property
    def classes_not_found(self) -> list[Any]:
        """The declared classes that no answer has yet."""
        found = set(self._loop.answers.values())
        return [name for name in self._declared if name not in found]

    def ask(self) -> Any:
        """Return the row to label next, or None when the budget or the pool is spent."""
        position = self._loop.ask()
        return None if position is None else self._data.index[[position]].tolist()[0]

    def tell(self, label: Hashable) -> None:
        """Give the label of the row that `ask` returned; None if you cannot tell."""
        self._loop.tell(label)
        warn_of(self._notes_on_new_classes([checked_label(label)]))

    def undo(self) -> None:
        """Forget the last answer, so that its row is asked again."""
        self._loop.undo()

    def _notes_on_new_classes(self, labels: Iterable[Hashable]) -> list[str]:
        names = dict.fromkeys(str(label) for label in labels if label is not None)
        if names.keys() <= self._classes.keys():
            return []
        undeclared = [
            f"'{name}' is not a declared class. {suggestion(name, map(str, self._declared))}"
            for name in names
            if self._declared and name not in self._classes
        ]
        said = duplicate_class_warnings(self._classes, _MERGE_TWINS)
        self._classes |= names
        notes = duplicate_class_warnings(self._classes, _MERGE_TWINS)
        return [note for note in notes if note not in said] + undeclared


def label_pool(
    pool: Any,
    n_classes: int | None = None,
    oracle: Callable[[Any], Hashable] | None = None,
    *,
    budget: int,
    method: Any = DEFAULT_SELECTOR,
    known: Mapping[Any, Hashable] | None = None,
    **options: Any,
) -> dict[Any, Hashable]:
    """Run a `PoolLabeling`, answering each query with ``oracle(row)``, and return its answers.

    Any other `options`, such as `classes` or `text`, are those of `PoolLabeling`.
    """
    if oracle is None:
        raise InputError("Give `oracle`, a function that returns the label of a row.")
    loop = PoolLabeling(pool, n_classes, method=method, known=known, budget=budget, **options)
    while (row := loop.ask()) is not None:
        loop.tell(oracle(row))
    labels = set(loop.answers.values()) - {None}
    if (positive := options.get("positive")) is not None and labels and positive not in labels:
        warn_of([positive_not_found(positive, labels)])
    return loop.answers
