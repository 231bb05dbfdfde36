"""Runs a plan of annotators over one document or a stream."""

import hashlib
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property, partial
from itertools import islice
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from tagase import __version__
from tagase.catalogue import LAYERS
from tagase.document import Document
from tagase.document.joining import in_groups
from tagase.document.windows import needs_windows, rejoined, windows_of
from tagase.errors import InputError, UsageError
from tagase.layers.filters import ScoreFilter, SectionFilter, Sieve, chosen_labels
from tagase.layers.ignoring import Ignored, IgnoreList
from tagase.layers.plan import Plan, Revision, plan_for
from tagase.layers.relations import with_relations_relinked, without_stale_relations
from tagase.layers.several import labels_of
from tagase.models import Model, load_model
from tagase.text.batch import Batch
from tagase.text.unbatch import annotated_documents
from tagase.text.workspace import Workspace

if TYPE_CHECKING:
    from tagase.layers.explainer import Explainer
    from tagase.layers.explanation import Explanation
    from tagase.layers.links.own_vocabulary import OwnVocabulary
    from tagase.layers.terms.matcher import Terms

MOST_CHARACTERS = 100_000_000  # in one document; the longest PMC articles have a few million
_BATCH_CHARACTERS = 400_000  # enough to hide Python's overhead, and to reuse each row that a model fetches

PathName = str | os.PathLike[str]


class Tagger:
    """Annotates texts. Make one with `load`. It can be pickled, shared by threads and forked.

    Attributes:
        layers: The names of the layers that it makes.
        labels: The labels that its entities can have.
    """

    def __init__(
        self,
        *models: PathName | Model,
        layers: Iterable[str] | None = None,
        terms: "PathName | Iterable[PathName] | Terms" = (),
        sections: Iterable[str] | None = None,
        min_score: float = 0.0,
        labels: Iterable[str] | None = None,
        ignore: Ignored = (),
        vocabulary: "PathName | Iterable[PathName] | OwnVocabulary" = (),
    ) -> None:
        if not 0 <= min_score <= 1:
            raise UsageError(f"the lowest score is {min_score}; give a probability between 0 and 1")
        self.min_score = min_score
        self.sections = None if sections is None else tuple(name.casefold() for name in _names(sections))
        self._wanted = _names(LAYERS if layers is None else layers)
        self._terms: Terms | None = _loaded("terms.matcher:load_terms", terms)
        self._ignored = IgnoreList(ignore)
        self._vocabulary: OwnVocabulary | None = _loaded("links.own_vocabulary:load_vocabulary", vocabulary)
        if self._vocabulary or (self._ignored.has_identifiers and "entities" in self._wanted):
            self._wanted.append("links")
        self._given = given = list(map(load_model, models))
        self.plan = plan_for(self._wanted, given, list(self._revisions(given)))
        self.layers, self.models = self.plan.layers, self.plan.models
        self.labels = self._labels_kept(labels)
        if self._vocabulary:
            self._vocabulary.check_labels(self.labels)
        is_sifted = self.labels and (labels is not None or self._ignored.entries)
        self._sieve = Sieve(self.labels, self._ignored) if is_sifted else None
        self._workspaces: list[Workspace] = []

    def __call__(self, text: str | Document) -> Document:
        """Annotate one text, and return a new document.

        A document that has tokens keeps them and its sentences, and any layer that this tagger does not make.
        """
        return self.annotate([_as_document(text)])[0]

    def pipe(self, texts: Iterable[str | Document], threads: int = 1) -> Iterator[Document]:
        """Annotate a stream, lazily and in order.

        The results are those of calling the tagger on each text, with any number of `threads`. It is faster,
        since it tags many texts at once.
        """
        if isinstance(texts, str | Document):
            raise TypeError("pipe takes many texts; for one, call the tagger itself")
        if threads < 1:
            raise UsageError(f"cannot use {threads} threads; give 1 or more")
        groups = in_groups(map(_as_document, texts), _BATCH_CHARACTERS)
        results = map(self.annotate, groups) if threads == 1 else self._in_threads(groups, threads)
        return _one_by_one(results)

    def link(self, document: Document) -> Document:
        """Give identifiers to a document's own entities. Their spans and labels stay, as does all else.

        A relation takes its mentions' new identifiers, and goes if those are left unlinked.
        """
        if not isinstance(document, Document):
            raise TypeError("link takes a Document that has entities; for a text, call the tagger itself")
        (linked,) = self._run(self._linking, [_as_document(document)])
        return with_relations_relinked(document, document.with_layers({"entities": linked.entities}))

    def explain(self, text: str | Document, about: str | Iterable[str] = ()) -> "Explanation":
        """Why each mention and identifier was chosen or passed over. Names in `about` are weighed too."""
        return self._explainer(_as_document(text), self, [about] if isinstance(about, str) else about)

    def annotate(self, documents: Sequence[Document]) -> list[Document]:
        """Annotate documents as one batch."""
        if any(map(needs_windows, documents)):
            return [self._in_windows(one) if needs_windows(one) else self(one) for one in documents]
        annotated = self._run(self.plan, documents, self.sections, self._sieve)
        if "entities" not in self.layers:  # the documents keep their own, and so their relations
            return annotated
        return [without_stale_relations(one) if one.metadata else one for one in annotated]

    @cached_property
    def fingerprint(self) -> str:
        """A hash that changes with anything that could change the results."""
        models = {layer: [one.fingerprint for one in its] for layer, its in sorted(self.models.items())}
        options = self._options() | {"layers": self.layers, "terms": self._terms and self._terms.fingerprint}
        options["vocabulary"] = self._vocabulary and self._vocabulary.fingerprint
        return hashlib.sha256(repr((__version__, models, options)).encode()).hexdigest()[:16]

    @cached_property
    def _explainer(self) -> "Explainer":
        from tagase.layers.explainer import Explainer

        return Explainer(self.plan, self.sections)

    @cached_property
    def _linking(self) -> Plan:
        from tagase.layers.links.own_entities import plan_for_own_entities

        return plan_for_own_entities(
            [*sum(self.models.values(), ()), *self._given], self._terms, self._vocabulary
        )

    def _run(
        self,
        plan: Plan,
        documents: Sequence[Document],
        sections: Sequence[str] | None = None,
        sieve: Sieve | None = None,
    ) -> list[Document]:
        try:
            workspace = self._workspaces.pop()
        except IndexError:
            workspace = Workspace()
        batch = Batch(documents, workspace, sections)
        plan.run(batch)
        if sieve:
            sieve(batch)
        annotated = annotated_documents(batch)
        # One that an error or an interrupt left half-updated never gets here, and is dropped.
        workspace.trim(len(batch.text))
        self._workspaces.append(workspace)
        return annotated

    def _labels_kept(self, labels: Iterable[str] | None) -> tuple[str, ...]:
        known = labels_of(self.models.get("entities", ()))
        known = self._terms.labels_beside(known) if self._terms else known
        if labels is not None and not known:
            raise UsageError("labels choose among entities, and none are asked for; add that layer")
        return known if labels is None else chosen_labels(_names(labels), known)

    def _revisions(self, given: Sequence[Model]) -> Iterator[Revision]:
        if self.min_score:
            yield Revision("entities", ScoreFilter(self.min_score))
        if self._terms:
            from tagase.layers.terms.matcher import TermsBeside

            label_sets = [model.labels for model in given if model.layer == "entities"]
            yield Revision("entities", TermsBeside(self._terms, label_sets), stands_alone=True)
        if self.sections is not None:
            yield Revision("entities", SectionFilter())
        if self._vocabulary:
            from tagase.layers.links.linker import OwnLinks, linker_among

            yield Revision("links", OwnLinks(linker_among(given), self._vocabulary))

    def _in_windows(self, document: Document) -> Document:
        return without_stale_relations(rejoined(document, list(map(self, windows_of(document.text)))))

    def _in_threads(self, groups: Iterator[list[Document]], threads: int) -> Iterator[list[Document]]:
        # The first may compile, and only this thread hears Ctrl-C.
        yield from map(self.annotate, islice(groups, 1))
        pending: deque[Future[list[Document]]] = deque()
        with ThreadPoolExecutor(threads) as pool:
            try:
                for group in groups:
                    pending.append(pool.submit(self.annotate, group))
                    if len(pending) > 2 * threads:
                        yield pending.popleft().result()
            except InputError:
                yield from (future.result() for future in pending)
                raise
            while pending:
                yield pending.popleft().result()

    def _options(self) -> dict[str, Any]:
        terms = self._terms or ()
        return {
            "layers": self._wanted,
            "terms": terms,
            "sections": self.sections,
            "min_score": self.min_score,
            "labels": self.labels if self._sieve else None,
            "ignore": self._ignored.entries,
            "vocabulary": self._vocabulary or (),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Tagger, **self._options()), sum(self.models.values(), ())

    def __repr__(self) -> str:
        return f"Tagger(layers={self.layers})"


def load(
    *models: PathName | Model,
    layers: Iterable[str] | None = None,
    terms: PathName | Iterable[PathName] = (),
    sections: Iterable[str] | None = None,
    min_score: float = 0.0,
    labels: Iterable[str] | None = None,
    ignore: Ignored = (),
    vocabulary: PathName | Iterable[PathName] = (),
) -> Tagger:
    """Make a tagger. With no arguments it makes every layer, with the bundled models.

    Args:
        *models: Bundled names, paths or trained models. Each replaces the bundled model for its own layer.
            Several entity models all run, and their mentions may overlap.
        layers: Make only these layers and those that they need: some of `sentences`, `tokens`, `pos`,
            `lemmas`, `chunks`, `entities`, `links` and `abbreviations`.
        terms: Paths of term lists, whose names are found beside the models' mentions.
        sections: Tag only the sections whose names hold one of these words, in any case. So `methods`
            matches `Materials and Methods`.
        min_score: Drop the entities that score below this probability.
        labels: Keep only the entities with these labels, in any case. An unknown one is an error.
        ignore: A list of names and identifiers never to return, or the path of a file of them.
        vocabulary: Paths of term lists to link to, in place of the bundled vocabulary for their labels.
            They find no mentions.
    """
    return Tagger(
        *models,
        layers=layers,
        terms=terms,
        sections=sections,
        min_score=min_score,
        labels=labels,
        ignore=ignore,
        vocabulary=vocabulary,
    )


def _one_by_one(groups: Iterable[list[Document]]) -> Iterator[Document]:
    """Each is let go as it is given. If what the caller unpacked piled up, Python would collect often."""
    for group in groups:
        group.reverse()
        while group:
            yield group.pop()


def _loaded(loader: str, lists: Any) -> Any:
    """Most runs have no list of the user's, and are spared importing all that reads and matches one."""
    return None if lists in ((), []) else resolve_name(f"tagase.layers.{loader}")(lists)


def _names(names: Iterable[str]) -> list[str]:
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names)]


def _as_document(item: str | Document) -> Document:
    document = item if isinstance(item, Document) else Document(item)
    if len(document.text) > MOST_CHARACTERS:
        raise InputError(
            f"document {document.id or 'without an id'} has {len(document.text):,} characters, "
            f"and the limit is {MOST_CHARACTERS:,}; split it into several"
        )
    return document
