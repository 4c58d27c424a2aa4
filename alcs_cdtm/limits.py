"""How large an input a method or a config accepts, and what a larger one would cost."""

from dataclasses import dataclass

from alcs_cdtm.errors import InputError

# More values than this do not leave room for working copies on an ordinary machine.
MAX_VALUES = 250_000_000

# The most labelled rows on which `predict` trains an SVM.
MAX_CLASSES = 1000
MAX_SVM_ROWS = 20_000

# How much a config may ask for. Each limit is far beyond any study, and quick to check.
MAX_CONFIG_BYTES = 200_000
MAX_CONFIG_VALUES = 100_000  # once every alias is spelt out
MAX_CONFIG_DEPTH = 50
MAX_REPEATS = 10_000
MAX_SWEEP_VALUES = 1_000
MAX_TUNING_FOLDS = 100
MAX_SEEDS = 100
MAX_BUDGETS = 100
MAX_CELLS = 500_000


@dataclass(frozen=True)
class Limits:
    """The most rows and columns a method takes, with its rough cost at `rows` × 16.

    Time grows with the rows to `time_power`, and memory to `memory_power`.
    """

    rows: int
    columns: int
    seconds: float
    gib: float
    time_power: int = 1
    memory_power: int = 1

    def admit(self, n_rows: int, n_columns: int) -> bool:
        return (
            n_rows <= self.rows and n_columns <= self.columns and n_rows * n_columns <= MAX_VALUES
        )

    def cost(self, n_rows: int, n_columns: int) -> tuple[float, float]:
        """Extrapolate the seconds and GiB to the given shape, as orders of magnitude."""
        growth = n_rows / self.rows
        seconds = self.seconds * growth**self.time_power * (0.75 + n_columns / 64)
        return seconds, self.gib * growth**self.memory_power + 3 * 8 * n_rows * n_columns / 2**30

    def estimate(self, n_rows: int, n_columns: int) -> str:
        seconds, gib = self.cost(n_rows, n_columns)
        return f"about {max(seconds / 60, 1):,.0f} min and {max(gib, 0.1):,.1f} GiB"

    def __str__(self) -> str:
        return f"{self.rows:,} rows, {self.columns:,} columns"


CHEAP = Limits(10_000_000, 10_000, seconds=10, gib=1)
LINEAR = Limits(2_000_000, 5_000, seconds=60, gib=1)
NEIGHBORS = Limits(1_000_000, 5_000, seconds=300, gib=1)
PAIRWISE = Limits(200_000, 5_000, seconds=300, gib=0.3, time_power=2)
MATRIX = Limits(15_000, 5_000, seconds=60, gib=5.5, time_power=2, memory_power=2)
FACTORISED = Limits(20_000, 5_000, seconds=400, gib=6, time_power=3, memory_power=2)


def limits_of(method: type) -> Limits | None:
    """Return a class's own `limits`. A subclass may cost something else, so it inherits none."""
    limits = vars(method).get("limits")
    return limits if isinstance(limits, Limits) else None


def check_size(method: object, n_rows: int, n_columns: int) -> None:
    is_selector = hasattr(method, "queries") or hasattr(method, "select")
    kind = type(method)
    check_limits(kind.__name__, limits_of(kind), n_rows, n_columns, is_selector=is_selector)


def check_limits(
    name: str, limits: Limits | None, n_rows: int, n_columns: int, *, is_selector: bool
) -> None:
    """Refuse an input past a method's limits, and name a method that would take it."""
    if limits is None or limits.admit(n_rows, n_columns):
        return
    roomier = {"BalancedCover": LINEAR, "Random": CHEAP} if is_selector else {"ODOC": CHEAP}
    fitting = [other for other, room in roomier.items() if room.admit(n_rows, n_columns)]
    advice = f"{fitting[0]} fits this size." if fitting else "Use fewer rows or columns."
    raise InputError(
        f"{name} takes at most {limits} and {MAX_VALUES:,} values. These "
        f"{n_rows:,} rows by {n_columns:,} columns would need "
        f"{limits.estimate(n_rows, n_columns)}. {advice}"
    )
