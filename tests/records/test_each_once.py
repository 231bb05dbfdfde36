"""Which records count, on documents that are made in memory."""

from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tagase import Document, Entity
from tagase.document.metadata import pubmed_mark
from tagase.errors import InputError
from tagase.formats import once
from tagase.formats.once import each_once
from tagase.formats.tally import Tally


def pubmed(pmid, text, version=1, **metadata):
    return Document.from_sections([("abstract", text)], str(pmid), metadata=pubmed_mark(version) | metadata)


def article(title, abstract="", body="", **metadata):
    parts = [("title", title), ("abstract", abstract), ("body", body)]
    return Document.from_sections(parts, title, metadata=metadata)


def kept(*files, **options):
    """Each file is a name, documents and perhaps deletions. All that is not kept must have been counted."""
    tally = Tally()
    documents = list(each_once([(*file, [])[:3] for file in files], tally, **options))
    assert len(documents) + tally.records_set_aside == sum(len(file[1]) for file in files)
    return [document.text for document in documents]


citations = st.tuples(st.integers(1, 4), st.integers(1, 3))


@given(st.lists(st.tuples(st.lists(citations), st.lists(citations, max_size=3)), max_size=12), st.randoms())
def test_any_history_in_any_order_agrees_with_replaying_it(history, random):
    files, live, texts = [], {}, map(str, count())
    for number, (added, deleted) in enumerate(history):
        documents = [pubmed(pmid, next(texts), version) for pmid, version in added]
        files.append((f"{random.random()}/n{number}.xml", documents, [f"{p}.{v}" for p, v in deleted]))
        live |= {citation: document.text for citation, document in zip(added, documents, strict=True)}
        live = {citation: text for citation, text in live.items() if citation not in deleted}
    random.shuffle(files)
    assert sorted(kept(*files)) == sorted({pmid: text for (pmid, _), text in sorted(live.items())}.values())


def test_an_article_is_known_by_its_pmid_or_its_doi_however_they_are_written():
    assert kept(
        ("a.csv", [article("Gout.", pmid="7.0")]),
        ("b.ris", [article("GOUT", "It hurts.", doi="https://doi.org/10.1000/A%2Fb")]),
        ("c.ris", [article("Gout", "It aches.", pmid="7", doi="doi:10.1000/a/B")]),
    ) == ["GOUT\nIt hurts."]


@pytest.mark.parametrize(("id", "times"), [("WOS:000123456700012", 1), ("2-s2.0-85012345678", 1), ("12", 2)])
def test_only_a_databases_accession_number_stands_in_for_a_doi(id, times):
    record = article("Gout").replace(id=id)
    assert kept(("a.ris", [record]), ("b.ris", [record])) == ["Gout"] * times


def test_the_fullest_record_of_an_article_counts():
    export, own = (
        ("a.ris", [article("T", "old", doi="10.1000/a")]),
        ("b.xml", [pubmed(7, "new", doi="10.1000/a")]),
    )
    assert kept(export, own) == ["new"]
    assert kept(export, own, ("c.nxml", [article("T", "A", "B", pmid="7")])) == ["T\nA\nB"]


def test_articles_that_share_a_doi_stay_apart():
    posters = [article(title, doi="10.1000/supplement") for title in ("One", "Two", "one.")]
    assert kept(("a.ris", posters), ("b.ris", posters[1:2])) == ["One", "Two"]
    with_pmids = [(f"{n}.csv", [article(f"T{n}", pmid=n, doi="10.1000/a")]) for n in (1, 2)]
    assert kept(*with_pmids) == ["T1", "T2"]


def test_the_sentences_of_an_article_stay_apart_even_across_files():
    def sentences(*rows):
        return [Document(text, pmid, metadata={"pmid": pmid}) for pmid, text in rows]

    first, second = sentences("1a", "1b", "2c"), sentences("2d", "1a")
    assert kept(("1.csv", first), ("2.csv", second)) == ["a", "b", "c", "d"]
    assert kept(("a.csv", [article("T", body=body, pmid=1) for body in "xyx"])) == ["T\nx", "T\ny"]


def test_other_records_are_known_by_their_place():
    mine = [Document("a", "1", metadata={"version": 1}), Document("b", "1", metadata={"version": 2})]
    assert kept(("a.jsonl", mine), ("b.jsonl", mine)) == ["a", "b", "a", "b"]


@pytest.mark.parametrize("name", ["notes.txt", "notes.jsonl"])
def test_earlier_output_is_a_copy_but_annotations_survive_a_conversion(name):
    plain = Document("gout", "notes")
    tagged, curated = (plain.replace(entities=[Entity(0, 4, "gout", "disease", p)]) for p in (0.5, None))
    assert kept((name, [plain]), ("out.jsonl", [tagged]), keep_annotated=True) == ["gout"]
    assert kept(("out.jsonl", [tagged]), (name, [plain])) == ["gout"]
    assert kept((name, [plain]), ("gold.jsonl", [curated]), keep_annotated=True) == ["gout"] * 2


def test_earlier_output_undoes_no_revision_or_deletion():
    output = [pubmed(pmid, "old").replace(entities=[]) for pmid in (1, 2)]
    assert kept(("n2.xml", [pubmed(1, "new")], ["2"]), ("tagged.bioc.xml", output)) == ["new"]


def test_endless_input_streams():
    lines = (Document("a", str(n)) for n in count())
    assert len(list(islice(each_once([("a.txt", lines, [])], Tally()), 3))) == 3
    piped = (article("T", pmid=n // 2 + 1) for n in count())
    first = islice(each_once([("stdin", piped, [])], Tally(), live=True), 3)
    assert [document.metadata["pmid"] for document in first] == [1, 2, 3]
    assert kept(("stdin", [pubmed(1, "old"), pubmed(1, "new")]), live=True) == ["new"]


def test_documents_come_back_from_disk_unchanged_and_before_a_fault(monkeypatch):
    monkeypatch.setattr(once, "_BLOCK_CHARACTERS", 1000)
    monkeypatch.setattr(once, "_HELD_BYTES", 1)
    documents = [Document("plain"), pubmed(1, "a"), Document("c", "3")]
    documents += [
        Document("b", entities=[Entity(0, 1, "b", "gene")]),
        article("T", "A", pmid="2"),
        pubmed(3, "d"),
    ]

    def cut_short():
        yield from documents
        raise InputError("cut short")

    given = each_once([("a.jsonl", cut_short(), [])], Tally())
    assert list(islice(given, 6)) == documents
    with pytest.raises(InputError):
        next(given)


def test_a_pipe_follows_the_inputs_given_before_it():
    old, new = [pubmed(1, "old")], [pubmed(1, "new")]
    assert kept(("/dev/fd/63", old), ("/dev/fd/62", new)) == ["new"]
    assert kept(("stdin", old), ("n2.xml", new)) == ["new"]
    assert kept(("z1.xml", old), ("a1.xml", old), ("stdin", new)) == ["new"]


def test_a_copy_that_lost_its_metadata_and_spacing_yields_to_the_article():
    copies = [Document(text, id, entities=[]) for id, text in [("out/1", "a b ."), ("2", "a b.")]]
    assert kept(("a.conll", copies), ("n1.xml", [pubmed(1, "a\u2009b.")])) == ["a b.", "a\u2009b."]
    assert kept(("a.conll", copies[:1]), ("n1.xml", [pubmed(1, "ab.")]), ("n2.xml", [], ["1"])) == []


def dated(pmid, text, day):
    return pubmed(pmid, text, date_revised=day)


@pytest.mark.parametrize("names", [("set.nbib", "set (1).nbib"), ("a.nbib", "b.xml"), ("z.xml", "a.jsonl")])
def test_the_day_of_revision_decides_whatever_the_files_are_called(names):
    old, new = (
        [dated(1, "old", "2020-05-01"), dated(2, "other", "2027-01-01")],
        [dated(1, "new", "2026-01-01")],
    )
    assert kept((names[0], old), (names[1], new)) == ["other", "new"]


@pytest.mark.parametrize("update", ["pubmed26n1400.xml.gz", "daily.xml"])
def test_a_deletion_is_as_late_as_its_file(update):
    export = "search.nbib", [dated(1, "gone", "2020-05-01"), dated(2, "restored", "2026-09-01")]
    assert kept(export, (update, [dated(3, "new", "2026-03-01")], ["1", "2"])) == ["restored", "new"]


@pytest.mark.parametrize("baseline", ["baseline.xml", "pubmed25n0001.xml"])
def test_an_update_that_is_later_by_name_needs_no_late_records(baseline):
    first = baseline, [dated(1, "gone", "2024-09-01"), dated(2, "old", "2024-03-01")]
    assert kept(first, ("update.xml", [dated(2, "new", "2024-06-01")], ["1"])) == ["new"]


def test_a_deletion_that_meets_no_record_is_named():
    list(each_once([("a.xml", [pubmed(1, "gone")], ["1", "8", "9"])], tally := Tally()))
    assert [(one.count, *one.places) for one in tally.omissions if one.unit == "deletion"] == [(2, "PMID 8")]


@given(st.lists(st.dictionaries(st.integers(1, 4), st.integers(2000, 2030)), max_size=6), st.randoms())
def test_the_latest_revision_of_each_record_counts_in_any_files(files, random):
    named = [
        (
            f"{random.random()}.nbib",
            [dated(pmid, f"{pmid} {year}", f"{year}-01-01") for pmid, year in file.items()],
        )
        for file in files
    ]
    latest = dict(sorted(pair for file in files for pair in file.items()))
    assert sorted(kept(*named)) == [f"{pmid} {year}" for pmid, year in latest.items()]


def test_nlms_files_keep_their_order_whatever_their_dates():
    first, second = [dated(1, "first", "2026-02-01")], [dated(1, "second", "2025-01-01")]
    assert kept(("pubmed26n0009.xml.gz", first), ("pubmed26n0010.xml.gz", second)) == ["second"]


def test_nlms_file_is_as_late_as_the_year_in_its_name():
    assert kept(("search.nbib", [dated(1, "gone", "2020-05-01")]), ("pubmed26n1400.xml.gz", [], ["1"])) == []


def test_a_file_without_dates_goes_by_its_name():
    assert kept(("a.xml", [dated(1, "a", "2026-02-01")]), ("b.nbib", [pubmed(1, "b")])) == ["b"]
    assert kept(("b.xml", [dated(1, "b", "2026-02-01")]), ("a.nbib", [pubmed(1, "a")])) == ["b"]


def bare(id, title, abstract):
    return article(title, abstract).replace(id=str(id))


def test_a_bare_id_is_a_pmid_where_the_title_agrees():
    own = bare(123456, "Gout, again", "AIM: It hurts.").replace(metadata=pubmed_mark(1))
    export = "a.pubtator", [bare(123456, "Gout again.", "It hurts.")]
    assert kept(export, ("b.nbib", [own])) == [own.text]
    assert kept(export, ("b.pubtator", export[1])) == ["Gout again.\nIt hurts."]
    assert kept(export, ("b.csv", [article("Gout again", pmid="123456")])) == ["Gout again.\nIt hurts."]
    assert len(kept(export, ("b.pubtator", [bare(123456, "Gout again.", "It aches.")]))) == 2
    assert len(kept(export, ("b.pubtator", [bare(123456, "Asthma.", "It hurts.")]))) == 2
    assert len(kept(("a.csv", [bare(7, "Note", "One.")]), ("b.csv", [bare(7, "Note", "Two.")]))) == 2


def test_an_archive_is_a_copy_of_its_unpacked_folder():
    packed, loose = ([Document("Gout.", f"{folder}a")] for folder in ("notes/", ""))
    assert kept(("notes/a.txt", loose), ("notes.tar.gz/notes/a.txt", packed)) == ["Gout."]
