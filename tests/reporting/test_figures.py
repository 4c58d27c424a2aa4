import re
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from alcs_cdtm.reporting.figures import style
from alcs_cdtm.reporting.figures.critical_difference import cliques, pairwise_cliques, rank_diagram
from alcs_cdtm.reporting.figures.differences import difference_figure
from alcs_cdtm.reporting.figures.line_charts import Chart, draw, sweep_chart
from alcs_cdtm.runner.config.presentation import Layout
from alcs_cdtm.runner.specs import MethodSpec
from tests.commands import run
from tests.reporting.scores import HARD_DATASETS, HARD_METHODS, fold_scores, score_table_of


@pytest.fixture
def drawn(monkeypatch):
    """Collect the figures, laid out but not written."""
    figures = []

    def keep(figure, name, caption):
        figure.draw_without_rendering()
        figures.append(figure)
        return name

    monkeypatch.setattr(style, "as_files", keep)
    return figures


def chart(datasets, methods, band="std"):
    rows = [(*names, 0.5, 0.2, 5) for names in product(datasets, methods, (10, 20))]
    points = pd.DataFrame(rows, columns=["dataset", "line", "x", "value", "std", "n"])
    return Chart("c", "C", points, methods, "x", "y", lambda *_: None, band, "A note.", methods[-1])


def test_bars_join_the_longest_runs_within_the_critical_difference():
    assert cliques(np.array([1.0, 1.5, 1.9, 2.8, 5.0]), gap=1) == [(0, 2), (2, 3)]


@pytest.mark.parametrize("step", [0, 0.002, 0.005, 0.01, 0.1])
def test_pairwise_bars_are_the_longest_runs_that_hold_no_significant_pair(step):
    comparison = score_table_of(fold_scores(range(15), "ABCDEFG", step=step)).comparison
    order = list(comparison.best_first.index)
    differing = [
        {pair.method, pair.other} for pair in comparison.all_pairs if pair.significant_lead
    ]
    runs = [
        (first, last)
        for first, last in combinations(range(7), 2)
        if not any(pair <= set(order[first : last + 1]) for pair in differing)
    ]
    longest = [(a, b) for a, b in runs if sum(c <= a and b <= d for c, d in runs) == 1]
    assert pairwise_cliques(comparison) == longest


@pytest.mark.parametrize(("band", "margin"), [("std", 0.2), ("sem", 0.1), ("none", None)])
def test_bands(drawn, band, margin):
    list(draw(chart(["d"], ["A"], band)))
    edges = [each.get_paths()[0].vertices[:, 1] for each in drawn[0].axes[0].collections]
    assert [each.max() - 0.5 for each in edges] == pytest.approx([margin] if margin else [])


def test_hard_names_stay_inside_readable_figures_that_fit_the_page(drawn):
    score_table = score_table_of(fold_scores(HARD_DATASETS, HARD_METHODS))
    with style.drawing_for(Layout(column_width="8cm", text_height="20cm")):
        names = list(draw(chart(HARD_DATASETS[-6:], HARD_METHODS)))
        list(rank_diagram(score_table, "A note."))
        list(difference_figure(score_table, "A note."))
    assert names == ["c", "c_part2"]
    assert sum(len(figure.axes) for figure in drawn[:2]) == 6
    looks = {(line.get_marker(), line.get_mfc() == "white") for line in drawn[0].axes[0].lines}
    assert len(looks) == len(HARD_METHODS)  # without colour
    for figure in drawn:
        assert (
            figure.get_figwidth() == pytest.approx(8 / 2.54) and figure.get_figheight() < 20 / 2.54
        )
        assert min(text.get_size() for text in figure.findobj(Text)) >= 6.5
        inked, frame = figure.get_tightbbox(), figure.bbox_inches.padded(0.01)
        assert frame.contains(*inked.min) and frame.contains(*inked.max)


def test_the_pdf_has_the_width_of_the_column():
    score_table = score_table_of(fold_scores("abc", "AB"))
    with style.drawing_for(Layout(column_width="3in", text_width="7in")):
        pdf = next(rank_diagram(score_table, "")).pdf
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", pdf)[1]) == pytest.approx(3 * 72)


def test_a_sweep_has_a_line_for_each_combination_of_its_other_parameters():
    class Swept(MethodSpec):
        def variants(self):
            return [
                MethodSpec(name=f"{kind}{k}", params={"kind": kind, "k": k})
                for kind, k in product(*self.sweep.values())
            ]

    spec = Swept.model_construct(name="M", sweep={"kind": ["a", "b"], "k": [1, 2, 4]})
    score_table = score_table_of(fold_scores(["d", "e"], [each.name for each in spec.variants()]))
    made = sweep_chart(spec, score_table, [])
    assert (made.x_label, made.lines) == ("k", ["kind=a", "kind=b"])
    line = made.points.query("dataset == 'e' and line == 'kind=b'")
    assert list(line["x"]) == [1, 2, 4]
    assert list(line["value"]) == list(score_table.means.loc["e", ["b1", "b2", "b4"]])


def test_a_rerun_draws_only_the_figures_that_would_differ(tmp_path, monkeypatch):
    names, as_files = [], style.as_files
    monkeypatch.setattr(style, "as_files", lambda *a: names.append(a[1]) or as_files(*a))

    def drawn_by(more, datasets="[glass, newthyroid]"):
        names.clear()
        text = f"protocol: {{name: coverage, repeats: 2}}\ndatasets: {datasets}\n{more}\n"
        text += "methods: [Random, ALEC]\nfigures: [critical_difference]"
        assert run(tmp_path, text, "-j1").exit_code == 0
        return names

    assert drawn_by("metrics: [mnic]") == ["ranks_mnic"]
    first = (tmp_path / "out/ranks_mnic.pdf").read_bytes()
    assert drawn_by("metrics: [mnic, dcc]") == ["ranks_dcc"]
    assert (tmp_path / "out/ranks_mnic.pdf").read_bytes() == first
    (tmp_path / "out/ranks_mnic.png").write_bytes(b"edited")
    assert drawn_by("metrics: [mnic, dcc]") == ["ranks_mnic"]
    assert drawn_by("metrics: [mnic]", "[glass, ecoli]") == ["ranks_mnic"]
    assert drawn_by("metrics: [mnic]\nnotes: [New.]", "[glass, ecoli]") == ["ranks_mnic"]
