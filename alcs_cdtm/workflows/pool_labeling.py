"""The labelling session for Python, on an array or a DataFrame of mixed columns."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np

from alcs_cdtm.alignment import aligned
from alcs_cdtm.errors import InputError, suggestion
from alcs_cdtm.features.encoders.choice import EncoderChoice
from alcs_cdtm.features.prepared import Prepared
from alcs_cdtm.features.schema import Schema
from alcs_cdtm.features.table_warnings import table_warnings
from alcs_cdtm.io.in_memory import InMemory
from alcs_cdtm.io.references import read_references, reference_columns
from alcs_cdtm.io.spelling import duplicate_class_warnings
from alcs_cdtm.labeling.audit import AuditedAnswers, predict_for_audit
from alcs_cdtm.labeling.audit_plan import AuditPlan, Prediction, rows_to_ask
from alcs_cdtm.labeling.class_names import positive_not_found
from alcs_cdtm.labeling.declared_classes import declared_classes, notes_on_encoder
from alcs_cdtm.labeling.lookahead import rows_if_skipped
from alcs_cdtm.labeling.screening.duplicates import duplicate_groups, twins
from alcs_cdtm.labeling.screening.status import Screening
from alcs_cdtm.labeling.selectors import (
    build_selector,
    preparation_for,
    with_texts,
)
from alcs_cdtm.labeling.stopping import StoppingRule
from alcs_cdtm.learners import BalancedBlend
from alcs_cdtm.learners.feature_blocks import with_embedding_width
from alcs_cdtm.learners.quick_model import ScaledPool
from alcs_cdtm.notes import allowing_many_classes, warn_of
from alcs_cdtm.registry import DEFAULT_SELECTOR, SEEKER
from alcs_cdtm.selection.base import check_count, with_declared_classes, with_sought_class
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
        A built-in method's name, or a selector.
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
    recall : float, optional
        With `positive`, stop once this share of the class is most likely found.
    words : str, optional
        With `positive`, a few words on what is sought, from which the order starts.
    join_duplicates : bool, default=False
        In a table of references, ask about only one copy of each.
    ignore, categorical, numeric : iterable of str
        Columns to leave out, to read as categories, and to read as numbers.
    random_state : int, default=0
        Seed of the audits, and of a built-in method that draws random numbers.

    Attributes
    ----------
    preparation : str
        What was done to the columns.

    Examples
    --------
    >>> import pandas as pd
    >>> from alcs_cdtm.workflows import PoolLabeling
    >>> pool = pd.DataFrame({"amount": [12.5, 9.9, 14.2, 950.0], "shop": ["a", "b", "a", "b"]})
    >>> loop = PoolLabeling(pool, classes=["ok", "fraud"], budget=2)
    >>> while (row := loop.ask()) is not None:
    ...     loop.tell("fraud" if pool.amount[row] > 500 else "ok")
    >>> sorted(loop.answers.values())
    ['fraud', 'ok']
    """

    def __init__(
        self,
        pool: Any,
        n_classes: int | None = None,
        *,
        method: Any = DEFAULT_SELECTOR,
        known: Mapping[Any, Hashable] | None = None,
        budget: int | None = None,
        text: Iterable[str] = (),
        image: Iterable[str] = (),
        encoder: str | None = None,
        embeddings: Any = None,
        positive: Hashable = None,
        classes: Iterable[Any] | Mapping[Any, str] | None = None,
        recall: float | None = None,
        words: str | None = None,
        join_duplicates: bool = False,
        ignore: Iterable[str] = (),
        categorical: Iterable[str] = (),
        numeric: Iterable[str] = (),
        random_state: int = 0,
    ) -> None:
        if positive is not None and method not in (DEFAULT_SELECTOR, SEEKER):
            raise InputError(f"`positive` goes with the method {SEEKER}, so name no other.")
        self._declared = declared_classes(classes)
        if n_classes is None and classes is None:
            raise InputError("Give `n_classes`, the number of classes you expect, or `classes`.")
        n_classes = len(self._declared) if n_classes is None else n_classes
        method = method if positive is None else SEEKER
        selector = build_selector(method, seed=random_state) if isinstance(method, str) else method
        if recall is not None and (positive is None or not 0 < recall <= 1):
            raise InputError("`recall` takes a share such as 0.95, and the `positive` class.")
        self._data = data = InMemory(pool, "The pool", aligned(embeddings, pool, "`embeddings`"))
        table = data.table
        schema = Schema.learn(
            table,
            ignore=set(map(table.resolve_name, ignore)),
            declared=data.declared(category=categorical, number=numeric, text=text, image=image),
            options=preparation_for(selector),
            choice=EncoderChoice(encoder),
        )
        self._prepared = prepared = Prepared.of(table, schema, selector, self._declared)
        self.preparation = "\n".join([prepared.steps, *schema.faults("The pool")])
        self._names = prepared.name_vectors(self._declared)
        selector = with_texts(with_sought_class(selector, positive), table, schema, words)
        selector = with_embedding_width(selector, prepared.embedding_width)
        self._selector = with_declared_classes(selector, self._names)
        self._n_classes, self._budget, self._seed = n_classes, budget, random_state
        self._positive, self._recall = positive, recall

        by_position = data.by_position({} if known is None else known)
        self._answers: dict[int, Any] = {
            row: checked_label(label) for row, label in by_position.items()
        }
        self._answers |= dict.fromkeys(prepared.unusable)
        self._n_known = len(self._answers)
        self._audits = list(known.audits) if isinstance(known, AuditedAnswers) else []
        self._in_order: set[int] = set()
        groups = []
        if join_duplicates and reference_columns(table):
            groups = duplicate_groups(read_references(table))
        self._twins = twins(groups, self._answers)
        self._loop: Labeling | None = self._new_loop()
        self._classes = dict.fromkeys(map(str, self._declared))
        warn_of(table_warnings(table, schema, prepared.steps))
        warn_of([*prepared.notes, *notes_on_encoder(schema, self._declared)])
        warn_of(self._notes_on_new_classes(self._answers.values()))

    @property
    def answers(self) -> dict[Any, Hashable]:
        """`known`, then every answer in order, by row. None stands for "cannot tell".

        `Model.train` takes it as its labels, and knows which of them are an audit's.
        """
        answers = dict(zip(self._rows(list(self._answers)), self._answers.values(), strict=True))
        if not self._audits:
            return answers
        audited = AuditedAnswers(answers)
        audited.audits, audited.n_rows = list(self._audits), len(self._data.index)
        return audited

    @property
    def classes_not_found(self) -> list[Any]:
        """The declared classes that no answer has yet."""
        found = set(self._answers.values())
        return [name for name in self._declared if name not in found]

    @property
    def duplicates(self) -> dict[Any, Any]:
        """With `join_duplicates`, the row that is asked about in place of each duplicate."""
        return dict(
            zip(self._rows(list(self._twins)), self._rows(list(self._twins.values())), strict=True)
        )

    def ask(self, n: int | None = None) -> Any:
        """Return the row to label next, or None when the budget, the pool or a screening ends.

        With `n`, return a list of up to that many rows, to be answered together by `tell_many`.
        """
        if n is not None:
            check_count("n", n)
        if self._recall and (screening := self._screening()) and screening.is_rule_met:
            return None if n is None else []
        if n is not None:
            positions = rows_if_skipped(self._new_loop(), range(n))
            self._in_order.update(positions)
            return self._rows(positions)
        position = self._next_position()
        return None if position is None else self._rows([position])[0]

    def tell(self, label: Hashable) -> None:
        """Give the label of the row that `ask` returned; None if you cannot tell."""
        position = self._next_position()
        assert self._loop
        self._loop.tell(label)  # which refuses it if no row is waiting
        assert position is not None
        self._in_order.add(position)
        self._answers[position] = checked_label(label)
        warn_of(self._notes_on_new_classes([self._answers[position]]))

    def tell_many(self, labels: Mapping[Any, Hashable]) -> None:
        """Give the labels of any rows, as a dict or a Series. A row's earlier label is replaced."""
        checked = {row: checked_label(y) for row, y in self._data.by_position(labels).items()}
        self._answers |= checked
        self._loop = None
        warn_of(self._notes_on_new_classes(checked.values()))

    def undo(self) -> None:
        """Forget the last answer, so that its row is asked again."""
        if len(self._answers) == self._n_known:
            raise InputError("There is no answer to undo.")
        self._answers.popitem()
        self._loop = None

    def audit(self, size: int, *, positive: Hashable = None) -> list[Any]:
        """Return the rows still to be labelled for an audit of `size` rows in all.

        An audit is a random sample that measures the model. Give its labels to `tell_many`. With
        `positive`, the rows are drawn to measure that class best.
        """
        check_count("size", size)
        X, labels = self._prepared.X, self._training_labels()

        def predict() -> Prediction | None:
            if self._positive is not None and positive in (None, self._positive):
                return None  # a screening's audit is a simple random sample
            model = BalancedBlend(
                random_state=self._seed, embedding_width=self._prepared.embedding_width
            )
            with allowing_many_classes():
                return predict_for_audit(model, X, labels, positive, self._names)

        candidates = np.setdiff1d(
            np.arange(len(X)), [*self._answers, *self._twins, *self._audited()]
        )
        self._audits += AuditPlan(
            self._audits, size, candidates, (), len(labels), predict, self._seed
        ).draw()
        self._loop = None
        asked = self._audited()[: rows_to_ask(self._audits, size)]
        return self._rows([row for row in asked if row not in self._answers])

    def advice(self) -> str | None:
        """Say whether more labels are likely to help, or how a screening stands; None at first."""
        if screening := self._screening():
            said = screening.advice(), screening.audit_finding(), *screening.caveats()
            return " ".join(str(each) for each in said if each) or None
        pool = ScaledPool(self._prepared.X, self._prepared.embedding_width, self._names)
        advice = StoppingRule(pool, self._n_classes).advice(self._training_labels())
        return str(advice) if advice else None

    def _rows(self, positions: list[int]) -> list[Any]:
        return list(self._data.index[positions].tolist())

    def _audited(self) -> list[int]:
        return [row for audit in self._audits for row in audit["rows"]]

    def _training_labels(self) -> dict[int, Any]:
        audited = set(self._audited())
        return {r: y for r, y in self._answers.items() if y is not None and r not in audited}

    def _next_position(self) -> int | None:
        self._loop = self._loop or self._new_loop()
        return self._loop.ask()

    def _new_loop(self) -> Labeling:
        """An audit's rows and duplicates are passed to the selector as skipped."""
        audited = dict.fromkeys(self._audited())
        left = self._budget
        if left is not None:
            left -= sum(row not in audited for row in list(self._answers)[self._n_known :])
        known = self._answers | audited | dict.fromkeys(self._twins)
        return Labeling(self._selector, self._prepared.X, self._n_classes, known=known, budget=left)

    def _screening(self) -> Screening | None:
        if self._positive is None:
            return None
        labels = {
            row: None if y is None else str(y)
            for row, y in self._answers.items()
            if row not in self._twins
        }
        n_rows = len(self._prepared.X)
        return Screening(
            str(self._positive),
            n_rows,
            labels,
            self._twins,
            self._in_order,
            (),
            self._audits,
            self._recall,
        )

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

    Examples
    --------
    >>> import pandas as pd
    >>> from alcs_cdtm.workflows import label_pool
    >>> pool = pd.DataFrame({"amount": [12.5, 9.9, 14.2, 950.0], "shop": ["a", "b", "a", "b"]})
    >>> truth = ["ok", "ok", "ok", "fraud"]
    >>> sorted(label_pool(pool, 2, oracle=lambda row: truth[row], budget=2).values())
    ['fraud', 'ok']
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
