"""Where a screening stands, in counts and in words: for the terminal, the page and the report."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import floor
from typing import Self

import numpy as np

from alcs_cdtm.labeling.audit import Audit
from alcs_cdtm.labeling.class_names import positive_not_found
from alcs_cdtm.labeling.screening.recall_rule import SIGNIFICANCE, RecallTest
from alcs_cdtm.labeling.screening.unread_estimate import UnreadEstimate, estimate_unread
from alcs_cdtm.labeling.stopping import StoppingAdvice
from alcs_cdtm.labeling.store.answers import FileStore
from alcs_cdtm.wording import counted, listed

CONFIDENCE = f"{1 - SIGNIFICANCE:.0%}"


@dataclass(frozen=True, eq=False)
class Screening:
    """A search for the class `positive` among `n_rows` rows, as it stands now.

    Attributes
    ----------
    labels : every answer in the order given, with None for a skip. Duplicates have none.
    twins : the row that is read for each duplicate.
    in_order : the rows that the tool asked for as the likeliest. Only they speak for a stop.
    before_growth : the rows answered before others joined the pool. Those others never had their
        turn, so these no longer speak for a stop.
    target : the recall at which to stop, if one was set.
    n_waiting : the unanswered rows in batches.
    """

    positive: str
    n_rows: int
    labels: Mapping[int, str | None]
    twins: Mapping[int, int]
    in_order: Collection[int]
    before_growth: Collection[int]
    audits: Sequence[Audit]
    target: float | None
    n_waiting: int = 0

    @classmethod
    def of(
        cls,
        positive: str,
        store: FileStore,
        known: Mapping[int, str | None],
        twins: Mapping[int, int],
    ) -> Self:
        """Take a copy of what the store holds. `known` has the pool's own labels too."""
        journal = store.journal
        return cls(
            positive,
            len(store.pool),
            {row: label for row, label in known.items() if row not in twins},
            twins,
            {row for row, sought in journal.in_order.items() if sought == positive},
            set(journal.before_growth),
            list(journal.audits),
            store.settings.recall,
            len(store.waiting_in_batches()),
        )

    @property
    def n_records(self) -> int:
        """The rows that are no duplicates."""
        return self.n_rows - len(self.twins)

    @property
    def n_unread(self) -> int:
        return self.n_records - len(self.labels)

    @cached_property
    def decisions(self) -> list[str]:
        return [label for label in self.labels.values() if label is not None]

    @property
    def n_skipped(self) -> int:
        return len(self.labels) - len(self.decisions)

    @cached_property
    def finds(self) -> list[int]:
        """With which decision, counted from 1, each relevant record came."""
        return [n for n, label in enumerate(self.decisions, start=1) if label == self.positive]

    @cached_property
    def n_out_of_order(self) -> int:
        """The decisions on records that were neither asked for nor drawn for an audit."""
        audited = {row for audit in self.audits for row in audit["rows"]}
        decided = (row for row, label in self.labels.items() if label is not None)
        return sum(row not in self.in_order and row not in audited for row in decided)

    @cached_property
    def test(self) -> RecallTest | None:
        if self.target is None:
            return None
        asked = (
            label
            for row, label in self.labels.items()
            if row in self.in_order and row not in self.before_growth
        )
        is_relevant = np.array([label == self.positive for label in asked if label], dtype=bool)
        return RecallTest(is_relevant, len(self.finds), self.n_unread, self.target)

    @cached_property
    def is_rule_met(self) -> bool:
        return self.test is not None and self.test.is_met()

    @cached_property
    def records_to_go(self) -> int | None:
        return self.test.records_to_go() if self.test else None

    @cached_property
    def unread_estimate(self) -> UnreadEstimate | None:
        return estimate_unread(self.audits, self.labels, self.positive, self.n_unread)

    @property
    def target_in_words(self) -> str:
        return f"{100 * (self.target or 0):g}%"

    def flow(self) -> dict[str, int]:
        """Return the counts of a PRISMA flow diagram, as far as titles and abstracts go."""
        return {
            "Records identified": self.n_rows,
            "Duplicates removed": len(self.twins),
            "Left unread": self.n_unread,
            "Skipped, with no decision": self.n_skipped,
            "Records screened": len(self.decisions),
            "Records excluded": len(self.decisions) - len(self.finds),
            "Records included": len(self.finds),
        }

    def advice(self) -> StoppingAdvice | None:
        """Say how the search is going, and how near the stop is. None before the first label."""
        if not self.decisions:
            return None
        if not self.finds:
            text = positive_not_found(self.positive, self.decisions)
            return StoppingAdvice("Nothing found so far", text)
        rows = counted(len(self.decisions), "labelled row")
        found = f"Found {len(self.finds):,} '{self.positive}' among {rows}"
        if self.n_unread == 0:
            return StoppingAdvice(found, "No record is left unread.")
        latest = "The last row was one of them."
        if n_since := len(self.decisions) - self.finds[-1]:
            latest = f"The latest find was {counted(n_since, 'row')} ago."
        if self.test is None:
            return StoppingAdvice(found, f"{latest} To estimate how many are left, give `audit`.")
        if self.is_rule_met:
            return StoppingAdvice(
                "You can stop: the rule is met",
                f"{found}. With {CONFIDENCE} confidence, that is at least {self.target_in_words} "
                f"of all there are (p = {rounded_down(self.test.p_value())}).",
            )
        return StoppingAdvice(
            found,
            f"{latest} For {self.target_in_words} recall, you can stop after "
            f"{self.records_to_go:,} more of the {self.n_unread:,} unread, if none of those is "
            f"'{self.positive}' (now p = {rounded_down(self.test.p_value())}, and it must fall "
            f"under {SIGNIFICANCE}).",
        )

    def caveats(self) -> list[str]:
        """Say where the conditions of the stopping rule do not hold."""
        if self.target is None or not self.labels:
            return []
        said = []
        if self.n_out_of_order and self.n_unread:
            said.append(
                "The stopping rule holds only for records that were read in the tool's order, so "
                f"it leaves out {counted(self.n_out_of_order, 'label')} chosen by search or in "
                "another way. A find among those still counts towards the recall."
            )
        if self.before_growth and self.n_unread:
            said.append(
                f"Records joined the pool after {counted(len(self.before_growth), 'answer')}. The "
                "stopping rule takes its evidence only from the records read since."
            )
        if len(others := sorted(set(self.decisions) - {self.positive})) > 1:
            names = listed(f"'{name}'" for name in others)
            said.append(f"Every label but '{self.positive}' counts as excluded: {names}.")
        if self.n_skipped:
            said.append(
                f"The stopping rule says nothing about {counted(self.n_skipped, 'skipped record')}"
                ", and a skipped record may well be relevant. Give each a decision."
            )
        if self.n_waiting and self.is_rule_met:
            said.append(
                f"The stopping rule does not hold while {counted(self.n_waiting, 'record')} in a "
                "batch, the likeliest that are left, have no answer. Fill the batch in."
            )
        return said

    def audit_finding(self) -> str | None:
        """Say what the audit shows about the review: not about any classifier."""
        if (estimate := self.unread_estimate) is None:
            return None
        said = (
            f"The audit read {counted(estimate.n_audited, 'record')} drawn at random from the "
            f"unread ones, and {estimate.n_relevant:,} of them had the label '{self.positive}'. So "
            f"about {estimate.left:,.0f} such records are still unread (95% interval: "
            f"{estimate.low:,} to {estimate.high:,})"
        )
        if estimate.n_uncovered:
            return (
                f"{said}. That does not cover {counted(estimate.n_uncovered, 'unread record')} "
                "that joined the pool later or waited in a batch, so it gives no recall for the "
                "review."
            )
        if n_found := len(self.finds):
            recall, low, high = (
                f"{floor(1000 * n_found / (n_found + n_left)) / 10:g}%"
                for n_left in (estimate.left, estimate.high, estimate.low)
            )
            said += f", and the review's recall is about {recall} ({low} to {high})"
        return f"{said}."


def rounded_down(p_value: float) -> str:
    """Rounded to the nearest, a p-value just under the limit would look as if it were on it."""
    return f"{floor(1000 * p_value) / 1000:.3f}"
