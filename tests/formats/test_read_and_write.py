import gzip
import io
import lzma
import subprocess
import sys
import tarfile
import zipfile

import pytest

import tagase
from tagase.document import Document
from tagase.errors import InputError, UsageError
from tagase.formats import FORMATS
from tagase.formats.standoff import pubtator
from tagase.formats.streams import archives, source
from tagase.formats.streams.xml_stream import xml_records
from tests.formats.annotated import abstract, parsed, written

BIOC = "<collection><document><id>1</id><passage><offset>0</offset><text>{}</text></passage></document>"


def test_every_row_of_the_registry_has_its_functions():
    for row in FORMATS.values():
        assert hasattr(row.module, "read") >= row.readable and hasattr(row.module, "write") >= bool(row.holds)
        assert set(row.layers) <= set(row.holds)


def test_listing_the_formats_imports_nothing_heavy():
    code = "import sys, tagase.formats; sys.exit(bool({'numpy', 'lxml', 'xopen'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz", ".zst"])
def test_compression_follows_the_name_out_and_the_content_in(tmp_path, suffix):
    path = tmp_path / f"a.jsonl{suffix}"
    tagase.write([abstract()], path)
    assert path.read_bytes().startswith(b"{") == (not suffix)
    assert next(tagase.read(path.rename(tmp_path / "misnamed.csv.gz"))).text == abstract().text


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress])
def test_a_cut_download_is_refused(compress):
    with pytest.raises(InputError, match="stream: damaged or cut short"):
        parsed(compress(written([abstract()] * 50, "jsonl"))[:-9])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "prose", ["5 µg", "Sjögren’s ±2 °C\r\nNext.\r\n", "é" * 600_000 + " a"], ids=range(3)
)
def test_text_is_decoded_and_left_untouched(encoding, prose):
    assert [document.text for document in parsed(("A " + prose).encode(encoding))] == ["A " + prose]


def test_a_byte_that_is_not_utf_8_is_windows_1252_wherever_it_is():
    lines = "IL-1β in Sjögren syndrome\n" * 60_000
    assert parsed(b"Crohn\x92s\n" + lines.encode() + b"5 \xb5g")[0].text == f"Crohn’s\n{lines}5 µg"


def test_a_byte_of_neither_encoding_is_named_and_the_encoding_can_be_given():
    content = b"plain line\n" * 100_000 + "痛風、\n".encode("shift_jis")
    with pytest.raises(InputError, match="stream:100001: not valid"):
        parsed(content)
    assert parsed(content, encoding="shift_jis")[0].text.endswith("痛風、\n")
    with pytest.raises(InputError, match="stream:1: not valid utf-8"):
        parsed(b"5 \xb5g", encoding="utf-8")


@pytest.mark.parametrize(
    "prose",
    [
        "Hepatitis B\nVitamin E\n",
        "JAK/STAT PI3K/AKT\n",
        "Group O blood",
        "I O\n",
        "{braces} open it",
        "<5 mg",
        "a|b|c\n",
        "Serum NOS\nPlasma NN and so on\n",
    ],
)
def test_prose_is_not_taken_for_a_format(prose):
    assert parsed(prose) == [Document(prose, "stream")]


@pytest.mark.parametrize("content", [b"%PDF-1.7\n", b"\x89PNG\r\n\x1a\n\0\0", b"<?xml version='1.0'?><svg/>"])
def test_other_kinds_of_file_are_refused(content):
    with pytest.raises(InputError, match=r"^stream: "):
        parsed(content)


def test_units_of_text():
    content = "One\ntwo.\n \nThree.\n"
    assert [(one.id, one.text) for one in parsed(content, unit="paragraph")] == [
        ("stream-1", "One\ntwo."),
        ("stream-4", "Three."),
    ]
    assert [one.text for one in parsed(content, unit="line")] == ["One", "two.", "Three."]
    with pytest.raises(UsageError, match="did you mean 'unit'"):
        parsed(content, units="line")


@pytest.mark.parametrize("ending", ["\n\n", "\r", " "])
def test_a_long_text_is_one_document(ending):
    content = f"Urate fell in most patients.{ending}" * 100_000
    assert parsed(content) == [Document(content, "stream")]


@pytest.mark.parametrize("opening", ["", '{"text": "', "<collection><document>"])
def test_an_endless_record_is_refused(monkeypatch, opening):
    monkeypatch.setattr(source, "MAX_RECORD", 500_000)
    with pytest.raises(InputError, match="longer than 500,000"):
        parsed(opening + "a" * 3_000_000)


def test_a_folder_is_read_in_order_without_its_clutter(tmp_path, caplog):
    (tmp_path / "sub").mkdir()
    files = {
        "b.txt": "B",
        "a.jsonl": '{"text": "A"}',
        "sub/c": "C",
        ".hidden": "x",
        "README.md": "x",
        "f.png": "\0",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    assert [document.text for document in tagase.read(tmp_path)] == ["A", "B", "C"]
    assert "in no format" in caplog.text and "f.png" in caplog.text


@pytest.mark.parametrize(
    ("format", "opening", "part"),
    [("jats", "<article><body>", "<p/>"), ("jsonl", '{"text": "A", "lists": [', "[],")],
)
def test_a_record_of_too_many_parts_is_refused(monkeypatch, format, opening, part):
    monkeypatch.setattr(source, "MAX_PARTS", 50_000)
    with pytest.raises(InputError, match="a record has over 50,000"):
        parsed(opening + part * 200_000, format)


def test_the_limit_on_tags_is_for_each_record(monkeypatch):
    monkeypatch.setattr(source, "MAX_PARTS", 50_000)
    article = f"<article><body><p>{'<i>a</i>' * 10_000}</p></body></article>"
    assert len(parsed(f"<articles>{article * 4}</articles>", "jats")) == 4


def test_a_record_of_too_many_annotations_is_refused(monkeypatch):
    monkeypatch.setattr(pubtator, "MAX_ANNOTATIONS", 2)
    with pytest.raises(InputError, match="stream:1: a record has over 2 annotations"):
        parsed("1|t|gout\n" + "1\t0\t4\tgout\tDisease\n" * 3)


@pytest.mark.parametrize("markup", ["<article><p>a</p></article>", "<set><article><p>a</p></article></set>"])
def test_the_last_xml_record_is_emptied_without_waiting_for_the_garbage_collector(markup):
    with source.open_source(io.BytesIO(markup.encode()), "stream") as opened:
        sizes = [(len(record), record) for record in xml_records(opened, "article")]
    assert [(size, len(record)) for size, record in sizes] == [(1, 0)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_blocks_know_their_lines_whatever_ends_some_of_them(ending):
    content = "".join(f"{number}{ending if number % 3 else chr(10)}" for number in range(1, 40_000))
    with source.open_source(io.BytesIO(content.encode()), "stream") as opened:
        firsts = [(line, int(block.partition("\n")[0])) for line, block in opened.blocks()]
    assert len(firsts) > 2 and all(line == number for line, number in firsts)


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_a_zip_archive_is_read_like_a_folder(tmp_path, caplog):
    files = {"a/1.txt": "gout xl/", "__MACOSX/a/._1.txt": "\0", "a/1.ann": "T1\tdisease 0 4\tgout\n"}
    content = zipped(files | {"a/more.zip": zipped({"2.txt": "A supplement"})})
    (document,) = parsed(content)
    assert (document.id, document.entities[0].text) == ("1", "gout")
    assert "an archive" in caplog.text and "a/more.zip" in caplog.text
    with pytest.raises(InputError, match="cannot unpack its member a/1"):
        parsed(content.replace(b"gout xl/", b"damaged!"))


def test_an_archive_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(archives, "MAX_ARCHIVE_BYTES", 3)
    with pytest.raises(InputError, match="unpack it yourself"):
        parsed(zipped({"a.txt": "gout"}))


def test_an_archive_stays_inside_its_folder():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w") as archive:
        archive.addfile(tarfile.TarInfo("../outside.txt"))
    with pytest.raises(InputError, match="leads out of the archive"):
        parsed(stream.getvalue())


def test_an_input_is_never_replaced(tmp_path):
    path, link = tmp_path / "a.jsonl", tmp_path / "link.jsonl"
    path.write_text('{"text": "A"}\n')
    link.symlink_to(path)
    with pytest.raises(UsageError, match="also an input"):
        tagase.write((document for document in tagase.read(path)), link)
    with pytest.raises(UsageError, match="also an input"):
        tagase.write([], path, inputs=[tmp_path])
    assert path.read_text() == '{"text": "A"}\n'


def test_a_failure_leaves_no_output(tmp_path):
    with pytest.raises(InputError):
        tagase.write(tagase.read(io.BytesIO(b'{"text": "A"}\n{')), tmp_path / "out.conllu.gz", "jsonl")
    assert not list(tmp_path.iterdir())


def test_xml_expands_no_entity_and_loads_no_dtd(tmp_path):
    (tmp_path / "own.dtd").write_text('<!ENTITY e "expanded">')
    for doctype in ('[<!ENTITY e "expanded">]', f'SYSTEM "{tmp_path}/own.dtd"'):
        with pytest.raises(InputError, match="entity"):
            parsed(f"<!DOCTYPE collection {doctype}>{BIOC.format('&e;')}</collection>")


def test_whole_xml_records_arrive_before_the_error():
    documents = tagase.read(io.BytesIO(f"{BIOC.format('A')}\n<document><id>".encode()))
    assert next(documents).text == "A"
    with pytest.raises(InputError, match="stream:2: malformed or cut-off XML"):
        next(documents)
    with pytest.raises(InputError, match="malformed"):
        parsed("<collection>" + "<a>" * 5000)
    with pytest.raises(InputError, match=r"stream:2: .*nbsp"):
        parsed(f"{BIOC.format(chr(10) + '&nbsp;')}</collection>")
    with pytest.raises(InputError, match="root element"):
        parsed("<set/>", "bioc-xml")


@pytest.mark.parametrize("format", ["jsonl", "csv", "conllu"])
def test_a_batch_is_written_as_its_documents_are_one_by_one(format):
    texts = [
        "",
        "Tumor necrosis factor (TNF) rose. TNF fell.",
        " ",
        "Gout in men.",
        "",
        "IL-2 binds α-actin.",
        "",
    ]
    tagger, written = tagase.load(), []
    together = list(tagger.pipe(texts))
    assert together[3].entities  # unpacked, which parts the batch in two
    for documents in (together, map(tagger, texts)):
        tagase.write(documents, stream := io.BytesIO(), format)
        written.append(stream.getvalue())
    assert written[0] == written[1]
    assert b"TNF" in written[0]
