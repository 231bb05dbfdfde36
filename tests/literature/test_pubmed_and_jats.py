import gzip
import io

import pytest

import tagase
from tagase.errors import InputError

AUTHORS = "<AuthorList>\n<Author><LastName>Roe</LastName></Author>\n</AuthorList>"


def record(pmid, article="<ArticleTitle>A title.</ArticleTitle>" + AUTHORS, version=1):
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="{version}">{pmid}</PMID>'
        f"<Article>{article}</Article></MedlineCitation>\n<PubmedData/></PubmedArticle>\n"
    )


def pubmed(*records):
    return f"<PubmedArticleSet>\n{''.join(records)}</PubmedArticleSet>"


def test_versions_and_deletions():
    content = pubmed(record(1), record(1, version=2), "<DeleteCitation><PMID>7</PMID></DeleteCitation>")
    reader = tagase.read(io.BytesIO(content.encode()))
    assert [(one.id, one.metadata["version"]) for one in reader] == [("1", 1), ("1", 2)]
    assert reader.deleted == ["7"]


def test_a_structured_abstract_has_a_paragraph_for_each_heading(read_content):
    parts = '<AbstractText Label="AIM">To see</AbstractText>'
    parts += '<AbstractText Label="UNLABELLED">It did.</AbstractText>'
    (document,) = read_content(pubmed(record(1, f"<Abstract>{parts}</Abstract>")))
    assert [(part.name, part.text) for part in document.sections] == [("abstract", "AIM: To see\n\nIt did.")]


@pytest.mark.parametrize(
    "article",
    [
        f"<ArticleTitle/>{AUTHORS}<VernacularTitle>Gota</VernacularTitle>",
        f"{AUTHORS}<Abstract><AbstractText>Gota</AbstractText></Abstract>",
        "<!-- <AuthorList> --><ArticleTitle>Gota</ArticleTitle>",
        "<!-- </Article> --><ArticleTitle><![CDATA[Gota]]></ArticleTitle>",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_is_found_wherever_it_stands(read_content, article, encoding):
    documents = read_content(pubmed(record(1, article), record(2)).encode(encoding))
    assert [document.text for document in documents] == ["Gota", "A title."]


def test_a_book_without_a_chapter_and_the_old_baseline(read_content):
    book = "<PubmedBookArticle><BookDocument><PMID>5</PMID><Book><BookTitle>Gout</BookTitle></Book>"
    assert read_content(pubmed(book + "</BookDocument></PubmedBookArticle>"))[0].text == "Gout"
    old = (
        "<MedlineCitation><PMID>6</PMID><Article><ArticleTitle>Old</ArticleTitle></Article></MedlineCitation>"
    )
    assert read_content(f"<MedlineCitationSet>{old}</MedlineCitationSet>")[0].id == "6"


@pytest.mark.parametrize("fault", ["Roe</Last>", "R & D;</LastName>", "\x01</LastName>"])
def test_a_fault_among_the_authors_is_placed_exactly(fault):
    records = [record(pmid) for pmid in range(1, 4001)]
    records[2999] = records[2999].replace("Roe</LastName>", fault)
    read = []
    with pytest.raises(InputError, match=rf"^stream:{1 + 2999 * 4 + 2}: malformed.*record 3000\)"):
        read.extend(tagase.read(io.BytesIO(pubmed(*records).encode())))
    assert len(read) == 2999


def test_a_fault_that_shows_only_at_the_end_keeps_its_line(read_content):
    with pytest.raises(InputError, match=r"^stream:3: malformed"):
        read_content(pubmed(record(1).replace("Roe", "R & D"), *map(record, range(4000))))


def test_a_cut_off_download_fails(read_content):
    content = pubmed(*map(record, range(50))).encode()
    for damaged in (content[:-19], content[:-300], gzip.compress(content)[:-30]):
        with pytest.raises(InputError, match=r"^update\.xml.*again"):
            read_content(damaged, "update.xml")


def test_the_last_record_may_lack_an_article(read_content):
    bare = "<PubmedArticle><MedlineCitation><PMID>2</PMID></MedlineCitation></PubmedArticle>"
    assert [one.id for one in read_content(pubmed(record(1), bare))] == ["1", "2"]


@pytest.mark.parametrize("ending", ["", "\n", "\n<Pubm", "<PubmedArticle"])
def test_the_whole_records_before_a_cut_are_given(ending):
    reader = tagase.read(io.BytesIO(f"<PubmedArticleSet>{record(1)}{record(2).strip()}{ending}".encode()))
    assert [next(reader).id, next(reader).id] == ["1", "2"]
    with pytest.raises(InputError, match="cut-off"):
        next(reader)


def test_a_malformed_article_gives_no_part_of_itself():
    content = b'<article><body><p>One.</p><p id="a"">Two.</p></body></article>'
    with pytest.raises(InputError, match="malformed"):
        next(tagase.read(io.BytesIO(content), "jats"))


def test_a_record_without_its_own_pmid_fails(read_content):
    cited = "<CommentsCorrections><PMID>9</PMID></CommentsCorrections>"
    with pytest.raises(InputError, match=r":6: this record has no PMID.*record 2"):
        read_content(
            pubmed(record(1), f"<PubmedArticle><MedlineCitation>{cited}</MedlineCitation></PubmedArticle>")
        )


@pytest.mark.parametrize("format", ["pubmed-xml", "jats"])
def test_xml_of_another_kind_fails(read_content, format):
    with pytest.raises(InputError, match="format"):
        read_content("<collection/>", format=format)


def test_declared_entities_are_refused(read_content):
    content = '<!DOCTYPE PubmedArticleSet [<!ENTITY a "b">]>' + pubmed(
        record(1, "<ArticleTitle>&a;</ArticleTitle>")
    )
    with pytest.raises(InputError, match="declares the entity"):
        read_content(content)


def test_jats_sections_blocks_and_floats(read_content):
    (document,) = read_content(
        """<!DOCTYPE article SYSTEM "JATS-archivearticle1.dtd"><article>
        <front><article-meta><article-id pub-id-type="pmc">12</article-id>
          <title-group><article-title>TNF-&alpha;</article-title></title-group>
          <permissions><license><p>Licence</p></license></permissions></article-meta></front>
        <body><p>Opening</p>
          <sec><title>2. Methods</title>
            <p>Cells<fig><label>Figure 1</label><caption><p>HeLa</p></caption></fig> were
               grown in:<list><list-item><p>serum</p></list-item></list>as usual.</p>
            <table-wrap><alternatives><graphic/><table><tr><td>p53</td><td>2</td></tr></table></alternatives>
            </table-wrap></sec></body>
        <back><ack><p>Thanks</p></ack><ref-list><title>References</title><ref>Cited</ref></ref-list></back>
        <sub-article><body><p>Review</p></body></sub-article></article>"""
    )
    assert document.id == "PMC12"
    assert [(part.name, part.text.split("\n\n")) for part in document.sections] == [
        ("title", ["TNF-α"]),
        ("body", ["Opening"]),
        (
            "Methods",
            ["2. Methods", "Cells were grown in:", "Figure 1", "HeLa", "serum", "as usual.", "p53", "2"],
        ),
        ("Acknowledgments", ["Thanks"]),
        ("sub-article", ["Review"]),
    ]


def test_jats_articles_in_a_set_and_in_a_namespace(read_content):
    article = '<article xmlns="https://jats.nlm.nih.gov/ns/archiving/1.3/"><body><p>Text</p></body></article>'
    documents = read_content(f"<pmc-articleset>{article * 2}</pmc-articleset>", "set.xml")
    assert [(one.id, one.text) for one in documents] == [("set-1", "Text"), ("set-2", "Text")]


@pytest.mark.parametrize(
    "tag", ["sec", "fig", "sup", "sub", "xref", "math", "alternatives", "label", "sub-article"]
)
def test_a_hundred_levels_of_nesting_are_read(read_content, tag):
    inner = f"<{tag}>" * 100 + "<p>word</p>" + f"</{tag}>" * 100
    body = (
        inner.replace("<p>word</p>", "<body>word</body>") if tag == "sub-article" else f"<body>{inner}</body>"
    )
    assert "word" in read_content(f"<article>{body}</article>")[0].text


def test_deeper_nesting_is_refused(read_content):
    nested = "<sup>" * 245 + "2" + "</sup>" * 245
    for content in (
        f"<article><body>{nested}</body></article>",
        pubmed(record(1, f"<ArticleTitle>{nested}</ArticleTitle>")),
    ):
        with pytest.raises(InputError, match="over 100 levels"):
            read_content(content)


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("<p>A</p><ref-list><ref>x</ref></ref-list><p>B</p>", "A\n\nB"),
        ("<p>A</p><ref-list><ref-list><ref>x</ref></ref-list><ref>y</ref></ref-list><p>B</p>", "A\n\nB"),
        ("<ref-list><ref>x</ref></ref-list><p>A</p><ref-list/><p>B</p>", "A\n\nB"),
        ('<p>A</p><ref-list id="a>b"><ref>x</ref></ref-list><p>B</p>', "A\n\nB"),
        ("<p><![CDATA[<ref-list>A</ref-list>]]></p>", "<ref-list>A</ref-list>"),
        ("<!-- <ref-list> --><p>A</p><!-- </ref-list> -->", "A"),
    ],
)
def test_only_references_are_left_out_of_an_article(read_content, content, text):
    (document,) = read_content(f"<article><body>{content}</body></article>")
    assert document.text == text


def test_an_article_that_is_cut_off_in_its_references_is_refused(read_content):
    with pytest.raises(InputError, match="cut-off XML"):
        read_content("<article><body><p>A</p></body><back><ref-list><ref>x</ref></ref-list>")
