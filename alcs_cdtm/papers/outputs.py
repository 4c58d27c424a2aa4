"""All the tables and figures that a config can name: the general ones, and the two papers' own."""

from alcs_cdtm.papers import alcs_seeds, alcs_tables, cdtm_claims, cdtm_parameters
from alcs_cdtm.reporting.outputs import (
    GENERAL_FIGURES,
    GENERAL_TABLES,
    Output,
    OutputCatalog,
    drawn_by,
)
from alcs_cdtm.runner.config.keys import Config
from alcs_cdtm.runner.protocols.cold_start import ColdStart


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


_PAPER_TABLES = {
    "alcs_seeds": Output(alcs_seeds.seeds_tables, has_own_tests=True),
    "cdtm_claims": Output(cdtm_claims.claims_tables),
    "cdtm_parameters": Output(cdtm_parameters.parameters_tables, has_own_tests=True),
}
_ALCS, _CDTM = "alcs_cdtm.papers.alcs_figures", "alcs_cdtm.papers.cdtm_figure"
_PAPER_FIGURES = {
    "alcs_seeds": Output(drawn_by(f"{_ALCS}:seeds_figures")),
    "picks": Output(drawn_by(f"{_ALCS}:picks_figures"), _needs_selectors),
    "gamma_criteria": Output(drawn_by(f"{_ALCS}:gamma_criteria_figures"), _is_an_illustration),
    "boundaries": Output(drawn_by(f"{_CDTM}:boundaries_figures"), _is_an_illustration),
}
ALL_OUTPUTS = OutputCatalog(
    tables=GENERAL_TABLES | _PAPER_TABLES,
    figures=GENERAL_FIGURES | _PAPER_FIGURES,
    published={"alcs": alcs_tables.beside_the_paper, "cdtm": cdtm_claims.beside_the_paper},
)
