"""Training on a table of mixed columns, keeping the model, and classifying other tables."""

from alcs_cdtm.prediction.model import Model

__all__ = ["Model"]
