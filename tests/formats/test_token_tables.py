"""Tables of tokens whose header or id columns say where sentences and documents start."""

import csv
import io

import pytest

import tagase
from tagase.errors import InputError
from tests.formats.annotated import mentions, parsed, words

SENTENCES = [
    [("Aspirin", "NN", "B-drug"), (",", ",", "O"), ("if", "IN", "O"), ("taken", "VBN", "O")],
    [("Acute", "JJ", "B-disease"), ("gout", "NN", "I-disease")],
    [("flares", "NNS", "I-disease"), ("#", "SYM", "O"), ('"', "''", "O"), (";", ":", "O")],
]
CLEAN = "".join("".join(f"{word}\t{tag}\n" for word, _, tag in rows) + "\n" for rows in SENTENCES)

LAYOUTS = {
    "sentence_id,words,labels": lambda n, i, word, pos, tag: [n, word, tag],
    "Sentence #,Word,POS,Tag": lambda n, i, word, pos, tag: ["" if i else f"Sentence: {n}", word, pos, tag],
    "Sentence,Word,Tag": lambda n, i, word, pos, tag: [f"Sentence: {n}", word, tag],
    "Sent,Word,Tag": lambda n, i, word, pos, tag: ["" if i else "new", word, tag],
    "NER tag,Token,Sentence no.": lambda n, i, word, pos, tag: [tag, word, "" if i else n],
    ",sent_id,token_id,token,ner": lambda n, i, word, pos, tag: [4 * n + i, f"s{n}", i, word, tag],
    "id,word,tag": lambda n, i, word, pos, tag: [n, word, tag],
    "sentence_id,word,remark,tag": lambda n, i, word, pos, tag: [n, word, "" if i else "ok", tag],
}


def table(header, separator, repeats):
    stream = io.StringIO()
    # As most programs write TSV, with no quoting.
    style = {"quoting": csv.QUOTE_NONE, "quotechar": None} if separator == "\t" else {}
    writer = csv.writer(stream, delimiter=separator, **style)
    writer.writerow(header.split(","))
    for n, rows in enumerate(SENTENCES * repeats):
        writer.writerows(LAYOUTS[header](n, i, *row) for i, row in enumerate(rows))
    return stream.getvalue()


@pytest.mark.parametrize("repeats", [1, 400])
@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("header", LAYOUTS)
def test_a_sentence_column_gives_what_empty_lines_give(tmp_path, header, separator, repeats):
    (tmp_path / "a.csv").write_text(table(header, separator, repeats))
    documents, clean = list(tagase.read(tmp_path / "a.csv")), parsed(CLEAN * repeats)
    assert (words(*documents), mentions(*documents)) == (words(*clean), mentions(*clean))


@pytest.mark.parametrize(
    "content",
    [
        "doc_id\ttoken\ttag\na\tGout\tB-x\n\na\thurts\tO\n\nb\tFlu\tB-x\n",
        "doc token tag\na Gout B-x\n\na hurts O\nb Flu B-x\n",
        "PMID,sentence,word,label\na,1,Gout,B-x\na,2,hurts,O\nb,2,Flu,B-x\n",
        "word;tag;sentence;File name\nGout;B-x;1;a\nhurts;O;2;\nFlu;B-x;1;b\n",
        "doc_id\ttoken\ttag\n# doc_id = a\na\tGout\tB-x\n\na\thurts\tO\nb\t-DOCSTART-\tO\nb\tFlu\tB-x\n",
    ],
)
def test_a_document_column_starts_documents_and_names_them(content):
    documents = parsed(content)
    assert [(one.id, words(one)) for one in documents] == [("a", [["Gout"], ["hurts"]]), ("b", [["Flu"]])]
    assert mentions(*documents) == [("Gout", "x"), ("Flu", "x")]


@pytest.mark.parametrize(
    "content",
    [
        "lemma\ttoken\tner\nmouse\tMice\tB-x\nrun\tran\tO\n",
        "source\tword\ttag\nweb\tMice\tB-x\nbook\tran\tO\n",
        "token\tpredicted\tlabel\nMice\tO\tB-x\nran\tB-x\tO\n",
        "token\tlabel\nMice\tx\nran\tO\n",
        "token\tentity\tlabel\nMice\tmouse\tB-x\nran\tnone\tO\n",
        "token\tpos\tchunk\tner\nMice\t0\t_\tB-x\nran\t1\t_\tO\n",
        "lemma\ttoken\tner\n1\tmouse\tMice\tB-x\n2\trun\tran\tO\n",
        "# lemma token ner\nmouse Mice B-x\nrun ran O\n",
        "d1\tMice\tB-x\nd1\tran\tO\n\n",
    ],
)
def test_the_header_decides_and_then_the_content(content):
    documents = parsed(content)
    assert (words(*documents), mentions(*documents)) == ([["Mice", "ran"]], [("Mice", "x")])


def test_tags_may_be_parts_of_speech_and_a_named_column_may_have_any_tag_set():
    assert [token.pos for token in parsed("Word\tTag\nMice\tNNS\nran\tVBD\n")[0].tokens] == ["NNS", "VBD"]
    (document,) = parsed("word\tpos\ttag\nMice\tn\tB-x\nran\tv\tO\n")
    assert [token.pos for token in document.tokens] == ["n", "v"]


def test_a_header_that_comes_again_only_ends_the_sentence():
    assert words(*parsed("token\tlabel\nMice\tx\nran\tO\n" * 2)) == [["Mice", "ran"]] * 2
    assert words(*parsed("sentence,word,tag\n1,Mice,B-x\n1,ran,O\n" * 2)) == [["Mice", "ran"]] * 2


def test_numbers_for_tags_are_counted_and_the_words_are_read(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Sentence #,Word,Tag\nSentence: 1,Mice,1\n,ran,0\nSentence: 2,Rats,1\n,sat,0\n"
    )
    reader = tagase.read(tmp_path / "a.csv")
    assert words(*reader) == [["Mice", "ran"], ["Rats", "sat"]]
    assert [(one.unit, one.count) for one in reader.tally.omissions] == [("column", 1)]


def test_a_sentence_number_that_comes_again_after_a_header_starts_a_sentence():
    content = "Sentence #,Word,Tag\nSentence: 1,Mice,B-x\n,ran,O\n"
    assert words(*parsed(content * 2)) == [["Mice", "ran"]] * 2


def test_a_document_marker_is_no_header():
    assert [one.id for one in parsed("# doc_id = word\nMice\tB-x\n")] == ["word"]


def test_id_columns_can_be_named():
    (document,) = parsed("a,1,Gout,B-x\na,2,hurts,O\n", columns="document,sentence,token,entity")
    assert (document.id, words(document)) == ("a", [["Gout"], ["hurts"]])


@pytest.mark.parametrize(("row", "role"), [("1,,O", "token"), ("1,badly,", "entity")])
def test_an_empty_cell_is_named(row, role):
    with pytest.raises(InputError, match=f"stream:4: the {role} cell is empty"):
        parsed(f"sentence_id,word,tag\n1,Gout,B-x\n1,hurts,O\n{row}\n")


@pytest.mark.parametrize(("row", "count"), [(",1,000,CD,O", 5), (",badly,O", 3), ("Sentence: 2,It,O", 3)])
def test_empty_cells_count_among_the_columns_of_a_bad_row(row, count):
    with pytest.raises(InputError, match=f"stream:5: found {count} columns, need 4"):
        parsed(f"Sentence #,Word,POS,Tag\nSentence: 1,Gout,NN,B-x\n,hurts,VBZ,O\n,so,RB,O\n{row}\n")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("sentence,word,pos", "{},gout,NOUN"),
        ("doc_id,text,words,label", "7,{},5,O"),
        ("sentence_id,sentence,token,tag", "7,{},gout,B-x"),
        ("pmid\tabstract\tform\tlabel", "7\t{}\ttablet\tO"),
    ],
)
def test_a_table_of_documents_stays_one(header, row):
    texts = ["Aspirin eased the gout.", "The gout came back.", "Then the gout went."]
    assert [one.text for one in parsed("\n".join([header, *map(row.format, texts), ""]))] == texts


def test_a_conllu_marker_ends_the_sentence_above_it():
    gout, flu, pox = (f"1\t{word}" + "\t_" * 8 + "\n" for word in ("Gout", "Flu", "Pox"))
    documents = parsed(f"# newdoc id = a\n{gout}# newdoc id = b\n\n{flu}# newpar\n{pox}")
    assert [(one.id, one.text) for one in documents] == [("a", "Gout"), ("b", "Flu\nPox")]


def test_a_column_that_counts_words_holds_no_tokens(tmp_path):
    (tmp_path / "a.csv").write_text("Sentence,Words\n" + "No change,2\nNormal study,2\n" * 3)
    assert [one.text for one in tagase.read(tmp_path / "a.csv")] == ["No change", "Normal study"] * 3
