"""The linker's machinery, on a tiny linker that is trained here."""

import copy
import pickle
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagase
from tagase.errors import ModelError
from tagase.layers.links import driver
from tagase.layers.links.building import keyed_names
from tagase.layers.links.concepts import Concepts
from tagase.models import Model
from tagase.training.links.groundwork import Groundwork
from tagase.training.links.memory import remembered
from tests.links.tiny_linker import AILMENTS, ORGANS, marked, tiny_linker, vocabularies


@pytest.fixture(scope="module")
def tagger():
    return tagase.load(tiny_linker(), layers=["abbreviations"])


def identifiers(tagger, text):
    return [entity.identifier for entity in tagger.link(marked(text)).entities]


def keys(*names):
    keyed = keyed_names(names, np.uint64(1))
    return keyed["by_letters"].tolist(), keyed["by_stems"].tolist()


@pytest.mark.parametrize(
    "names",
    [
        ("TNF-α", "TNFalpha", "tnf alpha", "TNFA"),
        ("factor VIII", "Factor-8"),
        ("Crohn's disease", "CROHN DISEASE", "Crohn’s disease"),
        ("Sjögren", "Sjogren"),
    ],
)
def test_spellings_of_a_name_share_their_letter_key(names):
    assert len(set(keys(*names)[0])) == 1


@pytest.mark.parametrize(
    "names",
    [
        ("tumours of the oesophagus", "esophagus tumor"),
        ("diabetes, type II", "type 2 diabetes"),
        ("sulphates", "sulfate"),
    ],
)
def test_wordings_of_a_name_share_their_stem_key(names):
    assert len(set(keys(*names)[1])) == 1


@pytest.mark.parametrize(
    "names",
    [
        ("CYP2D6", "CYP6D2"),
        ("ABC1/2", "ABC12"),
        ("NAD", "NAD+"),
        ("1-ethyl-4-phenyl", "1-phenyl-4-ethyl"),
        ("nitrate", "nitrite"),
    ],
)
def test_different_names_share_no_key(names):
    assert [len(set(its)) for its in keys(*names)] == [2, 2]


def test_the_keys_that_stored_linkers_depend_on_are_pinned():
    assert keys("Tumour necrosis factor α II") == ([6175974003639356766], [4772036415755030501])


def test_a_word_that_synonyms_swap_is_swapped_in_other_names(tagger):
    # No name or training sentence has two words swapped or dropped at once.
    assert identifiers(tagger, "{Severe hepatic fibrosis|disease} and {gout|disease}") == [
        "D:liver-fibrosis",
        None,
    ]


def test_a_short_form_means_what_its_own_document_says(tagger):
    for long, concept in (("Liver failure", "D:liver-failure"), ("Lung failure", "D:lung-failure")):
        text = f"{{{long}|disease}} ({{LF|disease}}) is rare, and {{severe LF|disease}} is rarer."
        assert identifiers(tagger, text) == [concept] * 3
    assert identifiers(tagger, "{LF|disease} is rare.") == [None]


def test_a_list_gets_the_concept_of_each_item(tagger):
    linked = tagger.link(marked("{ABC1/2|gene} in {heart, liver and kidney failure|disease}")).entities
    assert [entity.identifier for entity in linked] == [
        "G:ABC1,G:ABC2",
        "D:heart-failure,D:liver-failure,D:kidney-failure",
    ]
    assert linked[0].name == "ABC1; ABC2"


def test_an_abbreviated_genus_is_the_documents_own(tagger):
    assert (
        identifiers(tagger, "{Alphus vulgaris|species} grew. {A. vulgaris|species}")[1] == "T:Alphus vulgaris"
    )
    assert identifiers(tagger, "{Arcus minor|species} and {A. vulgaris|species}")[1] == "T:Arcus vulgaris"
    assert identifiers(tagger, "{A. vulgaris|species}") == [None]


def test_each_mention_of_a_gene_has_its_own_species(tagger):
    assert identifiers(tagger, "In mice, {DEF3|gene} fell. In human skin, {DEF3|gene} rose.") == [
        "G:Def3",
        "G:DEF3",
    ]
    assert identifiers(tagger, "Bacterial {DEF3|gene} binds.") == [None]


def test_the_name_of_a_class_goes_to_no_member(tagger):
    assert identifiers(tagger, "Human {transporters|gene} such as {ABC1|gene}") == [None, "G:ABC1"]


def test_an_unknown_cell_type_is_a_kind_of_its_longest_known_ending(tagger):
    names = "old CD9+ skin mast cells", "CD9+mast cells", "cells", "odd cells"
    found = [identifiers(tagger, f"{{{name}|cell_type}}")[0] for name in names]
    assert found == ["C:skin mast cell", "C:mast cell", "C:cell", None]


def test_official_names_that_share_a_first_word_come_back_whole():
    names = [f"Arcus {number}" for number in range(40)] + [
        "Arcus",
        "",
        "Arcus minor",
        " Betus x",
        "Betus y z",
    ]
    concepts = Concepts.of([([f"T:{number}" for number in range(len(names))], names)])
    assert [concepts[1 + number][1] for number in range(len(names))] == [
        name.strip() or None for name in names
    ]
    assert concepts.lines.tobytes().count(b"Arcus") < 6


def test_no_result_depends_on_the_concepts_met_before(monkeypatch):
    monkeypatch.setattr(driver, "_MET_CONCEPTS", 2)
    tagger, pairs = tagase.load(tiny_linker(), layers=["abbreviations"]), list(product(ORGANS, AILMENTS))
    for chosen in (*([pair] for pair in pairs), pairs, pairs[:1]):
        text = ". ".join(f"{{{organ} {ailment}|disease}}" for organ, ailment in chosen)
        assert identifiers(tagger, text) == [f"D:{organ}-{ailment}" for organ, ailment in chosen]


def test_a_stray_link_of_a_common_name_is_not_remembered():
    diseases = vocabularies()[0]
    silver = [marked("{organ failure|disease}", str(number)) for number in range(9)]
    groundwork = Groundwork([diseases], silver)
    gold = [marked("{organ failure|disease|D:liver-failure} {liver collapse|disease|D:liver-failure}")]
    mentions, belief = (
        remembered(gold, [0], "disease", groundwork.families["disease"]),
        groundwork.beliefs["disease"],
    )
    assert belief.in_gold(mentions, belief.fits(mentions)).tolist() == [False, True]


def test_linking_keeps_all_but_the_identifiers_that_it_can_give(tagger):
    document = marked("{lung cancer|Disease|old} {gout|Disease|old} {Paris|city|Q90}", "a")
    linked = tagger.link(document)
    assert [entity[:4] for entity in linked.entities] == [entity[:4] for entity in document.entities]
    assert [entity.identifier for entity in linked.entities] == ["D:lung-cancer", None, "Q90"]
    assert (linked.id, linked.layers) == ("a", (*document.layers, "links"))
    assert len(tagger.link(tagase.Document("Nothing is marked.")).entities) == 0


MENTIONS = st.lists(
    st.sampled_from(
        [
            "ABC1",
            "liver",
            "hepatic",
            "failure",
            "and",
            "/",
            ",",
            "2",
            "α",
            "A.",
            "minor",
            "(",
            "x" * 600,
            "\0",
        ]
    )
    | st.text(st.characters(exclude_characters="{|}"), min_size=1, max_size=4),
    min_size=1,
    max_size=12,
).map(" ".join)


@given(
    st.lists(
        st.tuples(MENTIONS, st.sampled_from(["gene", "disease", "species", "variant", "cell_type"])),
        max_size=5,
    )
)
def test_no_result_depends_on_the_cache(tagger, mentions):
    text = " ".join(f"{{{mention}|{label}}}" for mention, label in mentions)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(driver, "_CACHED_NAMES", 2)
        forgetful = identifiers(tagase.load(tiny_linker(), layers=["abbreviations"]), text)
    assert identifiers(tagger, text) == forgetful


def test_a_saved_or_pickled_linker_links_alike(tagger, tmp_path):
    tiny_linker().save(tmp_path / "linker")
    loaded, text = (
        tagase.load(tmp_path / "linker", layers=["links"]),
        "{renal cancers|disease} in mice: {GHI4|gene}",
    )
    assert identifiers(pickle.loads(pickle.dumps(loaded)), text) == ["D:kidney-cancer", "G:Ghi4"]


@pytest.mark.parametrize("change", [lambda a: a[:-1], lambda a: a[:0], lambda a: ~a])
def test_a_damaged_linker_is_refused_or_stays_within_its_arrays(change):
    model, n_refused = tiny_linker(), 0
    for name, array in model.arrays.items():
        damaged = Model(model.manifest, model.arrays | {name: change(array)})
        try:
            identifiers(
                tagase.load(damaged, layers=["tokens"]),
                "{severe liver injury|disease} {hABC1/2|gene} in mice",
            )
        except ModelError as error:
            assert "damaged" in str(error)
            n_refused += 1
    assert n_refused


@pytest.mark.parametrize(
    ("name", "value"), [("first", 0), ("stop", 10**6), ("prefix", None), ("threshold", "x")]
)
def test_a_linker_with_damaged_settings_is_refused(name, value):
    damaged = Model(copy.deepcopy(tiny_linker().manifest), tiny_linker().arrays)
    damaged.settings["shelves"][-1][name] = value
    with pytest.raises(ModelError, match="damaged"):
        tagase.load(damaged, layers=["links"])
