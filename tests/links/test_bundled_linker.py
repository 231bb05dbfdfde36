"""Identifiers as users get them: the bundled linker, their own vocabularies, `lookup` and the commands."""

import json
import pickle

import pytest

import tagase
from tagase.cli import run
from tagase.errors import InputError, UsageError
from tagase.layers.links.directory import human_orthologues, official_names
from tests.links.tiny_linker import marked


@pytest.fixture(scope="module")
def tagger():
    return tagase.load(layers=["links"])


def assert_links(tagger, text):
    """Each mention must get the identifier that it is marked with, or none."""
    document = marked(text)
    expected = [(entity.text, entity.identifier) for entity in document.entities]
    assert [(entity.text, entity.identifier) for entity in tagger.link(document).entities] == expected


@pytest.mark.parametrize(
    "text",
    [
        "{Lipitor|chemical|MESH:D000069059} helped {asthmatic|disease|MESH:D001249} "
        "{women|species|NCBITaxon:9606}.",
        "We gave {blorvexafil|chemical} for {lung and stomach cancer|disease|MESH:D008175,MESH:D013274}.",
        "{Mitral stenosis|disease|MESH:D008946} ({MS|disease|MESH:D008946}) follows fever.",
        "{Multiple sclerosis|disease|MESH:D009103} ({MS|disease|MESH:D009103}) relapses.",
        "{Kras|gene|NCBIGene:16653} mutant mice lived. Patients had {KRAS|gene|NCBIGene:3845} mutations.",
        "{Smad2/3|gene|NCBIGene:4087,NCBIGene:4088} moved in {HeLa|cell_line|Cellosaurus:CVCL_0030} cells.",
        "{Stat3|gene|NCBIGene:6774} and {Nrf2|gene|NCBIGene:4780} rose in A549 cells.",
        "{VEGF receptors 1 and 2|gene|NCBIGene:2321,NCBIGene:3791} were high in patients.",
        "In Drosophila, {Notch|gene|NCBIGene:31293} shapes the wing.",
        "Escherichia coli {Ada|gene} repairs DNA in E. coli.",
        "{T cells|cell_type|CL:0000084} enter the {liver|anatomy|UBERON:0002107}.",
        "{G12D|variant|HGVS:KRAS:p.Gly12Asp} and {G13D|variant|HGVS:KRAS:p.Gly13Asp} "
        "mutations in {KRAS|gene|NCBIGene:3845} "
        "excluded {EGFR|gene|NCBIGene:1956} {L858R|variant|HGVS:EGFR:p.Leu858Arg} in patients. "
        "{p.Leu858Arg|variant|HGVS:EGFR:p.Leu858Arg} was rare, as was {rs334|variant|dbSNP:rs334}.",
        "{Hepatitis|disease|MESH:D006505} spreads by water.",
        "{Hepatitis|disease|MESH:D056486} was induced by the drug.",
        "A dose of 5 mg of the drug eased {psychosis|disease|MESH:D011618}, with no adverse effect.",
        "Patients lacked {factor VIII|gene|NCBIGene:2157} or {Factor IXa|gene|NCBIGene:2158}, "
        "but not {factor H|gene|NCBIGene:3075}.",
        "Patients' {haemoglobins|gene}, {haemoglobin|gene} and {interferon-beta|gene|NCBIGene:3456} fell.",
        "Patients took a {statin|chemical|MESH:D019161}, mostly {simvastatin|chemical|MESH:D019821}.",
        "{Cardiac insufficiency|disease|MESH:D006333} was treated.",
        "They used a {rented apartment|disease} ({RA|disease}).",
        "{Ischaemic stroke|disease|MESH:D000083242} and {neurologic diseases|disease|MESH:D009422} rose.",
        "{ERK-1/2|gene|NCBIGene:5595,NCBIGene:5594} rose, "
        "as did {IL-5 and -13|gene|NCBIGene:3567,NCBIGene:3596}.",
        "{Kinesins|gene} and {cadherin|gene} bind "
        "{kinesin family member 11|gene|NCBIGene:3832} in HeLa cells.",
        "Patients had {Crohn's disease|disease|MESH:D003424}. {CD|disease|MESH:D003424} relapsed.",
        "Patients had {celiac disease|disease|MESH:D002446}. {CD|disease|MESH:D002446} relapsed.",
        "{Ni(II)|chemical|MESH:D009532} binds {oleate|chemical|MESH:D019301}.",
        "{Streptococci|species|NCBITaxon:1301} and {Listeria spp|species|NCBITaxon:1637} grew.",
        "Mice bore tumours with {NRAS|gene|NCBIGene:4893} {Q61K|variant|HGVS:NRAS:p.Gln61Lys}.",
        "{CD8+ effector memory T cells|cell_type|CL:0000913} and "
        "{splenic CD68+ macrophages|cell_type|CL:0000235} "
        "met {Jurkat cells|cell_type} in the {inflamed colon|anatomy|UBERON:0001155}.",
        "{β-cells|cell_type|CL:0000169} are not {B cells|cell_type|CL:0000236} or "
        "{γδ T cells|cell_type|CL:0000798}.",
        "{Liver inflammation|disease|MESH:D006505} and {right ventricular failure|disease|MESH:D006333}.",
        "We saw {meiotic arrest|disease}, {joint destruction|disease} and {stable disease|disease}.",
        "{Intractable epilepsy|disease|MESH:D000069279} and {akinesia|disease} run in the family.",
        "Patients were typed for {human leukocyte antigen|gene} ({HLA|gene}).",
        "Patients' cells met {phytohemagglutinin|gene} ({PHA|gene}).",
        "{Piperacillin|chemical|MESH:D010878} was given. {PIPC|chemical|MESH:D010878} worked.",
        "{Propofol|chemical|MESH:D015742} and {pentobarbital|chemical|MESH:D010424} were in {PL|chemical} "
        "and {PBS|chemical}.",
        "Patients lacked {type II 3 beta-HSD|gene|NCBIGene:3284}.",
        "Patients had {p-ERK|gene|NCBIGene:5594}, {pERK|gene|NCBIGene:5594}, {p-p65|gene|NCBIGene:5970}.",
        "Patients' {p-PERK|gene|NCBIGene:9451}, {PERK kinase|gene|NCBIGene:9451}, {p-Gp|gene|NCBIGene:5243} "
        "and {p-120 catenin|gene|NCBIGene:1500} rose.",
        "Patients lacked {protein S|gene|NCBIGene:5627} or {cathepsin S|gene|NCBIGene:1520}, "
        "of all {cathepsins|gene}.",
        "{Escherichia coli|species|NCBITaxon:562} outgrew {E. faecalis|species|NCBITaxon:1351}.",
        "{Entamoeba histolytica|species|NCBITaxon:5759} is told from {E. coli|species|NCBITaxon:110766}.",
        "{M. pneumoniae|species|NCBITaxon:2104} and {L. lactis|species|NCBITaxon:1358} grew.",
        "{Leuconostoc lactis|species|NCBITaxon:1246} sours milk. {L. lactis|species|NCBITaxon:1246} grew.",
        "We found {c.35delG|variant|HGVS:c.35del}.",
    ],
)  # fmt: skip
def test_what_a_reader_would_link(tagger, text):
    assert_links(tagger, text)


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("community-acquired pneumonia", {"Pneumonia", "Community-Acquired Infections"}),
        ("fragility fractures", {"Fractures, Bone", "Osteoporotic Fractures"}),
        ("epileptiform discharges", {"Epilepsy", "Seizures"}),
        ("microbial infections", {"Infections"}),
        ("vessel occlusion", {"Arterial Occlusive Diseases", "Vascular Diseases"}),
        ("dermatological diseases", {"Skin Diseases"}),
        ("tubular injury", {"Kidney Diseases", "Acute Kidney Injury"}),
    ],
)
def test_a_shared_word_does_not_make_another_disease(tagger, name, right):
    assert tagger.link(marked(f"We saw {{{name}|disease}}.")).entities[0].name in {None, *right}


def test_links_are_on_by_default_and_the_same_in_any_batch(tagger):
    texts = [
        "Aspirin prevents stroke in mice.",
        "",
        "BRAF V600E drives melanoma.",
        "TP53 is lost in patients.",
    ] * 3
    alone = [tagase.load()(text).entities for text in texts[:4]] * 3
    assert [document.entities for document in tagger.pipe(texts, threads=2)] == alone
    assert (alone[0][0].identifier, alone[0][0].name) == ("MESH:D001241", "Aspirin")
    assert alone[2][1].identifier == "HGVS:BRAF:p.Val600Glu"
    assert tagase.load(layers=["entities"])(texts[0]).entities[0].identifier is None


def test_a_term_list_has_the_last_word(tmp_path):
    (tmp_path / "terms.csv").write_text("name,id,label\naspirin,OURS:1,chemical\n")
    (tmp_path / "drugs.csv").write_text("name,id,label\naspirin,V:1,chemical\n")
    tagger = tagase.load(
        terms=[tmp_path / "terms.csv"], vocabulary=[tmp_path / "drugs.csv"], layers=["links"]
    )
    document = tagger("Aspirin prevents stroke.")
    assert [(one.identifier, one.name) for one in document.entities] == [
        ("OURS:1", None),
        ("MESH:D020521", "Stroke"),
    ]
    assert tagger.link(document).entities == document.entities


def test_a_vocabulary_replaces_the_bundled_one_for_its_labels(tmp_path):
    rows = ["Kidney failure,K1,Disease", "Oesophageal tumour,K2,Disease", "Scalpel blade,S1,tool"]
    (tmp_path / "own.csv").write_text("\n".join(["name,id,label", *rows]))
    tagger = pickle.loads(pickle.dumps(tagase.load(vocabulary=[tmp_path / "own.csv"], layers=["entities"])))
    assert_links(
        tagger,
        "{Renal failure|disease|K1}, {esophageal tumors|disease|K2}, {asthma|disease}, "
        "{aspirin|chemical|MESH:D001241} and {scalpel blades|tool|S1}",
    )
    assert [(one.identifier, one.name) for one in tagger("She had kidney failure.").entities] == [
        ("K1", "Kidney failure")
    ]
    assert tagger.fingerprint != tagase.load(layers=["links"]).fingerprint


def test_names_without_a_label_are_tried_on_every_entity(tmp_path):
    (tmp_path / "own.tsv").write_text("name\tid\naspirin\tA1\n")
    tagger = tagase.load(vocabulary=tmp_path / "own.tsv", layers=["links"])
    assert_links(tagger, "{Aspirin|chemical|A1} and {stroke|disease|MESH:D020521}")
    assert tagase.lookup("aspirin", vocabulary=tmp_path / "own.tsv")[0][:3] == ("A1", "aspirin", None)


def test_a_vocabulary_without_identifiers_is_refused(tmp_path):
    (tmp_path / "names.txt").write_text("aspirin\nibuprofen\n")
    with pytest.raises(InputError, match=r"names\.txt: found no identifiers"):
        tagase.load(vocabulary=[tmp_path / "names.txt"])


def test_a_misspelt_label_in_a_vocabulary_is_refused(tmp_path):
    (tmp_path / "own.csv").write_text("name,id,label\ngout,G1,desease\n")
    with pytest.raises(InputError, match="unknown label 'desease'; did you mean 'disease'"):
        tagase.load(vocabulary=[tmp_path / "own.csv"], layers=["links"])


def test_lookup_gives_candidates_best_first():
    candidates = tagase.lookup("p53")
    assert candidates[0][:3] == ("NCBIGene:7157", "TP53", "gene")
    scores = [one.score for one in candidates]
    assert len(scores) > 1 and scores == sorted(scores, reverse=True) and sum(scores) <= 1
    assert tagase.lookup("ibuprophen", "Chemical")[0].identifier == "MESH:D007052"
    assert [tagase.lookup(f"{one} cells")[0].name for one in ("HeLa", "NK")] == [
        "HeLa",
        "natural killer cell",
    ]
    assert tagase.lookup("Val600Glu")[0].identifier == "HGVS:p.Val600Glu"
    assert tagase.lookup("qqzzxx") == tagase.lookup("x" * 5000) == []
    with pytest.raises(UsageError, match="empty"):
        tagase.lookup(" ")
    with pytest.raises(UsageError, match="unknown label 'gen'"):
        tagase.lookup("p53", "gen")


def test_identifiers_have_names_and_orthologues():
    names = official_names(["MESH:D001241", "UBERON:0002107", "NCBIGene:22059", "X:1"])
    assert names == {"MESH:D001241": "Aspirin", "UBERON:0002107": "liver", "NCBIGene:22059": "Trp53"}
    assert human_orthologues(["NCBIGene:22059", "NCBIGene:7157"]) == {
        "NCBIGene:22059": ("NCBIGene:7157", "TP53")
    }


def test_the_commands(tmp_path, capfd):
    tagase.write([marked("{Aspirin|Drug} helps.", "1")], tmp_path / "in.jsonl")
    assert run(["link", str(tmp_path / "in.jsonl"), "-o", str(tmp_path / "out.jsonl")]) == 0
    (entity,) = json.loads((tmp_path / "out.jsonl").read_text())["entities"]
    assert (entity["label"], entity["identifier"], entity["name"]) == ("Drug", "MESH:D001241", "Aspirin")
    assert run(["lookup", "Crohn's", "disease"]) == 0
    assert capfd.readouterr().out.startswith("MESH:D003424\tCrohn Disease\tdisease\t")
    assert run(["lookup", "p53", "--label", "gen"]) == 2


@pytest.mark.parametrize(
    ("text", "symbol", "name"),
    [
        ("The soil held Cd.", "Cd", "Cadmium"),
        ("Bone Al rose.", "Al", "Aluminum"),
        ("Rats had phenobarbital (Pb), and then more Pb.", "Pb", "Phenobarbital"),
    ],
)
def test_an_elements_symbol_is_that_element_unless_the_text_defines_it(text, symbol, name):
    start = text.rindex(symbol)
    document = tagase.Document(text, entities=[tagase.Entity(start, start + 2, symbol, "chemical")])
    assert tagase.load(layers=["links"]).link(document).entities[0].name == name
