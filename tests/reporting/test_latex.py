"""Large tables and figures with hard names, on real pages."""

import re
from itertools import combinations

import numpy as np
import pytest

from alcs_cdtm.reporting import significance_tables
from alcs_cdtm.reporting.conclusions import conclusions
from alcs_cdtm.reporting.figures.critical_difference import rank_diagram
from alcs_cdtm.reporting.figures.differences import difference_figure
from alcs_cdtm.reporting.figures.style import drawing_for
from alcs_cdtm.reporting.latex import floats, text
from alcs_cdtm.reporting.report import Report
from alcs_cdtm.reporting.tables import means_table
from alcs_cdtm.reporting.text_table import TextTable
from alcs_cdtm.reporting.wrapping import even_runs, wrap
from tests.reporting.scores import HARD_DATASETS, HARD_METHODS, fold_scores, score_table_of
from tests.reporting.tex import compile_article, faults

NOTE = "Ours was tuned on these."
VALUES = fold_scores(HARD_DATASETS, HARD_METHODS)


def write(folder, layout):
    score_table = score_table_of(VALUES, layout=layout)
    tests, paired, layout = significance_tables, score_table.paired, score_table.layout
    tables = [
        make(score_table, paired)
        for make in (tests.tests_table, tests.effects_table, tests.pairs_table)
    ]
    tables.append(means_table(score_table))
    tables.append(
        TextTable(
            "words", "w" * 90, ["A"] * 4, [[NOTE * 3] * 4] * 30, notes=[NOTE] * 300, text_columns=4
        )
    )
    with drawing_for(layout):
        figures = [*rank_diagram(score_table, NOTE), *difference_figure(score_table, NOTE)]
    words = conclusions([score_table])
    for name, content in (
        Report("é 中", "", {"All": tables}, figures, [NOTE], words, layout).separate_files().items()
    ):
        (folder / name).write_bytes(content)
    return sorted(path.name for path in folder.glob("*.tex"))


def test_everything_fits_one_column_and_two_by_default(tmp_path):
    files = write(tmp_path, {})
    for options in ("onecolumn", "twocolumn"):
        assert faults(compile_article(tmp_path, *files, options=options)) == []
    assert "{tab:e9-4e2d:g_mean}" in (tmp_path / "article.aux").read_text("utf-8")


def test_given_a_column_alone_nothing_spans_the_page(tmp_path):
    files = write(tmp_path, {"column_width": "229pt", "transpose": True})
    assert not any(re.search(r"(table|figure)\*", (tmp_path / f).read_text("utf-8")) for f in files)
    assert faults(compile_article(tmp_path, *files)) == []


def test_a_table_for_a_wider_page_is_noticed_to_shrink(tmp_path):
    score_table = score_table_of(VALUES, layout={"column_width": "40cm"})
    latex = floats.table_float(means_table(score_table), [], "s", score_table.layout)
    (tmp_path / "wide.tex").write_text(latex, "utf-8")
    assert "Shrunk" in faults(compile_article(tmp_path, "wide.tex"))[0]


def test_the_parts_of_a_table_hold_every_cell_once_and_each_has_the_notes():
    score_table = score_table_of(
        VALUES, layout={"text_height": "12cm", "captions": {"g_mean": "5% mine"}}
    )
    latex = floats.table_float(means_table(score_table), [NOTE], "s", score_table.layout)
    shown = re.findall(r"(\d\.\d{4})\\,\$\\pm", latex)
    assert sorted(shown) == sorted(f"{mean:.4f}" for mean in score_table.means.to_numpy().ravel())
    labels = re.findall(r"\\label\{(.*)\}", latex)
    assert len(set(labels)) == latex.count(NOTE) == latex.count(r"{5\% mine. Part") > 4


def test_every_character_compiles_and_is_no_wider_than_estimated(tmp_path):
    codes = [*range(0x530), *range(0x1E00, 0x1F00), *range(0x2000, 0x2080), 0x4E2D, 0x1F600]
    boxes = (
        rf"\sbox0{{{text.escaped(chr(code))}}}"
        rf"\ifdim\wd0>{10.7 * text.width(chr(code)):.2f}pt\typeout{{Overfull: {code}}}\fi"
        for code in codes
    )
    (tmp_path / "all.tex").write_text("\n".join([text.NON_LATIN_MACRO, *boxes, "x"]), "utf-8")
    assert faults(compile_article(tmp_path, "all.tex")) == []


@pytest.mark.parametrize(
    ("plain", "latex"),
    [
        ("a--b", "a-{}-b"),
        ("Rück", r"R\"{u}ck"),
        ("Лес", r"\nonlatin{Лес}{Les}"),
        ("中", r"\nonlatin{中}{(U+4E2D)}"),
        (text.numeric("1.20e-15"), r"1.20$\times$10$^{-15}$"),
        (text.numeric("• -0.5 ± 0.1"), r"$\bullet$\,$-$0.5\,$\pm$\,0.1"),
    ],
)
def test_spellings(plain, latex):
    assert text.escaped(plain) == latex


@pytest.mark.parametrize("seed", range(20))
def test_runs_are_the_fewest_that_fit_and_lines_lose_no_letter(seed):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(1, 6, 8)
    fewest = 1 + min(
        len(cuts)
        for n_cuts in range(8)
        for cuts in combinations(range(1, 8), n_cuts)
        if all(part.sum() <= 9 for part in np.split(sizes, cuts))
    )
    runs = even_runs(list(sizes), 9)
    assert [place for run in runs for place in run] == list(range(8))
    assert len(runs) == fewest and all(sizes[run].sum() <= 9 for run in runs)
    name = "".join(rng.choice(list("abcD_- "), 40))
    lines = wrap(name, 6, len)
    assert max(map(len, lines)) <= 6 and "".join(lines).replace(" ", "") == name.replace(" ", "")
