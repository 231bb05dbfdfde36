import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagase.errors import InputError
from tagase.formats.terms.lists import read_terms

ROWS = [
    ("aspirin", "D001241", "chemical"),
    ("Leukemia, Hairy Cell", "D007943", "disease"),
    ("TNF-α", "HGNC:11892", "gene"),
    ("G protein", "D019204", "gene"),
]
ONTOLOGY = r"""format-version: 1.2
ontology: toy

[Term]
id: TOY:1 ! the first
name: heart attack {source="x"}
synonym: "myocardial \"infarct\"" EXACT [PMID:1]
synonym: "chest pain" RELATED []
is_a: TOY:0 ! disease

[Typedef]
id: part_of
name: part of

[Term]
id: TOY:2
name: dropsy
is_obsolete: true

[Term]
name: gout
id: TOY:3"""


def table(rows, separator=",", line_end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=line_end).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terms")

    def read(content, name="terms.txt"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(zip(*read_terms(folder / name)[:3], strict=True))

    return read


@given(
    separator=st.sampled_from("\t,;|"),
    header=st.sampled_from(
        [
            None,
            ("name", "id", "label"),
            ("TERM", "Identifier", "Type"),
            ("Gene symbol", "mesh_id", "entityType"),
        ]
    ),
    order=st.permutations(range(3)),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    has_title=st.booleans(),
    has_gaps=st.booleans(),
    is_compressed=st.booleans(),
)
def test_a_table_reads_alike_however_it_is_saved(
    read, separator, header, order, line_end, encoding, has_title, has_gaps, is_compressed
):
    rows = [[row[column] for column in order] for row in [header] * bool(header) + ROWS]
    if has_gaps:
        rows[2:2] = [[], ["", "", ""]]
    if has_title and header:
        rows[:0] = [["Our list of terms"], []]
    content = table(rows, separator, line_end).encode(encoding)
    assert read(gzip.compress(content) if is_compressed else content) == ROWS


@pytest.mark.parametrize("header", ["", "name\n", "Drug\n", "# my list\n", "My list\n\nName\n"])
@pytest.mark.parametrize("file", ["list.txt", "list.csv"])
def test_a_plain_list_keeps_its_commas(read, header, file):
    names = ["heat shock protein", "1,2-diacylglycerol", "Leukemia, Hairy Cell", "aspirin", "gout"]
    assert read(header + "\n".join(names), file) == [(name, "", "") for name in names]


def test_a_list_of_inverted_names_is_not_a_table(read):
    assert read("Anemia, Sickle Cell\nLeukemia, Acute\n") == [
        ("Anemia, Sickle Cell", "", ""),
        ("Leukemia, Acute", "", ""),
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("aspirin\tD001241\n", ("aspirin", "D001241", "")),
        ("aspirin,X1\n", ("aspirin", "X1", "")),
        ("aspirin, D001241, painkiller\n", ("aspirin", "D001241", "painkiller")),
        ("aspirin,ASA\n", ("aspirin", "ASA", "")),
        ("aspirin\tdrug\n", ("aspirin", "", "drug")),
        ("G protein\tGP1\tgene\n", ("G protein", "GP1", "gene")),
        ("P53 family\tp53_family\n", ("P53 family", "p53_family", "")),
        ("id,label\nX:1,aspirin\n", ("aspirin", "X:1", "")),
        ("Wirkstoff;Nummer\naspirin;2244\n", ("aspirin", "2244", "")),
        ("Compound,CID\naspirin,2244\n", ("aspirin", "2244", "")),
        ("name,notes,id\naspirin,cheap,7\n", ("aspirin", "7", "")),
    ],
)
def test_columns(read, content, expected):
    assert read(content, "terms.csv") == [expected]


def test_a_row_may_hold_several_names(read):
    content = "HGNC ID\tApproved symbol\tApproved name\tAlias symbols\nHGNC:1\tAB1\tab, first\tX1, Y1\n"
    assert read(content) == [(name, "HGNC:1", "") for name in ("AB1", "ab, first", "X1", "Y1")]
    assert [row[0] for row in read("name;synonyms\nALL;Leukemia, Acute|L1\n")] == [
        "ALL",
        "Leukemia, Acute",
        "L1",
    ]


@pytest.mark.parametrize("first", [("wild type", "X1", "gene"), ("BRAF", "", "gene")])
def test_a_first_row_of_data_is_not_taken_for_a_header(read, first):
    rows = [first, ("AKT1", "X:2", "gene"), ("AKT2", "X:3", "gene")]
    assert read(table(rows)) == rows


def test_the_identifier_is_the_column_that_varies(read):
    content = "#tax_id\tGeneID\tSymbol\n9606\t673\tBRAF\n9606\t207\tAKT1\n"
    assert read(content) == [("BRAF", "673", ""), ("AKT1", "207", "")]


def test_labels_ignore_case(read):
    assert [label for _, _, label in read("name,type\nBRAF,Kinase\nAKT1,KINASE\n")] == ["Kinase"] * 2


def test_obo(read):
    expected = [("heart attack", "TOY:1", ""), ('myocardial "infarct"', "TOY:1", ""), ("gout", "TOY:3", "")]
    assert read(ONTOLOGY) == read(ONTOLOGY.replace("\n", "\r\n")) == expected


def test_excel(read):
    content = io.BytesIO()
    with pytest.importorskip("xlsxwriter").Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(2, 1, ["Name", "ID"])
        sheet.write_row(3, 1, ["BRAF", 673])
    assert read(content.getvalue(), "terms.xlsx") == [("BRAF", "673", "")]


def test_padding_with_nul_is_no_part_of_a_name(read):
    assert read("name,id\ngout\0,D1\n") == [("gout", "D1", "")]


def test_names_without_letters_are_reported(read, caplog):
    assert read("name\nBRAF\n2024-09-02\n") == [("BRAF", "", "")]
    assert "set aside 1 name (empty, or only a number or a date)" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "terms.txt: found no names"),
        ("name,id\n", "terms.txt: found no names"),
        ("name,id\ngout,1\nLeukemia, Acute,2\n", "terms.txt:3: found 3 cells"),
        ('name,id\n"gout,1\n', "terms.txt:2: a quoted cell"),
        ('name,id\n"gout,1\nacne",2\n', "terms.txt:2: a quotation mark opens"),
        ("code,type\nC1,gene\nC2,drug\n", "cannot tell which of 'code', 'type' holds the names"),
        ("id,foo,bar\n1,a,b\n", "cannot tell which of 'id', 'foo', 'bar'"),
        ("gout,D0001\nacne,D0002\nLeukemia, Acute,D0003\n", "terms.txt:3: found 3 cells"),
        ('<?xml version="1.0"?><rdf/>', "cannot be XML or JSON"),
        ("[Term]\nname: gout\n", "terms.txt:1: this term has no id"),
        ("[Term]\nid: X:1\nsynonym: gout\n", "terms.txt:3: a synonym"),
        (b"\x00\x01\x02\x00\x00\x00\x03", "not a text file"),
        pytest.param("gout\t" * 100_000, "terms.txt:1: this row has over 1,000 columns", id="wide"),
    ],
)
def test_bad_files(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("piece", ["1", "a:"])
def test_a_very_long_cell_is_passed_over(read, piece):
    assert read(f"name,note\ngout,{piece * 500_000} x\n", "terms.csv") == [("gout", "", "")]


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.tsv: No such file"):
        read_terms(tmp_path / "absent.tsv")


@pytest.mark.parametrize(
    ("lexicon", "row"),
    [
        ("mesh-disease", ("11p Partial Monosomy Syndrome", "D017624")),
        ("famplex", ("P53 family", "p53_family")),
        ("cell-ontology", ("TII", "CL:0002063")),
        ("species-common", ("F.ananassa", "3747")),
    ],
)
def test_published_lexicons(shared, lexicon, row):
    names, identifiers, *_ = read_terms(shared / "corpora" / "lexicons" / f"{lexicon}.tsv.xz")
    assert row in zip(names, identifiers, strict=True)


@pytest.mark.parametrize(
    "names",
    [
        ["2,3-butanediol", "1,4-dioxane", "1,1,2-trichloroethane", "toluene"],
        ["46,XX", "47,XXY"],
        ["Abuse, Drug", "Allergy, Drug"],
        ["Sleep pattern", "insomnia"],
        ["genetic code", "codon"],
        ["ID2", "ID3"],
        ["14-3-3", "1.1.1.1", "NA"],
    ],
)
def test_a_text_file_is_a_name_a_line(read, names):
    assert read("\n".join(names)) == [(name, "", "") for name in names]


def test_a_stray_quote_in_a_plain_list_costs_no_name(read):
    assert [row[0] for row in read('"gout\nacne\nangina"\nasthma\n')] == ["gout", "acne", "angina", "asthma"]


def test_commas_that_could_be_either_are_refused_in_csv(read):
    with pytest.raises(InputError, match="cannot tell whether its commas"):
        read("2,3-butanediol\n1,4-dioxane\n", "terms.csv")


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("name", ["ID4", "G protein", "cell type", "CAT"])
def test_no_name_with_a_label_is_a_header(read, name, place):
    rows = [("MYC", "", "gene"), ("aspirin", "", "drug")]
    rows.insert(place, (name, "", "gene"))
    assert read("".join(f"{row[0]}\t{row[2]}\n" for row in rows)) == rows


@pytest.mark.parametrize(
    ("content", "names", "doubt"),
    [
        ("Maker name,compound,id\nAcme,zorbitol,1\n", ["zorbitol"], "from 'compound' but not 'Maker name'"),
        ("Gene symbol,Species name\nMYC,human\n", ["MYC"], "from 'Gene symbol' but not 'Species name'"),
        ("protein\nlipid\n", ["lipid"], "below 'protein'"),
        ("long term\nacute\n", ["acute"], "below 'long term'"),
        ("gout,GT\nacne,AC\n", ["gout,GT", "acne,AC"], "read a name a line"),
        ("name,id\ngout,1\n,2\n", ["gout"], "set aside 1 name"),
    ],
)
def test_a_doubt_is_named(read, caplog, content, names, doubt):
    assert [row[0] for row in read(content)] == names
    assert doubt in caplog.text


def test_synonyms_stand_beside_the_name_and_missing_values_are_empty(read, caplog):
    content = '"drug","synonym","id"\n"aspirin","ASA",NA\n"zorbitol",NA,"7"\n'
    assert read(content) == [("aspirin", "", ""), ("ASA", "", ""), ("zorbitol", "7", "")]
    assert not caplog.text


def test_no_files_give_no_names():
    assert read_terms().names == []


def test_a_column_that_says_what_each_name_is_makes_no_header(read):
    content = "X:1\tgout\tpreferred\tdisease\nX:1\tpodagra\tsynonym\tdisease\nX:2\tacne\tname\tdisease\n"
    assert read(content) == [
        ("gout", "X:1", "disease"),
        ("podagra", "X:1", "disease"),
        ("acne", "X:2", "disease"),
    ]


def test_a_dated_title_may_stand_above_a_header(read):
    assert read("Exported,2024-05-01\nname,id\ngout,1\n") == [("gout", "1", "")]


def test_a_short_first_row_with_a_name_is_no_title(read):
    assert [row[0] for row in read("X:1\tgout\nX:2\tacne\tdisease\nX:3\tMYC\tgene\n")] == [
        "gout",
        "acne",
        "MYC",
    ]


@pytest.mark.parametrize(
    "headings",
    [
        ("synonym1", "synonym2"),
        ("Synonym 1", "Synonym 2"),
        ("synonym", "synonym.1"),
        ("alias_01", "Alias (2)"),
        ("Brand name 1", "Brand name 2"),
        ("synonyms", "synonyms.1"),
    ],
)
def test_numbered_columns_of_synonyms_are_read(read, caplog, headings):
    rows = [("name", "id", *headings), ("heparin", "X:1", "UFH", ""), ("digoxin", "X:2", "", "Lanoxin")]
    assert [row[:2] for row in read(table(rows))] == [
        ("heparin", "X:1"),
        ("UFH", "X:1"),
        ("digoxin", "X:2"),
        ("Lanoxin", "X:2"),
    ]
    assert not caplog.text


def test_numbered_names_are_no_header(read):
    assert [row[0] for row in read("term1\nterm2\n")] == ["term1", "term2"]


@pytest.fixture
def synonyms(read):
    def synonyms(*cells, heading="synonyms", name="lung cancer"):
        rows = [("name", heading), *((name, cell) for cell in cells)]
        return [row[0] for row in read(table(rows), "terms.csv") if row[0] != name]

    return synonyms


@pytest.mark.parametrize("heading", ["synonyms", "synonym", "Other names"])
@pytest.mark.parametrize(
    "cell",
    [
        "['Tumor, Lung', \"Ewing's α\"]",
        '["Tumor, Lung","Ewing\'s \\u03b1"]',
        "['Tumor, Lung'\n 'Ewing\\'s α' nan]",
        'c("Tumor, Lung", "Ewing\'s α")',
        "Tumor, Lung|Ewing's α",
    ],
)
def test_a_list_that_a_program_printed_is_its_items(synonyms, caplog, cell, heading):
    assert synonyms(cell, "[]", "character(0)", heading=heading) == ["Tumor, Lung", "Ewing's α"]
    assert not caplog.text


@pytest.mark.parametrize("form", ["{},{}", "{}, {}", "{}; {}", "[{}, {}]", "{{{},{}}}"])
@pytest.mark.parametrize(
    "names", [("UFH", "Calciparine"), ("IL-2", "IL-3"), ("p53", "LFS1"), ("cancer", "Coumadin")]
)
def test_commas_part_synonyms(synonyms, form, names):
    assert synonyms(form.format(*names)) == list(names)


@pytest.mark.parametrize(
    "name",
    [
        "1,1,2-trichloroethane",
        "N,N'-diethylurea",
        "1alpha,25-dihydroxyvitamin D3",
        "Na+,K+-ATPase",
        "cis,trans-muconate",
        "(2R,3S)-isocitrate",
        "dibenz[a,h]anthracene",
        "[3H]thymidine",
        "47,XXY",
        "t(9;22)",
        "N,N dimethylformamide",
        "Na,K ATPase",
    ],
)
def test_a_mark_within_a_synonym_does_not_part_it(synonyms, caplog, name):
    assert synonyms("Lanoxin,Digitek", "UFH, LMWH", name) == ["Lanoxin", "Digitek", "UFH", "LMWH", name]
    assert not caplog.text


def test_commas_stay_in_names_where_the_column_has_a_surer_mark(synonyms, caplog):
    assert synonyms("UFH|LMWH", "Tumor, Lung") == ["UFH", "LMWH", "Tumor, Lung"]
    assert not caplog.text
    assert synonyms("UFH; LMWH", "Advil, Motrin, Nurofen")[2:] == ["Advil, Motrin, Nurofen"]
    assert "read 'Advil, Motrin, Nurofen' as one name" in caplog.text


def test_a_comma_in_a_column_of_single_synonyms_is_named(synonyms, caplog):
    assert synonyms("Lanoxin,Digitek", heading="synonym") == ["Lanoxin,Digitek"]
    assert "read 'Lanoxin,Digitek' as one name" in caplog.text
