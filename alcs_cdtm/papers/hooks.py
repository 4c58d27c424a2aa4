"""What the two papers add to the runner."""

from alcs_cdtm.experiments.config.keys import Config
from alcs_cdtm.experiments.protocols.cold_start import ColdStart
from alcs_cdtm.reporting.kinds import Kind, Kinds

# The ALCS paper's MNIC leaves out two tiny classes on each of these, whichever come last.
CLASSES_TO_COVER = {"ecoli": 6, "wine": 5}


def _needs_selectors(config: Config) -> str | None:
    if all(isinstance(protocol, ColdStart) for protocol in config.all_protocols):
        return None
    return "shows selectors, which 'thresholding' lacks"


def _is_an_illustration(config: Config) -> str | None:
    if not (config.all_protocols or config.datasets or config.methods):
        return None
    return (
        "illustrates a paper on data of its own, and would show nothing of your datasets or "
        "methods. Remove it, or give it a config with neither"
    )


PAPER_KINDS = Kinds(
    tables={
        "alcs_seeds": Kind("alcs_cdtm.papers.alcs_seeds:seeds_grids", has_own_tests=True),
        "cdtm_claims": Kind("alcs_cdtm.papers.cdtm_claims:claims_grids"),
        "cdtm_parameters": Kind(
            "alcs_cdtm.papers.cdtm_parameters:parameters_grids", has_own_tests=True
        ),
    },
    figures={
        "alcs_seeds": Kind("alcs_cdtm.papers.alcs_seeds_figure:seeds_figures"),
        "picks": Kind("alcs_cdtm.papers.alcs_figures:picks_figures", _needs_selectors),
        "gamma_criteria": Kind(
            "alcs_cdtm.papers.alcs_figures:gamma_criteria_figures", _is_an_illustration
        ),
        "boundaries": Kind("alcs_cdtm.papers.cdtm_figure:boundaries_figures", _is_an_illustration),
    },
    published={"alcs": Kind("alcs_cdtm.papers.alcs_printed:printed_grids")},
)
