"""Learning from imbalanced data: which rows to label first, and where to put the threshold.

The public names are those in ``__all__`` here and in ``selection``, ``thresholds``, ``learners``,
``data``, ``experiments``, ``prediction`` and ``workflows``. Every other module is private.
"""

from alcs_cdtm.errors import InputError

__version__ = "0.1.0"
__all__ = ["InputError"]
