import numpy as np
import pytest

from alcs_cdtm.io.references import Reference
from alcs_cdtm.labeling.screening.duplicates import duplicate_groups, twins
from tests.made_up_references import references

ABSTRACT, OTHER_ABSTRACT = references(2, 0).abstract
PAPER = Reference(
    "Grazing in a zebra herd: a ten-year study of café owners",
    ABSTRACT,
    "Mwangi, Amani; Berg, Ida",
    "2020",
    "Nature of Grasslands",
    "10.5555/ABC",
    "12",
    "3",
    "101-110",
)
LOWER = "GRAZING IN A <i>ZEBRA</i> HERD - A TEN YEAR STUDY OF CAFE OWNERS."


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"doi": "10.5555/abc", "title": LOWER},
        {"doi": "", "title": LOWER},
        {"doi": "", "abstract": ""},
        {"doi": "", "abstract": "[No abstract available]"},
        {"doi": "", "abstract": f"{ABSTRACT} © 2020 The Authors."},
        {"doi": "", "authors": "Amani Mwangi|Ida Berg", "source": "Nat. Grassl.", "pages": "101"},
        {"doi": "", "year": "2021"},
        {"title": "Grazing in a zebra herd", "abstract": ""},
        {"title": ""},
    ],
)
def test_one_paper_written_differently_is_joined(changes):
    assert duplicate_groups([PAPER, PAPER._replace(**changes)]) == [[0, 1]]


@pytest.mark.parametrize(
    "changes",
    [
        {"doi": "10.5555/abc.pub2"},
        {"doi": "", "abstract": OTHER_ABSTRACT},
        {"doi": "", "abstract": "", "year": "2021"},
        {"doi": "", "abstract": "", "authors": "Silva, Rui"},
        {"doi": "", "abstract": "", "source": "Proceedings of a Congress"},
        {"doi": "", "abstract": "", "pages": "200"},
        {"doi": "", "title": f"{PAPER.title}, part II"},
        {"title": "Another talk at the same congress", "abstract": ""},
        {"title": PAPER.title.replace("ten", "two"), "abstract": OTHER_ABSTRACT},
        {"title": f"Erratum: {PAPER.title}", "abstract": ""},
    ],
)
def test_two_papers_that_look_alike_stay_apart(changes):
    assert duplicate_groups([PAPER, PAPER._replace(**changes)]) == []


@pytest.mark.parametrize("title", ["", "Editorial", "Reply to the letter to the editor"])
def test_a_common_title_alone_joins_nothing(title):
    assert duplicate_groups([Reference(title, year="2020")] * 3) == []


def test_a_record_that_fits_two_papers_joins_neither():
    update = PAPER._replace(doi="10.5555/abc.pub2")
    assert duplicate_groups([Reference(PAPER.title), PAPER, update]) == []


def test_the_copy_with_an_abstract_is_read_unless_another_has_an_answer():
    groups = duplicate_groups([PAPER._replace(abstract=""), PAPER, PAPER])
    assert twins(groups, {}) == {0: 1, 2: 1}
    assert twins(groups, {2: "yes"}) == {0: 2, 1: 2}
    assert twins(groups, {1: "no", 2: "yes"}) == {0: 1}


def test_shuffled_copies_come_back_to_their_papers():
    frame, rng = references(60, 5), np.random.default_rng(0)
    papers = rng.integers(60, size=200)
    copies = [
        Reference(
            row.title.upper() if rng.random() < 0.5 else row.title,
            row.abstract if rng.random() < 0.7 else "",
            doi=row.doi if rng.random() < 0.5 else "",
        )
        for row in frame.iloc[papers].itertuples()
    ]
    expected = (np.flatnonzero(papers == paper).tolist() for paper in range(60))
    found = sorted(map(sorted, duplicate_groups(copies)))
    assert found == sorted(rows for rows in expected if len(rows) > 1)
