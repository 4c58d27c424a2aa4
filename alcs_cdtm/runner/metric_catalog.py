"""What each recorded metric is called, and which way is better."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    title: str
    decimals: int = 2
    higher_is_better: bool = True
    is_time: bool = False


def _time(title: str) -> Metric:
    return Metric(title, decimals=4, higher_is_better=False, is_time=True)


AUBC = "aubc"  # the NTU benchmark's area, which `reporting.areas` explains

METRICS = {
    "mnic": Metric("MNIC: labels needed to find every class", higher_is_better=False),
    "dcc": Metric("DCC: per cent of classes found, mean over L to 5L labels"),
    "accuracy": Metric("Accuracy (%)"),
    "balanced_accuracy": Metric("Balanced accuracy (%)"),
    "f1_macro": Metric("Macro F1 (%)"),
    "alc_accuracy": Metric("Area under the accuracy curve"),
    "alc_f1_macro": Metric("Area under the macro F1 curve"),
    AUBC: Metric("AUBC: area under the budget curve of accuracy", decimals=4),
    "g_mean": Metric("G-mean", decimals=4),
    "average_precision": Metric("Average precision", decimals=4),
    "mcc": Metric("Matthews correlation", decimals=4),
    "roc_auc": Metric("Area under the ROC curve", decimals=4),
    "read_for_recall": Metric(
        "Per cent read to reach the target recall", 1, higher_is_better=False
    ),
    "mean_position": Metric(
        "Mean position of the relevant rows, in per cent of the pool", 1, higher_is_better=False
    ),
    "read_at_stop": Metric(
        "Per cent read when the stopping rule is met", 1, higher_is_better=False
    ),
    "recall_at_stop": Metric("Recall when the stopping rule is met (%)", 1),
    "stop_holds": Metric("Per cent of runs that had reached the target recall at the stop", 0),
    "seconds": _time("Seconds in the method itself"),
    "base_seconds": _time("Seconds to fit and score the base learner"),
    "total_seconds": _time("Seconds per fold, base learner included"),
}
