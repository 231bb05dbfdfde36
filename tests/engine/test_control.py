"""`labels`, `ignore` and several entity models at once."""

import pickle
from pathlib import Path

import openpyxl
import pytest

import tagase
from tagase import UsageError
from tagase.catalogue import LAYERS, Layer
from tagase.layers.ignoring import IgnoreList

TEXT = (
    "Metformin lowered TNF in mice with chronic kidney disease (CKD). "
    "Human CD4+ T cells and HeLa cells express the IL-2 gene. CKD improved."
)


def load(*models, **options):
    return tagase.load(*models, **{"layers": ["entities"]} | options)


def found(tagger, text=TEXT):
    return [(entity.start, entity.end, entity.text, entity.label) for entity in tagger(text).entities]


ALL = found(load())


def without(*texts):
    assert {*texts} <= {mention[2] for mention in ALL}
    return [mention for mention in ALL if mention[2] not in texts]


def test_labels_keep_what_would_be_found_anyway():
    expected = [mention for mention in ALL if mention[3] in ("gene", "cell_line")]
    assert expected and found(load(labels=["Gene", "cell line"])) == expected
    assert found(load(labels="gene,cell_line")) == expected


def test_an_unknown_label_lists_the_known_ones(command):
    with pytest.raises(UsageError, match=r"did you mean 'gene'.*choose from .*disease"):
        load(labels=["genes"])
    with pytest.raises(UsageError, match="no labels"):
        load(labels=[])
    result = command("tag", "--text", TEXT, "-m", "jnlpba", "--labels", "disease")
    assert result.status == 2 and "cell_type" in result.err


def test_a_term_lists_labels_are_known(tmp_path):
    (tmp_path / "terms.tsv").write_text("name\tlabel\nimproved\toutcome\n")
    assert [m[2] for m in found(load(terms=tmp_path / "terms.tsv", labels=["outcome"]))] == ["improved"]


def test_an_ignored_name_goes_with_its_short_form():
    assert found(load(ignore=["metformin", "il 2"])) == without("Metformin", "IL-2")
    assert found(load(ignore=["Chronic Kidney Disease"])) == without("chronic kidney disease", "CKD")


@pytest.mark.parametrize(
    ("entry", "name", "matches"),
    [
        *[("tnf", "TNF", True), ("was", "WAS", False), ("PB", "Pb", False), ("cancer", "lung cancer", False)],
        *[
            ("Crohn’s disease", "Crohn's disease", True),
            ("TNF-alpha", "TNF-α", True),
            ("IFN-λ", "IFN lambda", True),
        ],
    ],
)
def test_which_names_an_entry_means(entry, name, matches):
    assert IgnoreList([entry]).has_name(name) == matches


@pytest.mark.parametrize(
    ("entry", "identifier", "matches"),
    [
        ("mesh:d01", "MESH:D01", True),
        ("D01", "MESH:D02,MESH:D01", True),
        ("MESH:D01", "D01|D03", True),
        ("NCBIGene:9606", "NCBITaxon:9606", False),
        ("GeneID:7157", "NCBIGene:7157", True),
        ("taxid:9606", "NCBIGene:9606", False),
        ("MESH:D01", "MESH:D011", False),
        ("MESH:", None, False),
    ],
)
def test_which_identifiers_an_entry_means(entry, identifier, matches):
    assert IgnoreList([entry]).has_identifier(identifier) == matches


class Numberer:
    needs = ()

    def __call__(self, batch):
        texts = batch.entities.texts()
        return {"identifier": [f"X:{len(text)}" for text in texts], "shout": [text.upper() for text in texts]}


def test_identifiers_of_a_later_layer_are_ignored_too(monkeypatch):
    layer = Layer("numbers", "columns", of="entities", columns={"shout": "string"}, annotator=Numberer)
    monkeypatch.setitem(LAYERS, "numbers", layer)
    entities = load(layers=["numbers"], ignore=["X:3"])(TEXT).entities
    assert [entity.shout for entity in entities] == [m[2].upper() for m in ALL if len(m[2]) != 3]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"mice\nMetformin"),
        ("a.txt", "# not wanted\r\n\r\n mice \r\nMETFORMIN\r\n".encode("utf-16")),
        ("a.csv", b'\xef\xbb\xbfName\r\n"mice"\r\nmetformin\r\n'),
        ("a.csv", b"label;name;identifier;documents\nspecies;mice;;12\nchemical;metformin;;3\n"),
        ("a.tsv", b"mice\ttoo common\nmetformin\n"),
        ("a.csv", b"gout,mice,metformin\n"),
        ("a.txt", b"mice # too common\nMESH:D000001 MESH:D008687\n"),
        ("a.txt", b"chemical  Metformin  MESH:D008687  30  20\nspecies   mice    12   3\n"),
        ("a.xlsx", None),
    ],
)
def test_an_ignore_file_as_people_save_it(command, name, content):
    if content:
        Path(name).write_bytes(content)
    else:
        book = openpyxl.Workbook()
        for row in (["mice"], [], ["metformin"], [7157]):
            book.active.append(row)
        book.save(name)
    [record] = command("tag", "--text", TEXT, "--ignore", name).records()
    assert [entity["text"] for entity in record["entities"]] == [m[2] for m in without("mice", "Metformin")]


def test_the_first_line_of_an_ignore_file_is_never_lost(tmp_path):
    (tmp_path / "a.txt").write_text("protein\n7157\nLeukemia, Acute\n")
    assert IgnoreList(tmp_path / "a.txt").entries == ("7157", "Leukemia, Acute", "protein")
    assert IgnoreList([str(tmp_path / "a.txt")]).entries == IgnoreList(tmp_path / "a.txt").entries
    (tmp_path / "empty.txt").touch()
    assert IgnoreList(tmp_path / "empty.txt").entries == ()
    with pytest.raises(tagase.InputError, match=r"missing\.txt"):
        IgnoreList("missing.txt")


def test_the_options_are_in_the_fingerprint_and_the_pickle(tmp_path):
    (tmp_path / "a.txt").write_text("mice\n")
    taggers = [load(), load(labels=["gene"]), load(ignore=tmp_path / "a.txt"), load("default", "jnlpba")]
    (tmp_path / "a.txt").unlink()
    assert len({tagger.fingerprint for tagger in taggers}) == len(taggers)
    for tagger in taggers[1:]:
        copy = pickle.loads(pickle.dumps(tagger))
        assert (copy.fingerprint, found(copy)) == (tagger.fingerprint, found(tagger))


def test_several_models_give_each_ones_mentions_once():
    both = found(load("default", "jnlpba"))
    assert sorted(both) == sorted({*ALL, *found(load("jnlpba"))})
    assert [m[:2] for m in both] == sorted(m[:2] for m in both)
    assert load("default", "default")(TEXT).entities == load()(TEXT).entities
    assert found(load("default", "jnlpba"), "") == []


def test_a_term_leaves_the_mentions_of_other_models(tmp_path):
    (tmp_path / "terms.tsv").write_text("name\tid\tlabel\nIL-2\tG:1\tgene\n")
    plain, listed = load("default", "jnlpba"), load("default", "jnlpba", terms=tmp_path / "terms.tsv")
    assert {"IL-2", "IL-2 gene"} <= {mention[2] for mention in found(plain)}
    assert sorted(found(listed)) == sorted(found(plain))
    assert [entity.text for entity in listed(TEXT).entities if entity.identifier] == ["IL-2"]


@pytest.mark.parametrize("name", ["a.jsonl", "a.pubtator", "a.bioc.xml", "a.bioc.json"])
def test_overlaps_survive_in_a_file(command, name):
    assert command("tag", "--text", TEXT, "-m", "default", "-m", "jnlpba", "-o", name).status == 0
    [document] = tagase.read(name)
    read = [(entity.text, entity.label) for entity in document.entities]
    assert sorted(read) == sorted(mention[2:] for mention in found(load("default", "jnlpba")))


def test_a_format_of_tags_says_that_it_loses_overlaps(command, caplog):
    assert command("tag", "--text", TEXT, "-m", "default", "-m", "jnlpba", "--to", "conll").status == 0
    assert "cannot hold all mentions that overlap" in caplog.text


def test_an_ignored_identifier_brings_in_the_linker(command):
    assert found(load(ignore=["MESH:D008687"])) == without("Metformin")
    linked = load(layers=["links"])(TEXT).entities
    genes = load(layers=["links"], labels=["gene"])(TEXT).entities
    assert genes and genes == [entity for entity in linked if entity.label == "gene"]
