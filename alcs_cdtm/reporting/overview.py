"""One table for each metric: every method's mean and mean rank under every setting."""

from collections.abc import Iterator

from alcs_cdtm.reporting.findings import Results
from alcs_cdtm.reporting.grid import Best, Grid, file_stem


def overview_grids(results: Results) -> Iterator[Grid]:
    for metric in dict.fromkeys(finding.metric for finding in results.findings):
        findings = [finding for finding in results.findings if finding.metric == metric]
        about = findings[0].about
        rows = {method.name: [method.name] for method in results.plan.methods}
        for finding in findings:
            means = finding.means.dropna().mean().round(about.decimals)
            best = means.max() if about.higher_is_better else means.min()
            for method, mean in means.items():
                text = f"{mean:.{about.decimals}f}" if means.notna()[method] else "-"
                if finding.comparison:
                    text += f" ({finding.comparison.mean_ranks[method]:.2f})"
                rows[method].append(Best(text) if mean == best else text)
        yield Grid(
            file_stem("overview", metric),
            f"{about.title}: mean over datasets (mean rank)",
            ["Method", *(finding.learner or "Mean" for finding in findings)],
            list(rows.values()),
            footer=[["Datasets", *(str(len(finding.means.dropna())) for finding in findings)]],
        )
