"""One table for each metric: every method's mean and mean rank under every setting."""

from collections.abc import Iterator

from alcs_cdtm.reporting.findings import Results
from alcs_cdtm.reporting.grid import Best, Grid, file_stem
from alcs_cdtm.reporting.phrases import marked, marks_text


def overview_grids(results: Results) -> Iterator[Grid]:
    layout = results.plan.config.layout
    for metric in dict.fromkeys(finding.metric for finding in results.findings):
        findings = [finding for finding in results.findings if finding.metric == metric]
        about, decimals = findings[0].about, findings[0].decimals
        rows = {method.name: [method.name] for method in results.plan.methods}
        for finding in findings:
            means = finding.means.dropna().mean().round(decimals)
            best = means.max() if about.higher_is_better else means.min()
            ranks = finding.comparison.mean_ranks if finding.comparison else {}
            for method, mean in means.items():
                text = f"{mean:.{decimals}f}" if means.notna()[method] else "-"
                if comparison := finding.comparison:
                    text += f" ({ranks[method]:.2f})"
                    pair = comparison.against_control.get(method)
                    text = marked(text, pair if layout.marks else None)
                rows[method].append(Best(text) if mean == best else text)
        tested = [finding.comparison for finding in findings if finding.comparison]
        grid = Grid(
            file_stem("overview", metric),
            f"{about.title}: mean over datasets (mean rank)",
            ["Method", *(finding.learner or "Mean" for finding in findings)],
            list(rows.values()),
            footer=[["Datasets", *(str(len(finding.means.dropna())) for finding in findings)]],
            notes=[marks_text(tested[0])] if tested and layout.marks else [],
            best_in="column",
        )
        yield grid.transposed("Setting") if layout.transpose else grid
