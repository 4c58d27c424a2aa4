"""How large an input a method accepts, and what a larger one would cost."""

from dataclasses import dataclass

# More values than this do not leave room for working copies on an ordinary machine.
MAX_VALUES = 250_000_000

# The most labelled rows on which `predict` trains an SVM.
MAX_SVM_ROWS = 20_000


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
