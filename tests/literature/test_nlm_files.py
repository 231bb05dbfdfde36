import io

import pytest

import tagase
from tagase.document.identity import identity_of
from tagase.formats import Tally
from tests.literature.nlm_files import article, article_set, write_release

LOCATION = '<ELocationID EIdType="doi" ValidYN="{}">10.5555/located</ELocationID>'
LISTED = '\n<ArticleId IdType="doi">10.5555/listed</ArticleId>'


def test_each_file_of_a_release_gives_its_versions_and_deletions(tmp_path):
    write_release(tmp_path)
    readers = [tagase.read(file) for file in sorted(tmp_path.iterdir())]
    assert [[identity_of(one)[:2] for one in reader] for reader in readers[:2]] == [
        [(1, 1), (2, 1), (3, 1), (4, 1)],
        [(1, 1), (3, 2)],
    ]
    assert next(readers[2]).metadata == {
        "version": 1,
        "version_of": "pmid",
        "date_revised": "2025-02-03",
        "year": "2019",
        "journal": "Joint notes",
    }
    list(readers[2])
    assert [reader.deleted for reader in readers] == [[], ["2", "4"], ["5.2"]]


@pytest.mark.parametrize("comment", ["", "<!-- whole trees are built after this -->"])
@pytest.mark.parametrize(
    ("parts", "doi"),
    [
        ({}, None),
        ({"ids": LISTED}, "10.5555/listed"),
        ({"location": LOCATION.format("Y")}, "10.5555/located"),
        ({"location": LOCATION.format("N")}, None),
        ({"location": LOCATION.format("Y"), "ids": LISTED}, "10.5555/listed"),
    ],
)
def test_the_doi_is_the_records_own(read_content, comment, parts, doi):
    assert read_content(article_set(comment, article(1, "A.", **parts)))[0].metadata.get("doi") == doi


def test_no_record_is_lost_where_blocks_meet_and_other_abstracts_are_counted():
    other = (
        '<OtherAbstract Type="Publisher" Language="spa"><AbstractText>Gota.</AbstractText></OtherAbstract>'
    )
    sizes = [600_000 if pmid % 400 == 0 else pmid for pmid in range(1, 900)]
    records = [article(pmid, "x" * size, ids=LISTED, more=other * 2) for pmid, size in enumerate(sizes, 1)]
    tally = Tally()
    documents = list(tagase.read(io.BytesIO(article_set(*records).encode()), tally=tally))
    assert [(len(one.text), one.metadata["doi"]) for one in documents] == [
        (n, "10.5555/listed") for n in sizes
    ]
    assert [(omission.unit, omission.count) for omission in tally.omissions] == [("abstract", 2 * 899)]


@pytest.mark.parametrize("comment", ["", "<!-- which turns abridging off -->"])
def test_an_english_other_abstract_stands_in_for_a_missing_one(read_content, comment):
    other = '<OtherAbstract Type="PIP" Language="{}"><AbstractText>{}</AbstractText></OtherAbstract>'.format
    records = [
        article(1, "A.", more=other("spa", "Gota.") + "\n" + other("eng", "Gout.") + other("eng", "More.")),
        article(2, "B.", more=other("spa", "Gota.")),
        article(3, "C.", more=other("eng", "Abstract available from the publisher.")),
    ]
    assert [one.text for one in read_content(article_set(comment, *records))] == ["A.\nGout.", "B.", "C."]


def test_a_record_without_an_article_takes_nothing_from_the_next(read_content):
    bare = "<PubmedArticle><MedlineCitation><PMID>1</PMID></MedlineCitation></PubmedArticle>"
    documents = read_content(article_set(bare, article(2, "B."), bare))
    assert [(one.id, one.text) for one in documents] == [("1", ""), ("2", "B."), ("1", "")]


def test_a_set_of_books():
    book = (
        '<BookDocument><PMID Version="1">8</PMID><ArticleIdList/><Book><BookTitle>Joints</BookTitle>'
        '<ELocationID EIdType="doi">10.5555/whole-book</ELocationID></Book>'
        "<ArticleTitle>Knee</ArticleTitle></BookDocument>"
    )
    content = f"<BookDocumentSet>{book}<DeleteDocument><PMID>9</PMID></DeleteDocument></BookDocumentSet>"
    reader = tagase.read(io.BytesIO(content.encode()))
    assert [(one.id, one.text, one.metadata.get("doi")) for one in reader] == [("8", "Knee", None)]
    assert reader.deleted == ["9"]


@pytest.mark.parametrize("root", ["PubmedArticleSet", "PubmedBookArticleSet", "BookDocumentSet"])
def test_a_set_may_be_empty(read_content, root):
    assert read_content(f"<{root}></{root}>") == []
