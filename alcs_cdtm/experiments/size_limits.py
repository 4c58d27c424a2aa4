"""How much a config may ask for. Each limit is far beyond any study, and quick to check."""

MAX_CONFIG_BYTES = 200_000
MAX_CONFIG_VALUES = 100_000  # once every alias is spelt out
MAX_REPEATS = 10_000
MAX_SWEEP_VALUES = 1_000
MAX_TUNING_FOLDS = 100
MAX_SEEDS = 100
MAX_BUDGETS = 100
MAX_CELLS = 500_000
