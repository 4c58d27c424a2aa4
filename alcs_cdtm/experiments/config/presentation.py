"""The keys of a config that say how results are tested and shown. They change no score."""

from pydantic import NonNegativeInt

from alcs_cdtm.experiments.specs import Section
from alcs_cdtm.stats import WilcoxonMethod


class Statistics(Section):
    wilcoxon: WilcoxonMethod = "auto"
    decimals: NonNegativeInt | None = None


class Presentation(Section):
    statistics: Statistics = Statistics()
