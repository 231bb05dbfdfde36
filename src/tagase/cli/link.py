"""`tagase link`"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator

import tagase
from tagase.catalogue import LAYERS
from tagase.cli import inputs, outputs, tagging
from tagase.cli.messages import say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="files or folders (default: standard input)")
    group = parser.add_argument_group("linking")
    group.add_argument(
        "-m", "--model", action="append", default=[], help="a linker in place of the bundled one"
    )
    tagging.add_vocabulary_option(group)
    inputs.add_reader_options(parser)
    outputs.add_writer_options(parser)


def run(arguments: Namespace) -> None:
    files = inputs.files_or_standard_input(arguments.files)
    format = outputs.chosen_format(arguments)
    outputs.check_holds(format, ["links"])
    layers = [layer for layer in LAYERS if layer in format.holds] if format.readable else format.layers
    with inputs.counted_documents(files, arguments, keep_annotated=True) as documents:
        tagger = tagase.load(*arguments.model, layers=["abbreviations"], vocabulary=arguments.vocabulary)
        read = [*files, *filter(os.path.isfile, arguments.model), *arguments.vocabulary]
        written = (outputs.with_tokens_for(format, one) for one in _linked(tagger, documents))
        outputs.write_output(written, arguments, layers, read)


def _linked(tagger: "tagase.Tagger", documents: Iterable["tagase.Document"]) -> Iterator["tagase.Document"]:
    from tagase.document.metadata import relations

    has_entities, n_lost = False, 0
    for document in documents:
        has_entities |= len(document.entities) > 0
        linked = tagger.link(document)
        n_lost += len(relations(document)) - len(relations(linked))
        yield linked
    if n_lost:
        say(f"left out relations whose concept is no longer that of any mention: {n_lost:,}")
    if not has_entities:
        say("found no entities to link; `tagase tag` finds them and links them")
