"""What `cat`, Windows and a typed title do to files of lines."""

import pytest

import tagase
from tagase.formats import Tally
from tagase.formats.streams import source

ROW = "1\t{}\t_\t_\t_\t_\t_\t_\t_\t_\n"
RECORDS = {
    "pubtator": "{0}|t|Gout.\n{0}|a|It hurts.\n{0}\t0\t4\tGout\tDisease\t-\n\n",
    "conll": "Gout\tB-disease\nno{0}\tO\n\n",
    "conllu": "# newdoc id = {0}\n" + ROW.format("Gout") + "\n",
    "jsonl": '{{"id": "{0}", "text": "Gout."}}\n',
    "nbib": "PMID- {0}\nTI  - Gout.\nAB  - It\n      hurts.\n\n",
    "ris": "TY  - JOUR\nTI  - Gout {0}.\nER  - \n\n",
}


def read(folder, extension, text, tally=None):
    file = folder / f"a.{extension}"
    file.write_bytes(text.encode())
    return list(tagase.read(file, tally=tally))


@pytest.mark.parametrize("block_bytes", [4, 28, source.BLOCK_BYTES])
@pytest.mark.parametrize(("mark", "line_end"), [("\ufeff", "\n"), ("\ufeff", "\r\n"), ("", "\r\r\n")])
@pytest.mark.parametrize("extension", RECORDS)
def test_marks_inside_and_doubled_returns_change_nothing(
    tmp_path, monkeypatch, extension, mark, line_end, block_bytes
):
    records = [RECORDS[extension].format(number) for number in range(1, 4)]
    clean = read(tmp_path, extension, "".join(records))
    monkeypatch.setattr(source, "BLOCK_BYTES", block_bytes)
    assert clean and read(tmp_path, extension, (mark + mark.join(records)).replace("\n", line_end)) == clean


def test_pubtator_is_known_below_a_title(tmp_path):
    records, tally = RECORDS["pubtator"].format(1), Tally()
    assert read(tmp_path, "txt", f"Our corpus, part one\n\n{records}", tally) == read(
        tmp_path, "txt", records
    )
    assert [(one.unit, one.count) for one in tally.omissions] == [("line", 1)]
