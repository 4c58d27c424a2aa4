"""What each recorded metric is called, and which way is better."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    title: str
    decimals: int = 2
    higher_is_better: bool = True
    is_time: bool = False
    # The most that `check` lets a mean drift: room for another CPU's rounding to flip a rare tie.
    tolerance: float = 0.0


def _time(title: str) -> Measure:
    return Measure(title, decimals=4, higher_is_better=False, is_time=True)


MEASURES = {
    "mnic": Measure("MNIC: labels needed to find every class", higher_is_better=False),
    "dcc": Measure("DCC: per cent of classes found, mean over L to 5L labels"),
    "accuracy": Measure("Accuracy (%)", tolerance=0.02),
    "f1_macro": Measure("Macro F1 (%)", tolerance=0.02),
    "alc_accuracy": Measure("Area under the accuracy curve", tolerance=0.005),
    "alc_f1_macro": Measure("Area under the macro F1 curve", tolerance=0.005),
    "g_mean": Measure("G-mean", decimals=4, tolerance=0.001),
    "seconds": _time("Seconds in the method itself"),
    "base_seconds": _time("Seconds to fit and score the base learner"),
    "total_seconds": _time("Seconds per fold, base learner included"),
}
