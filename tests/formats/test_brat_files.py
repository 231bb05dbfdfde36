"""The files of a brat document find each other, and a mention that does not fit says why."""

import pytest
from xopen import xopen

import tagase
from tagase.errors import InputError
from tests.formats.annotated import mentions

GOUT = "T1\tDisease 6 10\tgout\n"


def save(folder, files):
    for name, content in files.items():
        with xopen(folder / name, "wt", threads=0) as file:
            file.write(content)
    return [folder / name for name in files]


@pytest.mark.parametrize("format", [None, "brat"])
@pytest.mark.parametrize(
    ("text", "annotations"),
    [
        ("a.1.txt.gz", "a.1.ann.gz"),
        ("a.1.txt", "a.1.ann.gz"),
        ("a.1.txt.xz", "a.1.ann"),
        ("a.1.txt.bz2", "a.1.a2.gz"),
        ("a.1.TXT", "a.1.ANN"),
        ("a.1.txt", "a.1.A1"),
        ("a.1.TXT", "a.1.ann"),
        ("a.1.TXT.gz", "a.1.ANN.gz"),
    ],
)
def test_compressed_files_and_capitals_are_read_as_plain_ones(tmp_path, text, annotations, format):
    files = save(tmp_path, {text: "Acute gout.", annotations: GOUT})
    for given in (tmp_path, files, *files):
        reader = tagase.read(given, format)
        documents = [(one.id, one.text, mentions(one)) for one in reader]
        assert documents == [("a.1", "Acute gout.", [("gout", "Disease")])]
        assert not reader.tally.omissions


def test_compressed_notes_are_still_notes(tmp_path):
    save(tmp_path, {"a.txt.gz": "Acute gout.", "a.ann.gz": GOUT, "README.txt.gz": "A corpus."})
    assert [one.id for one in tagase.read(tmp_path)] == ["a"]


def test_a_second_copy_of_the_annotations_is_neither_merged_nor_lost(tmp_path):
    save(tmp_path, {"a.txt": "Acute gout.", "a.ann": GOUT, "a.ann.gz": "T1\tCourse 0 5\tAcute\n"})
    assert sorted(map(mentions, tagase.read(tmp_path))) == [[("Acute", "Course")], [("gout", "Disease")]]


@pytest.mark.parametrize(
    ("span", "cause"),
    [
        ("4 4", "the span 4 4 has length zero"),
        ("0 5;8 8", "the span 8 8 has length zero"),
        ("5 0", "the span 5 0 ends before it starts"),
        ("40 44", "the offset 44 lies past the text, which has 11 characters"),
    ],
)
def test_a_span_that_holds_no_text_is_named(tmp_path, span, cause):
    save(tmp_path, {"a.txt.gz": "Acute gout.", "a.ann.gz": f"{GOUT}T2\tDisease {span}\t\n"})
    with pytest.raises(InputError, match=rf"a\.ann\.gz:2: {cause}"):
        list(tagase.read(tmp_path))


def test_compressed_annotations_are_never_replaced(tmp_path):
    _, annotations = save(tmp_path, {"a.txt.gz": "Acute gout.", "a.ann.gz": GOUT})
    with pytest.raises(tagase.UsageError, match="also an input"):
        tagase.write(tagase.read(tmp_path), annotations, "jsonl")
