from pathlib import Path

import pytest
import rispy

from alcs_cdtm.errors import InputError
from alcs_cdtm.io.reader import read_table
from alcs_cdtm.io.references import read_references, reference_columns
from tests.made_up_references import as_ris, references

EXPORTS = Path(__file__).parents[4] / "shared/data/exports"
CLEAN = as_ris(references(4, 1))
MEDLINE = """
PMID- 101
TI  - A title that goes on
      over two lines.
LID - S0000 [pii]
LID - 10.5555/abc [doi]
AB  - An abstract.
FAU - Mwangi, Amani
AU  - Mwangi A
DP  - 2020 Feb
JT  - Made-up letters
AID - 10.5555/abc [doi]
STAT- MEDLINE

PMID- 102
BTI - A book
"""


def test_the_fields_are_those_that_rispy_reads(saved):
    ours = read_references(read_table(saved(CLEAN, "a.ris")))
    theirs = rispy.loads(CLEAN)
    assert [(r.title, r.abstract, r.authors, r.year, r.source, r.doi) for r in ours] == [
        (
            r["title"],
            r["abstract"],
            "; ".join(r["authors"]),
            r["year"],
            r["secondary_title"],
            r["doi"],
        )
        for r in theirs
    ]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        'Provider: A press\nContent: text/plain; charset="UTF-8"\n\n' + CLEAN,
        CLEAN.replace("TY  -", "7.\nTY  -").replace("ER  - ", "ER  -\nLink: https://example.org"),
        CLEAN.replace("TI  -", "T1  -").replace("AB  -", "N2  -").replace("AU  -", "A1  -"),
        CLEAN.replace("PY  - 2001", "Y1  - 2001/05//").replace("DO  - ", "DO  - https://doi.org/"),
        CLEAN.replace("  - ", " - "),
        CLEAN.replace("AB  - ", "AB\u00a0\u00a0\u2013\u00a0"),
        CLEAN.replace("\nTY", "\n\ufeffTY"),
        CLEAN.replace("A.\nAU  - ", "A.\n"),
    ],
)
def test_every_writers_form_gives_the_same_references(text, saved):
    clean = read_references(read_table(saved(CLEAN, "a.ris")))
    assert read_references(read_table(saved(text, "b.txt"))) == clean


def test_a_continued_abstract_is_one_text(saved):
    text = "TY  - JOUR\nTI  - One\nAB  - First part.\n   Second part.\nCD - not a tag\nER  - \n"
    assert read_table(saved(text))["abstract"][0] == "First part. Second part. CD - not a tag"


def test_a_record_without_its_end_mark_is_kept_and_named(saved):
    table = read_table(saved(CLEAN.replace("ER  - \n", "", 1).removesuffix("ER  - \n\n")))
    assert len(table) == 4
    assert "no end mark (ER) and may be cut short, on line 1, 33" in table.notes[0]


def test_medline_is_read_whatever_the_file_is_called(saved):
    table = read_table(saved(MEDLINE, "pubmed.ris"))
    article, book = read_references(table)
    assert article[:6] == (
        "A title that goes on over two lines.",
        "An abstract.",
        "Mwangi, Amani",
        "2020",
        "Made-up letters",
        "10.5555/abc",
    )
    assert (book.title, table["AN"][1], table["notes"][0]) == (
        "A book",
        "102",
        "LID: S0000 [pii]; STAT: MEDLINE",
    )


def test_ris_inside_a_cell_leaves_a_table_a_table(saved):
    assert list(read_table(saved('id,raw\n1,"see\nTY  - JOUR\nER  - "\n2,b\n'))) == ["id", "raw"]


@pytest.mark.parametrize(
    "text", ["@article{a,\n title={A}\n}\n", "FN Clarivate Analytics\nVR 1.0\n"]
)
def test_another_format_of_references_is_named(text, saved):
    with pytest.raises(InputError, match="Export it as RIS"):
        read_table(saved(text, "savedrecs.txt"))


@pytest.mark.parametrize(
    "text", ["title,price\nA book,3\nA pen,4\n", "Ti,Ab,Fe\n1.5,2,3\n2.5,3,4\n"]
)
def test_other_tables_are_no_references(text, saved):
    assert reference_columns(read_table(saved(text))) == {}


@pytest.mark.skipif(not EXPORTS.is_dir(), reason="the real exports are not shipped")
def test_real_exports_have_a_row_for_each_record():
    sizes = {"baseline": 100, "cochrane_refman.ris": 3, "openalex.csv": 9, "pubmed.ris": 50}
    for path in EXPORTS.iterdir():
        found = read_references(read_table(path))
        assert len(found) == sizes.get(path.name, sizes.get(path.stem, 10)), path
        assert all(each.title and each.doi and each.year for each in found), path
