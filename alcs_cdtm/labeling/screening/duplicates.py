"""Finding the records that are one paper. When in doubt, two records stay apart.

A paper that is read twice costs a minute. One that is joined to another is never read at all.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from textwrap import shorten

from alcs_cdtm.io.references import Reference, reference_at
from alcs_cdtm.io.table import Table

_MARKUP = re.compile(r"</?(?:i|b|u|em|strong|sub|sup|inf|sc|scp|italic|bold|p)>")
_NO_ABSTRACT = re.compile(
    r"\W*(?:no abstract|abstract (?:is )?(?:not|un)|not available|n/?a\W*$)", re.I
)
_LEAST_ABSTRACT_WORDS = 8
_SHARED_PAIRS = 0.7  # of the shorter abstract's pairs of words, for two abstracts to agree
_SIMILAR_TITLES = 0.95
_TELLING_TITLE_WORDS = 5  # a shorter title, such as "Book reviews", belongs to many papers
_MOST_COMPARED = 100  # different records with one title or DOI, which then tells nothing
_COMMON_TITLE = re.compile(
    r"\b(?:reply|response to|letters? to|comment|commentary|editorial|erratum|corrigendum|preface"
    r"|foreword|abstracts|proceedings|special issue|annual|title not)\b"
)
_LISTED = 10
_FILLERS = {"the", "of", "and", "for", "in", "on", "de"}


def _words(text: str) -> list[str]:
    """Return the words in lower case, without accents, markup or punctuation."""
    text = _MARKUP.sub("", html.unescape(text).casefold()).replace("&", " and ")
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return re.findall(r"[^\W_]+[+#]*", text)  # C, C++ and C# differ


class _Compared:
    """A reference in the form in which it is compared."""

    def __init__(self, reference: Reference) -> None:
        self.reference = reference
        self.doi = reference.doi.casefold()
        self.title_words = _words(reference.title)
        self.title = "".join(self.title_words)  # databases differ on hyphens and spaces

    @cached_property
    def abstract_pairs(self) -> set[tuple[str, str]]:
        words = _words(self.reference.abstract)
        if len(words) < _LEAST_ABSTRACT_WORDS or _NO_ABSTRACT.match(self.reference.abstract):
            return set()
        return set(pairwise(words))

    @property
    def has_telling_title(self) -> bool:
        is_long = len(self.title_words) >= _TELLING_TITLE_WORDS
        return is_long and not _COMMON_TITLE.search(" ".join(self.title_words))


# Each comparison returns None where a record lacks the part.


def _equal(one: object, other: object) -> bool | None:
    return one == other if one and other else None


def _abstracts_agree(one: _Compared, other: _Compared) -> bool | None:
    if not (n_pairs := min(len(one.abstract_pairs), len(other.abstract_pairs))):
        return None
    return len(one.abstract_pairs & other.abstract_pairs) >= _SHARED_PAIRS * n_pairs


def _authors_agree(one: _Compared, other: _Compared) -> bool | None:
    """Each list's first name, be it a given or a family name, must be near the other's start."""
    names, other_names = (
        [w for w in _words(r.reference.authors) if len(w) > 1] for r in (one, other)
    )
    if not (names and other_names):
        return None
    return names[0] in other_names[:3] or other_names[0] in names[:3]


def _sources_agree(one: _Compared, other: _Compared) -> bool | None:
    """Nat. Commun. is Nature Communications, and BMJ is the British Medical Journal."""
    names = ([w for w in _words(r.reference.source) if w not in _FILLERS] for r in (one, other))
    short, full = sorted(names, key=len)
    if not short:
        return None
    is_abbreviated = all(
        a.startswith(b) or b.startswith(a) for a, b in zip(short, full, strict=False)
    )
    return is_abbreviated or short == ["".join(word[0] for word in full)]


def _places_agree(one: _Compared, other: _Compared) -> list[bool | None]:
    """Compare the volumes, the issues and the first pages."""
    places = ((r.reference.volume, r.reference.issue, r.reference.pages) for r in (one, other))
    numbers = ([re.findall(r"^\d+", part) for part in place] for place in places)
    return list(map(_equal, *numbers))


def _is_same_paper(one: _Compared, other: _Compared) -> bool:
    if one.reference == other.reference and (one.doi or one.abstract_pairs) and one.title:
        return True
    dois, abstracts = _equal(one.doi, other.doi), _abstracts_agree(one, other)
    authors = _authors_agree(one, other)
    if dois:
        return _share_more_than_a_doi(one, other, abstracts, authors)
    if dois is False or not _equal(one.title, other.title):
        return False
    years = _equal(one.reference.year, other.reference.year)
    if False in (abstracts, authors):
        return False
    if abstracts and one.abstract_pairs == other.abstract_pairs and years is False:
        # A paper that came out online first has two years.
        return abs(int(one.reference.year) - int(other.reference.year)) == 1
    if False in (years, _sources_agree(one, other), *_places_agree(one, other)):
        return False
    return bool(abstracts) or one.has_telling_title


def _share_more_than_a_doi(
    one: _Compared, other: _Compared, abstracts: bool | None, authors: bool | None
) -> bool:
    """All the abstracts of a conference may have one DOI, and an erratum that of its paper."""
    if not (one.title and other.title):
        return False not in (abstracts, authors)
    if one.title == other.title:
        return one.has_telling_title or False not in (abstracts, authors)
    if False in (abstracts, authors):
        return False
    short, full = sorted((one, other), key=lambda record: len(record.title))
    has_lost_its_subtitle = short.title == "".join(
        _words(re.split(r"[:.?] ", full.reference.title)[0])
    )
    is_same_abstract = abstracts and one.abstract_pairs == other.abstract_pairs
    is_similar = SequenceMatcher(None, one.title, other.title).ratio() >= _SIMILAR_TITLES
    return bool(has_lost_its_subtitle or is_same_abstract or (is_similar and abstracts))


def _contradict(one: _Compared, other: _Compared) -> bool:
    """Return whether two records cannot be one paper, though a third matches both."""
    if _equal(one.doi, other.doi) is False:
        return True
    is_comparable = _equal(one.doi, other.doi) or _equal(one.title, other.title)
    return bool(is_comparable) and not _is_same_paper(one, other)


def duplicate_groups(references: Sequence[Reference]) -> list[list[int]]:
    """Return the rows of each paper that has several. The first is the one to read."""
    records = [_Compared(reference) for reference in references]
    groups: list[list[int]] = []
    members: list[list[_Compared]] = []  # each group's different records
    groups_by_key: dict[str, set[int]] = defaultdict(set)
    # The fullest records go first, so that a bare one which fits two papers is seen to fit both.
    for row in sorted(range(len(records)), key=lambda row: -sum(map(bool, references[row]))):
        record = records[row]
        keys = [key for key in (record.doi, record.title) if key]
        sharing = (groups_by_key[key] for key in keys)
        nearby = {group for some in sharing if len(some) <= _MOST_COMPARED for group in some}
        fitting = [group for group in nearby if _fits(record, members[group])]
        if len(fitting) == 1:
            [group] = fitting
        else:
            group = len(groups)
            groups.append([])
            members.append([])
        groups[group].append(row)
        is_new = all(record.reference != member.reference for member in members[group])
        if is_new and len(members[group]) < _MOST_COMPARED:
            members[group].append(record)
        for key in keys:
            groups_by_key[key].add(group)
    with_several = (rows for rows in groups if len(rows) > 1)
    return sorted(
        sorted(rows, key=lambda row: (not records[row].abstract_pairs, row))
        for rows in with_several
    )


def _fits(record: _Compared, members: Sequence[_Compared]) -> bool:
    matches = any(_is_same_paper(record, member) for member in members)
    return matches and not any(_contradict(record, member) for member in members)


def rows_of(wanted: Iterable[Reference], pool: Sequence[Reference]) -> list[list[int]]:
    """Return for each wanted reference the rows with its DOI, or else those with its title."""
    rows_by_key = defaultdict(list)
    for row, record in enumerate(map(_Compared, pool)):
        for key in filter(None, (record.doi, record.title)):
            rows_by_key[key].append(row)
    return [rows_by_key[each.doi] or rows_by_key[each.title] for each in map(_Compared, wanted)]


def twins(groups: Iterable[list[int]], labels: Mapping[int, str | None]) -> dict[int, int]:
    """Return each duplicate's twin: the row that is read for it, and whose decision it takes.

    A row that has an answer is preferred. Rows that were given different labels stay apart.
    """
    found = {}
    for rows in groups:
        twin = rows[0]
        if answered := [row for row in rows if row in labels]:
            twin = next((row for row in answered if labels[row] is not None), answered[0])
        for row in rows:
            if row != twin and labels.get(row) in (None, labels.get(twin)):
                found[row] = twin
    return found


def joining_notes(pool: Table, twins: Mapping[int, int]) -> list[str]:
    """List the first rows that were joined."""
    if not twins:
        return []
    notes = [
        "A duplicate is never asked about, and takes the decision on its other copy. The `export` "
        "lists every duplicate. To be asked about each copy, keep the duplicates: "
        "`keep_duplicates`."
    ]
    for row in sorted(twins)[:_LISTED]:
        title = shorten(reference_at(pool, row).title, 70, placeholder="...")
        notes.append(f"  Row {row} is a duplicate of row {twins[row]}: {title}")
    if len(twins) > _LISTED:
        notes.append(f"  ... and {len(twins) - _LISTED:,} more")
    return notes
