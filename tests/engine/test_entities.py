import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tagase
from tagase import Document, Entity
from tagase.errors import InputError, UsageError
from tagase.models.parts import load_background
from tests.tiny import tiny_corpus


@pytest.fixture(scope="module")
def tagger():
    return tagase.load(layers=["entities"])


def mentions(document):
    return [(entity.text, entity.label) for entity in document.entities]


def train(documents, **options):
    return tagase.train(documents, **{"background": "none"} | options)


def test_a_mention_may_end_inside_a_token(tagger):
    assert mentions(tagger("Trametinib was given for KRAS-mutant lung cancer.")) == [
        ("Trametinib", "chemical"),
        ("KRAS", "gene"),
        ("lung cancer", "disease"),
    ]


@pytest.mark.parametrize("name", ["IL-1β", "IL‑1β", "IL–1beta", "IL-1𝛽"])
def test_greek_letters_and_hyphens_do_not_change_the_result(tagger, name):
    plain, other = (tagger(f"Macrophages release {one} in sepsis.").entities[0] for one in ("IL-1beta", name))
    assert (other.text, other.label, other.score) == (name, "gene", pytest.approx(plain.score, abs=0.01))


@pytest.mark.parametrize("name", ["zebrafish", "pigs", "hamsters", "Xenopus"])
def test_everyday_names_of_organisms_are_species(tagger, name):
    assert mentions(tagger(f"Growth was slower in {name} than in controls.")) == [(name, "species")]


def test_a_title_in_capitals_reads_like_a_plain_one(tagger):
    title = "Warfarin and the risk of atrial fibrillation in mice without TP53"
    plain = mentions(tagger(title))
    assert len(plain) == 4
    assert mentions(tagger(title.upper())) == [(text.upper(), label) for text, label in plain]


@pytest.mark.parametrize("drug", ["adagrasib", "faricimab", "deucravacitinib", "lenacapavir", "ziftomenib"])
def test_drugs_newer_than_the_corpora_are_found(tagger, drug):
    assert (drug, "chemical") in mentions(tagger(f"Adults were treated with {drug} or placebo for a year."))


@pytest.mark.parametrize(
    ("long_form", "label"), [("chronic renal failure", "disease"), ("cyclic ribose fluoride", "chemical")]
)
def test_a_short_form_takes_the_type_of_its_long_form(tagger, long_form, label):
    found = mentions(
        tagger(f"We studied {long_form} (CRF) in rats. CRF was common. Little is known about CRF.")
    )
    assert [one for text, one in found if text == "CRF"] == [label] * 3


def test_the_shared_cases_hold(tagger, shared):
    cases = map(json.loads, (shared / "cases" / "cases.jsonl").read_bytes().splitlines())
    cases = [case for case in cases if case["kind"] == "entities"]
    assert cases
    for case in cases:
        found, expected = tagger(case["text"]).entities, case["expected"]
        assert {tuple(entity) for entity in expected["entities"]} <= {entity[:4] for entity in found}
        # One case lists gene symbols that are common words. `cat` is no gene there, but it is a species.
        unwanted = [e for e in found if e.text in expected["not_entities"] and e[2:4] != ("cat", "species")]
        assert not unwanted
        for name in expected.get("same_label_everywhere", []):
            labels = [entity.label for entity in found if entity.text == name]
            assert labels == labels[:1] * case["text"].count(name)


WORDS = st.sampled_from(
    ["TP53", "lung cancer", "(", ")", "(LC)", "LC", "-", " ", ". ", "\n\n", "β", "RATS", "\xad"]
)


@given(st.lists(WORDS | st.text(max_size=3), max_size=40).map("".join))
def test_entities_are_ordered_balanced_spans_of_the_text(tagger, text):
    done = 0
    for entity in tagger(text).entities:
        assert done <= entity.start < entity.end and text[entity.start : entity.end] == entity.text
        assert sum(map(entity.text.count, "([{")) == sum(map(entity.text.count, ")]}"))
        assert 0 < entity.score <= 1
        done = entity.end


def test_the_lowest_score_filters(tagger):
    text = "Lead and zinc in the diet of sheep with wasting, low growth hormone or a rash."
    scores = sorted(entity.score for entity in tagger(text).entities)
    kept = tagase.load(layers=["entities"], min_score=scores[1])(text).entities
    assert scores[0] < scores[1] and sorted(entity.score for entity in kept) == scores[1:]


def test_it_learns_labels_of_the_users_own():
    model = tagase.train(tiny_corpus(), dev=tiny_corpus(5, seed=1))
    assert model.labels == ("drug", "illness")
    assert tagase.evaluate(model, tiny_corpus(10, seed=2))["entities"].f1 == 1
    assert mentions(tagase.load(model)("Today metformin worsens arthritis.")) == [
        ("metformin", "drug"),
        ("arthritis", "illness"),
    ]


def f1_beside_documents_that_miss_a_name(metadata):
    others = [
        one.replace(entities=[e for e in one.entities if e.text != "fever"], metadata=metadata)
        for one in tiny_corpus(90, seed=1)
    ]
    return tagase.evaluate(train(tiny_corpus(30) + others), tiny_corpus(10, seed=2))["entities"].f1


def test_the_model_follows_the_documents_that_name_no_other_conventions():
    f1 = f1_beside_documents_that_miss_a_name
    assert f1({}) < f1({"conventions": "no symptoms"}) == 1


def test_the_corpus_overrules_model_labelled_documents():
    f1 = f1_beside_documents_that_miss_a_name
    assert f1({}) < f1({"model_labelled": True}) == 1


def test_model_labelled_documents_can_be_the_whole_corpus():
    silver = [one.replace(metadata={"model_labelled": True}) for one in tiny_corpus(10)]
    assert train(silver).fingerprint == train(tiny_corpus(10)).fingerprint


def test_a_term_list_is_evidence(tmp_path):
    random = np.random.default_rng(0)
    names = ["".join(random.choice(list("abcdefghij"), 7)) for _ in range(400)]
    documents = [
        Document(f"We saw {name} there.", entities=[Entity(7, 14, name, "thing")] * (number % 2))
        for number, name in enumerate(names)
    ]
    (tmp_path / "things.txt").write_text("\n".join(names[1::2]))
    model = train(documents[:300], terms=[tmp_path / "things.txt"])
    assert tagase.evaluate(model, documents[300:])["entities"].f1 > 0.95


def test_unlabelled_text_adds_words_and_keeps_the_known_ones():
    known = load_background(tagase.train(tiny_corpus(5), epochs=1))
    texts = [document.text.replace("aspirin", "zorblax") for document in tiny_corpus(50)]
    extended = load_background(tagase.train(tiny_corpus(5), epochs=1, unlabelled=texts))
    assert len(extended.vectors) == len(known.vectors) + 1
    assert (extended.vectors[:-1] == known.vectors).all() and extended.vectors[-1].any()


@pytest.mark.parametrize(
    ("documents", "options", "error", "message"),
    [
        ([], {}, InputError, "no text"),
        ([Document("Nothing is marked.")], {}, InputError, "no entities"),
        ([tiny_corpus(1)[0].replace(metadata={"model_labelled": "no"})], {}, InputError, "true or false"),
        (tiny_corpus(2), {"hidden": 0}, UsageError, "hidden is 0; give a whole number from 1"),
        (tiny_corpus(2), {"epoch": 3}, UsageError, "did you mean 'epochs'"),
        (tiny_corpus(2), {"background": "pos"}, UsageError, "has no background"),
    ],
)
def test_training_that_cannot_work_says_why(documents, options, error, message):
    with pytest.raises(error, match=message):
        train(documents, **options)


@pytest.mark.parametrize(
    ("text", "name", "label"),
    [
        ("Relapses fell after golimumab was begun.", "golimumab", "chemical"),
        ("Her doctor prescribed Crestor at night.", "Crestor", "chemical"),
        ("Swabs were tested for Neisseria gonorrhoeae.", "Neisseria gonorrhoeae", "species"),
        ("Prevotella was scarce in the stool.", "Prevotella", "species"),
        ("The boy carries p.L87Vfs*12 on one allele.", "p.L87Vfs*12", "variant"),
        ("Deleting gyrB killed the bacteria.", "gyrB", "gene"),
        ("His mother gave him ibuprofen.", "ibuprofen", "chemical"),
    ],
)
def test_known_names_come_out_whole_and_right(tagger, text, name, label):
    assert (name, label) in mentions(tagger(text))


@pytest.mark.parametrize(
    "text",
    [
        "The signal was weaker (Figures S4A and S5C).",
        "We used a kit (Promega, cat. no. G7571).",
        "This work was supported by grant R01GM104853.",
        "The extract had an anti-inflammatory effect.",
    ],
)
def test_methods_and_qualities_are_no_entities(tagger, text):
    assert mentions(tagger(text)) == []


def test_a_first_sentence_of_nothing_visible_changes_no_entity(tagger):
    text = "Imatinib inhibits ABL1."
    plain, led = (tagger(opening + text).entities.texts() for opening in ("", "\xad\n\n"))
    assert plain == led == ["Imatinib", "ABL1"]


@pytest.mark.parametrize("name", ["fibroblast growth factor (FGF)-21", "caspase-3 and -7"])
def test_an_interrupted_or_shortened_name_is_one_mention(tagger, name):
    assert mentions(tagger(f"The drug raised {name} in the liver.")) == [(name, "gene")]


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Three of the men died within a year.", "died"),
        ("Spleens were taken from C3H mice.", "C3H"),
        ("The stain marked luminal cells.", "luminal"),
        ("Raji cells (ATCC CCL-86) were a gift.", "CCL-86"),
    ],
)
def test_verbs_strains_and_culture_numbers_are_no_mentions(tagger, text, word):
    assert not [name for name, _ in mentions(tagger(text)) if name in word]
