"""The method `entities`."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np

from tagase.document import Document
from tagase.errors import InputError, UsageError
from tagase.features.background import Background
from tagase.formats.terms.lists import read_terms
from tagase.kernels.arrays import Floats
from tagase.layers.entities.features import EntityFeatures
from tagase.layers.entities.recogniser import NETWORK_ARRAYS
from tagase.models import Model, load_model
from tagase.models.parts import load_background, store_background, store_linear
from tagase.text.words import Words
from tagase.training.entities.amender import Amender
from tagase.training.entities.background import with_text
from tagase.training.entities.base import Start, go_on
from tagase.training.entities.dev import DevSet
from tagase.training.entities.learner import FITTINGS, NOISY_FITTINGS, EntityLearner
from tagase.training.entities.lexicons import with_lexicons
from tagase.training.entities.minibatches import guidelines_of, plan_minibatches
from tagase.training.entities.schedule import plan_schedule, running_means
from tagase.training.entities.swapping import swapped_copies
from tagase.training.gold import batch_of, gold_spans, gold_word_spans
from tagase.training.options import Options, option
from tagase.training.run import TrainingRun

_WORD_TEMPLATES = (
    *("bias", "word[0]", "lower[0]", "shape[0]", "class256[0]", "class1024[0]"),
    *(f"suffix{length}[0]" for length in (2, 3, 4, 5)),
    *(f"prefix{length}[0]" for length in (3, 4, 5)),
)
_EMBEDDING_TEMPLATES = (
    *("lower[0]", "shape[0]", "outline[0]"),
    *("suffix2[0]", "suffix3[0]", "suffix4[0]", "prefix3[0]", "prefix4[0]"),
)
_SPAN_TEMPLATES = (
    "text",
    "outline joins",
    "length balanced",
    "lexicons length",
    "lexicons outline",
    "lexicons joins role",
    "lexicons lower[e+1]",
    "lower[b] lower[e]",
    "lower[e-1] lower[e]",
    "lower[b-1] lower[b]",
    "lower[e] lower[e+1]",
    "lower[b-1] lower[e+1]",
    "class256[b] class256[e]",
    "meaning",
    "meaning-lexicons",
    "match",
    "variant lexicons",
    "variant lower[b]",
)
# These settle which modifiers belong to a name. They pay on one corpus, and not on pooled ones.
_EDGE_TEMPLATES = (
    "lexicons lower[b-1]",
    "lower[b-2] lower[b-1]",
    "lower[e+1] lower[e+2]",
    "lower[b] lower[b+1]",
    "lower[b-1] text",
    "text lower[e+1]",
    "lower[b] length",
    "lower[b-1] lower[e]",
    "lower[b] lower[e+1]",
)
_DECODING = {
    "margin": 3.5,
    "agreement": 0.9,
    "long_form_votes": 3.0,
    "threshold": 0.42,
    "slope": 0.6,
    "intercept": -0.1,
}
_PRUNING = {"words": 0.06, "spans": 0.08, "embedding": 0.04}
_SMALL_CORPUS = 2_000_000  # characters
_COPIES, _MOST_COPIES = 4, 16


@dataclass(frozen=True, kw_only=True)
class EntityOptions(Options):
    base: str | os.PathLike[str] | Model | None = option(  # noqa: RUF009
        None, "an entity model to go on from; its labels stay, and yours are added"
    )
    epochs: int | None = option(
        None, "passes over the corpus; by default 5 to 10, and more for a tiny one", least=1
    )
    copies: int | None = option(
        None,
        "copies of the corpus with names swapped among its mentions, which take their turns within the "
        f"epochs; by default {_COPIES} below {_SMALL_CORPUS:,} characters, else 0, "
        f"and up to {_MOST_COPIES} for new labels with a base",
    )
    hidden: int = option(
        64,
        "the width of the hidden layer; wider is slower, and helps only with much data. "
        "With a base, this many units are added to its own",
        least=1,
        most=1024,
    )
    quick: bool = option(False, "fewer features of spans; it tags a little faster, and suits pooled corpora")
    noisy: bool = option(False, "more dropout and smaller updates, for large, inconsistent annotation")
    background: str | os.PathLike[str] | Model | Background = option(  # noqa: RUF009
        "default", "the entity model whose word vectors and lexicons are used, or none"
    )
    unlabelled: Iterable[Document | str] = option((), "plain text, whose new words get vectors and classes")
    terms: Iterable[str | os.PathLike[str]] = option((), "term lists; being in one becomes evidence")


def train_entities(run: TrainingRun, options: EntityOptions) -> Model:
    if options.base is None:
        return _train_part(options, run, None)
    return go_on(options.base, run, partial(_train_part, options))


def _train_part(options: EntityOptions, run: TrainingRun, start: Start | None) -> Model:
    copies, base = options.copies, start and start.base
    if copies is None:
        size = sum(len(document.text) for document in run.documents)
        copies = _COPIES if size < _SMALL_CORPUS else 0
        if start and start.is_new:  # its many passes over a few documents would learn the copies by heart
            copies = max(copies, min(_SMALL_CORPUS // (size + 1) - 1, _MOST_COPIES))
    documents = run.documents + swapped_copies(run.documents, copies, run.seed)
    batch = batch_of(documents, ["abbreviations"])
    mentions = batch.gather("entities", ["label"]) if start else gold_spans(batch, "entities")
    known = _background_of_base(base, options) if base else _background(options, run)
    in_lexicons = [f"{name}[0]" for name in known.name_words.names]
    templates = {
        "word": [*_WORD_TEMPLATES, *in_lexicons],
        "embedding": [*_EMBEDDING_TEMPLATES, *in_lexicons],
        "span": [*_SPAN_TEMPLATES, *(() if options.quick else _EDGE_TEMPLATES)],
    }
    if base:
        edges = () if options.quick else _EDGE_TEMPLATES
        templates = dict(base.settings["templates"])
        templates["span"] = list(dict.fromkeys([*templates["span"], *edges]))
    features = EntityFeatures(templates, known)
    labels = list(start.labels if start else mentions.labels.values)
    evidence = features.evidence(batch)
    pieces = Words(batch.pieces.store, evidence.pieces)
    spans, codes = gold_word_spans(pieces, mentions)
    gold = spans, np.array(list(map(labels.index, mentions.labels.values)), np.int32)[codes]
    if len(mentions) and not len(gold[1]):
        raise InputError("no entity covers between 1 and 60 words or marks; check the corpus's offsets")
    minibatches = plan_minibatches(evidence, gold[0], guidelines_of(documents, labels))
    schedule = plan_schedule(minibatches, options.epochs, copies, bool(base))
    random = np.random.default_rng(run.seed)
    new_learner: Callable[..., EntityLearner] = EntityLearner
    if start:
        new_learner = partial(Amender, start)
    learner = new_learner(
        features,
        pieces,
        evidence,
        gold,
        minibatches,
        options.hidden,
        NOISY_FITTINGS if options.noisy or base else FITTINGS,
        random,
    )

    def model_after(n_done: int, weights: dict[str, Floats]) -> Model:
        model = Model.new(run.method, labels)
        model.settings.update(
            _DECODING, templates=templates, epochs=round(n_done / schedule.epoch, 1), copies=copies
        )
        store_background(model, known)
        for name, table in learner.tables(weights).items():
            store_linear(model, name, table, prune=_PRUNING[name])
        model.arrays |= {name: weights[name] for name in NETWORK_ARRAYS}
        if base:
            model.settings.update({name: base.settings[name] for name in _DECODING})
        model.manifest["learnt"] = {
            "mentions": dict(Counter(e.label for document in run.documents for e in document.entities)),
            "features": {name: len(model.arrays[f"{name}.keys"]) for name in learner.indexes},
            "words with vectors": known.words.index.size,
            "names in lexicons": int(np.count_nonzero(known.names.slots)),
        }
        return model

    means = running_means(learner, schedule, random, run.progress)
    if not any(document.entities for document in run.dev):
        return model_after(*deque(means, maxlen=1)[0])
    dev = DevSet(run.dev)
    best = max(
        (model_after(*mean) for mean in means), key=lambda model: (dev.f1(model), model.settings["epochs"])
    )
    if not base:  # one calibration serves all labels, and the base's rests on far more text
        dev.calibrate(best)
    return best


def _background_of_base(base: Model, options: EntityOptions) -> Background:
    if options.background != "default" or options.terms or options.unlabelled:
        raise UsageError(
            "a base's weights fit its own vectors and lexicons, so leave out background, unlabelled and "
            "terms; term lists can still be given when you tag"
        )
    return load_background(base)


def _background(options: EntityOptions, run: TrainingRun) -> Background:
    source, unlabelled, terms = options.background, list(options.unlabelled), options.terms
    if isinstance(source, Background):
        background = source
    elif source == "none":
        background = Background.empty()
    else:
        model = load_model(source)
        if model.method != "entities":
            raise UsageError(f"{model.name} has no background; give a model of the method entities, or none")
        with model.checking():
            background = load_background(model)
    if unlabelled:
        texts = [text if isinstance(text, Document) else Document(text) for text in unlabelled]
        background = with_text(background, texts, seed=run.seed, progress=run.progress)
    lexicons = defaultdict(list)
    if paths := [terms] if isinstance(terms, str | os.PathLike) else list(terms):
        listed = read_terms(*paths)
        for name, label in zip(listed.names, listed.labels, strict=True):
            lexicons[label or "terms"].append(name)
    return with_lexicons(background, lexicons)
