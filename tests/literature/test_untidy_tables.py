import io

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagase
from tagase.errors import InputError

REST = "Zinc did not help."


def texts(documents):
    return [(document.id, document.text) for document in documents]


@pytest.mark.parametrize("save", ["to_csv", "to_excel", "to_parquet"])
@pytest.mark.parametrize("filler", [None, "-"])
@pytest.mark.parametrize("place", [0, 40, 699])
def test_a_column_is_named_wherever_its_text_starts(save, filler, place):
    findings = [REST if row == place else filler for row in range(700)]
    frame = pd.DataFrame({"id": range(700), "abstract": "It itches.", "dose": 5, "Findings": findings})
    getattr(frame, save)(stream := io.BytesIO(), index=False)
    reader = tagase.read(io.BytesIO(stream.getvalue()))
    assert len(list(reader)) == 700
    assert [(o.reason.split()[0], o.count) for o in reader.tally.omissions] == [("'Findings'", 1)]


def test_each_of_two_joined_tables_has_its_columns_named():
    content = "id,abstract,Findings\n" + "1,It itches.,\n" * 40 + f"2,It itches.,{REST}\n"
    reader = tagase.read(io.BytesIO(f"{content}pmid,Outcome,abstract\n3,{REST},It hurts.\n".encode()))
    assert len(list(reader)) == 42
    assert [omission.reason.split()[0] for omission in reader.tally.omissions] == ["'Findings'", "'Outcome'"]


@pytest.mark.parametrize(
    "content",
    [
        f"id\tabstract\n1\tIt itches.\n{REST}\n",
        f"id\tabstract\tyear\n1\tIt itches.\n{REST}\t2020\n",
        f"id\tabstract\tyear\n1\tIt itches.\t2020\n{REST}\n2\tIt hurts.\t2021\n",
    ],
)
def test_a_line_that_may_or_may_not_go_on_with_a_cell_is_refused(read_content, content):
    with pytest.raises(InputError, match=r"a\.tsv:3: cannot tell whether .* line break"):
        read_content(content, "a.tsv")


def test_a_note_below_a_table_is_set_aside(read_content, caplog):
    assert texts(read_content("id,abstract\n1,It itches.\n\nSource: PubMed\n")) == [("1", "It itches.")]
    assert "1 line (a note among the rows)" in caplog.text


def test_rows_without_their_last_cells_are_still_rows(read_content, caplog):
    documents = read_content("id\ttitle\tabstract\n1\tAcne\n2\tGout\n3\n4\tMumps\tIt hurts.\n", "a.tsv")
    assert texts(documents) == [("1", "Acne"), ("2", "Gout"), ("3", ""), ("4", "Mumps\nIt hurts.")]
    assert not caplog.text


def test_short_rows_that_open_with_words_are_never_joined(read_content):
    rows = "Annals of the skin\tAcne\nJournal of the toe\tGout\nReports on the neck\tMumps\tIt hurts.\n"
    documents = read_content(f"journal\ttitle\tabstract\n{rows}", "a.tsv")
    assert [document.text for document in documents] == ["Acne", "Gout", "Mumps\nIt hurts."]


_PIECES = st.sampled_from(["zinc", '"a"', '5" ', " ", "\n", "\\beta"])


@given(
    st.lists(st.lists(_PIECES, max_size=5).map(lambda pieces: "A" + "".join(pieces)), min_size=1, max_size=5),
    st.sampled_from("\t,"),
    st.booleans(),
)
def test_quotes_after_a_backslash_are_read_as_r_writes_them(read_content, cells, separator, has_row_names):
    rows = [(str(number), cell) for number, cell in enumerate(cells, 1)]
    table = [("id", "text"), *((row[0],) * has_row_names + row for row in rows)]
    lines = (separator.join('"' + cell.replace('"', '\\"') + '"' for cell in row) + "\n" for row in table)
    assert texts(read_content("".join(lines), "a.tsv")) == rows


def test_a_backslash_may_end_a_cell_or_precede_a_doubled_quote(read_content):
    content = '"id"\t"text"\n1\t"a\\"\n2\t"Sj\\""ogren"\n3\t"5\\""\n4\t"b"\n'
    assert texts(read_content(content)) == [("1", "a\\"), ("2", 'Sj\\"ogren'), ("3", '5"'), ("4", "b")]


def test_tsv_with_a_quoted_header_is_never_taken_for_unquoted(read_content):
    with pytest.raises(InputError, match=r"a\.tsv:2: a quoted cell"):
        read_content('"id"\t"text"\n"1"\t"So-called "smart" drugs"\n', "a.tsv")
